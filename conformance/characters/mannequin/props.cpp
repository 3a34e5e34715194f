#include "characters/mannequin/props.hpp"

#include <cmath>
#include <numbers>

#include "characters/mesh_streams.hpp"

namespace rigcoat::conformance::mannequin {
namespace {

/// Radii and heights from the bottom of a shape's axis to its top. Both ends have radius 0.
using outline = std::vector<glm::dvec2>;

/// Adds one closed primitive; `reshape` may move each point, given its angle round the axis.
template <class Reshape>
void add_lathed(mesh& prop, const outline& shape, std::size_t sectors, const glm::vec3& colour,
                Reshape reshape) {
    primitive run{prop.primitives.size(), prop.positions.size(), 0, prop.indices.size(), 0, colour};
    const std::size_t last = shape.size() - 1;
    for (std::size_t row = 0; row <= last; ++row) {
        for (std::size_t n = 0; n < (row % last == 0 ? 1 : sectors); ++n) {
            const double angle = 2 * std::numbers::pi * static_cast<double>(n) / static_cast<double>(sectors);
            const glm::dvec3 point(shape[row].x * std::sin(angle), shape[row].y,
                                   shape[row].x * std::cos(angle));
            prop.positions.emplace_back(reshape(point, angle));
        }
    }
    const auto at = [&](std::size_t row, std::size_t n) {
        const std::size_t offset = row == 0 ? 0 : 1 + (row - 1) * sectors + (row == last ? 0 : n % sectors);
        return static_cast<std::uint32_t>(run.first_vertex + offset);
    };
    for (std::size_t row = 0; row < last; ++row) {
        for (std::size_t n = 0; n < sectors; ++n) {
            if (row != 0)
                prop.indices.insert(prop.indices.end(), {at(row, n), at(row, n + 1), at(row + 1, n + 1)});
            if (row + 1 != last)
                prop.indices.insert(prop.indices.end(), {at(row, n), at(row + 1, n + 1), at(row + 1, n)});
        }
    }
    run.vertex_count = prop.positions.size() - run.first_vertex;
    run.index_count = prop.indices.size() - run.first_index;
    prop.primitives.push_back(run);
}

mesh shaded(mesh prop, const char* name) {
    prop.name = name;
    prop.normals = smooth_normals(prop.positions, prop.indices);
    prop.tangents = tangents_round(prop.normals);
    return prop;
}

}  // namespace

std::vector<glm::vec4> tangents_round(const std::vector<glm::vec3>& normals) {
    std::vector<glm::vec4> tangents;
    tangents.reserve(normals.size());
    for (const glm::vec3& normal : normals) {
        const glm::vec3 pole = std::abs(normal.y) < 0.999F ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1);
        tangents.emplace_back(glm::normalize(glm::cross(pole, normal)), 1.0F);
    }
    return tangents;
}

mesh make_hat(std::size_t detail) {
    const outline shape{{0, 0.075},      {0.060, 0.070},  {0.083, 0.002},  {0.095, -0.004},
                        {0.135, -0.008}, {0.172, -0.014}, {0.180, -0.012}, {0.172, -0.007},
                        {0.135, -0.001}, {0.103, 0.003},  {0.094, 0.012},  {0.091, 0.040},
                        {0.086, 0.075},  {0.076, 0.094},  {0.052, 0.103},  {0, 0.105}};
    mesh hat;
    add_lathed(hat, shape, 16 * detail, {0.16F, 0.085F, 0.045F},
               [](const glm::dvec3& point, double) { return point * glm::dvec3(1, 1, 1.17); });
    return shaded(std::move(hat), "hat");
}

mesh make_umbrella(std::size_t detail) {
    constexpr double radius = 0.62, apex = 1.0, drop = 0.2, cloth = 0.004;
    const std::size_t rings = 4 * detail;
    outline canopy;
    const auto rib = [&](std::size_t ring, double below) {
        const double share = static_cast<double>(ring) / static_cast<double>(rings);
        canopy.emplace_back(radius * share, apex - drop * share * share - below);
    };
    for (std::size_t ring = 0; ring <= rings; ++ring) rib(ring, cloth);
    canopy.emplace_back(radius + 2 * cloth,
                        apex - drop - 2 * cloth);  // a thin hem, whose normals turn smoothly
    for (std::size_t ring = rings + 1; ring-- > 0;) rib(ring, 0);

    mesh umbrella;
    add_lathed(umbrella, canopy, 24 * detail, {0.62F, 0.06F, 0.05F},
               [](const glm::dvec3& point, double angle) {
                   const double slack =
                       1 - 0.035 * std::abs(std::sin(4 * angle));  // the cloth between the eight ribs
                   return point * glm::dvec3(slack, 1, slack);
               });
    const outline stick{{0, -0.095},   {0.011, -0.09},       {0.013, -0.075},      {0.013, 0.06},
                        {0.006, 0.07}, {0.006, apex + 0.04}, {0.004, apex + 0.06}, {0, apex + 0.065}};
    add_lathed(umbrella, stick, 6 * detail, {0.05F, 0.04F, 0.035F},
               [](const glm::dvec3& point, double) { return point; });
    return shaded(std::move(umbrella), "umbrella");
}

}  // namespace rigcoat::conformance::mannequin
