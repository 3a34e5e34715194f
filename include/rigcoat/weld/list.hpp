#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "../core/status.hpp"
#include "detail/plan.hpp"
#include "group.hpp"

namespace rigcoat::inline v1 {

class weld_list;
namespace detail {
inline const weld_plan& plan_of(const weld_list& list) noexcept;
inline const weld_sections& sections_of(const weld_list& list) noexcept;
struct weld_list_maker;
}  // namespace detail

/// The groups of one avatar or of a whole crowd. Every list has passed the checks of WELD-15, so a frame only
/// has to check each mesh, not each member.
class weld_list {
public:
    // A span from a pointer is much quicker to compile than one from a range, and every frame includes this.
    [[nodiscard]] std::span<const weld_group> groups() const noexcept {
        return {sections_.groups.data(), sections_.groups.size()};
    }
    [[nodiscard]] std::span<const weld_stamp> meshes() const noexcept {
        return {sections_.meshes.data(), sections_.meshes.size()};
    }
    [[nodiscard]] std::span<const weld_member> members() const noexcept {
        return {sections_.members.data(), sections_.members.size()};
    }
    [[nodiscard]] std::span<const weld_member> members(const weld_group& group) const noexcept {
        return members().subspan(group.first, group.count);
    }

    /// For the group with this number, if it is a pin, the weights of its triangle's corners.
    [[nodiscard]] std::array<float, 3> shares(std::size_t group) const noexcept {
        return detail::is_pin(groups()[group]) ? sections_.extras_of(group)[0].corner_shares()
                                               : std::array<float, 3>{};
    }

    /// Adds another avatar, whose meshes are numbered after those already here. Fails, changing nothing, if
    /// the list would reach 2^28 entries. Spec: WELD-14.
    status append(weld_list other) {
        if (entries() + other.entries() >= std::size_t{1} << 28)
            return {errc::out_of_range, "the joined list would have 2^28 entries or more"};
        plan_.append(std::move(other.plan_), static_cast<std::uint32_t>(sections_.groups.size()),
                     static_cast<std::uint32_t>(sections_.meshes.size()));
        for (weld_group group : other.sections_.groups) {
            group.first += static_cast<std::uint32_t>(sections_.members.size());
            sections_.groups.push_back(group);
        }
        for (weld_member member : other.sections_.members) {
            member.mesh += static_cast<std::uint32_t>(sections_.meshes.size());
            sections_.members.push_back(member);
        }
        for (const weld_stamp& stamp : other.sections_.meshes) sections_.meshes.push_back(stamp);
        for (const std::uint32_t end : other.sections_.extra_ends)
            sections_.extra_ends.push_back(end + static_cast<std::uint32_t>(sections_.extras.size()));
        for (const detail::weld_extra& extra : other.sections_.extras) sections_.extras.push_back(extra);
        return {};
    }

    bool operator==(const weld_list& other) const noexcept { return sections_ == other.sections_; }

private:
    friend const detail::weld_plan& detail::plan_of(const weld_list&) noexcept;
    friend const detail::weld_sections& detail::sections_of(const weld_list&) noexcept;
    friend detail::weld_list_maker;

    [[nodiscard]] std::size_t entries() const noexcept {
        return sections_.extras.size() + sections_.groups.size() + sections_.meshes.size() +
               sections_.members.size();
    }

    detail::weld_sections sections_;
    detail::weld_plan plan_;
};

namespace detail {

inline const weld_plan& plan_of(const weld_list& list) noexcept {
    return list.plan_;
}

inline const weld_sections& sections_of(const weld_list& list) noexcept {
    return list.sections_;
}

}  // namespace detail

}  // namespace rigcoat::inline v1
