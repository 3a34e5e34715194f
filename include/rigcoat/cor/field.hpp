#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "detail/numbering.hpp"
#include "detail/pair_table.hpp"
#include "parts.hpp"

namespace rigcoat::inline v1 {

class cor_field;

namespace detail {
inline result<cor_field> build_cor_field(std::span<const cor_part> parts, const cor_bake_options& options,
                                         float progress_at_end);
}

/// An avatar's surface, summarised so that it gives the centre of rotation of any weights. It keeps no
/// reference to the parts, and any number of threads may read it. Spec: COR-8 to COR-12.
class cor_field {
public:
    /// The centre in avatar space, or nothing for weights with one joint or no similar surface. It is never
    /// inlined, so that equal weights give equal bits under any compiler flags.
    [[nodiscard]] RIGCOAT_DETAIL_FLATTEN std::optional<glm::dvec3> centre(
        const skeleton_weights& weights) const noexcept {
        glm::dvec4 sum(0.0);
        double most = 0;
        for_each_pair(weights, [&](const detail::cor_pair_table& table, float a, float b) {
            sum += double{a * b} * table.integrate(a, b, false);
            most += a * b * table.mass();
        });
        // The tables are accurate relative to the kernel's peak, not to its tail. So the less of the surface
        // is similar, the more care it gets.
        if (sum.w < 0x1p-5 * most && sum.w >= 0x1p-9 * most) {
            sum = glm::dvec4(0.0);
            for_each_pair(weights, [&](const detail::cor_pair_table& table, float a, float b) {
                sum += double{a * b} * table.integrate(a, b, true);
            });
        }
        if (sum.w < 0x1p-9 * most && sum.w > 0x1p-44 * most) {
            sum = glm::dvec4(0.0);
            for_each_pair(weights, [&](const detail::cor_pair_table& table, float a, float b) {
                sum += double{a * b} * table.integrate_directly(a, b, triangles());
            });
        }
        if (sum.w <= 0x1p-30 * most) return std::nullopt;
        return middle_ + glm::dvec3(sum) * (size_ / sum.w);
    }

    /// How many pairs of skeleton joints share some surface.
    [[nodiscard]] std::size_t joint_pairs() const noexcept { return tables_.size(); }

private:
    friend result<cor_field> detail::build_cor_field(std::span<const cor_part>, const cor_bake_options&,
                                                     float);

    /// A joint that weighs on a triangle, and its weights at the corners.
    struct triangle_joint {
        std::uint16_t joint;
        std::array<std::uint16_t, 3> weights;
    };

    [[nodiscard]] std::span<const detail::cor_triangle> triangles() const noexcept {
        return {triangles_.data(), triangles_.size()};
    }

    template <class Visit>
    void for_each_pair(const skeleton_weights& weights, Visit visit) const {
        for (std::size_t k = 1; k < 4 && weights.weights[k] != 0; ++k) {
            for (std::size_t j = 0; j < k; ++j) {
                const std::size_t table = pairs_.find({weights.joints[j], weights.joints[k]});
                if (table == detail::no_element) continue;
                visit(tables_[table], weights.weights[j] * weight_unit, weights.weights[k] * weight_unit);
            }
        }
    }

    /// Sums are floats, so they hold positions relative to the box round the surface.
    void fit_box(std::span<const cor_part> parts) noexcept {
        glm::dvec3 low(1e300), high(-1e300);
        for (const cor_part& part : parts) {
            for (std::size_t i = 0; i < part.positions.size() && !part.indices.empty(); ++i) {
                const glm::dvec3 position = detail::placed(part, i);
                low = (glm::min)(low, position);
                high = (glm::max)(high, position);
            }
        }
        middle_ = (low + high) / 2.0;
        for (glm::length_t i = 0; i < 3; ++i) size_ = high[i] - low[i] > size_ ? high[i] - low[i] : size_;
    }

    void add_part(const cor_part& part) {
        if (part.indices.empty()) return;
        std::vector<skeleton_weights> weights(part.weights.size());
        std::vector<glm::dvec3> positions(weights.size());
        for (std::size_t i = 0; i < weights.size(); ++i) {
            weights[i] = *to_skeleton_weights(part.weights[i], part.skeleton);
            positions[i] = detail::placed(part, i);
        }
        for (std::size_t first = 0; first < part.indices.size(); first += 3) {
            const std::uint32_t* index = &part.indices[first];
            std::array<triangle_joint, 12> joints;  // `count` guards it
            std::size_t count = 0;
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const skeleton_weights& here = weights[index[corner]];
                // Both lists ascend, so this is a merge.
                for (std::size_t slot = 0, at = 0; slot < 4 && here.weights[slot] != 0; ++slot) {
                    while (at < count && joints[at].joint < here.joints[slot]) ++at;
                    if (at == count || joints[at].joint != here.joints[slot]) {
                        for (std::size_t i = count++; i > at; --i) joints[i] = joints[i - 1];
                        joints[at] = {here.joints[slot], {}};
                    }
                    joints[at].weights[corner] = here.weights[slot];
                }
            }
            if (count > 1)
                add_triangle(positions[index[0]], positions[index[1]], positions[index[2]],
                             {joints.data(), count});
        }
    }

    void add_triangle(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c,
                      std::span<const triangle_joint> joints) {
        // With a fused multiply-add, the cross product of equal edges is not quite zero.
        const double area = b == c ? 0 : glm::length(glm::cross(b - a, c - a)) / 2;
        if (area == 0) return;
        const auto boxed = [scale = 1 / size_](const glm::dvec3& v, float last) {
            const glm::vec3 scaled(v * scale);
            return detail::simd::f32x4{scaled.x, scaled.y, scaled.z, last};
        };
        const double longer = std::sqrt((glm::max)(glm::dot(b - a, b - a), glm::dot(c - a, c - a)));
        const auto id = static_cast<std::uint32_t>(triangles_.size());
        triangles_.push_back({boxed(a - middle_, 1), boxed(b - a, 0), boxed(c - a, 0), area,
                              static_cast<float>(longer / size_)});
        for (std::size_t k = 1; k < joints.size(); ++k) {
            for (std::size_t j = 0; j < k; ++j) {
                const std::size_t table = pairs_.insert({joints[j].joint, joints[k].joint});
                if (table == tables_.size()) tables_.emplace_back();
                tables_[table].add({id, joints[j].weights, joints[k].weights}, area);
            }
        }
    }

    glm::dvec3 middle_{0.0};
    double size_ = 0;
    std::vector<detail::cor_triangle> triangles_;
    detail::numbering<std::array<std::uint16_t, 2>> pairs_;
    std::vector<detail::cor_pair_table> tables_;  ///< by the pair's number
};

inline result<cor_field> detail::build_cor_field(std::span<const cor_part> parts,
                                                 const cor_bake_options& options, float progress_at_end) {
    cor_field field;
    std::size_t triangles = 0;
    for (const cor_part& part : parts) triangles += part.indices.size() / 3;
    field.triangles_.reserve(triangles);
    field.fit_box(parts);
    for (const cor_part& part : parts) field.add_part(part);
    // One task owns each table and fills it in triangle order, so the split cannot change a sum.
    const status ran = run_cor_tasks(options, 0, progress_at_end, field.tables_.size(),
                                     [&](std::size_t i) { field.tables_[i].build(field.triangles()); });
    if (!ran) return ran;
    return field;
}

/// Summarises all of an avatar's parts as one surface. Fails on a bad part, naming it and the vertex or the
/// place in its indices, or when cancelled. Spec: COR-9, COR-13.
inline result<cor_field> bake_cor_field(std::span<const cor_part> parts,
                                        const cor_bake_options& options = {}) {
    if (const status checked = detail::check_cor_parts(parts); !checked) return checked;
    return detail::build_cor_field(parts, options, 1);
}

}  // namespace rigcoat::inline v1
