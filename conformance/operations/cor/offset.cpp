#include <algorithm>
#include <cmath>
#include <limits>

#include "operations/cor/cor.hpp"

namespace rigcoat::conformance::cor {
namespace {

double step_of(int scale) {
    constexpr std::array<double, 8> table{65536, 71468, 77936, 84990, 92682, 101070, 110218, 120194};
    return std::ldexp(table[static_cast<std::size_t>(scale % 8)], scale / 8 - 41);
}

double largest_axis(const glm::vec3& v) {
    return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

/// COR-6.
errc encoding_fault(const std::vector<glm::vec3>& vectors) {
    for (const glm::vec3& v : vectors) {
        if (!detail::is_finite(v)) return errc::not_finite;
        if (largest_axis(v) >= 127.5 * step_of(255)) return errc::out_of_range;
    }
    return errc::ok;
}

double encoding_bound(const glm::dvec3& v) {
    return 0.0075 * glm::length(v) + 0x1p-25;
}

expectation expect_decoded(const buffers& in) {
    std::vector<glm::vec3> vectors, from_bgra;
    for (const cor_offset offset : in.get<cor_offset>("offsets")) {
        vectors.emplace_back(exact_offset(offset));
        from_bgra.emplace_back(exact_offset({offset.z, offset.y, offset.x, offset.scale}));
    }
    return expectation().exact("vectors", vectors).exact("from_bgra", from_bgra);
}

expectation expect_encoded(const buffers& in, bool refined) {
    const auto vectors = in.get<glm::vec3>("vectors");
    if (const errc fault = encoding_fault(vectors); fault != errc::ok) return fault;
    std::vector<cor_offset> offsets;
    for (const glm::vec3& v : vectors) offsets.push_back(exact_encoding(v, refined));
    return expectation().exact("offsets", offsets);
}

expectation expect_round_trip(const buffers& in) {
    const auto vectors = in.get<glm::vec3>("vectors");
    if (const errc fault = encoding_fault(vectors); fault != errc::ok) return fault;
    std::vector<bounded_value> decoded;
    for (const glm::vec3& v : vectors) {
        for (int i = 0; i < 3; ++i) decoded.push_back({v[i], encoding_bound(v)});
    }
    return expectation().bounded("decoded", decoded);
}

std::string round_trip_distances(const buffers& in, const buffers& out) {
    const auto vectors = in.get<glm::vec3>("vectors"), decoded = out.get<glm::vec3>("decoded");
    for (std::size_t i = 0; i < vectors.size(); ++i) {
        if (glm::distance(glm::dvec3(vectors[i]), glm::dvec3(decoded[i])) > encoding_bound(vectors[i])) {
            return "COR-4: vector " + std::to_string(i) + " came back more than 0.75% of its length away";
        }
    }
    return {};
}

std::vector<test_case> offset_decode_cases() {
    std::vector<cor_offset> scales, bytes;
    for (int i = 0; i < 256; ++i) {
        const auto byte = static_cast<std::int8_t>(i);
        scales.push_back({1, 127, -77, static_cast<std::uint8_t>(i)});
        bytes.push_back({byte, static_cast<std::int8_t>(i + 85), static_cast<std::int8_t>(i + 170), 107});
    }
    std::vector<cor_offset> all;
    for (int scale = 0; scale < 256; ++scale) {
        for (int byte = 0; byte < 87; ++byte) {
            all.push_back({static_cast<std::int8_t>(byte), static_cast<std::int8_t>(byte + 87),
                           static_cast<std::int8_t>(byte + 174), static_cast<std::uint8_t>(scale)});
        }
    }
    return {
        {"no-division-by-127",
         {"COR-2", "COR-1"},
         {{"offsets", cor_offset{127, 64, 127, 200}}},
         {{"vectors", glm::vec3(127, 64, 127)}}},
        {"signed-bytes",
         {"COR-1", "COR-2"},
         {{"offsets", cor_offset{-1, -128, -1, 192}}},
         {{"vectors", glm::vec3(-0.5, -64, -0.5)}}},
        {"bgra",
         {"COR-7", "COR-1"},
         {{"offsets", cor_offset{1, 2, 3, 208}}},
         {{"vectors", glm::vec3(2, 4, 6)}, {"from_bgra", glm::vec3(6, 4, 2)}}},
        {"zero",
         {"COR-1", "COR-2"},
         {{"offsets", std::vector<cor_offset>{{}, {0, 0, 0, 255}}}},
         {{"vectors", std::vector(2, glm::vec3(0))}}},
        {"table-not-exp2",
         {"COR-2"},
         {{"offsets", cor_offset{1, 0, 1, 204}}},
         {{"vectors", glm::vec3(92682.0 / 65536, 0, 92682.0 / 65536)}}},
        {"every-scale", {"COR-2"}, {{"offsets", scales}}},
        {"every-byte", {"COR-2", "COR-1"}, {{"offsets", bytes}}},
        {.name = "every-byte-at-every-scale",
         .requirements = {"COR-2"},
         .inputs = {{"offsets", all}},
         .generated = true},
        {"empty", {"COR-2"}, {{"offsets", std::vector<cor_offset>{}}}},
    };
}

/// The cases of every encoder, citing the one that defines it.
std::vector<test_case> encoder_cases(const std::string& rule) {
    generator random(301);
    std::vector<glm::vec3> limbs, octaves, edges;
    for (int i = 0; i < 300; ++i) {
        limbs.push_back({random.real(-0.2, 0.2), random.real(-0.2, 0.2), random.real(-0.2, 0.2)});
        const glm::vec3 v{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)};
        octaves.push_back(v * std::ldexp(1.0F, i % 44 - 30));
    }
    for (int scale = 0; scale < 255; ++scale) {
        const auto edge = static_cast<float>(127.5 * step_of(scale));
        edges.emplace_back(edge, 0, 0);
        edges.emplace_back(0, 0, -std::nextafter(edge, 0.0F));
    }
    const float infinity = std::numeric_limits<float>::infinity();
    const auto one = [](float x, float y, float z) { return buffers{{"vectors", glm::vec3(x, y, z)}}; };
    return {
        {"zero", {rule, "COR-1"}, {{"vectors", std::vector<glm::vec3>{{0, 0, 0}, {-0.0F, 1e-40F, -1e-9F}}}}},
        {"limb-sized", {rule}, {{"vectors", limbs}}},
        {"every-octave", {rule}, {{"vectors", octaves}}},
        {"either-side-of-each-scale", {rule}, {{"vectors", edges}}},
        {"largest", {"COR-6", rule}, one(1, -14965.5F, 0)},
        {"exactly-the-limit", {"COR-6"}, one(127.5F * 120194 / 1024, 0, 0)},
        {"too-large", {"COR-6"}, one(1, -14965.6F, 0)},
        {"nan", {"COR-6"}, one(0, 0, std::numeric_limits<float>::quiet_NaN())},
        {"infinity-before-too-large", {"COR-6"}, one(1e9F, -infinity, 0)},
    };
}

std::vector<test_case> canonical_cases() {
    auto cases = encoder_cases("COR-3");
    cases.insert(cases.begin(), {{"halves-away-from-zero",
                                  {"COR-3"},
                                  {{"vectors", glm::vec3(120, 2.5, -0.5)}},
                                  {{"offsets", cor_offset{120, 3, -1, 200}}}},
                                 {"just-over-127-steps",
                                  {"COR-3"},
                                  {{"vectors", glm::vec3(0, -127.25, 0)}},
                                  {{"offsets", cor_offset{0, -127, 0, 200}}}},
                                 {"never-minus-128",
                                  {"COR-3"},
                                  {{"vectors", glm::vec3(-127.5, 0, 0)}},
                                  {{"offsets", cor_offset{-117, 0, 0, 201}}}}});
    return cases;
}

std::vector<test_case> refined_cases() {
    auto cases = encoder_cases("COR-5");
    // The canonical scale is 196; four later, the step is 1 and nothing is lost.
    cases.insert(cases.begin(), {"exact-at-a-later-scale",
                                 {"COR-5"},
                                 {{"vectors", glm::vec3(89, 1, -2)}},
                                 {{"offsets", cor_offset{89, 1, -2, 200}}}});
    return cases;
}

}  // namespace

glm::dvec3 exact_offset(cor_offset offset) {
    return glm::dvec3(offset.x, offset.y, offset.z) * step_of(offset.scale);
}

cor_offset exact_encoding(const glm::vec3& vector, bool refined) {
    int first = 0;
    while (largest_axis(vector) >= 127.5 * step_of(first)) ++first;
    const double unit = std::ldexp(1.0, first / 8 - 42);
    cor_offset best;
    double least = -1;
    for (int scale = first; scale <= std::min(first + (refined ? 7 : 0), 255); ++scale) {
        const glm::dvec3 bytes = glm::round(glm::dvec3(vector) / step_of(scale));
        const glm::dvec3 miss =
            glm::floor(glm::abs(glm::dvec3(vector)) / unit) - glm::abs(bytes) * step_of(scale) / unit;
        if (least >= 0 && glm::dot(miss, miss) >= least) continue;
        least = glm::dot(miss, miss);
        best = {static_cast<std::int8_t>(bytes.x), static_cast<std::int8_t>(bytes.y),
                static_cast<std::int8_t>(bytes.z), static_cast<std::uint8_t>(scale)};
    }
    return best;
}

std::vector<operation> offset_operations() {
    const field offsets{"offsets", "i8x3 u8"}, vectors{"vectors", "f32x3"};
    return {
        {.name = "cor.decode",
         .inputs = {offsets},
         .outputs = {vectors, {"from_bgra", "f32x3"}},
         .oracle = expect_decoded,
         .cases = offset_decode_cases},
        {.name = "cor.encode",
         .inputs = {vectors},
         .outputs = {offsets},
         .oracle = [](const buffers& in) { return expect_encoded(in, false); },
         .cases = canonical_cases,
         .host_only = true,
         .optional = true},
        {.name = "cor.encode_refined",
         .inputs = {vectors},
         .outputs = {offsets},
         .oracle = [](const buffers& in) { return expect_encoded(in, true); },
         .cases = refined_cases,
         .host_only = true,
         .optional = true},
        {.name = "cor.round_trip",
         .inputs = {vectors},
         .outputs = {{"decoded", "f32x3"}},
         .oracle = expect_round_trip,
         .cases = [] { return encoder_cases("COR-4"); },
         .invariant = round_trip_distances,
         .host_only = true},
    };
}

}  // namespace rigcoat::conformance::cor
