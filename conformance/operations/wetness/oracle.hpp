#pragma once

#include "operations/shelter/oracle.hpp"
#include "protocol/wetness.hpp"

// docs/spec/wetness.md, transcribed in wide integers. It takes the library's plain structs and none of its
// code.
namespace rigcoat::conformance::wetness_oracle {

expectation unpack(const buffers& in);
expectation rules(const buffers& in);
expectation transform(const buffers& in);
expectation clock(const buffers& in);
expectation tick(const buffers& in);
expectation match(const buffers& in);
expectation carry(const buffers& in);

using shelter_oracle::integer, shelter_oracle::is_number, shelter_oracle::words;

inline constexpr integer greatest_rate = (1 << 20) - 1;

inline integer amount(integer rate, integer phase, integer ticks) {
    return (phase + ticks) * rate / 256 - phase * rate / 256;
}

}  // namespace rigcoat::conformance::wetness_oracle
