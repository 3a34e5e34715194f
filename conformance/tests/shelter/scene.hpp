#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <vector>

#include <glm/geometric.hpp>

#include <rigcoat/shelter.hpp>

#include "characters/scenes/shelter.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance::shelter_tests {

/// A drawn and resolved map of a Y-up avatar.
struct drawn_map {
    shelter_grid grid;
    glm::vec2 slant;
    std::vector<shelter_texel> state;

    drawn_map(const posed_casters& avatar, shelter_grid tier, glm::vec2 wind = {0.0F, 0.0F})
        : grid(tier), slant(wind), state(tier.texel_count()) {
        std::vector<std::uint32_t> scratch(state.size());
        std::vector<shelter_vertex> workspace(avatar.positions.size());
        if (!raster_shelter(scratch, grid, {avatar.positions, avatar.indices},
                            *make_shelter_transform(grid, up_axis::y, {.slant = slant}),
                            {.workspace = workspace}) ||
            !resolve_shelter(state, scratch))
            throw std::runtime_error("the avatar could not be drawn");
    }

    [[nodiscard]] shelter_view view() const { return {state, grid, slant}; }
};

struct surface_point {
    glm::vec3 position, normal;  ///< in map space
    std::uint16_t mesh;
    std::uint32_t vertex;  ///< the first corner of its triangle
};

/// Points spread evenly by area over the triangles whose normal has at least this much of up in it.
inline std::vector<surface_point> surface_points(const posed_casters& avatar, std::size_t count,
                                                 float least_up) {
    std::vector<double> areas;
    const auto corner = [&](std::size_t triangle, std::size_t k) {
        return to_map_axes(avatar.positions[avatar.indices[3 * triangle + k]], up_axis::y);
    };
    const auto normal = [&](std::size_t t) {
        return glm::cross(corner(t, 1) - corner(t, 0), corner(t, 2) - corner(t, 0));
    };
    double total = 0;
    for (std::size_t t = 0; t < avatar.indices.size() / 3; ++t) {
        const float area = glm::length(normal(t));
        if (normal(t).z > least_up * area) total += double{area};
        areas.push_back(total);
    }
    generator random(7);
    std::vector<surface_point> out;
    for (std::size_t i = 0; i < count; ++i) {
        const double at = total * (static_cast<double>(i) + 0.5) / static_cast<double>(count);
        const auto t = static_cast<std::size_t>(std::ranges::upper_bound(areas, at) - areas.begin());
        const float away = std::sqrt(random.real(0, 1));
        const float across = random.real(0, 1);
        out.push_back({glm::mix(corner(t, 0), glm::mix(corner(t, 1), corner(t, 2), across), away),
                       glm::normalize(normal(t)), avatar.meshes[avatar.indices[3 * t]],
                       avatar.indices[3 * t]});
    }
    return out;
}

/// Exact rays towards the rain, in float64 against the triangles themselves. It uses no map.
class ray_caster {
public:
    explicit ray_caster(const posed_casters& avatar, glm::dvec2 slant = {0.0, 0.0}) : slant_(slant) {
        for (std::size_t i = 0; i < avatar.indices.size(); i += 3) {
            triangle t{};
            for (std::size_t k = 0; k < 3; ++k)
                t[k] = along_rain(to_map_axes(avatar.positions[avatar.indices[i + k]], up_axis::y));
            const std::size_t last = strip_of(std::max({t[0].x, t[1].x, t[2].x}));
            for (std::size_t s = strip_of(std::min({t[0].x, t[1].x, t[2].x})); s <= last; ++s)
                strips_[s].push_back(t);
        }
    }

    /// The height of the first surface that the rain meets on its way to a point, or −∞.
    [[nodiscard]] double top(const glm::vec3& point) const {
        const glm::dvec3 p = along_rain(point);
        const auto weight = [&p](const glm::dvec3& a, const glm::dvec3& b) {
            return (a.x - p.x) * (b.y - p.y) - (a.y - p.y) * (b.x - p.x);
        };
        double best = -HUGE_VAL;
        for (const triangle& t : strips_[strip_of(p.x)]) {
            const glm::dvec3 w(weight(t[1], t[2]), weight(t[2], t[0]), weight(t[0], t[1]));
            const double area = w.x + w.y + w.z;
            if (area != 0 && w.x * area >= 0 && w.y * area >= 0 && w.z * area >= 0)
                best = std::max(best, glm::dot(w, glm::dvec3(t[0].z, t[1].z, t[2].z)) / area);
        }
        return best;
    }

    /// Whether something is over a point of the surface, by more than the 0.1 mm that rounding could explain.
    [[nodiscard]] bool covered(const glm::vec3& point) const { return top(point) > double{point.z} + 1e-4; }

private:
    using triangle = std::array<glm::dvec3, 3>;

    [[nodiscard]] glm::dvec3 along_rain(const glm::dvec3& p) const {
        return {p.x + slant_.x * p.z, p.y + slant_.y * p.z, p.z};
    }
    static std::size_t strip_of(double u) {
        return static_cast<std::size_t>(std::clamp(u * 64 + 256, 0.0, 511.0));
    }

    glm::dvec2 slant_;
    std::array<std::vector<triangle>, 512> strips_;
};

}  // namespace rigcoat::conformance::shelter_tests
