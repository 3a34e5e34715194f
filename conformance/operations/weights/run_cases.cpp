#include <bit>
#include <limits>

#include "operations/weights/cases.hpp"
#include "operations/weights/run_samples.hpp"

namespace rigcoat::conformance::weights_cases {
namespace {

using weights_oracle::write_runs;

buffers run_inputs(const u16s& joints, const f32s& values, std::size_t per_vertex, const u16s& skeleton = {},
                   std::uint32_t keep_order = 0, std::uint32_t palette_size = 65536) {
    return with_palette({{"joints", joints},
                         {"values", values},
                         {"per_vertex", static_cast<std::uint32_t>(per_vertex)},
                         {"keep_order", keep_order}},
                        skeleton, palette_size);
}

/// Vertices that share sets, under a skeleton map, with their weights replaced by `draw`'s.
template <class Draw>
buffers shared_sets(std::uint32_t seed, std::size_t sets, std::uint32_t per_vertex, std::uint32_t keep_order,
                    Draw draw) {
    generator random(seed);
    u16s joints;
    f32s values;
    for (const auto& vertex : random_vertices(random, sets, 7, per_vertex, 40)) {
        for (std::size_t k = 0; k < per_vertex; ++k) {
            joints.push_back(static_cast<std::uint16_t>(vertex[k % vertex.size()].joint));
            values.push_back(k < vertex.size() ? draw(random) : 0.0F);
        }
    }
    return run_inputs(joints, values, per_vertex, shuffled_skeleton(random, 40), keep_order);
}

/// The words of one vertex, in a loose run.
u32s lone(const weights_oracle::slots& vertex) {
    return write_runs({{true, {vertex}}});
}

/// Six vertices on joint 9, and one a quarter on joint 300 and three quarters on joint 700.
u32s documented_words() {
    return {2, 0, 14 << 5, 6, 15 << 5 | 16 | 1, 7, 18 << 5, 9 | 300 << 16, 700 | 16384 << 16};
}

/// Stretches of these lengths, each on a joint of its own or, with `alternating`, on two joints in turn.
buffers stretches(const u32s& lengths, std::uint32_t keep_order, bool alternating = false) {
    u16s joints;
    for (std::size_t n = 0; n < lengths.size(); ++n)
        joints.insert(joints.end(), lengths[n], static_cast<std::uint16_t>(alternating ? n % 2 : 900 - n));
    return run_inputs(joints, f32s(joints.size(), 1), 1, {}, keep_order);
}

/// Stretches of three, on joint 65535 and in turn on each joint that is one bit from it.
buffers sets_a_bit_apart(std::uint32_t keep_order) {
    u16s joints;
    for (std::uint32_t bit = 0; bit < 16; ++bit) {
        joints.insert(joints.end(), 3, 65535);
        joints.insert(joints.end(), 3, static_cast<std::uint16_t>(65535U ^ 1U << bit));
    }
    return run_inputs(joints, f32s(joints.size(), 1), 1, {}, keep_order);
}

}  // namespace

std::vector<test_case> encode_runs() {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const u16s joints{9, 0, 9, 0, 700, 300, 9, 0, 9, 0, 9, 0, 9, 0};
    const f32s values{1, 0, 1, 0, 0.75F, 0.25F, 1, 0, 1, 0, 1, 0, 1, 0};
    const auto ordinary = [](generator& r) { return r.real(0.01, 1); };
    const auto few_values = [](generator& r) { return static_cast<float>(1 + r.below(3)); };
    const auto any_bits = [](generator& r) { return std::bit_cast<float>(r.next()); };
    const mesh head = generated_head();
    u16s last_comes_first(65536, 7);
    last_comes_first[0] = 8;
    return {
        {"shared-then-loose",
         {"WEIGHTS-25", "WEIGHTS-21"},
         run_inputs(joints, values, 2),
         {{"runs", documented_words()}, {"remap", u32s{0, 1, 6, 2, 3, 4, 5}}}},
        {"five-vertices-stay-loose",
         {"WEIGHTS-25"},
         run_inputs(u16s(5, 3), f32s(5, 1), 1),
         {{"runs", u32s{1, 0, 10 << 5 | 16, 5, 15 << 5, 0x30003, 0x30003, 3}}}},
        {"kept-order-pads",
         {"WEIGHTS-25"},
         run_inputs({4, 0, 1, 2}, {1, 0, 1, 2}, 2, {}, 1),
         {{"runs", write_runs({{true, {{{4, 65535}, {4, 0}}, {{1, 21845}, {2, 43690}}}}})},
          {"remap", u32s{0, 1}}}},
        // 65535 / 6 is 10922.5, and the three spare units go to the lowest keys.
        {"six-equal-influences",
         {"WEIGHTS-24", "WEIGHTS-7"},
         run_inputs({60000, 5, 4, 3, 2, 1}, f32s(6, 1), 6),
         {{"runs", lone({{1, 10923}, {2, 10923}, {3, 10923}, {4, 10922}, {5, 10922}, {60000, 10922}})},
          {"repairs", u32s(5)}}},
        {"joints-ascend-by-skeleton-joint",
         {"WEIGHTS-24", "CONV-6"},
         run_inputs({0, 1}, {0.5F, 0.5F}, 2, {300, 45}),
         {{"runs", lone({{1, 32768}, {0, 32767}})}}},
        {"weight-rounds-to-nothing",
         {"WEIGHTS-24"},
         run_inputs({6, 2}, {1, 0x1p-20F}, 2),
         {{"runs", lone({{6, 65535}})}}},
        {"mended",
         {"WEIGHTS-24", "WEIGHTS-9"},
         run_inputs({1, 2, 4, 4, 5, 6}, {nan, 1, 1, 1, 0, 0}, 2),
         {{"runs", write_runs({{true, {{{2, 65535}}, {{4, 65535}}, {{0, 65535}}}}})},
          {"repairs", u32s{3, 1, 1, 0, 1}}}},
        {"no-vertices", {"WEIGHTS-21"}, run_inputs({}, {}, 4), {{"runs", u32s{0, 0, 6 << 5}}}},
        {"joint-outside-palette", {"WEIGHTS-24"}, run_inputs(joints, values, 2, {}, 0, 700)},
        {"joint-outside-skeleton", {"WEIGHTS-24"}, run_inputs({0, 2}, {1, 1}, 2, {7, 8})},
        {"sizes-differ", {"WEIGHTS-24"}, run_inputs({0, 1, 2, 3}, {1, 1}, 2)},
        {"seventeen-influences", {"WEIGHTS-24"}, run_inputs(u16s(17), f32s(17), 17)},
        {"empty-palette", {"WEIGHTS-24"}, run_inputs({0}, {0}, 1, {}, 0, 0)},
        {"no-influences", {"WEIGHTS-24"}, run_inputs({}, {}, 0)},
        {"65537-influences", {"WEIGHTS-24"}, run_inputs({}, {}, 65537)},
        {"palette-of-one", {"WEIGHTS-24"}, run_inputs({0, 9}, {1, 0}, 1, {}, 0, 1)},
        {"joint-65535", {"WEIGHTS-24"}, run_inputs({65535, 32768, 32767}, {1, 1, 1}, 3, {}, 0, 1U << 31)},
        {"least-mass-outside-palette", {"WEIGHTS-24"}, run_inputs({0, 1}, {1, 0x1p-23F}, 2, {}, 0, 1)},
        {"least-mass-is-a-duplicate", {"WEIGHTS-24", "WEIGHTS-9"}, run_inputs({1, 1}, {1, 0x1p-23F}, 2)},
        {"keys-of-32-bits",
         {"WEIGHTS-24", "CONV-6"},
         run_inputs({0, 1, 2, 3, 4, 5}, f32s(6, 1), 6, wide_skeleton())},
        {"keys-one-apart",
         {"WEIGHTS-24", "CONV-6"},
         run_inputs({0, 65535}, {1, 1}, 2, last_comes_first),
         {},
         true},
        {"keys-of-16-bit-indices",
         {"WEIGHTS-24", "WEIGHTS-6"},
         run_inputs({0, 1, 32768, 32769}, f32s(4, 1), 4, long_skeleton()),
         {},
         true},
        {"remainders-one-apart",
         {"WEIGHTS-7", "WEIGHTS-24"},
         run_inputs(falling_joints(40), close_remainders(40), 3)},
        {"stretches-of-five-and-six", {"WEIGHTS-25"}, stretches({5, 6, 1, 5, 7, 6, 2}, 1)},
        {"sets-of-five-and-six", {"WEIGHTS-25"}, stretches({3, 3, 2, 3}, 0, true)},
        {"sets-a-bit-apart", {"WEIGHTS-25"}, sets_a_bit_apart(0), {}, true},
        {"stretches-a-bit-apart", {"WEIGHTS-25"}, sets_a_bit_apart(1), {}, true},
        {"vertices-past-16-bits", {"WEIGHTS-25", "WEIGHTS-21"}, stretches({2, past_16_bits, 6}, 0), {}, true},
        {"ordinary", {"WEIGHTS-25", "WEIGHTS-24"}, shared_sets(52, 14, 4, 0, ordinary)},
        {"ordinary-in-order", {"WEIGHTS-25"}, shared_sets(53, 9, 5, 1, ordinary)},
        {"sixteen-with-ties", {"WEIGHTS-24"}, shared_sets(54, 6, 16, 0, few_values)},
        {"any-bits-large", {"WEIGHTS-24", "WEIGHTS-4"}, shared_sets(55, 300, 16, 0, any_bits), {}, true},
        {"head-of-713-joints",
         {"WEIGHTS-24"},
         run_inputs(head.source.joints, head.source.values, 12),
         {},
         true},
    };
}

std::vector<test_case> encode_runs_model(const character& who) {
    std::vector<test_case> cases;
    for (std::size_t i = 0; i < who.meshes.size(); ++i) {
        const mesh& part = who.meshes[i];
        if (!part.skinned) continue;
        // A unorm weight, given as the float of its integer, has the same share.
        cases.push_back(
            {"model-mesh-" + std::to_string(i),
             {"WEIGHTS-24", "WEIGHTS-25"},
             run_inputs(part.source.joints, part.source.values, part.source.per_vertex, part.skeleton)});
    }
    return cases;
}

std::vector<test_case> decode_runs() {
    std::vector<test_case> cases{
        {"byte-order",
         {"WEIGHTS-21", "CONV-8"},
         {{"runs", documented_words()}},
         {{"counts", u32s{1, 1, 1, 1, 1, 1, 2}}, {"heaviest", u32s{9, 9, 9, 9, 9, 9, 700}}}},
        {"saturates",
         {"WEIGHTS-23"},
         {{"runs", lone({{1, 0}, {65535, 60000}, {3, 60000}, {4, 1}, {5, 0}})}},
         {{"influences", u32s{65535, 60000, 3, 5535}}}},
        {"first-among-equals",
         {"WEIGHTS-23"},
         {{"runs", lone({{8, 1}, {5, 32767}, {7, 32767}})}},
         {{"heaviest", u32s{5}}}},
        {"joint-65535-does-not-break-a-tie",
         {"WEIGHTS-23"},
         {{"runs", lone({{8, 32767}, {65535, 32767}, {7, 1}})}},
         {{"heaviest", u32s{8}}}},
        {"heaviest-by-one-unit",
         {"WEIGHTS-23"},
         {{"runs", lone({{8, 32767}, {5, 0}, {40000, 32768}})}},
         {{"heaviest", u32s{40000}}}},
        {"more-runs-than-words-of-values",
         {"WEIGHTS-22"},
         {{"runs", write_runs(std::vector<weights_oracle::plain_run>(4, {false, {{{3, 65535}}}}))}},
         {{"heaviest", u32s(4, 3)}}},
        {"places-past-16-bits", {"WEIGHTS-21"}, {{"runs", runs_past_16_bits(65536)}}, {}, true}};
    for (const run_sample& sample : run_samples()) {
        if (sample.meshes.empty())
            cases.push_back(
                {sample.name, {sample.requirement}, {{"runs", sample.stored}}, {}, sample.generated});
    }
    return cases;
}

std::vector<test_case> decode_runs_model(const character& who) {
    std::vector<test_case> cases;
    for (std::size_t i = 0; i < who.meshes.size(); ++i) {
        if (who.meshes[i].skinned)
            cases.push_back({"model-mesh-" + std::to_string(i),
                             {"WEIGHTS-23"},
                             {{"runs", runs_of(who.meshes[i]).stored}}});
    }
    return cases;
}

std::vector<test_case> records_to_runs() {
    generator random(56);
    const auto of = [](const records& all, const u16s& skeleton = {}, std::uint32_t keep_order = 0) {
        return with_palette({{"weights", all}, {"keep_order", keep_order}}, skeleton);
    };
    const records valid = valid_records(random, 67, 4), raw = raw_records(random, 35, 6);
    return {
        {"keeps-the-integers",
         {"WEIGHTS-26"},
         of({record_of({3, 2, 4, 1}, {45000, 20000, 534})}),
         {{"runs", lone({{1, 1}, {2, 20000}, {3, 45000}, {4, 534}})}}},
        {"valid-records", {"WEIGHTS-26"}, of(valid, shuffled_skeleton(random, 4))},
        {"any-records-in-order", {"WEIGHTS-26"}, of(raw, {}, 1)},
        {"joint-outside-skeleton", {"WEIGHTS-26"}, of({only(2)}, {7, 8})},
        {"palette-of-no-joints", {"WEIGHTS-24"}, with_palette(of({only(0)}), {}, 0)},
        {"joints-of-8-bits", {"WEIGHTS-26"}, of({record_of({255, 128, 129, 254}, {3, 40000, 1})})},
        {"unweighted-joint-outside-skeleton",
         {"WEIGHTS-26"},
         of({record_of({1, 9, 9, 9}, {65535, 0, 0})}, {7, 8})},
    };
}

std::vector<test_case> runs_to_records() {
    generator random(57);
    const auto of = [](const u32s& stored, const u16s& skeleton = {}) {
        return buffers{{"runs", stored}, {"skeleton", skeleton}};
    };
    const auto vertices = random_vertices(random, 9, 7, 4, 256);
    return {
        {"keeps-the-integers",
         {"WEIGHTS-26"},
         of(lone({{1, 1}, {2, 20000}, {3, 45000}, {4, 534}})),
         {{"weights", record_of({3, 2, 4, 1}, {45000, 20000, 534})}}},
        {"ties-by-skeleton-joint",
         {"WEIGHTS-26"},
         of(lone({{0, 21845}, {1, 21845}, {2, 21845}}), {9, 8, 7}),
         {{"weights", record_of({2, 1, 0, 2}, {21845, 21845, 21845})}}},
        {"ordinary", {"WEIGHTS-26"}, of(weights_oracle::order_into_runs(vertices, false).stored)},
        {"five-influences", {"WEIGHTS-26"}, of(lone({{1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 65531}}))},
        {"five-influences-after-one",
         {"WEIGHTS-26"},
         of(write_runs({{true, {{{1, 65535}}}}, {true, {{{1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 65531}}}}}))},
        {"four-of-five-slots", {"WEIGHTS-26"}, of(lone({{1, 1}, {2, 0}, {3, 1}, {4, 1}, {255, 65532}}))},
        {"ties-by-16-bit-skeleton-joints",
         {"WEIGHTS-26"},
         of(lone({{1, 21845}, {2, 21845}, {3, 21845}}), wide_skeleton())},
        {"unweighted-joint-outside-skeleton", {"WEIGHTS-26"}, of(lone({{1, 65535}, {2, 0}}), {7, 8})},
        {"joint-before-influences", {"WEIGHTS-26"}, of(lone({{1, 1}, {2, 1}, {3, 1}, {4, 1}, {256, 65531}}))},
        {"joint-256", {"WEIGHTS-26"}, of(lone({{256, 65535}}))},
        {"table-cut-short", {"WEIGHTS-22"}, of({1, 0, 0})},
    };
}

std::vector<test_case> validate_runs() {
    const auto of = [](const char* name, const u32s& stored, const u16s& skeleton = {},
                       std::uint32_t palette_size = 65536) {
        return test_case{name, {"WEIGHTS-27"}, with_palette({{"runs", stored}}, skeleton, palette_size)};
    };
    const auto changed = [](std::size_t word, std::uint32_t add) {
        u32s stored = lone({{1, 100}, {2, 65435}});
        stored.resize(std::max(stored.size(), word + 1));
        stored[word] += add;
        return stored;
    };
    std::vector<test_case> cases{
        of("valid", documented_words(), {}, 701),
        of("joint-outside-palette", documented_words(), {}, 700),
        of("joint-outside-skeleton", lone({{2, 65535}}), {7, 8}),
        of("ascends-by-skeleton-joint", lone({{1, 100}, {0, 65435}}), {8, 7}),
        of("joint-65535", lone({{32767, 1}, {65535, 65534}})),
        of("ascends-by-16-bit-skeleton-joints", lone({{3, 1}, {2, 1}, {1, 65533}}), wide_skeleton()),
        of("descends", lone({{1, 100}, {0, 65435}})),
        of("joint-twice", lone({{1, 100}, {1, 65435}})),
        of("padding", lone({{1, 65535}, {1, 0}, {1, 0}})),
        of("padding-on-another-joint", lone({{1, 65535}, {2, 0}})),
        of("padding-in-a-shared-run", write_runs({{false, {{{1, 65535}, {1, 0}}}}})),
        of("padding-before-weight", lone({{1, 100}, {1, 0}, {2, 65435}})),
        of("saturated", lone({{1, 60000}, {2, 60000}, {2, 0}})),
        of("values-out-of-place", changed(2, 32)),
        of("wrong-end", changed(4, 32)),
        of("last-half-word-is-set", changed(6, 1U << 16)),
        of("spare-word", changed(7, 0)),
    };
    cases.push_back(
        of("ascends-by-16-bit-indices", lone({{1, 1}, {32768, 1}, {32769, 1}, {0, 65532}}), long_skeleton()));
    cases.back().generated = true;
    for (const run_sample& sample : run_samples()) {
        if (sample.requirement == "WEIGHTS-22") cases.push_back(of(sample.name.c_str(), sample.stored));
    }
    return cases;
}

}  // namespace rigcoat::conformance::weights_cases
