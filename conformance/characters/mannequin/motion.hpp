#pragma once

#include "characters/character.hpp"

namespace rigcoat::conformance::mannequin {

/// Lowers the left arm and closes the right hand round an upright handle. The wrists and neck stay straight,
/// so the seams stay shut.
void hold_umbrella(std::vector<node>& skeleton);

/// The clips "idle", "walk" and "run" of a skeleton. With an umbrella they leave the right arm alone.
std::vector<clip> make_clips(const std::vector<node>& skeleton, bool umbrella);

}  // namespace rigcoat::conformance::mannequin
