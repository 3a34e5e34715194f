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
    std::uint32_t age = 0, pixels = 0, small_frames = 0;
};

struct contender {
    stored_candidate who;
    stored_slot* slot = nullptr;
    stored_slot was{};  ///< the slot before this frame
    shelter_map old = was.map;
    std::uint32_t size = 128;
    integer block = -1;

    [[nodiscard]] integer score(bool favoured) const {
        return integer{std::max(who.pixels, was.pixels)} * (favoured ? 5 : 4) +
               (who.own != 0 ? integer{1} << 40 : 0);
    }
    [[nodiscard]] integer rank() const { return score(was.map.grid.size != 0); }
    [[nodiscard]] integer claim() const { return score(old.grid.size == 256); }
    [[nodiscard]] integer blocks() const { return size == 256 ? 4 : 1; }
    [[nodiscard]] bool meets(integer first, integer count) const {
        return block >= 0 && block < first + count && first < block + blocks();
    }
};

/// The map of a waiting slot, as a placed contender.
contender lying_at(const shelter_map& map) {
    return {.who = {}, .size = map.grid.size, .block = map.first_texel / 16384};
}

bool is_in_place(const shelter_map& map, integer blocks) {
    const contender one = lying_at(map);
    return (one.size == 128 || one.size == 256) && map.first_texel % (16384 * one.blocks()) == 0 &&
           one.block + one.blocks() <= blocks;
}

std::vector<stored_slot> waiting_maps(const std::vector<stored_slot>& slots,
                                      const std::vector<stored_slot>& parked,
                                      const std::set<std::uint32_t>& chosen, integer blocks) {
    std::vector<stored_slot> all;
    for (const stored_slot& slot : slots) all.push_back({.avatar = slot.avatar, .map = slot.map});
    for (const stored_slot& slot : parked) {
        if (slot.age <= 510) all.push_back({.avatar = slot.avatar, .map = slot.map, .age = slot.age + 1});
    }
    std::erase_if(all, [&](const stored_slot& slot) {
        return chosen.contains(slot.avatar) || !is_in_place(slot.map, blocks);
    });
    std::ranges::stable_sort(all, {}, &stored_slot::age);
    all.resize(std::min(all.size(), parked.size()));
    return all;
}

void place_contenders(std::vector<contender>& chosen, const std::vector<stored_slot>& waiting,
                      integer blocks) {
    const auto taken = [&chosen](integer first, integer count) {
        integer sum = 0;
        for (const contender& other : chosen) sum += other.meets(first, count) ? other.blocks() : 0;
        return sum;
    };
    const auto worth = [&](integer first, integer count) {
        integer sum = 0;
        for (integer block = first; block < first + count; ++block) {
            for (const stored_slot& slot : waiting)
                sum += taken(block, 1) == 0 && lying_at(slot.map).meets(block, 1) ? 512 - slot.age : 0;
        }
        return sum;
    };
    for (contender& one : chosen) {
        const integer block = one.old.first_texel / 16384;
        if (one.old.grid.size == one.size && is_in_place(one.old, blocks) && taken(block, one.blocks()) == 0)
            one.block = block;
    }
    for (contender& one : chosen) {
        if (one.block >= 0 || one.size != 256) continue;
        std::set<std::array<integer, 3>> pages;
        for (integer page = 0; page + 4 <= blocks; page += 4) {
            if (std::ranges::none_of(chosen, [page](const contender& other) {
                    return other.size == 256 && other.block == page;
                }))
                pages.insert({taken(page, 4), worth(page, 4), page});
        }
        for (contender& other : chosen) {
            if (other.meets(pages.begin()->back(), 4)) other.block = -1;
        }
        one.block = pages.begin()->back();
    }
    for (contender& one : chosen) {
        if (one.block >= 0) continue;
        std::set<std::pair<integer, integer>> spare;
        for (integer block = 0; block < blocks; ++block) {
            if (taken(block, 1) == 0) spare.emplace(worth(block, 1), block);
        }
        one.block = spare.begin()->second;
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
        const integer age = one.who.own != 0 || map != one.was.map
                                ? 0
                                : std::min<integer>(integer{one.was.age} + 1, 0xFFFFFFFF);
        *one.slot = {one.who.avatar,
                     map,
                     one.old,
                     static_cast<std::uint32_t>(age),
                     std::max(one.who.pixels, static_cast<std::uint32_t>(integer{one.was.pixels} * 15 / 16)),
                     one.rank() < 4 * integer{options.least_pixels} ? one.was.small_frames + 1 : 0};
        const integer overdue = age - (one.who.resting != 0 ? options.resting_frames : 1);
        if (overdue >= 0) waiting.emplace(-overdue, one.slot);
    }
    std::uint32_t drawn = 0;
    for (const auto& turn : waiting) {
        if (drawn++ < options.maps_per_frame) turn.second->age = 0;
    }
}

errc run_frame(std::vector<stored_slot>& slots, std::vector<stored_slot>& parked,
               std::span<const stored_candidate> candidates, const stored_options& options) {
    if (slots.size() > 64 || parked.size() > 64 || options.bytes_per_texel == 0 ||
        options.maps_per_frame == 0 || options.resting_frames == 0)
        return errc::invalid_option;
    std::vector<contender> chosen;
    for (const stored_candidate& who : candidates.first(options.weather != 0 ? candidates.size() : 0)) {
        if (who.level > 27) return errc::invalid_option;
        const auto is_its = [&who](const stored_slot& s) {
            return s.map.grid.size != 0 && s.avatar == who.avatar;
        };
        contender one{who};
        if (const auto left = std::ranges::find_if(parked, is_its); left != parked.end()) one.old = left->map;
        if (const auto held = std::ranges::find_if(slots, is_its); held != slots.end())
            one = {who, &*held, *held};
        if (one.rank() >= 4 * integer{options.least_pixels} ||
            (one.slot != nullptr && one.was.small_frames < 256))
            chosen.push_back(one);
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
        const integer least = 4 * integer{options.large_pixels};
        if (one.claim() >= least || (one.old.grid.size == 256 && one.who.pixels < options.least_pixels))
            claims.emplace(-std::max(one.claim(), least), &one);
    }
    std::size_t granted = 0;
    for (const auto& claim : claims) {
        if (granted++ < (blocks - chosen.size()) / 3) claim.second->size = 256;
    }
    auto waiting = waiting_maps(slots, parked, ids, options.weather != 0 ? static_cast<integer>(blocks) : 0);
    place_contenders(chosen, waiting, static_cast<integer>(blocks));
    for (const contender& one : chosen)
        std::erase_if(waiting, [&one](const stored_slot& slot) {
            return lying_at(slot.map).meets(one.block, one.blocks());
        });
    waiting.resize(parked.size());
    parked = waiting;
    age_slots(slots, chosen, options);
    return errc::ok;
}

}  // namespace

expectation schedule(const buffers& in) {
    auto slots = in.get<stored_slot>("slots"), parked = in.get<stored_slot>("parked");
    const auto candidates = in.get<stored_candidate>("candidates");
    const auto counts = in.get<std::uint32_t>("counts");
    std::vector<stored_slot> history, parked_history;
    words totals;
    std::size_t frame = 0, first = 0;
    for (const stored_options& options : in.get<stored_options>("options")) {
        const std::size_t count = counts.at(frame++);
        if (const errc error = run_frame(slots, parked, std::span(candidates).subspan(first, count), options);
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
        for (const stored_slot& slot : parked) {
            parked_history.push_back(slot);
            end = std::max(end, slot.map.first_texel + slot.map.grid.size * slot.map.grid.size);
        }
        totals.insert(totals.end(), {used, due, end});
    }
    return expectation().exact("slots", history).exact("parked", parked_history).exact("totals", totals);
}

}  // namespace rigcoat::conformance::shelter_oracle
