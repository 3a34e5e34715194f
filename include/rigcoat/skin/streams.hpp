#pragma once

#include <cstddef>
#include <cstdint>

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "../core/status.hpp"
#include "../core/strided.hpp"
#include "../core/vector_level.hpp"
#include "../weights/runs.hpp"

namespace rigcoat::inline v1 {

/// One vertex, before or after skinning. The tangent's w is its handedness, +1 or -1.
struct skin_vertex {
    glm::vec3 position{0.0F};
    glm::vec3 normal{0.0F};
    glm::vec4 tangent{0.0F};
};

/// A mesh at rest. Its weights are either records or runs. Normals and tangents may be empty when they are
/// not asked for.
struct skin_input {
    strided<const packed_weights> weights{};
    strided<const glm::vec3> positions{};
    strided<const glm::vec3> normals{};
    strided<const glm::vec4> tangents{};
    weight_runs runs{};  ///< in place of `weights`

    /// How many vertices have weights, in whichever form.
    [[nodiscard]] std::size_t vertex_count() const noexcept {
        return runs.empty() ? weights.size() : runs.size();
    }

    /// `count` vertices from `first`, for splitting a mesh across threads.
    [[nodiscard]] skin_input subview(std::size_t first, std::size_t count) const noexcept {
        return {weights.subview(first, count), positions.subview(first, count), normals.subview(first, count),
                tangents.subview(first, count), runs.subview(first, count)};
    }
};

/// Where skinned vertices go. Every stream but `positions` is skipped when empty. A stream may be the very
/// one that it is read from; no other overlap is allowed.
struct skin_output {
    strided<glm::vec3> positions{};
    strided<glm::vec3> normals{};
    strided<glm::vec4> tangents{};
    strided<glm::vec3> previous_positions{};  ///< skinned with the previous frame's palette

    [[nodiscard]] skin_output subview(std::size_t first, std::size_t count) const noexcept {
        return {positions.subview(first, count), normals.subview(first, count),
                tangents.subview(first, count), previous_positions.subview(first, count)};
    }
};

/// How a normal follows the vertex's joints. Spec: SKIN-3, SKIN-4, SKIN-11.
enum class normal_rule : std::uint32_t {
    blended,            ///< like a tangent, as in most engines: it tilts under non-uniform scale and shear
    inverse_transpose,  ///< by the inverse transpose of the vertex's blended transform
    per_joint,          ///< by each joint's inverse transpose, blended; for rotations that is `blended`
};

struct skin_options {
    normal_rule normals = normal_rule::per_joint;
    vector_level widest =
        vector_level::avx512;  ///< a mesh is skinned at the widest supported level up to this
};

namespace detail {

/// Fails unless the weights have one form, whose count of vertices can be trusted. Spec: SKIN-14.
inline status check_weight_form(const skin_input& in) noexcept {
    return in.runs.empty() ? status{} : check_weight_form(in.weights.size(), in.runs);
}

/// Names the first stream whose size does not match the weights', with the first vertex that one lacks.
inline status check_streams(const skin_output& out, const skin_input& in) noexcept {
    if (const status form = check_weight_form(in); !form) return form;
    const std::size_t count = in.vertex_count();
    const struct {
        bool used;
        std::size_t size;
        const char* message;
    } streams[] = {
        {true, in.positions.size(), "the positions and the weights differ in size"},
        {true, out.positions.size(), "the output positions and the weights differ in size"},
        {!out.normals.empty(), in.normals.size(), "the normals and the weights differ in size"},
        {!out.normals.empty(), out.normals.size(), "the output normals and the weights differ in size"},
        {!out.tangents.empty(), in.tangents.size(), "the tangents and the weights differ in size"},
        {!out.tangents.empty(), out.tangents.size(), "the output tangents and the weights differ in size"},
        {!out.previous_positions.empty(), out.previous_positions.size(),
         "the previous positions and the weights differ in size"},
    };
    for (const auto& stream : streams) {
        if (stream.used && stream.size != count) return sizes_differ(stream.message, stream.size, count);
    }
    return {};
}

}  // namespace detail
}  // namespace rigcoat::inline v1
