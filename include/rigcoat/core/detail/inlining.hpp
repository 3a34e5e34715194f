#pragma once

// The batch paths are made of many small functions, and are only fast once all of them are inlined.
#if defined(__clang__) || (defined(__GNUC__) && !defined(__SANITIZE_ADDRESS__))  // or g++ takes minutes
#define RIGCOAT_DETAIL_INLINE [[gnu::always_inline]] inline
#define RIGCOAT_DETAIL_LAMBDA __attribute__((always_inline))    // g++ 12 gives up on nested ones
#define RIGCOAT_DETAIL_FLATTEN [[gnu::flatten, gnu::noinline]]  // one copy, with every lambda inlined into it
#else
#ifdef _MSC_VER
#define RIGCOAT_DETAIL_INLINE __forceinline
#else
#define RIGCOAT_DETAIL_INLINE inline
#endif
#define RIGCOAT_DETAIL_LAMBDA
#define RIGCOAT_DETAIL_FLATTEN
#endif
