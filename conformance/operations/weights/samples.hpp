#pragma once

#include <array>
#include <vector>

#include <rigcoat/weights/record.hpp>

#include "system/generator.hpp"

// Records for the cases of any profile, made without the encoder.
namespace rigcoat::conformance {

/// A record from its seven stored numbers.
constexpr packed_weights record_of(std::array<std::uint8_t, 4> joints, std::array<std::uint16_t, 3> weights) {
    return {joints, weights};
}

/// Records as an encoder writes them, with one to four joints below `palette_size`.
std::vector<packed_weights> valid_records(generator& random, std::size_t count, std::uint32_t palette_size);

/// Any weights at all, often zero or saturating, on joints below `palette_size`.
std::vector<packed_weights> raw_records(generator& random, std::size_t count,
                                        std::uint32_t palette_size = 256);

/// A record for each of the 15 sets of slots that can have weight. Slot k is on joint k if it has any, and
/// else on `unweighted`.
std::vector<packed_weights> every_set_of_slots(std::uint8_t unweighted);

/// A skeleton map of distinct joints in no order.
std::vector<std::uint16_t> shuffled_skeleton(generator& random, std::size_t size);

}  // namespace rigcoat::conformance
