#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <glm/common.hpp>

#include "field.hpp"
#include "offset.hpp"

namespace rigcoat::inline v1 {

/// What a build log wants to know of a bake. Lengths are in avatar space.
struct cor_statistics {
    std::size_t vertices = 0;
    std::size_t nonzero = 0;        ///< vertices whose offset is not zero
    std::size_t reduced = 0;        ///< vertices that had more than four joints, and were baked with four
    std::size_t weight_groups = 0;  ///< distinct weight vectors; each has one centre
    std::size_t joint_pairs = 0;    ///< pairs of joints that share some of the surface
    double mean_offset_m = 0;       ///< over the non-zero offsets
    double max_offset_m = 0;
};

struct baked_cor {
    std::vector<std::vector<cor_offset>> offsets;  ///< by part, then by vertex
    cor_statistics statistics;
};

namespace detail {

/// The distinct weight vectors of some parts, and which one each vertex has.
struct weight_groups {
    numbering<skeleton_weights> distinct;
    std::vector<std::uint32_t> of_vertex;  ///< part after part

    explicit weight_groups(std::span<const cor_part> parts) {
        for (const cor_part& part : parts) {
            for (std::size_t i = 0; i < part.weights.size(); ++i) {
                of_vertex.push_back(distinct.insert(*to_skeleton_weights(part.weights[i], part.skeleton)));
            }
        }
    }
};

inline result<baked_cor> sample_cor_field(const cor_field& field, std::span<const cor_part> parts,
                                          const cor_bake_options& options, float progress_at_start) {
    const weight_groups groups(parts);
    std::vector<std::optional<glm::dvec3>> centres(groups.distinct.keys().size());
    constexpr std::size_t chunk = 64;
    const status ran = run_cor_tasks(
        options, progress_at_start, 1, (centres.size() + chunk - 1) / chunk, [&](std::size_t task) {
            for (std::size_t i = task * chunk; i < (task + 1) * chunk && i < centres.size(); ++i) {
                centres[i] = field.centre(groups.distinct.keys()[i]);
            }
        });
    if (!ran) return ran;

    baked_cor out;
    cor_statistics& totals = out.statistics;
    totals.weight_groups = centres.size();
    totals.joint_pairs = field.joint_pairs();
    for (std::size_t p = 0; p < parts.size(); ++p) {
        const glm::dmat3 placement{glm::mat3(parts[p].placement)};
        const glm::dmat3 to_part = glm::inverse(placement);
        std::vector<cor_offset>& offsets = out.offsets.emplace_back(parts[p].weights.size());
        totals.reduced += parts[p].repairs.excess;
        for (std::size_t i = 0; i < offsets.size(); ++i) {
            const auto& centre = centres[groups.of_vertex[totals.vertices++]];
            if (!centre) continue;
            const glm::dvec3 exact = to_part * (*centre - placed(parts[p], i));
            // The clamp keeps a huge offset finite as a float, for the encoder to refuse.
            const auto packed =
                encode_cor_offset(glm::vec3(glm::clamp(exact, -1e30, 1e30)), cor_encoder::refined);
            if (!packed) return status{packed.error().code, packed.error().message, i, p};
            offsets[i] = *packed;
            if (*packed == cor_offset{}) continue;
            const double length = glm::length(placement * glm::dvec3(decode_cor_offset(*packed)));
            ++totals.nonzero;
            totals.mean_offset_m += length;
            totals.max_offset_m = length > totals.max_offset_m ? length : totals.max_offset_m;
        }
    }
    if (totals.nonzero != 0) totals.mean_offset_m /= static_cast<double>(totals.nonzero);
    return out;
}

}  // namespace detail

/// Bakes all of an avatar's parts as one surface, so that their seams share centres. Fails on a bad part or
/// an offset too large to encode, naming the part and the vertex, or when cancelled. Spec: COR-8 to COR-14.
inline result<baked_cor> bake_cor_offsets(std::span<const cor_part> parts,
                                          const cor_bake_options& options = {}) {
    if (const status checked = detail::check_cor_parts(parts); !checked) return checked;
    const auto field = detail::build_cor_field(parts, options, 0.5F);
    if (!field) return field.error();
    return detail::sample_cor_field(*field, parts, options, 0.5F);
}

/// The same with the centres of another surface, for LODs and swapped parts. Their own triangles play no
/// part.
inline result<baked_cor> bake_cor_offsets(const cor_field& field, std::span<const cor_part> parts,
                                          const cor_bake_options& options = {}) {
    if (const status checked = detail::check_cor_parts(parts); !checked) return checked;
    return detail::sample_cor_field(field, parts, options, 0);
}

}  // namespace rigcoat::inline v1
