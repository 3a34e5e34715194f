#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../core/status.hpp"
#include "draw.hpp"
#include "map.hpp"

namespace rigcoat::inline v1 {

/// How many avatars have a map at once is the number of `shelter_slot`s that the caller keeps: at most 64.
inline constexpr std::size_t default_shelter_slots = 16;

struct shelter_memory {
    std::uint64_t state_bytes = 0, scratch_bytes = 0, descriptor_bytes = 0;

    [[nodiscard]] constexpr std::uint64_t total_bytes() const noexcept {
        return state_bytes + scratch_bytes + descriptor_bytes;
    }
};

/// Everything that the compute passes need beside the geometry. Spec: SHELTER-28.
[[nodiscard]] constexpr shelter_memory shelter_memory_for(std::uint64_t texels, std::uint64_t maps,
                                                          std::uint64_t draws,
                                                          bool second_surface = false) noexcept {
    return {texels * sizeof(shelter_texel), texels * (second_surface ? 8 : 4),
            maps * sizeof(shelter_map) + draws * sizeof(shelter_draw)};
}

/// An avatar that could have a map this frame.
struct shelter_candidate {
    std::uint32_t avatar = 0;  ///< the engine's id, unique in a frame
    std::uint32_t pixels = 0;  ///< its height on the screen
    std::uint32_t level = 0;   ///< from `fit_shelter_coverage`
    bool own = false;          ///< the viewer's own avatar
    bool resting = false;      ///< its pose is hardly changing
};

/// The scheduler's memory of one avatar, and its answer. A slot's position is the avatar's layer, and never
/// changes while it has a map. Slots start out free. Spec: SHELTER-29.
struct shelter_slot {
    std::uint32_t avatar = 0;
    shelter_map map{0, {0, 0}};       ///< size 0 in a free slot
    shelter_map previous{0, {0, 0}};  ///< the avatar's map a frame ago; size 0 if it had none
    std::uint32_t age = 0;            ///< frames since it was drawn

    [[nodiscard]] constexpr bool in_use() const noexcept { return map.grid.size != 0; }
    /// Draw this map in this frame.
    [[nodiscard]] constexpr bool due() const noexcept { return in_use() && age == 0; }
    /// The avatar had no map a frame ago, so its texels hold another's state: clear any snow.
    [[nodiscard]] constexpr bool fresh() const noexcept { return in_use() && previous.grid.size == 0; }
    /// The map changed its place, tier or level: carry any snow over from `previous`.
    [[nodiscard]] constexpr bool moved() const noexcept { return in_use() && !fresh() && map != previous; }

    friend constexpr bool operator==(const shelter_slot&, const shelter_slot&) = default;
};
static_assert(sizeof(shelter_slot) == 32);

struct shelter_schedule_options {
    bool weather = true;                 ///< off frees every slot, so keep it on until snow has melted
    std::uint32_t budget_bytes = ~0U;    ///< for the buffers that have an element a texel
    std::uint32_t bytes_per_texel = 12;  ///< state and scratch; add the second surface's and the snow's
    std::uint32_t least_pixels = 40;     ///< smaller avatars get no map
    std::uint32_t large_pixels = 400;    ///< avatars from this size ask for size 256
    std::uint32_t maps_per_frame = 4;    ///< maps redrawn in turn, beside the viewer's own and changed ones
    std::uint32_t resting_frames = 16;   ///< a resting avatar waits at least this many frames
};

struct shelter_schedule {
    std::uint32_t maps = 0;    ///< slots in use
    std::uint32_t due = 0;     ///< maps to draw in this frame
    std::uint32_t texels = 0;  ///< how long the shared buffers must be
};

namespace detail {

inline constexpr std::size_t max_shelter_slots = 64;

/// The texels of a map of size 128: buffers are handed out in these blocks, four aligned ones to one of size
/// 256.
inline constexpr std::uint32_t shelter_block = 128 * 128;

struct shelter_choice {
    const shelter_candidate* who = nullptr;
    std::size_t slot = no_index;
    std::uint64_t rank = 0;
    shelter_map map{};
    bool placed = false;
};

/// What holds a place already counts a quarter larger, so that nothing flickers round a threshold.
[[nodiscard]] constexpr std::uint64_t shelter_score(std::uint32_t pixels, bool holds) noexcept {
    return std::uint64_t{pixels} * (holds ? 5 : 4);
}

/// Fills `best` with the highest ranking candidates in order, and returns them. Spec: SHELTER-30.
inline std::span<shelter_choice> choose_avatars(std::span<shelter_choice> best,
                                                std::span<const shelter_slot> slots,
                                                std::span<const shelter_candidate> candidates,
                                                std::uint32_t least_pixels) noexcept {
    std::size_t count = 0;
    for (const shelter_candidate& who : candidates) {
        shelter_choice choice{&who};
        for (std::size_t i = slots.size(); i-- > 0;) {
            if (slots[i].in_use() && slots[i].avatar == who.avatar) choice.slot = i;
        }
        choice.rank = shelter_score(who.pixels, choice.slot != no_index);
        if (who.own) choice.rank += std::uint64_t{1} << 40;
        if (choice.rank < shelter_score(least_pixels, false)) continue;

        std::size_t at = count;
        for (; at > 0; --at) {
            const shelter_choice& ahead = best[at - 1];
            if (ahead.rank > choice.rank || (ahead.rank == choice.rank && ahead.who->avatar <= who.avatar))
                break;
            if (at < best.size()) best[at] = ahead;
        }
        if (at < best.size()) best[at] = choice;
        count = (std::min)(count + 1, best.size());
    }
    return best.first(count);
}

/// Spec: SHELTER-31.
inline void choose_tiers(std::span<shelter_choice> chosen, std::span<const shelter_slot> slots,
                         std::uint32_t blocks, std::uint32_t large_pixels) noexcept {
    const auto score = [slots](const shelter_choice& choice) {
        const bool large = choice.slot != no_index && slots[choice.slot].map.grid.size == 256;
        return shelter_score(choice.who->pixels, large) + (choice.who->own ? std::uint64_t{1} << 40 : 0);
    };
    for (shelter_choice& choice : chosen) choice.map.grid = {128, choice.who->level};
    for (std::size_t spare = blocks - chosen.size(); spare >= 3; spare -= 3) {
        shelter_choice* next = nullptr;
        for (shelter_choice& choice : chosen) {
            if (choice.map.grid.size == 128 && (next == nullptr || score(choice) > score(*next)))
                next = &choice;
        }
        if (next == nullptr || score(*next) < shelter_score(large_pixels, false)) return;
        next->map.grid.size = 256;
    }
}

/// Gives each map its `first_texel`, moving as few as it can. Spec: SHELTER-32.
inline void place_maps(std::span<shelter_choice> chosen, std::span<const shelter_slot> slots,
                       std::uint32_t blocks) noexcept {
    std::array<shelter_choice*, 4 * max_shelter_slots> holders{};
    const auto held = [&holders](std::uint32_t first, std::uint32_t count) {
        std::uint32_t sum = 0;
        for (std::uint32_t i = first; i < first + count; ++i) sum += holders[i] != nullptr ? 1U : 0U;
        return sum;
    };
    const auto take = [&holders](shelter_choice& choice, std::uint32_t first) {
        for (std::uint32_t i = first; i < first + choice.map.grid.texel_count() / shelter_block; ++i) {
            if (holders[i] != nullptr) holders[i]->placed = false;
            holders[i] = &choice;
        }
        choice.map.first_texel = first * shelter_block;
        choice.placed = true;
    };
    for (shelter_choice& choice : chosen) {
        if (choice.slot == no_index) continue;
        const shelter_map old = slots[choice.slot].map;
        const std::uint32_t texels = choice.map.grid.texel_count();
        const std::uint32_t first = old.first_texel / shelter_block, count = texels / shelter_block;
        if (old.grid.size == choice.map.grid.size && old.first_texel % texels == 0 &&
            first + count <= blocks && held(first, count) == 0)
            take(choice, first);
    }
    for (const std::uint32_t count : {4U, 1U}) {
        for (shelter_choice& choice : chosen) {
            if (choice.placed || choice.map.grid.texel_count() != count * shelter_block) continue;
            std::uint32_t best = 0, fewest = ~0U;
            for (std::uint32_t first = 0; first + count <= blocks; first += count) {
                if (holders[first] != nullptr && holders[first]->map.grid.size == 256) continue;
                if (held(first, count) >= fewest) continue;
                fewest = held(first, count);
                best = first;
            }
            take(choice, best);
        }
    }
}

/// Redraws the maps that are longest overdue. Spec: SHELTER-33.
inline void take_turns(std::span<shelter_slot> slots, std::span<const shelter_choice> chosen,
                       const shelter_schedule_options& options) noexcept {
    for (std::size_t turn = 0; turn < (std::min)(std::size_t{options.maps_per_frame}, chosen.size());
         ++turn) {
        std::size_t next = no_index;
        std::int64_t longest = -1;
        for (const shelter_choice& choice : chosen) {
            const std::int64_t overdue =
                std::int64_t{slots[choice.slot].age} - (choice.who->resting ? options.resting_frames : 1);
            if (overdue < 0 || overdue < longest || (overdue == longest && choice.slot > next)) continue;
            longest = overdue;
            next = choice.slot;
        }
        if (next == no_index) return;
        slots[next].age = 0;
    }
}

}  // namespace detail

/// Decides, once a frame, who has a map, at which tier and where, and which maps to draw. Where a slot's
/// `map` differs from its `previous`, any snow must be carried over. Fails, changing nothing, on options out
/// of range, a bad level or an avatar that would be chosen twice. Spec: SHELTER-29 to SHELTER-33.
[[nodiscard]] inline result<shelter_schedule> schedule_shelter(
    std::span<shelter_slot> slots, std::span<const shelter_candidate> candidates,
    const shelter_schedule_options& options = {}) noexcept {
    if (slots.size() > detail::max_shelter_slots)
        return status{errc::invalid_option, "there may be at most 64 slots"};
    if (options.bytes_per_texel == 0 || options.maps_per_frame == 0 || options.resting_frames == 0)
        return status{errc::invalid_option,
                      "bytes_per_texel, maps_per_frame and resting_frames must be at least 1"};
    if (!options.weather) candidates = {};
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        if (candidates[i].level > detail::max_shelter_level)
            return status{errc::invalid_option, "a candidate's level must be 0 to 27", i};
    }

    const std::uint32_t blocks =
        (std::min)(options.budget_bytes / options.bytes_per_texel / detail::shelter_block,
                   4 * static_cast<std::uint32_t>(slots.size()));
    std::array<detail::shelter_choice, detail::max_shelter_slots> room{};
    const auto chosen =
        detail::choose_avatars(std::span(room).first((std::min)(slots.size(), std::size_t{blocks})), slots,
                               candidates, options.least_pixels);
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        for (const detail::shelter_choice& earlier : chosen.first(i)) {
            if (earlier.who->avatar == chosen[i].who->avatar)
                return status{errc::invalid_data, "an avatar is listed twice",
                              static_cast<std::size_t>(chosen[i].who - candidates.data())};
        }
    }
    detail::choose_tiers(chosen, slots, blocks, options.large_pixels);
    detail::place_maps(chosen, slots, blocks);

    std::array<bool, detail::max_shelter_slots> kept{};
    for (const detail::shelter_choice& choice : chosen) {
        if (choice.slot != no_index) kept[choice.slot] = true;
    }
    for (std::size_t i = 0; i < slots.size(); ++i) {
        if (!kept[i]) slots[i] = {};
    }
    shelter_schedule out{.maps = static_cast<std::uint32_t>(chosen.size())};
    for (detail::shelter_choice& choice : chosen) {
        for (std::size_t i = 0; choice.slot == no_index; ++i) {
            if (!slots[i].in_use()) choice.slot = i;
        }
        shelter_slot& slot = slots[choice.slot];
        const bool at_once = choice.who->own || choice.map != slot.map;
        slot = {choice.who->avatar, choice.map, slot.map, at_once ? 0 : (std::min)(slot.age, ~1U) + 1};
        out.texels = (std::max)(out.texels, slot.map.first_texel + slot.map.grid.texel_count());
    }
    detail::take_turns(slots, chosen, options);
    for (const shelter_slot& slot : slots) out.due += slot.due() ? 1U : 0U;
    return out;
}

}  // namespace rigcoat::inline v1
