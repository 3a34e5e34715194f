// Angles are in degrees. A positive turn about x tips the spine forward and swings a hanging limb back.

#include "characters/mannequin/motion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "characters/mannequin/rig.hpp"
#include "characters/pose.hpp"

namespace rigcoat::conformance::mannequin {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

struct gait {
    const char* name;
    double seconds;
    double stride, crouch, knee_lift, stance_knee;  ///< the legs
    double swing, elbow, grip;                      ///< the arms
    double lean, twist, glance;                     ///< the trunk and the head
    double flight_m;
};

constexpr std::array<gait, 3> gaits{{
    {"idle", 4.0, 0, 2, 0, 0, 2, 14, 14, 0, 2, 32, 0},
    {"walk", 1.1, 22, 7, 56, 12, 22, 24, 20, 3, 6, 12, 0},
    {"run", 0.7, 34, 18, 92, 26, 40, 88, 55, 11, 10, 10, 0.06},
}};

glm::dquat turn(double degrees, const glm::dvec3& axis) {
    return glm::angleAxis(glm::radians(degrees), axis);
}

/// Sets a joint's rotation, given as the left side's.
void set_turn(std::vector<node>& nodes, side which, std::size_t bone, const glm::dquat& left) {
    nodes[on_side(which, bone)].rotation =
        which == side::left ? left : glm::dquat(left.w, glm::dvec3(left.x, -left.y, -left.z));
}

void curl_fingers(std::vector<node>& nodes, side which, double degrees) {
    for (std::size_t n = 0; n < 15; ++n) {
        const glm::dvec3 hinge = glm::normalize(glm::cross(arm_outward, left_digit(n / 3).direction));
        set_turn(nodes, which, first_finger + n, turn(n < 3 ? 0.45 * degrees : degrees, hinge));
    }
}

void hang_arm(std::vector<node>& nodes, side which, double back, double elbow) {
    set_turn(nodes, which, clavicle, turn(-4, z_axis) * turn(0.15 * back, y_axis));
    set_turn(nodes, which, upper_arm, turn(back, x_axis) * turn(-25, z_axis));
    set_turn(nodes, which, forearm, turn(-elbow, arm_outward));
}

void move_arm(std::vector<node>& nodes, side which, const gait& style, double phase) {
    const double back = std::cos(phase);
    hang_arm(nodes, which, style.swing * (back + 0.2), style.elbow - 0.45 * style.swing * back);
    set_turn(nodes, which, hand, turn(28 + 12 * back, arm_along) * turn(-14 + 14 * std::sin(phase), z_axis));
    curl_fingers(nodes, which, style.grip + 4 * std::sin(phase));
}

/// At phase 0 the leg is furthest forward; it bears weight until half a turn later.
void move_leg(std::vector<node>& nodes, side which, const gait& style, double phase) {
    const auto pulse = [&](double at, double sharpness) {
        return std::exp(sharpness * (std::cos(phase - at * full_turn) - 1));
    };
    const double swinging = pulse(0.71, 2.2);
    const double hip =
        -style.crouch - style.stride * std::cos(phase) - 0.14 * style.knee_lift * pulse(0.82, 3);
    const double knee = 4 + style.knee_lift * swinging + style.stance_knee * pulse(0.16, 3);
    const double push = style.stride * (1.3 * pulse(0.56, 6) - 0.6 * pulse(0.99, 9));
    const double ankle = push - (hip + knee) * (1 - swinging);
    set_turn(nodes, which, thigh, turn(hip, x_axis) * turn(-0.06 * style.stride, z_axis));
    set_turn(nodes, which, shin, turn(knee, x_axis));
    set_turn(nodes, which, foot, turn(ankle, x_axis));
    set_turn(nodes, which, toes, turn(-1.1 * style.stride * pulse(0.53, 10), x_axis));
}

/// Raises or lowers the hips until the lowest heel or toe is at this height.
void plant_feet(character& figure, double height) {
    const pose world = node_pose(figure);
    double lowest = 1;
    for (const side which : both_sides) {
        lowest = std::min({lowest, (world[on_side(which, foot)] * glm::dvec4(0, -0.085, -0.04, 1)).y,
                           (world[on_side(which, toes)] * glm::dvec4(0, -0.02, 0, 1)).y,
                           (world[on_side(which, toes)] * glm::dvec4(0, -0.02, 0.07, 1)).y});
    }
    figure.nodes[hips].translation.y += height - lowest;
}

std::vector<node> key_pose(const std::vector<node>& skeleton, gait style, double phase, bool umbrella) {
    if (umbrella) {  // whoever carries one keeps upright, and the free hand under it
        style.lean *= 0.2;
        style.twist *= 0.5;
        style.swing *= 0.4;
    }
    character figure;
    figure.nodes = skeleton;
    std::vector<node>& nodes = figure.nodes;
    const double twist = style.twist * std::cos(phase);
    const double breath = std::sin(2 * phase);
    const double glance = style.glance * std::sin(phase);
    nodes[hips].rotation = turn(style.stride > 0 ? -twist : 0, y_axis);
    nodes[spine].rotation = turn(0.6 * style.lean, x_axis) * turn(twist, y_axis);
    nodes[chest].rotation = turn(0.4 * style.lean + 0.7 * breath, x_axis) * turn(twist, y_axis);
    nodes[neck].rotation = turn(0.3 * glance - twist, y_axis) * turn(3, x_axis);
    nodes[head].rotation = turn(0.7 * glance, y_axis) * turn(4 * breath - 0.7 * style.lean - 5, x_axis);
    for (const side which : both_sides) {
        const double own_phase = which == side::left ? phase : phase + full_turn / 2;
        move_leg(nodes, which, style, own_phase);
        if (which == side::left || !umbrella) move_arm(nodes, which, style, own_phase);
    }
    plant_feet(figure, style.flight_m * (0.5 + 0.5 * std::cos(2 * phase + 0.8)));
    return std::move(figure.nodes);
}

}  // namespace

void hold_umbrella(std::vector<node>& skeleton) {
    hang_arm(skeleton, side::left, 0, 12);
    hang_arm(skeleton, side::right, -6, 94);
    skeleton[on_side(side::right, upper_arm)].rotation =
        turn(-2, y_axis) * skeleton[on_side(side::right, upper_arm)].rotation;
    curl_fingers(skeleton, side::right, 68);
}

std::vector<clip> make_clips(const std::vector<node>& skeleton, bool umbrella) {
    constexpr int keys = 32;
    std::vector<clip> clips;
    for (const gait& style : gaits) {
        // The root never turns, so its slot moves the hips.
        std::vector<channel> tracks(joint_count);
        for (int key = 0; key <= keys; ++key) {
            const std::vector<node> nodes =
                key_pose(skeleton, style, full_turn * (key % keys) / keys, umbrella);
            for (std::size_t bone = 0; bone < joint_count; ++bone) {
                const glm::dquat& q = nodes[bone].rotation;
                channel& track = tracks[bone];
                track.node = bone == root ? std::size_t{hips} : bone;
                track.path = bone == root ? channel::target::translation : channel::target::rotation;
                track.times.push_back(style.seconds * key / keys);
                track.values.push_back(bone == root ? glm::dvec4(nodes[hips].translation, 0)
                                                    : glm::dvec4(q.x, q.y, q.z, q.w));
            }
        }
        clips.push_back({style.name, style.seconds, std::move(tracks)});
    }
    return clips;
}

}  // namespace rigcoat::conformance::mannequin
