// The headers' branches for MSVC, compiled by mingw-w64, which has the same <intrin.h>. That is no run of
// MSVC: it shows that those branches are standard C++, and that their test of the processor agrees with
// g++'s.
#include <intrin.h>

// Every other header that rigcoat includes, while the compiler is still itself.
#include "their_headers.hpp"

namespace {
bool has_avx2() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
bool has_avx512() {
    return __builtin_cpu_supports("avx512vbmi2");
}
[[gnu::target("xsave")]] long long read_xcr(unsigned index) {
    return static_cast<long long>(_xgetbv(index));
}
}  // namespace

#undef __GNUC__
#undef __SSE2__
#undef __forceinline
#define __forceinline inline
#define _xgetbv read_xcr
#define _MSC_VER 1930
#include <rigcoat/rigcoat.hpp>

static_assert(RIGCOAT_DETAIL_DISPATCH);

int main() {
    using rigcoat::vector_level;
    const vector_level expected = has_avx512() ? vector_level::avx512
                                  : has_avx2() ? vector_level::avx2
                                               : vector_level::baseline;
    return rigcoat::supported_vector_level() == expected ? 0 : 1;
}
