#include <cmath>
#include <limits>

#include "operations/cor/cor.hpp"

namespace rigcoat::conformance::cor {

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

std::vector<test_case> encoder_cases(const std::string& rule) {
    generator random(301);
    std::vector<glm::vec3> limbs, octaves, edges, largest, roughest;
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
    for (int i = 0; i < 40; ++i) largest.push_back({random.real(7000, 14965), random.real(-7000, 7000), 0});
    // The shortest vectors of a scale, nearly half a step from the grid along every axis.
    for (int n = 0; n < 192; ++n) {
        glm::dvec3 steps(0.499);
        steps[n % 3] = 117.5 + 0.000625 * n;
        roughest.emplace_back(steps * step_of(170 + n % 8));
    }
    const float infinity = std::numeric_limits<float>::infinity();
    const auto one = [](float x, float y, float z) { return buffers{{"vectors", glm::vec3(x, y, z)}}; };
    return {
        {"zero", {rule, "COR-1"}, {{"vectors", std::vector<glm::vec3>{{0, 0, 0}, {-0.0F, 1e-40F, -1e-9F}}}}},
        {"limb-sized", {rule}, {{"vectors", limbs}}},
        {"every-octave", {rule}, {{"vectors", octaves}}},
        {"either-side-of-each-scale", {rule}, {{"vectors", edges}}},
        {"furthest-from-the-grid", {rule}, {{"vectors", roughest}}, {}, true},
        {"largest", {"COR-6", rule}, one(1, -14965.5F, 0)},
        {"exactly-the-limit", {"COR-6"}, one(127.5F * 120194 / 1024, 0, 0)},
        {"too-large", {"COR-6"}, one(1, -14965.6F, 0)},
        {"nan", {"COR-6"}, one(0, 0, std::numeric_limits<float>::quiet_NaN())},
        {"the-first-vector-fails-first",
         {"COR-6"},
         {{"vectors", std::vector<glm::vec3>{{0, 0, 2e4F}, {infinity, 0, 0}}}}},
        {"top-scales", {rule}, {{"vectors", largest}}},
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
    // A vector on a scale's own grid wins there, up to seven scales later. Eight later, it ties.
    std::vector<glm::vec3> on_grids, near_ties;
    generator random(308);
    for (int byte = 58; byte < 128; ++byte) {
        on_grids.emplace_back(glm::dvec3(byte, 1, -3) * step_of(190 + byte % 8));
        for (int n = 0; n < 60; ++n) near_ties.emplace_back(random.real(byte, byte + 1), 0, 0);
    }
    cases.push_back({"each-later-scale", {"COR-5"}, {{"vectors", on_grids}}});
    // A coarser unit would give the first two another scale, and errors without any flooring the third.
    cases.push_back(
        {"errors-are-whole-units",
         {"COR-5"},
         {{"vectors", std::vector<glm::vec3>{{0x1.f12bf2p+6F, 0x1.11a438p+5F, 0x1.06ab6ap+3F},
                                             {0x1.f5b494p+6F, 0x1.9d61e6p+5F, 0x1.54db26p-2F},
                                             {0x1.fb2466p+6F, 0x1.a36a24p+5F, 0x1.554838p+1F}}}}});
    cases.push_back(
        {"errors-are-not-half-units",
         {"COR-5"},
         {{"vectors", std::vector<glm::vec3>{{0x1.de7512p+6F, 0x1.973718p+5F, 0x1.276cd6p+2F},
                                             {0x1.f2f2c8p+6F, 0x1.20b56ap+5F, 0x1.277d68p+3F}}}}});
    cases.push_back({"near-ties", {"COR-5"}, {{"vectors", near_ties}}, {}, true});
    return cases;
}

}  // namespace rigcoat::conformance::cor
