#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include "../../core/detail/levels.hpp"
#include "../palette.hpp"
#include "job.hpp"

// The batch path of linear skinning, once for each level.
// NOLINTBEGIN(readability-duplicate-include)
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::baseline {
#include "kernel/linear.ipp"
}

#if RIGCOAT_DETAIL_DISPATCH
RIGCOAT_DETAIL_BEGIN_AVX2
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::avx2 {
#include "kernel/linear.ipp"
}
RIGCOAT_DETAIL_END_LEVEL

RIGCOAT_DETAIL_BEGIN_AVX512
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::avx512 {
#include "kernel/linear.ipp"
}
RIGCOAT_DETAIL_END_LEVEL
#endif
// NOLINTEND(readability-duplicate-include)

#if RIGCOAT_DETAIL_HOLDS_KERNELS
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_KERNEL_SPACE {

RIGCOAT_DETAIL_KERNEL_LINKAGE void run_linear_kernel(const skin_job& job, matrix_palette palette) noexcept {
    RIGCOAT_DETAIL_AT_LEVEL(job.options.widest, skin_with_matrices)(job, palette);
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_KERNEL_SPACE
#endif
