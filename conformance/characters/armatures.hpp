#pragma once

#include "characters/character.hpp"

namespace rigcoat::conformance {

/// Makes one skeleton of armatures whose joints have the same names and places, as when a head and a body
/// were exported with a rig each. The armature that the clips move most is kept. Nothing moves in the node
/// pose, and the nodes keep their numbers, though some may be added.
void join_armatures(character& who);

}  // namespace rigcoat::conformance
