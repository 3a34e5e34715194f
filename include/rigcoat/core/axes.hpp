#pragma once

#include <cstdint>

#include "version.hpp"

namespace rigcoat::inline v1 {

/// Which axis of a right-handed space points up: y as in glTF, or z as in Second Life. Spec: CONV-2.
enum class up_axis : std::uint32_t { y, z };

}  // namespace rigcoat::inline v1
