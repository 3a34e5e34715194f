#pragma once

#include <algorithm>
#include <limits>

#include "characters/pose.hpp"

// Ways to compare characters by their posed shapes.
namespace rigcoat::conformance::testing {

using point_list = std::vector<glm::dvec3>;

/// Every mesh's posed vertices in a row.
inline point_list posed_points(const character& who, const pose& nodes) {
    point_list points;
    for (const mesh& part : who.meshes) {
        const point_list more = exact_positions(part, nodes);
        points.insert(points.end(), more.begin(), more.end());
    }
    return points;
}

/// Every mesh's vertices where `bind_transform` puts them.
inline point_list bind_points(const character& who) {
    point_list points;
    for (const mesh& part : who.meshes) {
        const glm::dmat4 transform = bind_transform(who, part);
        for (const glm::vec3& stored : part.positions) points.emplace_back(transform * glm::dvec4(stored, 1));
    }
    return points;
}

/// The largest distance between points of the same number; infinite if the lists differ in length or hold
/// NaN.
inline double furthest_apart(const point_list& a, const point_list& b) {
    constexpr double unlike = std::numeric_limits<double>::infinity();
    double furthest = a.size() == b.size() ? 0 : unlike;
    for (std::size_t n = 0; n < std::min(a.size(), b.size()); ++n) {
        const double distance = glm::distance(a[n], b[n]);
        furthest = std::max(furthest, distance >= 0 ? distance : unlike);
    }
    return furthest;
}

/// The low and the high corner of the box round some points.
inline point_list box_round(const point_list& points) {
    point_list box{points.at(0), points.at(0)};
    for (const glm::dvec3& point : points) box = {glm::min(box[0], point), glm::max(box[1], point)};
    return box;
}

}  // namespace rigcoat::conformance::testing
