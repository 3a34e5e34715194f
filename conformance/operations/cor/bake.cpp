#include "operations/cor/bake_oracle.hpp"
#include "operations/cor/cor.hpp"

namespace rigcoat::conformance::cor {

operation bake_operation() {
    return {.name = "cor.bake",
            .inputs = {{"parts", "u32x3"},
                       {"placement", "f32x12"},
                       {"weights", "u8x4 u16x3"},
                       {"positions", "f32x3"},
                       {"indices", "u32"},
                       {"skeleton", "u16"},
                       {"shared_palette", "u32"}},
            .outputs = {{"centres", "f32x3"}, {"offsets", "f32x3"}},
            .oracle = expect_baked,
            .cases = bake_cases,
            .model_cases = bake_model_cases,
            .invariant = equal_weights_share_centres,
            .host_only = true};
}

}  // namespace rigcoat::conformance::cor
