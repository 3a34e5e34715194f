#include "operations/weld/avatars.hpp"

#include <algorithm>
#include <stdexcept>

#include <rigcoat/skin/linear.hpp>

namespace rigcoat::conformance {
namespace {

void expect_skinned(const mesh& part, status outcome) {
    if (!outcome) throw std::runtime_error("mesh " + part.name + ": " + outcome.message);
}

}  // namespace

std::vector<grid_mesh> grid_meshes(const character& who, const pose& rest) {
    std::vector<grid_mesh> meshes;
    for (const mesh& part : who.meshes) {
        grid_mesh& out = meshes.emplace_back();
        if (!part.skinned) continue;
        out = {std::vector<weld_vertex>(part.positions.size()), part.weights, part.skeleton, part.indices};
        expect_skinned(part, skin_weld_vertices(out.vertices, part.input(), palette(part, rest)));
    }
    return meshes;
}

result<std::vector<weld_boundary>> boundaries_of(const std::vector<grid_mesh>& meshes) {
    std::vector<weld_boundary> boundaries;
    for (const grid_mesh& part : meshes) {
        auto found = find_weld_boundary(part.view(), part.vertices);
        if (!found)
            return status{found.error().code, found.error().message, found.error().index, boundaries.size()};
        found->generation = part.generation;
        boundaries.push_back(*std::move(found));
    }
    return boundaries;
}

result<weld_seams> seams_of(const std::vector<grid_mesh>& meshes, const weld_options& options) {
    const auto boundaries = boundaries_of(meshes);
    return boundaries ? discover_weld_seams(*boundaries, options) : boundaries.error();
}

weld_frame skinned_frame(const character& who, const pose& now, const pose& before) {
    weld_frame frame;
    std::uint32_t total = 0;
    for (const mesh& part : who.meshes) {
        frame.slots.push_back({total, part.skinned ? static_cast<std::uint32_t>(part.positions.size()) : 0});
        total += frame.slots.back().vertex_count;
    }
    frame.positions = frame.normals = frame.previous_positions = std::vector<glm::vec3>(total);
    const std::vector<weld_target> targets = targets_of(frame);
    for (std::size_t m = 0; m < targets.size(); ++m) {
        const mesh& part = who.meshes[m];
        if (part.skinned)
            expect_skinned(part, skin_linear(targets[m].vertices, part.input(), palette(part, now),
                                             palette(part, before)));
    }
    return frame;
}

std::vector<weld_target> targets_of(weld_frame& frame) {
    const skin_output all{frame.positions, frame.normals, {}, frame.previous_positions};
    std::vector<weld_target> targets;
    for (const weld_slot& slot : frame.slots) {
        const std::size_t first = std::min<std::size_t>(slot.first_vertex, frame.positions.size());
        const std::size_t count = std::min<std::size_t>(slot.vertex_count, frame.positions.size() - first);
        targets.push_back({all.subview(first, count), slot.generation, slot.hidden != 0});
    }
    return targets;
}

double group_gap(const weld_frame& frame, std::span<const weld_member> members) {
    const auto place = [&](const weld_member& m) {
        return glm::dvec3(frame.positions[frame.slots[m.mesh].first_vertex + m.vertex]);
    };
    double gap = 0;
    for (const weld_member& a : members) {
        for (const weld_member& b : members) gap = std::max(gap, glm::distance(place(a), place(b)));
    }
    return gap;
}

}  // namespace rigcoat::conformance
