#include "operations/skin/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/geometric.hpp>

#include <rigcoat/skin/passes.hpp>

#include "operations/weights/oracle.hpp"

namespace rigcoat::conformance::skin_oracle {
namespace {

constexpr double sum_error = 40 * float_unit;
constexpr double any_number = std::numeric_limits<double>::infinity();

/// A cross product with both of each component's terms added.
glm::dvec3 cross_size(const glm::dvec3& a, const glm::dvec3& b) {
    return {a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x};
}

/// −1 for a mirror, +1 otherwise, and 0 where rounding may decide.
double handedness(const blended& m) {
    const double determinant = glm::dot(m.value[0], glm::cross(m.value[1], m.value[2]));
    const double size = glm::dot(m.size[0], cross_size(m.size[1], m.size[2]));
    if (size > 0 && std::abs(determinant) <= 48 * float_unit * size + 0x1p-120) return 0;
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
void add_normal_per_joint(bounds& out, const packed_weights& record, const std::vector<matrix_rows>& palette,
                          std::size_t first_joint, const glm::dvec3& normal) {
    glm::dvec3 sum(0);
    double error = 0;
    bool signs_known = true;
    const auto q = weights_oracle::integers(record);
    for (std::size_t slot = 0; slot < 4; ++slot) {
        if (q[slot] == 0) continue;
        const double weight = q[slot] / 65535.0;
        const blended joint = blend({{record.joints[slot]}, {65535}}, palette, first_joint);
        const glm::dmat3 a(joint.value);
        const auto [value, size] = cofactors(joint);
        const double s = std::max({std::cbrt(std::abs(glm::determinant(a))), norm(a) / 16, 0x1p-30});
        const glm::dmat3 n = value * (handedness(joint) < 0 ? -1 / s : 1 / s);
        const double roundings =
            72 + 12 * std::abs(std::log2(s)) + 16 * glm::dot(joint.size[0], size[0]) / (s * s * s);
        sum += weight * (n * normal);
        error += weight * roundings * float_unit * glm::length(size * glm::abs(normal)) / s;
        if (norm(n - a) <= 0x1p-11 * norm(a)) error += weight * glm::length((n - a) * normal);
        signs_known = signs_known && handedness(joint) != 0;
    }
    add_direction(out, sum, error, signs_known);
}

expectation expect_batches(const buffers& in, const std::vector<skin_batch>& batches) {
    const auto records = in.get<packed_weights>("weights");
    const auto positions = in.get<glm::vec3>("positions"), normals = in.get<glm::vec3>("normals");
    const auto tangents = in.get<glm::vec4>("tangents");
    const auto palette = in.get<matrix_rows>("palette"), previous = in.get<matrix_rows>("previous_palette");
    const auto rule = in.one<std::uint32_t>("normal_rule");
    const auto optional_fits = [](std::size_t size, std::size_t wanted) {
        return size == 0 || size == wanted;
    };
    if (positions.size() != records.size() || !optional_fits(normals.size(), records.size()) ||
        !optional_fits(tangents.size(), records.size()) || !optional_fits(previous.size(), palette.size())) {
        return errc::size_mismatch;
    }

    std::map<std::size_t, std::pair<std::size_t, std::size_t>> sources;
    for (const skin_batch& batch : batches) {
        for (std::size_t i = 0; i < batch.vertex_count; ++i)
            sources[batch.first_output + i] = {batch.first_input + i, batch.first_joint};
    }
    bounds out_positions, out_normals, out_tangents, out_previous;
    for (const auto& entry : sources) {
        const auto [i, first_joint] = entry.second;
        if (!weights_oracle::fits(records.at(i), palette.size() - first_joint))
            return errc::joint_out_of_range;
        const blended m = blend(records[i], palette, first_joint);
        add_position(out_positions, m, positions[i]);
        if (!normals.empty()) {
            rule == 2 ? add_normal_per_joint(out_normals, records[i], palette, first_joint, normals[i])
                      : add_normal(out_normals, m, normals[i], rule == 1);
        }
        if (!tangents.empty()) add_tangent(out_tangents, m, tangents[i]);
        if (!previous.empty())
            add_position(out_previous, blend(records[i], previous, first_joint), positions[i]);
    }
    return expectation()
        .bounded("positions", out_positions)
        .bounded("normals", out_normals)
        .bounded("tangents", out_tangents)
        .bounded("previous_positions", out_previous);
}

}  // namespace

expectation expect_linear(const buffers& in) {
    return expect_batches(
        in, {{.vertex_count = static_cast<std::uint32_t>(in.get<packed_weights>("weights").size())}});
}

expectation expect_crowd(const buffers& in) {
    return expect_batches(in, in.get<skin_batch>("batches"));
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

blended blend(const packed_weights& record, const std::vector<matrix_rows>& palette,
              std::size_t first_joint) {
    blended m;
    const auto q = weights_oracle::integers(record);
    for (std::size_t slot = 0; slot < 4; ++slot) {
        if (q[slot] == 0) continue;
        const matrix_rows& joint = palette.at(first_joint + record.joints[slot]);
        for (unsigned i = 0; i < 12; ++i) {
            const double term = q[slot] / 65535.0 * joint.rows[i / 4][i % 4];
            m.value[static_cast<int>(i % 4)][static_cast<int>(i / 4)] += term;
            m.size[static_cast<int>(i % 4)][static_cast<int>(i / 4)] += std::abs(term);
        }
    }
    return m;
}

void add_position(bounds& out, const blended& m, const glm::dvec3& position) {
    const glm::dvec3 value = m.value * glm::dvec4(position, 1),
                     size = m.size * glm::dvec4(glm::abs(position), 1);
    for (int axis = 0; axis < 3; ++axis) out.push_back({value[axis], sum_error * size[axis]});
}

void add_normal(bounds& out, const blended& m, const glm::dvec3& normal, bool inverse_transpose) {
    if (!inverse_transpose)
        return add_direction(out, m.value * glm::dvec4(normal, 0),
                             sum_error * glm::length(m.size * glm::dvec4(glm::abs(normal), 0)));
    const auto [value, size] = cofactors(m);
    add_direction(out, (handedness(m) < 0 ? -value : value) * normal,
                  sum_error * glm::length(size * glm::abs(normal)), handedness(m) != 0);
}

void add_tangent(bounds& out, const blended& m, const glm::dvec4& tangent) {
    add_normal(out, m, glm::dvec3(tangent), false);
    out.push_back({tangent.w * handedness(m), handedness(m) == 0 ? std::abs(tangent.w) : 0});
}

}  // namespace rigcoat::conformance::skin_oracle
