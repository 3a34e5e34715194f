#include "operations/wetness/cases.hpp"
#include "operations/wetness/oracle.hpp"

namespace rigcoat::conformance {

profile wetness_profile() {
    namespace cases = wetness_ops;
    namespace oracle = wetness_oracle;
    const field options{"options", "f32x8"}, transform{"transform", "i32x22"}, vertices{"vertices", "f32x6"};
    const field wetness{"wetness", "u32"}, steps{"steps", "u32x13 i32"}, sources{"sources", "u32x3"};
    return {"wetness",
            {
                {.name = "wetness.unpack",
                 .inputs = {wetness},
                 .outputs = {{"shares", "f32x2"}},
                 .oracle = oracle::unpack,
                 .cases = sweeps::both(cases::unpack_cases, cases::unpack_sweep),
                 .random = sweeps::drawn(cases::unpack_request)},
                {.name = "wetness.rules",
                 .inputs = {options},
                 .outputs = {{"rules", "u32x8"}},
                 .oracle = oracle::rules,
                 .cases = sweeps::both(cases::rules_cases, cases::rules_sweep),
                 .host_only = true,
                 .random = sweeps::drawn(cases::rules_request),
                 .error_rules = {"WETNESS-2"}},
                {.name = "wetness.transform",
                 .inputs = {{"up", "u32"}, {"placement", "f32x12"}},
                 .outputs = {transform},
                 .oracle = oracle::transform,
                 .cases = sweeps::both(cases::transform_cases, cases::transform_sweep),
                 .host_only = true,
                 .random = sweeps::drawn(cases::transform_request)},
                {.name = "wetness.clock",
                 .inputs = {options, {"frames", "u32x2 f32x6 u32x3"}},
                 .outputs = {steps},
                 .oracle = oracle::clock,
                 .cases = sweeps::both(cases::clock_cases, cases::clock_sweep),
                 .host_only = true,
                 .random = sweeps::drawn(cases::clock_request)},
                {.name = "wetness.tick",
                 .inputs = {{"grid", "u32x2"},
                            {"window", "u32x4"},
                            {"state", "u16x4"},
                            {"slant", "f32x2"},
                            transform,
                            vertices,
                            wetness,
                            steps},
                 .outputs = {wetness},
                 .oracle = oracle::tick,
                 .cases = sweeps::both(cases::tick_cases, cases::tick_sweep),
                 .model_cases = cases::tick_character,
                 .random = sweeps::drawn(cases::tick_request)},
                {.name = "wetness.match",
                 .inputs = {transform, vertices, {"old_vertices", "f32x6"}},
                 .outputs = {sources},
                 .oracle = oracle::match,
                 .cases = sweeps::both(cases::match_cases, cases::match_sweep),
                 .host_only = true,
                 .random = sweeps::drawn(cases::match_request)},
                {.name = "wetness.carry",
                 .inputs = {wetness, sources},
                 .outputs = {wetness},
                 .oracle = oracle::carry,
                 .cases = sweeps::both(cases::carry_cases, cases::carry_sweep),
                 .random = sweeps::drawn(cases::carry_request)},
            }};
}

}  // namespace rigcoat::conformance
