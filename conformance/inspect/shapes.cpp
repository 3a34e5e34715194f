#include "inspect/shapes.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <rigcoat/skin/linear.hpp>

#include "characters/mesh_streams.hpp"
#include "system/append.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {

render::shape character_shape(const character& who, const pose& nodes, meshes_shown which) {
    render::shape out{.method = render::skinning::linear};
    const auto count = [](const auto& list) { return static_cast<std::uint32_t>(list.size()); };
    for (std::size_t m = 0; m < who.meshes.size(); ++m) {
        const mesh& part = who.meshes[m];
        if (which == meshes_shown::skinned && !part.skinned) continue;
        const std::uint32_t first = count(out.positions);
        out.runs.push_back({count(out.indices), count(part.indices), count(out.palette)});
        for (const std::uint32_t index : wound_indices(part, nodes)) out.indices.push_back(first + index);
        append(out.positions, part.positions);
        append(out.normals, part.normals);
        if (part.runs.empty()) {
            append(out.weights, part.weights);
            append(out.palette, palette(part, nodes));
        } else {
            out.weights.resize(out.positions.size());
            out.palette.emplace_back(1.0F);
            throw_if_failed(
                skin_linear({std::span(out.positions).subspan(first), std::span(out.normals).subspan(first)},
                            part.input(), palette(part, nodes)),
                part.name + ": ");
        }
        out.colours.resize(out.positions.size());
        for (const primitive& piece : part.primitives) {
            const std::uint32_t colour = render::pack_colour(shown_colour(who, m, piece));
            for (std::size_t n = 0; n < piece.index_count && !part.indices.empty(); ++n)
                out.colours[first + part.indices[piece.first_index + n]] = colour;
        }
    }
    out.offsets.resize(out.positions.size());
    return out;
}

render::shape skinned_on_host(const render::shape& rest) {
    // A vertex that no triangle uses is not drawn, so it must not move the camera either.
    const glm::vec3 unused(std::numeric_limits<float>::quiet_NaN());
    render::shape out{.positions = std::vector(rest.positions.size(), unused), .indices = rest.indices};
    out.normals.resize(rest.positions.size());
    std::vector<bool> done(rest.positions.size());
    for (const render::shape::run& run : rest.runs) {
        for (const std::uint32_t i : std::span(rest.indices).subspan(run.first_index, run.index_count)) {
            if (done[i]) continue;
            done[i] = true;
            const glm::vec4 weights = decode_weights(rest.weights[i]);
            glm::mat4 blend(0.0F);
            for (int k = 0; k < 4; ++k) {
                const std::size_t joint = rest.weights[i].joints[static_cast<std::size_t>(k)];
                if (weights[k] > 0) blend += weights[k] * rest.palette[run.first_joint + joint];
            }
            out.positions[i] = blend * glm::vec4(rest.positions[i], 1);
            const glm::vec3 normal = glm::mat3(blend) * rest.normals[i];
            out.normals[i] = glm::length(normal) > 0 ? glm::normalize(normal) : normal;
        }
    }
    out.normals = outward_normals(out);
    return out;
}

std::vector<glm::vec3> outward_normals(const render::shape& surface) {
    std::vector<glm::vec3> normals = smooth_normals(surface.positions, surface.indices);
    for (std::size_t i = 0; i < normals.size(); ++i) {
        if (surface.normals[i] != glm::vec3(0.0F)) normals[i] = surface.normals[i];
    }
    return normals;
}

void add_diamond(render::shape& to, const glm::vec3& centre, const glm::vec3& half_sides, unsigned srgb) {
    const auto first = static_cast<std::uint32_t>(to.positions.size());
    for (int corner = 0; corner < 6; ++corner) {
        glm::vec3 outward(0);
        outward[corner / 2] = corner % 2 == 0 ? 1 : -1;
        to.positions.push_back(centre + outward * half_sides);
        to.normals.push_back(outward);
        to.colours.push_back(render::pack_colour(linear_colour(srgb)));
    }
    for (std::uint32_t face = 0; face < 8; ++face) {
        for (std::uint32_t axis = 0; axis < 3; ++axis)
            to.indices.push_back(first + 2 * axis + (face >> axis & 1));
    }
}

}  // namespace rigcoat::conformance
