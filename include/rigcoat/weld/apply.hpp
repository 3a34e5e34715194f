#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../skin/streams.hpp"
#include "detail/kernel.hpp"
#include "list.hpp"

namespace rigcoat::inline v1 {

/// One mesh of a list as it is this frame. Spec: WELD-18.
struct weld_target {
    skin_output vertices{};        ///< just skinned; normals and previous positions may be empty
    std::uint32_t generation = 0;  ///< changes whenever the mesh's vertex numbers do
    bool hidden = false;           ///< not skinned this frame, so neither read nor written
};

/// The same for the `weld_apply` pass, whose meshes lie in shared buffers. Spec: WELD-18.
struct weld_slot {
    std::uint32_t first_vertex = 0;
    std::uint32_t vertex_count = 0;
    std::uint32_t generation = 0;
    std::uint32_t hidden = 0;
};
static_assert(sizeof(weld_slot) == 16);

namespace detail {

inline constexpr const char* list_has_more_meshes = "the list has more meshes than were given";
inline constexpr const char* mesh_is_shorter = "a mesh has fewer vertices than when the list was made";

template <class Mesh>
constexpr bool is_live(const Mesh& mesh, const weld_stamp& stamp) noexcept {
    return !mesh.hidden && mesh.generation == stamp.generation;
}

inline status check_targets(std::span<const weld_target> targets,
                            std::span<const weld_stamp> stamps) noexcept {
    if (targets.size() < stamps.size())
        return {errc::index_out_of_range, list_has_more_meshes, no_index, targets.size()};
    const skin_output* model = nullptr;
    for (std::size_t m = 0; m < stamps.size(); ++m) {
        if (!is_live(targets[m], stamps[m]) || stamps[m].vertex_count == 0) continue;
        const skin_output& mesh = targets[m].vertices;
        if (mesh.positions.size() < stamps[m].vertex_count)
            return {errc::index_out_of_range, mesh_is_shorter, mesh.positions.size(), m};
        if (model == nullptr) model = &mesh;
        for (const auto stream : {&skin_output::normals, &skin_output::previous_positions}) {
            if ((mesh.*stream).size() != ((model->*stream).empty() ? 0 : mesh.positions.size()))
                return {errc::size_mismatch,
                        "normals and previous positions must be whole in every mesh or in none", no_index, m};
        }
    }
    return {};
}

/// One group, as the specification has it. Spec: WELD-16 to WELD-18.
template <class = void>
void apply_group(std::span<const weld_target> targets, const weld_list& list,
                 const weld_group& group) noexcept {
    const std::span<const weld_member> members = list.members(group);
    weld_member leaders[max_weld_group_meshes];
    std::size_t count = 0;
    for (const weld_member& member : members) {
        if (targets[member.mesh].hidden) continue;
        if (!is_live(targets[member.mesh], list.meshes()[member.mesh])) return;
        if (count == 0 || leaders[count - 1].mesh != member.mesh) leaders[count++] = member;
    }
    if (count < 2) return;

    for (const auto stream :
         {&skin_output::positions, &skin_output::previous_positions, &skin_output::normals}) {
        const bool normals = stream == &skin_output::normals;
        const auto view = [&](const weld_member& member) { return targets[member.mesh].vertices.*stream; };
        if ((group.welds & (normals ? weld_group::normals : weld_group::positions)) == 0) continue;
        if (view(leaders[0]).empty()) continue;

        glm::vec3 sum = view(leaders[0])[leaders[0].vertex];
        for (std::size_t i = 1; i < count; ++i) sum += view(leaders[i])[leaders[i].vertex];
        const float squared = sum.x * sum.x + sum.y * sum.y + sum.z * sum.z;
        if (normals && !(squared >= least_normal_sum)) continue;
        const glm::vec3 mean = sum * (1.0F / (normals ? std::sqrt(squared) : static_cast<float>(count)));
        for (const weld_member& member : members) {
            if (!targets[member.mesh].hidden) view(member).set(member.vertex, mean);
        }
    }
}

}  // namespace detail

/// Closes the seams in place, after skinning. `targets` are numbered as the list's meshes, and must not
/// overlap. A hidden mesh drops out of its groups, and a group with a mesh of another generation is skipped.
/// Allocates nothing. Fails, writing nothing, if the list points outside the targets, or if only some of them
/// have normals or previous positions. Spec: WELD-16 to WELD-19.
template <class = void>
status apply_weld(std::span<const weld_target> targets, const weld_list& list) noexcept {
    if (const status checked = detail::check_targets(targets, list.meshes()); !checked) return checked;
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
    for (const std::uint32_t group : plan.junctions) detail::apply_group(targets, list, list.groups()[group]);
    return {};
}

/// What the host checks before it dispatches `weld_apply` on buffers of `vertex_count` vertices. Allocates
/// nothing. Spec: WELD-19.
inline status check_weld_slots(std::span<const weld_slot> slots, const weld_list& list,
                               std::size_t vertex_count) noexcept {
    const std::span<const weld_stamp> stamps = list.meshes();
    if (slots.size() < stamps.size())
        return {errc::index_out_of_range, detail::list_has_more_meshes, no_index, slots.size()};
    for (std::size_t m = 0; m < stamps.size(); ++m) {
        if (!detail::is_live(slots[m], stamps[m])) continue;
        if (slots[m].vertex_count < stamps[m].vertex_count)
            return {errc::index_out_of_range, detail::mesh_is_shorter, slots[m].vertex_count, m};
        if (std::uint64_t{slots[m].first_vertex} + slots[m].vertex_count > vertex_count)
            return {errc::index_out_of_range, "a mesh runs past the vertex buffers", vertex_count, m};
    }
    return {};
}

}  // namespace rigcoat::inline v1
