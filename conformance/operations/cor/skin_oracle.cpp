#include <algorithm>
#include <cmath>
#include <limits>

#include "operations/cor/oracle.hpp"
#include "operations/weights/runs_oracle.hpp"

namespace rigcoat::conformance::cor {
namespace {

constexpr double any_number = std::numeric_limits<double>::infinity();

/// COR-17.
int kind_of(const exact_bone& bone) {
    const glm::dmat3& p = bone.stretch;
    return p[0].x <= 0 || p[1].y <= 0 || p[2].z == 0 ? 0 : p[2].z > 0 ? 1 : -1;
}

/// One vertex's share of COR-21 to COR-24, with the magnitudes that its bounds need.
struct exact_blend {
    glm::dmat3 linear{0.0}, a{0.0};
    glm::dvec3 translation{0.0};
    double p = 0, g = 1, reach = 0, unit;
    bool uniform = true;     ///< COR-25
    bool undecided = false;  ///< a quaternion's sign is within rounding

    exact_blend(const weights_oracle::slots& influences, const std::vector<exact_bone>& bones,
                bool heaviest_leads)
        : unit(weights_oracle::rounding_unit(influences)) {
        const auto leading = heaviest_leads
                                 ? std::ranges::max_element(influences, {}, &weights_oracle::slot::q)
                                 : influences.begin();
        const exact_bone* leader = &bones.at(leading->joint);
        glm::dvec4 rotation(0.0);
        glm::dmat3 stretch(0.0);
        bool turns = true;
        for (const auto& [joint, q] : influences) {
            const double w = q / 65535.0;
            const exact_bone& bone = bones.at(joint);
            const double agreement = glm::dot(bone.rotation, leader->rotation);
            undecided |=
                std::abs(agreement) <= 16 * float_unit && bone.rotation * leader->rotation != glm::dvec4(0);
            turns = turns && kind_of(bone) != 0 && kind_of(bone) == kind_of(*leader);
            const double mean = (bone.stretch[0].x + bone.stretch[1].y + bone.stretch[2].z) / 3;
            uniform = uniform && mean > 0 && frobenius(bone.stretch - glm::dmat3(mean)) <= 0x1p-11 * mean;
            rotation += (agreement < 0 ? -w : w) * bone.rotation;
            stretch += w * bone.stretch;
            linear += w * rotation_matrix(bone.rotation) * bone.stretch;
            translation += w * bone.translation;
            p += w * frobenius(bone.stretch);
            reach += w * glm::length(bone.translation);
        }
        undecided = undecided && turns;
        a = turns ? rotation_matrix(glm::normalize(rotation)) * stretch : linear;
        g = turns ? 1 / glm::length(rotation) : 1;
    }

    [[nodiscard]] bool unsure_of_sign() const {
        return undecided || (p > 0 && std::abs(glm::determinant(a)) <= 384 * unit * g * p * p * p + 0x1p-120);
    }

    [[nodiscard]] double handedness() const { return glm::determinant(a) < 0 ? -1 : 1; }

    [[nodiscard]] glm::dvec3 moved(const glm::dvec3& v, const glm::dvec3& d) const {
        return linear * (v + d) + translation - a * d;
    }

    void position(std::vector<bounded_value>& out, const glm::dvec3& v, const glm::dvec3& d) const {
        const glm::dvec3 place = moved(v, d);
        const double bound = unit * (128 * g * p * (glm::length(v) + glm::length(d)) + 16 * reach);
        for (int i = 0; i < 3; ++i) out.push_back({place[i], undecided ? any_number : bound});
    }

    /// A direction before it is brought to unit length, and the error that it may have by then.
    void direction(std::vector<bounded_value>& out, const glm::dvec3& v, double error) const {
        const double length = glm::length(v);
        for (int i = 0; i < 3; ++i) {
            out.push_back(error == 0 ? bounded_value{}
                          : undecided || error >= length * (0.5 - 16 * float_unit) || length < 0x1p-59
                              ? bounded_value{0, any_number}
                              : bounded_value{v[i] / length, error / length + 16 * float_unit});
        }
    }

    void blended(std::vector<bounded_value>& out, const glm::dvec3& v) const {
        direction(out, a * v, 128 * unit * g * p * glm::length(v));
    }

    void inverse_transpose(std::vector<bounded_value>& out, const glm::dvec3& n) const {
        const glm::dmat3 cofactors(glm::cross(a[1], a[2]), glm::cross(a[2], a[0]), glm::cross(a[0], a[1]));
        const double error = 256 * unit * g * p * p * glm::length(n);
        direction(out, handedness() * cofactors * n, error > 0 && unsure_of_sign() ? any_number : error);
    }

    void normal(std::vector<bounded_value>& out, const glm::dvec3& n, std::uint32_t rule) const {
        if (rule == 0) return blended(out, n);
        inverse_transpose(out, n);
        if (rule == 1 || !uniform) return;
        std::vector<bounded_value> other;
        blended(other, n);
        for (std::size_t i = 0; i < 3; ++i) {
            bounded_value& own = out[out.size() - 3 + i];
            own.tolerance =
                std::max(own.tolerance, std::abs(other[i].value - own.value) + other[i].tolerance);
        }
    }
};

}  // namespace

std::array<double, 4> exact_weights(const packed_weights& record) {
    const auto q = weights_oracle::integers(record);
    return {q[0] / 65535.0, q[1] / 65535.0, q[2] / 65535.0, q[3] / 65535.0};
}

glm::dvec3 exact_position(const packed_weights& record, const std::vector<exact_bone>& bones,
                          const glm::dvec3& stored, cor_offset offset) {
    return exact_blend(weights_oracle::weighted_slots(record), bones, false)
        .moved(stored, exact_offset(offset));
}

expectation expect_skinned(const buffers& in, bool sheared) {
    const auto offsets = in.get<cor_offset>("offsets");
    const auto positions = in.get<glm::vec3>("positions"), normals = in.get<glm::vec3>("normals");
    const auto tangents = in.get<glm::vec4>("tangents");
    const auto bones = read_bones(in.get<float>("bones"), sheared);
    const auto previous = read_bones(in.get<float>("previous_bones"), sheared);
    const auto rule = in.one<std::uint32_t>("normal_rule");

    const auto worn = weights_oracle::read_worn(in, bones.size(), [&](std::size_t count) {
        return offsets.size() == count && positions.size() == count &&
               (normals.empty() || normals.size() == count) &&
               (tangents.empty() || tangents.size() == count) &&
               (previous.empty() || previous.size() == bones.size());
    });
    if (worn.error != errc::ok) return worn.error;
    std::map<std::string, std::vector<bounded_value>> out{
        {"positions", {}}, {"normals", {}}, {"tangents", {}}, {"previous_positions", {}}};
    for (const auto& [influences, i] : worn.by_output) {
        const exact_blend blend(influences, bones, in.has("runs"));
        blend.position(out["positions"], positions[i], exact_offset(offsets[i]));
        if (!normals.empty()) blend.normal(out["normals"], normals[i], rule);
        if (!tangents.empty()) {
            blend.blended(out["tangents"], glm::vec3(tangents[i]));
            out["tangents"].push_back(blend.unsure_of_sign()
                                          ? bounded_value{0, std::abs(tangents[i].w)}
                                          : bounded_value{tangents[i].w * blend.handedness(), 0});
        }
        if (!previous.empty())
            exact_blend(influences, previous, in.has("runs"))
                .position(out["previous_positions"], positions[i], exact_offset(offsets[i]));
    }
    expectation expected;
    for (const auto& [name, values] : out) expected.bounded(name, values);
    return expected;
}

}  // namespace rigcoat::conformance::cor
