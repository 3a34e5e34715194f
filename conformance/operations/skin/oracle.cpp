#include "operations/skin/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/geometric.hpp>

#include "operations/weights/runs_oracle.hpp"

namespace rigcoat::conformance::skin_oracle {
namespace {

constexpr double sum_roundings = 40;
constexpr double any_number = std::numeric_limits<double>::infinity();

/// A cross product with both of each component's terms added.
glm::dvec3 cross_size(const glm::dvec3& a, const glm::dvec3& b) {
    return {a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x};
}

/// −1 for a mirror, +1 otherwise, and 0 where rounding may decide.
double handedness(const blended& m) {
    const double determinant = glm::dot(m.value[0], glm::cross(m.value[1], m.value[2]));
    const double size = glm::dot(m.size[0], cross_size(m.size[1], m.size[2]));
    if (size > 0 && std::abs(determinant) <= 48 * m.unit * size + 0x1p-120) return 0;
    return determinant < 0 ? -1 : 1;
}

/// `error` is e of SKIN-7.
void add_direction(bounds& out, const glm::dvec3& v, double error, bool sign_known = true) {
    const double length = glm::length(v);
    const bool vanishes = length + error < 0x1p-61;
    const bool open = !sign_known || length - 2 * error < 0x1p-59;
    for (int axis = 0; axis < 3; ++axis) {
        if (vanishes || open) {
            out.push_back({0, vanishes ? 0 : any_number});
        } else {
            out.push_back({v[axis] / length, 2 * error / length + 20 * float_unit});
        }
    }
}

/// The cofactor matrix, and the same formula in absolute values.
std::pair<glm::dmat3, glm::dmat3> cofactors(const blended& m) {
    glm::dmat3 value(0.0), size(0.0);
    for (int i = 0; i < 3; ++i) {
        value[i] = glm::cross(m.value[(i + 1) % 3], m.value[(i + 2) % 3]);
        size[i] = cross_size(m.size[(i + 1) % 3], m.size[(i + 2) % 3]);
    }
    return {value, size};
}

double norm(const glm::dmat3& m) {
    return std::sqrt(glm::dot(m[0], m[0]) + glm::dot(m[1], m[1]) + glm::dot(m[2], m[2]));
}

/// SKIN-11 and SKIN-12.
void add_normal_per_joint(bounds& out, const weights_oracle::slots& influences,
                          const std::vector<matrix_rows>& palette, const glm::dvec3& normal) {
    glm::dvec3 sum(0);
    double error = 0;
    bool signs_known = true;
    for (const auto& [index, q] : influences) {
        const double weight = q / 65535.0;
        const blended joint = blend(weights_oracle::slots{{index, 65535}}, palette);
        const glm::dmat3 a(joint.value);
        const auto [value, size] = cofactors(joint);
        const double s = std::max({std::cbrt(std::abs(glm::determinant(a))), norm(a) / 16, 0x1p-30});
        const glm::dmat3 n = value * (handedness(joint) < 0 ? -1 / s : 1 / s);
        const double roundings =
            72 + 12 * std::abs(std::log2(s)) + 16 * glm::dot(joint.size[0], size[0]) / (s * s * s);
        sum += weight * (n * normal);
        error += weight * roundings * weights_oracle::rounding_unit(influences) *
                 glm::length(size * glm::abs(normal)) / s;
        if (norm(n - a) <= 0x1p-11 * norm(a)) error += weight * glm::length((n - a) * normal);
        signs_known = signs_known && handedness(joint) != 0;
    }
    add_direction(out, sum, error, signs_known);
}

}  // namespace

expectation expect_linear(const buffers& in) {
    const auto positions = in.get<glm::vec3>("positions"), normals = in.get<glm::vec3>("normals");
    const auto tangents = in.get<glm::vec4>("tangents");
    const auto palette = in.get<matrix_rows>("palette"), previous = in.get<matrix_rows>("previous_palette");
    const auto rule = in.one<std::uint32_t>("normal_rule");
    const auto optional_fits = [](std::size_t size, std::size_t wanted) {
        return size == 0 || size == wanted;
    };
    const auto worn = weights_oracle::read_worn(in, palette.size(), [&](std::size_t count) {
        return positions.size() == count && optional_fits(normals.size(), count) &&
               optional_fits(tangents.size(), count) && optional_fits(previous.size(), palette.size());
    });
    if (worn.error != errc::ok) return worn.error;

    bounds out_positions, out_normals, out_tangents, out_previous;
    for (const auto& [influences, i] : worn.by_output) {
        const blended m = blend(influences, palette);
        add_position(out_positions, m, positions.at(i));
        if (!normals.empty()) {
            rule == 2 ? add_normal_per_joint(out_normals, influences, palette, normals[i])
                      : add_normal(out_normals, m, normals[i], rule == 1);
        }
        if (!tangents.empty()) add_tangent(out_tangents, m, tangents[i]);
        if (!previous.empty()) add_position(out_previous, blend(influences, previous), positions[i]);
    }
    return expectation()
        .bounded("positions", out_positions)
        .bounded("normals", out_normals)
        .bounded("tangents", out_tangents)
        .bounded("previous_positions", out_previous);
}

expectation expect_triangle(const buffers& in) {
    const auto records = in.get<packed_weights>("weights");
    const auto positions = in.get<glm::vec3>("positions");
    const auto palette = in.get<matrix_rows>("palette");
    bounds corners;
    for (const std::uint32_t i : in.get<std::uint32_t>("corners")) {
        if (i >= std::min(records.size(), positions.size())) return errc::index_out_of_range;
        if (!weights_oracle::fits(records[i], palette.size())) return errc::joint_out_of_range;
        add_position(corners, blend(records[i], palette), positions.at(i));
    }
    return expectation().bounded("positions", corners);
}

blended blend(const packed_weights& record, const std::vector<matrix_rows>& palette) {
    return blend(weights_oracle::weighted_slots(record), palette);
}

blended blend(const weights_oracle::slots& influences, const std::vector<matrix_rows>& palette) {
    blended m{.unit = weights_oracle::rounding_unit(influences)};
    for (const auto& [index, q] : influences) {
        const matrix_rows& joint = palette.at(index);
        for (unsigned i = 0; i < 12; ++i) {
            const double term = q / 65535.0 * joint.rows[i / 4][i % 4];
            m.value[static_cast<int>(i % 4)][static_cast<int>(i / 4)] += term;
            m.size[static_cast<int>(i % 4)][static_cast<int>(i / 4)] += std::abs(term);
        }
    }
    return m;
}

void add_position(bounds& out, const blended& m, const glm::dvec3& position) {
    const glm::dvec3 value = m.value * glm::dvec4(position, 1),
                     size = m.size * glm::dvec4(glm::abs(position), 1);
    for (int axis = 0; axis < 3; ++axis) out.push_back({value[axis], sum_roundings * m.unit * size[axis]});
}

void add_normal(bounds& out, const blended& m, const glm::dvec3& normal, bool inverse_transpose) {
    if (!inverse_transpose)
        return add_direction(out, m.value * glm::dvec4(normal, 0),
                             sum_roundings * m.unit * glm::length(m.size * glm::dvec4(glm::abs(normal), 0)));
    const auto [value, size] = cofactors(m);
    add_direction(out, (handedness(m) < 0 ? -value : value) * normal,
                  sum_roundings * m.unit * glm::length(size * glm::abs(normal)), handedness(m) != 0);
}

void add_tangent(bounds& out, const blended& m, const glm::dvec4& tangent) {
    add_normal(out, m, glm::dvec3(tangent), false);
    out.push_back({tangent.w * handedness(m), handedness(m) == 0 ? std::abs(tangent.w) : 0});
}

}  // namespace rigcoat::conformance::skin_oracle
