#include <set>

#include "operations/shelter/shelter.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance::shelter_ops {
namespace {

struct stored_slot {
    std::uint32_t avatar = 0;
    shelter_map map{0, {0, 0}}, previous{0, {0, 0}};
    std::uint32_t age = 0;
};

struct contender {
    stored_candidate who;
    stored_slot* slot = nullptr;
    std::uint32_t size = 128;
    integer block = -1;

    [[nodiscard]] integer score(bool favoured) const {
        return integer{who.pixels} * (favoured ? 5 : 4) + (who.own != 0 ? integer{1} << 40 : 0);
    }
    [[nodiscard]] integer rank() const { return score(slot != nullptr); }
    [[nodiscard]] integer claim() const { return score(slot != nullptr && slot->map.grid.size == 256); }
    [[nodiscard]] integer blocks() const { return size == 256 ? 4 : 1; }
    [[nodiscard]] bool meets(integer first, integer count) const {
        return block >= 0 && block < first + count && first < block + blocks();
    }
};

void place_contenders(std::vector<contender>& chosen, integer blocks) {
    const auto taken = [&chosen](integer first, integer count) {
        integer sum = 0;
        for (const contender& other : chosen) sum += other.meets(first, count) ? other.blocks() : 0;
        return sum;
    };
    for (contender& one : chosen) {
        if (one.slot == nullptr || one.slot->map.grid.size != one.size) continue;
        const integer start = one.slot->map.first_texel, block = start / 16384;
        if (start % (16384 * one.blocks()) == 0 && block + one.blocks() <= blocks &&
            taken(block, one.blocks()) == 0)
            one.block = block;
    }
    for (contender& one : chosen) {
        if (one.block >= 0 || one.size != 256) continue;
        std::set<std::pair<integer, integer>> pages;
        for (integer page = 0; page + 4 <= blocks; page += 4) {
            if (std::ranges::none_of(chosen, [page](const contender& other) {
                    return other.size == 256 && other.block == page;
                }))
                pages.emplace(taken(page, 4), page);
        }
        for (contender& other : chosen) {
            if (other.meets(pages.begin()->second, 4)) other.block = -1;
        }
        one.block = pages.begin()->second;
    }
    for (contender& one : chosen) {
        for (integer block = 0; one.block < 0; ++block) {
            if (taken(block, 1) == 0) one.block = block;
        }
    }
}

void age_slots(std::vector<stored_slot>& slots, std::vector<contender>& chosen,
               const stored_options& options) {
    for (stored_slot& slot : slots) {
        if (std::ranges::find(chosen, &slot, &contender::slot) == chosen.end()) slot = {};
    }
    std::set<std::pair<integer, stored_slot*>> waiting;
    for (contender& one : chosen) {
        if (one.slot == nullptr)
            one.slot =
                &*std::ranges::find_if(slots, [](const stored_slot& s) { return s.map.grid.size == 0; });
        const shelter_map map{static_cast<std::uint32_t>(one.block * 16384), {one.size, one.who.level}};
        const integer age = one.who.own != 0 || map != one.slot->map
                                ? 0
                                : std::min<integer>(integer{one.slot->age} + 1, 0xFFFFFFFF);
        *one.slot = {one.who.avatar, map, one.slot->map, static_cast<std::uint32_t>(age)};
        const integer overdue = age - (one.who.resting != 0 ? options.resting_frames : 1);
        if (overdue >= 0) waiting.emplace(-overdue, one.slot);
    }
    std::uint32_t drawn = 0;
    for (const auto& turn : waiting) {
        if (drawn++ < options.maps_per_frame) turn.second->age = 0;
    }
}

errc run_frame(std::vector<stored_slot>& slots, std::span<const stored_candidate> candidates,
               const stored_options& options) {
    if (slots.size() > 64 || options.bytes_per_texel == 0 || options.maps_per_frame == 0 ||
        options.resting_frames == 0)
        return errc::invalid_option;
    std::vector<contender> chosen;
    for (const stored_candidate& who : candidates.first(options.weather != 0 ? candidates.size() : 0)) {
        if (who.level > 3) return errc::invalid_option;
        const auto held = std::ranges::find_if(
            slots, [&who](const stored_slot& s) { return s.map.grid.size != 0 && s.avatar == who.avatar; });
        const contender one{who, held == slots.end() ? nullptr : &*held};
        if (one.rank() >= 4 * integer{options.least_pixels}) chosen.push_back(one);
    }
    const std::size_t blocks =
        std::min<std::size_t>(options.budget_bytes / options.bytes_per_texel / 16384, 4 * slots.size());
    std::ranges::stable_sort(chosen, {},
                             [](const contender& one) { return std::pair{-one.rank(), one.who.avatar}; });
    chosen.resize(std::min({chosen.size(), slots.size(), blocks}));

    std::set<std::uint32_t> ids;
    std::set<std::pair<integer, contender*>> claims;
    for (contender& one : chosen) {
        if (!ids.insert(one.who.avatar).second) return errc::invalid_data;
        if (one.claim() >= 4 * integer{options.large_pixels}) claims.emplace(-one.claim(), &one);
    }
    std::size_t granted = 0;
    for (const auto& claim : claims) {
        if (granted++ < (blocks - chosen.size()) / 3) claim.second->size = 256;
    }
    place_contenders(chosen, static_cast<integer>(blocks));
    age_slots(slots, chosen, options);
    return errc::ok;
}

expectation schedule_oracle(const buffers& in) {
    auto slots = in.get<stored_slot>("slots");
    const auto candidates = in.get<stored_candidate>("candidates");
    const auto counts = in.get<std::uint32_t>("counts");
    std::vector<stored_slot> history;
    words totals;
    std::size_t frame = 0, first = 0;
    for (const stored_options& options : in.get<stored_options>("options")) {
        const std::size_t count = counts.at(frame++);
        if (const errc error = run_frame(slots, std::span(candidates).subspan(first, count), options);
            error != errc::ok)
            return error;
        first += count;
        std::uint32_t used = 0, due = 0, end = 0;
        for (const stored_slot& slot : slots) {
            history.push_back(slot);
            if (slot.map.grid.size == 0) continue;
            ++used;
            due += slot.age == 0 ? 1 : 0;
            end = std::max(end, slot.map.first_texel + slot.map.grid.size * slot.map.grid.size);
        }
        totals.insert(totals.end(), {used, due, end});
    }
    return expectation().exact("slots", history).exact("totals", totals);
}

struct scripted_frame {
    std::vector<stored_candidate> candidates;
    stored_options options{};
};

buffers script(std::size_t slots, const std::vector<scripted_frame>& frames) {
    std::vector<stored_options> options;
    std::vector<stored_candidate> candidates;
    words counts;
    for (const scripted_frame& frame : frames) {
        options.push_back(frame.options);
        counts.push_back(static_cast<std::uint32_t>(frame.candidates.size()));
        candidates.insert(candidates.end(), frame.candidates.begin(), frame.candidates.end());
    }
    return {{"slots", std::vector<stored_slot>(slots)},
            {"options", options},
            {"counts", counts},
            {"candidates", candidates}};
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
         {{"slots", words{6, 0, 256, 1, 0, 0, 0, 0}}}},
        {"nothing-to-do",
         {"SHELTER-28", "SHELTER-29"},
         script(2, {{{{1, 500}}}, {three, {.weather = 0}}, {}, {{{1, 39}}}}),
         totals({1, 1, 4 * block, 0, 0, 0, 0, 0, 0, 0, 0, 0})},
        {"least-pixels-is-inclusive", {"SHELTER-30"}, script(1, {{{{1, 40}}}}), totals({1, 1, block})},
        {"most-slots-and-top-level", {"SHELTER-29"}, script(64, {{{{1, 100, 3}}}}), totals({1, 1, block})},
        {"holder-keeps-its-slot",
         {"SHELTER-30"},
         script(1, {{{{1, 100}}}, {{{2, 124}, {1, 100}}}, {{{2, 126}, {1, 100}}}}),
         {{"slots", words{1, 0, 128, 0, 0, 0, 0, 0, 1, 0, 128, 0, 0, 128, 0, 0, 2, 0, 128, 0, 0, 0, 0, 0}}}},
        {"tier-hysteresis",
         {"SHELTER-31"},
         script(1, {{{{1, 399}}}, {{{1, 400}}}, {{{1, 320}}}, {{{1, 319}}}}),
         totals({1, 1, block, 1, 1, 4 * block, 1, 1, 4 * block, 1, 1, block})},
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
         {{"slots", words{1, 0,         128, 0, 0, 0,   0, 0, 2, block, 128, 0, 0,     0,   0, 0,
                          1, 4 * block, 128, 0, 0, 128, 0, 0, 2, 0,     256, 0, block, 128, 0, 0}}}},
        {"round-robin", {"SHELTER-33"}, script(4, std::vector(7, turns))},
        {"resting-waits",
         {"SHELTER-33"},
         script(1, std::vector(4, resting)),
         totals({1, 1, block, 1, 0, block, 1, 0, block, 1, 1, block})},
        {"milling-crowd", {"SHELTER-32", "SHELTER-33"}, script(6, milling_crowd())},
        {"listed-twice", {"SHELTER-29"}, script(2, {{{{1, 100}, {1, 200}}}})},
        {"bad-level", {"SHELTER-29"}, script(2, {{{{1, 100, 4}}}})},
        {"no-draws-allowed", {"SHELTER-33"}, script(2, {{three, {.maps_per_frame = 0}}})},
        {"too-many-slots", {"SHELTER-29"}, script(65, {{three}})},
    };
}

}  // namespace

operation schedule_operation() {
    return {.name = "shelter.schedule",
            .inputs = {{"slots", "u32x8"}, {"options", "u32x7"}, {"counts", "u32"}, {"candidates", "u32x5"}},
            .outputs = {{"slots", "u32x8"}, {"totals", "u32x3"}},
            .oracle = schedule_oracle,
            .cases = schedule_cases,
            .host_only = true};
}

}  // namespace rigcoat::conformance::shelter_ops
