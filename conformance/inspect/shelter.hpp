#pragma once

#include "inspect/rehearsal.hpp"

namespace rigcoat::conformance {

struct report;

/// The subject's 256² map, and what it keeps dry of the standing avatar in upright rain.
struct shelter_findings : weathered {
    float fitting_scale = 1;  ///< what would make a clipped avatar fit
    double footprint_m2 = 0;
    /// The share of the up-facing surface that is under something.
    double sheltered_share = 0;
};

/// The map is the one that it has after a few laps of the clip named `loop`.
shelter_findings inspect_shelter(const subject& what, const std::string& loop = {});
void add_to_report(report& out, const subject& what, const shelter_findings& found);

/// Writes shelter.rg32f, and says where it lies. The snow's map takes the place of the bare one.
void add_map_to_report(report& out, const subject& what, const weathered& found);

}  // namespace rigcoat::conformance
