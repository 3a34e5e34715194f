#pragma once

#include <map>
#include <string>
#include <vector>

#include <rigcoat/weld.hpp>

#include "inspect/subject.hpp"

namespace rigcoat::conformance {

struct report;

/// A place to draw: a group, or the first point of a pair that was left open.
struct weld_mark {
    weld_member vertex;  ///< its mesh is an index into the character's
    glm::vec3 rest_position{0.0F};
    weld_verdict verdict = weld_verdict::similar;  ///< `similar` for a group
    double gap_mm = 0;                             ///< the widest that it opens without the weld
};

/// The seams between the skinned meshes, and how far they open over the subject's poses.
struct weld_findings {
    weld_seams seams;  ///< its list numbers meshes as the character does
    std::vector<weld_mark> marks;
    std::map<std::string, std::size_t> rejected;  ///< near pairs and crowded points, by reason
    double gap_before_mm = 0, gap_after_mm = 0;   ///< the widest gap within a group
    double gap_left_open_mm = 0;                  ///< the widest gap of a rejected pair
    std::size_t worst_pose = 0;                   ///< where `gap_before_mm` was measured
    std::string error;                            ///< why discovery refused the character, if it did
};

weld_findings inspect_weld(const subject& what, const weld_options& options = {});
void add_to_report(report& out, const subject& what, const weld_findings& found);

}  // namespace rigcoat::conformance
