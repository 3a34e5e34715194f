// The cases of the scheduler.
#include "operations/shelter/cases.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance::shelter_ops {
namespace {

struct scripted_frame {
    std::vector<stored_candidate> candidates;
    stored_options options{};
};

buffers script(std::size_t slots, const std::vector<scripted_frame>& frames, std::size_t parked = 0) {
    std::vector<stored_options> options;
    std::vector<stored_candidate> candidates;
    words counts;
    for (const scripted_frame& frame : frames) {
        options.push_back(frame.options);
        counts.push_back(static_cast<std::uint32_t>(frame.candidates.size()));
        candidates.insert(candidates.end(), frame.candidates.begin(), frame.candidates.end());
    }
    return {{"slots", words(10 * slots)},
            {"parked", words(10 * parked)},
            {"options", options},
            {"counts", counts},
            {"candidates", candidates}};
}

/// A script that starts from these slots.
buffers resumed(const words& slots, const words& parked, const std::vector<scripted_frame>& frames) {
    buffers request = script(0, frames);
    request.set("slots", slots);
    request.set("parked", parked);
    return request;
}

std::vector<scripted_frame> milling_crowd() {
    generator random(62);
    std::vector<stored_candidate> crowd;
    for (std::uint32_t id = 0; id < 9; ++id)
        crowd.push_back({id * 7 % 9, 100 * random.below(7), 0, id == 4 ? 1U : 0U, id % 2});
    std::vector<scripted_frame> frames;
    for (std::uint32_t frame = 0; frame < 40; ++frame) {
        stored_candidate& changed = crowd[random.below(9)];
        changed.pixels = 50 * random.below(14);
        changed.level = random.below(4) / 3;
        const std::array<std::uint32_t, 5> blocks{24, 13, 9, 4, 16};
        frames.push_back({crowd,
                          {.budget_bytes = blocks.at(frame / 8) * 12 * 16384 + 5,
                           .maps_per_frame = 2,
                           .resting_frames = 3}});
    }
    return frames;
}

}  // namespace

std::vector<test_case> schedule_cases() {
    constexpr std::uint32_t block = 16384;
    const auto totals = [](const words& values) { return buffers{{"totals", values}}; };
    const std::vector<stored_candidate> three{{1, 500}, {2, 600}, {3, 700}};
    const scripted_frame turns{{{1, 50, 0, 1}, {2, 100}, {3, 100}, {4, 100, 0, 0, 1}},
                               {.maps_per_frame = 1, .resting_frames = 3}};
    const scripted_frame resting{{{1, 100, 0, 0, 1}}, {.resting_frames = 3}};
    return {
        {"own-avatar-first",
         {"SHELTER-30", "SHELTER-29"},
         script(1, {{{{5, 900}, {6, 0, 1, 1}}}}),
         {{"slots", words{6, 0, 256, 1, 0, 0, 0, 0, 0, 0}}}},
        {"nothing-to-do",
         {"SHELTER-28", "SHELTER-29"},
         script(2, {{{{1, 500}}}, {three, {.weather = 0}}, {}, {{{1, 39}}}}),
         totals({1, 1, 4 * block, 0, 0, 0, 0, 0, 0, 0, 0, 0})},
        {"least-pixels-is-inclusive", {"SHELTER-30"}, script(1, {{{{1, 40}}}}), totals({1, 1, block})},
        {"most-slots-and-top-level", {"SHELTER-29"}, script(64, {{{{1, 100, 27}}}}), totals({1, 1, block})},
        {"holder-keeps-its-slot",
         {"SHELTER-30"},
         script(1, {{{{1, 100}}}, {{{2, 124}, {1, 100}}}, {{{2, 126}, {1, 100}}}}),
         {{"slots", words{1,   0, 128, 0,   0, 0, 0, 0,   100, 0, 1, 0, 128, 0,   0,
                          128, 0, 0,   100, 0, 2, 0, 128, 0,   0, 0, 0, 0,   126, 0}}}},
        {"large-pixels-is-inclusive",
         {"SHELTER-31"},
         script(1, {{{{1, 399}}}, {{{1, 400}}}}),
         totals({1, 1, block, 1, 1, 4 * block})},
        {"tier-is-kept-down-to-four-fifths",
         {"SHELTER-31"},
         resumed({1, 0, 256, 0, 0, 0, 0, 0, 320, 0}, {}, {{{{1, 319}}}, {{{1, 319}}}}),
         totals({1, 1, 4 * block, 1, 1, block})},
        {"one-small-frame-changes-nothing",
         {"SHELTER-30", "SHELTER-33"},
         script(1, {{{{1, 400}}}, {{{1, 30}, {2, 450}}}}),
         {{"slots", words{1, 0, 256, 0, 0, 0, 0, 0, 400, 0, 1, 0, 256, 0, 0, 256, 0, 0, 375, 0}}}},
        {"tier-is-kept-through-a-dip",
         {"SHELTER-31"},
         resumed({1, 0, 256, 0, 0, 0, 0, 0, 39, 0}, {}, {{{{1, 39}}}, {{{1, 40}}}}),
         totals({1, 1, 4 * block, 1, 1, block})},
        {"small-holder-lingers",
         {"SHELTER-30", "SHELTER-33"},
         resumed({1, 0, 128, 0, 0, 0, 0, 0, 30, 255}, {}, {{{{1, 30}}}, {{{1, 30}}}}),
         totals({1, 1, block, 0, 0, 0})},
        {"parked-map-comes-back",
         {"SHELTER-39", "SHELTER-32"},
         script(1, {{{{1, 100}}}, {{{2, 100}}}, {{{1, 100}}}}, 1),
         {{"slots", words{1, 0, 128, 0,   0, 0, 0, 0,   100, 0, 2,   block, 128, 0,   0,
                          0, 0, 0,   100, 0, 1, 0, 128, 0,   0, 128, 0,     0,   100, 0}}}},
        {"parked-map-expires",
         {"SHELTER-39"},
         resumed(words(10), {1, block, 128, 0, 0, 0, 0, 510, 0, 0}, {{}, {}}),
         totals({0, 0, 2 * block, 0, 0, 0})},
        {"parked-map-gives-way",
         {"SHELTER-39"},
         script(1, {{{{1, 100}}}, {{{2, 100}}, {.budget_bytes = 12 * block}}}, 1),
         {{"parked", words(20)}}},
        {"nothing-is-parked-without-weather",
         {"SHELTER-39"},
         script(1, {{{{1, 100}}}, {{}, {.weather = 0}}}, 1),
         totals({1, 1, block, 0, 0, 0})},
        {"budget-lowers-tiers-then-drops",
         {"SHELTER-31", "SHELTER-32"},
         script(3, {{three},
                    {three, {.budget_bytes = 12 * 6 * block}},
                    {three, {.budget_bytes = 12 * 3 * block - 1}},
                    {three, {.budget_bytes = 0}}}),
         totals({3, 3, 12 * block, 3, 3, 6 * block, 2, 2, 2 * block, 0, 0, 0})},
        {"promotion-moves-a-neighbour",
         {"SHELTER-32"},
         script(2, {{{{1, 100}, {2, 100}}}, {{{1, 100}, {2, 500}}, {.budget_bytes = 12 * 5 * block}}}),
         {{"slots",
           words{1, 0,         128, 0, 0, 0,   0, 0, 100, 0, 2, block, 128, 0, 0,     0,   0, 0, 100, 0,
                 1, 4 * block, 128, 0, 0, 128, 0, 0, 100, 0, 2, 0,     256, 0, block, 128, 0, 0, 500, 0}}}},
        {"round-robin", {"SHELTER-33"}, script(4, std::vector(7, turns))},
        {"resting-waits",
         {"SHELTER-33"},
         script(1, std::vector(4, resting)),
         totals({1, 1, block, 1, 0, block, 1, 0, block, 1, 1, block})},
        {"milling-crowd", {"SHELTER-32", "SHELTER-33"}, script(6, milling_crowd())},
        {"milling-crowd-with-parking", {"SHELTER-32", "SHELTER-39"}, script(3, milling_crowd(), 3)},
        {"too-many-parked", {"SHELTER-29"}, script(2, {{three}}, 65)},
        {"listed-twice", {"SHELTER-29"}, script(2, {{{{1, 100}, {1, 200}}}})},
        {"bad-level", {"SHELTER-29"}, script(2, {{{{1, 100, 28}}}})},
        {"no-draws-allowed", {"SHELTER-33"}, script(2, {{three, {.maps_per_frame = 0}}})},
        {"too-many-slots", {"SHELTER-29"}, script(65, {{three}})},
    };
}

}  // namespace rigcoat::conformance::shelter_ops
