#pragma once

#include <rigcoat/shelter/frame.hpp>
#include <rigcoat/shelter/motion.hpp>
#include <rigcoat/shelter/rain.hpp>

#include "characters/scenes/shelter.hpp"
#include "inspect/subject.hpp"

namespace rigcoat::conformance {

struct report;

/// The subject's 256² map, and what it keeps dry of the standing avatar in upright rain.
struct shelter_findings {
    posed_casters avatar;
    shelter_coverage coverage;
    shelter_grid grid;
    /// The report exports this. It has no snow until the snow's findings take its place.
    std::vector<shelter_texel> state;
    /// What the queries need of an older map: its scratch, each vertex's tag, and the tags' motions since.
    std::vector<std::uint32_t> scratch;
    std::vector<std::uint16_t> tags;
    std::vector<shelter_motion> since;

    /// For each of the avatar's vertices: its normal in avatar space, and how much rain it gets.
    std::vector<glm::vec3> normals;
    std::vector<float> exposure;
    /// For each texel: how dry the ground is under its centre.
    std::vector<float> ground_dryness;
    /// Where a sparse lattice of drops lands, in avatar space.
    std::vector<shelter_splash> splashes;

    double footprint_m2 = 0;
    /// The share of the up-facing surface that is under something.
    double sheltered_share = 0;
};

/// The map has room for every pose of the clip named `loop`, since the weather plays that on the same grid.
shelter_findings inspect_shelter(const subject& what, const std::string& loop = {});
void add_to_report(report& out, const subject& what, const shelter_findings& found);

}  // namespace rigcoat::conformance
