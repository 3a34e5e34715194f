#pragma once

#include <bit>
#include <random>

#include "protocol/shelter.hpp"
#include "system/generator.hpp"

namespace rigcoat::conformance::shelter_tests {

/// Triangles of every size from under a texel to kilometres, with a few corners of arbitrary bits.
inline shelter_ops::raster_request triangle_soup(std::uint32_t seed) {
    generator random(seed);
    shelter_ops::raster_request out;
    for (std::uint32_t t = 0; t < 60; ++t) {
        const int spread = 1 << random.between(3, t % 10 == 0 ? 26 : 9);
        const int rise = 1 << random.between(0, 18);
        const glm::ivec3 centre{random.between(-100, 8300), random.between(-100, 8300),
                                random.between(-1000, 67000)};
        for (std::uint32_t c = 0; c < 3; ++c) {
            glm::ivec3 p = centre + glm::ivec3{random.between(-spread, spread),
                                               random.between(-spread, spread), random.between(-rise, rise)};
            if (t % 3 == 0) p &= ~31;  // on texel centres and borders
            out.positions.emplace_back(p);
            if (random.below(30) == 0)
                out.positions.back()[random.between(0, 2)] = std::bit_cast<float>(random.next());
            out.indices.push_back(3 * t + c);
            out.tags.push_back(static_cast<std::uint16_t>(random.next()));
        }
    }
    out.maps = {{0, {128, 0}}};
    out.draws = {{.triangle_count = 60, .transform = shelter_ops::on_grid}};
    out.gap = 640;
    out.shown = {0, 0, 128, 128};
    return out;
}

/// The same with indices above 2^15, which start at an odd place.
inline shelter_ops::raster_request late_soup(std::uint32_t seed) {
    constexpr std::uint32_t unused = 40000;
    shelter_ops::raster_request out = triangle_soup(seed);
    out.positions.insert(out.positions.begin(), unused, glm::vec3(0));
    out.tags.insert(out.tags.begin(), unused, 0);
    for (std::uint32_t& index : out.indices) index += unused;
    out.indices.insert(out.indices.begin(), 0);
    out.draws[0].first_index = 1;
    return out;
}

/// Reorders the triangles and reverses their winding, keeping each one's first corner.
inline void shuffle_triangles(shelter_ops::raster_request& request, std::uint32_t seed) {
    auto triangles = from_bytes<std::array<std::uint32_t, 3>>(to_bytes(request.indices));
    std::ranges::shuffle(triangles, std::minstd_rand(seed));
    for (auto& corners : triangles) std::swap(corners[1], corners[2]);
    request.indices = from_bytes<std::uint32_t>(to_bytes(triangles));
}

}  // namespace rigcoat::conformance::shelter_tests
