#include "characters/mannequin/figure.hpp"

#include <algorithm>

#include "characters/mesh_streams.hpp"

namespace rigcoat::conformance::mannequin {

whole_figure::whole_figure(std::size_t segments) : smooth(refine(make_cage(), segments)) {
    for (const surface_point& point : smooth.points) positions.emplace_back(sculpt(point.position));
    for (const quad& face : smooth.quads) {
        const auto [a, b, c, d] = face.corners;
        indices.insert(indices.end(), {a, b, c, a, c, d});
    }
    normals = smooth_normals(positions, indices);
}

glm::vec3 colour_of(region where) {
    switch (where) {
        case region::shirt:
            return {0.07F, 0.30F, 0.36F};
        case region::trousers:
            return {0.06F, 0.08F, 0.15F};
        case region::shoes:
            return {0.16F, 0.085F, 0.045F};
        case region::hair:
            return {0.09F, 0.05F, 0.03F};
        default:
            return {0.72F, 0.47F, 0.32F};
    }
}

void add_influences(source_weights& out, const surface_point& point, const maker& habits) {
    std::array<std::pair<float, std::uint16_t>, joint_count> ranked{};
    std::size_t count = 0;
    for (std::uint16_t bone = 0; bone < joint_count; ++bone) {
        const float weight = point.weights[bone] * (bone == habits.favoured ? habits.favour : 1.0F);
        if (weight > 0) ranked[count++] = {weight, bone};
    }
    std::ranges::sort(std::span(ranked).first(count), std::greater{});
    const float floor = std::max(ranked[4].first, 0.002F);
    float total = 0;
    for (std::size_t n = 0; n < 4; ++n) total += ranked[n].first = std::max(ranked[n].first - floor, 0.0F);
    for (std::size_t n = 0; n < 4; ++n) {
        out.joints.push_back(ranked[ranked[n].first > 0 ? n : 0].second);
        out.values.push_back(ranked[n].first / total);
    }
}

void choose_palette(mesh& part, const maker& habits, const pose& bind) {
    std::array<bool, joint_count> used{};
    for (const std::uint16_t bone : part.source.joints) used[bone] = true;
    std::array<std::uint16_t, joint_count> slots{};
    for (std::size_t n = 0; n < joint_count; ++n) {
        const std::size_t bone = n * habits.order_step % joint_count;
        if (!used[bone]) continue;
        slots[bone] = static_cast<std::uint16_t>(part.skeleton.size());
        part.skeleton.push_back(static_cast<std::uint16_t>(bone));
        part.inverse_bind.push_back(glm::inverse(bind[bone]));
    }
    for (std::uint16_t& bone : part.source.joints) bone = slots[bone];
}

}  // namespace rigcoat::conformance::mannequin
