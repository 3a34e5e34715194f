#include "operations/skin/cases.hpp"
#include "operations/skin/oracle.hpp"
#include "operations/skin/random.hpp"

// The operations of docs/spec/skin.md and their buffers.
namespace rigcoat::conformance {

profile skin_profile() {
    using namespace skin_oracle;
    const field weights{"weights", "u8x4 u16x3"}, positions{"positions", "f32x3"},
        normals{"normals", "f32x3"}, tangents{"tangents", "f32x4"}, palette{"palette", "f32x12"};
    const std::vector<field> inputs{weights,
                                    positions,
                                    normals,
                                    tangents,
                                    palette,
                                    {"previous_palette", "f32x12"},
                                    {"normal_rule", "u32"}};
    const std::vector<field> outputs{positions, normals, tangents, {"previous_positions", "f32x3"}};
    std::vector<field> crowd_inputs = inputs;
    crowd_inputs.push_back({"batches", "u32x4"});
    std::vector<field> run_inputs = inputs;
    run_inputs[0] = {"runs", "u32"};
    run_inputs.push_back({"meshes", "u32x5"});
    using layout = skin_random::skinning_form::layout;
    const auto random_in = [](layout vertices) {
        return [vertices](choices& draw) { return skin_random::skinning(draw, {vertices}); };
    };
    return {"skin",
            {
                {.name = "skin.linear",
                 .inputs = inputs,
                 .outputs = outputs,
                 .oracle = expect_linear,
                 .cases = skin_cases::linear,
                 .model_cases = skin_cases::linear_model,
                 .random = random_in(layout::records),
                 .error_rules = {"SKIN-8"},
                 .bound_rules = {"SKIN-7", "SKIN-12"}},
                {.name = "skin.crowd",
                 .inputs = crowd_inputs,
                 .outputs = outputs,
                 .oracle = expect_linear,
                 .cases = skin_cases::crowd,
                 .random = random_in(layout::batches),
                 .bound_rules = {"SKIN-7", "SKIN-12"}},
                {.name = "skin.triangle",
                 .inputs = {weights, positions, palette, {"corners", "u32x3"}},
                 .outputs = {positions},
                 .oracle = expect_triangle,
                 .cases = skin_cases::triangle,
                 .host_only = true,
                 .random = skin_random::triangle,
                 .error_rules = {"SKIN-8"},
                 .bound_rules = {"SKIN-7"}},
                {.name = "skin.linear_runs",
                 .inputs = run_inputs,
                 .outputs = outputs,
                 .oracle = expect_linear,
                 .cases = skin_cases::linear_runs,
                 .model_cases = skin_cases::linear_runs_model,
                 .every_influence = true,
                 .random = random_in(layout::runs),
                 .error_rules = {"SKIN-14"},
                 .bound_rules = {"SKIN-7", "SKIN-12", "SKIN-13"}},
            }};
}

}  // namespace rigcoat::conformance
