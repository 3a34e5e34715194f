#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "../core/status.hpp"

// Bringing the rest of a mesh into the order of its runs. `remap[v]` is the new place of vertex v.
namespace rigcoat::inline v1 {

/// Reorders, in place, `count` vertices of `vertex_bytes` each that follow one another. A stream without
/// vertices is left alone. Fails, writing nothing, unless `remap` gives each vertex a place of its own.
inline status remap_vertices(void* vertices, std::size_t count, std::size_t vertex_bytes,
                             std::span<const std::uint32_t> remap) {
    if (count == 0) return {};
    if (count != remap.size())
        return detail::sizes_differ("the stream and the remap table differ in size", count, remap.size());
    if (vertex_bytes == 0) return {errc::invalid_option, "vertex_bytes must be at least 1"};
    std::vector<bool> taken(count);
    for (std::size_t v = 0; v < count; ++v) {
        if (remap[v] >= count || taken[remap[v]])
            return {errc::invalid_data, "the remap table is not a permutation", v};
        taken[remap[v]] = true;
    }
    const auto* from = static_cast<const std::byte*>(vertices);
    std::vector<std::byte> moved(count * vertex_bytes);
    for (std::size_t v = 0; v < count; ++v)
        std::memcpy(&moved[remap[v] * vertex_bytes], from + v * vertex_bytes, vertex_bytes);
    std::memcpy(vertices, moved.data(), moved.size());
    return {};
}

/// The same for a vector, array or span with an element for each vertex.
template <class Range>
status remap_vertices(Range&& vertices, std::span<const std::uint32_t> remap) {
    const std::span all(vertices);
    using vertex = typename decltype(all)::element_type;
    // Under GLM_FORCE_CTOR_INIT glm's vectors are plain bytes, but not trivially copyable.
    static_assert(std::is_trivially_destructible_v<vertex>, "vertices are moved as bytes");
    return remap_vertices(all.data(), all.size(), sizeof(vertex), remap);
}

/// Makes a vector, array or span of 16 or 32-bit indices name their vertices' new places. Triangles keep
/// their order. Fails, writing nothing, if an index names no vertex or its new value does not fit.
template <class Range>
status remap_indices(Range&& indices, std::span<const std::uint32_t> remap) noexcept {
    const std::span all(indices);
    using index = typename decltype(all)::element_type;
    static_assert(std::is_unsigned_v<index>, "indices are unsigned integers");
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i] >= remap.size()) return {errc::index_out_of_range, "an index names no vertex", i};
        if (static_cast<index>(remap[all[i]]) != remap[all[i]])
            return {errc::out_of_range, "a vertex's new place does not fit the indices' type", i};
    }
    for (index& each : all) each = static_cast<index>(remap[each]);
    return {};
}

}  // namespace rigcoat::inline v1
