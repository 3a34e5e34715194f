#include "operations/skin/cases.hpp"

#include <limits>

#include "characters/mannequin.hpp"
#include "characters/pose.hpp"
#include "operations/skin/scene.hpp"
#include "operations/weights/run_samples.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::skin_cases {
namespace {

rows posed_rows(const mesh& part, const pose& nodes) {
    rows all;
    for (const glm::mat4& joint : palette(part, nodes)) all.push_back(to_matrix_rows(joint));
    return all;
}

scene mesh_scene(const mesh& part, const pose& now, const pose& before, normal_rule rule) {
    return {part.weights,          part.positions,           part.normals, part.tangents,
            posed_rows(part, now), posed_rows(part, before), rule};
}

}  // namespace

std::vector<test_case> linear() {
    constexpr auto blended = normal_rule::blended, inverse_transpose = normal_rule::inverse_transpose,
                   per_joint = normal_rule::per_joint;
    const glm::vec3 one(1);
    const matrix_rows quarter_turn{{{{0, -1, 0, 10}, {1, 0, 0, 20}, {0, 0, 1, 30}}}};
    const matrix_rows not_a_number = transform(glm::vec3(std::numeric_limits<float>::quiet_NaN()));
    const rows steps{transform(one), transform(one, {15, 0, 0}), transform(one, {0, 15, 0}),
                     transform(one, {0, 0, 15})};
    const packed_weights four_joints = record_of({0, 1, 2, 3}, {34952, 17476, 8738});

    const packed_weights two_to_one = record_of({0, 1, 0, 0}, {43690, 21845, 0});

    scene slight = random_scene(38, 35, per_joint, 1, 6);
    for (std::size_t i = 0; i < 6; ++i)
        slight.palette[i] = transform({1, 1 + 1e-4F * static_cast<float>(i * i), 1});
    generator random(31);
    scene any_bits = random_scene(32, 67, blended);
    any_bits.weights = raw_records(random, 67, 9);
    const character mannequin = make_mannequin({.detail = 1});
    const clip& run = find_clip(mannequin, "run");

    std::vector<test_case> cases{
        {"rows-and-translation",
         {"SKIN-2", "CONV-4", "CONV-1"},
         scene{.palette = {quarter_turn}}.inputs(),
         {{"positions", f32s{8, 21, 33}}}},
        {"four-joints",
         {"SKIN-1"},
         scene{.weights = {four_joints}, .palette = steps}.inputs(),
         {{"positions", f32s{5, 4, 4}}}},
        {"one-unit-of-weight",
         {"SKIN-1", "SKIN-7"},
         scene{.weights = {record_of({0, 0, 0, 1}, {65534, 0, 0})},
               .palette = {transform(one), transform(one, {65535, 0, 0})}}
             .inputs(),
         {{"positions", f32s{2, 2, 3}}}},
        {"unweighted-slots-are-not-read",
         {"SKIN-1"},
         scene{
             .weights = {record_of({1, 0, 0, 200}, {65535, 0, 0}), record_of({0, 255, 1, 0}, {0, 0, 65535})},
             .positions = {one, one},
             .palette = {not_a_number, transform(one)}}
             .inputs(),
         {{"positions", f32s(6, 1)}}},
        {"directions-ignore-translation",
         {"SKIN-3", "SKIN-5"},
         scene{.normals = {{1, 0, 0}}, .tangents = {{0, 1, 0, -1}}, .palette = {quarter_turn}}.inputs(),
         {{"normals", f32s{0, 1, 0}}, {"tangents", f32s{-1, 0, 0, -1}}}},
        {"directions-are-normalised",
         {"SKIN-6"},
         scene{.normals = {{0, 0.6F, 0.8F}}, .tangents = {{2, 0, 0, 1}}, .palette = {transform(100.0F * one)}}
             .inputs(),
         {{"normals", f32s{0, 0.6F, 0.8F}}, {"tangents", f32s{1, 0, 0, 1}}}},
        {"stretch-blended",
         {"SKIN-3"},
         scene{.normals = {{1, 1, 0}}, .palette = {transform({3, 4, 1})}}.inputs(),
         {{"normals", f32s{0.6F, 0.8F, 0}}}},
        {"stretch-inverse-transpose",
         {"SKIN-4"},
         scene{.normals = {{1, 1, 0}}, .palette = {transform({3, 4, 1})}, .rule = inverse_transpose}.inputs(),
         {{"normals", f32s{0.8F, 0.6F, 0}}}},
        {"mirrored-normal",
         {"SKIN-4"},
         scene{.normals = {{0.6F, 0.8F, 0}}, .palette = {transform({-1, 1, 1})}, .rule = inverse_transpose}
             .inputs(),
         {{"normals", f32s{-0.6F, 0.8F, 0}}}},
        {"stretch-per-joint",
         {"SKIN-11"},
         scene{.normals = {{1, 1, 0}}, .palette = {transform({3, 4, 1})}, .rule = per_joint}.inputs(),
         {{"normals", f32s{0.8F, 0.6F, 0}}}},
        // Two thirds of (3, 0, 0) and a third of (0, 8, 0), as blending the matrices gives.
        {"rotations-per-joint-are-blended",
         {"SKIN-11"},
         scene{.weights = {two_to_one},
               .normals = {{1, 0, 0}},
               .palette = {transform(3.0F * one), {{{{0, -8, 0, 0}, {8, 0, 0, 0}, {0, 0, 8, 0}}}}},
               .rule = per_joint}
             .inputs(),
         {{"normals", f32s{0.6F, 0.8F, 0}}}},
        // The second joint's N is diag(-1/2, 4, 4).
        {"mirrored-joint",
         {"SKIN-11"},
         scene{.weights = {two_to_one},
               .normals = {{4, 0.75F, 0}},
               .palette = {transform(one), transform({-8, 1, 1})},
               .rule = per_joint}
             .inputs(),
         {{"normals", f32s{0.8F, 0.6F, 0}}}},
        // Its size is 5/16, so its N is diag(0, 0, 38.4).
        {"flattened-joint",
         {"SKIN-11"},
         scene{.weights = {two_to_one},
               .normals = {{15.15F, 0, 1}},
               .palette = {transform(one), transform({3, 4, 0})},
               .rule = per_joint}
             .inputs(),
         {{"normals", f32s{0.6F, 0, 0.8F}}}},
        {"hidden-joint",
         {"SKIN-11", "SKIN-6"},
         scene{.weights = {two_to_one, record_of({1, 1, 1, 1}, {65535, 0, 0})},
               .positions = {one, one},
               .normals = {{0, 1, 0}, {0, 1, 0}},
               .palette = {transform({1, 2, 3}), transform(glm::vec3(0))},
               .rule = per_joint}
             .inputs(),
         {{"normals", f32s{0, 1, 0, 0, 0, 0}}}},
        {"unweighted-normal-matrices-are-not-read",
         {"SKIN-11", "SKIN-1"},
         scene{.weights = {record_of({0, 1, 1, 1}, {65535, 0, 0})},
               .normals = {{1, 1, 0}},
               .palette = {transform({3, 4, 1}), transform({1e30F, 2e30F, 1e30F})},
               .rule = per_joint}
             .inputs(),
         {{"normals", f32s{0.8F, 0.6F, 0}}}},
        {"slight-stretches", {"SKIN-12", "SKIN-11"}, slight.inputs()},
        {"mirrored-tangent",
         {"SKIN-5"},
         scene{.tangents = {{1, 0, 0, 1}}, .palette = {transform({-1, 1, 1})}}.inputs(),
         {{"tangents", f32s{-1, 0, 0, -1}}}},
        {"zero-scale",
         {"SKIN-6"},
         scene{.normals = {{1, 0, 0}}, .tangents = {{0, 1, 0, 1}}, .palette = {transform(glm::vec3(0), one)}}
             .inputs(),
         {{"positions", f32s{1, 1, 1}}, {"normals", f32s(3)}, {"tangents", f32s{0, 0, 0, 1}}}},
        {"previous-frame",
         {"SKIN-2"},
         scene{.palette = {transform(one)}, .previous = {quarter_turn}}.inputs(),
         {{"positions", f32s{1, 2, 3}}, {"previous_positions", f32s{8, 21, 33}}}},
        {"joint-outside-palette", {"SKIN-8"}, scene{.weights = {four_joints}, .palette = rows(3)}.inputs()},
        {"positions-differ-in-size", {"SKIN-8"}, scene{.positions = {one, one}, .palette = steps}.inputs()},
        {"normals-differ-in-size", {"SKIN-8"}, scene{.normals = {one, one}, .palette = steps}.inputs()},
        {"previous-palette-differs-in-size",
         {"SKIN-8"},
         scene{.palette = steps, .previous = rows(1)}.inputs()},
        {"normals-without-vertices",
         {"SKIN-8"},
         scene{.weights = {}, .positions = {}, .normals = {one}, .palette = steps}.inputs()},
        {"previous-palette-differs-without-vertices",
         {"SKIN-8"},
         scene{.weights = {}, .positions = {}, .palette = steps, .previous = rows(1)}.inputs()},
        {"no-vertices", {"SKIN-8"}, scene{.weights = {}, .positions = {}, .palette = steps}.inputs()},
        {"sheared", {"SKIN-1", "SKIN-7"}, random_scene(33, 131, blended).inputs()},
        {"sheared-inverse-transpose", {"SKIN-4", "SKIN-7"}, random_scene(34, 67, inverse_transpose).inputs()},
        {"scale-100", {"SKIN-6", "SKIN-7"}, random_scene(35, 35, inverse_transpose, 100).inputs()},
        {"scale-0.003", {"SKIN-6", "SKIN-7"}, random_scene(36, 35, inverse_transpose, 0.003F).inputs()},
        {"sheared-per-joint", {"SKIN-11", "SKIN-12"}, random_scene(39, 131, per_joint).inputs()},
        {"scale-100-per-joint", {"SKIN-11", "SKIN-12"}, random_scene(40, 35, per_joint, 100).inputs()},
        {"scale-0.003-per-joint", {"SKIN-11", "SKIN-12"}, random_scene(44, 35, per_joint, 0.003F).inputs()},
        {"256-joints-per-joint", {"SKIN-11"}, random_scene(45, 2053, per_joint, 1, 256).inputs(), {}, true},
        {"any-weight-bits", {"SKIN-1", "WEIGHTS-2"}, any_bits.inputs()},
        {"256-joints", {"SKIN-1"}, random_scene(37, 2053, blended, 1, 256).inputs(), {}, true},
        {"mannequin-running",
         {"SKIN-1", "CONV-3"},
         mesh_scene(mannequin.meshes[0], clip_pose(mannequin, run, 0.2), clip_pose(mannequin, run, 0.1),
                    blended)
             .inputs(),
         {},
         true},
    };
    append(cases, linear_limits());
    return cases;
}

std::vector<test_case> linear_model(const character& who) {
    const std::vector<named_pose> poses = sample_poses(who, 2);
    std::vector<test_case> cases;
    for (std::size_t i = 0; i < who.meshes.size(); ++i) {
        if (!who.meshes[i].skinned) continue;
        const std::string name = "model-mesh-" + std::to_string(i);
        cases.push_back(
            {name,
             {"SKIN-1", "SKIN-11"},
             mesh_scene(who.meshes[i], poses.front().nodes, node_pose(who), normal_rule::per_joint)
                 .inputs()});
        cases.push_back({name + "-inverse-transpose",
                         {"SKIN-4"},
                         mesh_scene(who.meshes[i], poses.back().nodes, poses.front().nodes,
                                    normal_rule::inverse_transpose)
                             .inputs()});
    }
    return cases;
}

std::vector<test_case> triangle() {
    const scene base = random_scene(41, 12, normal_rule::blended);
    const auto with = [&](const std::vector<std::uint32_t>& corners, const rows& palette) {
        return buffers{{"weights", base.weights},
                       {"positions", base.positions},
                       {"palette", palette},
                       {"corners", corners}};
    };
    const auto shortened = [&](const char* name, std::size_t element, std::uint32_t corner) {
        buffers inputs = with({0, 1, corner}, base.palette);
        inputs.set(name, bytes(inputs.raw(name).begin(),
                               inputs.raw(name).end() - static_cast<std::ptrdiff_t>(element)));
        return inputs;
    };
    return {
        {"fewer-weights-than-positions", {"SKIN-8"}, shortened("weights", 10, 10)},
        {"fewer-positions-than-weights", {"SKIN-8"}, shortened("positions", 12, 10)},
        {"corner-without-weights", {"SKIN-8"}, shortened("weights", 10, 11)},
        {"corner-without-a-position", {"SKIN-8"}, shortened("positions", 12, 11)},
        {"three-triangles", {"SKIN-8", "SKIN-2"}, with({11, 0, 5, 3, 3, 3, 7, 8, 1}, base.palette)},
        {"corner-outside-mesh", {"SKIN-8"}, with({0, 1, 12}, base.palette)},
        {"joint-outside-palette", {"SKIN-8"}, with({0, 1, 2}, {})},
        {"corner-65536", {"SKIN-8"}, with({0, 1, 65536}, base.palette)},
        {"corner-2-to-the-31", {"SKIN-8"}, with({1U << 31, 0, 1}, base.palette)},
        {"earlier-corner-fails-first", {"SKIN-8"}, with({0, 12, 1}, {})},
    };
}

std::vector<test_case> crowd() {
    const auto with = [](std::size_t vertices, const std::vector<skin_batch>& batches,
                         normal_rule rule = normal_rule::blended) {
        generator random(42);
        scene made = random_scene(43, vertices, rule, 1, 5);
        made.palette = random_palette(random, 15, 1);
        made.previous = random_palette(random, 15, 1);
        buffers inputs = made.inputs();
        inputs.set("batches", batches);
        return inputs;
    };
    return {
        {"two-avatars-share-a-mesh", {"SKIN-9", "SKIN-10"}, with(5, {{0, 0, 5, 0}, {0, 5, 5, 10}})},
        {"odd-starts-out-of-order",
         {"SKIN-9", "WEIGHTS-14"},
         with(40, {{7, 20, 33, 5}, {1, 0, 19, 0}, {3, 7, 0, 0}, {39, 19, 1, 10}})},
        {"normals-per-joint",
         {"SKIN-11", "SKIN-10"},
         with(9, {{1, 8, 8, 10}, {0, 0, 8, 5}}, normal_rule::per_joint)},
        crowd_past_16_bits(),
        {"long-batches",
         {"SKIN-9", "SKIN-10"},
         with(1500, {{0, 1301, 1500, 5}, {199, 0, 1301, 10}}),
         {},
         true},
    };
}

std::vector<test_case> linear_runs() {
    auto cases = worked_cases_as_runs(linear(), "SKIN-13");
    const auto add = [&](const std::string& name, std::vector<std::string> requirements, const scene& made,
                         const run_sample& sample) {
        cases.push_back({name,
                         std::move(requirements),
                         with_runs(made.inputs(), {sample.stored, {}}, sample.meshes),
                         {},
                         sample.generated});
    };
    std::uint32_t seed = 60;
    for (const run_sample& sample : run_samples()) {
        scene made = random_scene(++seed, sample.inputs, normal_rule::per_joint, 1, sample.joints);
        if (sample.joints > head_joints || sample.requirement == "WEIGHTS-22") made.previous = {};
        const char* rule = !sample.meshes.empty()               ? "SKIN-16"
                           : sample.requirement == "WEIGHTS-22" ? "SKIN-14"
                                                                : "SKIN-13";
        add(sample.name, {rule, sample.requirement}, made, sample);
        if (!sample.generated || sample.joints >= head_joints) continue;

        // The other rules, and the usual streams, for which ports have loops of their own.
        scene usual = made;
        usual.tangents = {};
        usual.previous = {};
        add(sample.name + "-normals-only", {rule, "SKIN-11"}, usual, sample);
        usual.rule = normal_rule::blended;
        add(sample.name + "-blended", {rule, "SKIN-3"}, usual, sample);
        usual.rule = normal_rule::inverse_transpose;
        add(sample.name + "-inverse-transpose", {rule, "SKIN-4"}, usual, sample);
    }

    const auto of = [](const weights_oracle::slots& vertex) {
        return run_sample{"", "", weights_oracle::write_runs({{true, {vertex}}})};
    };
    scene twelve;
    weights_oracle::slots steps;
    for (std::uint32_t k = 0; k < 12; ++k) {
        twelve.palette.push_back(transform(glm::vec3(1), {k == 11 ? 65535 : 0, 0, 0}));
        steps.push_back({k, k == 0 ? 65524U : 1U});
    }
    add("one-unit-in-the-twelfth-slot", {"SKIN-13"}, twelve, of(steps));
    cases.back().by_hand = {{"positions", f32s{2, 2, 3}}};
    add("broken-table-comes-before-sizes", {"SKIN-14"}, {.palette = twelve.palette, .previous = rows(1)},
        {"", "", {1, 0, 0}});
    add("joint-outside-palette", {"SKIN-14"}, twelve, of({{12, 65535}}));
    add("unweighted-joint-outside-palette", {"SKIN-14"}, twelve, of({{0, 65535}, {12, 0}}));
    twelve.positions.resize(2, glm::vec3(0));
    add("positions-differ-in-size", {"SKIN-14"}, twelve, of(steps));
    append(cases, run_limits());
    return cases;
}

std::vector<test_case> linear_runs_model(const character& who) {
    const std::vector<named_pose> poses = sample_poses(who, 2);
    std::vector<test_case> cases;
    for (std::size_t i = 0; i < who.meshes.size(); ++i) {
        const mesh& part = who.meshes[i];
        if (!part.skinned) continue;
        const scene posed = mesh_scene(part, poses.back().nodes, poses.front().nodes, normal_rule::per_joint);
        cases.push_back(
            {"model-mesh-" + std::to_string(i), {"SKIN-13"}, with_runs(posed.inputs(), runs_of(part))});
    }
    return cases;
}

}  // namespace rigcoat::conformance::skin_cases
