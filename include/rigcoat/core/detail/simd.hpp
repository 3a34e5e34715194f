#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "../version.hpp"
#include "inlining.hpp"
#include "target.hpp"

#if RIGCOAT_DETAIL_NEON
#include <arm_neon.h>
#elif RIGCOAT_DETAIL_X86 && (defined(__AVX2__) || RIGCOAT_DETAIL_HAS_FMA)
#include <immintrin.h>
#elif RIGCOAT_DETAIL_X86
#include <emmintrin.h>  // a tenth of the time that <immintrin.h> takes to compile
#endif

// The vector types that the build's flags allow.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::simd {

/// As a default template argument, it gives each target its own copy of a member function.
struct this_target;

#if RIGCOAT_DETAIL_X86 && defined(__AVX2__)
#define RIGCOAT_DETAIL_WIDTH 8
#else
#define RIGCOAT_DETAIL_WIDTH 4
#endif
#define RIGCOAT_DETAIL_FUSES RIGCOAT_DETAIL_HAS_FMA
#include "vectors/vectors.ipp"

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::simd
