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
    std::size_t reduced = 0;        ///< vertices whose records had no room for all their joints
    std::size_t weight_groups = 0;  ///< distinct weight vectors; each has one centre
    std::size_t joint_pairs = 0;    ///< pairs of joints that share some of the surface
    double mean_offset_m = 0;       ///< over the non-zero offsets
    double max_offset_m = 0;
    std::size_t unmatched = 0;  ///< vertices with several joints but no similar surface, which stay linear
};

struct baked_cor {
    std::vector<std::vector<cor_offset>> offsets;  ///< by part, then by vertex
    cor_statistics statistics;
};

namespace detail::inline RIGCOAT_DETAIL_TARGET {

/// Spec: COR-14.
inline result<baked_cor> cor_offsets_from(const cor_centre_source& field, std::span<const cor_part> parts,
                                          const weight_groups& groups, const cor_bake_options& options) {
    const auto centres = field.of(groups.distinct.keys(), options);
    if (!centres) return centres.error();

    baked_cor out;
    cor_statistics& totals = out.statistics;
    totals.weight_groups = centres->size();
    totals.joint_pairs = field.joint_pairs();
    for (std::size_t p = 0; p < parts.size(); ++p) {
        const glm::dmat3 placement{glm::mat3(parts[p].placement)};
        const glm::dmat3 to_part = glm::inverse(placement);
        std::vector<cor_offset>& offsets = out.offsets.emplace_back(vertex_count(parts[p]));
        totals.reduced += parts[p].repairs.excess;
        for (std::size_t i = 0; i < offsets.size(); ++i) {
            const std::uint32_t group = groups.of_vertex[totals.vertices++];
            const auto& centre = (*centres)[group];
            if (!centre) {
                totals.unmatched += groups.distinct.keys()[group].weights[1] != 0 ? 1 : 0;
                continue;
            }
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

}  // namespace detail::inline RIGCOAT_DETAIL_TARGET

inline namespace RIGCOAT_DETAIL_TARGET {

/// Bakes all of an avatar's parts as one surface, so that their seams share centres. Fails on a bad part or
/// an offset too large to encode, naming the part and the vertex, on parts that do not belong together, or
/// when cancelled. Spec: COR-8 to COR-14.
inline result<baked_cor> bake_cor_offsets(std::span<const cor_part> parts,
                                          const cor_bake_options& options = {}) {
    if (const auto checked = detail::check_cor_surface(parts, options); !checked) return checked.error();
    const detail::weight_groups groups(parts);
    const detail::cor_centres centres({parts, groups}, detail::cor_centres::use::one_batch);
    return detail::cor_offsets_from(centres, parts, groups, options);
}

/// The same with the centres of another surface, for LODs and swapped parts. Their own triangles play no
/// part. They must belong with the field's parts, as if they came after them in one bake.
inline result<baked_cor> bake_cor_offsets(const cor_field& field, std::span<const cor_part> parts,
                                          const cor_bake_options& options = {}) {
    const auto& data = detail::cor_field_access::data(field);
    if (!data || data->agreement.is_empty()) {
        return status{errc::invalid_option, "the field is empty: give bake_cor_field the reference parts"};
    }
    detail::cor_agreement agreement = data->agreement;
    const bool shared_palette = options.shared_palette || agreement.is_only(parts);
    if (const status checked = agreement.add(parts, shared_palette); !checked) return checked;
    return detail::cor_offsets_from(*data->centres, parts, detail::weight_groups(parts), options);
}

}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace rigcoat::inline v1
