#pragma once

#include <cstddef>

#include "../../core/detail/lanes.hpp"
#include "../palette.hpp"

// `any_stretched` for the hosts of the passes. Spec: SKIN-12.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {
#include "kernel/stretched.ipp"
}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
