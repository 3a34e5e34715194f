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
                 .cases = cases::unpack_cases},
                {.name = "wetness.rules",
                 .inputs = {options},
                 .outputs = {{"rules", "u32x8"}},
                 .oracle = oracle::rules,
                 .cases = cases::rules_cases,
                 .host_only = true},
                {.name = "wetness.transform",
                 .inputs = {{"up", "u32"}, {"placement", "f32x12"}},
                 .outputs = {transform},
                 .oracle = oracle::transform,
                 .cases = cases::transform_cases,
                 .host_only = true},
                {.name = "wetness.clock",
                 .inputs = {options, {"frames", "u32x2 f32x6 u32x3"}},
                 .outputs = {steps},
                 .oracle = oracle::clock,
                 .cases = cases::clock_cases,
                 .host_only = true},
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
                 .cases = cases::tick_cases,
                 .model_cases = cases::tick_character},
                {.name = "wetness.match",
                 .inputs = {transform, vertices, {"old_vertices", "f32x6"}},
                 .outputs = {sources},
                 .oracle = oracle::match,
                 .cases = cases::match_cases,
                 .host_only = true},
                {.name = "wetness.carry",
                 .inputs = {wetness, sources},
                 .outputs = {wetness},
                 .oracle = oracle::carry,
                 .cases = cases::carry_cases},
            }};
}

}  // namespace rigcoat::conformance
