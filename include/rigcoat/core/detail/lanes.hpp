#pragma once

#include "bits.hpp"
#include "simd.hpp"

// Vertices side by side, one in each lane of the widest vector that the build's flags allow.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::simd {
#include "vectors/lanes.ipp"
}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::simd
