#include "characters/mannequin/rig.hpp"

namespace rigcoat::conformance::mannequin {

digit left_digit(std::size_t index) {
    const auto toward = [](double outward, double forward) {
        return glm::normalize(arm_along + outward * arm_outward + forward * z_axis);
    };
    const std::array<digit, 5> digits{{
        {arm_point(0.583, -0.006, 0.030), toward(-0.35, 1.0), 0.082, 0.0115},
        {arm_point(0.648, 0, 0.033), toward(-0.08, 0.15), 0.088, 0.0092},
        {arm_point(0.651, 0, 0.011), toward(-0.08, 0.04), 0.096, 0.0094},
        {arm_point(0.648, 0, -0.011), toward(-0.08, -0.07), 0.089, 0.0090},
        {arm_point(0.644, 0, -0.033), toward(-0.08, -0.22), 0.072, 0.0082},
    }};
    return digits[index];
}

std::vector<node> make_skeleton() {
    std::vector<node> nodes;
    std::vector<glm::dvec3> places;
    const auto add = [&](const std::string& name, std::size_t parent, const glm::dvec3& place) {
        const bool first = nodes.empty();
        nodes.push_back({.name = name,
                         .parent = first ? -1 : static_cast<int>(parent),
                         .translation = first ? place : place - places[parent]});
        places.push_back(place);
    };
    add("root", root, {0, 0, 0});
    add("hips", root, {0, 0.98, 0});
    add("spine", hips, {0, 1.10, -0.01});
    add("chest", spine, {0, 1.26, -0.01});
    add("neck", chest, {0, 1.50, -0.02});
    add("head", neck, {0, 1.62, -0.005});

    for (const side which : both_sides) {
        const auto limb = [&](const std::string& name, std::size_t parent, const glm::dvec3& place) {
            add(name + (which == side::left ? "_left" : "_right"), on_side(which, parent),
                on_side(which, place));
        };
        limb("clavicle", chest, {0.03, 1.45, 0});
        limb("upper_arm", clavicle, arm_point(0));
        limb("forearm", upper_arm, arm_point(0.295));
        limb("hand", forearm, arm_point(0.545));
        for (std::size_t n = 0; n < 5; ++n) {
            const digit finger = left_digit(n);
            const std::string name = std::array{"thumb", "index", "middle", "ring", "little"}[n];
            for (std::size_t bone = 0; bone < 3; ++bone) {
                const double along = std::array{0.0, 0.42, 0.72}[bone] * finger.length;
                limb(name + std::to_string(bone + 1),
                     bone == 0 ? std::size_t{hand} : first_finger + 3 * n + bone - 1,
                     finger.knuckle + along * finger.direction);
            }
        }
        limb("thigh", hips, {0.09, 0.93, 0});
        limb("shin", thigh, {0.105, 0.51, 0.005});
        limb("foot", shin, {0.115, 0.085, -0.02});
        limb("toes", foot, {0.12, 0.02, 0.11});
    }
    return nodes;
}

}  // namespace rigcoat::conformance::mannequin
