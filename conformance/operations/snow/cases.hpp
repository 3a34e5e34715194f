#pragma once

#include <vector>

#include <rigcoat/snow/clock.hpp>
#include <rigcoat/snow/motion.hpp>

#include "operations/operation.hpp"
#include "protocol/snow.hpp"
#include "system/generator.hpp"

// Made-up fields for cases and properties, and the lists of cases.
namespace rigcoat::conformance::snow_samples {

using u16s = std::vector<std::uint16_t>;
using texels = std::vector<shelter_texel>;

/// A window of a field, with the next frame's raster and motions.
struct sample {
    snow_options options{};
    shelter_grid grid{};
    snow_window window{};
    texels state{};
    std::vector<snow_support> support = std::vector<snow_support>(state.size());
    std::vector<std::uint32_t> raster{};
    std::vector<snow_motion> motions{};

    /// The options, grid and window with these buffers.
    [[nodiscard]] buffers with(buffers more) const;
    [[nodiscard]] buffers cap_request() const;
    [[nodiscard]] buffers rebase_request(const snow_step& step = {}) const;
    [[nodiscard]] buffers tick_request(const std::vector<snow_step>& steps) const;
    [[nodiscard]] buffers resample_request(shelter_grid to, snow_window area) const;
    [[nodiscard]] buffers mesh_request(std::uint32_t up = 0, std::uint32_t layer = 0) const;
    /// Its mesh, with `motions` as those since the raster.
    [[nodiscard]] buffers ride_request(std::uint32_t up = 0, std::uint32_t layer = 0) const;
    [[nodiscard]] buffers depth_request(const std::vector<float>& points,
                                        const std::vector<shelter_motion>& since = {}) const;
};

/// One row of texels from the middle of the finest grid, where u is 40 and v is 40.
sample row_of(texels state);

/// Snowy hills with ledges, holes and several tags, which then move a little.
sample hills(generator& random, shelter_grid grid, snow_window window);
/// Any bits at all, though near enough to each other that texels interact.
sample noise(generator& random, shelter_grid grid, snow_window window);
/// Valid options, each often at an end of its range.
snow_options any_options(generator& random);
snow_step any_step(generator& random);

/// The part of a character's map that holds it, with snow on it, between two poses.
sample from_character(const character& who);

/// One tick of full snowfall under the default options.
inline constexpr snow_step snowing{.ticks = 1, .deposit = 4, .under_melt = 4, .creep = 1, .slide = 512};

std::vector<test_case> rules_cases();
std::vector<test_case> clock_cases();
std::vector<test_case> recall_cases();
std::vector<test_case> tick_cases();
std::vector<test_case> mesh_cases();
std::vector<test_case> ride_cases();
std::vector<test_case> depth_cases();
std::vector<test_case> motion_cases();
std::vector<test_case> cap_cases();
std::vector<test_case> rebase_cases();
std::vector<test_case> resample_cases();

}  // namespace rigcoat::conformance::snow_samples
