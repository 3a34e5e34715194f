#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../core/status.hpp"
#include "draw.hpp"
#include "map.hpp"
#include "slot.hpp"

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

struct shelter_schedule_options {
    bool weather = true;                 ///< off frees every slot, so keep it on until snow has melted
    std::uint32_t budget_bytes = ~0U;    ///< for the buffers that have an element a texel
    std::uint32_t bytes_per_texel = 12;  ///< state and scratch; add the second surface's and the snow's
    std::uint32_t least_pixels = 40;     ///< smaller avatars get no map, and lose theirs after a while
    std::uint32_t large_pixels = 400;    ///< avatars from this size ask for size 256
    std::uint32_t maps_per_frame = 4;    ///< maps redrawn in turn, beside the viewer's own and changed ones
    std::uint32_t resting_frames = 16;   ///< a resting avatar waits at least this many frames
};

struct shelter_schedule {
    std::uint32_t maps = 0;    ///< slots in use
    std::uint32_t due = 0;     ///< maps to draw in this frame
    std::uint32_t texels = 0;  ///< how long the shared buffers must be, parked maps included
};

namespace detail {

inline constexpr std::size_t max_shelter_slots = 64;

/// The texels of a map of size 128: buffers are handed out in these blocks, four aligned ones to one of size
/// 256.
inline constexpr std::uint32_t shelter_block = 128 * 128;

/// How long an avatar that is too small keeps a map that nobody else wants, and how long a map stays parked.
inline constexpr std::uint32_t most_small_frames = 256, most_parked_frames = 512;

struct shelter_choice {
    const shelter_candidate* who = nullptr;
    std::size_t slot = no_index;
    shelter_slot held{};  ///< what the slot was; without one, only the map that it has parked
    std::uint64_t rank = 0;
    shelter_map map{};
    bool placed = false;

    [[nodiscard]] std::uint32_t pixels() const noexcept { return (std::max)(who->pixels, held.pixels); }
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
        std::size_t slot = no_index;
        for (std::size_t i = slots.size(); i-- > 0;) {
            if (slots[i].in_use() && slots[i].avatar == who.avatar) slot = i;
        }
        const bool holds = slot != no_index;
        shelter_choice choice{&who, slot, holds ? slots[slot] : shelter_slot{}};
        choice.rank = shelter_score(choice.pixels(), holds) + (who.own ? std::uint64_t{1} << 40 : 0);
        const bool lingers = holds && choice.held.small_frames < most_small_frames;
        if (choice.rank < shelter_score(least_pixels, false) && !lingers) continue;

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
inline void choose_tiers(std::span<shelter_choice> chosen, std::uint32_t blocks,
                         const shelter_schedule_options& options) noexcept {
    const auto score = [&options](const shelter_choice& choice) {
        const bool large = choice.held.map.grid.size == 256;
        const std::uint64_t claim =
            shelter_score(choice.pixels(), large) + (choice.who->own ? std::uint64_t{1} << 40 : 0);
        // One that drops from large to tiny at once will likely be back, and each change of tier costs some
        // snow.
        const bool dipped = large && choice.who->pixels < options.least_pixels;
        return (std::max)(claim, dipped ? shelter_score(options.large_pixels, false) : 0);
    };
    for (shelter_choice& choice : chosen) choice.map.grid = {128, choice.who->level};
    for (std::size_t spare = blocks - chosen.size(); spare >= 3; spare -= 3) {
        shelter_choice* next = nullptr;
        for (shelter_choice& choice : chosen) {
            if (choice.map.grid.size == 128 && (next == nullptr || score(choice) > score(*next)))
                next = &choice;
        }
        if (next == nullptr || score(*next) < shelter_score(options.large_pixels, false)) return;
        next->map.grid.size = 256;
    }
}

/// Whether a map lies where the scheduler could have put it.
[[nodiscard]] constexpr bool is_placed(const shelter_map& map, std::uint32_t blocks) noexcept {
    return (map.grid.size == 128 || map.grid.size == 256) && map.first_texel % map.grid.texel_count() == 0 &&
           std::uint64_t{map.first_texel} + map.grid.texel_count() <= blocks * shelter_block;
}

[[nodiscard]] constexpr std::uint32_t end_of(const shelter_map& map) noexcept {
    return map.first_texel + map.grid.texel_count();
}

/// Fills `waiting` with the youngest maps whose avatars were not chosen, and returns them. Spec: SHELTER-39.
inline std::span<shelter_slot> park_maps(std::span<shelter_slot> waiting, std::span<const shelter_slot> slots,
                                         std::span<const shelter_slot> parked,
                                         std::span<const shelter_choice> chosen,
                                         std::uint32_t blocks) noexcept {
    std::size_t count = 0;
    const auto add = [&](const shelter_slot& slot, std::uint32_t age) {
        const auto is_its = [&slot](const shelter_choice& choice) {
            return choice.who->avatar == slot.avatar;
        };
        if (!is_placed(slot.map, blocks) || std::ranges::any_of(chosen, is_its)) return;
        std::size_t at = count;
        for (; at > 0 && waiting[at - 1].age > age; --at) {
            if (at < waiting.size()) waiting[at] = waiting[at - 1];
        }
        if (at < waiting.size()) waiting[at] = {.avatar = slot.avatar, .map = slot.map, .age = age};
        count = (std::min)(count + 1, waiting.size());
    };
    for (const shelter_slot& slot : slots) add(slot, 0);
    for (const shelter_slot& slot : parked) {
        if (slot.age < most_parked_frames - 1) add(slot, slot.age + 1);
    }
    return waiting.first(count);
}

/// Gives each map its `first_texel`, moving as few as it can and sparing the parked ones. Spec: SHELTER-32.
inline void place_maps(std::span<shelter_choice> chosen, std::span<const shelter_slot> waiting,
                       std::uint32_t blocks) noexcept {
    std::array<std::uint32_t, 4 * max_shelter_slots> worth{};
    for (const shelter_slot& slot : waiting) {
        for (std::uint32_t texel = slot.map.first_texel; texel < end_of(slot.map); texel += shelter_block)
            worth[texel / shelter_block] += most_parked_frames - slot.age;
    }
    std::array<shelter_choice*, 4 * max_shelter_slots> holders{};
    // One taken block outweighs all the parked maps that there can be.
    constexpr std::uint32_t taken = 1U << 20;
    const auto cost = [&](std::uint32_t first, std::uint32_t count) {
        std::uint32_t sum = 0;
        for (std::uint32_t i = first; i < first + count; ++i) sum += holders[i] != nullptr ? taken : worth[i];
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
        const shelter_map old = choice.held.map;
        const std::uint32_t first = old.first_texel / shelter_block;
        if (old.grid.size == choice.map.grid.size && is_placed(old, blocks) &&
            cost(first, old.grid.texel_count() / shelter_block) < taken)
            take(choice, first);
    }
    for (const std::uint32_t count : {4U, 1U}) {
        for (shelter_choice& choice : chosen) {
            if (choice.placed || choice.map.grid.texel_count() != count * shelter_block) continue;
            std::uint32_t best = 0, least = ~0U;
            for (std::uint32_t first = 0; first + count <= blocks; first += count) {
                if (holders[first] != nullptr && holders[first]->map.grid.size == 256) continue;
                if (cost(first, count) >= least) continue;
                least = cost(first, count);
                best = first;
            }
            take(choice, best);
        }
    }
}

/// Writes the waiting maps that no placed one overlaps. Spec: SHELTER-39.
inline void keep_unharmed(std::span<shelter_slot> parked, std::span<const shelter_slot> waiting,
                          std::span<const shelter_choice> chosen) noexcept {
    std::ranges::fill(parked, shelter_slot{});
    std::size_t count = 0;
    for (const shelter_slot& slot : waiting) {
        const auto overlaps = [&slot](const shelter_choice& choice) {
            return choice.map.first_texel < end_of(slot.map) && slot.map.first_texel < end_of(choice.map);
        };
        if (std::ranges::none_of(chosen, overlaps)) parked[count++] = slot;
    }
}

/// Spec: SHELTER-33.
inline void fill_slots(std::span<shelter_slot> slots, std::span<shelter_choice> chosen,
                       std::uint32_t least_pixels) noexcept {
    std::ranges::fill(slots, shelter_slot{});
    for (const shelter_choice& choice : chosen) {
        if (choice.slot != no_index) slots[choice.slot] = choice.held;
    }
    for (shelter_choice& choice : chosen) {
        const shelter_slot& old = choice.held;
        const bool at_once = choice.who->own || choice.slot == no_index || choice.map != old.map;
        for (std::size_t i = 0; choice.slot == no_index; ++i) {
            if (!slots[i].in_use()) choice.slot = i;
        }
        const auto faded = static_cast<std::uint32_t>(std::uint64_t{old.pixels} * 15 / 16);
        slots[choice.slot] = {
            .avatar = choice.who->avatar,
            .map = choice.map,
            .previous = old.map,
            .age = at_once ? 0 : (std::min)(old.age, ~1U) + 1,
            .pixels = (std::max)(choice.who->pixels, faded),
            .small_frames = choice.rank < shelter_score(least_pixels, false) ? old.small_frames + 1 : 0};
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
/// `map` differs from its `previous`, any snow must be carried over. Given `parked` slots, which are kept
/// from frame to frame too, a lost map waits in spare texels, and is the avatar's `previous` if it comes back
/// soon. Fails, changing nothing, on options out of range, a bad level or an avatar that would be chosen
/// twice. Spec: SHELTER-29 to SHELTER-33, SHELTER-39.
[[nodiscard]] inline result<shelter_schedule> schedule_shelter(std::span<shelter_slot> slots,
                                                               std::span<const shelter_candidate> candidates,
                                                               const shelter_schedule_options& options = {},
                                                               std::span<shelter_slot> parked = {}) noexcept {
    if ((std::max)(slots.size(), parked.size()) > detail::max_shelter_slots)
        return status{errc::invalid_option, "there may be at most 64 slots, and 64 parked ones"};
    if (!parked.empty() && parked.data() == slots.data())
        return status{errc::invalid_option, "the parked slots must be an array of their own"};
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
    for (detail::shelter_choice& choice : chosen) {
        if (choice.slot == no_index) choice.held.map = find_shelter_slot(parked, choice.who->avatar).map;
    }
    std::array<shelter_slot, detail::max_shelter_slots> spare{};
    const auto waiting = detail::park_maps(std::span(spare).first(options.weather ? parked.size() : 0), slots,
                                           parked, chosen, blocks);
    detail::choose_tiers(chosen, blocks, options);
    detail::place_maps(chosen, waiting, blocks);
    detail::fill_slots(slots, chosen, options.least_pixels);
    detail::take_turns(slots, chosen, options);
    detail::keep_unharmed(parked, waiting, chosen);

    shelter_schedule out{.maps = static_cast<std::uint32_t>(chosen.size())};
    for (const shelter_slot& slot : slots) {
        out.due += slot.due() ? 1U : 0U;
        out.texels = (std::max)(out.texels, detail::end_of(slot.map));
    }
    for (const shelter_slot& slot : parked) out.texels = (std::max)(out.texels, detail::end_of(slot.map));
    return out;
}

}  // namespace rigcoat::inline v1
