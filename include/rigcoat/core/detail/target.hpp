#pragma once

// The build's flags choose the vector code: compiler vector extensions under g++ and clang, which map to
// SSE2, AVX2 or NEON, and plain arrays elsewhere or when RIGCOAT_NO_SIMD is defined.
#if !defined(RIGCOAT_NO_SIMD) && (defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 12)) && \
    (defined(__SSE2__) || defined(__aarch64__))
#define RIGCOAT_DETAIL_SIMD 1
#define RIGCOAT_DETAIL_VECTORS simd
#else
#define RIGCOAT_DETAIL_SIMD 0
#define RIGCOAT_DETAIL_VECTORS portable
#endif

#if defined(__AVX512F__)
#define RIGCOAT_DETAIL_LEVEL _avx512
#elif defined(__AVX2__)
#define RIGCOAT_DETAIL_LEVEL _avx2
#elif defined(__AVX__)
#define RIGCOAT_DETAIL_LEVEL _avx
#elif defined(__SSE4_1__)
#define RIGCOAT_DETAIL_LEVEL _sse4
#elif defined(__SSE3__)
#define RIGCOAT_DETAIL_LEVEL _sse3
#else
#define RIGCOAT_DETAIL_LEVEL _base
#endif

#ifdef __FMA__
#define RIGCOAT_DETAIL_FUSED _fma
#else
#define RIGCOAT_DETAIL_FUSED
#endif

#define RIGCOAT_DETAIL_PASTE(a, b, c) a##b##c
#define RIGCOAT_DETAIL_JOIN(a, b, c) RIGCOAT_DETAIL_PASTE(a, b, c)

/// The linker keeps one copy of each inline function, whatever flags it was built with. So vector code, and
/// every function that reaches it, lies in an inline namespace of this name. Types that users hold stay
/// outside, so that they pass between files.
#define RIGCOAT_DETAIL_TARGET \
    RIGCOAT_DETAIL_JOIN(RIGCOAT_DETAIL_VECTORS, RIGCOAT_DETAIL_LEVEL, RIGCOAT_DETAIL_FUSED)
