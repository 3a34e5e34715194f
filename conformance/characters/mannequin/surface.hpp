#pragma once

#include <array>
#include <vector>

#include "characters/mannequin/rig.hpp"

namespace rigcoat::conformance::mannequin {

/// Where a face goes: each region is one primitive of one mesh.
enum class region : std::uint8_t { shirt, trousers, shoes, bare, face, hair, left_hand, right_hand };

struct surface_point {
    glm::dvec3 position{0.0};
    std::array<float, joint_count> weights{};  ///< by node

    void add(const surface_point& other, double share) {
        position += share * other.position;
        for (std::size_t n = 0; n < joint_count; ++n)
            weights[n] += static_cast<float>(share) * other.weights[n];
    }
};

struct quad {
    std::array<std::uint32_t, 4> corners;  ///< anticlockwise from outside
    region where;
};

/// A closed surface of quads.
struct surface {
    std::vector<surface_point> points;
    std::vector<quad> quads;
};

/// The whole figure as a coarse control cage.
surface make_cage();

/// The smooth surface that a cage controls, with each quad cut into `segments` × `segments`.
surface refine(const surface& cage, std::size_t segments);

/// Presses in what is too fine for the cage: the face and the flat soles.
glm::dvec3 sculpt(glm::dvec3 position);

}  // namespace rigcoat::conformance::mannequin
