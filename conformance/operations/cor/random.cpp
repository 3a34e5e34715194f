#include "operations/cor/random.hpp"

#include <cmath>
#include <limits>

#include "operations/cor/surface.hpp"
#include "operations/skin/random.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::cor_random {
namespace {

using skin_random::any_vector;

float any_non_finite(choices& draw) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    return draw.pick({infinity, -infinity, std::numeric_limits<float>::quiet_NaN()});
}

/// Often half way between two bytes of a scale, where 127.5 is also where the next scale starts.
glm::vec3 any_offset_vector(choices& draw) {
    const double step = cor::step_of(static_cast<int>(draw.wide(0, 255)));
    glm::vec3 vector(any_vector(draw, 127 * step));
    for (int axis = 0; axis < 3; ++axis) {
        if (!draw.one_in(3)) continue;
        const double halves = draw.one_in(3) ? 127.5 : draw.between(-127, 126) + 0.5;
        vector[axis] = weights_random::nudged(draw, static_cast<float>(halves * step));
        if (draw.one_in(6)) vector[axis] = draw.pick({-0.0F, 0x1p-149F, -0x1p-126F, 0x1p-26F});
        if (vector[axis] >= 127.5 * cor::step_of(255)) vector[axis] = 14965;
    }
    return vector;
}

/// Whether rounding could decide that a matrix is flat or has shear, which a request does not ask.
bool is_near_a_threshold(const std::vector<float>& rows) {
    glm::dmat3 n(0.0);
    bool close = false;
    const auto lies_within = [](double value, double threshold, double factor) {
        return value > threshold / factor && value < threshold * factor;
    };
    for (std::size_t c = 0; c < 3; ++c) {
        const glm::dvec3 column(rows[c], rows[4 + c], rows[8 + c]);
        close = close || lies_within(glm::length(column), 0x1p-30, 1.01);
        if (glm::length(column) >= 0x1p-30) n[static_cast<int>(c)] = column / glm::length(column);
    }
    double skew = 0;
    for (int c = 0; c < 3; ++c) skew = std::max(skew, std::abs(glm::dot(n[c], n[(c + 1) % 3])));
    return close || lies_within(skew, 0x1p-10, 1.01) ||
           lies_within(std::abs(glm::determinant(n)), 0x1p-20, 2);
}

/// A small surface, since the oracle is slow.
cor::surface_part any_part(choices& draw, bool from_runs, bool mapped, double size) {
    cor::surface_part part;
    const std::uint32_t joints = draw.pick({2U, 3U, 5U, from_runs ? 1000U : 256U});
    if (mapped) part.skeleton = weights_random::any_skeleton(draw, joints);
    const auto add_position = [&] { part.positions.emplace_back(any_vector(draw, size)); };
    const auto add_record = [&] {
        const bool again = draw.one_in(4) && !part.weights.empty();
        part.weights.push_back(again ? draw.pick(part.weights) : weights_random::any_record(draw, joints));
        add_position();
    };
    if (from_runs && joints < 6 && draw.one_in(2)) {
        part.runs = weights_random::any_runs(draw, joints, 8, add_position);
    } else {
        draw.repeat(draw.one_in(10) ? 0 : 3, 10, add_record);
    }
    if (from_runs && !part.weights.empty()) {
        std::vector<weights_oracle::slots> vertices;
        for (const packed_weights& record : std::exchange(part.weights, {}))
            vertices.push_back(weights_oracle::weighted_slots(record));
        // Joints that differ only in their high byte.
        const std::uint32_t stride = !mapped && draw.one_in(2) ? 256 : 1;
        for (weights_oracle::slots& vertex : vertices) {
            for (weights_oracle::slot& slot : vertex) slot.joint *= stride;
        }
        part.runs = weights_oracle::order_into_runs(vertices, true).stored;
    }
    const auto count = static_cast<std::uint32_t>(part.positions.size());
    draw.repeat(0, count == 0 ? 0 : 6, [&] {
        const std::uint32_t first = draw.below(count), second = first + 1 + draw.below(count);
        append(part.indices, {first, second % count, (second + 1) % count});
    });
    if (count >= 3 && !draw.one_in(8)) append(part.indices, {0U, 1U, 2U});
    if (draw.one_in(2)) {
        const glm::dmat3 turn = cor::rotation_matrix(skin_random::any_quaternion(draw));
        const double uniform = draw.pick({1.0, -1.0, 0.01});
        const glm::dvec3 scales = (glm::dvec3(1) + any_vector(draw, 0.5)) * uniform;
        for (int c = 0; c < 3; ++c) part.placement[c] = glm::vec4(glm::vec3(turn[c] * scales[c]), 0);
        part.placement[3] = glm::vec4(glm::vec3(any_vector(draw, draw.pick({1.0, 100.0}))), 1);
    } else if (count >= 2 && size <= 1 && draw.one_in(4)) {
        // In a quantiser's box, or just outside what counts as that.
        part.positions[0] = glm::vec3(-1);
        part.positions[1] = glm::vec3(1, 1, draw.pick({1.0F, 1 + 0x1p-11F, 1 + 0x1p-9F}));
    }
    return part;
}

/// One of the faults of COR-13 and COR-30.
void break_part(choices& draw, cor::surface_part& part, bool from_runs) {
    const auto count = static_cast<std::uint32_t>(part.positions.size());
    const int column = draw.between(0, 3), row = draw.between(0, 2);
    switch (draw.below(from_runs ? 9 : 7)) {
        case 0:
            part.indices.push_back(0);
            break;
        case 1:
            append(part.indices, {0U, draw.wide(count, UINT32_MAX), 0U});
            break;
        case 2:
            part.placement[column][row] = any_non_finite(draw);
            break;
        case 3:
            part.placement[row] = glm::vec4(0);
            break;
        case 4:
            if (count != 0) part.positions[count - 1][row] = any_non_finite(draw);
            break;
        case 5:
            part.skeleton.resize(draw.below(3));
            break;
        case 6:
            part.positions.insert(part.positions.begin(), count == 0 ? 0 : 1, glm::vec3(0));
            if (!from_runs) part.weights.resize(part.positions.size());
            break;
        default:
            weights_random::damage_runs(draw, part.runs);
    }
}

}  // namespace

buffers offsets(choices& draw) {
    return {{"offsets", draw.list(0, weights_random::most_vertices, [&] {
                 std::array<std::uint8_t, 4> stored{};
                 for (std::uint8_t& byte : stored) byte = static_cast<std::uint8_t>(draw.wide(0, 255));
                 return stored;
             })}};
}

buffers vectors(choices& draw) {
    const bool wild = draw.one_in(8);
    return {{"vectors", draw.list(0, 400, [&] {
                 glm::vec3 vector = any_offset_vector(draw);
                 if (!wild) return vector;
                 const auto limit = static_cast<float>(127.5 * cor::step_of(255));
                 for (int axis = 0; axis < 3; ++axis) {
                     if (draw.one_in(4))
                         vector[axis] = draw.one_in(2) ? weights_random::any_float(draw)
                                                       : weights_random::nudged(draw, -limit);
                 }
                 return vector;
             })}};
}

buffers bake(choices& draw, bool from_runs) {
    const bool mapped = draw.one_in(2), shared_palette = !draw.one_in(6);
    const double size = draw.pick({0.1, 1.0, 0.005, 30.0});
    std::vector<cor::surface_part> parts;
    draw.repeat(draw.one_in(30) ? 0 : 1, 3, [&] {
        parts.push_back(any_part(draw, from_runs, mapped, size));
        if (draw.one_in(12)) break_part(draw, parts.back(), from_runs);
    });
    return from_runs ? cor::bake_runs_request(parts, shared_palette)
                     : cor::bake_request(parts, shared_palette);
}

buffers palette(choices& draw) {
    std::vector<float> all;
    draw.repeat(0, 300, [&] {
        glm::dmat4x3 transform = skin_random::any_transform(draw);
        if (draw.one_in(20))
            transform[2] = transform[0] + transform[2] * std::ldexp(1.0, -draw.between(4, 26));
        std::vector<float> rows = skin_random::stored_rows(transform);
        if (is_near_a_threshold(rows)) rows = skin_random::stored_rows(glm::dmat4x3(1.0));
        if (draw.one_in(30)) {
            const float broken = any_non_finite(draw);
            rows[draw.below(12)] = broken;
        }
        append(all, rows);
    });
    return {{"palette", all}};
}

buffers skinning(choices& draw, bool sheared, bool from_runs) {
    using layout = skin_random::skinning_form::layout;
    const auto any_bone = [sheared](choices& from) {
        return cor::stored_bones({{skin_random::any_quaternion(from), skin_random::any_stretch(from),
                                   skin_random::any_translation(from)}},
                                 sheared);
    };
    return skin_random::skinning(
        draw, {from_runs ? layout::runs : layout::records, "bones", any_bone, sheared ? 7U : 4U, true});
}

}  // namespace rigcoat::conformance::cor_random
