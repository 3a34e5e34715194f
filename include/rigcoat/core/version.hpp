#pragma once

#include <bit>
#include <cstdint>
#include <limits>

#define RIGCOAT_VERSION_MAJOR 2
#define RIGCOAT_VERSION_MINOR 0
#define RIGCOAT_VERSION_PATCH 0

namespace rigcoat::inline v1 {

/// The version of the stored formats and of the specification that defines them.
inline constexpr std::uint32_t format_version = 1;

// Stored structs are their own byte layout, which only holds on such hosts.
static_assert(std::endian::native == std::endian::little, "rigcoat needs a little-endian host");
static_assert(std::numeric_limits<float>::radix == 2 && std::numeric_limits<float>::digits == 24,
              "rigcoat needs IEEE 754 binary32 floats");

}  // namespace rigcoat::inline v1
