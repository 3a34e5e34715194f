#pragma once

#include <string>

#include "characters/scenes/snow.hpp"
#include "inspect/subject.hpp"

namespace rigcoat::conformance {

struct report;

struct snow_inspect_options {
    double seconds = 240;  ///< of full snowfall; up to an hour
    /// A clip that loops while it snows, before the avatar comes to the subject's standing pose. If empty, it
    /// stands all the time.
    std::string clip{};
};

/// The snow that is on the standing avatar in the end.
struct snow_findings {
    snow_store map;
    snow_triangles surface;  ///< in avatar space
    snow_ledger ledger;
    double seconds = 0;
    double volume_ml = 0;
    double max_depth_mm = 0;
    std::int64_t ledger_error = 0;  ///< the volume less the ledger's balance
};

/// `grid` is the shelter's. Throws for an unknown clip or a time out of range.
snow_findings inspect_snow(const subject& what, shelter_grid grid, const snow_inspect_options& options = {});

/// Also writes shelter.rg32f, with the snow in it.
void add_to_report(report& out, const subject& what, const snow_findings& found);

}  // namespace rigcoat::conformance
