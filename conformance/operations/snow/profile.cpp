#include "operations/snow/oracle.hpp"
#include "operations/snow/sweeps.hpp"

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
             .cases = sweeps::both(cases::rules_cases, cases::rules_sweep),
             .host_only = true,
             .random = sweeps::drawn(cases::rules_request),
             .error_rules = {"SNOW-3"}},
            {.name = "snow.motion",
             .inputs = {up, {"before", "f32x12"}, {"now", "f32x12"}},
             .outputs = {{"rows", "i32x12"}},
             .oracle = oracle::motion,
             .cases = sweeps::both(cases::motion_cases, cases::motion_sweep),
             .host_only = true,
             .random = sweeps::drawn(shelter_ops::motion_request),
             .bound_rules = {"SHELTER-34"}},
            {.name = "snow.clock",
             .inputs = {options, {"frames", "u32x2 f32x5 u32x2 f32"}},
             .outputs = {steps},
             .oracle = oracle::clock,
             .cases = sweeps::both(cases::clock_cases, cases::clock_sweep),
             .host_only = true,
             .random = sweeps::drawn(cases::clock_request)},
            {.name = "snow.recall",
             .inputs = {options, {"frames", "u32x2 f32x5 u32x2 f32"}, {"maps", "u32"}},
             .outputs = {steps},
             .oracle = oracle::recall,
             .cases = sweeps::both(cases::recall_cases, cases::recall_sweep),
             .host_only = true,
             .random = sweeps::drawn(cases::recall_request)},
            {.name = "snow.cap",
             .inputs = {options, grid, window, {"heights", "u16"}},
             .outputs = {caps},
             .oracle = oracle::cap,
             .cases = sweeps::both(cases::cap_cases, cases::cap_sweep),
             .model_cases = on_model("SNOW-8", [](const sample& s) { return s.cap_request(); }),
             .random = sweeps::drawn(cases::cap_request)},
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
             .cases = sweeps::both(cases::rebase_cases, cases::rebase_sweep),
             .model_cases =
                 on_model("SNOW-14", [](const sample& s) { return s.rebase_request(cases::snowing); }),
             .random = sweeps::drawn(cases::rebase_request)},
            {.name = "snow.tick",
             .inputs = {options, grid, window, state, caps, steps},
             .outputs = {state, ledger},
             .oracle = oracle::tick,
             .cases = sweeps::both(cases::tick_cases, cases::tick_sweep),
             .model_cases = on_model("SNOW-18",
                                     [](const sample& s) {
                                         return s.tick_request({cases::snowing, {.ticks = 1, .shed = 4628}});
                                     }),
             .random = sweeps::drawn(cases::tick_request)},
            {.name = "snow.resample",
             .inputs =
                 {options, grid, window, state, support, {"new_grid", "u32x2"}, {"new_window", "u32x4"}},
             .outputs = {state, support},
             .oracle = oracle::resample,
             .cases = sweeps::both(cases::resample_cases, cases::resample_sweep),
             .model_cases = on_model(
                 "SNOW-23", [](const sample& s) { return s.resample_request({128, 1}, {32, 32, 64, 64}); }),
             .random = sweeps::drawn(cases::resample_request)},
            {.name = "snow.mesh",
             .inputs = {options, grid, window, state, up, {"layer", "u32"}},
             .outputs = {{"positions", "f32x3"}, {"normals", "f32x3"}, {"indices", "u32"}},
             .oracle = oracle::mesh,
             .cases = sweeps::both(cases::mesh_cases, cases::mesh_sweep),
             .model_cases = on_model("SNOW-25", [](const sample& s) { return s.mesh_request(); }),
             .random = sweeps::drawn(cases::mesh_request)},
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
             .cases = sweeps::both(cases::ride_cases, cases::ride_sweep),
             .model_cases = on_model("SNOW-33", [](const sample& s) { return s.ride_request(); }),
             .random = sweeps::drawn(cases::ride_request),
             .bound_rules = {"SNOW-33"}},
            {.name = "snow.depth",
             .inputs =
                 {options, grid, window, state, {"points", "f32x3"}, {"motions", "i32x24"}, {"tags", "u32"}},
             .outputs = {{"depths", "f32"}},
             .oracle = oracle::depth,
             .cases = sweeps::both(cases::depth_cases, cases::depth_sweep),
             .random = sweeps::drawn(cases::depth_request)},
        }};
}

}  // namespace rigcoat::conformance
