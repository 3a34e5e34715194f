#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "../skin/passes.hpp"
#include "apply.hpp"
#include "detail/compare.hpp"

// The host's side of the weld's passes, each of which serves a whole crowd. Spec: "Passes".
namespace rigcoat::inline v1 {

struct weld_apply_constants {
    std::uint32_t group_count = 0;            ///< `list.groups().size()`
    std::uint32_t mesh_count = 0;             ///< `list.meshes().size()`
    std::uint32_t streams = preskin_normals;  ///< as the pre-skin pass's
};
static_assert(sizeof(weld_apply_constants) == 12);

template <class Buffer>
struct weld_apply_buffers {
    Buffer list{};   ///< from `encode_weld_list`
    Buffer slots{};  ///< a `weld_slot` for each mesh of the list
    /// Just skinned. Leave out those that `streams` does not ask for.
    Buffer positions{}, normals{}, previous_positions{};
    std::optional<Buffer> tangents{};
};

/// Closes a crowd's seams in place. `list` and `slots` are what those two buffers hold, the vertex buffers
/// have room for `vertex_count`, and `streams` is the pre-skin pass's. Fails as `check_weld_slots` does, or
/// if `streams` has normals and tangents and the tangents are left out. Allocates nothing. Spec: WELD-16 to
/// WELD-19.
template <class Buffer>
result<pass_dispatch<Buffer>> weld_apply_pass(const weld_apply_buffers<Buffer>& b, const weld_list& list,
                                              std::span<const weld_slot> slots, std::size_t vertex_count,
                                              std::uint32_t streams) noexcept {
    using detail::reads, detail::writes;
    if (const status fits = check_weld_slots(slots, list, vertex_count); !fits) return fits;
    const bool normals = (streams & preskin_normals) != 0;
    const bool previous = (streams & preskin_previous_positions) != 0;
    const weld_apply_constants constants{static_cast<std::uint32_t>(list.groups().size()),
                                         static_cast<std::uint32_t>(list.meshes().size()), streams};
    const std::uint32_t rows = previous ? 3U : 1U + (normals ? 1U : 0U);
    const auto shaded = writes(b.normals, normals, b.positions);
    const auto before = writes(b.previous_positions, previous, b.positions);
    const typename pass_dispatch<Buffer>::counts groups{constants.group_count, rows, 1}, workgroup{64, 1, 1};
    if (!normals || (streams & preskin_tangents) == 0)
        return pass_dispatch<Buffer>("weld_apply",
                                     {reads(b.list), reads(b.slots), writes(b.positions), shaded, before},
                                     constants, groups, workgroup);
    if (!b.tangents)
        return status{
            errc::invalid_option,
            "the streams have tangents, which must follow the welded normals; give the weld their buffer"};
    return pass_dispatch<Buffer>(
        "weld_apply_tangents",
        {reads(b.list), reads(b.slots), writes(b.positions), shaded, before, writes(*b.tangents)}, constants,
        groups, workgroup);
}

struct weld_rest_constants {
    std::uint32_t batch_count = 0;
    std::uint32_t has_normals = 1;
};
static_assert(sizeof(weld_rest_constants) == 8);

template <class Buffer>
struct weld_rest_buffers {
    Buffer batches{}, weights{};              ///< as the pre-skin pass's
    Buffer rest_positions{}, rest_normals{};  ///< three floats for each record
    Buffer palettes{};                        ///< of the rest pose, from `write_matrix_rows`
    Buffer vertices{};                        ///< gets a `weld_vertex` for each vertex
};

/// Skins a crowd onto the weld's grid. Spec: WELD-2.
template <class Buffer>
[[nodiscard]] pass_dispatch<Buffer> weld_rest_pass(const weld_rest_buffers<Buffer>& b,
                                                   const weld_rest_constants& constants) noexcept {
    using detail::reads, detail::writes;
    return {"weld_rest",
            {reads(b.batches), reads(b.weights), reads(b.rest_positions),
             reads(b.rest_normals, constants.has_normals != 0, b.rest_positions), reads(b.palettes),
             writes(b.vertices)},
            constants,
            {constants.batch_count, 1, 1}};
}

/// For both `weld_bin` and `weld_search`.
struct weld_search_constants {
    detail::weld_rule rule = *detail::make_weld_rule();
    std::uint32_t point_count = 0;
    std::uint32_t cell_count = 0;  ///< a power of two, at least twice the points
    std::uint32_t pair_capacity = 0;
};
static_assert(sizeof(weld_search_constants) == 32);

template <class Buffer>
struct weld_search_buffers {
    Buffer points{};  ///< from `gather_weld_points`, avatar after avatar
    Buffer cells{};   ///< scratch, which you zero before each search
    Buffer links{};   ///< scratch
    /// A 32-bit count that you zero, then a `weld_pair` for each near pair, in no order. If the count comes
    /// back above the capacity, search again with that much room.
    Buffer pairs{};
};

namespace detail {
constexpr std::size_t weld_cell_count(std::uint32_t points) noexcept {
    return std::bit_ceil(std::size_t{4} * points + 1);
}
}  // namespace detail

/// The size in bytes of each buffer of a search.
[[nodiscard]] constexpr weld_search_buffers<std::size_t> weld_search_bytes(
    std::uint32_t point_count, std::uint32_t pair_capacity) noexcept {
    return {sizeof(weld_point) * point_count, 12 * detail::weld_cell_count(point_count),
            std::size_t{4} * point_count, 4 + sizeof(weld_pair) * pair_capacity};
}

/// `weld_bin`, then `weld_search`, with a barrier before each. Fails if an option is outside its range, or if
/// there are 2^26 points or more. Spec: WELD-10, WELD-11.
template <class Buffer>
result<std::array<pass_dispatch<Buffer>, 2>> weld_search_passes(const weld_search_buffers<Buffer>& b,
                                                                std::uint32_t point_count,
                                                                std::uint32_t pair_capacity,
                                                                const weld_options& options = {}) noexcept {
    using detail::reads, detail::writes;
    const auto rule = detail::make_weld_rule(options);
    if (!rule) return rule.error();
    if (point_count >= 1U << 26) return status{errc::out_of_range, "a search takes fewer than 2^26 points"};
    const weld_search_constants constants{
        *rule, point_count, static_cast<std::uint32_t>(detail::weld_cell_count(point_count)), pair_capacity};
    const typename pass_dispatch<Buffer>::counts points{point_count, 1, 1}, workgroup{128, 1, 1};
    return std::array{pass_dispatch<Buffer>("weld_bin", {reads(b.points), writes(b.cells), writes(b.links)},
                                            constants, points, workgroup),
                      pass_dispatch<Buffer>(
                          "weld_search", {reads(b.points), reads(b.cells), reads(b.links), writes(b.pairs)},
                          constants, points, workgroup)};
}

}  // namespace rigcoat::inline v1
