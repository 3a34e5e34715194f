#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include <rigcoat/weld.hpp>

#include "gpu/host/device.hpp"

// Records the weld's passes, as "Passes" in docs/spec/weld.md describes them.
namespace rigcoat::conformance::vulkan {

/// A crowd's list on the device.
struct weld_list_buffer {
    buffer words;
    std::uint32_t group_count = 0, mesh_count = 0;
};

inline weld_list_buffer upload_weld_list(device& gpu, const weld_list& list) {
    return {gpu.upload(encode_weld_list(list)), static_cast<std::uint32_t>(list.groups().size()),
            static_cast<std::uint32_t>(list.meshes().size())};
}

/// The pre-skin pass's outputs. Leave out a stream that is not welded.
struct weld_streams {
    buffer positions;
    buffer normals{};
    buffer previous_positions{};
};

/// The slots must have passed `check_weld_slots`. The caller puts a barrier before and after.
inline void record_weld_apply(commands& cmd, const weld_list_buffer& list, const buffer& slots,
                              const weld_streams& vertices) {
    const bool normals = vertices.normals.handle != VK_NULL_HANDLE;
    const bool previous = vertices.previous_positions.handle != VK_NULL_HANDLE;
    const weld_apply_constants constants{
        list.group_count, list.mesh_count,
        (normals ? preskin_normals : 0U) | (previous ? preskin_previous_positions : 0U)};
    cmd.dispatch("weld_apply",
                 {list.words, slots, vertices.positions, normals ? vertices.normals : vertices.positions,
                  previous ? vertices.previous_positions : vertices.positions},
                 constants,
                 {list.group_count, previous  ? 3U
                                    : normals ? 2U
                                              : 1U});
}

/// The pre-skin pass's inputs, with rest palettes.
struct weld_rest_inputs {
    buffer batches;
    std::uint32_t batch_count = 0;
    buffer weights, positions;
    buffer normals;  ///< may be left out
    buffer palettes;
};

inline void record_weld_rest(commands& cmd, const buffer& rest_vertices, const weld_rest_inputs& in) {
    const bool normals = in.normals.handle != VK_NULL_HANDLE;
    cmd.dispatch_groups("weld_rest",
                        {in.batches, in.weights, in.positions, normals ? in.normals : in.positions,
                         in.palettes, rest_vertices},
                        weld_rest_constants{in.batch_count, normals ? 1U : 0U}, {in.batch_count});
}

/// What one search of a crowd's points needs.
struct weld_search {
    weld_search_constants constants;
    buffer points, cells, links, pairs;
};

inline weld_search make_weld_search(device& gpu, const std::vector<weld_point>& points, const weld_rule& rule,
                                    std::uint32_t pair_capacity) {
    const auto count = static_cast<std::uint32_t>(points.size());
    const std::uint32_t cells = std::bit_ceil(4 * count + 1);
    return {{rule, count, cells, pair_capacity},
            gpu.upload(points),
            gpu.create_buffer(std::size_t{12} * cells),
            gpu.create_buffer(std::size_t{4} * count),
            gpu.create_buffer(4 + sizeof(weld_pair) * pair_capacity)};
}

inline void record_weld_search(commands& cmd, const weld_search& search) {
    const std::vector bindings{search.points, search.cells, search.links, search.pairs};
    cmd.fill(search.cells, 0, 0, search.cells.size);
    cmd.fill(search.pairs, 0, 0, 4);
    cmd.barrier(VK_PIPELINE_STAGE_TRANSFER_BIT);
    cmd.dispatch("weld_bin", bindings, search.constants, {search.constants.point_count});
    cmd.barrier();
    cmd.dispatch("weld_search", bindings, search.constants, {search.constants.point_count});
}

/// Searches and reads the pairs back, in no order, with a second run if there were more than it had room for.
inline std::vector<weld_pair> search_weld_pairs(device& gpu, const std::vector<weld_point>& points,
                                                const weld_rule& rule) {
    for (auto capacity = static_cast<std::uint32_t>(points.size());;) {
        const weld_search search = make_weld_search(gpu, points, rule, capacity);
        gpu.submit([&](commands& cmd) { record_weld_search(cmd, search); });
        const std::uint32_t count = gpu.read<std::uint32_t>(search.pairs, 1)[0];
        if (count <= capacity) {
            const bytes stored = gpu.download(search.pairs, 4 + sizeof(weld_pair) * count);
            return from_bytes<weld_pair>(std::span(stored).subspan(4));
        }
        // A point is within reach of 27 cells at most, so no correct shader counts more.
        if (count > 27 * max_weld_cell_points * points.size())
            throw std::runtime_error("weld_search counted more pairs than there can be");
        capacity = count;
    }
}

}  // namespace rigcoat::conformance::vulkan
