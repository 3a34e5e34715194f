#pragma once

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
struct weld_list_maker;
}  // namespace detail

/// The groups of one avatar or of a whole crowd. Every list has passed the checks of WELD-15, so a frame only
/// has to check each mesh, not each member.
class weld_list {
public:
    // A span from a pointer is much quicker to compile than one from a range, and every frame includes this.
    [[nodiscard]] std::span<const weld_group> groups() const noexcept {
        return {groups_.data(), groups_.size()};
    }
    [[nodiscard]] std::span<const weld_stamp> meshes() const noexcept {
        return {meshes_.data(), meshes_.size()};
    }
    [[nodiscard]] std::span<const weld_member> members() const noexcept {
        return {members_.data(), members_.size()};
    }
    [[nodiscard]] std::span<const weld_member> members(const weld_group& group) const noexcept {
        return members().subspan(group.first, group.count);
    }

    /// Adds another avatar, whose meshes are numbered after those already here. Fails, changing nothing, if
    /// the list would reach 2^28 entries. Spec: WELD-14.
    status append(weld_list other) {
        if (entries() + other.entries() >= std::size_t{1} << 28)
            return {errc::out_of_range, "the joined list would have 2^28 entries or more"};
        plan_.append(std::move(other.plan_), static_cast<std::uint32_t>(groups_.size()),
                     static_cast<std::uint32_t>(meshes_.size()));
        for (weld_group group : other.groups_) {
            group.first += static_cast<std::uint32_t>(members_.size());
            groups_.push_back(group);
        }
        for (weld_member member : other.members_) {
            member.mesh += static_cast<std::uint32_t>(meshes_.size());
            members_.push_back(member);
        }
        for (const weld_stamp& stamp : other.meshes_) meshes_.push_back(stamp);
        return {};
    }

    bool operator==(const weld_list& other) const noexcept {
        return groups_ == other.groups_ && meshes_ == other.meshes_ && members_ == other.members_;
    }

private:
    friend const detail::weld_plan& detail::plan_of(const weld_list&) noexcept;
    friend detail::weld_list_maker;

    [[nodiscard]] std::size_t entries() const noexcept {
        return groups_.size() + meshes_.size() + members_.size();
    }

    std::vector<weld_group> groups_;
    std::vector<weld_stamp> meshes_;
    std::vector<weld_member> members_;
    detail::weld_plan plan_;
};

namespace detail {

inline const weld_plan& plan_of(const weld_list& list) noexcept {
    return list.plan_;
}

}  // namespace detail

}  // namespace rigcoat::inline v1
