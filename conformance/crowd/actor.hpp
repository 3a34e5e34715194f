#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "characters/root_motion.hpp"

namespace rigcoat::conformance {

enum class gait : std::uint8_t { standing, walking, running };

/// Any character, made to stand, walk and run on the spot with whatever clips it has.
class actor {
public:
    /// `standing` names the clip to stand in. Otherwise clips are chosen by their names, and a character
    /// without any sways.
    explicit actor(character model, const std::optional<std::string>& standing = {});
    actor(const actor&) = delete;
    actor& operator=(const actor&) = delete;

    [[nodiscard]] const character& who() const { return who_; }
    /// These are in avatar space.
    [[nodiscard]] std::vector<glm::mat4> rest_joints() const;
    [[nodiscard]] std::vector<glm::mat4> joints(gait how, double seconds) const;

    /// Its width, depth and height as it stands, in metres.
    [[nodiscard]] glm::vec3 size() const { return high_ - low_; }
    /// Puts its feet at a place on the ground, in map axes. Unturned, it faces -y there.
    [[nodiscard]] glm::mat4 placement(const glm::vec2& place, float turn) const;

private:
    struct motion {
        root_motion travel;
        double seconds = 0;
    };

    [[nodiscard]] pose pose_at(gait how, double seconds) const;

    character who_;
    root_motion::split_pose rest_;
    std::array<std::optional<motion>, 3> gaits_;
    glm::vec3 low_{0.0F}, high_{0.0F};  ///< in map axes
};

}  // namespace rigcoat::conformance
