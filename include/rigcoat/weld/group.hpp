#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../core/version.hpp"

// The entries of a weld list.
namespace rigcoat::inline v1 {

namespace detail {
/// The most meshes that one group joins, and the most members that it has. Spec: WELD-12, WELD-15.
inline constexpr std::size_t max_weld_group_meshes = 8;
inline constexpr std::size_t max_weld_group_members = 512;
}  // namespace detail

/// A run of members that end up with the same position, the same normal, or both. Or a pin, whose first three
/// members are a triangle that is only read, and whose others are put at one place in it. Spec: WELD-14.
struct weld_group {
    static constexpr std::uint16_t positions = 1;  ///< and previous positions
    static constexpr std::uint16_t normals = 2;
    static constexpr std::uint16_t pinned_positions = 4;
    static constexpr std::uint16_t pinned_normals = 8;

    std::uint32_t first = 0;
    std::uint16_t count = 0;
    std::uint16_t welds = 0;

    friend constexpr bool operator==(const weld_group&, const weld_group&) = default;
};

/// What a mesh was when the list was made. Spec: WELD-14, WELD-18.
struct weld_stamp {
    std::uint32_t generation = 0;
    std::uint32_t vertex_count = 0;

    friend constexpr bool operator==(const weld_stamp&, const weld_stamp&) = default;
};

struct weld_member {
    std::uint32_t mesh = 0;
    std::uint32_t vertex = 0;

    friend constexpr bool operator==(const weld_member&, const weld_member&) = default;
};

namespace detail {

constexpr bool is_pin(const weld_group& group) noexcept {
    return group.welds >= weld_group::pinned_positions;
}

/// `positions`, `normals` or both, for a pin too.
constexpr std::uint32_t streams_of(const weld_group& group) noexcept {
    return is_pin(group) ? group.welds / 4U : group.welds;
}

/// An entry that follows a group's members. Shares are of 2^16. Spec: WELD-14.
struct weld_extra {
    std::uint32_t low = 0;   ///< a pin's second share; or the member that carries a vertex, plus 2^16 shares
    std::uint32_t high = 0;  ///< a pin's third share; or the vertex that is carried

    [[nodiscard]] constexpr std::array<float, 3> corner_shares() const noexcept {
        return {fraction(65536 - low - high), fraction(low), fraction(high)};
    }
    [[nodiscard]] constexpr std::uint32_t carrier() const noexcept { return low & 0xFFFFU; }
    [[nodiscard]] constexpr float carried_share() const noexcept { return fraction(low >> 16); }

    friend constexpr bool operator==(const weld_extra&, const weld_extra&) = default;

private:
    static constexpr float fraction(std::uint32_t share) noexcept {
        return static_cast<float>(share) * 0x1p-16F;
    }
};

/// What a list holds.
struct weld_sections {
    std::vector<weld_group> groups{};
    std::vector<weld_stamp> meshes{};
    std::vector<weld_member> members{};
    std::vector<weld_extra> extras{};
    std::vector<std::uint32_t> extra_ends{};  ///< where each group's run of them ends

    [[nodiscard]] std::span<const weld_member> members_of(std::size_t group) const noexcept {
        return {members.data() + groups[group].first, groups[group].count};
    }
    [[nodiscard]] std::span<const weld_extra> extras_of(std::size_t group) const noexcept {
        const std::uint32_t first = group == 0 ? 0 : extra_ends[group - 1];
        return {extras.data() + first, extra_ends[group] - first};
    }

    friend bool operator==(const weld_sections&, const weld_sections&) = default;
};

}  // namespace detail

}  // namespace rigcoat::inline v1
