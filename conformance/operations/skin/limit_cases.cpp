#include <algorithm>
#include <limits>

#include "operations/skin/cases.hpp"
#include "operations/skin/scene.hpp"
#include "operations/sweep.hpp"
#include "operations/weights/run_samples.hpp"

namespace rigcoat::conformance::skin_cases {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

constexpr std::pair<const char*, normal_rule> every_rule[] = {
    {"blended", normal_rule::blended},
    {"inverse-transpose", normal_rule::inverse_transpose},
    {"per-joint", normal_rule::per_joint}};

/// A vertex on each joint alone. With `paired`, each has a third of its weight on the joint before.
scene on_each_joint(const rows& palette, normal_rule rule, bool paired = false) {
    scene made = random_scene(46, palette.size(), rule);
    made.palette = palette;
    made.previous = {};
    for (std::size_t i = 0; i < palette.size(); ++i) {
        const auto own = static_cast<std::uint8_t>(i), before = static_cast<std::uint8_t>(i / 2 * 2);
        made.weights[i] = record_of({own, paired ? before : own, own, own}, {43690, 21845, 0});
        made.tangents[i].w = made.positions[i].x;
    }
    return made;
}

/// Directions from far too short to keep, to the shortest that must be kept, to very long.
scene short_directions(normal_rule rule) {
    scene made = on_each_joint(rows(7, transform(glm::vec3(1))), rule);
    const f32s lengths{0x1p-70F, 0x1.ep-62F, 0x1.1p-59F, 0x1p-40F, 1e-4F, 1e18F};
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        made.normals[i] = glm::vec3(0.36F, -0.48F, 0.8F) * lengths[i];
        made.tangents[i] = {glm::vec3(-0.8F, 0.36F, 0.48F) * lengths[i], 1};
    }
    // Two of its squares are subnormal, and still count.
    made.normals[6] = {0x1.ep-64F, 0x1.1p-59F, -0x1.ep-64F};
    made.tangents[6] = {made.normals[6], 1};
    return made;
}

/// SKIN-6 goes by a direction's length after its joint: the first is too short only before it, and the
/// second only after.
scene rescaled_directions(normal_rule rule) {
    scene made = on_each_joint({transform(glm::vec3(0x1p20F)), transform(glm::vec3(0x1p-20F))}, rule);
    for (std::size_t i = 0; i < 2; ++i) {
        made.normals[i] = glm::vec3(0.36F, -0.48F, 0.8F) * (i == 0 ? 0x1p-70F : 0x1p-50F);
        made.tangents[i] = {made.normals[i], 1};
    }
    return made;
}

/// Joints of every scale that the rules allow, of both handednesses, and those with no volume.
rows extreme_joints() {
    rows palette;
    for (const float scale : {1e-8F, 1e-5F, 1e4F, 1e9F}) {
        palette.push_back(transform(glm::vec3(0.5F, 0.7F, 0.6F) * scale));
        palette.push_back(transform(glm::vec3(0.5F, -0.7F, 0.6F) * scale));
    }
    for (const glm::vec3 scale : {glm::vec3(-1, -1, 1), glm::vec3(-1, -1, -1), glm::vec3(0, 1, 2),
                                  glm::vec3(-1, 0, 2), glm::vec3(1, -2, 0), glm::vec3(1, 2, -1e-12F)})
        palette.push_back(transform(scale, {3000.25F, -1e6F, 1e-6F}));
    return palette;
}

/// Pairs of a plain joint, and one whose size of SKIN-11 is just above or below one of its floors.
rows floored_joints() {
    rows palette;
    for (const float thin : {4e-4F, 1e-3F, -1e-6F}) {
        for (const glm::vec3 scale :
             {glm::vec3(thin, 1, 1), glm::vec3(0.8F, thin, 1.2F), glm::vec3(1.2F, 0.8F, thin)}) {
            palette.push_back(transform(glm::vec3(8)));
            palette.push_back(transform(scale));
        }
    }
    for (const float scale : {0x1p-28F, 0x1.4p-30F, 0x1.8p-31F, 0x1p-32F}) {
        palette.push_back(transform(glm::vec3(0x1p-29F)));
        palette.push_back(transform(glm::vec3(-1, -1, 1) * scale));
    }
    return palette;
}

/// A vertex with unit directions on each joint that is almost plain. The last frame's are a hair away.
scene nearly_plain_joints(normal_rule rule) {
    scene made = on_each_joint(from_bytes<matrix_rows>(to_bytes(sweeps::nearly_plain_placements())), rule);
    std::ranges::fill(made.normals, glm::vec3(0.64F, -0.6F, 0.48F));
    std::ranges::fill(made.tangents, glm::vec4(0.48F, 0.8F, 0.36F, 1));
    made.previous = made.palette;
    for (matrix_rows& joint : made.previous) joint.rows[1][3] += 5e-5F;
    return made;
}

/// Positions alone, for `count` vertices and a palette of `joints`, of which the first and last 20 are not
/// zero.
scene bare_crowd(std::size_t count, std::size_t joints) {
    scene made = random_scene(47, count, normal_rule::per_joint, 1, 20);
    made.palette.resize(joints - 20);
    made.palette.insert(made.palette.end(), made.previous.begin(), made.previous.end());
    return {made.weights, made.positions, {}, {}, made.palette};
}

}  // namespace

std::vector<test_case> linear_limits() {
    std::vector<test_case> cases;
    for (const auto& [name, rule] : every_rule) {
        const char* own = rule == normal_rule::blended     ? "SKIN-3"
                          : rule == normal_rule::per_joint ? "SKIN-11"
                                                           : "SKIN-4";
        cases.push_back(
            {std::string("short-directions-") + name, {"SKIN-6"}, short_directions(rule).inputs()});
        cases.push_back(
            {std::string("rescaled-directions-") + name, {"SKIN-6"}, rescaled_directions(rule).inputs()});
        cases.push_back({std::string("extreme-joints-") + name,
                         {own, "SKIN-5", "SKIN-6"},
                         on_each_joint(extreme_joints(), rule).inputs()});
        cases.push_back({std::string("nearly-plain-joints-") + name,
                         {own, "SKIN-2", "SKIN-5"},
                         nearly_plain_joints(rule).inputs(),
                         {},
                         true});
        // Passes have loops of their own for normals alone, which must take several turns.
        scene usual = random_scene(55, 300, rule);
        usual.tangents = {};
        usual.previous = {};
        cases.push_back(
            {std::string("long-mesh-normals-only-") + name, {own, "SKIN-10"}, usual.inputs(), {}, true});
        // Eight in a row, since the shaders' vertex stage answers for every eighth vertex.
        scene sets = random_scene(56, 120, rule, 1, 4);
        const std::vector<packed_weights> records = every_set_of_slots(4);
        for (std::size_t v = 0; v < 120; ++v) sets.weights[v] = records[v / 8];
        sets.palette.push_back(transform(glm::vec3(nan)));
        sets.previous.push_back(sets.palette.back());
        cases.push_back({std::string("every-set-of-slots-") + name, {"SKIN-1"}, sets.inputs(), {}, true});
        for (std::uint32_t streams = 0; streams < 7; ++streams) {
            scene some = random_scene(48 + streams, 5, rule);
            if ((streams & 1) == 0) some.normals = {};
            if ((streams & 2) == 0) some.tangents = {};
            if ((streams & 4) == 0) some.previous = {};
            cases.push_back({"streams-" + std::to_string(streams) + "-" + name,
                             {own, "SKIN-10"},
                             some.inputs(),
                             {},
                             true});
        }
    }
    cases.push_back({"either-side-of-the-floors",
                     {"SKIN-11", "SKIN-12"},
                     on_each_joint(floored_joints(), normal_rule::per_joint, true).inputs()});

    const rows one{transform(glm::vec3(1))};
    const scene lone_slots{{{{0, 1, 1, 1}, {65535, 0, 0}},
                            {{1, 0, 1, 1}, {0, 65535, 0}},
                            {{1, 1, 0, 1}, {0, 0, 65535}},
                            {{1, 1, 1, 0}, {0, 0, 0}}},
                           std::vector(4, glm::vec3(1, 2, 3)),
                           {},
                           {},
                           {one[0], transform(glm::vec3(nan))}};
    cases.push_back({"each-slot-alone-among-nan", {"SKIN-1"}, lone_slots.inputs()});
    scene still = random_scene(57, 5, normal_rule::per_joint);
    still.previous = still.palette;
    cases.push_back({"standing-still", {"SKIN-10"}, still.inputs(), {}, true});
    scene scaled = random_scene(58, 4, normal_rule::per_joint);
    for (std::size_t v = 0; v < 4; ++v)
        scaled.tangents[v].w = std::array{1.001F, -3.3F, 70000.0F, 1e-9F}.at(v);
    cases.push_back({"tangent-w-of-any-size", {"SKIN-5"}, scaled.inputs(), {}, true});
    cases.push_back({"tangents-differ-in-size",
                     {"SKIN-8"},
                     scene{.tangents = {{1, 0, 0, 1}, {1, 0, 0, 1}}, .palette = one}.inputs()});
    cases.push_back({"too-few-positions", {"SKIN-8"}, scene{.positions = {}, .palette = one}.inputs()});
    cases.push_back(
        {"previous-palette-too-long", {"SKIN-8"}, scene{.palette = one, .previous = rows(2)}.inputs()});
    cases.push_back({"sizes-before-joints", {"SKIN-8"}, scene{.positions = {}}.inputs()});
    return cases;
}

std::vector<test_case> run_limits() {
    std::vector<test_case> cases;
    for (const test_case& one : linear_limits()) {
        if (!one.name.starts_with("streams-") && !one.name.starts_with("nearly-") &&
            !one.name.starts_with("tangent-w-") && one.name != "standing-still")
            continue;
        std::vector<weights_oracle::plain_run> runs;
        for (const packed_weights& record : one.inputs.get<packed_weights>("weights"))
            runs.push_back({runs.size() % 2 == 1, {weights_oracle::weighted_slots(record)}});
        cases.push_back({one.name,
                         {"SKIN-16", "SKIN-13"},
                         with_runs(one.inputs, {weights_oracle::write_runs(runs), {}}),
                         {},
                         true});
    }

    const scene uneven{.palette = rows(1), .previous = rows(2)};
    cases.push_back({"first-run-starts-at-65536",
                     {"SKIN-14", "WEIGHTS-22"},
                     with_runs(uneven.inputs(), {{1, 65536, 10 << 5, 1, 11 << 5, 0}, {}})});
    for (const std::uint32_t bit : {16U, 24U, 31U}) {
        cases.push_back({"run-count-with-bit-" + std::to_string(bit),
                         {"SKIN-14", "WEIGHTS-22"},
                         with_runs(uneven.inputs(), {{1U | 1U << bit, 0, 10 << 5, 1, 11 << 5, 0}, {}}),
                         {},
                         true});
    }

    // The second mesh's first word, input, output and joint are all past 16 bits.
    weights_oracle::words stored = runs_past_16_bits(20);
    const auto vertices = static_cast<std::uint32_t>(weights_oracle::count_vertices(stored).value_or(0));
    const weights_oracle::words second = weights_oracle::write_runs({{false, {{{3, 30000}, {19, 35535}}}}});
    stored.resize(170001);
    stored.insert(stored.end(), second.begin(), second.end());
    cases.push_back(
        {"places-past-16-bits",
         {"SKIN-15"},
         with_runs(bare_crowd(vertices + 1, 65560).inputs(), {stored, {}},
                   {{170001, static_cast<std::uint32_t>(second.size()), vertices, vertices, 65540},
                    {0, 170000, 0, 0, 0}}),
         {},
         true});

    // Seventeen avatars wear one mesh, so that only the last one's first output is past 16 bits.
    weights_oracle::plain_run shared{true, {}};
    for (std::uint32_t v = 0; v < 4097; ++v) shared.vertices.push_back({{v % 3, 65535}});
    const weights_oracle::words worn = weights_oracle::write_runs({shared});
    std::vector<std::array<std::uint32_t, 5>> wearers;
    for (std::uint32_t n = 0; n < 17; ++n)
        wearers.push_back({0, static_cast<std::uint32_t>(worn.size()), 0, 4097 * n, n});
    cases.push_back({"outputs-past-16-bits",
                     {"SKIN-15"},
                     with_runs(bare_crowd(4097, 40).inputs(), {worn, {}}, wearers),
                     {},
                     true});
    return cases;
}

test_case crowd_past_16_bits() {
    buffers inputs = bare_crowd(65545, 65560).inputs();
    inputs.set("batches", std::vector<skin_batch>{{65541, 65541, 4, 65540}, {1, 5, 65536, 0}, {0, 0, 5, 0}});
    return {"places-past-16-bits", {"SKIN-9"}, inputs, {}, true};
}

}  // namespace rigcoat::conformance::skin_cases
