#pragma once

#include "judge/judge.hpp"

namespace rigcoat::conformance {

struct random_plan {
    std::vector<const operation*> operations;
    std::uint32_t seed = 0;
    /// How long to go on, or if that is 0, how many cases each operation gets.
    double seconds = 0;
    std::uint32_t cases_each = 0;
};

/// The selected operations that make random requests. A filter selects one if it matches `OPERATION/random`.
std::vector<const operation*> random_operations(const selection& which);

/// Puts random cases to a port, as `judge_port` puts fixed ones. Operations share the time equally. The first
/// failure of each is shrunk, and ends its turn.
port_result judge_at_random(respondent& port, const random_plan& plan, const judge_options& options,
                            std::ostream& out);

}  // namespace rigcoat::conformance
