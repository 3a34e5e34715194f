#include "operations/weights/run_samples.hpp"

#include <algorithm>
#include <cmath>

namespace rigcoat::conformance {
namespace {

using weights_oracle::plain_run;
using weights_oracle::slots;

/// Random weights, none of them zero, on these joints.
slots weigh(generator& random, const std::vector<std::uint32_t>& joints) {
    weights_oracle::masses list;
    for (const std::uint32_t joint : joints) list.push_back({joint, 1 + random.below(1000)});
    return weights_oracle::encode({.list = list}, {}, 16).by_key;
}

std::vector<std::uint32_t> distinct_joints(generator& random, std::size_t count, std::uint32_t joints) {
    std::vector<std::uint32_t> set;
    while (set.size() < count) {
        const std::uint32_t joint = random.below(joints);
        if (std::ranges::count(set, joint) == 0) set.push_back(joint);
    }
    return set;
}

plain_run random_run(generator& random, bool loose, std::size_t influences, std::size_t vertices) {
    plain_run run{loose, {}};
    const auto shared = distinct_joints(random, influences, 20);
    for (std::size_t i = 0; i < vertices; ++i)
        run.vertices.push_back(weigh(random, loose ? distinct_joints(random, influences, 20) : shared));
    return run;
}

/// Weights that are often zero or saturate, on joints in no order that may repeat.
plain_run raw_run(generator& random, bool loose, std::size_t influences) {
    constexpr std::uint32_t ranges[] = {1, 1, 16384, 65536};
    plain_run run{loose, std::vector(5, slots(influences))};
    for (slots& vertex : run.vertices) {
        for (weights_oracle::slot& each : vertex)
            each = {random.below(20), random.below(ranges[random.below(4)])};
    }
    return run;
}

run_sample sample_of(const char* name, const char* requirement, const std::vector<plain_run>& runs) {
    run_sample sample{name, requirement, weights_oracle::write_runs(runs)};
    for (const plain_run& run : runs) sample.inputs += run.vertices.size();
    return sample;
}

/// Two to six slots, of which each in turn has one unit of weight and the next has the rest.
std::vector<plain_run> single_units() {
    std::vector<plain_run> runs;
    for (std::uint32_t n = 2; n <= 6; ++n) {
        plain_run& run = runs.emplace_back(plain_run{n == 3 || n == 6, {}});
        for (std::uint32_t light = 0; light < n; ++light) {
            slots& vertex = run.vertices.emplace_back();
            for (std::uint32_t k = 0; k < n; ++k)
                vertex.push_back({(k + n) % 4 * 19 / 3, k == light             ? 1U
                                                        : k == (light + 1) % n ? 65534U
                                                                               : 0U});
        }
    }
    return runs;
}

/// Runs of both kinds with three to six slots, in which each stored weight in turn asks for more than is
/// left.
std::vector<plain_run> saturating() {
    std::vector<plain_run> runs;
    for (std::uint32_t n = 6; n < 14; ++n) {
        plain_run& run = runs.emplace_back(plain_run{n % 2 == 1, {}});
        for (std::uint32_t greedy = 1; greedy + 1 < n / 2; ++greedy) {
            slots& vertex = run.vertices.emplace_back();
            for (std::uint32_t k = 0; k < n / 2; ++k)
                vertex.push_back({3 * k + 1, k == greedy ? 60000U : 9000U});
        }
    }
    return runs;
}

/// Every slot of every kind of run on joints that need all 16 bits.
run_sample wide_joints() {
    generator random(59);
    std::vector<plain_run> runs;
    for (const bool loose : {false, true}) {
        runs.push_back({loose, {weigh(random, {65535, 32768, 49153, 40002})}});
        runs.push_back({loose, {weigh(random, {32769, 65534, 33000, 50001, 60000, 32767})}});
        runs.push_back({loose, {{{32768, 30000}, {65535, 0}, {65534, 35535}, {65535, 0}}}});
    }
    run_sample sample = sample_of("joints-of-16-bits", "WEIGHTS-21", runs);
    sample.joints = 65536;
    sample.generated = true;
    return sample;
}

/// More runs than 12 bits can count.
run_sample many_runs() {
    generator random(60);
    std::vector<plain_run> runs(4200);
    for (plain_run& run : runs) run = random_run(random, false, 1, 1);
    run_sample sample = sample_of("many-runs", "WEIGHTS-21", runs);
    sample.generated = true;
    return sample;
}

/// Three avatars wear two meshes. No mesh starts at word 0 or input 0, and no palette at joint 0.
run_sample crowd_of(const char* name, const run_sample& a, const run_sample& b) {
    run_sample crowd{name, "SKIN-15", {7, 7, 7}, 1 + a.inputs + 2 + b.inputs, 3 + 3 * 20};
    crowd.stored.insert(crowd.stored.end(), a.stored.begin(), a.stored.end());
    crowd.stored.insert(crowd.stored.end(), b.stored.begin(), b.stored.end());
    const auto u32 = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
    const std::uint32_t words_a = u32(a.stored.size()), count_a = u32(a.inputs), count_b = u32(b.inputs);
    crowd.meshes = {{3, words_a, 3 + count_b, count_a + count_b, 23},
                    {3 + words_a, u32(b.stored.size()), 1, count_a, 43},
                    {3, words_a, 3 + count_b, 0, 3}};
    return crowd;
}

std::vector<run_sample> malformed_samples(const run_sample& two_runs) {
    std::vector<run_sample> samples;
    const auto add = [&](const char* name, auto change) {
        samples.push_back({name, "WEIGHTS-22", two_runs.stored, two_runs.inputs});
        change(samples.back().stored);
    };
    using weights_oracle::words;
    add("table-cut-short", [](words& w) { w.resize(6); });
    add("table-without-its-count", [](words& w) { w.resize(5); });
    add("table-of-two-words", [](words& w) { w = {0, 0}; });
    add("run-count-wraps", [](words& w) { w[0] += 1U << 31; });
    add("first-run-starts-late", [](words& w) { w[1] = 1; });
    add("run-without-vertices", [](words& w) { w = {2, 0, 14 << 5, 0, 14 << 5, w[5], 15 << 5, 3}; });
    add("run-ends-past-the-mesh", [](words& w) { w[3] = w[5] + 1; });
    add("more-runs-than-vertices", [](words& w) { w[5] = 1; });
    add("a-vertex-for-each-run", [](words& w) { w[5] = 2; });
    add("2-to-the-27-vertices", [](words& w) { w[5] = 1U << 27; });
    add("most-vertices", [](words& w) { w[5] = (1U << 27) - 1; });
    add("values-start-at-2-to-the-26", [](words& w) { w[4] += 1U << 31; });
    add("values-cut-short", [](words& w) { w.pop_back(); });
    return samples;
}

std::vector<run_sample> make_run_samples() {
    generator random(51);
    std::vector<plain_run> shared, loose, raw, lengths;
    for (std::size_t n = 1; n <= 16; ++n) {
        shared.push_back(random_run(random, false, n, n <= 4 ? 9 : 2));
        loose.push_back(random_run(random, true, n, n <= 4 ? 3 : 2));
        if (n <= 6) raw.push_back(raw_run(random, n % 2 == 0, n));
        for (std::size_t vertices = n; vertices < 70; vertices += 16)
            lengths.push_back(random_run(random, vertices % 5 == 0, 1 + random.below(6), vertices));
    }
    lengths.push_back(random_run(random, false, 3, 1100));
    const run_sample little =
        sample_of("", "", {random_run(random, false, 2, 3), random_run(random, true, 3, 2)});
    run_sample every_length = sample_of("runs-of-every-length", "WEIGHTS-21", lengths);
    run_sample large_crowd = crowd_of("crowd-of-long-meshes", little, every_length);
    every_length.generated = large_crowd.generated = true;
    const auto neighbours = random_vertices(random, 6, 4, 6, 20);
    const mesh head = generated_head();

    std::vector<run_sample> samples{
        sample_of("shared-runs-of-1-to-16", "WEIGHTS-21", shared),
        sample_of("loose-runs-of-1-to-16", "WEIGHTS-21", loose),
        sample_of("any-weight-bits", "WEIGHTS-23", raw),
        {"padded-loose-run", "WEIGHTS-23", weights_oracle::order_into_runs(neighbours, true).stored,
         neighbours.size()},
        sample_of("one-unit-in-each-slot", "WEIGHTS-23", single_units()),
        sample_of("each-slot-saturates", "WEIGHTS-23", saturating()),
        wide_joints(),
        sample_of("no-runs", "WEIGHTS-22", {}),
        {"no-words", "WEIGHTS-22", {}},
        every_length,
        {"head-of-713-joints",
         "WEIGHTS-21",
         runs_of(head).stored,
         head.positions.size(),
         head_joints,
         {},
         true},
        crowd_of("crowd", little, sample_of("", "", {raw[4], shared[0], loose[5]})),
        large_crowd,
        many_runs()};
    for (const run_sample& sample : malformed_samples(little)) samples.push_back(sample);
    return samples;
}

}  // namespace

mesh generated_head() {
    // The joints are a grid of 23 by 31, and a vertex follows the 4 by 3 around it.
    constexpr int columns = 56, rows = 76;
    mesh head;
    head.source.per_vertex = 12;
    for (int vertex = 0; vertex < columns * rows; ++vertex) {
        const int column = vertex % columns, row = vertex / columns;
        const double u = 22.0 * column / (columns - 1), v = 30.0 * row / (rows - 1);
        const double x = u / 11 - 1, y = v / 15 - 1, squared = x * x + y * y;
        head.positions.emplace_back(glm::dvec3(0, 1.65, 0) +
                                    glm::dvec3(2 * x, 2 * y, 1 - squared) * (0.1 / (1 + squared)));
        const int left = std::clamp(static_cast<int>(u) - 1, 0, 19),
                  low = std::clamp(static_cast<int>(std::lround(v)) - 1, 0, 28);
        for (int k = 0; k < 12; ++k) {
            const int i = left + k % 4, j = low + k / 4;
            head.source.joints.push_back(static_cast<std::uint16_t>(23 * j + i));
            head.source.values.push_back(
                static_cast<float>(1 / (0.3 + (u - i) * (u - i) + (v - j) * (v - j))));
        }
    }
    return head;
}

slots slots_of(const mesh& part, std::size_t vertex) {
    const source_weights& source = part.source;
    const auto own = [&](const auto& all) {
        return std::span(all).subspan(vertex * source.per_vertex, source.per_vertex);
    };
    const auto joints = own(source.joints);
    const auto values = own(source.values);
    const auto masses =
        weights_oracle::from_floats({joints.begin(), joints.end()}, {values.begin(), values.end()});
    return weights_oracle::encode(masses, part.skeleton, 16).by_key;
}

weights_oracle::ordered_mesh runs_of(const mesh& part) {
    std::vector<slots> vertices(part.source.joints.size() / part.source.per_vertex);
    for (std::size_t v = 0; v < vertices.size(); ++v) vertices[v] = slots_of(part, v);
    return weights_oracle::order_into_runs(vertices, false);
}

std::vector<slots> random_vertices(generator& random, std::size_t sets, std::size_t each, std::uint32_t most,
                                   std::uint32_t joints) {
    std::vector<std::vector<std::uint32_t>> all(sets);
    for (auto& set : all) set = distinct_joints(random, 1 + random.below(most), joints);
    std::vector<slots> vertices;
    while (vertices.size() < sets * each) {
        const auto& set = all[random.below(static_cast<std::uint32_t>(sets))];
        const std::uint32_t stretch = random.below(4) == 0 ? 4 + random.below(4) : 1;
        for (std::uint32_t i = 0; i < stretch; ++i) vertices.push_back(weigh(random, set));
    }
    return vertices;
}

weights_oracle::words runs_past_16_bits(std::uint32_t joints) {
    generator random(58);
    plain_run first{true, {}};
    while (first.vertices.size() < 65537) {
        slots& vertex = first.vertices.emplace_back(
            slots{{random.below(joints), 0}, {random.below(joints), 0}, {random.below(joints), 0}});
        vertex[random.below(3)].q = 65535;
    }
    return weights_oracle::write_runs(
        {first, random_run(random, false, 3, 3), random_run(random, true, 5, 3)});
}

const std::vector<run_sample>& run_samples() {
    static const std::vector<run_sample> samples = make_run_samples();
    return samples;
}

buffers with_runs(const buffers& request, const weights_oracle::ordered_mesh& runs,
                  const std::vector<std::array<std::uint32_t, 5>>& meshes) {
    buffers out{{"runs", runs.stored}, {"meshes", meshes}};
    for (const auto& [name, data] : request) {
        bytes moved = data;
        const bool of_vertices =
            name == "positions" || name == "normals" || name == "tangents" || name == "offsets";
        for (std::size_t at = 0; of_vertices && !runs.remap.empty() && at < data.size(); ++at) {
            const std::size_t size = data.size() / runs.remap.size();
            moved[runs.remap[at / size] * size + at % size] = data[at];
        }
        if (name != "weights") out.set(name, moved);
    }
    return out;
}

std::vector<test_case> worked_cases_as_runs(const std::vector<test_case>& cases,
                                            const std::string& requirement) {
    std::vector<test_case> worked;
    for (test_case one : cases) {
        if (one.by_hand == buffers{}) continue;
        std::vector<plain_run> runs;
        for (const packed_weights& record : one.inputs.get<packed_weights>("weights"))
            runs.push_back({false, {weights_oracle::weighted_slots(record)}});
        one.inputs = with_runs(one.inputs, {weights_oracle::write_runs(runs), {}});
        one.requirements.push_back(requirement);
        worked.push_back(std::move(one));
    }
    return worked;
}

}  // namespace rigcoat::conformance
