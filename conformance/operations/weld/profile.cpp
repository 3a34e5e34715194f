#include "operations/weld/cases.hpp"
#include "operations/weld/oracle.hpp"
#include "operations/weld/random.hpp"

namespace rigcoat::conformance {

profile weld_profile() {
    const std::string point = "i32x3 i16x4 u16x4 u16x4 u16x2";
    const field positions{"positions", "f32x3"}, normals{"normals", "f32x3"},
        previous{"previous_positions", "f32x3"};
    const field vertices{"vertices", "i32x3 i16x4"}, weights{"weights", "u8x4 u16x3"};
    const field skeleton{"skeleton", "u16"}, indices{"indices", "u32"}, options{"options", "f32x5"};
    const field pairs{"pairs", "u32x3"}, list{"list", "u32"}, tangents{"tangents", "f32x4"};
    return {"weld",
            {
                {.name = "weld.snap",
                 .inputs = {positions, normals},
                 .outputs = {vertices},
                 .oracle = weld_oracle::snap,
                 .cases = weld_cases::snap,
                 .random = weld_random::snap},
                {.name = "weld.rest",
                 .inputs = {weights, positions, normals, {"palette", "f32x12"}},
                 .outputs = {{"positions", "i32x3"}, {"normals", "i16x3"}},
                 .oracle = weld_oracle::rest,
                 .cases = weld_cases::rest,
                 .model_cases = weld_cases::model_rest,
                 .invariant = weld_oracle::rest_invariant,
                 .random = weld_random::rest,
                 .bound_rules = {"SKIN-7"}},
                {.name = "weld.compare",
                 .inputs = {{"first", point}, {"second", point}, options},
                 .outputs = {{"verdicts", "u32"}},
                 .oracle = weld_oracle::compare,
                 .cases = weld_cases::compare,
                 .random = weld_random::compare,
                 .error_rules = {"WELD-8"}},
                {.name = "weld.boundary",
                 .inputs = {vertices, weights, skeleton, indices},
                 .outputs = {{"points", point}, {"counts", "u32"}, {"copies", "u32"}, {"skipped", "u32"}},
                 .oracle = weld_oracle::boundary,
                 .cases = weld_cases::boundary,
                 .model_cases = weld_cases::model_boundary,
                 .host_only = true,
                 .random = weld_random::boundary},
                {.name = "weld.pairs",
                 .inputs = {{"points", point}, options},
                 .outputs = {pairs},
                 .oracle = weld_oracle::pairs,
                 .cases = weld_cases::pairs,
                 .random = weld_random::pairs,
                 .error_rules = {"WELD-8"}},
                {.name = "weld.discover",
                 .inputs =
                     {{"meshes", "u32x4"}, vertices, weights, skeleton, indices, {"bind", "i32x3"}, options},
                 .outputs = {list, pairs},
                 .oracle = weld_oracle::discover,
                 .cases = weld_cases::discover,
                 .model_cases = weld_cases::model_discover,
                 .random = weld_random::discover,
                 .error_rules = {"WELD-8"}},
                {.name = "weld.apply",
                 .inputs = {list, {"slots", "u32x4"}, positions, normals, previous, tangents},
                 .outputs = {positions, normals, previous, tangents},
                 .oracle = weld_oracle::apply,
                 .cases = weld_cases::apply,
                 .model_cases = weld_cases::model_apply,
                 .invariant = weld_oracle::apply_invariant,
                 .random = weld_random::apply,
                 .error_rules = {"WELD-15", "WELD-19"}},
            }};
}

}  // namespace rigcoat::conformance
