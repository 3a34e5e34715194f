// The cases of a clock whose avatar's map comes and goes.
#include "operations/snow/cases.hpp"

namespace rigcoat::conformance::snow_samples {
namespace {

enum map_state : std::uint32_t { no_map, held_map, fresh_map };

/// A frame, and what the avatar has in it.
struct spell {
    std::uint32_t seconds;
    map_state map;
    snow_clock_frame frame{};
};

test_case recall_case(const char* name, std::vector<std::string> requirements,
                      const std::vector<spell>& spells, const std::vector<snow_step>& steps = {}) {
    std::vector<snow_clock_frame> frames;
    std::vector<std::uint32_t> maps;
    for (const spell& each : spells) {
        frames.push_back(each.frame);
        frames.back().time_low += each.seconds * 1'000'000;
        maps.push_back(each.map);
    }
    test_case made{
        name, std::move(requirements), {{"options", snow_options{}}, {"frames", frames}, {"maps", maps}}};
    if (!steps.empty()) made.by_hand.set("steps", steps);
    return made;
}

}  // namespace

std::vector<test_case> recall_cases() {
    // A second of full snowfall, under the default options.
    constexpr snow_step second{16, 0, 64, 0, 64, 8, 8192, 0};
    const auto at = [](float x) { return snow_clock_frame{.position = {x, 0, 0}}; };
    const std::vector<std::string> whole{"SNOW-42", "SNOW-43", "SNOW-44"};
    std::vector<test_case> all{
        recall_case("a-map-all-along", {"SNOW-44"}, {{0, fresh_map}, {1, held_map}}, {{}, second}),
        recall_case("two-minutes-of-snowfall", {"SNOW-42", "SNOW-43"},
                    {{0, no_map}, {119, no_map}, {120, fresh_map}, {121, held_map}},
                    {{}, {}, {.ticks = 1, .deposit = 7680}, second}),
        recall_case("half-thawed", {"SNOW-42", "SNOW-43"},
                    {{0, no_map}, {200, no_map}, {216, fresh_map, {.snowfall = 0, .thaw = 1}}},
                    {{}, {}, {.ticks = 1, .deposit = 8192, .melt = 4096}}),
        recall_case("teleported-while-away", {"SNOW-42"},
                    {{0, no_map}, {200, no_map}, {201, fresh_map, {.teleported = 1}}}, {{}, {}, {}}),
        // Each gauge is 1024 deep, so 176 units are held back.
        recall_case(
            "a-walker-gets-some-late", {"SNOW-43", "SNOW-44"},
            {{0, no_map}, {16, fresh_map, at(16)}, {17, held_map, at(17)}, {18, held_map, at(18)}},
            {{}, {.ticks = 1, .deposit = 1024, .melt = 176}, {16, 0, 240, 0, 64, 8, 8192, 0}, second}),
        recall_case("parked", {"SNOW-44"}, {{0, held_map}, {1, no_map}, {2, no_map}, {3, held_map}},
                    {{}, {}, {}, {48, 0, 192, 0, 192, 24, 24576, 0}}),
        recall_case(
            "teleported-while-parked", {"SNOW-44"},
            {{0, held_map}, {5, no_map}, {6, no_map, {.teleported = 1}}, {7, held_map}, {7, held_map}},
            {{}, {}, {}, {.clear = 1}, second}),
        recall_case("runs-off-and-then-stands", {"SNOW-44"},
                    {{0, held_map},
                     {1, no_map, at(5)},
                     {2, no_map, at(5)},
                     {3, held_map, at(5)},
                     {3, held_map, at(5)}},
                    {{}, {}, {}, {48, 0, 64, 0, 192, 24, 24576, 65536}, {.ticks = 1, .deposit = 128}}),
    };
    generator random(611);
    for (const char* name : {"mixed-1", "mixed-2"}) {
        std::vector<spell> spells;
        std::uint32_t seconds = 0;
        float x = 0;
        for (int k = 0; k < 60; ++k) {
            const std::uint32_t gap = k % 4 == 0 ? random.below(50) : 0;
            x += random.real(0, 0.22) * (k % 5 == 0 ? 0.0F : 1.0F);
            spells.push_back({seconds += gap,
                              static_cast<map_state>(random.below(3)),
                              {62500 * static_cast<std::uint32_t>(k),
                               0,
                               1,
                               1,
                               {x, 0, 0},
                               random.below(12) / 11,
                               random.below(30) / 29,
                               random.real(-2, 0.6)}});
        }
        all.push_back(recall_case(name, whole, spells));
    }
    return all;
}

}  // namespace rigcoat::conformance::snow_samples
