#include <cmath>
#include <limits>
#include <utility>

#include <rigcoat/cor/bake.hpp>

#include "characters/pose.hpp"
#include "characters/scenes/cor.hpp"
#include "operations/cor/surface.hpp"
#include "operations/weights/run_samples.hpp"
#include "operations/weights/samples.hpp"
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
        scene.previous = posed_bones(random, sample.joints, {identity});
        scene.previous[7].stretch = scaling(1, 1, -1);
        add("", scene);
        if (!sample.generated || sample.joints == head_joints) continue;

        // The usual streams, for which ports have loops of their own.
        scene.tangents = {};
        scene.bones = std::exchange(scene.previous, {});
        add("-normals-only", scene);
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
