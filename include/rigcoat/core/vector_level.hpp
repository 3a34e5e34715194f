#pragma once

#include <cstdint>

#include "detail/target.hpp"
#include "version.hpp"

#if RIGCOAT_DETAIL_DISPATCH && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace rigcoat::inline v1 {

/// The vector code that skinning chooses between at run time. Every level meets the same bounds, but their
/// last bits differ.
enum class vector_level : std::uint8_t {
    baseline,  ///< what the build's flags allow: by default SSE2 or NEON
    avx2,      ///< AVX2 with FMA
    avx512,    ///< AVX-512, from Ice Lake and Zen 4 on; earlier processors lower their clock under it
};

#if RIGCOAT_DETAIL_DISPATCH
namespace detail::inline RIGCOAT_DETAIL_TARGET {

#ifdef _MSC_VER
#ifdef __clang__
[[gnu::target("xsave")]]
#endif
inline vector_level probe_vector_level() noexcept {
    const auto has = [](int word, std::uint32_t bits) {
        return (static_cast<std::uint32_t>(word) & bits) == bits;
    };
    int leaves[4], basic[4], extended[4];
    __cpuidex(leaves, 0, 0);
    __cpuidex(basic, 1, 0);
    // FMA, OSXSAVE and AVX.
    if (leaves[0] < 7 || !has(basic[2], 0x18001000)) return vector_level::baseline;
    __cpuidex(extended, 7, 0);
    // The registers that the operating system keeps across a switch of threads.
    const auto kept = static_cast<int>(_xgetbv(0));
    if (!has(kept, 0x06) || !has(extended[1], 0x20)) return vector_level::baseline;
    // AVX-512 F, DQ, BW and VL, and VBMI2.
    return has(kept, 0xE0) && has(extended[1], 0xC0030000) && has(extended[2], 0x40) ? vector_level::avx512
                                                                                     : vector_level::avx2;
}
#else
inline vector_level probe_vector_level() noexcept {
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return vector_level::baseline;
    const bool widest = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                        __builtin_cpu_supports("avx512vbmi2");
    return widest ? vector_level::avx512 : vector_level::avx2;
}
#endif

}  // namespace detail::inline RIGCOAT_DETAIL_TARGET
#endif

inline namespace RIGCOAT_DETAIL_TARGET {

/// The widest level that this build holds, and that the processor and its operating system can run.
[[nodiscard]] inline vector_level supported_vector_level() noexcept {
#if RIGCOAT_DETAIL_DISPATCH
    static const vector_level level =
        detail::probe_vector_level();  // asking can take 0.1 ms in a virtual machine
    return level;
#else
    return vector_level::baseline;
#endif
}

}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace rigcoat::inline v1
