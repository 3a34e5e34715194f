#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "../core/simd.hpp"
#include "../skin/streams.hpp"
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

/// Normals whose sum is shorter than the root of this have cancelled, and are left alone. Spec: WELD-17.
inline constexpr float least_normal_sum = 0x1p-12F;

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
inline void apply_group(std::span<const weld_target> targets, const weld_list& list,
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

/// One stream of the two meshes that a seam joins.
struct seam_stream {
    std::byte *a, *b;
    std::size_t a_stride, b_stride;

    seam_stream(strided<glm::vec3> lower, strided<glm::vec3> upper) noexcept
        : a(lower.empty() ? nullptr : lower.data()),
          b(upper.data()),
          a_stride(lower.stride()),
          b_stride(upper.stride()) {}

    /// Averages a group whose members before `split` are in the lower mesh.
    template <bool Normals>
    RIGCOAT_DETAIL_INLINE void weld(const weld_member* first, const weld_member* split,
                                    const weld_member* end) const noexcept {
        std::byte* const lower = a + first->vertex * a_stride;
        std::byte* const upper = b + split->vertex * b_stride;
        float p[3], q[3];
        std::memcpy(p, lower, sizeof p);
        std::memcpy(q, upper, sizeof q);
        const float x = p[0] + q[0], y = p[1] + q[1], z = p[2] + q[2];
        float scale = 0.5F;
        if constexpr (Normals) {
            const float squared = x * x + y * y + z * z;
            if (!(squared >= least_normal_sum)) return;
            scale = 1.0F / simd::sqrt(simd::splat<simd::f32x4>(squared))[0];
        }
        const simd::f32x4 mean = simd::f32x4{x, y, z, 0.0F} * scale;
        std::memcpy(lower, &mean, sizeof p);
        std::memcpy(upper, &mean, sizeof p);
        if (end - first == 2) return;
        while (++first != split) std::memcpy(a + first->vertex * a_stride, &mean, sizeof p);
        while (++split != end) std::memcpy(b + split->vertex * b_stride, &mean, sizeof p);
    }
};

/// Nearly every group joins two meshes, and the same two as the group before. This welds such a run with the
/// meshes looked up once, and returns the first group that is not part of it.
inline const weld_group* apply_seam(std::span<const weld_target> targets, const weld_list& list,
                                    const weld_group* group, const weld_group* last) noexcept {
    const weld_member* const members = list.members().data();
    const std::uint32_t a = members[group->first].mesh, b = members[group->first + group->count - 1].mesh;
    if (!is_live(targets[a], list.meshes()[a]) || !is_live(targets[b], list.meshes()[b])) return group;
    const seam_stream positions(targets[a].vertices.positions, targets[b].vertices.positions);
    const seam_stream normals(targets[a].vertices.normals, targets[b].vertices.normals);
    const seam_stream previous(targets[a].vertices.previous_positions,
                               targets[b].vertices.previous_positions);

    for (; group != last; ++group) {
        const weld_member *const first = members + group->first, *const end = first + group->count;
        if (first->mesh != a || end[-1].mesh != b) break;
        const weld_member* split = first + 1;
        while (split->mesh == a) ++split;
        if (split->mesh != b) break;
        const std::uint16_t welds = group->welds;
        if ((welds & weld_group::positions) != 0) {
            positions.weld<false>(first, split, end);
            if (previous.a != nullptr) previous.weld<false>(first, split, end);
        }
        if ((welds & weld_group::normals) != 0 && normals.a != nullptr) normals.weld<true>(first, split, end);
    }
    return group;
}

}  // namespace detail

/// Closes the seams in place, after skinning. `targets` are numbered as the list's meshes, and must not
/// overlap. A hidden mesh drops out of its groups, and a group with a mesh of another generation is skipped.
/// Allocates nothing. Fails, writing nothing, if the list points outside the targets, or if only some of them
/// have normals or previous positions. Spec: WELD-16 to WELD-19.
inline status apply_weld(std::span<const weld_target> targets, const weld_list& list) noexcept {
    if (const status checked = detail::check_targets(targets, list.meshes()); !checked) return checked;
    const weld_group* group = list.groups().data();
    for (const weld_group* const last = group + list.groups().size(); group != last;) {
        const weld_group* const after = detail::apply_seam(targets, list, group, last);
        if (after == group) {
            detail::apply_group(targets, list, *group++);
        } else {
            group = after;
        }
    }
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
