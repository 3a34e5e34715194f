#include "operations/skin/random.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <glm/geometric.hpp>

#include "system/append.hpp"

namespace rigcoat::conformance::skin_random {
namespace {

using weights_random::most_vertices;

/// A request's palettes, of this frame and of the previous one.
struct drawn_palettes {
    std::vector<float> now, before;
    std::size_t width = 0;
    std::uint32_t joints = 0;

    drawn_palettes(choices& draw, const skinning_form& form, bool with_previous) {
        draw.repeat(1, 24, [&] {
            append(now, form.any_joint(draw));
            if (with_previous) append(before, form.any_joint(draw));
            ++joints;
        });
        width = now.size() / joints;
        if (!draw.one_in(5)) return;
        // Copies, each moved a little further, reach the joints that need every bit.
        const bool huge = form.vertices == skinning_form::layout::runs && draw.one_in(40);
        const std::uint32_t all = huge ? 65536 : draw.pick({256U, 129U, 300U, 700U});
        const std::size_t period = now.size();
        for (std::vector<float>* palette : {&now, &before}) {
            for (std::size_t i = period; i < all * width && !palette->empty(); ++i) {
                const bool moved = i % width == form.a_translation;
                palette->push_back((*palette)[i - period] + (moved ? 0.25F : 0.0F));
            }
        }
        joints = all;
    }

    /// Joints of NaN, which only a record's slots without weight can name.
    void add_poison(std::size_t count) {
        now.insert(now.end(), count * width, std::numeric_limits<float>::quiet_NaN());
        if (!before.empty()) before.resize(now.size(), now.back());
    }
};

struct drawn_vertices {
    bool with_normals = false, with_tangents = false, with_offsets = false;
    std::vector<glm::vec3> positions{}, normals{};
    std::vector<glm::vec4> tangents{};
    std::vector<std::uint32_t> offsets{};

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(positions.size()); }

    void add(choices& draw) {
        const auto direction = [&] {
            if (!draw.one_in(8)) return glm::dvec3(0, 0, 1) - any_vector(draw, 1.5);
            return any_vector(draw, draw.pick({0.0, 0x1p-10, 0x1p-57, 0x1p-60, 0x1p-64}));
        };
        positions.emplace_back(any_translation(draw));
        if (with_normals) normals.emplace_back(direction());
        if (with_tangents) tangents.push_back({direction(), draw.pick({1.0F, -1.0F, 0.0F, 0.3F})});
        if (with_offsets) {
            const std::uint32_t axes = draw.one_in(8) ? 0 : draw.bits() >> 8;
            offsets.push_back(axes | (draw.one_in(8) ? draw.wide(0, 255) : 90 + draw.below(60)) << 24);
        }
    }
};

/// Gives each of a crowd's parts its place in the output, in any order and without a gap.
std::vector<std::uint32_t> any_output_places(choices& draw, const std::vector<std::uint32_t>& counts) {
    std::vector<std::size_t> order;
    for (std::size_t n = 0; n < counts.size(); ++n) order.insert(order.end() - draw.below(n + 1), n);
    std::vector<std::uint32_t> places(counts.size());
    std::uint32_t next = 0;
    for (const std::size_t n : order) places[n] = std::exchange(next, next + counts[n]);
    return places;
}

void add_batches(choices& draw, buffers& inputs, std::uint32_t vertices, std::uint32_t spare_joints) {
    std::vector<std::array<std::uint32_t, 4>> batches;
    std::vector<std::uint32_t> counts;
    std::uint32_t room = 2 * most_vertices;
    draw.repeat(1, 80, [&] {
        const std::uint32_t first = draw.wide(0, vertices), most = std::min(vertices - first, room);
        room -= counts.emplace_back(most - draw.wide(0, most));
        batches.push_back({first, 0, counts.back(), draw.wide(0, spare_joints)});
    });
    const auto places = any_output_places(draw, counts);
    for (std::size_t n = 0; n < batches.size(); ++n) batches[n][1] = places[n];
    inputs.set("batches", batches);
}

/// Meshes with gaps before their words and their vertices, each worn by some avatars.
void add_run_meshes(choices& draw, buffers& inputs, drawn_vertices& rest, std::uint32_t joints) {
    weights_oracle::words all;
    std::vector<std::array<std::uint32_t, 5>> meshes;
    std::vector<std::uint32_t> counts;
    draw.repeat(1, 4, [&] {
        all.insert(all.end(), draw.below(4), 0xFFFFFFFF);
        draw.repeat(0, 3, [&] { rest.add(draw); });
        const std::uint32_t first_word = static_cast<std::uint32_t>(all.size()), first_input = rest.size(),
                            spare_joints = draw.wide(0, joints - 1);
        const auto own = weights_random::any_runs(draw, joints - spare_joints, 600, [&] { rest.add(draw); });
        append(all, own);
        draw.repeat(1, 3, [&] {
            meshes.push_back({first_word, static_cast<std::uint32_t>(own.size()), first_input, 0,
                              draw.wide(0, spare_joints)});
            counts.push_back(rest.size() - first_input);
        });
    });
    const auto places = any_output_places(draw, counts);
    for (std::size_t n = 0; n < meshes.size(); ++n) meshes[n][3] = places[n];
    inputs.set("runs", all);
    inputs.set("meshes", meshes);
}

/// Makes one buffer an element longer, or shorter if that does not leave it empty.
void mismatch_sizes(choices& draw, drawn_vertices& rest, drawn_palettes& palettes) {
    const auto resize = [&](auto& buffer, std::size_t element) {
        buffer.resize(draw.one_in(2) && buffer.size() > element ? buffer.size() - element
                                                                : buffer.size() + element);
    };
    switch (draw.below(rest.with_offsets ? 5 : 4)) {
        case 0:
            return resize(rest.positions, 1);
        case 1:
            return resize(rest.normals, 1);
        case 2:
            return resize(rest.tangents, 1);
        case 3:
            return resize(palettes.before, palettes.width);
        default:
            return resize(rest.offsets, 1);
    }
}

}  // namespace

glm::dvec3 any_vector(choices& draw, double size) {
    if (draw.one_in(4))
        return glm::dvec3{draw.between(-2, 2), draw.between(-2, 2), draw.between(-2, 2)} * (size / 2);
    return glm::dvec3{draw.real(-1, 1), draw.real(-1, 1), draw.real(-1, 1)} * size;
}

glm::dvec4 any_quaternion(choices& draw) {
    const int most = draw.pick({1, 1000, 1000, 1000});
    glm::dvec4 q{draw.between(-most, most), draw.between(-most, most), draw.between(-most, most),
                 draw.between(-most, most)};
    if (draw.one_in(5) || q == glm::dvec4(0)) q.w += q.w < 0 ? -4 * most : 4 * most;
    return q / std::sqrt(glm::dot(q, q));
}

glm::dvec3 any_scales(choices& draw) {
    glm::dvec3 scales(1);
    if (draw.one_in(3)) scales += any_vector(draw, draw.pick({0.75, 0.75, 0x1p-9, 0x1p-11, 0x1p-13}));
    if (draw.one_in(3)) scales *= static_cast<double>(draw.real(0.25, 3));
    if (draw.one_in(10)) scales *= std::ldexp(1.0, draw.between(-40, 23));
    for (int axis = 0; axis < 3; ++axis) {
        if (draw.one_in(10)) scales[axis] = -scales[axis];
        if (draw.one_in(25)) scales[axis] *= draw.one_in(3) ? 0 : std::ldexp(1.0, -draw.between(1, 34));
    }
    return scales;
}

glm::dmat3 any_stretch(choices& draw) {
    const glm::dvec3 scales = any_scales(draw);
    const double shear = draw.one_in(4) ? draw.pick({0.5, 0.05, 0x1p-9, 0x1p-11}) : 0;
    glm::dmat3 stretch(1.0);
    for (int axis = 0; axis < 3; ++axis) {
        if (shear != 0) stretch[axis] += any_vector(draw, shear);
        stretch[axis] *= scales[axis];
    }
    return stretch;
}

glm::dvec3 any_translation(choices& draw) {
    return any_vector(draw, draw.one_in(8) ? std::ldexp(1.0, draw.between(-20, 12)) : 2.0);
}

glm::dmat4x3 any_transform(choices& draw) {
    const glm::dvec4 q = any_quaternion(draw);
    const glm::dmat3 stretch = any_stretch(draw);
    const glm::dvec3 axis(q);
    glm::dmat4x3 transform(0.0);
    for (int i = 0; i < 3; ++i)
        transform[i] = stretch[i] + 2.0 * glm::cross(axis, q.w * stretch[i] + glm::cross(axis, stretch[i]));
    transform[3] = any_translation(draw);
    return transform;
}

std::vector<float> stored_rows(const glm::dmat4x3& transform) {
    std::vector<float> rows;
    for (int i = 0; i < 12; ++i) rows.push_back(static_cast<float>(transform[i % 4][i / 4]));
    return rows;
}

buffers skinning(choices& draw, const skinning_form& form) {
    using layout = skinning_form::layout;
    buffers inputs{{"normal_rule", draw.below(3)}};
    drawn_vertices rest{draw.below(4) != 0, draw.one_in(2), form.with_offsets};
    drawn_palettes palettes(draw, form, draw.one_in(2));
    const bool crowd = form.vertices == layout::batches || (form.vertices == layout::runs && draw.one_in(2));
    const std::uint32_t reach = palettes.joints + (!crowd && draw.one_in(15) ? 1 : 0);
    if (form.vertices != layout::runs) {
        const std::uint32_t spare_joints = crowd ? draw.wide(0, reach - 1) : 0;
        inputs.set("weights", draw.list(0, most_vertices, [&] {
            rest.add(draw);
            return weights_random::any_record(draw, reach - spare_joints);
        }));
        if (crowd) add_batches(draw, inputs, rest.size(), spare_joints);
        if (reach == palettes.joints && draw.one_in(3)) palettes.add_poison(8);
    } else if (crowd) {
        add_run_meshes(draw, inputs, rest, reach);
    } else {
        auto stored =
            weights_random::any_runs(draw, std::min(reach, 65536U), most_vertices, [&] { rest.add(draw); });
        if (draw.one_in(8)) weights_random::damage_runs(draw, stored);
        inputs.set("runs", stored);
        inputs.set("meshes", bytes{});
    }
    // With one joint, a longer previous palette would fit, and its zeros would hold no quaternion.
    if (!crowd && palettes.joints > 1 && draw.one_in(15)) mismatch_sizes(draw, rest, palettes);
    inputs.set("positions", rest.positions);
    inputs.set("normals", rest.normals);
    inputs.set("tangents", rest.tangents);
    inputs.set(form.palette, palettes.now);
    inputs.set("previous_" + form.palette, palettes.before);
    if (form.with_offsets) inputs.set("offsets", rest.offsets);
    return inputs;
}

buffers triangle(choices& draw) {
    const drawn_palettes palettes(draw, {}, false);
    drawn_vertices rest;
    const std::uint32_t reach = palettes.joints + (draw.one_in(8) ? 1 : 0);
    auto records = draw.list(1, 300, [&] {
        rest.add(draw);
        return weights_random::any_record(draw, reach);
    });
    const std::uint32_t last = rest.size() - (draw.one_in(8) ? 0 : 1);
    if (draw.one_in(6)) records.push_back(weights_random::any_record(draw, 256));
    if (draw.one_in(6)) rest.add(draw);
    auto corners = draw.list(
        0, 100, [&] { return std::array{draw.wide(0, last), draw.wide(0, last), draw.wide(0, last)}; });
    if (draw.one_in(30)) corners.push_back({0, draw.wide(0, UINT32_MAX), 0});
    return {
        {"weights", records}, {"positions", rest.positions}, {"palette", palettes.now}, {"corners", corners}};
}

}  // namespace rigcoat::conformance::skin_random
