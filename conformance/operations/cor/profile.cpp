#include "operations/cor/bake_oracle.hpp"
#include "operations/cor/cor.hpp"
#include "operations/cor/random.hpp"

// The operations of docs/spec/cor.md and their buffers.
namespace rigcoat::conformance {
namespace cor {
namespace {

std::vector<operation> offset_operations() {
    const field offsets{"offsets", "i8x3 u8"}, vectors{"vectors", "f32x3"};
    return {
        {.name = "cor.decode",
         .inputs = {offsets},
         .outputs = {vectors, {"from_bgra", "f32x3"}},
         .oracle = expect_decoded,
         .cases = offset_decode_cases,
         .random = cor_random::offsets},
        {.name = "cor.encode",
         .inputs = {vectors},
         .outputs = {offsets},
         .oracle = [](const buffers& in) { return expect_encoded(in, false); },
         .cases = canonical_cases,
         .host_only = true,
         .optional = true,
         .random = cor_random::vectors,
         .error_rules = {"COR-6"}},
        {.name = "cor.encode_refined",
         .inputs = {vectors},
         .outputs = {offsets},
         .oracle = [](const buffers& in) { return expect_encoded(in, true); },
         .cases = refined_cases,
         .host_only = true,
         .optional = true,
         .random = cor_random::vectors,
         .error_rules = {"COR-6"}},
        {.name = "cor.round_trip",
         .inputs = {vectors},
         .outputs = {{"decoded", "f32x3"}},
         .oracle = expect_round_trip,
         .cases = [] { return encoder_cases("COR-4"); },
         .invariant = round_trip_distances,
         .host_only = true,
         .random = cor_random::vectors,
         .error_rules = {"COR-6"},
         .bound_rules = {"COR-4"}},
    };
}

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
            .host_only = true,
            .random = [](choices& draw) { return cor_random::bake(draw, false); },
            .error_rules = {"COR-13"},
            .bound_rules = {"COR-10", "COR-11"}};
}

operation bake_runs_operation() {
    operation from_runs = bake_operation();
    from_runs.name += "_runs";
    from_runs.inputs[2] = {"runs", "u32"};
    from_runs.inputs.push_back({"run_words", "u32"});
    from_runs.cases = bake_run_cases;
    from_runs.model_cases = bake_run_model_cases;
    from_runs.random = [](choices& draw) { return cor_random::bake(draw, true); };
    from_runs.error_rules.emplace_back("COR-30");
    from_runs.every_influence = true;
    return from_runs;
}

std::vector<operation> bone_operations() {
    std::vector<operation> operations;
    for (const bool sheared : {false, true}) {
        operations.push_back({.name = sheared ? "cor.sheared_bones" : "cor.bones",
                              .inputs = {{"palette", "f32x12"}},
                              .outputs = {{"bones", sheared ? "f32x16" : "f32x12"}, {"lost", "u32x2"}},
                              .oracle = [sheared](const buffers& in) { return expect_bones(in, sheared); },
                              .cases = [sheared] { return bone_cases(sheared); },
                              .model_cases = bone_model_cases,
                              .invariant =
                                  [sheared](const buffers& in, const buffers& out) {
                                      return bones_give_their_matrices(in, out, sheared);
                                  },
                              .host_only = true,
                              .random = cor_random::palette});
    }
    return operations;
}

std::vector<operation> skin_operations() {
    std::vector<operation> operations;
    for (const bool sheared : {false, true}) {
        const std::string bone = sheared ? "f32x16" : "f32x12";
        operations.push_back(
            {.name = sheared ? "cor.skin_sheared" : "cor.skin",
             .inputs = {{"weights", "u8x4 u16x3"},
                        {"offsets", "i8x3 u8"},
                        {"positions", "f32x3"},
                        {"normals", "f32x3"},
                        {"tangents", "f32x4"},
                        {"bones", bone},
                        {"previous_bones", bone},
                        {"normal_rule", "u32"}},
             .outputs = {{"positions", "f32x3"},
                         {"normals", "f32x3"},
                         {"tangents", "f32x4"},
                         {"previous_positions", "f32x3"}},
             .oracle = [sheared](const buffers& in) { return expect_skinned(in, sheared); },
             .cases = [sheared] { return skin_cases(sheared); },
             .model_cases = [sheared](const character& who) { return skin_model_cases(who, sheared, false); },
             .random = [sheared](choices& draw) { return cor_random::skinning(draw, sheared, false); }});

        operation from_runs = operations.back();
        from_runs.name += "_runs";
        from_runs.inputs[0] = {"runs", "u32"};
        from_runs.inputs.push_back({"meshes", "u32x5"});
        from_runs.cases = [sheared] { return skin_run_cases(sheared); };
        from_runs.model_cases = [sheared](const character& who) {
            return skin_model_cases(who, sheared, true);
        };
        from_runs.every_influence = true;
        from_runs.random = [sheared](choices& draw) { return cor_random::skinning(draw, sheared, true); };
        from_runs.error_rules = {"SKIN-14"};
        operations.push_back(from_runs);
    }
    return operations;
}

}  // namespace
}  // namespace cor

profile cor_profile() {
    profile out{"cor", cor::offset_operations()};
    out.operations.push_back(cor::bake_operation());
    out.operations.push_back(cor::bake_runs_operation());
    for (const auto& more : {cor::bone_operations(), cor::skin_operations()}) {
        out.operations.insert(out.operations.end(), more.begin(), more.end());
    }
    return out;
}

}  // namespace rigcoat::conformance
