#pragma once

#include <cstdint>
#include <span>

#include "map.hpp"

namespace rigcoat::inline v1 {

/// The scheduler's memory of one avatar, and its answer. A slot's position is the avatar's layer, and never
/// changes while it has a map. Slots start out free. Spec: SHELTER-29.
struct shelter_slot {
    std::uint32_t avatar = 0;
    shelter_map map{0, {0, 0}};       ///< size 0 in a free slot
    shelter_map previous{0, {0, 0}};  ///< the avatar's map a frame ago, parked or not; size 0 if it had none
    std::uint32_t age = 0;            ///< frames since it was drawn, or parked
    /// For the scheduler alone: the avatar's recent size on the screen, and for how long that has been too
    /// small.
    std::uint32_t pixels = 0, small_frames = 0;

    [[nodiscard]] constexpr bool in_use() const noexcept { return map.grid.size != 0; }
    /// Draw this map in this frame.
    [[nodiscard]] constexpr bool due() const noexcept { return in_use() && age == 0; }
    /// The avatar had no map a frame ago, so its texels hold another's state: clear any snow.
    [[nodiscard]] constexpr bool fresh() const noexcept { return in_use() && previous.grid.size == 0; }
    /// The map changed its place, tier or level: carry any snow over from `previous`.
    [[nodiscard]] constexpr bool moved() const noexcept { return in_use() && !fresh() && map != previous; }

    /// Whether two slots give the same answer.
    friend constexpr bool operator==(const shelter_slot& a, const shelter_slot& b) noexcept {
        return a.avatar == b.avatar && a.map == b.map && a.previous == b.previous && a.age == b.age;
    }
};
static_assert(sizeof(shelter_slot) == 40);

/// The slot that an avatar holds, or a free one if it has no map.
[[nodiscard]] constexpr shelter_slot find_shelter_slot(std::span<const shelter_slot> slots,
                                                       std::uint32_t avatar) noexcept {
    for (const shelter_slot& slot : slots) {
        if (slot.in_use() && slot.avatar == avatar) return slot;
    }
    return {};
}

}  // namespace rigcoat::inline v1
