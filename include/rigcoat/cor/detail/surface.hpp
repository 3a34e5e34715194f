#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "numbering.hpp"
#include "pair_table.hpp"
#include "part_checks.hpp"

namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// The distinct weight vectors of some parts, and which one each vertex has.
struct weight_groups {
    numbering<cor_weights> distinct;
    std::vector<std::uint32_t> of_vertex;  ///< part after part

    explicit weight_groups(std::span<const cor_part> parts) {
        for (const cor_part& part : parts) {
            for (std::size_t i = 0; i < vertex_count(part); ++i)
                of_vertex.push_back(distinct.insert(cor_weights_at(part, i)));
        }
    }
};

/// An avatar's triangles, listed under each pair of joints that weighs on them. Spec: COR-9.
class cor_surface {
public:
    /// Sums are floats, so they hold positions relative to the box round the surface.
    glm::dvec3 middle{0.0};
    double size_m = 0;  ///< the box's longest side
    std::vector<cor_triangle> triangles;
    numbering<std::array<std::uint16_t, 2>> pair_numbers;
    std::vector<cor_pair> pairs;

    cor_surface(std::span<const cor_part> parts, const weight_groups& groups) {
        std::size_t indices = 0;
        std::vector<glm::dvec3> positions;
        positions.reserve(groups.of_vertex.size());
        glm::dvec3 low(1e300), high(-1e300);
        for (const cor_part& part : parts) {
            indices += index_count(part);
            for (std::size_t i = 0; i < part.positions.size(); ++i) {
                positions.push_back(placed(part, i));
                if (index_count(part) == 0) continue;
                low = (glm::min)(low, positions.back());
                high = (glm::max)(high, positions.back());
            }
        }
        middle = (low + high) / 2.0;
        for (glm::length_t i = 0; i < 3; ++i) size_m = (std::max)(size_m, high[i] - low[i]);
        triangles.reserve(indices / 3);

        std::size_t first_vertex = 0;
        for (const cor_part& part : parts) {
            for (std::size_t first = 0; first < index_count(part); first += 3) {
                const auto vertex = [&](std::size_t i) { return first_vertex + index_at(part, first + i); };
                // Meshes list their triangles in any order, so the vertices are seldom in the cache.
                for (std::size_t i = 12; i < 15 && first + i < index_count(part); ++i) {
                    simd::prefetch(&groups.distinct.keys()[groups.of_vertex[vertex(i)]]);
                    simd::prefetch(&positions[vertex(i)]);
                }
                triangle_joints joints;  // `count` guards it
                std::size_t count = 0;
                for (std::size_t corner = 0; corner < 3; ++corner)
                    merge(joints, count, corner, groups.distinct.keys()[groups.of_vertex[vertex(corner)]]);
                if (count < 2) continue;
                add_triangle(positions[vertex(0)], positions[vertex(1)], positions[vertex(2)],
                             {joints.data(), count});
            }
            first_vertex += part.positions.size();
        }
    }

private:
    /// A joint that weighs on a triangle, and its weights at the corners.
    struct triangle_joint {
        std::uint16_t joint;
        std::array<std::uint16_t, 3> weights;
    };

    using triangle_joints = std::array<triangle_joint, 3 * max_influences>;

    /// Adds one corner's weights to a triangle's joints. Both lists ascend.
    static void merge(triangle_joints& joints, std::size_t& count, std::size_t corner,
                      const cor_weights& here) noexcept {
        for (std::size_t slot = 0, at = 0; here.has_slot(slot); ++slot) {
            while (at < count && joints[at].joint < here.joints[slot]) ++at;
            if (at == count || joints[at].joint != here.joints[slot]) {
                for (std::size_t i = count++; i > at; --i) joints[i] = joints[i - 1];
                joints[at] = {here.joints[slot], {}};
            }
            joints[at].weights[corner] = here.weights[slot];
        }
    }

    void add_triangle(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c,
                      std::span<const triangle_joint> joints) {
        // With a fused multiply-add, the cross product of equal edges is not quite zero.
        const double area = b == c ? 0 : glm::length(glm::cross(b - a, c - a)) / 2;
        if (area == 0) return;
        const auto boxed = [scale = 1 / size_m](const glm::dvec3& v, float last) {
            const glm::vec3 scaled(v * scale);
            return stored_quad{{scaled.x, scaled.y, scaled.z, last}};
        };
        const double longest =
            std::sqrt((std::max)({glm::dot(b - a, b - a), glm::dot(c - a, c - a), glm::dot(c - b, c - b)}));
        const auto id = static_cast<std::uint32_t>(triangles.size());
        const cor_triangle triangle{boxed(a - middle, 1), boxed(b - a, 0), boxed(c - a, 0), area,
                                    static_cast<float>((std::min)(longest, 1e9))};
        triangles.push_back(triangle);
        const simd::f32x4 corner = vector_from(triangle.corner), s = vector_from(triangle.edge_s),
                          t = vector_from(triangle.edge_t);
        const simd::f32x4 low = simd::lesser(corner, corner + simd::lesser(s, t)),
                          high = simd::greater(corner, corner + simd::greater(s, t));
        for (std::size_t k = 1; k < joints.size(); ++k) {
            for (std::size_t j = 0; j < k; ++j) {
                const std::size_t number = pair_numbers.insert({joints[j].joint, joints[k].joint});
                cor_pair& pair = number == pairs.size() ? pairs.emplace_back() : pairs[number];
                const cor_patch patch{id, joints[j].weights, joints[k].weights};
                pair.patches.push_back(patch);
                pair.low = quad_from(simd::lesser(vector_from(pair.low), low));
                pair.high = quad_from(simd::greater(vector_from(pair.high), high));
                pair.mass += area * mean_product(patch);
            }
        }
    }
};

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
