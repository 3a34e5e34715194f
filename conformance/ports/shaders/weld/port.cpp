#include <algorithm>

#include "gpu/weld_search.hpp"
#include "ports/shaders/shaders.hpp"
#include "protocol/weld.hpp"

namespace rigcoat::conformance {
namespace {

reply shade_weld_snap(compute::device& gpu, const buffers& in) {
    const auto count = static_cast<std::uint32_t>(in.get<glm::vec3>("positions").size());
    const compute::buffer out = gpu.create_buffer(sizeof(weld_vertex) * count);
    const std::vector bindings{gpu.upload(in.raw("positions")), gpu.upload(in.raw("normals")), out};
    gpu.submit([&](compute::commands& cmd) { cmd.dispatch("weld_snap", bindings, count, {count}); });
    return buffers{{"vertices", gpu.read<weld_vertex>(out, count)}};
}

reply shade_weld_rest(compute::device& gpu, const buffers& in) {
    const auto count = static_cast<std::uint32_t>(in.get<packed_weights>("weights").size());
    // Batches longer than a workgroup, and of an odd length, so that some start in the middle of a word.
    constexpr std::uint32_t batch_size = 151;
    std::vector<skin_batch> batches;
    for (std::uint32_t first = 0; first < count; first += batch_size)
        batches.push_back({first, first, std::min(batch_size, count - first), 0});
    const compute::buffer out = gpu.create_buffer(sizeof(weld_vertex) * count);
    const weld_rest_buffers<compute::buffer> bound{.batches = gpu.upload(batches),
                                                   .weights = gpu.upload(in.raw("weights")),
                                                   .rest_positions = gpu.upload(in.raw("positions")),
                                                   .rest_normals = gpu.upload(in.raw("normals")),
                                                   .palettes = gpu.upload(in.raw("palette")),
                                                   .vertices = out};
    const weld_rest_constants constants{static_cast<std::uint32_t>(batches.size()),
                                        in.raw("normals").empty() ? 0U : 1U};
    gpu.submit([&](compute::commands& cmd) { cmd.dispatch(weld_rest_pass(bound, constants)); });
    return rest_reply(gpu.read<weld_vertex>(out, count));
}

reply shade_weld_compare(compute::device& gpu, const buffers& in) {
    const auto rule = detail::make_weld_rule(in.one<weld_options>("options"));
    if (!rule) return rule.error();
    const struct {
        detail::weld_rule rule;
        std::uint32_t count;
    } constants{*rule, static_cast<std::uint32_t>(in.get<weld_point>("first").size())};
    const compute::buffer out = gpu.create_buffer(sizeof(weld_verdict) * constants.count);
    const std::vector bindings{gpu.upload(in.raw("first")), gpu.upload(in.raw("second")), out};
    gpu.submit([&](compute::commands& cmd) {
        cmd.dispatch("weld_compare", bindings, constants, {constants.count});
    });
    return buffers{{"verdicts", gpu.read<weld_verdict>(out, constants.count)}};
}

reply shade_weld_pairs(compute::device& gpu, const buffers& in) {
    auto pairs = search_weld_pairs(gpu, in.get<weld_point>("points"), in.one<weld_options>("options"));
    if (!pairs) return pairs.error();
    std::ranges::sort(*pairs, detail::pair_before);
    return buffers{{"pairs", *pairs}};
}

/// The host finds the borders and makes the groups, and the shaders search.
reply shade_weld_discover(compute::device& gpu, const buffers& in) {
    const std::vector<grid_mesh> meshes = requested_meshes(in);
    const auto boundaries = boundaries_of(meshes);
    if (!boundaries) return boundaries.error();
    const auto bind = bind_shape_of(meshes);
    if (!bind) return bind.error();
    const auto options = in.one<weld_options>("options");
    const auto pairs = search_weld_pairs(gpu, *gather_weld_points(*boundaries, 0), options);
    if (!pairs) return pairs.error();
    const auto seams = detail::build_seams(*boundaries, *bind, *pairs, options);
    if (!seams) return seams.error();
    return buffers{{"list", encode_weld_list(seams->list)}, {"pairs", seams->pairs}};
}

reply shade_weld_apply(compute::device& gpu, const buffers& in) {
    const weld_frame frame = requested_frame(in);
    const auto list = decode_weld_list(frame.list);
    if (!list) return list.error();
    const weld_apply_buffers<compute::buffer> memory{
        gpu.upload(encode_weld_list(*list)),  gpu.upload(frame.slots),
        gpu.upload(frame.positions),          gpu.upload(frame.normals),
        gpu.upload(frame.previous_positions), gpu.upload(frame.tangents)};
    const auto pass = weld_apply_pass(
        memory, *list, frame.slots, frame.positions.size(),
        (frame.normals.empty() ? 0 : preskin_normals) | (frame.tangents.empty() ? 0 : preskin_tangents) |
            (frame.previous_positions.empty() ? 0 : preskin_previous_positions));
    if (!pass) return pass.error();
    gpu.submit([&](compute::commands& cmd) { cmd.dispatch(*pass); });
    return buffers{{"positions", gpu.read<glm::vec3>(memory.positions, frame.positions.size())},
                   {"normals", gpu.read<glm::vec3>(memory.normals, frame.normals.size())},
                   {"previous_positions",
                    gpu.read<glm::vec3>(memory.previous_positions, frame.previous_positions.size())},
                   {"tangents", gpu.read<glm::vec4>(*memory.tangents, frame.tangents.size())}};
}

}  // namespace

handlers weld_shaders(compute::device& gpu) {
    const auto on_device = [&gpu](auto answer) {
        return [&gpu, answer](const buffers& in) { return answer(gpu, in); };
    };
    return {{"weld.snap", on_device(shade_weld_snap)},         {"weld.rest", on_device(shade_weld_rest)},
            {"weld.compare", on_device(shade_weld_compare)},   {"weld.pairs", on_device(shade_weld_pairs)},
            {"weld.discover", on_device(shade_weld_discover)}, {"weld.apply", on_device(shade_weld_apply)}};
}

}  // namespace rigcoat::conformance
