#pragma once

#include <string>

#include <rigcoat/wetness/state.hpp>

#include "characters/scenes/snow.hpp"
#include "inspect/subject.hpp"

namespace rigcoat::conformance {

struct report;

struct snow_inspect_options {
    double seconds = 240;  ///< of full snowfall; up to an hour
    /// A clip that loops while it snows, up to the pose of the subject's map. If empty, it stands so all the
    /// time.
    std::string clip{};
};

/// The snow that is on the standing avatar in the end.
struct snow_findings {
    snow_store map;
    /// The meshes of the two layers as they are drawn in the standing pose, in avatar space.
    snow_triangles surface, buried;
    std::vector<vertex_wetness> dusting;  ///< in the order of `pose_casters`
    snow_ledger ledger;
    double seconds = 0;
    double volume_ml = 0;
    double max_depth_mm = 0;
    std::int64_t ledger_error = 0;  ///< the volume less the ledger's balance

    [[nodiscard]] std::size_t triangles() const {
        return (surface.indices.size() + buried.indices.size()) / 3;
    }
};

/// `grid` is the shelter's. Throws for an unknown clip or a time out of range.
snow_findings inspect_snow(const subject& what, shelter_grid grid, const snow_inspect_options& options = {});

/// Also writes snow.obj, and shelter.rg32f with the snow in it.
void add_to_report(report& out, const subject& what, const snow_findings& found);

}  // namespace rigcoat::conformance
