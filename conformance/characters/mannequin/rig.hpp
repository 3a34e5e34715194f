#pragma once

#include <array>

#include "characters/character.hpp"

// The mannequin's skeleton. At bind every joint has the avatar's axes, and the right side mirrors the left,
// so limbs are described once, on the left, which is +x.
namespace rigcoat::conformance::mannequin {

/// Node indices. Those from `clavicle` on are the left side's; `on_side` gives the right's.
enum joint : std::uint8_t {
    root,
    hips,
    spine,
    chest,
    neck,
    head,
    clavicle,
    upper_arm,
    forearm,
    hand,
    first_finger,  ///< three joints for each of the five digits, the thumb first
    thigh = first_finger + 15,
    shin,
    foot,
    toes,
    side_end,
};
inline constexpr std::size_t side_joints = side_end - clavicle;
inline constexpr std::size_t joint_count = side_end + side_joints;

enum class side : std::uint8_t { left, right };
inline constexpr std::array both_sides{side::left, side::right};

constexpr std::size_t on_side(side which, std::size_t left_joint) {
    return which == side::right && left_joint >= clavicle ? left_joint + side_joints : left_joint;
}

inline glm::dvec3 on_side(side which, const glm::dvec3& left_point) {
    return which == side::right ? left_point * glm::dvec3(-1, 1, 1) : left_point;
}

inline const glm::dvec3 x_axis(1, 0, 0), y_axis(0, 1, 0), z_axis(0, 0, 1);

/// The left arm hangs 40 degrees out from the body, its thumb forward and the back of its hand outward.
inline const glm::dvec3 arm_along(0.6427876096865393, -0.766044443118978, 0);
inline const glm::dvec3 arm_outward(0.766044443118978, 0.6427876096865393, 0);

/// A point so many metres down the left arm from the shoulder, outward from it, and forward.
inline glm::dvec3 arm_point(double along, double outward = 0, double forward = 0) {
    return glm::dvec3(0.18, 1.425, -0.01) + along * arm_along + outward * arm_outward + forward * z_axis;
}

struct digit {
    glm::dvec3 knuckle;
    glm::dvec3 direction;
    double length;
    double radius;
};

/// The left hand's thumb (0) and fingers (1 to 4).
digit left_digit(std::size_t index);

/// The joints in their bind pose.
std::vector<node> make_skeleton();

}  // namespace rigcoat::conformance::mannequin
