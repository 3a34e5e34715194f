#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include "../list.hpp"
#include "../target.hpp"
#include "kernel.hpp"

// A frame's checks, and the plain weld of one group.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

inline constexpr const char* list_has_more_meshes = "the list has more meshes than were given";
inline constexpr const char* mesh_is_shorter = "a mesh has fewer vertices than when the list was made";

template <class Mesh>
constexpr bool is_live(const Mesh& mesh, const weld_stamp& stamp) noexcept {
    return !mesh.hidden && mesh.generation == stamp.generation;
}

/// Refuses a generation that was left out, or read before the mesh last changed. Spec: WELD-19, WELD-22.
template <class Mesh>
status check_generation(const Mesh& mesh, std::size_t vertex_count, const weld_list& list,
                        std::size_t number) noexcept {
    const std::uint32_t stamp = list.meshes()[number].generation;
    if (mesh.hidden || vertex_count == 0 || mesh.generation == stamp) return {};
    // A cache's first generation is 2^32 - 1.
    const bool behind = plan_of(list).from_caches && mesh.generation + 1 < stamp + 1;
    if (mesh.generation != 0 && !behind) return {};
    return {errc::invalid_data,
            "a mesh's generation is 0 or out of date; set it from weld_cache::generation each frame",
            no_index, number};
}

inline status check_targets(std::span<const weld_target> targets, const weld_list& list) noexcept {
    const std::span<const weld_stamp> stamps = list.meshes();
    if (targets.size() < stamps.size())
        return {errc::index_out_of_range, list_has_more_meshes, no_index, targets.size()};
    const skin_output* model = nullptr;
    for (std::size_t m = 0; m < stamps.size(); ++m) {
        const skin_output& mesh = targets[m].vertices;
        if (const status given = check_generation(targets[m], mesh.positions.size(), list, m); !given)
            return given;
        if (!is_live(targets[m], stamps[m]) || stamps[m].vertex_count == 0) continue;
        if (mesh.positions.size() < stamps[m].vertex_count)
            return {errc::index_out_of_range, mesh_is_shorter, mesh.positions.size(), m};
        if (model == nullptr) model = &mesh;
        for (const auto stream : {&skin_output::normals, &skin_output::previous_positions}) {
            if ((mesh.*stream).size() != ((model->*stream).empty() ? 0 : mesh.positions.size()))
                return {errc::size_mismatch,
                        "normals and previous positions must be whole in every mesh or in none", no_index, m};
        }
        if (!mesh.tangents.empty() && mesh.tangents.size() != mesh.positions.size())
            return {errc::size_mismatch, "a mesh's tangents must be whole or left out", no_index, m};
    }
    return {};
}

/// One group or pin, as the specification has it. Spec: WELD-16 to WELD-18, WELD-43, WELD-44.
inline void apply_group(std::span<const weld_target> targets, const weld_list& list,
                        std::size_t number) noexcept {
    const weld_group& group = list.groups()[number];
    const std::span<const weld_member> members = list.members(group);
    weld_member leaders[max_weld_group_meshes];
    std::size_t count = 0;
    for (const weld_member& member : members) {
        if (targets[member.mesh].hidden) continue;
        if (!is_live(targets[member.mesh], list.meshes()[member.mesh])) return;
        if (count == 0 || leaders[count - 1].mesh != member.mesh) leaders[count++] = member;
    }
    if (count < 2) return;

    const bool pin = is_pin(group);
    for (const auto stream :
         {&skin_output::positions, &skin_output::previous_positions, &skin_output::normals}) {
        const bool normals = stream == &skin_output::normals;
        const auto view = [&](const weld_member& member) { return targets[member.mesh].vertices.*stream; };
        const auto value = [&](const weld_member& member) { return view(member)[member.vertex]; };
        if ((streams_of(group) & (normals ? weld_group::normals : weld_group::positions)) == 0) continue;
        if (view(leaders[0]).empty()) continue;

        glm::vec3 sum = value(leaders[0]);
        if (pin) {
            const std::array<float, 3> shares = list.shares(number);
            sum = sum * shares[0] + value(members[1]) * shares[1] + value(members[2]) * shares[2];
        }
        for (std::size_t i = 1; i < count && !pin; ++i) sum += value(leaders[i]);
        const float squared = sum.x * sum.x + sum.y * sum.y + sum.z * sum.z;
        if (normals && !(squared >= least_normal_sum)) continue;
        const glm::vec3 mean =
            sum * (1.0F / (normals ? std::sqrt(squared) : static_cast<float>(pin ? 1 : count)));
        for (const weld_extra& extra : sections_of(list).extras_of(number)) {
            if (pin || normals) break;
            const weld_member& by = members[extra.carrier()];
            if (targets[by.mesh].hidden) continue;
            view(by).set(extra.high,
                         value({by.mesh, extra.high}) + (mean - value(by)) * extra.carried_share());
        }
        for (const weld_member& member : members.subspan(pin ? 3 : 0)) {
            if (targets[member.mesh].hidden) continue;
            view(member).set(member.vertex, mean);
            if (normals) square_tangent(targets[member.mesh].vertices.tangents, member.vertex, mean);
        }
    }
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
