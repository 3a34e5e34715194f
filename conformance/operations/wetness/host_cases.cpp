// The cases of the options, the transform and the clock.
#include "operations/wetness/cases.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance::wetness_ops {
namespace {

using frames = std::vector<wetness_clock_frame>;
using steps = std::vector<wetness_step>;

wetness_clock_frame at_tick(std::uint64_t tick, wetness_clock_frame frame = {}, std::uint64_t late = 0) {
    frame.time_low = static_cast<std::uint32_t>(62500 * tick + late);
    frame.time_high = static_cast<std::uint32_t>((62500 * tick + late) >> 32);
    return frame;
}

buffers run_clock(const frames& all, const wetness_request_options& options = {}) {
    return {{"options", options}, {"frames", all}};
}

wetness_step after(std::uint32_t phase, std::uint32_t ticks, wetness_step step) {
    step.phase = phase;
    step.ticks = ticks;
    return step;
}

/// Spells of each kind of weather, with pauses long enough to dry.
frames changeable(generator& random, int count) {
    frames all;
    std::uint64_t now = std::uint64_t{1} << 40;
    wetness_clock_frame spell;
    const auto sometimes = [&random](std::uint32_t one_in) { return random.below(one_in) == 0 ? 1U : 0U; };
    const auto share = [&](std::uint32_t one_in) {
        return sometimes(one_in) != 0 ? random.real(-0.1, 1.2) : 0;
    };
    for (int k = 0; k < count; ++k) {
        if (k % 6 == 0) {
            spell = {.rain = share(4),
                     .snowfall = share(4),
                     .open_sky = 1 - share(2),
                     .thaw = share(2),
                     .water_level = random.real(-8, 1),
                     .lowest = -0.1F,
                     .indoors = sometimes(4)};
        }
        spell.teleported = sometimes(20);
        spell.map_drawn = sometimes(4);
        now += random.below(sometimes(4) != 0 ? 200'000'000 : 90'000);
        all.push_back(at_tick(0, spell, now));
    }
    return all;
}

}  // namespace

std::vector<test_case> rules_cases() {
    std::vector<test_case> all{
        {"defaults",
         {"WETNESS-2"},
         {{"options", wetness_request_options{}}},
         {{"rules", words{16384, 1024, 2048, 768, 8192, 1024, 1024, 4096}}}},
        {"least", {"WETNESS-2"}, {{"options", floats{-0.0F, 0, 0, 1, 0, 0, 0, 0}}}},
        {"most", {"WETNESS-2"}, {{"options", floats{8, 8, 8, 64, 0.125F, 0.125F, 0.125F, 0.125F}}}},
        {"slower-indoors", {"WETNESS-2"}, {{"options", floats{1, 1, 1, 0.99F, 0, 0, 0, 0}}}},
        {"negative", {"WETNESS-2"}, {{"options", floats{1, -0.01F, 1, 1, 0, 0, 0, 0}}}},
        {"not-a-number", {"WETNESS-2"}, {{"options", floats{not_a_number, 1, 1, 1, 0, 0, 0, 0}}}},
    };
    for (std::size_t k = 0; k < 8; ++k) {
        floats options{8, 8, 8, 64, 0.125F, 0.125F, 0.125F, 0.125F};
        options[k] *= 1.001F;
        all.push_back({"too-large-" + std::to_string(k), {"WETNESS-2"}, {{"options", options}}});
    }
    return all;
}

std::vector<test_case> transform_cases() {
    const auto request = [](std::uint32_t up, const floats& placement) {
        return buffers{{"up", up}, {"placement", placement}};
    };
    const floats identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    constexpr wetness_transform mirrored{{{{-4096, 0, 0, 8192}, {0, 4096, 0, 0}, {0, 0, 4096, -4096}}},
                                         {{{-4096, 0, 0}, {0, 4096, 0}, {0, 0, 4096}}},
                                         11};
    return {
        {"y-up", {"WETNESS-3"}, request(0, identity), {{"transform", y_up}}},
        {"z-up", {"WETNESS-3"}, request(1, identity), {{"transform", z_up}}},
        {"small-and-mirrored",
         {"WETNESS-3"},
         request(1, {-0.25F, 0, 0, 1, 0, 0.25F, 0, 0, 0, 0, 0.25F, -0.5F}),
         {{"transform", mirrored}}},
        {"centimetres",
         {"WETNESS-3"},
         request(0, {0.006F, 0.008F, 0, 0.2F, -0.008F, 0.006F, 0, 1.7F, 0, 0, 0.01F, 0})},
        {"stretched", {"WETNESS-3"}, request(0, {3, 0.2F, 0, 0, 0.1F, 0.7F, 0.3F, 32, 0, -0.4F, 1.1F, -2})},
        {"scaled-to-nothing", {"WETNESS-3"}, request(1, floats(12, 0.0F))},
        {"too-far", {"WETNESS-3"}, request(1, {1, 0, 0, 0, 0, 1, 0, -16385.0F, 0, 0, 1, 0})},
        {"too-large", {"WETNESS-3"}, request(1, {1e16F, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0})},
        {"not-finite", {"WETNESS-3"}, request(1, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, infinite})},
    };
}

std::vector<test_case> clock_cases() {
    const wetness_clock_frame rain{.rain = 1}, drawn_in_rain{.rain = 1, .map_drawn = 1}, snow{.snowfall = 1};
    const wetness_step none{}, last{.clear = 2};
    const auto sampled = [](std::uint32_t guessed, wetness_step step) {
        step.sample = 1;
        step.guessed = guessed;
        return step;
    };
    const wetness_step snowing = but(drying, [](wetness_step& s) { s.fall = 8192, s.under_melt = 2048; });
    const wetness_step indoors{.level_drying = 3072, .steep_drying = 6144, .melt = 8192, .under_melt = 8192};
    generator random(1801);
    return {
        {"ticks-at-16-hz",
         {"WETNESS-5", "WETNESS-6"},
         run_clock({at_tick(255, rain, 62000), at_tick(256, rain), at_tick(256, rain, 62499),
                    at_tick(259, rain), at_tick(259, rain), at_tick(3, rain), at_tick(1'000'000, rain)}),
         {{"steps", steps{none, after(255, 1, raining), none, after(0, 3, raining), none, none,
                          after(3, 65536, raining)}}}},
        {"nothing-is-due-once-dry",
         {"WETNESS-7"},
         run_clock({at_tick(0), at_tick(1, {.teleported = 1, .map_drawn = 1}), at_tick(2, rain),
                    at_tick(1025), at_tick(1026), at_tick(1027, {.map_drawn = 1})}),
         {{"steps", steps{none, none, after(1, 1, raining), after(2, 1023, drying), last, none}}}},
        {"rain-before-the-first-map-is-a-guess",
         {"WETNESS-7", "WETNESS-10"},
         run_clock({at_tick(0, rain), at_tick(3, rain), at_tick(3, drawn_in_rain), at_tick(5, rain),
                    at_tick(6, drawn_in_rain)}),
         {{"steps", steps{none, after(0, 3, raining), sampled(192, after(3, 0, raining)),
                          after(3, 2, raining), sampled(0, after(5, 1, raining))}}}},
        {"a-soaking-is-not-taken-back",
         {"WETNESS-7"},
         run_clock({at_tick(0, rain), at_tick(64, rain), at_tick(64, {.water_level = 1}), at_tick(70, rain),
                    at_tick(70, drawn_in_rain)}),
         {{"steps", steps{none, after(0, 64, raining), none, after(64, 6, raining),
                          sampled(0, after(70, 0, raining))}}}},
        {"the-deepest-snow-melts-and-dries",
         {"WETNESS-7", "WETNESS-6"},
         run_clock({at_tick(0, snow), at_tick(1, snow), at_tick(1025, {.snowfall = 1, .indoors = 1}),
                    at_tick(2048), at_tick(2049)}),
         {{"steps",
           steps{none, after(0, 1, snowing), after(1, 1024, indoors), after(1, 1023, drying), last}}}},
        {"a-teleport-leaves-the-water",
         {"WETNESS-7"},
         run_clock({at_tick(0, snow), at_tick(1, snow), at_tick(2, {.teleported = 1})}),
         {{"steps", steps{none, after(0, 1, snowing),
                          but(after(1, 1, drying), [](wetness_step& s) { s.clear = 1; })}}}},
        {"water-under-the-feet-is-none",
         {"WETNESS-6"},
         run_clock({at_tick(0), at_tick(1, {.water_level = -0.5F, .lowest = 0}),
                    at_tick(2, {.water_level = not_a_number}), at_tick(3, {.water_level = -0.5F})}),
         {{"steps",
           steps{none, none, none,
                 but(after(2, 1, drying), [](wetness_step& s) { s.soak = 1, s.water_level = -4096; })}}}},
        {"roofs-and-thaw",
         {"WETNESS-6"},
         run_clock({at_tick(0), at_tick(1, {.rain = 0.01F, .snowfall = 1, .open_sky = 0.1F}),
                    at_tick(2, {.rain = 0.5F, .snowfall = 1, .open_sky = 0.75F}),
                    at_tick(3, {.snowfall = 1, .thaw = 0.5F}), at_tick(4, {.rain = 1, .indoors = 1}),
                    at_tick(5, {.rain = infinite, .snowfall = -1, .open_sky = not_a_number})})},
        {"changeable", {"WETNESS-7", "WETNESS-5", "WETNESS-6"}, run_clock(changeable(random, 120))},
        {"fastest-rules",
         {"WETNESS-6"},
         run_clock(changeable(random, 48), {{8, 8, 0.3F, 64}, 0.001F, 0.125F, 0.01F, 0.125F})},
    };
}

}  // namespace rigcoat::conformance::wetness_ops
