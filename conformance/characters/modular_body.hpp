#pragma once

#include <array>

#include "characters/character.hpp"

// The mannequin cut into parts that meet in each of the ways that real avatars' do.
namespace rigcoat::conformance {

/// How a *guest*, such as the head, meets its *host*, such as the upper body.
enum class seam_kind : std::uint8_t {
    matched,     ///< the two rims have the same points
    unequal,     ///< they have different counts, as after a change of LOD
    t_junction,  ///< the guest has two more points on each of the host's edges
    staggered,   ///< each of the guest's points lies on an edge of the host, and none on a point
    flange,      ///< the guest's rim lies on inner vertices of the host, which goes on and is tucked in
    overlap,     ///< the host goes on for 25 mm or more, just under a guest with other vertices
    capped,      ///< the rims match, and a cap closes each
};

/// Whether the guest's rim ends on the host's surface, and not on its rim.
constexpr bool is_lap(seam_kind kind) {
    return kind == seam_kind::flange || kind == seam_kind::overlap;
}

/// What lies close to the body, or to itself, and has no seam with it.
struct modular_extras {
    bool onion = false;        ///< two copies of all but the head, 0.4 and 0.8 mm up, with seams of their own
    bool clothes = false;      ///< a shirt, trousers and socks, 5, 3 and 1.5 mm above the skin
    bool belt = false;         ///< a band over the waist's seam, which touches the skin at the back
    bool cuff = false;         ///< the same over the left wrist's
    bool shut_lips = false;    ///< two meshes that touch, the lower on a jaw that the clips open
    bool parted_lips = false;  ///< the same 0.5 to 2 mm apart, and weighted nearly alike
};

struct modular_options {
    seam_kind neck = seam_kind::matched, wrists = seam_kind::matched;
    seam_kind waist = seam_kind::matched, ankles = seam_kind::matched;
    /// Cuts the upper body down the middle with a `matched` or `unequal` seam, so that three meshes meet at
    /// the neck and the waist. Those two must be `matched` or `unequal` as well.
    std::optional<seam_kind> midline{};
    int segments = 4;        ///< along each edge of the cage, from 1 to 32; the neck's ring has 12 edges
    int other_segments = 3;  ///< the same across an `unequal` or `overlap` seam
    double sliders = 0;   ///< from -1 to 1: how far the node pose scales and moves joints, parting the seams
    bool fitted = false;  ///< the guests were modelled on that shape, so they meet there and not at bind
    modular_extras extras{};
};

/// A seam as it was made, against which to judge those that are found.
struct made_seam {
    using edge = std::array<std::uint32_t, 2>;  ///< two vertices, in their triangle's order

    seam_kind kind = seam_kind::matched;
    std::size_t guest = 0, host = 0;  ///< meshes
    std::vector<edge> guest_rim{};
    std::vector<edge> host_rim{};  ///< empty for a lap
};

struct modular_body {
    character who;
    std::vector<made_seam> seams;
};

/// The mannequin's figure, skeleton and clips, as the meshes "upper", "head", "hand_left", "hand_right",
/// "lower", "foot_left" and "foot_right", then "upper_right" if the midline is cut, then the extras. The two
/// sides of every seam are weighted a little differently. Throws if the options are out of range.
modular_body make_modular_body(const modular_options& options = {});

/// A body with most kinds at once, as a crowd would have them: a flange at the neck, T-junctions at the
/// wrists and unequal rings at the ankles, all parted by sliders.
inline modular_options mixed_seams() {
    return {.neck = seam_kind::flange,
            .wrists = seam_kind::t_junction,
            .ankles = seam_kind::unequal,
            .sliders = 0.5};
}

}  // namespace rigcoat::conformance
