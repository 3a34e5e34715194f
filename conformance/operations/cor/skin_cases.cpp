#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <rigcoat/cor/bake.hpp>

#include "characters/pose.hpp"
#include "characters/scenes/cor.hpp"
#include "operations/cor/surface.hpp"
#include "operations/weights/run_samples.hpp"
#include "operations/weights/samples.hpp"
#include "system/append.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance::cor {
namespace {

struct skin_scene {
    std::vector<exact_bone> bones{}, previous{};
    std::vector<packed_weights> weights{};
    std::vector<cor_offset> offsets{};
    std::vector<glm::vec3> positions{}, normals{};
    std::vector<glm::vec4> tangents{};
    std::uint32_t normal_rule = 0;

    [[nodiscard]] buffers request(bool sheared) const {
        return {{"weights", weights},
                {"offsets", offsets},
                {"positions", positions},
                {"normals", normals},
                {"tangents", tangents},
                {"bones", stored_bones(bones, sheared)},
                {"previous_bones", stored_bones(previous, sheared)},
                {"normal_rule", normal_rule}};
    }
};

/// One vertex at (1, 0, 0) whose centre is the origin, facing away from it.
skin_scene lone_vertex(std::vector<exact_bone> bones, packed_weights record) {
    return {std::move(bones), {}, {record}, {{-1, 0, 0, 200}}, {{1, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0, 1}}};
}

/// Bones with these stretches in turn, each turned and moved in its own way.
std::vector<exact_bone> posed_bones(generator& random, std::size_t count,
                                    const std::vector<glm::dmat3>& stretches) {
    std::vector<exact_bone> bones;
    for (std::size_t i = 0; i < count; ++i) {
        bones.push_back({any_rotation(random),
                         stretches[i % stretches.size()],
                         {random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)}});
    }
    return bones;
}

skin_scene scattered(generator& random, std::vector<exact_bone> bones, std::size_t count = 19) {
    skin_scene scene{std::move(bones)};
    scene.weights = valid_records(random, count, static_cast<std::uint32_t>(scene.bones.size()));
    const auto byte = [&] { return static_cast<std::int8_t>(random.between(-128, 127)); };
    for (std::size_t i = 0; i < count; ++i) {
        scene.offsets.push_back({byte(), byte(), byte(), static_cast<std::uint8_t>(random.between(96, 127))});
        scene.positions.push_back({random.real(-1, 1), random.real(0, 2), random.real(-1, 1)});
        scene.normals.emplace_back(rotation_matrix(any_rotation(random))[0]);
        scene.tangents.emplace_back(rotation_matrix(any_rotation(random))[1], i % 3 == 0 ? -1 : 1);
    }
    return scene;
}

template <class Change>
skin_scene edited(skin_scene scene, Change change) {
    change(scene);
    return scene;
}

glm::dmat3 scaling(double x, double y, double z) {
    return {x, 0, 0, 0, y, 0, 0, 0, z};
}

/// Cases that can be checked on paper. Weighted two to one, the identity and a half turn about y blend to the
/// quaternion (0, 1, 0, 2) / √5: a turn whose cosine is 0.6 and whose sine is 0.8.
std::vector<test_case> worked_skin_cases(bool sheared) {
    const packed_weights two_to_one = two_joints(0, 1, 43690);
    const exact_bone still, half_turn{{0, 1, 0, 0}};
    const glm::dmat3 mirror = scaling(1, 1, -1);
    const auto scene = [&](const exact_bone& a, const exact_bone& b, packed_weights record) {
        return lone_vertex({a, b}, record).request(sheared);
    };
    const glm::vec3 turned(0.6, 0, -0.8);
    return {
        {"twist-keeps-the-radius",
         {"COR-22", "COR-21"},
         scene(still, half_turn, two_to_one),
         {{"positions", turned}, {"normals", turned}}},
        {"zero-dot-product-keeps-its-sign",
         {"COR-21"},
         scene(still, {{0, -1, 0, 0}}, two_to_one),
         {{"positions", glm::vec3(0.6, 0, 0.8)}}},
        {"opposite-quaternions",
         {"COR-21"},
         scene({{0, 0.6, 0, 0.8}}, {{0, -0.6, 0, -0.8}}, two_joints(0, 1, 32768)),
         {{"positions", glm::vec3(0.28, 0, -0.96)}}},
        {"scale-reaches-the-offset",
         {"COR-22"},
         scene({.stretch = glm::dmat3(2.0)}, {.stretch = glm::dmat3(2.0)}, two_to_one),
         {{"positions", glm::vec3(2, 0, 0)}}},
        {"zero-offset",
         {"COR-23"},
         edited(lone_vertex({still, half_turn}, two_to_one), [](skin_scene& s) { s.offsets = {{}}; })
             .request(sheared),
         {{"positions", glm::vec3(1.0 / 3, 0, 0)}, {"normals", turned}}},
        {"collapsed-bone-stays-linear",
         {"COR-24", "COR-17"},
         scene(still, {{0, 1, 0, 0}, glm::dmat3(0.0)}, two_to_one),
         {{"positions", glm::vec3(2.0 / 3, 0, 0)}, {"normals", glm::vec3(1, 0, 0)}}},
        {"mixed-mirrors-stay-linear",
         {"COR-24", "COR-17"},
         scene(still, {{0, 1, 0, 0}, mirror}, two_to_one),
         {{"positions", glm::vec3(1.0 / 3, 0, 0)}}},
        {"mirror-flips-handedness",
         {"COR-25", "COR-24"},
         scene({.stretch = mirror}, {{0, 1, 0, 0}, mirror}, two_to_one),
         {{"positions", turned}, {"tangents", glm::vec4(0, 1, 0, -1)}}},
        {"hidden-vertex",
         {"COR-24", "COR-25"},
         scene({.stretch = glm::dmat3(0.0), .translation = {1, 2, 3}}, still, two_joints(0, 1, 65535)),
         {{"positions", glm::vec3(1, 2, 3)}, {"normals", glm::vec3(0)}, {"tangents", glm::vec4(0, 0, 0, 1)}}},
    };
}

/// A vertex between each of these bones and each of an ordinary one, a mirrored one and itself turned, both
/// ways round.
skin_scene beside_each_kind(const std::vector<glm::dmat3>& stretches) {
    generator random(306);
    std::vector<glm::dmat3> all{glm::dmat3(1.0), scaling(1, 1, -1)};
    for (const glm::dmat3& stretch : stretches) all.insert(all.end(), 2, stretch);
    skin_scene scene = scattered(random, posed_bones(random, all.size(), all), 5 * stretches.size());
    for (std::size_t v = 0; v < scene.weights.size(); ++v) {
        const auto own = static_cast<std::uint8_t>(2 + v / 5 * 2);
        const auto other = static_cast<std::uint8_t>(v % 5 < 4 ? v % 5 % 2 : own + 1U);
        scene.weights[v] = two_joints(own, other, v % 5 < 2 ? 25000 : 40000);
        scene.tangents[v].w = 9 * scene.positions[v].x;
    }
    return scene;
}

/// Every set of weighted slots on ordinary bones, and again on bones of both kinds, which stay linear.
skin_scene slots_with_gaps() {
    generator random(308);
    const glm::dmat3 identity(1.0), mirror = scaling(1, 1, -1);
    skin_scene scene = scattered(random, posed_bones(random, 4, {identity}), 15);
    scene.weights = every_set_of_slots(4);
    scene.previous = posed_bones(random, 4, {identity, mirror, scaling(1, 0, 1), identity});
    const double nan = std::numeric_limits<double>::quiet_NaN();
    scene.bones.push_back({glm::dvec4(nan), glm::dmat3(nan), glm::dvec3(nan)});
    scene.previous.push_back(scene.bones.back());
    return scene;
}

/// Vertices between a bone and ones that are turned from it by less and less.
skin_scene slight_bends() {
    generator random(309);
    std::vector<exact_bone> bones(1);
    for (double half = 0.1; bones.size() < 11; half /= 2)
        bones.push_back({glm::dvec4(0.6 * half, 0, 0.8 * half, 1) / std::sqrt(1 + half * half)});
    skin_scene scene = scattered(random, bones, 10);
    for (std::uint8_t v = 0; v < 10; ++v) {
        scene.weights[v] = two_joints(0, static_cast<std::uint8_t>(v + 1), 35000);
        scene.offsets[v] = {0, 1, 0, 200};
        scene.positions[v] = {0, -1, 0};
    }
    return scene;
}

/// Every threshold and tie of COR-17, COR-21 and COR-25, from both sides.
std::vector<test_case> limit_cases(bool sheared) {
    std::vector<test_case> cases;
    const auto add = [&](const std::string& name, std::vector<std::string> requirements,
                         const skin_scene& scene, bool generated = false) {
        cases.push_back({name, std::move(requirements), scene.request(sheared), {}, generated});
    };
    // Bone 2 agrees with bones 0 and 1, which disagree with each other.
    const std::vector<exact_bone> fan{{{0, 0.96, 0, 0.28}}, {{0, -0.96, 0, 0.28}}, {}};
    add("the-first-slot-leads", {"COR-21"}, lone_vertex(fan, {{0, 1, 2, 0}, {1, 25534, 40000}}));
    add("the-first-weighted-slot-leads", {"COR-21"}, lone_vertex(fan, {{2, 0, 2, 1}, {0, 10000, 30000}}));
    for (const double dot : {-2e-6, 2e-6}) {
        add(dot < 0 ? "dot-product-just-below-zero" : "dot-product-just-above-zero", {"COR-21"},
            lone_vertex({{}, {{0, 1, 0, dot}}}, two_joints(0, 1, 43690)));
    }

    std::vector<glm::dmat3> signs, thin;
    for (int n = 0; n < 27; ++n) {
        const glm::ivec3 sign = glm::ivec3(n, n / 3, n / 9) % 3 - 1;
        signs.push_back(scaling(sign.x, sign.y, sign.z));
    }
    for (const double least : {1e-30, -1e-30}) {
        thin.insert(thin.end(), {scaling(least, 1, 1), scaling(1, least, 1), scaling(1, 1, least),
                                 scaling(1e-30, 1e-30, least)});
    }
    add("scales-minus-minus-plus-are-collapsed", {"COR-17", "COR-24"},
        beside_each_kind({scaling(-1, -1, 1)}));
    add("least-scale-is-not-collapsed", {"COR-17", "COR-24"}, beside_each_kind({thin[0], thin[6]}));
    add("every-sign-of-each-scale", {"COR-17", "COR-24"}, beside_each_kind(signs), true);
    add("least-of-each-scale", {"COR-17", "COR-24"}, beside_each_kind(thin), true);

    generator random(307);
    const glm::dmat3 identity(1.0);
    for (std::uint32_t rule = 0; rule < 3; ++rule) {
        const auto under = [&](const std::vector<glm::dmat3>& stretches) {
            return edited(scattered(random, posed_bones(random, 5, stretches), 9),
                          [&](skin_scene& s) { s.normal_rule = rule; });
        };
        const std::string suffix = "-rule-" + std::to_string(rule);
        add("scale-1e-8" + suffix, {"COR-25"}, under({scaling(1e-8, 2e-8, -1e-8)}), true);
        add("scale-1e8" + suffix, {"COR-25"}, under({scaling(1e8, 2e8, 1e8)}), true);
        for (std::uint32_t streams = 0; streams < 8; ++streams) {
            skin_scene some = under({identity, scaling(1.5, 0.7, 1)});
            if ((streams & 1) == 0) some.normals = {};
            if ((streams & 2) == 0) some.tangents = {};
            if ((streams & 4) != 0) some.previous = posed_bones(random, 5, {identity});
            add("streams-" + std::to_string(streams) + suffix, {"COR-27", "COR-25"}, some, true);
        }
    }
    const std::vector<glm::dmat3> barely{scaling(1.0007, 1, 1), scaling(1, 0.9993, 1), scaling(3, 3, 3.0021)};
    add("per-joint-just-past-a-rotation", {"COR-25"},
        edited(beside_each_kind(barely), [](skin_scene& s) { s.normal_rule = 2; }), true);
    add("every-set-of-slots", {"COR-21", "COR-24", "COR-26"}, slots_with_gaps());
    skin_scene collapsed = slots_with_gaps();
    for (exact_bone& bone : collapsed.bones) bone.stretch[1] *= 0.0;
    add("every-set-of-collapsed-slots", {"COR-24"}, collapsed, true);
    add("slight-bends", {"COR-22"}, slight_bends(), true);
    add("standing-still", {"COR-26", "COR-27"},
        edited(slight_bends(), [](skin_scene& s) { s.previous = s.bones; }), true);
    add("offsets-of-every-size", {"COR-22", "COR-2"},
        edited(scattered(random, posed_bones(random, 6, {identity}), 256),
               [](skin_scene& s) {
                   for (std::size_t v = 0; v < 256; ++v) s.offsets[v].scale = static_cast<std::uint8_t>(v);
               }),
        true);
    add("bones-share-a-rotation", {"COR-22"},
        edited(scattered(random, posed_bones(random, 4, {identity, identity, scaling(1.5, 0.7, 1)}), 9),
               [](skin_scene& s) {
                   for (exact_bone& bone : s.bones) bone.rotation = s.bones[0].rotation;
               }),
        true);
    if (!sheared) {
        add("padding-is-not-read", {"COR-15"}, lone_vertex(fan, two_joints(0, 2, 40000)));
        auto stored = stored_bones(fan, false);
        for (std::size_t bone = 0; bone < fan.size(); ++bone)
            stored[12 * bone + 7] = stored[12 * bone + 11] = -7;
        cases.back().inputs.set("bones", stored);
    }
    return cases;
}

}  // namespace

std::vector<test_case> skin_cases(bool sheared) {
    generator random(304);
    auto cases = worked_skin_cases(sheared);
    const auto add = [&](const char* name, std::vector<std::string> requirements, const skin_scene& scene) {
        cases.push_back({name, std::move(requirements), scene.request(sheared)});
    };
    const auto under = [&](const std::vector<glm::dmat3>& stretches) {
        return scattered(random, posed_bones(random, 6, stretches));
    };
    const auto transposing = [](skin_scene& s) { s.normal_rule = 1; };
    const glm::dmat3 identity(1.0), mirror = scaling(1, 1, -1);
    const double nan = std::numeric_limits<double>::quiet_NaN();
    const exact_bone poison{glm::dvec4(nan), glm::dmat3(nan), glm::dvec3(nan)};

    add("bind-pose", {"COR-22"}, scattered(random, std::vector<exact_bone>(4)));
    add("rigid-bones", {"COR-22", "COR-21", sheared ? "COR-16" : "COR-15"}, under({identity}));
    // Slot 2 agrees with slot 0, but neither with slot 1 nor with the sum so far.
    add("signs-follow-the-leader", {"COR-21"},
        lone_vertex({{{0, 0.96, 0, 0.28}}, {{0, -0.96, 0, 0.28}}, {}},
                    {{2, 0, 1, 2}, {25000, 24000, 16535}}));
    add("slot-0-without-weight", {"COR-21"}, edited(under({identity}), [&](skin_scene& s) {
            s.bones.push_back(poison);
            s.weights[2] = {{6, 1, 2, 3}, {0, 30000, 20000}};
            s.weights[9] = {{6, 200, 2, 3}, {0, 0, 30000}};
            s.weights[18] = {{6, 6, 255, 4}, {0, 0, 0}};
        }));
    add("unweighted-slots-are-not-read", {"COR-24", "COR-21"},
        lone_vertex({{}, {{0, 0.6, 0, 0.8}}, {.stretch = glm::dmat3(0.0)}, poison},
                    {{0, 1, 2, 3}, {40000, 25535, 0}}));
    add("lightest-weight-on-a-collapsed-bone", {"COR-24"},
        lone_vertex({{}, {{0, 0.8, 0, 0.6}}, {.stretch = glm::dmat3(0.0)}},
                    {{0, 1, 2, 0}, {40000, 25534, 1}}));
    add("scale-100", {"COR-22"}, under({identity * 100.0}));
    const std::vector<glm::dmat3> uneven{scaling(1.5, 0.7, 1), scaling(0.6, 1.2, 2), identity};
    add("uneven-scales", {"COR-22", "COR-25"}, under(uneven));
    add("inverse-transpose", {"COR-25"}, edited(under(uneven), transposing));
    add("all-mirrored", {"COR-25", "COR-24"}, edited(under({mirror, scaling(2, 1, -0.5)}), transposing));
    add("every-kind", {"COR-24", "COR-17"},
        under({identity, identity, mirror, mirror, scaling(1, 0, 1), scaling(-1, 1, 1)}));
    if (sheared) {
        const std::vector<glm::dmat3> shears{{1, 0.3, 0.1, 0.3, 1.2, -0.2, 0.1, -0.2, 0.8},
                                             {0.9, -0.1, 0.3, -0.1, 1, 0, 0.3, 0, 1.4}};
        add("shears", {"COR-22", "COR-16"}, under(shears));
        add("mirrored-shears", {"COR-16", "COR-25"},
            edited(under({mirror * shears[0], mirror * shears[1]}), transposing));
    }
    add("previous-frame", {"COR-26"}, edited(under({identity}), [&](skin_scene& s) {
            s.previous = posed_bones(random, 6, {identity, identity, identity, mirror});
        }));
    add("positions-only", {"COR-22"}, edited(under({identity}), [](skin_scene& s) {
            s.normals.clear();
            s.tangents.clear();
        }));
    add("zero-normal", {"COR-25"}, edited(under({identity}), [](skin_scene& s) {
            s.normals[3] = glm::vec3(0);
            s.tangents[4] = {0, 0, 0, -1};
        }));
    add("no-vertices", {"COR-22"}, {std::vector<exact_bone>(1)});
    add("offsets-too-few", {"COR-22"},
        edited(under({identity}), [](skin_scene& s) { s.offsets.pop_back(); }));
    add("previous-bones-too-few", {"COR-26"},
        edited(under({identity}), [](skin_scene& s) { s.previous.resize(5); }));
    add("joint-outside-the-bones", {"COR-22"}, edited(under({identity}), [](skin_scene& s) {
            s.weights[17] = {{0, 1, 2, 6}, {30000, 20000, 15534}};
        }));

    auto large = scattered(random, posed_bones(random, 256, uneven), 1301);
    large.previous = posed_bones(random, 256, uneven);
    add("several-batches", {"COR-27", "COR-22", "COR-26"}, large);
    cases.back().generated = true;

    const auto by_default = [](skin_scene& s) { s.normal_rule = 2; };
    add("per-joint-under-rotations", {"COR-25"},
        edited(under({identity, identity * 3.0, scaling(1, 1.0001, 0.9999)}), by_default));
    add("per-joint-under-sliders", {"COR-25"},
        edited(under({scaling(1, 1.002, 1), uneven[0], uneven[1], mirror}), by_default));
    if (sheared) {
        const auto leaning = [](double by) { return glm::dmat3(1, by, 0, by, 1, 0, 0, 0, 1); };
        add("slight-shears", {"COR-22", "COR-25"},
            edited(under({leaning(1e-6), leaning(1e-4), leaning(2e-3)}), by_default));
    }
    add("normals-too-many", {"COR-25"},
        edited(lone_vertex({{}}, {}), [](skin_scene& s) { s.normals.resize(2, s.normals[0]); }));
    add("tangents-too-many", {"COR-25"},
        edited(lone_vertex({{}}, {}), [](skin_scene& s) { s.tangents.resize(2, s.tangents[0]); }));
    add("sizes-before-joints", {"COR-22"},
        edited(lone_vertex({}, {}), [](skin_scene& s) { s.offsets.resize(2); }));
    append(cases, limit_cases(sheared));
    return cases;
}

std::vector<test_case> skin_run_cases(bool sheared) {
    auto cases = worked_cases_as_runs(worked_skin_cases(sheared), "COR-28");
    const auto add_vertex = [&](const char* name, const std::vector<exact_bone>& bones,
                                const weights_oracle::slots& vertex) {
        cases.push_back({name,
                         {"COR-28"},
                         with_runs(lone_vertex(bones, {}).request(sheared),
                                   {weights_oracle::write_runs({{false, {vertex}}}), {}})});
    };
    // Bone 2 agrees with bones 0 and 1, which disagree with each other.
    const std::vector<exact_bone> fan{
        {{0, 0.96, 0, 0.28}}, {{0, -0.96, 0, 0.28}}, {}, {.stretch = glm::dmat3(0.0)}};
    add_vertex("the-heaviest-leads", fan, {{0, 24000}, {1, 16535}, {2, 25000}});
    add_vertex("the-first-of-equals-leads", fan, {{0, 25000}, {1, 15535}, {2, 25000}});
    add_vertex("the-heaviest-by-one-unit-leads", fan, {{0, 25000}, {1, 15534}, {2, 25001}});
    add_vertex("the-first-of-equals-in-five-leads", fan,
               {{1, 5535}, {2, 25000}, {1, 5000}, {1, 5000}, {0, 25000}});
    add_vertex("the-fourth-of-equals-does-not-lead", fan, {{1, 7535}, {1, 8000}, {2, 25000}, {0, 25000}});
    add_vertex("the-fourth-slot-leads", fan, {{1, 7535}, {1, 8000}, {0, 24999}, {2, 25001}});
    add_vertex("the-second-slot-leads", fan, {{0, 24999}, {2, 25001}, {1, 15535}});
    add_vertex("the-sixth-slot-leads", fan,
               {{0, 10000}, {1, 10000}, {0, 10000}, {1, 10000}, {0, 10000}, {2, 15535}});
    add_vertex("collapsed-bone-without-weight", fan, {{3, 0}, {0, 25535}, {3, 0}, {2, 40000}});
    add_vertex("collapsed-bone-in-the-fifth-slot", fan,
               {{0, 10000}, {2, 35534}, {0, 10000}, {2, 10000}, {3, 1}});
    add_vertex("joint-outside-the-bones", fan, {{0, 65535}, {4, 0}});
    add_vertex("offsets-differ-in-size", fan, {{0, 65535}});
    cases.back().inputs.set("offsets", bytes(8));
    cases.push_back({"broken-table-comes-before-sizes", {"SKIN-14"}, cases.back().inputs});
    cases.back().inputs.set("runs", weights_oracle::words{1, 0, 0});

    generator random(305);
    const glm::dmat3 identity(1.0),
        slider = sheared ? glm::dmat3(1, 0.3, 0.1, 0.3, 1.2, -0.2, 0.1, -0.2, 0.8) : scaling(1.5, 0.7, 1);
    for (const run_sample& sample : run_samples()) {
        // Its bones alone would be 4 MB.
        if (sheared && sample.joints > head_joints) continue;
        const auto add = [&](const char* suffix, const skin_scene& scene) {
            cases.push_back({sample.name + suffix,
                             {sample.meshes.empty() ? "COR-28" : "COR-29", sample.requirement},
                             with_runs(scene.request(sheared), {sample.stored, {}}, sample.meshes),
                             {},
                             sample.generated});
        };
        skin_scene scene =
            scattered(random, posed_bones(random, sample.joints, {identity, slider}), sample.inputs);
        scene.normal_rule = 2;
        if (sample.joints <= head_joints && sample.requirement != "WEIGHTS-22") {
            scene.previous = posed_bones(random, sample.joints, {identity});
            scene.previous[7].stretch = scaling(1, 1, -1);
        }
        if (sample.joints > head_joints) scene.bones.back().stretch = scaling(1, 1, -1);
        add("", scene);
        if (!sample.generated || sample.joints >= head_joints) continue;

        // The usual streams, for which ports have loops of their own.
        scene.tangents = {};
        scene.bones = std::exchange(scene.previous, {});
        add("-normals-only", scene);
    }

    for (test_case& one : limit_cases(sheared)) {
        std::vector<weights_oracle::plain_run> runs;
        for (const packed_weights& record : one.inputs.get<packed_weights>("weights")) {
            weights_oracle::slots vertex = weights_oracle::weighted_slots(record);
            std::ranges::reverse(vertex);
            runs.push_back({runs.size() % 2 == 1, {vertex}});
        }
        if (one.name.ends_with("-leads")) continue;
        one.requirements.emplace_back("COR-28");
        cases.push_back({one.name,
                         one.requirements,
                         with_runs(one.inputs, {weights_oracle::write_runs(runs), {}}),
                         {},
                         true});
    }
    return cases;
}

std::vector<test_case> skin_model_cases(const character& who, bool sheared, bool from_runs) {
    // The library's bake only supplies realistic inputs here; `cor.bake` is where it is judged.
    const auto baked = value_or_throw(bake_cor_offsets(bake_parts(who)), who.name + ": ");
    const auto poses = sample_poses(who, 2);
    std::vector<test_case> cases;
    for (const mesh& part : who.meshes) {
        if (!part.skinned) continue;
        skin_scene scene{
            {}, {}, part.weights, baked.offsets[cases.size()], part.positions, part.normals, part.tangents,
            2};
        for (const glm::dmat4& m : exact_palette(part, poses.back().nodes))
            scene.bones.push_back(exact_decomposition(m));
        for (const glm::dmat4& m : exact_palette(part, poses.front().nodes))
            scene.previous.push_back(exact_decomposition(m));
        cases.push_back(
            {"mesh-" + std::to_string(cases.size()), {"COR-22", "COR-25", "COR-26"}, scene.request(sheared)});
        if (from_runs) cases.back().inputs = with_runs(cases.back().inputs, runs_of(part));
    }
    return cases;
}

}  // namespace rigcoat::conformance::cor
