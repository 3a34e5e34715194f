#pragma once

#include "tests/characters/model_file.hpp"
#include "tests/characters/shapes.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance::testing {

/// The ribbon at the end of its clip, worked by hand.
inline void check_is_ribbon(const character& who, double tolerance = 1e-6) {
    const point_list bent{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0.6, 1.4, 0}, {-1, 1, 0}, {-1, 2, 0}};
    REQUIRE(who.meshes.size() == 1);
    const mesh& ribbon = who.meshes[0];
    CHECK(furthest_apart(exact_positions(ribbon, clip_pose(who, find_clip(who, "bend"), 1)), bent) <
          tolerance);
    CHECK(ribbon.normals == std::vector<glm::vec3>(6, {0, 0, 1}));
    CHECK(integer_weights(ribbon.weights[3]) == std::array<std::uint32_t, 4>{39321, 26214, 0, 0});
    REQUIRE(ribbon.indices.size() == 12);
    for (std::size_t first = 0; first < 12; first += 3) {
        const auto corner = [&](std::size_t n) { return ribbon.positions.at(ribbon.indices[first + n]); };
        CHECK(glm::cross(corner(1) - corner(0), corner(2) - corner(0)).z > 0.99F);
    }
}

}  // namespace rigcoat::conformance::testing
