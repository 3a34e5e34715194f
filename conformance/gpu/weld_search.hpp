#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

#include <rigcoat/weld/passes.hpp>

#include "gpu/compute.hpp"

namespace rigcoat::conformance::compute {

inline weld_search_buffers<buffer> make_weld_search(device& gpu, const std::vector<weld_point>& points,
                                                    std::uint32_t pair_capacity) {
    const auto sizes = weld_search_bytes(static_cast<std::uint32_t>(points.size()), pair_capacity);
    return {gpu.upload(points), gpu.create_buffer(sizes.cells), gpu.create_buffer(sizes.links),
            gpu.create_buffer(sizes.pairs)};
}

inline void record_weld_search(commands& cmd, const weld_search_buffers<buffer>& memory,
                               const std::array<pass_dispatch<buffer>, 2>& passes) {
    cmd.fill(memory.cells, 0, 0, memory.cells.size);
    cmd.fill(memory.pairs, 0, 0, 4);
    cmd.barrier(stage::transfers);
    cmd.dispatch(passes[0]);
    cmd.barrier();
    cmd.dispatch(passes[1]);
}

/// Searches and reads the pairs back, in no order, with a second run if there were more than it had room for.
inline result<std::vector<weld_pair>> search_weld_pairs(device& gpu, const std::vector<weld_point>& points,
                                                        const weld_options& options = {}) {
    const auto point_count = static_cast<std::uint32_t>(points.size());
    for (std::uint32_t capacity = point_count;;) {
        const auto memory = make_weld_search(gpu, points, capacity);
        const auto passes = weld_search_passes(memory, point_count, capacity, options);
        if (!passes) return passes.error();
        gpu.submit([&](commands& cmd) { record_weld_search(cmd, memory, *passes); });
        const std::uint32_t count = gpu.read<std::uint32_t>(memory.pairs, 1)[0];
        if (count <= capacity) {
            const bytes stored = gpu.download(memory.pairs, weld_search_bytes(point_count, count).pairs);
            return from_bytes<weld_pair>(std::span(stored).subspan(4));
        }
        // A point is within reach of 27 cells of 32 points at most, so no correct shader counts more.
        if (count > points.size() * 27 * 32)
            throw std::runtime_error("weld_search counted more pairs than there can be");
        capacity = count;
    }
}

}  // namespace rigcoat::conformance::compute
