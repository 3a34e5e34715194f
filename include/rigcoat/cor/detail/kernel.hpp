#pragma once

#include "../../skin/detail/kernel.hpp"
#include "../offset.hpp"
#include "bone_span.hpp"

// The batch path of skinning about centres, once for each level.
// NOLINTBEGIN(readability-duplicate-include)
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::baseline {
#include "kernel.ipp"
}

#if RIGCOAT_DETAIL_DISPATCH
RIGCOAT_DETAIL_BEGIN_AVX2
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::avx2 {
#include "kernel.ipp"
}
RIGCOAT_DETAIL_END_LEVEL

RIGCOAT_DETAIL_BEGIN_AVX512
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET::avx512 {
#include "kernel.ipp"
}
RIGCOAT_DETAIL_END_LEVEL
#endif
// NOLINTEND(readability-duplicate-include)

#if RIGCOAT_DETAIL_HOLDS_KERNELS
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_KERNEL_SPACE {

RIGCOAT_DETAIL_KERNEL_LINKAGE void run_cor_kernel(const skin_job& job, bone_span bones) noexcept {
    RIGCOAT_DETAIL_AT_LEVEL(job.options.widest, skin_with_bones)(job, bones);
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_KERNEL_SPACE
#endif
