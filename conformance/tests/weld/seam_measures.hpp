#pragma once

#include <vector>

#include "characters/modular_body.hpp"
#include "characters/scenes/weld_parts.hpp"

// Judges a weld by the vertices that it leaves, in float64 and by brute force. Nothing here knows the rule.
namespace rigcoat::conformance::weld_tests {

struct rim_edge {
    std::uint32_t mesh = 0, from = 0, to = 0;
};
using rim_edges = std::vector<rim_edge>;

/// Where a character's parts truly meet.
struct true_seams {
    struct lap {
        rim_edges rim;
        std::size_t host = 0;
    };
    rim_edges butts;  ///< both sides of every butt joint
    std::vector<lap> laps;
};

true_seams seams_as_made(const modular_body& body);

/// The connected sets of a mesh's edges that have one triangle. Vertices in one place count as one.
std::vector<rim_edges> border_loops(const character& who, std::size_t mesh);

/// The greatest distance from four points on each edge to a mesh's triangles, in millimetres.
double gap_to_surface_mm(const character& who, const weld_frame& frame, const rim_edges& rim,
                         std::size_t mesh);

/// The worst of any number of frames.
struct seam_figures {
    std::size_t open_edges = 0;  ///< of butt joints, that no other triangle has bit for bit
    std::size_t leaks = 0;       ///< rays that pass through a butt joint
    std::size_t flips = 0;       ///< triangles that the weld turned over
    std::size_t off_seam = 0;    ///< vertices that it changed, though no triangle joins them to a seam
    std::size_t strays =
        0;  ///< those of them that did more than follow a seam within 40 mm, by less than it moved
    double lap_gap_mm = 0;            ///< from a lap's rim to its host
    double lap_shading_degrees = 0;   ///< between the normals at that rim's points and the host's under them
    double butt_shading_degrees = 0;  ///< between the nearest normals that two meshes have at one point
    double move_mm = 0;

    void add(const character& who, const true_seams& seams, const weld_frame& skinned,
             const weld_frame& welded);
};

/// Discovery with default options.
weld_seams discover_seams(const character& who, const pose& rest);

/// The node pose, and three from each clip.
std::vector<pose> poses_to_judge(const character& who);

/// Skins and welds in each of those. An empty list gives the figures of the open seams.
seam_figures measure_weld(const character& who, const true_seams& seams, const weld_list& list);

weld_frame welded_copy(weld_frame frame, const weld_list& list);

}  // namespace rigcoat::conformance::weld_tests
