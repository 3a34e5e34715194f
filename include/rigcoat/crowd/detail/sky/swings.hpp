#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <glm/geometric.hpp>

#include "../state.hpp"

namespace rigcoat::inline v1::detail {

/// Which of an avatar's joints keep tipping to and fro. Snow never stays on those, so a new map must not
/// start with any there. It looks about once a second, at uneven times so that no stride hides from it.
class sky_swings {
public:
    explicit sky_swings(const crowd_avatar_state& avatar)
        : joints_(avatar.joints.size()), random_(avatar.handle.index) {}

    [[nodiscard]] bool known() const noexcept { return looks_ > 5; }
    /// About the angle that it tips by, in radians.
    [[nodiscard]] float swing(std::uint32_t index) const noexcept { return std::sqrt(joints_[index].change); }
    [[nodiscard]] bool due(std::uint64_t now) const noexcept { return now - looked_at_ >= wait_; }

    /// `up` is the vertical in avatar space.
    void look(std::uint64_t now, const crowd_joints& pose, std::span<const std::uint32_t> used,
              const glm::vec3& up) noexcept {
        looked_at_ = now;
        random_ = random_ * 1664525U + 1013904223U;
        wait_ = 300'000 + (random_ >> 8) % 1'400'000;
        ++looks_;
        for (const std::uint32_t j : used) {
            joint& each = joints_[j];
            const glm::vec3 tilt = up * glm::mat3(pose[j]);
            const float square = glm::dot(tilt, tilt);
            if (each.look == looks_ || !is_finite(square) || square < least_squared_length) continue;
            const glm::vec3 unit = tilt / std::sqrt(square), step = unit - each.up;
            // The floor keeps a still joint's change from becoming subnormal, which is slow.
            const float change = (std::max)({0.9F * each.change, glm::dot(step, step), 0x1p-20F});
            each = {unit, each.look != 0 ? change : 0.0F, looks_};
        }
    }

private:
    struct joint {
        glm::vec3 up{0.0F};  ///< in its own space
        float change = 0;    ///< the square of the greatest of late between two looks
        std::uint32_t look = 0;
    };

    std::vector<joint> joints_;
    std::uint64_t looked_at_ = 0;
    std::uint32_t random_, wait_ = 0, looks_ = 0;
};

}  // namespace rigcoat::inline v1::detail
