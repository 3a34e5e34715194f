#include <algorithm>
#include <cmath>
#include <limits>

#include "operations/cor/oracle.hpp"
#include "protocol/cor.hpp"

namespace rigcoat::conformance::cor {
namespace {

/// What COR-19 and COR-20 ask of a matrix.
struct bone_shape {
    glm::dmat3 m, n;
    bool finite = true, flat = false;
    double skew = 0;

    explicit bone_shape(const glm::dmat4& transform) : m(transform), n(transform) {
        for (int i = 0; i < 4; ++i) finite = finite && all_finite(glm::vec3(transform[i]));
        if (!finite) return;
        for (int i = 0; i < 3; ++i) n[i] = glm::length(m[i]) < 0x1p-30 ? glm::dvec3(0) : glm::normalize(m[i]);
        for (int i = 0; i < 3; ++i) skew = std::max(skew, std::abs(glm::dot(n[i], n[(i + 1) % 3])));
        flat = std::abs(glm::determinant(n)) <= 0x1p-20;
    }

    /// e of the operations.
    [[nodiscard]] double bound(bool sheared) const {
        if (!sheared) return 64 * float_unit + 2 * skew;
        return 64 * float_unit * (flat ? 1 : frobenius(m) * frobenius(glm::inverse(m)) / 3);
    }
};

/// The polar rotation as M (MᵀM)^−½, with Jacobi's method on M's columns.
glm::dmat3 polar_rotation(glm::dmat3 m) {
    glm::dmat3 v(1.0);
    for (int turn = 0; turn < 36; ++turn) {
        const int i = turn % 3, k = (turn + 1) % 3;
        const double across = 2 * glm::dot(m[i], m[k]), gap = glm::dot(m[k], m[k]) - glm::dot(m[i], m[i]);
        if (across == 0) continue;
        const double tangent = across / (gap + std::copysign(std::sqrt(gap * gap + across * across), gap));
        const double cosine = 1 / std::sqrt(1 + tangent * tangent);
        for (glm::dmat3* a : {&m, &v}) {
            const glm::dvec3 first = (*a)[i], second = (*a)[k];
            (*a)[i] = cosine * (first - tangent * second);
            (*a)[k] = cosine * (second + tangent * first);
        }
    }
    return glm::dmat3(glm::normalize(m[0]), glm::normalize(m[1]), glm::normalize(m[2])) * glm::transpose(v);
}

void expect_bone(std::vector<bounded_value>& out, const glm::dmat4& transform, bool sheared) {
    const bone_shape shape(transform);
    if (!shape.finite) {
        for (const float exact : stored_bones({exact_bone{}}, sheared)) out.push_back({exact, 0});
        return;
    }
    const exact_bone bone = exact_decomposition(transform);
    const double e = shape.bound(sheared);
    const bool approximate = !sheared && shape.skew > 0x1p-4, open = approximate || (!sheared && shape.flat);
    for (int i = 0; i < 4; ++i) {
        const bool either_sign = !shape.flat && bone.rotation.w <= e;
        out.push_back(open          ? bounded_value{0, 1 + 64 * float_unit}
                      : either_sign ? bounded_value{0, std::abs(bone.rotation[i]) + e}
                                    : bounded_value{bone.rotation[i], e});
    }
    for (int row = 0; row < 3; ++row) {
        for (int i = 0; i < 3 && sheared; ++i)
            out.push_back({bone.stretch[i][row], 4 * e * frobenius(shape.m)});
        out.push_back({bone.translation[row], 0});
    }
    if (sheared) return;
    out.emplace_back();
    for (int i = 0; i < 3; ++i) {
        const double length = glm::dot(shape.m[i], shape.n[i]);
        out.push_back({shape.flat ? length : bone.stretch[i][i],
                       approximate ? double{std::numeric_limits<float>::max()} / 2 : e * length});
    }
    out.emplace_back();
}

}  // namespace

expectation expect_bones(const buffers& in, bool sheared) {
    std::vector<bounded_value> bones;
    std::array<std::uint32_t, 2> lost{0, 0xFFFFFFFF};
    std::uint32_t index = 0;
    for (const matrix_rows& stored : in.get<matrix_rows>("palette")) {
        expect_bone(bones, read_transform(stored), sheared);
        const bone_shape shape(read_transform(stored));
        if (!shape.finite || (!sheared && shape.skew > 0x1p-10))
            lost = {lost[0] + 1, std::min(lost[1], index)};
        ++index;
    }
    return expectation().bounded("bones", bones).exact("lost", lost);
}

std::string bones_give_their_matrices(const buffers& in, const buffers& out, bool sheared) {
    const auto palette = in.get<matrix_rows>("palette");
    const auto bones = read_bones(out.get<float>("bones"), sheared);
    for (std::size_t i = 0; i < bones.size(); ++i) {
        const bone_shape shape(read_transform(palette[i]));
        if (std::abs(glm::length(bones[i].rotation) - 1) > 64 * float_unit) {
            return "COR-15: bone " + std::to_string(i) + "'s quaternion is not of unit length";
        }
        if (!shape.finite || (!sheared && shape.skew > 0x1p-4)) continue;
        const double miss = frobenius(rotation_matrix(bones[i].rotation) * bones[i].stretch - shape.m);
        if (miss > 8 * shape.bound(sheared) * frobenius(shape.m) + 0x1p-29) {
            return (shape.flat ? "COR-19: bone " : "COR-18: bone ") + std::to_string(i) +
                   "'s R P is not its matrix";
        }
    }
    return {};
}

double skew_of(const glm::dmat4& transform) {
    return bone_shape(transform).skew;
}

double frobenius(const glm::dmat3& m) {
    return std::sqrt(glm::dot(m[0], m[0]) + glm::dot(m[1], m[1]) + glm::dot(m[2], m[2]));
}

glm::dmat3 rotation_matrix(const glm::dvec4& q) {
    glm::dmat3 r(1.0);
    const glm::dvec3 a(q);
    for (int i = 0; i < 3; ++i)
        r[i] += 2 * q.w * glm::cross(a, r[i]) + 2.0 * glm::cross(a, glm::cross(a, r[i]));
    return r;
}

exact_bone exact_decomposition(const glm::dmat4& transform) {
    const bone_shape shape(transform);
    glm::dvec4 q = shape.m[0].x <= 0 ? glm::dvec4(0, 0, 0, 1) : glm::dvec4(0, 0, 1, 0);
    if (!shape.flat) {
        glm::dmat3 proper = shape.m;
        if (glm::determinant(proper) < 0) proper[2] = -proper[2];
        const glm::dquat found = glm::quat_cast(polar_rotation(proper));
        q = glm::dvec4(found.x, found.y, found.z, found.w) * (found.w < 0 ? -1.0 : 1.0);
    }
    return {q, glm::transpose(rotation_matrix(q)) * shape.m, transform[3]};
}

std::vector<exact_bone> read_bones(const std::vector<float>& stored, bool sheared) {
    std::vector<exact_bone> bones;
    const std::size_t size = sheared ? 16 : 12;
    for (std::size_t first = 0; first + size <= stored.size(); first += size) {
        const float* f = &stored[first];
        const glm::dvec4 q(f[0], f[1], f[2], f[3]);
        bones.push_back(sheared ? exact_bone{q,
                                             {f[4], f[8], f[12], f[5], f[9], f[13], f[6], f[10], f[14]},
                                             {f[7], f[11], f[15]}}
                                : exact_bone{q, {f[8], 0, 0, 0, f[9], 0, 0, 0, f[10]}, {f[4], f[5], f[6]}});
    }
    return bones;
}

std::vector<float> stored_bones(const std::vector<exact_bone>& bones, bool sheared) {
    std::vector<float> stored;
    const auto row = [&](const glm::vec4& v) { stored.insert(stored.end(), {v.x, v.y, v.z, v.w}); };
    for (const auto& [q, p, t] : bones) {
        row(q);
        for (int i = 0; i < 3 && sheared; ++i) row({p[0][i], p[1][i], p[2][i], t[i]});
        if (sheared) continue;
        row({t, 0});
        row({p[0].x, p[1].y, p[2].z, 0});
    }
    return stored;
}

}  // namespace rigcoat::conformance::cor
