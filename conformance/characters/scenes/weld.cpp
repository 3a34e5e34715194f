#include "characters/scenes/weld.hpp"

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
    std::vector<std::vector<glm::mat4>> palettes(who.meshes.size());
    std::vector<weld_mesh> views(who.meshes.size());
    for (std::size_t m = 0; m < views.size(); ++m) {
        const mesh& part = who.meshes[m];
        if (!part.skinned || part.indices.empty()) continue;
        palettes[m] = palette(part, rest);
        views[m] = {part.input(), palettes[m], part.skeleton, part.indices, {}, true};
    }
    auto meshes = on_grid(views);
    if (!meshes) expect_skinned(who.meshes[meshes.error().part], meshes.error());
    for (std::size_t m = 0; m < views.size(); ++m) {
        if (!views[m].indices.empty()) (*meshes)[m].weights = who.meshes[m].weights;
    }
    return *std::move(meshes);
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
