#include <algorithm>
#include <limits>

#include "operations/cor/surface.hpp"

namespace rigcoat::conformance::cor {
namespace {

/// COR-13.
errc part_fault(const surface_part& part) {
    if (part.indices.size() % 3 != 0) return errc::truncated;
    for (int i = 0; i < 4; ++i) {
        if (!detail::is_finite(glm::vec3(part.placement[i]))) return errc::not_finite;
    }
    if (glm::determinant(glm::dmat4(part.placement)) == 0) return errc::invalid_option;
    for (const glm::vec3& position : part.positions) {
        if (!detail::is_finite(position)) return errc::not_finite;
    }
    for (const packed_weights& record : part.weights) {
        for (std::size_t slot = 0; slot < 4 && !part.skeleton.empty(); ++slot) {
            if (exact_weights(record)[slot] > 0 && record.joints[slot] >= part.skeleton.size())
                return errc::joint_out_of_range;
        }
    }
    for (const std::uint32_t index : part.indices) {
        if (index >= part.positions.size()) return errc::index_out_of_range;
    }
    return errc::ok;
}

glm::dvec3 placed_position(const surface_part& part, std::size_t vertex) {
    return glm::dmat4(part.placement) * glm::dvec4(part.positions[vertex], 1);
}

/// L of COR-10.
double box_diagonal(const std::vector<surface_part>& parts) {
    glm::dvec3 low(1e300), high(-1e300);
    for (const surface_part& part : parts) {
        for (std::size_t i = 0; i < part.positions.size(); ++i) {
            low = glm::min(low, placed_position(part, i));
            high = glm::max(high, placed_position(part, i));
        }
    }
    return glm::distance(low, high);
}

expectation expect_baked(const buffers& in) {
    const auto parts = read_parts(in);
    for (const surface_part& part : parts) {
        if (const errc fault = part_fault(part); fault != errc::ok) return fault;
    }
    const exact_surface surface(parts);
    const double size = box_diagonal(parts), any = std::numeric_limits<double>::infinity();
    std::map<joint_weights, exact_surface::integral> known;
    std::vector<bounded_value> centres, offsets;
    for (const surface_part& part : parts) {
        const glm::dmat3 to_part = glm::inverse(glm::dmat3(glm::dmat4(part.placement)));
        const glm::dvec3 gain = glm::abs(to_part[0]) + glm::abs(to_part[1]) + glm::abs(to_part[2]);
        for (std::size_t i = 0; i < part.positions.size(); ++i) {
            const auto [entry, added] = known.try_emplace(weights_of(part, i));
            if (added) entry->second = surface.integrate(entry->first);
            const auto& [similar, shared, centre, spread] = entry->second;
            if (similar <= 0x1p-28 * shared) {
                const bounded_value none{0, similar <= 0x1p-32 * shared ? 0 : any};
                centres.insert(centres.end(), 3, none);
                offsets.insert(offsets.end(), 3, none);
                continue;
            }
            const double bound = std::max({0.0002, 0.001 * spread, 0.00001 * size});
            const glm::dvec3 offset = to_part * (centre - placed_position(part, i));
            const double packing =
                0.0075 * (glm::length(offset) + bound * (gain.x + gain.y + gain.z)) + 0x1p-25;
            for (int axis = 0; axis < 3; ++axis) {
                if (std::abs(offset[axis]) > 14965.6) return errc::out_of_range;
                centres.push_back({centre[axis], bound + 2 * float_unit * std::abs(centre[axis])});
                offsets.push_back({offset[axis], packing + 1.02 * bound * gain[axis]});
            }
        }
    }
    return expectation().bounded("centres", centres).bounded("offsets", offsets);
}

std::string equal_weights_share_centres(const buffers& in, const buffers& out) {
    const auto centres = out.get<glm::vec3>("centres");
    std::map<joint_weights, std::size_t> first_with;
    std::size_t vertex = 0;
    for (const surface_part& part : read_parts(in)) {
        for (std::size_t i = 0; i < part.positions.size(); ++i, ++vertex) {
            const std::size_t first = first_with.try_emplace(weights_of(part, i), vertex).first->second;
            if (centres[first] == centres[vertex]) continue;
            return "COR-12: vertices " + std::to_string(first) + " and " + std::to_string(vertex) +
                   " have equal weights but different centres";
        }
    }
    return {};
}

}  // namespace

operation bake_operation() {
    return {.name = "cor.bake",
            .inputs = {{"parts", "u32x3"},
                       {"placement", "f32x12"},
                       {"weights", "u8x4 u16x3"},
                       {"positions", "f32x3"},
                       {"indices", "u32"},
                       {"skeleton", "u16"}},
            .outputs = {{"centres", "f32x3"}, {"offsets", "f32x3"}},
            .oracle = expect_baked,
            .cases = bake_cases,
            .model_cases = bake_model_cases,
            .invariant = equal_weights_share_centres,
            .host_only = true};
}

}  // namespace rigcoat::conformance::cor
