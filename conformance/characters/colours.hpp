#pragma once

#include <algorithm>
#include <array>

#include <glm/gtc/color_space.hpp>

#include "characters/character.hpp"

namespace rigcoat::conformance {

/// A linear colour from 0xRRGGBB in sRGB, as the report's legends have them.
inline glm::vec3 linear_colour(unsigned srgb) {
    return glm::convertSRGBToLinear(glm::vec3(srgb >> 16, srgb >> 8 & 255, srgb & 255) / 255.0F);
}

/// What pictures paint a primitive of a mesh. Textures are never read, which leaves most real materials
/// white, and snow would not show on those.
inline glm::vec3 shown_colour(const character& who, std::size_t mesh_number, const primitive& piece) {
    if (std::min({piece.colour.x, piece.colour.y, piece.colour.z}) <= 0.75F)
        return glm::max(piece.colour, 0.03F);
    // The largest mesh is most likely the body, and gets the first stand-in colour.
    constexpr std::array stand_ins{0xB89478U, 0x7C93B2U, 0x8FA67FU, 0xB5807CU, 0x9C8BB0U, 0xB8A66EU};
    const auto largest = static_cast<std::size_t>(
        std::ranges::max_element(who.meshes, {}, [](const mesh& part) { return part.positions.size(); }) -
        who.meshes.begin());
    return linear_colour(
        stand_ins[(mesh_number + who.meshes.size() - largest) % who.meshes.size() % stand_ins.size()]);
}

}  // namespace rigcoat::conformance
