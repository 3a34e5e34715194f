#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "characters/scenes/weld_parts.hpp"
#include "inspect/subject.hpp"

namespace rigcoat::conformance {

struct report;

/// The two sides of a seam at one place: a vertex, and the blend of another part's vertices that it meets.
struct seam_gauge {
    weld_member from;
    std::array<weld_member, 3> to;
    std::array<float, 3> shares{1, 0, 0};

    [[nodiscard]] std::array<glm::dvec3, 2> ends(const weld_frame& frame) const;
    [[nodiscard]] double gap_mm(const weld_frame& frame) const;
};

/// A place to draw: a group, a pin, or the first point of a pair that was left open.
struct weld_mark {
    weld_member vertex;                            ///< its mesh is a part
    weld_verdict verdict = weld_verdict::similar;  ///< `similar` for a group or a pin
    double gap_mm = 0;                             ///< the widest that it opens without the weld
};

/// A vertex as the model's file numbers it.
struct file_vertex {
    std::size_t node = 0, primitive = 0, vertex = 0;
};

/// A stretch of border that lies near another part and stays open.
struct open_border {
    weld_open_border found;  ///< its meshes are parts
    file_vertex widest;
    std::string cause, advice;
    std::string option{};  ///< if not empty, command-line words that were tried and do close it
};

/// The seams between the skinned parts, and how far they open over the subject's poses.
struct weld_findings {
    parted_character parts;
    weld_options options;
    weld_seams seams;  ///< its list numbers the parts
    std::vector<weld_mark> marks;
    std::vector<open_border> open_borders;        ///< those that look like faults first, the widest first
    std::map<std::string, std::size_t> rejected;  ///< near pairs and crowded points, by reason
    double gap_before_mm = 0, gap_after_mm = 0;   ///< the widest gap of a seam that is welded
    double gap_left_open_mm = 0;                  ///< the widest gap of a rejected pair
    std::size_t worst_pose = 0;                   ///< where `gap_before_mm` was measured
    seam_gauge worst_place{};
    std::string error;  ///< why discovery refused the character, if it did
};

weld_findings inspect_weld(const subject& what, const weld_options& options = {});
void add_to_report(report& out, const subject& what, const weld_findings& found);

/// Whether borders that are open for this reason are nearly always meant to be, as a sleeve's is.
bool is_usually_meant(weld_open_reason reason);

/// The open borders of `found.seams`, each with its cause and its advice.
std::vector<open_border> explain_open_borders(const subject& what, const weld_findings& found,
                                              std::span<const weld_boundary> boundaries,
                                              const weld_options& options);

/// A part's vertex in the file, and its name for people: its mesh's, with a primitive if that has more parts.
file_vertex vertex_in_file(const character& who, const parted_character& parts, weld_member vertex);
std::string part_name(const character& who, const parted_character& parts, std::size_t part);

/// Adds each skinned primitive's welded positions and normals at the chosen pose.
void add_posed_files(report& out, const subject& what, const weld_findings& found);

}  // namespace rigcoat::conformance
