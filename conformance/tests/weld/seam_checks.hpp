#pragma once

#include <set>
#include <string>

#include "tests/support/support.hpp"
#include "tests/weld/seam_bodies.hpp"

namespace rigcoat::conformance::weld_tests {

/// With default options, at rest and in every clip, the seams close and nothing else changes.
inline seam_figures check_welds_shut(const known_body& body, double most_lap_gap_mm = 1,
                                     std::size_t most_flips_in_clips = 0) {
    const weld_list list = discover_seams(body.who, node_pose(body.who)).list;
    const weld_frame rest = skinned_frame(body.who, node_pose(body.who), node_pose(body.who));
    seam_figures at_rest;
    at_rest.add(body.who, body.seams, rest, welded_copy(rest, list));
    CHECK(at_rest.flips == 0);
    const seam_figures welded = measure_weld(body.who, body.seams, list);
    CHECK(welded.open_edges == 0);
    CHECK(welded.leaks == 0);
    CHECK(welded.flips <= most_flips_in_clips);
    CHECK(welded.strays == 0);
    CHECK(welded.lap_gap_mm <= most_lap_gap_mm);
    return welded;
}

/// No group or pin has members in two layers. `layer_of` takes a mesh's name.
template <class Layer>
void check_layers_stay_apart(const character& who, const weld_list& list, Layer layer_of) {
    std::set<std::string> joined;
    for (const weld_group& group : list.groups()) {
        const std::string& first = who.meshes[list.members(group).front().mesh].name;
        for (const weld_member& member : list.members(group)) {
            const std::string& name = who.meshes[member.mesh].name;
            if (layer_of(name) != layer_of(first)) joined.insert(first + " with " + name);
        }
    }
    CHECK(joined == std::set<std::string>{});
}

}  // namespace rigcoat::conformance::weld_tests
