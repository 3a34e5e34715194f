#pragma once

#include <string>

#include "inspect/rehearsal.hpp"

namespace rigcoat::conformance {

struct report;

struct snow_inspect_options {
    double seconds = 240;  ///< of full snowfall; up to an hour
    /// A clip that loops while it snows, up to the pose of the subject's map. If empty, it stands so all the
    /// time.
    std::string clip{};
};

/// The snow that is on the standing avatar in the end, with its dusting.
struct snow_findings : weathered {
    double seconds = 0;
    double volume_ml = 0;
    double max_depth_mm = 0;
    std::int64_t ledger_error = 0;  ///< the volume less the ledger's balance

    [[nodiscard]] std::size_t triangles() const { return (top.indices.size() + under.indices.size()) / 3; }
};

/// Throws for an unknown clip or a time out of range.
snow_findings inspect_snow(const subject& what, const snow_inspect_options& options = {});

/// Also writes snow.obj, and shelter.rg32f with the snow in it.
void add_to_report(report& out, const subject& what, const snow_findings& found);

}  // namespace rigcoat::conformance
