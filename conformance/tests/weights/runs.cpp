#include <algorithm>
#include <numeric>

#include <rigcoat/weights.hpp>

#include "operations/weights/run_samples.hpp"
#include "operations/weights/samples.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

using word_list = std::vector<std::uint32_t>;

influences<std::uint16_t, float> view_of(const source_weights& source) {
    const std::size_t each = source.per_vertex, count = source.joints.size() / each;
    return {{source.joints.data(), count, 2 * each}, {source.values.data(), count, 4 * each}, each};
}

/// Few joints and few values, so that sets recur and weights tie.
source_weights draw_source(generator& random) {
    source_weights source;
    source.per_vertex = 1 + random.below(16);
    const std::uint32_t joints = 1 + random.below(20);
    for (std::size_t n = source.per_vertex * random.below(60); n > 0; --n) {
        source.joints.push_back(static_cast<std::uint16_t>(random.below(joints)));
        source.values.push_back(static_cast<float>(random.below(4)));
    }
    return source;
}

TEST_CASE("any mesh encodes to the oracle's valid runs, and keeps its weights in any order",
          "[WEIGHTS-24][WEIGHTS-25]") {
    holds([] {
        generator random(draw_bits());
        mesh part;
        part.source = draw_source(random);
        part.skeleton = shuffled_skeleton(random, 20);
        const encoded_runs sorted = *encode_weight_runs(view_of(part.source), {.skeleton = part.skeleton});
        const encoded_runs kept =
            *encode_weight_runs(view_of(part.source), {.skeleton = part.skeleton, .keep_order = true});
        const auto expected = runs_of(part);
        RC_ASSERT(sorted.words == expected.stored && sorted.remap == expected.remap);
        RC_ASSERT(validate_weight_runs(sorted.words, {.skeleton = part.skeleton}).ok());
        RC_ASSERT(validate_weight_runs(kept.words, {.skeleton = part.skeleton}).ok());
        for (std::size_t v = 0; v < kept.remap.size(); ++v)
            RC_ASSERT(kept.remap[v] == v &&
                      weight_runs(kept.words)[v] == weight_runs(sorted.words)[sorted.remap[v]]);
    });
}

TEST_CASE("equal weights stay equal in meshes that order their joints differently", "[WEIGHTS-24][CONV-6]") {
    holds([] {
        generator random(draw_bits());
        source_weights a = draw_source(random);
        for (std::size_t at = 0; at < a.values.size(); at += a.per_vertex) a.values[at] = 1;
        const auto map_a = shuffled_skeleton(random, 20), map_b = shuffled_skeleton(random, 20);
        source_weights b = a;
        for (auto& joint : b.joints)
            joint = static_cast<std::uint16_t>(std::ranges::find(map_b, map_a[joint]) - map_b.begin());
        const encoded_runs first = *encode_weight_runs(view_of(a), {.skeleton = map_a});
        const encoded_runs second = *encode_weight_runs(view_of(b), {.skeleton = map_b});
        RC_ASSERT(first.remap == second.remap);
        for (std::size_t v = 0; v < first.remap.size(); ++v) {
            const vertex_weights x = weight_runs(first.words)[v], y = weight_runs(second.words)[v];
            RC_ASSERT(x.weights == y.weights);
            for (std::size_t k = 0; k < x.count; ++k) RC_ASSERT(map_a[x.joints[k]] == map_b[y.joints[k]]);
        }
    });
}

TEST_CASE("records come back from runs byte for byte, and both tag the same joints", "[WEIGHTS-26]") {
    holds([] {
        generator random(draw_bits());
        const auto map = shuffled_skeleton(random, 256);
        std::vector<std::array<std::uint8_t, 4>> joints(random.below(100));
        std::vector<glm::vec4> floats;
        for (auto& four : joints) {
            for (auto& joint : four) joint = static_cast<std::uint8_t>(255 - random.below(5));
            floats.push_back(glm::vec4{random.below(4), random.below(3), random.real(0, 1), 0.0F});
        }
        std::vector<packed_weights> records(joints.size()), back(joints.size());
        RC_ASSERT(encode_weights(records, joints, floats, {.skeleton = map}).ok());
        const encoded_runs runs = *encode_weight_runs(records, {.skeleton = map});
        RC_ASSERT(runs.words == encode_weight_runs(joints, floats, {.skeleton = map})->words);
        RC_ASSERT(write_weight_records(back, runs.words, map).ok() &&
                  remap_vertices(records, runs.remap).ok());
        RC_ASSERT(back == records);
        std::vector<std::uint16_t> from_records(back.size()), from_runs(back.size());
        RC_ASSERT(write_heaviest_joints(from_records, records, map).ok());
        RC_ASSERT(write_heaviest_joints(from_runs, runs.words, map).ok() && from_runs == from_records);
    });
}

TEST_CASE("damaged words are refused or read safely, whole or in part", "[WEIGHTS-22][WEIGHTS-23]") {
    holds(
        [] {
            generator random(draw_bits());
            word_list words =
                weights_oracle::order_into_runs(random_vertices(random, 6, 8, 5, 9), false).stored;
            const auto table = static_cast<std::uint32_t>(2 * words[0] + 3);
            for (int n = random.between(0, 3); n > 0; --n)
                words[random.below(table)] ^= random.below(4) == 0 ? random.next() : random.below(64);
            words.resize(words.size() - (random.below(4) == 0 ? random.below(table) : 0));
            const weight_runs all = words;
            RC_PRE(all.size() < 500);
            std::vector<std::uint16_t> tags(all.size());
            RC_ASSERT(write_heaviest_joints(tags, all).ok() == weights_oracle::read_runs(words).has_value());

            const std::uint32_t first = random.below(static_cast<std::uint32_t>(all.size()) + 1);
            const weight_runs some =
                all.subview(first, random.below(static_cast<std::uint32_t>(all.size()) - first + 1));
            const bool fits = detail::check_runs(some, 9).ok();
            for (std::size_t v = 0; v < some.size(); ++v) {
                const vertex_weights vertex = some[v];
                RC_ASSERT(std::accumulate(vertex.weights.begin(), vertex.weights.end(), 0U) == weight_total);
                if (!fits) continue;
                RC_ASSERT(std::ranges::max(vertex.joints) < 9 && *detail::read_vertex(some, v, 9) == vertex);
            }
        },
        2000);
}

TEST_CASE("a refusal of runs names the view's vertex, and writes nothing",
          "[WEIGHTS-22][WEIGHTS-26][CONV-7]") {
    std::vector<weights_oracle::slots> vertices(100, {{1, 535}, {2, 65000}});
    vertices[70] = {{1, 535}, {300, 65000}};
    const word_list words = weights_oracle::write_runs({{true, vertices}});
    const std::vector<packed_weights> before(80);
    std::vector<packed_weights> out = before;
    const status refused = write_weight_records(out, weight_runs(words).subview(10, 80));
    CHECK((refused.code == errc::joint_out_of_range && refused.index == 60));
    CHECK(write_weight_records(out, words).code == errc::size_mismatch);
    CHECK(write_weight_records(out, std::span(words).first(4)).code == errc::invalid_data);
    CHECK((out == before));
    CHECK(write_weight_records(std::span(out).first(70), weight_runs(words).subview(0, 70)));
    CHECK(detail::read_vertex(words, 70, 300).error().index == 70);
    CHECK(detail::read_vertex(words, 100).error().code == errc::index_out_of_range);
    std::vector<std::uint16_t> tags(99);
    CHECK(write_heaviest_joints(tags, words).code == errc::size_mismatch);
    CHECK(encode_weight_runs(before, {.palette_size = 0}).error().code == errc::invalid_option);

    // With a stride of 0, one vertex stands for any number.
    const std::size_t too_many = std::size_t{1} << 27;
    CHECK(encode_weight_runs({before.data(), too_many, 0}).error().code == errc::out_of_range);
    CHECK(encode_weight_runs(influences<std::uint8_t, std::uint8_t>{{before.data(), too_many, 0},
                                                                    {before.data(), too_many, 0}})
              .error()
              .code == errc::out_of_range);
}

TEST_CASE("a mesh in which no two vertices share a set is under half as large again as its records") {
    std::vector<packed_weights> records;
    for (std::uint8_t a = 0; a < 40; ++a) {
        for (std::uint8_t b = 40; b < 65; ++b)
            records.push_back(record_of({a, b, 100, 101}, {30000, 20000, 10000}));
    }
    for (const bool keep_order : {false, true})
        CHECK(4 * encode_weight_runs(records, {.keep_order = keep_order})->words.size() ==
              14 * records.size() + 20);
}

TEST_CASE("remapping keeps every triangle's corners, and a bad table or index changes nothing") {
    const word_list remap{2, 0, 3, 1};
    std::string vertices = "aabbccdd";
    std::vector<std::uint16_t> indices{0, 1, 2, 3, 2, 1};
    REQUIRE(remap_vertices(vertices.data(), 4, 2, remap));
    REQUIRE(remap_indices(indices, remap));
    CHECK(vertices == "bbddaacc");
    CHECK(indices == std::vector<std::uint16_t>{2, 0, 3, 1, 3, 0});
    CHECK(remap_vertices(std::vector<glm::vec4>{}, remap));

    CHECK(remap_vertices(vertices, remap).code == errc::size_mismatch);
    CHECK(remap_vertices(vertices.data(), 4, 0, remap).code == errc::invalid_option);
    CHECK(remap_vertices(vertices.data(), 4, 2, word_list{1, 0, 3, 1}).index == 3);
    CHECK(remap_vertices(vertices.data(), 4, 2, word_list{1, 0, 4, 2}).code == errc::invalid_data);
    CHECK(remap_indices(indices, word_list{1, 0, 2}).code == errc::index_out_of_range);
    CHECK(remap_indices(indices, word_list{1, 0, 2, 65536}).code == errc::out_of_range);
    CHECK(vertices == "bbddaacc");
    CHECK(indices == std::vector<std::uint16_t>{2, 0, 3, 1, 3, 0});
}

}  // namespace
}  // namespace rigcoat::conformance
