#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <rigcoat/wetness.hpp>

#include "protocol/shelter.hpp"

// The elements of wetness's buffers that the library has no type for.
namespace rigcoat::conformance {

/// An `options` buffer: wetness's own, and those of the snow's that it uses.
struct wetness_request_options {
    wetness_options own{};
    float max_depth_m = 0x1p-5F, fall_rate_m_per_s = 0x1p-12F;
    float cover_melt_rate_m_per_s = 0x1p-12F, indoor_melt_rate_m_per_s = 0x1p-10F;
};

/// One element of `wetness.clock`'s frames.
struct wetness_clock_frame {
    std::uint32_t time_low = 0, time_high = 0;
    float rain = 0, snowfall = 0, open_sky = 1, thaw = 0, water_level = -1000, lowest = -32;
    std::uint32_t indoors = 0, teleported = 0, map_drawn = 0;

    [[nodiscard]] std::uint64_t time() const { return std::uint64_t{time_high} << 32 | time_low; }
};

/// A `vertices` buffer as two streams, with the request's transform.
struct wetness_vertices {
    std::vector<glm::vec3> positions, normals;
    wetness_transform transform;

    wetness_vertices(const buffers& in, const char* name)
        : transform(in.one<wetness_transform>("transform")) {
        for (const auto& vertex : in.get<shelter_ops::vector_pair>(name)) {
            positions.push_back(vertex.first());
            normals.push_back(vertex.second());
        }
    }
};

}  // namespace rigcoat::conformance
