#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "detail/frame.hpp"
#include "list.hpp"
#include "target.hpp"

namespace rigcoat::inline v1::inline RIGCOAT_DETAIL_TARGET {

/// Closes the seams in place, after skinning, and squares any tangents to the normals that it writes.
/// `targets` are numbered as the list's meshes, and must not overlap. A hidden mesh drops out of its groups,
/// and a group with a mesh of another generation is skipped. Allocates nothing. Fails, writing nothing, if
/// the list points outside the targets, if a generation is left at 0 or out of date, or if only some of them
/// have normals or previous positions. Spec: WELD-16 to WELD-19.
inline status apply_weld(std::span<const weld_target> targets, const weld_list& list) noexcept {
    if (const status checked = detail::check_targets(targets, list); !checked) return checked;
    const detail::weld_plan& plan = detail::plan_of(list);
    const auto live = [&](std::uint32_t mesh) { return detail::is_live(targets[mesh], list.meshes()[mesh]); };
    detail::bound_run waiting;
    for (const detail::weld_run& run : plan.runs) {
        if (!live(run.lower) || !live(run.upper)) continue;
        const auto next =
            detail::bind_run(plan, run, targets[run.lower].vertices, targets[run.upper].vertices);
        detail::apply_run(waiting, next);
        waiting = next;
    }
    detail::apply_run(waiting, {});
    for (const std::uint32_t group : plan.junctions) detail::apply_group(targets, list, group);
    return {};
}

/// The same checks, which `weld_apply_pass` makes, for shared buffers of `vertex_count` vertices. Allocates
/// nothing. Spec: WELD-19.
inline status check_weld_slots(std::span<const weld_slot> slots, const weld_list& list,
                               std::size_t vertex_count) noexcept {
    const std::span<const weld_stamp> stamps = list.meshes();
    if (slots.size() < stamps.size())
        return {errc::index_out_of_range, detail::list_has_more_meshes, no_index, slots.size()};
    for (std::size_t m = 0; m < stamps.size(); ++m) {
        if (const status given = detail::check_generation(slots[m], slots[m].vertex_count, list, m); !given)
            return given;
        if (!detail::is_live(slots[m], stamps[m])) continue;
        if (slots[m].vertex_count < stamps[m].vertex_count)
            return {errc::index_out_of_range, detail::mesh_is_shorter, slots[m].vertex_count, m};
        if (std::uint64_t{slots[m].first_vertex} + slots[m].vertex_count > vertex_count)
            return {errc::index_out_of_range, "a mesh runs past the vertex buffers", vertex_count, m};
    }
    return {};
}

}  // namespace rigcoat::inline v1::inline RIGCOAT_DETAIL_TARGET
