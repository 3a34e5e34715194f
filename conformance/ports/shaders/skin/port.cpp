#include "ports/shaders/shaders.hpp"
#include "ports/shaders/skin/wearers.hpp"

namespace rigcoat::conformance {
namespace trials::skin_port {
namespace {

buffers vertex_stage(trial& t, const buffers& in) {
    const u32 count = count_of(in, "weights", 10);
    words attributes;
    for (const packed_weights& record : in.get<packed_weights>("weights")) {
        attributes.insert(attributes.end(), record.joints.begin(), record.joints.end());
        attributes.insert(attributes.end(), record.weights.begin(), record.weights.end());
    }
    const bytes& normals = in.raw(in.raw("normals").empty() ? "positions" : "normals");
    return t.kernel("skin_vertex",
                    {t.gpu.upload(attributes), t.gpu.upload(in.raw("positions")), t.gpu.upload(normals),
                     t.gpu.upload(in.raw("palette"))},
                    std::array{count, in.one<u32>("normal_rule")}, count,
                    {{"positions", 12}, {"normals", 12}});
}

reply from_records(device& gpu, const buffers& in) {
    const auto pass = [](const preskin_buffers<buffer>& memory, const preskin_constants& constants) {
        return preskin_pass(memory, constants);
    };
    return preskin(gpu, in, {"SKIN-10", "palette", 48, pass, vertex_stage});
}

reply from_runs(device& gpu, const buffers& in) {
    const auto pass = [](const preskin_buffers<buffer>& memory, const preskin_constants& constants) {
        return preskin_runs_pass(with_runs(memory), constants);
    };
    return preskin(gpu, in, {"SKIN-16", "palette", 48, pass});
}

}  // namespace
}  // namespace trials::skin_port

handlers skin_shaders(compute::device& gpu) {
    namespace port = trials::skin_port;
    return trials::on_device(gpu, {{"skin.linear", port::from_records},
                                   {"skin.crowd", port::from_records},
                                   {"skin.linear_runs", port::from_runs}});
}

}  // namespace rigcoat::conformance
