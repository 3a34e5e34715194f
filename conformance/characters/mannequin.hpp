#pragma once

#include "characters/character.hpp"

namespace rigcoat::conformance {

struct mannequin_options {
    bool hat = true;        ///< the rigid mesh "hat", with a brim, on the node "head"
    bool umbrella = false;  ///< the rigid mesh "umbrella", held open above the head by the right hand
    int detail = 2;         ///< 1 is a low LOD; the vertex count grows with its square
};

/// A generated human 1.8 m tall, Y-up and facing +z, with its feet at the origin. The skinned meshes are
/// "body", "head", "hand_left" and "hand_right", with different joint orders and slightly different weights
/// at their seams. The clips "idle", "walk" and "run" loop on the spot.
character make_mannequin(const mannequin_options& options = {});

}  // namespace rigcoat::conformance
