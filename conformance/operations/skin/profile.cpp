#include "operations/skin/cases.hpp"
#include "operations/skin/oracle.hpp"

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
    return {"skin",
            {
                {"skin.linear", inputs, outputs, expect_linear, skin_cases::linear, skin_cases::linear_model},
                {"skin.crowd", crowd_inputs, outputs, expect_linear, skin_cases::crowd},
                {.name = "skin.triangle",
                 .inputs = {weights, positions, palette, {"corners", "u32x3"}},
                 .outputs = {positions},
                 .oracle = expect_triangle,
                 .cases = skin_cases::triangle,
                 .host_only = true},
                {.name = "skin.linear_runs",
                 .inputs = run_inputs,
                 .outputs = outputs,
                 .oracle = expect_linear,
                 .cases = skin_cases::linear_runs,
                 .model_cases = skin_cases::linear_runs_model,
                 .every_influence = true},
            }};
}

}  // namespace rigcoat::conformance
