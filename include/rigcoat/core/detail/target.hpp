#pragma once

// The build's flags choose the baseline vector code: the standard intrinsics of SSE2, AVX2 or NEON, and plain
// arrays elsewhere or when RIGCOAT_NO_SIMD is defined.
#if !defined(RIGCOAT_NO_SIMD) && (defined(__aarch64__) || defined(_M_ARM64) || defined(_M_ARM64EC))
#define RIGCOAT_DETAIL_NEON 1
#define RIGCOAT_DETAIL_X86 0
#define RIGCOAT_DETAIL_VECTORS simd
#elif !defined(RIGCOAT_NO_SIMD) && \
    (defined(__SSE2__) || defined(_M_X64) || (defined(_M_IX86_FP) && _M_IX86_FP >= 2))
#define RIGCOAT_DETAIL_NEON 0
#define RIGCOAT_DETAIL_X86 1
#define RIGCOAT_DETAIL_VECTORS simd
#else
#define RIGCOAT_DETAIL_NEON 0
#define RIGCOAT_DETAIL_X86 0
#define RIGCOAT_DETAIL_VECTORS portable
#endif

// Whether skinning also holds wider code, to choose at run time. Before version 19, clang-cl declares only
// the intrinsics that its flags allow.
#if RIGCOAT_DETAIL_X86 && !defined(RIGCOAT_NO_DISPATCH) && \
    !(defined(_MSC_VER) && defined(__clang__) && __clang_major__ < 19)
#define RIGCOAT_DETAIL_DISPATCH 1
#define RIGCOAT_DETAIL_CHOICE
#else
#define RIGCOAT_DETAIL_DISPATCH 0
#define RIGCOAT_DETAIL_CHOICE _only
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

// MSVC's /arch:AVX2 includes FMA, and has no macro for it.
#if defined(__FMA__) || (defined(__AVX2__) && defined(_MSC_VER) && !defined(__clang__))
#define RIGCOAT_DETAIL_HAS_FMA 1
#define RIGCOAT_DETAIL_FUSED _fma
#else
#define RIGCOAT_DETAIL_HAS_FMA 0
#define RIGCOAT_DETAIL_FUSED
#endif

#define RIGCOAT_DETAIL_PASTE(a, b, c, d) a##b##c##d
#define RIGCOAT_DETAIL_JOIN(a, b, c, d) RIGCOAT_DETAIL_PASTE(a, b, c, d)

/// The linker keeps one copy of each inline function, whatever flags it was built with. So vector code, and
/// every function that reaches it, lies in an inline namespace of this name. Types that users hold stay
/// outside, so that they pass between files.
#define RIGCOAT_DETAIL_TARGET                                                               \
    RIGCOAT_DETAIL_JOIN(RIGCOAT_DETAIL_VECTORS, RIGCOAT_DETAIL_LEVEL, RIGCOAT_DETAIL_FUSED, \
                        RIGCOAT_DETAIL_CHOICE)

// With RIGCOAT_SEPARATE_KERNELS, only the file that defines RIGCOAT_DEFINE_KERNELS compiles the skinning
// kernels, and every other calls that file's, whatever its own flags.
#if defined(RIGCOAT_DEFINE_KERNELS) || defined(RIGCOAT_SEPARATE_KERNELS)
#define RIGCOAT_DETAIL_KERNEL_SPACE separate
#define RIGCOAT_DETAIL_KERNEL_LINKAGE
#else
#define RIGCOAT_DETAIL_KERNEL_SPACE RIGCOAT_DETAIL_TARGET
#define RIGCOAT_DETAIL_KERNEL_LINKAGE inline
#endif
#if defined(RIGCOAT_DEFINE_KERNELS) || !defined(RIGCOAT_SEPARATE_KERNELS)
#define RIGCOAT_DETAIL_HOLDS_KERNELS 1
#else
#define RIGCOAT_DETAIL_HOLDS_KERNELS 0
#endif
