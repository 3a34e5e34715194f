#include <rigcoat/cor/passes.hpp>

#include "ports/shaders/shaders.hpp"
#include "ports/shaders/skin/wearers.hpp"

namespace rigcoat::conformance {
namespace trials::cor_port {
namespace {

reply decode(device& gpu, const buffers& in) {
    const u32 count = count_of(in, "offsets", 4);
    return in_one_way(gpu, in, "COR-2")
        .kernel("cor_decode", {gpu.upload(in.raw("offsets"))}, count, count,
                {{"vectors", 12}, {"from_bgra", 12}});
}

/// The kernel takes both forms of bone, so the other form's are zeros.
template <class Bone>
buffers vertex_stage(trial& t, const buffers& in) {
    constexpr bool sheared = std::is_same_v<Bone, cor_sheared_bone>;
    const u32 count = count_of(in, "weights", 10);
    const buffer bones = t.gpu.upload(in.raw("bones")),
                 zeros = t.gpu.upload(bytes(256 * sizeof(cor_sheared_bone)));
    const buffers both =
        t.kernel("cor_transform",
                 {t.gpu.upload(in.raw("positions")), t.gpu.upload(in.raw("weights")),
                  t.gpu.upload(in.raw("offsets")), sheared ? zeros : bones, sheared ? bones : zeros},
                 count, count, {{"positions", 12}, {"sheared", 12}});
    return {{"positions", both.raw(sheared ? "sheared" : "positions")}};
}

template <class Bone>
reply from_records(device& gpu, const buffers& in) {
    return preskin(gpu, in,
                   {"COR-27", "bones", sizeof(Bone), cor_preskin_pass<Bone, buffer>, vertex_stage<Bone>});
}

template <class Bone>
reply from_runs(device& gpu, const buffers& in) {
    const auto pass = [](const preskin_buffers<buffer>& memory, const preskin_constants& constants) {
        return cor_preskin_runs_pass<Bone>(with_runs(memory), constants);
    };
    return preskin(gpu, in, {"COR-29", "bones", sizeof(Bone), pass});
}

}  // namespace
}  // namespace trials::cor_port

handlers cor_shaders(compute::device& gpu) {
    namespace port = trials::cor_port;
    return trials::on_device(gpu, {{"cor.decode", port::decode},
                                   {"cor.skin", port::from_records<cor_bone>},
                                   {"cor.skin_sheared", port::from_records<cor_sheared_bone>},
                                   {"cor.skin_runs", port::from_runs<cor_bone>},
                                   {"cor.skin_sheared_runs", port::from_runs<cor_sheared_bone>}});
}

}  // namespace rigcoat::conformance
