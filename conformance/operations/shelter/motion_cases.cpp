// The cases of motions, and of the queries between rasters.
#include "operations/shelter/cases.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance::shelter_ops {
namespace {

/// A texel of the hand-worked maps, in metres.
constexpr float texel_m = 160.0F / 8192;

/// A move by texels along u and by metres upwards.
shelter_motion carried(float texels, float up = 0) {
    shelter_motion motion;
    motion.back[3] = -(motion.forward[3] = static_cast<std::int32_t>(65536 * texels * texel_m));
    motion.back[11] = -(motion.forward[11] = static_cast<std::int32_t>(65536 * up));
    return motion;
}

/// A turn by the angle whose cosine is 0.8, about the h axis.
shelter_motion turned() {
    return {{52429, -39322, 0, 0, 39322, 52429, 0, 0, 0, 0, 65536, 0},
            {52429, 39322, 0, 0, -39322, 52429, 0, 0, 0, 0, 65536, 0}};
}

/// Where an upward point is along u, in texels, how high it is, and its tag.
struct probe {
    float texels, height_m;
    std::uint32_t tag;
};

/// A canopy with tag 1, 2 m up on 8 x 8 texels from the origin, asked about along the middle of it.
buffers under_canopy(const std::vector<shelter_motion>& motions, const std::vector<probe>& probes,
                     const floats& slant = {0, 0}) {
    floats points;
    words tags;
    for (const probe& p : probes) {
        points.insert(points.end(), {p.texels * texel_m, 4 * texel_m, p.height_m, 0, 0, 1});
        tags.push_back(p.tag);
    }
    return {{"grid", shelter_grid{128, 0}},
            {"window", window{64, 64, 8, 8}},
            {"scratch", words(64, 24576U << 16 | 1)},
            {"slant", slant},
            {"motions", motions},
            {"points", points},
            {"tags", tags}};
}

/// The canopy in four strips, each with its tag. A look at one leads to the next, unless it has moved by
/// exactly its distance from the point.
buffers under_strips(const std::vector<shelter_motion>& motions) {
    words scratch;
    for (std::uint32_t k = 0; k < 64; ++k) scratch.push_back(24576U << 16 | (3 - k % 8 / 2));
    buffers request = under_canopy(motions, {{7, 1, ~0U}});
    request.set("scratch", scratch);
    return request;
}

/// Tagged steps round the origin of a lowered map. Their motions are small, or any bits at all.
buffers jostled(generator& random, const floats& slant, bool any_bits) {
    words scratch, tags;
    for (std::uint32_t k = 0; k < 144; ++k) {
        const std::uint32_t tag = k % 12 / 4 + k / 72 * 2;
        scratch.push_back(random.below(9) == 0 ? tag : (24000 + 400 * tag + random.below(200)) << 16 | tag);
    }
    std::vector<shelter_motion> motions(4);
    for (shelter_motion& motion : motions) {
        for (std::size_t k = 0; k < 12; ++k) {
            const int change = random.between(-2500, 2500);
            motion.forward[k] =
                any_bits ? static_cast<std::int32_t>(random.next()) : motion.forward[k] + change;
            motion.back[k] =
                any_bits && k % 2 == 0 ? static_cast<std::int32_t>(random.next()) : motion.back[k] - change;
        }
    }
    floats points;
    for (int k = 0; k < 150; ++k) {
        points.insert(points.end(),
                      {random.real(-0.15, 0.15), random.real(-0.15, 0.15), random.real(0.8, 1.1),
                       random.real(-1, 1), random.real(-1, 1), random.real(-0.2, 1)});
        tags.push_back(random.below(6));
    }
    return {{"grid", shelter_grid{256, 5}},
            {"window", window{122, 122, 12, 12}},
            {"scratch", scratch},
            {"slant", slant},
            {"motions", motions},
            {"points", points},
            {"tags", tags}};
}

}  // namespace

std::vector<test_case> motion_cases() {
    const auto request = [](std::uint32_t up, const floats& before, const floats& now) {
        return buffers{{"up", up}, {"before", before}, {"now", now}};
    };
    const floats still{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    generator random(63);
    floats before, now;
    for (std::size_t k = 0; k < 96; ++k) {
        before.push_back(still[k % 12] + random.real(-0.25, 0.25));
        now.push_back(still[k % 12] + random.real(-0.25, 0.25));
    }
    const std::vector<std::string> rule{"SHELTER-34"};
    return {
        {"there-and-back",
         rule,
         request(0, still, {1, 0, 0, texel_m, 0, 1, 0, 2, 0, 0, 1, 0}),
         {{"motions", carried(1, 2)}}},
        {"shrunk-to-nothing",
         rule,
         request(1, still, floats(12, 0)),
         {{"motions", shelter_motion{.forward = {}}}}},
        {"not-finite", rule, request(1, still, floats(12, infinite)), {{"motions", shelter_motion{}}}},
        {"sheared", rule, request(0, before, now)},
    };
}

std::vector<test_case> cover_now_cases() {
    const auto covers = [](const floats& values) { return buffers{{"cover", values}}; };
    const std::vector<std::string> whole{"SHELTER-35", "SHELTER-36", "SHELTER-37", "SHELTER-38"};
    generator random(64);
    return {
        {"no-motions",
         {"SHELTER-38"},
         under_canopy({}, {{4, 1, 0}, {0, 1, 0}, {4, 2, 1}}),
         covers({1, 0.5F, 0})},
        {"standing-still",
         {"SHELTER-38"},
         under_canopy({{}, {}}, {{4, 1, 0}, {0, 1, 0}, {4, 2, 1}}),
         covers({1, 0.5F, 0})},
        {"sinks-and-does-not-shelter-itself",
         {"SHELTER-35", "SHELTER-37"},
         under_canopy({{}, carried(0, -0.25F)}, {{4, 1.75F, 1}, {4, 1.7F, 0}}),
         {{"cover", floats{0, 1}}, {"exposure", floats{1, 0}}}},
        {"carried-along",
         {"SHELTER-38"},
         under_canopy({carried(20), carried(20)}, {{24, 1, 0}, {20, 1, 0}, {4, 1, 0}}),
         covers({1, 0.5F, 0})},
        {"reaches-out-from-under", {"SHELTER-37"}, under_canopy({carried(8)}, {{12, 1, 0}}), covers({0})},
        {"reaches-in", {"SHELTER-38"}, under_canopy({carried(-8)}, {{4, 1, 0}}), covers({1})},
        {"cover-slides-over-the-ground",
         {"SHELTER-37"},
         under_canopy({{}, carried(3)}, {{1, 0, ~0U}, {3, 0, ~0U}, {7, 0, ~0U}}),
         covers({0, 0.5F, 1})},
        {"found-by-the-third-look",
         {"SHELTER-37"},
         under_strips({carried(2), carried(4), carried(4)}),
         covers({1})},
        {"no-fourth-look",
         {"SHELTER-37"},
         under_strips({carried(2), carried(4), carried(6), carried(6)}),
         covers({0})},
        {"a-turned-roof-does-not-leak",
         {"SHELTER-37"},
         under_canopy({{}, turned()}, {{1, 1, 0}, {1.25F, 1, 0}, {1.5F, 1, 0}}),
         covers({1, 1, 1})},
        // The canopy's shadow 1 m up starts at the origin, and moves 3.2 texels downwind as it rises.
        {"lifted-in-the-wind",
         {"SHELTER-36"},
         under_canopy({{}, carried(0, 0.125F)}, {{2, 1, 0}, {6, 1, 0}}, {0.5F, 0}),
         covers({0, 1})},
        {"out-of-reach",
         {"SHELTER-38", "SHELTER-20"},
         under_canopy({{}, carried(0, 3)}, {{not_a_number, 1, 0}, {4, 7, 0}, {4, -31, 0}}),
         covers({0, 0, 1})},
        {"jostled", whole, jostled(random, {0, 0}, false)},
        {"jostled-in-wind", whole, jostled(random, {-0.4F, 0.7F}, false)},
        {"any-bit-pattern", whole, jostled(random, {1.99F, -1.99F}, true)},
    };
}

}  // namespace rigcoat::conformance::shelter_ops
