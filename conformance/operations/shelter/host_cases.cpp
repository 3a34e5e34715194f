// The cases of map space, the coverage and the transform.
#include "operations/shelter/cases.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance::shelter_ops {
namespace {

constexpr std::uint32_t y_up = 0, z_up = 1;

}  // namespace

std::vector<test_case> locate_cases() {
    const auto request = [](const floats& frame, std::uint32_t up, const floats& points) {
        return buffers{{"frame", frame}, {"up", up}, {"points", points}};
    };
    generator random(51);
    floats distant;
    for (int i = 0; i < 50; ++i)
        distant.insert(distant.end(),
                       {random.real(3999, 4001), random.real(30, 32), random.real(-4001, -3999)});
    return {
        {"y-up-is-right-handed",
         {"SHELTER-5"},
         request({1, 2, 3, 1, 0}, y_up, {2, 4, 6}),
         {{"points", floats{1, -3, 2}}}},
        {"z-up-quarter-turn",
         {"SHELTER-5", "CONV-2"},
         request({1, 2, 3, 0, 1}, z_up, {2, 4, 6}),
         {{"points", floats{2, -1, 3}}}},
        {"four-kilometres-out", {"SHELTER-5"}, request({4000, 30, -4000, 0.6F, -0.8F}, y_up, distant)},
    };
}

std::vector<test_case> slant_cases() {
    return {
        {"breeze-and-gale",
         {"SHELTER-6"},
         {{"velocities", floats{2, -1, -8, 30, 40, -9}}},
         {{"slants", floats{0.25F, -0.125F, 0.6F, 0.8F}}}},
        {"not-falling",
         {"SHELTER-6"},
         {{"velocities", floats{1, 1, 0, 1, 1, 3, not_a_number, 0, -9}}},
         {{"slants", floats(6, 0)}}},
    };
}

std::vector<test_case> coverage_cases() {
    const auto request = [](const floats& bounds, std::uint32_t current = 0, std::uint32_t up = z_up,
                            std::uint32_t max_level = 2, float margin = 0.125F,
                            const floats& slant = {0, 0}) {
        return buffers{{"bounds", bounds},
                       {"up", up},
                       {"margin", margin},
                       {"levels", words{current, max_level}},
                       {"slant", slant}};
    };
    const auto gives = [](std::uint32_t level, std::uint32_t clipped = 0, float scale = 1) {
        return buffers{{"coverage", words{level, clipped}}, {"fitting_scale", scale}};
    };
    const std::vector<std::string> rule{"SHELTER-7"};
    return {
        {"exactly-fits", rule, request({-1.125F, -0.5F, 0, 0.5F, 0.5F, 2}), gives(0)},
        {"margin-counts", rule, request({-0.5F, -1.2F, 0, 0.5F, 0.5F, 2}), gives(1)},
        {"no-margin", rule, request({-1.25F, 0, 0, 0, 0, 2}, 0, z_up, 2, 0), gives(0)},
        {"widest-margin-and-level", rule, request({-4.5F, 0, 0, 0, 0, 2}, 0, z_up, 3, 1), gives(3)},
        {"y-up-height-is-not-width", rule, request({-0.5F, 0, -0.5F, 0.5F, 3, 0.5F}, 0, y_up), gives(0)},
        {"holds-its-level", rule, request({-1, -1, 0, 1, 1, 2}, 2), gives(1)},
        {"shrinks-with-room-to-spare", rule, request({-0.875F, 0, 0, 0, 0, 2}, 2), gives(0)},
        {"past-the-cap", rule, request({-78, -13, 0, 66, 13, 79}), gives(2, 1, 0.0625F)},
        {"too-tall", rule, request({-1, -1, 0, 1, 1, 8}), gives(0, 1, 57343.0F / 65536)},
        {"just-above-the-floor", rule, request({-1, -1, -8191.0F / 8192, 1, 1, 1}), gives(0)},
        {"origin-at-the-pelvis", rule, request({-1, -1, -1, 1, 1, 1}), gives(4)},
        {"wide-and-under-water", rule, request({-2, -1, -3.5F, 1, 1, -1}), gives(13)},
        {"holds-its-floor", rule, request({-0.5F, 0, 0, 0.5F, 0, 2}, 8), gives(8)},
        {"raises-its-floor", rule, request({-0.5F, 0, -1.5F, 0.5F, 0, 5}, 8), gives(4)},
        {"keeps-the-top-before-the-bottom", rule, request({-1, -1, -4, 1, 1, 5.5F}),
         gives(4, 1, 16383.0F / 32768)},
        {"too-deep", rule, request({-1, -1, -8, 1, 1, 0}), gives(24, 1, 57343.0F / 65536)},
        // The slants are 0.625 long, so a top 1 m over the pivot drifts by just the room that is left.
        {"wind-just-fits", rule, request({-0.5F, 0, 0, 0.5F, 0, 2}, 0, z_up, 2, 0.125F, {0.375F, -0.5F}),
         gives(0)},
        {"wind-widens", rule, request({-0.5F, 0, 0, 0.5F, 0, 2.01F}, 0, z_up, 2, 0.125F, {0.375F, -0.5F}),
         gives(1)},
        {"wind-moves-the-feet", rule, request({-0.6F, 0, 0, 0.6F, 0, 1}, 0, z_up, 2, 0.125F, {0.625F, 0}),
         gives(1)},
        {"wind-past-the-cap", rule, request({-0.5F, 0, 0, 0.5F, 0, 3}, 0, z_up, 0, 0.125F, {0, 1}),
         gives(0, 1)},
        {"slant-too-large", rule, request({0, 0, 0, 1, 1, 1}, 0, z_up, 2, 0.125F, {0, -2})},
        {"not-finite", rule, request({0, 0, 0, infinite, 1, 1})},
        {"cap-too-high", rule, request({0, 0, 0, 1, 1, 1}, 0, z_up, 4)},
    };
}

std::vector<test_case> transform_cases() {
    const floats identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    const auto request = [](shelter_grid grid, std::uint32_t up, const floats& placement,
                            const floats& slant = {0, 0}) {
        return buffers{{"grid", grid}, {"up", up}, {"placement", placement}, {"slant", slant}};
    };
    const auto gives = [](const std::vector<std::int32_t>& transform) {
        return buffers{{"transform", transform}};
    };
    return {
        {"y-up",
         {"SHELTER-8", "SHELTER-5", "SHELTER-1"},
         request({256, 0}, y_up, identity),
         gives({14, 26214, 0, 0, 8192, 0, 0, -26214, 8192, 0, 32768, 0, 8192})},
        {"small-and-wide",
         {"SHELTER-1", "SHELTER-8"},
         request({128, 2}, z_up, identity),
         gives({14, 3277, 0, 0, 4096, 0, 3277, 0, 4096, 0, 0, 32768, 8192})},
        {"widest",
         {"SHELTER-1", "SHELTER-8"},
         request({128, 3}, z_up, identity),
         gives({14, 1638, 0, 0, 4096, 0, 1638, 0, 4096, 0, 0, 32768, 8192})},
        {"lowest-floor",
         {"SHELTER-1", "SHELTER-8"},
         request({128, 27}, z_up, identity),
         gives({14, 1638, 0, 0, 4096, 0, 1638, 0, 4096, 0, 0, 32768, 57344})},
        {"wind-pivots-at-one-metre",
         {"SHELTER-6", "SHELTER-8"},
         request({256, 0}, z_up, identity, {0.5F, -0.25F}),
         gives({14, 26214, 0, 13107, 4915, 0, 26214, -6554, 9830, 0, 0, 32768, 8192})},
        {"attachment-in-centimetres",
         {"SHELTER-8"},
         request({256, 1}, y_up, {0.006F, 0, 0.008F, 0.2F, 0, 0.01F, 0, 1.7F, -0.008F, 0, 0.006F, -0.1F},
                 {0.1F, 0.3F})},
        {"collapsed",
         {"SHELTER-8"},
         request({256, 0}, y_up, floats(12, 0)),
         gives({-64, 0, 0, 0, 8192, 0, 0, 0, 8192, 0, 0, 0, 8192})},
        {"bad-size", {"SHELTER-1"}, request({64, 0}, y_up, identity)},
        {"not-finite", {"SHELTER-8"}, request({256, 0}, y_up, identity, {not_a_number, 0})},
        {"too-far", {"SHELTER-8"}, request({256, 0}, y_up, {1, 0, 0, 1e5F, 0, 1, 0, 0, 0, 0, 1, 0})},
        {"too-large", {"SHELTER-8"}, request({256, 0}, y_up, {1e20F, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0})},
    };
}

}  // namespace rigcoat::conformance::shelter_ops
