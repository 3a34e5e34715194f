// The scheduler's oracle.
#include <set>

#include "operations/shelter/oracle.hpp"

namespace rigcoat::conformance::shelter_oracle {
namespace {

using shelter_ops::stored_candidate;
using shelter_ops::stored_options;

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
        if (who.level > 27) return errc::invalid_option;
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

}  // namespace

expectation schedule(const buffers& in) {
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

}  // namespace rigcoat::conformance::shelter_oracle
