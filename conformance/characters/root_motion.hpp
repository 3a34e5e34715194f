#pragma once

#include "characters/pose.hpp"

namespace rigcoat::conformance {

/// Splits a pose in two, as an engine's character controller does: where the avatar stands in the model's
/// space, and its pose about its own origin. The shelter map lies in that second space, so it follows the
/// avatar.
class root_motion {
public:
    /// For an avatar that stands still in this pose.
    root_motion(const character& who, const pose& still);
    /// For one that plays a clip, which may carry it anywhere by its hips or by any node above them.
    root_motion(const character& who, const clip& motion);

    struct split_pose {
        glm::dmat4
            placement;  ///< from the avatar's own space to the model's: a move, and a turn about the up axis
        pose nodes;     ///< in the avatar's own space
    };
    [[nodiscard]] split_pose at(double seconds) const;

private:
    /// In the map's axes: where the hips are, at the height of the lowest joint, and which way they face.
    struct stance {
        glm::dvec3 place{0.0};
        double heading = 0;
    };
    [[nodiscard]] stance stance_in(const pose& nodes) const;
    [[nodiscard]] stance drift_at(double seconds) const;

    const character& who_;
    const clip* motion_ = nullptr;
    pose rest_;
    std::vector<bool> weighted_;
    std::size_t hips_ = 0;
    glm::dmat4 to_map_;
    glm::dvec3 home_{0.0};  ///< where its own origin is at rest
    double size_ = 0;
    stance first_, last_;
    bool roams_ = false;  ///< it strays far from the steady drift between those two
};

}  // namespace rigcoat::conformance
