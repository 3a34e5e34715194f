#include "operations/shelter/oracle.hpp"
#include "operations/shelter/sweeps.hpp"

namespace rigcoat::conformance {

profile shelter_profile() {
    using namespace shelter_ops;
    namespace oracle = shelter_oracle;
    const field grid{"grid", "u32x2"}, window{"window", "u32x4"}, state{"state", "u16x4"}, up{"up", "u32"};
    const std::vector<field> shared{{"maps", "u32x3"},  {"draws", "u32x7 i32x13"}, {"positions", "f32x3"},
                                    {"indices", "u32"}, {"caster_mask", "u32"},    window};
    std::vector<field> all = shared;
    all.insert(all.end(), {{"tags", "u16"}, {"gap", "u32"}});
    return {
        "shelter",
        {
            {.name = "shelter.locate",
             .inputs = {{"frame", "f32x5"}, up, {"points", "f32x3"}},
             .outputs = {{"points", "f32x3"}},
             .oracle = oracle::locate,
             .cases = sweeps::both(locate_cases, locate_sweep)},
            {.name = "shelter.slant",
             .inputs = {{"velocities", "f32x3"}},
             .outputs = {{"slants", "f32x2"}},
             .oracle = oracle::slant,
             .cases = sweeps::both(slant_cases, slant_sweep),
             .host_only = true},
            {.name = "shelter.coverage",
             .inputs = {{"bounds", "f32x6"}, up, {"margin", "f32"}, {"levels", "u32x2"}, {"slant", "f32x2"}},
             .outputs = {{"coverage", "u32x2"}, {"fitting_scale", "f32"}},
             .oracle = oracle::coverage,
             .cases = sweeps::both(coverage_cases, coverage_sweep),
             .host_only = true},
            {.name = "shelter.transform",
             .inputs = {grid, up, {"placement", "f32x12"}, {"slant", "f32x2"}},
             .outputs = {{"transform", "i32x13"}},
             .oracle = oracle::transform,
             .cases = sweeps::both(transform_cases, transform_sweep),
             .host_only = true},
            {.name = "shelter.snap",
             .inputs = {{"transform", "i32x13"}, {"positions", "f32x3"}},
             .outputs = {{"vertices", "i32x4"}},
             .oracle = oracle::snap,
             .cases = sweeps::both(snap_cases, snap_sweep)},
            {.name = "shelter.raster",
             .inputs = all,
             .outputs = {{"top", "u32"}, {"second", "u32"}, {"covered", "u32"}},
             .oracle = oracle::raster,
             .cases = sweeps::both(raster_cases, raster_sweep),
             .model_cases =
                 [](const character& who) {
                     return std::vector<test_case>{
                         {"character", {"SHELTER-10"}, character_request(who).inputs()}};
                 }},
            {.name = "shelter.raster_layers",
             .inputs = shared,
             .outputs = {{"heights", "u16"}},
             .oracle = oracle::raster_layers,
             .cases = sweeps::both(layered_cases, layered_sweep),
             .model_cases =
                 [](const character& who) {
                     return std::vector<test_case>{
                         {"character", {"SHELTER-18"}, character_request(who).layered_inputs()}};
                 },
             .optional = true},
            {.name = "shelter.resolve",
             .inputs = {{"scratch", "u32"}, {"second", "u32"}},
             .outputs = {state},
             .oracle = oracle::resolve,
             .cases = sweeps::both(resolve_cases, resolve_sweep)},
            {.name = "shelter.export",
             .inputs = {state, {"channel", "u32"}},
             .outputs = {{"rg32f", "f32x2"}, {"red", "u16"}, {"green", "u16"}},
             .oracle = oracle::exported,
             .cases = sweeps::both(export_cases, export_sweep)},
            {.name = "shelter.cover",
             .inputs = {grid, window, state, {"slant", "f32x2"}, {"strength", "u32"}, {"points", "f32x6"}},
             .outputs = {{"cover", "f32"}, {"exposure", "f32"}, {"dryness", "f32"}},
             .oracle = oracle::cover,
             .cases = sweeps::both(cover_cases, cover_sweep)},
            {.name = "shelter.motion",
             .inputs = {up, {"before", "f32x12"}, {"now", "f32x12"}},
             .outputs = {{"motions", "i32x24"}},
             .oracle = oracle::motion,
             .cases = sweeps::both(motion_cases, motion_sweep),
             .host_only = true},
            {.name = "shelter.cover_now",
             .inputs = {grid,
                        window,
                        {"scratch", "u32"},
                        {"slant", "f32x2"},
                        {"motions", "i32x24"},
                        {"points", "f32x6"},
                        {"tags", "u32"}},
             .outputs = {{"cover", "f32"}, {"exposure", "f32"}},
             .oracle = oracle::cover_now,
             .cases = sweeps::both(cover_now_cases, cover_now_sweep)},
            {.name = "shelter.dry_patch",
             .inputs = {{"steps", "u32x3"}},
             .outputs = {{"strengths", "u32"}},
             .oracle = oracle::dry_patch,
             .cases = sweeps::both(dry_patch_cases, dry_patch_sweep),
             .host_only = true},
            {.name = "shelter.drop",
             .inputs = {grid, window, state, {"drops", "f32x6"}},
             .outputs = {{"hits", "u32"}, {"positions", "f32x3"}, {"normals", "f32x3"}},
             .oracle = oracle::drop,
             .cases = sweeps::both(drop_cases, drop_sweep)},
            {.name = "shelter.schedule",
             .inputs = {{"slots", "u32x10"},
                        {"parked", "u32x10"},
                        {"options", "u32x7"},
                        {"counts", "u32"},
                        {"candidates", "u32x5"}},
             .outputs = {{"slots", "u32x10"}, {"parked", "u32x10"}, {"totals", "u32x3"}},
             .oracle = oracle::schedule,
             .cases = sweeps::both(schedule_cases, schedule_sweep),
             .host_only = true},
        }};
}

}  // namespace rigcoat::conformance
