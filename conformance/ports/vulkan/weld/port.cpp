#include <algorithm>

#include "ports/vulkan/shaders.hpp"
#include "ports/vulkan/weld/passes.hpp"
#include "protocol/weld.hpp"

namespace rigcoat::conformance {
namespace {

reply shade_weld_snap(vulkan::device& gpu, const buffers& in) {
    const auto count = static_cast<std::uint32_t>(in.get<glm::vec3>("positions").size());
    const vulkan::buffer out = gpu.create_buffer(sizeof(weld_vertex) * count);
    const std::vector bindings{gpu.upload(in.raw("positions")), gpu.upload(in.raw("normals")), out};
    gpu.submit([&](vulkan::commands& cmd) { cmd.dispatch("weld_snap", bindings, count, {count}); });
    return buffers{{"vertices", gpu.read<weld_vertex>(out, count)}};
}

reply shade_weld_rest(vulkan::device& gpu, const buffers& in) {
    const auto count = static_cast<std::uint32_t>(in.get<packed_weights>("weights").size());
    // Batches longer than a workgroup, and of an odd length, so that some start in the middle of a word.
    constexpr std::uint32_t batch_size = 151;
    std::vector<skin_batch> batches;
    for (std::uint32_t first = 0; first < count; first += batch_size)
        batches.push_back({first, first, std::min(batch_size, count - first), 0});
    const vulkan::weld_rest_inputs inputs{
        gpu.upload(batches),
        static_cast<std::uint32_t>(batches.size()),
        gpu.upload(in.raw("weights")),
        gpu.upload(in.raw("positions")),
        in.raw("normals").empty() ? vulkan::buffer{} : gpu.upload(in.raw("normals")),
        gpu.upload(in.raw("palette"))};
    const vulkan::buffer out = gpu.create_buffer(sizeof(weld_vertex) * count);
    gpu.submit([&](vulkan::commands& cmd) { record_weld_rest(cmd, out, inputs); });
    return rest_reply(gpu.read<weld_vertex>(out, count));
}

reply shade_weld_compare(vulkan::device& gpu, const buffers& in) {
    const auto rule = make_weld_rule(in.one<weld_options>("options"));
    if (!rule) return rule.error();
    const struct {
        weld_rule rule;
        std::uint32_t count;
    } constants{*rule, static_cast<std::uint32_t>(in.get<weld_point>("first").size())};
    const vulkan::buffer out = gpu.create_buffer(sizeof(weld_verdict) * constants.count);
    const std::vector bindings{gpu.upload(in.raw("first")), gpu.upload(in.raw("second")), out};
    gpu.submit(
        [&](vulkan::commands& cmd) { cmd.dispatch("weld_compare", bindings, constants, {constants.count}); });
    return buffers{{"verdicts", gpu.read<weld_verdict>(out, constants.count)}};
}

reply shade_weld_pairs(vulkan::device& gpu, const buffers& in) {
    const auto rule = make_weld_rule(in.one<weld_options>("options"));
    if (!rule) return rule.error();
    std::vector<weld_pair> pairs = search_weld_pairs(gpu, in.get<weld_point>("points"), *rule);
    std::ranges::sort(pairs, detail::pair_before);
    return buffers{{"pairs", pairs}};
}

/// The host finds the borders and makes the groups, and the shaders search.
reply shade_weld_discover(vulkan::device& gpu, const buffers& in) {
    const auto boundaries = boundaries_of(requested_meshes(in));
    if (!boundaries) return boundaries.error();
    const auto options = in.one<weld_options>("options");
    const auto rule = make_weld_rule(options);
    if (!rule) return rule.error();
    const auto seams = group_weld_pairs(
        *boundaries, search_weld_pairs(gpu, *gather_weld_points(*boundaries), *rule), options);
    if (!seams) return seams.error();
    return buffers{{"list", encode_weld_list(seams->list)}, {"pairs", seams->pairs}};
}

reply shade_weld_apply(vulkan::device& gpu, const buffers& in) {
    const weld_frame frame = requested_frame(in);
    const auto list = decode_weld_list(frame.list);
    if (!list) return list.error();
    if (const status fits = check_weld_slots(frame.slots, *list, frame.positions.size()); !fits) return fits;

    const auto send = [&](const std::vector<glm::vec3>& stream) {
        return stream.empty() ? vulkan::buffer{} : gpu.upload(stream);
    };
    const auto fetch = [&](const vulkan::buffer& from, const std::vector<glm::vec3>& sent) {
        return sent.empty() ? sent : gpu.read<glm::vec3>(from, sent.size());
    };
    const vulkan::weld_list_buffer groups = upload_weld_list(gpu, *list);
    const vulkan::buffer slots = gpu.upload(frame.slots);
    const vulkan::weld_streams streams{gpu.upload(frame.positions), send(frame.normals),
                                       send(frame.previous_positions)};
    gpu.submit([&](vulkan::commands& cmd) { record_weld_apply(cmd, groups, slots, streams); });
    return buffers{{"positions", fetch(streams.positions, frame.positions)},
                   {"normals", fetch(streams.normals, frame.normals)},
                   {"previous_positions", fetch(streams.previous_positions, frame.previous_positions)}};
}

}  // namespace

handlers weld_shaders(vulkan::device& gpu) {
    const auto on_device = [&gpu](auto answer) {
        return [&gpu, answer](const buffers& in) { return answer(gpu, in); };
    };
    return {{"weld.snap", on_device(shade_weld_snap)},         {"weld.rest", on_device(shade_weld_rest)},
            {"weld.compare", on_device(shade_weld_compare)},   {"weld.pairs", on_device(shade_weld_pairs)},
            {"weld.discover", on_device(shade_weld_discover)}, {"weld.apply", on_device(shade_weld_apply)}};
}

}  // namespace rigcoat::conformance
