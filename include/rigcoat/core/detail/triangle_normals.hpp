#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace rigcoat::inline v1::detail {

/// The area-weighted mean of each vertex's triangles, or `fallback` where they give none.
inline std::vector<glm::vec3> normals_of_triangles(std::span<const glm::vec3> positions,
                                                   std::span<const std::uint32_t> indices,
                                                   const glm::vec3& fallback = glm::vec3(0.0F)) {
    std::vector<glm::dvec3> sums(positions.size(), glm::dvec3(0.0));
    for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return glm::dvec3(positions[indices[i + k]]); };
        const glm::dvec3 across = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        for (std::size_t k = 0; k < 3; ++k) sums[indices[i + k]] += across;
    }
    std::vector<glm::vec3> normals;
    normals.reserve(sums.size());
    for (const glm::dvec3& sum : sums)
        normals.emplace_back(glm::dot(sum, sum) > 0 ? glm::normalize(sum) : glm::dvec3(fallback));
    return normals;
}

}  // namespace rigcoat::inline v1::detail
