#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include <rigcoat/weights/record.hpp>

#include "operations/expectation.hpp"

// docs/spec/weights.md, transcribed with wide integers and containers. Of the library it uses only the
// record's type.
namespace rigcoat::conformance::weights_oracle {

struct mass {
    std::uint64_t joint = 0;
    std::uint64_t amount = 0;
};
using masses = std::vector<mass>;
using skeleton = std::vector<std::uint16_t>;

/// One vertex before encoding.
struct unpacked {
    masses list;
    bool invalid = false, clamped = false, damaged = false;
};

struct slot {
    std::uint32_t joint = 0, q = 0;

    friend bool operator==(const slot&, const slot&) = default;
};
using slots = std::vector<slot>;

struct encoded {
    packed_weights record;     ///< if at most four were kept
    slots by_key{{0, 65535}};  ///< the weighted slots
    bool duplicate = false, excess = false, unweighted = false;
};

/// WEIGHTS-2.
std::array<std::uint32_t, 4> integers(const packed_weights& record);

slots weighted_slots(const packed_weights& record);

/// Whether every weighted joint is below `limit`.
bool fits(const packed_weights& record, std::size_t limit);

/// WEIGHTS-4, for one joint and one weight an influence.
unpacked from_floats(const std::vector<std::uint64_t>& joints, const std::vector<float>& weights);

/// WEIGHTS-6 to WEIGHTS-8, keeping the `most` greatest masses.
encoded encode(const unpacked& vertex, const skeleton& map, std::size_t most = 4);

/// WEIGHTS-17: the weight of each skeleton joint. Nothing if the map does not cover the record.
std::optional<std::map<std::uint32_t, std::uint32_t>> by_skeleton(const packed_weights& record,
                                                                  const skeleton& map);

// The operations.
template <class Weight>
expectation expect_encode(const buffers& in);
expectation expect_stream(const buffers& in);
expectation expect_floats(const buffers& in);
expectation expect_slots(const buffers& in);
expectation expect_to_floats(const buffers& in);
expectation expect_decode(const buffers& in);
expectation expect_layouts(const buffers& in);
expectation expect_distance(const buffers& in);
expectation expect_blend(const buffers& in);
expectation expect_faults(const buffers& in);

}  // namespace rigcoat::conformance::weights_oracle
