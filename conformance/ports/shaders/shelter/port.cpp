#include "protocol/port.hpp"
#include "gpu/shelter.hpp"
#include "protocol/shelter.hpp"

namespace rigcoat::conformance {
namespace compute::shelter_port {
namespace {

using shelter_ops::raster_request;
using u32 = std::uint32_t;

/// Single maps are put here, so that a shader which ignores `first_texel` fails.
constexpr u32 first_texel = 132;

u32 count_of(const buffers& in, const std::string& name, std::size_t element_bytes) {
    return static_cast<u32>(in.raw(name).size() / element_bytes);
}

/// Puts some texels at the start of the one map of a buffer.
template <class T>
buffer upload_map(device& gpu, shelter_grid grid, const std::vector<T>& texels) {
    if (texels.size() > grid.texel_count()) throw std::runtime_error("more texels than a map holds");
    std::vector<T> all(first_texel + grid.texel_count());
    std::ranges::copy(texels, all.begin() + first_texel);
    return gpu.upload(all);
}

bytes download_map(device& gpu, const buffer& from, std::size_t texels, std::size_t texel_bytes) {
    const bytes all = gpu.download(from, (first_texel + texels) * texel_bytes);
    return {all.begin() + static_cast<std::ptrdiff_t>(first_texel * texel_bytes), all.end()};
}

shelter_grid grid_holding(std::size_t texels) {
    return {texels > std::size_t{128} * 128 ? 256U : 128U, 0};
}

reply locate(device& gpu, const buffers& in) {
    const u32 count = count_of(in, "points", 12);
    auto constants = in.get<u32>("frame");
    constants.insert(constants.end(), {in.one<u32>("up"), count});
    const buffer points = gpu.upload(in.raw("points")), located = gpu.create_buffer(in.raw("points").size());
    gpu.submit(
        [&](commands& list) { list.dispatch("shelter_locate", {points, located}, constants, {count}); });
    return buffers{{"points", gpu.read<glm::vec3>(located, count)}};
}

reply snap(device& gpu, const buffers& in) {
    const u32 count = count_of(in, "positions", 12);
    const buffer draws = gpu.upload(shelter_draw{.transform = in.one<shelter_transform>("transform")});
    const buffer positions = gpu.upload(in.raw("positions")),
                 vertices = gpu.create_buffer(sizeof(shelter_vertex) * count);
    gpu.submit(
        [&](commands& list) { list.dispatch("shelter_snap", {draws, positions, vertices}, count, {count}); });
    return buffers{{"vertices", gpu.read<shelter_vertex>(vertices, count)}};
}

reply raster(device& gpu, const buffers& inputs) {
    raster_request in(inputs);
    shelter_buffers<buffer> crowd = upload_casters(gpu, in);
    const std::size_t texels = in.texel_count(), second_texels = in.gap == 0 ? 0 : texels;
    crowd.second = gpu.upload(std::vector<u32>(second_texels));
    gpu.submit([&](commands& list) {
        list.dispatch(shelter_raster_pass(crowd, in.draws, in.caster_mask));
        if (in.gap == 0) return;
        list.barrier();
        list.dispatch(
            shelter_raster_pass(crowd, in.draws, in.caster_mask, static_cast<std::uint16_t>(in.gap)));
    });
    return in.outputs(gpu.read<u32>(crowd.scratch, texels), gpu.read<u32>(*crowd.second, second_texels));
}

reply resolve(device& gpu, const buffers& in) {
    const auto top = in.get<u32>("scratch"), under = in.get<u32>("second");
    const shelter_map map{first_texel, grid_holding(top.size())};
    shelter_buffers<buffer> crowd{
        .maps = gpu.upload(map),
        .scratch = upload_map(gpu, map.grid, top),
        .state = gpu.create_buffer(sizeof(shelter_texel) * (first_texel + map.grid.texel_count()))};
    if (!under.empty()) crowd.second = upload_map(gpu, map.grid, under);
    gpu.submit([&](commands& list) { list.dispatch(shelter_resolve_pass(crowd, {&map, 1})); });
    return buffers{{"state", download_map(gpu, crowd.state, top.size(), sizeof(shelter_texel))}};
}

reply export_state(device& gpu, const buffers& in) {
    const auto texels = in.get<shelter_texel>("state");
    const auto channel = static_cast<shelter_channel>(in.one<u32>("channel"));
    const shelter_map map{first_texel, grid_holding(texels.size())};
    const std::size_t all = first_texel + map.grid.texel_count();
    const shelter_buffers<buffer> crowd{.maps = gpu.upload(map), .state = upload_map(gpu, map.grid, texels)};
    const buffer pairs = gpu.create_buffer(8 * all), red = gpu.create_buffer(2 * all),
                 green = gpu.create_buffer(2 * all);
    gpu.submit([&](commands& list) {
        list.dispatch(shelter_export_pass(crowd, {&map, 1}, pairs, channel));
        list.dispatch(shelter_export_pass(crowd, {&map, 1}, red, green, channel));
    });
    return buffers{{"rg32f", download_map(gpu, pairs, texels.size(), 8)},
                   {"red", download_map(gpu, red, texels.size(), 2)},
                   {"green", download_map(gpu, green, texels.size(), 2)}};
}

/// Runs a query kernel on pairs of vectors. Each output is named, with its bytes for one pair.
buffers query(device& gpu, const buffers& in, const std::string& kernel, const std::string& pairs,
              std::vector<u32> constants, const std::vector<std::pair<std::string, std::size_t>>& outputs) {
    const auto grid = in.one<shelter_grid>("grid");
    const u32 count = count_of(in, pairs, sizeof(shelter_ops::vector_pair));
    std::vector bindings{gpu.upload(shelter_map{first_texel, grid}),
                         upload_map(gpu, grid, shelter_ops::whole_state(in)), gpu.upload(in.raw(pairs))};
    for (const auto& output : outputs) bindings.push_back(gpu.create_buffer(output.second * count));
    constants.push_back(count);
    gpu.submit([&](commands& list) { list.dispatch(kernel, bindings, constants, {count}); });
    buffers out;
    for (std::size_t i = 0; i < outputs.size(); ++i)
        out.set(outputs[i].first, gpu.download(bindings[3 + i], outputs[i].second * count));
    return out;
}

reply cover(device& gpu, const buffers& in) {
    auto constants = in.get<u32>("slant");
    constants.push_back(in.one<u32>("strength"));
    return query(gpu, in, "shelter_cover", "points", constants,
                 {{"cover", 4}, {"exposure", 4}, {"dryness", 4}});
}

reply cover_now(device& gpu, const buffers& in) {
    const auto grid = in.one<shelter_grid>("grid");
    const u32 count = count_of(in, "tags", 4), lead = 3;
    auto motions = in.get<shelter_motion>("motions");
    auto constants = in.get<u32>("slant");
    constants.insert(constants.end(),
                     {lead, static_cast<u32>(motions.size()), count, first_texel, grid.size, grid.level});
    motions.insert(motions.begin(), lead, shelter_motion{});
    const std::vector bindings{upload_map(gpu, grid, shelter_ops::whole_map<u32>(in, "scratch")),
                               gpu.upload(motions),
                               gpu.upload(in.raw("points")),
                               gpu.upload(in.raw("tags")),
                               gpu.create_buffer(std::size_t{4} * count),
                               gpu.create_buffer(std::size_t{4} * count)};
    gpu.submit([&](commands& list) { list.dispatch("shelter_cover_now", bindings, constants, {count}); });
    return buffers{{"cover", gpu.read<float>(bindings[4], count)},
                   {"exposure", gpu.read<float>(bindings[5], count)}};
}

reply drop(device& gpu, const buffers& in) {
    return query(gpu, in, "shelter_drop", "drops", {}, {{"hits", 4}, {"positions", 12}, {"normals", 12}});
}

}  // namespace
}  // namespace compute::shelter_port

handlers shelter_shaders(compute::device& gpu) {
    namespace port = compute::shelter_port;
    const auto on_gpu = [&gpu](auto answer) {
        return [&gpu, answer](const buffers& in) { return answer(gpu, in); };
    };
    return {{"shelter.locate", on_gpu(port::locate)},       {"shelter.snap", on_gpu(port::snap)},
            {"shelter.raster", on_gpu(port::raster)},       {"shelter.resolve", on_gpu(port::resolve)},
            {"shelter.export", on_gpu(port::export_state)}, {"shelter.cover", on_gpu(port::cover)},
            {"shelter.drop", on_gpu(port::drop)},           {"shelter.cover_now", on_gpu(port::cover_now)}};
}

}  // namespace rigcoat::conformance
