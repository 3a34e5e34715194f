#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "operations/expectation.hpp"
#include "operations/weld/requests.hpp"

// docs/spec/weld.md and weld_loops.md, transcribed with ordered containers. It shares only structs with the
// headers.
namespace rigcoat::conformance::weld_oracle {

expectation snap(const buffers& inputs);
expectation rest(const buffers& inputs);
expectation compare(const buffers& inputs);
expectation boundary(const buffers& inputs);
expectation pairs(const buffers& inputs);
expectation discover(const buffers& inputs);
expectation apply(const buffers& inputs);

/// That copies of a vertex have one rest position.
std::string rest_invariant(const buffers& inputs, const buffers& outputs);
/// That a group's members are equal bit for bit, and that everything else has kept its bits.
std::string apply_invariant(const buffers& inputs, const buffers& outputs);

/// Whether a normal or a tangent is within 1% of being left alone, which no request of `weld.apply` has.
bool is_left_to_rounding(const weld_frame& frame);

// The steps that several of those share.

/// NUM-3.
std::int64_t fixed(float x, int fraction_bits);

struct border_point {
    weld_point point;
    std::vector<std::uint32_t> vertices;
};

struct border {
    errc error = errc::ok;
    std::vector<border_point> points{};
    std::uint32_t skipped = 0;
};

/// WELD-3 to WELD-7.
border find_border(const grid_mesh& mesh);

}  // namespace rigcoat::conformance::weld_oracle
