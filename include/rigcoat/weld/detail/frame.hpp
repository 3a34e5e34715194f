#pragma once

#include <cmath>
#include <cstddef>
#include <span>

#include "../list.hpp"
#include "../target.hpp"
#include "kernel.hpp"

// A frame's checks, and the plain weld of one group.
namespace rigcoat::inline v1::detail {

inline constexpr const char* list_has_more_meshes = "the list has more meshes than were given";
inline constexpr const char* mesh_is_shorter = "a mesh has fewer vertices than when the list was made";

template <class Mesh>
constexpr bool is_live(const Mesh& mesh, const weld_stamp& stamp) noexcept {
    return !mesh.hidden && mesh.generation == stamp.generation;
}

/// No mesh goes back to generation 0, so one that seems to was never given its own. Spec: WELD-19.
template <class Mesh>
constexpr status check_generation(const Mesh& mesh, std::size_t vertex_count, const weld_stamp& stamp,
                                  std::size_t number) noexcept {
    if (mesh.hidden || vertex_count == 0 || mesh.generation != 0 || stamp.generation == 0) return {};
    return {errc::invalid_data, "a mesh's generation was left at 0; set it from weld_cache::generation",
            no_index, number};
}

inline status check_targets(std::span<const weld_target> targets,
                            std::span<const weld_stamp> stamps) noexcept {
    if (targets.size() < stamps.size())
        return {errc::index_out_of_range, list_has_more_meshes, no_index, targets.size()};
    const skin_output* model = nullptr;
    for (std::size_t m = 0; m < stamps.size(); ++m) {
        const skin_output& mesh = targets[m].vertices;
        if (const status given = check_generation(targets[m], mesh.positions.size(), stamps[m], m); !given)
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

}  // namespace rigcoat::inline v1::detail
