#pragma once

#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <vector>

#include <glm/geometric.hpp>

#include <rigcoat/skin/linear.hpp>

#include "tests/weld/scenes.hpp"

// Tubes about the z axis, as an engine would hold them, for the tests of seams by loop.
namespace rigcoat::conformance::weld_tests {

/// A ring of vertices. Lengths are in millimetres.
struct tube_row {
    float z = 0;
    float radius = 40;
};

struct tube {
    std::vector<glm::vec3> positions, normals;
    std::vector<packed_weights> weights;
    std::vector<std::uint32_t> indices;
    std::vector<glm::mat4> rest_palette{2, glm::mat4(1.0F)};

    /// Rows ascend, and `phase` turns them all by that share of a side. Joint 1 has `weight`, and joint 0 the
    /// rest.
    tube(std::uint32_t sides, const std::vector<tube_row>& rows, float phase = 0, int weight = 32768) {
        for (std::uint32_t v = 0; v < sides * rows.size(); ++v) {
            const float angle = 2 * std::numbers::pi_v<float> * (static_cast<float>(v % sides) + phase) /
                                static_cast<float>(sides);
            normals.emplace_back(std::cos(angle), std::sin(angle), 0);
            positions.push_back(
                0.001F * (normals.back() * rows[v / sides].radius + glm::vec3(0, 0, rows[v / sides].z)));
            weights.push_back(blend(1, weight, 0));
            const std::uint32_t next = v - v % sides + (v + 1) % sides;
            if (v >= sides)
                indices.insert(indices.end(), {v - sides, next - sides, next, v - sides, next, v});
        }
    }

    [[nodiscard]] weld_mesh view() const {
        return {{weights, positions, normals}, rest_palette, {}, indices, {}, true};
    }
};

/// The tubes below and above z = 0.
inline tube below(std::uint32_t sides, int weight = 32768) {
    return {sides, {{-100}, {-50}, {0}}, 0, weight};
}
inline tube above(std::uint32_t sides, float phase = 0, int weight = 32768) {
    return {sides, {{0}, {50}, {100}}, phase, weight};
}

inline std::vector<weld_boundary> boundaries_of_tubes(const std::vector<tube>& tubes) {
    std::vector<weld_boundary> all;
    for (const tube& one : tubes) all.push_back(*find_weld_boundary(one.view()));
    return all;
}

inline weld_seams seams_of_tubes(const std::vector<tube>& tubes, const weld_options& options = {}) {
    result<weld_seams> seams = discover_weld_seams(boundaries_of_tubes(tubes), options);
    REQUIRE(seams.ok());
    return *std::move(seams);
}

/// The tubes with their vertices welded where they are.
inline std::vector<tube> welded_tubes(std::vector<tube> tubes, const weld_list& list) {
    std::vector<weld_target> targets;
    for (tube& one : tubes) targets.push_back({{one.positions, one.normals}});
    REQUIRE(apply_weld(targets, *decode_weld_list(encode_weld_list(list))).ok());
    return tubes;
}

/// How many edges within 30 mm of z = 0 lack one that runs the other way between the same bits.
inline int unmatched_edges(const std::vector<tube>& tubes) {
    std::map<std::array<float, 6>, int> balance;
    for (const tube& one : tubes) {
        for (std::size_t i = 0; i < one.indices.size(); ++i) {
            const glm::vec3 a = one.positions[one.indices[i]],
                            b = one.positions[one.indices[i - i % 3 + (i + 1) % 3]];
            if (std::abs(a.z) > 0.03F || std::abs(b.z) > 0.03F) continue;
            ++balance[{a.x, a.y, a.z, b.x, b.y, b.z}];
            --balance[{b.x, b.y, b.z, a.x, a.y, a.z}];
        }
    }
    int unmatched = 0;
    for (const auto& entry : balance) unmatched += entry.second > 0 ? entry.second : 0;
    return unmatched;
}

/// How many triangles face the axis.
inline int inward_triangles(const tube& one) {
    int inward = 0;
    for (std::size_t i = 0; i < one.indices.size(); i += 3) {
        const glm::dvec3 a(one.positions[one.indices[i]]), b(one.positions[one.indices[i + 1]]),
            c(one.positions[one.indices[i + 2]]);
        inward += glm::dot(glm::cross(b - a, c - a), (a + b + c) * glm::dvec3(1, 1, 0)) < -1e-15 ? 1 : 0;
    }
    return inward;
}

}  // namespace rigcoat::conformance::weld_tests
