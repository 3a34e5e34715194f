#pragma once

#include <cstdint>
#include <vector>

#include "protocol/buffers.hpp"

namespace rigcoat::conformance::weld_cases {

/// The inputs of `weld.discover` for a small avatar whose few meshes nearly meet. The seed makes the avatar
/// and picks one thing about it, such as a rim's height or an option, which is then changed by `amount`
/// units.
buffers nudged_avatar(std::uint32_t seed, int amount);

/// An avatar whose groups change between `last` and the next amount, so that the two lie either side of some
/// threshold of the rule.
struct nudged_limit {
    std::uint32_t seed;
    int last;
};

/// Found by bisection: those of the first seeds, and later ones that catch a mutant which the others let
/// pass.
std::vector<nudged_limit> nudged_limits();

}  // namespace rigcoat::conformance::weld_cases
