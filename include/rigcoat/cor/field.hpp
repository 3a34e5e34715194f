#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "detail/centres.hpp"
#include "parts.hpp"

namespace rigcoat::inline v1 {

namespace detail {

/// What a `cor_field` holds.
struct cor_field_data {
    cor_agreement agreement;
    std::unique_ptr<const cor_centre_source> centres;
};

struct cor_field_access;

/// The checks for parts that are to make a surface. Spec: COR-13.
inline result<cor_agreement> check_cor_surface(std::span<const cor_part> parts,
                                               const cor_bake_options& options) {
    cor_agreement agreement;
    if (const status checked = agreement.add(parts, options.shared_palette); !checked) return checked;
    if (std::ranges::any_of(parts, [](const cor_part& part) { return vertex_count(part) != 0; }) &&
        std::ranges::all_of(parts, [](const cor_part& part) { return index_count(part) == 0; })) {
        return status{errc::invalid_option,
                      "no part has indices, so there is no surface to take centres from"};
    }
    return agreement;
}

}  // namespace detail

/// An avatar's surface, summarised so that it gives the centre of rotation of any weights. It keeps no
/// reference to the parts, copies share one summary, and any number of threads may read it. Spec: COR-8 to
/// COR-12.
class cor_field {
public:
    /// The centre in avatar space, or nothing for weights with one joint or no similar surface. The joints
    /// must be numbered as the field's parts numbered them.
    [[nodiscard]] std::optional<glm::dvec3> centre(const skeleton_weights& weights) const {
        return data_ ? data_->centres->of(detail::to_cor_weights(weights, {})) : std::nullopt;
    }

    /// The same for a vertex of a mesh that is stored by runs, under that mesh's skeleton map. Fails if it
    /// has over 16 influences, or one that is outside the map. Spec: COR-30.
    [[nodiscard]] result<std::optional<glm::dvec3>> centre(const vertex_weights& weights,
                                                           skeleton_map map) const {
        if (weights.count > max_influences)
            return status{errc::out_of_range, "a vertex has at most 16 influences"};
        for (std::size_t k = 0; k < weights.count; ++k) {
            if (weights.weights[k] != 0 && weights.joints[k] >= detail::run_joints_covered(map))
                return status{errc::joint_out_of_range, "a weighted joint is outside the skeleton map"};
        }
        return data_ ? data_->centres->of(detail::to_cor_weights(weights, map)) : std::nullopt;
    }

private:
    friend detail::cor_field_access;
    std::shared_ptr<const detail::cor_field_data> data_;
};

struct detail::cor_field_access {
    static auto& data(auto& field) noexcept { return field.data_; }
};

inline namespace RIGCOAT_DETAIL_TARGET {

/// Summarises all of an avatar's parts as one surface. Fails on a bad part, naming it and the vertex or the
/// place in its indices, on parts that do not belong together, or when cancelled. Spec: COR-9, COR-13.
inline result<cor_field> bake_cor_field(std::span<const cor_part> parts,
                                        const cor_bake_options& options = {}) {
    auto agreement = detail::check_cor_surface(parts, options);
    if (!agreement) return agreement.error();
    auto centres = std::make_unique<const detail::cor_centres>(
        detail::cor_surface(parts, detail::weight_groups(parts)), detail::cor_centres::use::lasting);
    if (const status ran = centres->prepare(options); !ran) return ran;
    cor_field field;
    detail::cor_field_access::data(field) = std::make_shared<const detail::cor_field_data>(
        detail::cor_field_data{*std::move(agreement), std::move(centres)});
    return field;
}

}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace rigcoat::inline v1
