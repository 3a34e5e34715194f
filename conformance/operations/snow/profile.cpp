#include "operations/snow/cases.hpp"
#include "operations/snow/oracle.hpp"

namespace rigcoat::conformance {

profile snow_profile() {
    namespace cases = snow_samples;
    namespace oracle = snow_oracle;
    using cases::sample;
    const field options{"options", "f32x16 u32x3"}, grid{"grid", "u32x2"}, window{"window", "u32x4"};
    const field state{"state", "u16x4"}, support{"support", "u16x4"}, ledger{"ledger", "u32x6"};
    const field caps{"caps", "u16"}, steps{"steps", "u32x8"}, up{"up", "u32"};
    const auto on_model = [](const char* requirement, buffers (*request)(const sample&)) {
        return [=](const character& who) {
            return std::vector<test_case>{{"model", {requirement}, request(cases::from_character(who))}};
        };
    };
    return {
        "snow",
        {
            {.name = "snow.rules",
             .inputs = {options},
             .outputs = {{"rules", "u32"}},
             .oracle = oracle::rules,
             .cases = cases::rules_cases,
             .host_only = true},
            {.name = "snow.motion",
             .inputs = {up, {"before", "f32x12"}, {"now", "f32x12"}},
             .outputs = {{"rows", "i32x12"}},
             .oracle = oracle::motion,
             .cases = cases::motion_cases,
             .host_only = true},
            {.name = "snow.clock",
             .inputs = {options, {"frames", "u32x2 f32x5 u32x2 f32"}},
             .outputs = {steps},
             .oracle = oracle::clock,
             .cases = cases::clock_cases,
             .host_only = true},
            {.name = "snow.recall",
             .inputs = {options, {"frames", "u32x2 f32x5 u32x2 f32"}, {"maps", "u32"}},
             .outputs = {steps},
             .oracle = oracle::recall,
             .cases = cases::recall_cases,
             .host_only = true},
            {.name = "snow.cap",
             .inputs = {options, grid, window, {"heights", "u16"}},
             .outputs = {caps},
             .oracle = oracle::cap,
             .cases = cases::cap_cases,
             .model_cases = on_model("SNOW-8", [](const sample& s) { return s.cap_request(); })},
            {.name = "snow.rebase",
             .inputs = {options,
                        grid,
                        window,
                        state,
                        support,
                        {"scratch", "u32"},
                        {"motions", "i32x12 u32"},
                        {"step", "u32x8"}},
             .outputs = {state, support, ledger},
             .oracle = oracle::rebase,
             .cases = cases::rebase_cases,
             .model_cases =
                 on_model("SNOW-14", [](const sample& s) { return s.rebase_request(cases::snowing); })},
            {.name = "snow.tick",
             .inputs = {options, grid, window, state, caps, steps},
             .outputs = {state, ledger},
             .oracle = oracle::tick,
             .cases = cases::tick_cases,
             .model_cases = on_model("SNOW-18",
                                     [](const sample& s) {
                                         return s.tick_request({cases::snowing, {.ticks = 1, .shed = 4628}});
                                     })},
            {.name = "snow.resample",
             .inputs =
                 {options, grid, window, state, support, {"new_grid", "u32x2"}, {"new_window", "u32x4"}},
             .outputs = {state, support},
             .oracle = oracle::resample,
             .cases = cases::resample_cases,
             .model_cases = on_model(
                 "SNOW-23", [](const sample& s) { return s.resample_request({128, 1}, {32, 32, 64, 64}); })},
            {.name = "snow.mesh",
             .inputs = {options, grid, window, state, up, {"layer", "u32"}},
             .outputs = {{"positions", "f32x3"}, {"normals", "f32x3"}, {"indices", "u32"}},
             .oracle = oracle::mesh,
             .cases = cases::mesh_cases,
             .model_cases = on_model("SNOW-25", [](const sample& s) { return s.mesh_request(); })},
            {.name = "snow.ride",
             .inputs = {grid,
                        window,
                        support,
                        up,
                        {"layer", "u32"},
                        {"motions", "i32x24"},
                        {"positions", "f32x3"},
                        {"normals", "f32x3"}},
             .outputs = {{"positions", "f32x3"}, {"normals", "f32x3"}},
             .oracle = oracle::ride,
             .cases = cases::ride_cases,
             .model_cases = on_model("SNOW-33", [](const sample& s) { return s.ride_request(); })},
            {.name = "snow.depth",
             .inputs =
                 {options, grid, window, state, {"points", "f32x3"}, {"motions", "i32x24"}, {"tags", "u32"}},
             .outputs = {{"depths", "f32"}},
             .oracle = oracle::depth,
             .cases = cases::depth_cases},
        }};
}

}  // namespace rigcoat::conformance
