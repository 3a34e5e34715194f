#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

#include "../core/detail/bits.hpp"
#include "../weights/distance.hpp"
#include "../weights/quantise.hpp"

// What the bake takes.
namespace rigcoat::inline v1 {

/// One mesh of an avatar, in its bind shape. Spec: COR-9.
struct cor_part {
    strided<const packed_weights> weights{};
    strided<const glm::vec3> positions{};
    std::span<const std::uint32_t> indices{};  ///< a triangle list; empty for a part that adds no surface
    skeleton_map skeleton{};
    glm::mat4 placement{1.0F};  ///< places the stored positions in avatar space; never a pose
    weight_repairs repairs{};   ///< what `encode_weights` returned, for the statistics
};

/// One piece of a bake, called with its number.
using cor_task = std::function<void(std::size_t)>;

struct cor_bake_options {
    /// Runs `task(0)` to `task(count - 1)` in any order, on any threads, and returns when all have. The
    /// result is the same bytes for every split. If empty, the calling thread does the work.
    std::function<void(std::size_t count, const cor_task& task)> parallel_for{};
    /// Told the share that is done, rising to 1, always on the calling thread. Return false to cancel.
    std::function<bool(float done)> progress{};
};

namespace detail {

[[nodiscard]] inline glm::dvec3 placed(const cor_part& part, std::size_t vertex) noexcept {
    const glm::dvec4 position = glm::dmat4(part.placement) * glm::dvec4(part.positions[vertex], 1.0);
    return {position.x, position.y, position.z};
}

/// Spec: COR-13.
inline status check_cor_part(const cor_part& part) noexcept {
    const std::size_t count = part.weights.size();
    if (part.positions.size() != count) {
        return sizes_differ("the positions and the weights differ in size", part.positions.size(), count);
    }
    if (part.indices.size() % 3 != 0) {
        return {errc::truncated, "the indices end inside a triangle", part.indices.size() / 3 * 3};
    }
    if (!is_finite(part.placement)) return {errc::not_finite, "placement is not finite"};
    if (glm::determinant(glm::dmat3(glm::mat3(part.placement))) == 0) {
        return {errc::invalid_option, "placement has no inverse"};
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (!is_finite(part.positions[i])) return {errc::not_finite, "a position is not finite", i};
    }
    if (const status fits = check_palette(part.weights, joints_covered(part.skeleton)); !fits) return fits;
    for (std::size_t i = 0; i < part.indices.size(); ++i) {
        if (part.indices[i] >= count) return {errc::index_out_of_range, "an index is past the vertices", i};
    }
    return {};
}

inline status check_cor_parts(std::span<const cor_part> parts) noexcept {
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (status checked = check_cor_part(parts[i]); !checked) {
            checked.part = i;
            return checked;
        }
    }
    return {};
}

/// Runs one stage of a bake, whose progress goes from `from` to `to`. With a listener the tasks go in waves,
/// so that it is called between them and needs no locks.
inline status run_cor_tasks(const cor_bake_options& options, float from, float to, std::size_t count,
                            const cor_task& task) {
    const std::size_t waves = options.progress ? 16 : 1;
    for (std::size_t wave = 0; wave < waves; ++wave) {
        const std::size_t first = count * wave / waves, size = count * (wave + 1) / waves - first;
        if (options.parallel_for && size > 1) {
            options.parallel_for(size, [&](std::size_t i) { task(first + i); });
        } else {
            for (std::size_t i = 0; i < size; ++i) task(first + i);
        }
        const float done = from + (to - from) * static_cast<float>(wave + 1) / static_cast<float>(waves);
        if (options.progress && !options.progress(done)) return {errc::cancelled, "the bake was cancelled"};
    }
    return {};
}

}  // namespace detail
}  // namespace rigcoat::inline v1
