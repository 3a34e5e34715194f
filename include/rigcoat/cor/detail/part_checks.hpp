#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>

#include <glm/common.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "../../core/detail/bits.hpp"
#include "../../core/detail/number_table.hpp"
#include "../../core/detail/transposed.hpp"
#include "part_weights.hpp"

// Reading the bake's parts, and refusing those that it would get wrong. Spec: COR-13.
namespace rigcoat::inline v1::detail {

[[nodiscard]] inline glm::dvec3 placed(const cor_part& part, std::size_t vertex) noexcept {
    const glm::dvec4 position = glm::dmat4(part.placement) * glm::dvec4(part.positions[vertex], 1.0);
    return {position.x, position.y, position.z};
}

[[nodiscard]] inline std::size_t index_count(const cor_part& part) noexcept {
    return part.indices.empty() ? part.indices16.size() : part.indices.size();
}

[[nodiscard]] inline std::uint32_t index_at(const cor_part& part, std::size_t i) noexcept {
    return part.indices.empty() ? part.indices16[i] : part.indices[i];
}

inline status check_cor_part(const cor_part& part) noexcept {
    const std::size_t count = vertex_count(part), indices = index_count(part);
    if (const status form = check_weight_form(part.weights.size(), part.runs); !form) return form;
    if (part.positions.size() != count) {
        return sizes_differ("the positions and the weights differ in size", part.positions.size(), count);
    }
    if (indices % 3 != 0) return {errc::truncated, "the indices end inside a triangle", indices / 3 * 3};
    if (!is_finite(part.placement)) return {errc::not_finite, "placement is not finite"};
    if (glm::determinant(glm::dmat3(glm::mat3(part.placement))) == 0) {
        return {errc::invalid_option, "placement has no inverse"};
    }
    if (!check_not_transposed({&part.placement, 1}, "")) {
        return {errc::invalid_option, "placement has its translation in the bottom row: transpose it"};
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (!is_finite(part.positions[i])) return {errc::not_finite, "a position is not finite", i};
    }
    if (const status fits = check_palette(part.weights, joints_covered(part.skeleton)); !fits) return fits;
    if (const status fits = check_runs(part.runs, run_joints_covered(part.skeleton)); !fits) return fits;
    for (std::size_t i = 0; i < indices; ++i) {
        if (index_at(part, i) >= count) return {errc::index_out_of_range, "an index is past the vertices", i};
    }
    return {};
}

/// Whether the parts that it has been shown can be taken for one avatar's, with their joints numbered alike
/// and their positions in one space. A field keeps one, to judge the parts that it is asked about.
class cor_agreement {
public:
    /// Checks each part by itself, and then against those before it.
    status add(std::span<const cor_part> parts, bool shared_palette) {
        for (const bool together : {false, true}) {
            for (std::size_t i = 0; i < parts.size(); ++i) {
                status checked = together ? add(parts[i], shared_palette) : check_cor_part(parts[i]);
                checked.part = i;
                if (!checked) return checked;
            }
        }
        return {};
    }

    [[nodiscard]] bool is_empty() const noexcept { return !mapped_; }

    /// Whether these are the one part without a map that it has seen, which must agree with itself.
    [[nodiscard]] bool is_only(std::span<const cor_part> parts) const noexcept {
        return parts.size() == 1 && parts[0].skeleton.empty() && check_cor_part(parts[0]).ok() &&
               only_ == digest_of(parts[0]);
    }

private:
    status add(const cor_part& part, bool shared_palette) {
        if (vertex_count(part) == 0) return {};
        const bool mapped = !part.skeleton.empty(), first = !mapped_;
        if (!first && *mapped_ != mapped) {
            return {errc::invalid_option,
                    "some meshes have a skeleton map and some have none: give each its skeleton"};
        }
        if (!first && !mapped && !shared_palette) {
            return {errc::invalid_option,
                    "several meshes have no skeleton map: give each its skeleton, or set shared_palette"};
        }
        mapped_ = mapped;
        only_ = first && !mapped ? std::optional(digest_of(part)) : std::nullopt;
        if (!is_normalised(part)) return {};
        const std::set<std::uint16_t> joints = joints_of(part);
        if (normalised_joints_.empty()) normalised_joints_ = joints;
        if (normalised_joints_ == joints) return {};
        return {errc::invalid_option,
                "meshes are each stored in a unit box of their own: give each its placement"};
    }

    /// Whether a part has no placement, and fills the box that quantisers scale a mesh into.
    static bool is_normalised(const cor_part& part) noexcept {
        if (part.placement != glm::mat4(1.0F)) return false;
        glm::dvec3 low(part.positions[0]), high = low;
        for (std::size_t i = 1; i < part.positions.size(); ++i) {
            low = (glm::min)(low, glm::dvec3(part.positions[i]));
            high = (glm::max)(high, glm::dvec3(part.positions[i]));
        }
        const auto most = [](const glm::dvec3& v) { return (glm::max)(v.x, (glm::max)(v.y, v.z)); };
        const double side = most(high - low);
        return most(glm::abs(low + high)) <= 0x1p-10 &&
               (std::abs(side - 1) <= 0x1p-10 || std::abs(side - 2) <= 0x1p-10);
    }

    static std::set<std::uint16_t> joints_of(const cor_part& part) {
        std::set<std::uint16_t> joints;
        for (std::size_t i = 0; i < vertex_count(part); ++i) {
            const cor_weights weights = cor_weights_at(part, i);
            for (std::size_t k = 0; weights.has_slot(k); ++k) joints.insert(weights.joints[k]);
        }
        return joints;
    }

    static std::uint64_t digest_of(const cor_part& part) noexcept {
        std::uint64_t digest = vertex_count(part);
        const auto mix = [&](std::uint64_t word) { digest = (std::rotl(digest, 29) ^ word) * hash_factor; };
        for (std::size_t i = 0; i < vertex_count(part); ++i) {
            const cor_weights weights = cor_weights_at(part, i);
            for (std::size_t k = 0; weights.has_slot(k); ++k)
                mix(std::uint32_t{weights.joints[k]} << 16 | weights.weights[k]);
            for (glm::length_t axis = 0; axis < 3; ++axis) mix(bits_of(part.positions[i][axis]));
        }
        return digest;
    }

    std::optional<bool> mapped_;  ///< nothing before the first part that has vertices
    std::optional<std::uint64_t> only_;
    std::set<std::uint16_t> normalised_joints_;  ///< those of the first normalised part
};

}  // namespace rigcoat::inline v1::detail
