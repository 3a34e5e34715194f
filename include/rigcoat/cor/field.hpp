#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include <glm/geometric.hpp>

#include "pair_table.hpp"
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
    /// The centre in avatar space, or nothing for weights with one joint or no similar surface.
    [[nodiscard]] std::optional<glm::dvec3> centre(const skeleton_weights& weights) const noexcept {
        detail::cor_moments sum;
        double most = 0;
        const auto add = [&sum](double factor, const detail::cor_moments& term) {
            sum.mass += factor * term.mass;
            sum.moment += factor * term.moment;
        };
        for_each_pair(weights, [&](const detail::cor_pair_table& table, double a, double b) {
            add(a * b, table.integrate(a, b));
            most += a * b * table.mass();
        });
        // The tables are accurate relative to the kernel's peak, not to its tail.
        if (sum.mass < 0x1p-11 * most && sum.mass > 0x1p-36 * most) {
            sum = {};
            for_each_pair(weights, [&](const detail::cor_pair_table& table, double a, double b) {
                add(a * b, table.integrate_directly(a, b, triangles_));
            });
        }
        if (sum.mass <= 0x1p-30 * most) return std::nullopt;
        return sum.moment / sum.mass;
    }

    /// How many pairs of skeleton joints share some surface.
    [[nodiscard]] std::size_t joint_pairs() const noexcept { return tables_.size(); }

private:
    friend result<cor_field> detail::build_cor_field(std::span<const cor_part>, const cor_bake_options&,
                                                     float);

    static constexpr std::uint32_t pair_key(std::uint32_t low, std::uint32_t high) noexcept {
        return low << 16 | high;
    }

    template <class Visit>
    void for_each_pair(const skeleton_weights& weights, Visit visit) const {
        for (std::size_t k = 1; k < 4 && weights.weights[k] != 0; ++k) {
            for (std::size_t j = 0; j < k; ++j) {
                const auto found = table_of_.find(pair_key(weights.joints[j], weights.joints[k]));
                if (found == table_of_.end()) continue;
                visit(tables_[found->second], weights.weights[j] / double{weight_total},
                      weights.weights[k] / double{weight_total});
            }
        }
    }

    /// A joint that weighs on a triangle, and its weights at the corners.
    struct triangle_joint {
        std::uint16_t joint;
        std::array<std::uint16_t, 3> weights;
    };

    void add_part(const cor_part& part) {
        if (part.indices.empty()) return;
        std::vector<skeleton_weights> weights(part.weights.size());
        std::vector<glm::dvec3> positions(weights.size());
        for (std::size_t i = 0; i < weights.size(); ++i) {
            weights[i] = *to_skeleton_weights(part.weights[i], part.skeleton);
            positions[i] = detail::placed(part, i);
        }
        for (std::size_t first = 0; first < part.indices.size(); first += 3) {
            std::array<triangle_joint, 12> joints;  // NOLINT(*-member-init): `count` guards it
            std::size_t count = 0;
            detail::cor_triangle triangle{};
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const std::uint32_t index = part.indices[first + corner];
                triangle.corners[corner] = positions[index];
                for (std::size_t slot = 0; slot < 4 && weights[index].weights[slot] != 0; ++slot) {
                    std::size_t at = 0;
                    while (at < count && joints[at].joint != weights[index].joints[slot]) ++at;
                    if (at == count) joints[count++] = {weights[index].joints[slot], {}};
                    joints[at].weights[corner] = weights[index].weights[slot];
                }
            }
            if (count > 1) add_triangle(triangle, {joints.data(), count});
        }
    }

    void add_triangle(detail::cor_triangle triangle, std::span<const triangle_joint> joints) {
        const auto& [a, b, c] = triangle.corners;
        // A fused multiply-add would give a repeated corner some area.
        if (b == c) return;
        triangle.area = glm::length(glm::cross(b - a, c - a)) / 2;
        if (triangle.area == 0) return;
        const auto id = static_cast<std::uint32_t>(triangles_.size());
        triangles_.push_back(triangle);
        for (const triangle_joint& low : joints) {
            for (const triangle_joint& high : joints) {
                if (low.joint >= high.joint) continue;
                const auto [entry, added] =
                    table_of_.try_emplace(pair_key(low.joint, high.joint), tables_.size());
                if (added) tables_.emplace_back();
                tables_[entry->second].patches.push_back({id, low.weights, high.weights});
            }
        }
    }

    std::vector<detail::cor_triangle> triangles_;
    std::vector<detail::cor_pair_table> tables_;
    std::unordered_map<std::uint32_t, std::size_t> table_of_;
};

inline result<cor_field> detail::build_cor_field(std::span<const cor_part> parts,
                                                 const cor_bake_options& options, float progress_at_end) {
    cor_field field;
    std::size_t triangles = 0;
    for (const cor_part& part : parts) triangles += part.indices.size() / 3;
    field.triangles_.reserve(triangles);
    for (const cor_part& part : parts) field.add_part(part);
    // One task owns each table and fills it in triangle order, so the split cannot change a sum.
    const status ran = run_cor_tasks(options, 0, progress_at_end, field.tables_.size(),
                                     [&](std::size_t i) { field.tables_[i].build(field.triangles_); });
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
