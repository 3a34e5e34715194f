#pragma once

#include "../vector_level.hpp"
#include "lanes.hpp"

// The vector types of the levels that are chosen at run time. Each level's namespace includes the same source
// files, whose names end in .ipp. MSVC takes any intrinsic anywhere; g++ and clang must be told which
// functions may use them, so every such namespace lies between one of these BEGIN macros and END.
#if RIGCOAT_DETAIL_DISPATCH
#include <immintrin.h>

#define RIGCOAT_DETAIL_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define RIGCOAT_DETAIL_BEGIN_LEVEL(features) \
    RIGCOAT_DETAIL_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define RIGCOAT_DETAIL_END_LEVEL RIGCOAT_DETAIL_PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
// g++ 12 warns of its own AVX-512 header.
#define RIGCOAT_DETAIL_BEGIN_LEVEL(features)                        \
    RIGCOAT_DETAIL_PRAGMA(GCC push_options)                         \
    RIGCOAT_DETAIL_PRAGMA(GCC target(features))                     \
    RIGCOAT_DETAIL_PRAGMA(GCC diagnostic push)                      \
    RIGCOAT_DETAIL_PRAGMA(GCC diagnostic ignored "-Wuninitialized") \
    RIGCOAT_DETAIL_PRAGMA(GCC diagnostic ignored "-Wmaybe-uninitialized")
#define RIGCOAT_DETAIL_END_LEVEL \
    RIGCOAT_DETAIL_PRAGMA(GCC diagnostic pop) RIGCOAT_DETAIL_PRAGMA(GCC pop_options)
#else
#define RIGCOAT_DETAIL_BEGIN_LEVEL(features)
#define RIGCOAT_DETAIL_END_LEVEL
#endif
#define RIGCOAT_DETAIL_BEGIN_AVX2 RIGCOAT_DETAIL_BEGIN_LEVEL("avx2,fma")
#define RIGCOAT_DETAIL_BEGIN_AVX512 RIGCOAT_DETAIL_BEGIN_LEVEL("avx2,fma,avx512f,avx512dq,avx512bw,avx512vl")

// NOLINTBEGIN(readability-duplicate-include)
RIGCOAT_DETAIL_BEGIN_AVX2
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::avx2::simd {
#define RIGCOAT_DETAIL_WIDTH 8
#define RIGCOAT_DETAIL_FUSES 1
#include "vectors/vectors.ipp"
// It needs the types.
#include "vectors/lanes.ipp"
}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::avx2::simd
RIGCOAT_DETAIL_END_LEVEL

RIGCOAT_DETAIL_BEGIN_AVX512
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::avx512::simd {
#define RIGCOAT_DETAIL_WIDTH 16
#define RIGCOAT_DETAIL_FUSES 1
#include "vectors/vectors.ipp"
// It needs the types.
#include "vectors/lanes.ipp"
}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::avx512::simd
RIGCOAT_DETAIL_END_LEVEL
// NOLINTEND(readability-duplicate-include)

/// The function of this name at the widest level that is both supported and allowed.
#define RIGCOAT_DETAIL_AT_LEVEL(widest, name)                                                        \
    ((widest) == vector_level::baseline || supported_vector_level() == vector_level::baseline        \
         ? baseline::name                                                                            \
     : (widest) == vector_level::avx2 || supported_vector_level() == vector_level::avx2 ? avx2::name \
                                                                                        : avx512::name)
#else
#define RIGCOAT_DETAIL_AT_LEVEL(widest, name) baseline::name
#endif
