#pragma once

#include "characters/mannequin/surface.hpp"
#include "characters/pose.hpp"

// The uncut figure, and what makes a piece of it a skinned mesh.
namespace rigcoat::conformance::mannequin {

/// The whole figure's streams, from which the parts are cut, so that their seams agree to the bit.
struct whole_figure {
    surface smooth;
    std::vector<glm::vec3> positions, normals;
    std::vector<std::uint32_t> indices;  ///< six for each quad

    explicit whole_figure(std::size_t segments);
};

/// Parts from different makers never weigh a seam quite alike, so each maker favours one joint a little, and
/// lists the joints in an order of its own.
struct maker {
    std::size_t favoured = root;
    float favour = 1;
    std::size_t order_step = 1;  ///< shares no factor with the joint count
};

glm::vec3 colour_of(region where);

/// Appends a point's four heaviest nodes. Each loses the fifth's weight, so that no joint drops out abruptly.
void add_influences(source_weights& out, const surface_point& point, const maker& habits);

/// Gives the mesh a palette of the nodes that its source weights name, and renumbers them to match.
void choose_palette(mesh& part, const maker& habits, const pose& bind);

}  // namespace rigcoat::conformance::mannequin
