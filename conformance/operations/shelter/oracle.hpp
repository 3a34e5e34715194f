#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "operations/expectation.hpp"
#include "protocol/shelter.hpp"

// docs/spec/shelter.md, transcribed in wide integers. It takes the library's plain structs and none of its
// code.
namespace rigcoat::conformance::shelter_oracle {

expectation locate(const buffers& in);
expectation slant(const buffers& in);
expectation coverage(const buffers& in);
expectation transform(const buffers& in);
expectation snap(const buffers& in);
expectation raster(const buffers& in);
expectation raster_layers(const buffers& in);
expectation resolve(const buffers& in);
expectation exported(const buffers& in);
expectation cover(const buffers& in);
expectation motion(const buffers& in);
expectation cover_now(const buffers& in);
expectation dry_patch(const buffers& in);
expectation drop(const buffers& in);
expectation schedule(const buffers& in);

// What several of those share.

using shelter_ops::raster_request;
using shelter_ops::vector_pair;
using integer = std::int64_t;
using words = std::vector<std::uint32_t>;
using floats = std::vector<float>;

inline bool is_number(float x) {
    return (std::bit_cast<std::uint32_t>(x) >> 23 & 0xFFU) != 0xFFU;
}

inline bool within(const glm::vec3& v, double limit) {
    const auto one = [limit](float x) { return is_number(x) && std::abs(double{x}) < limit; };
    return one(v.x) && one(v.y) && one(v.z);
}

inline integer cut(float x, int bits) {
    return static_cast<integer>(std::ldexp(double{x}, bits));
}

inline bool is_grid(shelter_grid grid) {
    return (grid.size == 128 || grid.size == 256) && grid.level <= 27;
}

inline integer width_of(shelter_grid grid) {
    return integer{20480 / grid.size} << grid.level % 4;
}

inline integer origin_of(shelter_grid grid) {
    return integer{8192} * (1 + grid.level / 4);
}

}  // namespace rigcoat::conformance::shelter_oracle
