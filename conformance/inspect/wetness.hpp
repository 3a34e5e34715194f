#pragma once

#include <string>
#include <vector>

#include "inspect/rehearsal.hpp"

namespace rigcoat::conformance {

struct report;

/// How long the rain lasts, and the most snowfall that a dusting is given. Both have settled by then.
inline constexpr double wetting_seconds = 32;
/// How long after the rain `wetness_findings::drying` is.
inline constexpr double drying_seconds = 20;

/// Each list has the avatar's vertices mesh by mesh.
struct wetness_findings {
    std::vector<vertex_wetness> rained;  ///< in upright rain
    std::vector<vertex_wetness> driven;  ///< in rain that the wind blows at its front, wading
    std::vector<vertex_wetness> drying;  ///< some time after that
    std::vector<vertex_wetness> dusted;  ///< in snowfall
    double water_level_m = 0;            ///< of the wading
    /// The mean over the surface's area of the water in the first three, and of the dusting in the last.
    double wet_share = 0, driven_share = 0, drying_share = 0, dusted_share = 0;
};

/// `clip` is as for the snow.
wetness_findings inspect_wetness(const subject& what, const std::string& clip = "");
void add_to_report(report& out, const subject& what, const wetness_findings& found);

}  // namespace rigcoat::conformance
