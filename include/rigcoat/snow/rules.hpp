#pragma once

#include <array>
#include <cassert>
#include <cmath>
#include <cstdint>

#include "../core/detail/bits.hpp"
#include "../core/status.hpp"
#include "../shelter/map.hpp"

namespace rigcoat::inline v1 {

/// How snow behaves. Spec: SNOW-3, which gives the ranges.
struct snow_options {
    float max_depth_m = 0.03125F;       ///< on a wide, level surface
    float edge_radius_m = 0.05859375F;  ///< how far from an edge the dome reaches that depth
    float ledge_m = 0.009765625F;       ///< a drop this much steeper than `slide_end_degrees` is an edge
    float match_height_m = 0.078125F;   ///< how far a surface may stray from its motion and keep its snow
    float cling_m = 0.0234375F;         ///< lying snow this far over the cap creeps off instead of sliding
    float visible_depth_m = 0x1p-10F;   ///< thinner snow gets no mesh

    float fall_rate_m_per_s = 0x1p-12F;  ///< in full snowfall: 31 mm in 128 s
    float cover_melt_rate_m_per_s = 0x1p-12F;
    float indoor_melt_rate_m_per_s = 0x1p-10F;
    float creep_rate_m_per_s = 0x1p-15F;
    float slide_rate_per_s = 0.125F;  ///< the share of sliding snow that leaves
    float shed_rate_per_s = 2.0F;     ///< the share that is shed at full speed

    float shed_speed_start_m_per_s = 4.0F;  ///< above a walk
    float shed_speed_full_m_per_s = 6.0F;
    float shed_acceleration_start_m_per_s2 = 15.0F;
    float shed_acceleration_full_m_per_s2 = 40.0F;

    std::uint32_t slide_start_degrees = 30;  ///< steeper surfaces hold less
    std::uint32_t slide_end_degrees = 60;    ///< and from here on, nothing
    std::uint32_t repose_degrees = 70;       ///< the steepest that the snow's own surface stands
};

namespace detail {
/// The texels at (+-i, +-j) and (+-j, +-i) from a texel, which are all equally far from it.
struct snow_ring {
    std::uint8_t i = 0, j = 0;
    std::uint16_t edge = 0;  ///< the cap if one of them gives no support
    std::uint32_t drop = 0;  ///< how much lower they may be and still support
};
}  // namespace detail

/// The options in integers, with the dome's shape as a table. One serves every map, and its bytes are the
/// passes' `rules` buffer. Get it from `make_snow_rules` and leave it as it is: using the default asserts,
/// and without assertions is an error where a call can fail. Spec: SNOW-4.
struct snow_rules {
    std::uint32_t max_depth = 0, edge_radius = 0, ledge = 0, match_height = 0, cling = 0, visible_depth = 0;
    std::uint32_t fall_rate = 0, cover_melt_rate = 0, indoor_melt_rate = 0, creep_rate = 0;
    std::uint32_t slide_rate = 0, shed_rate = 0;
    std::uint32_t shed_speed_start = 0, shed_speed_full = 0;
    std::uint32_t shed_acceleration_start = 0, shed_acceleration_full = 0;
    std::uint32_t slide_start = 0, slide_end = 0, repose = 0;  ///< tangents in 256ths
    /// Texels 80 * 2^k wide use the rings from `first_ring[k]` up to `first_ring[k + 1]`, nearest first.
    std::array<std::uint32_t, 7> first_ring{};
    std::array<detail::snow_ring, 115> rings{};
};
static_assert(sizeof(snow_rules) == 1024);

namespace detail {

/// No options give a `slide_end` of 0.
constexpr status check_rules(const snow_rules& rules) noexcept {
    assert(rules.slide_end != 0 && "get snow_rules from make_snow_rules");
    if (rules.slide_end == 0) return {errc::invalid_option, "get snow_rules from make_snow_rules"};
    return {};
}

/// The k of a texel 80 * 2^k wide.
constexpr std::uint32_t snow_scale(shelter_grid grid) noexcept {
    return grid.level % 4 + (grid.size == 128 ? 1U : 0U);
}

/// The greatest step in height over a distance that is still one surface. Spec: SNOW-5.
constexpr std::uint32_t snow_reach(const snow_rules& rules, std::uint32_t distance) noexcept {
    return rules.ledge + (distance * rules.slide_end >> 8);
}

/// Whether two heights are both there and at most `reach` apart.
constexpr bool heights_match(std::uint32_t a, std::uint32_t b, std::uint32_t reach) noexcept {
    return a != 0 && b != 0 && (a > b ? a - b : b - a) <= reach;
}

inline void add_snow_rings(snow_rules& rules) noexcept {
    const std::uint64_t depth = rules.max_depth, radius = rules.edge_radius;
    std::uint32_t count = 0;
    for (std::uint32_t scale = 0; scale < 5; ++scale) {
        const std::uint64_t width = 80U << scale;
        for (std::uint32_t square = 1;; ++square) {
            const std::uint32_t distance = isqrt(square * width * width);
            const std::uint64_t e = distance - width / 2;
            if (e >= radius) break;
            const std::uint32_t edge = isqrt(depth * depth * e * (2 * radius - e) / (radius * radius));
            for (std::uint32_t j = 0; 2 * j * j <= square; ++j) {
                const std::uint32_t i = isqrt(square - j * j);
                if (i * i + j * j != square) continue;
                rules.rings[count++] = {static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(j),
                                        static_cast<std::uint16_t>(edge), snow_reach(rules, distance)};
            }
        }
        rules.first_ring[scale + 1] = count;
    }
}

}  // namespace detail

/// Converts the options, once. Fails, naming the first option that is out of range. Spec: SNOW-3, SNOW-4.
[[nodiscard]] inline result<snow_rules> make_snow_rules(const snow_options& options = {}) noexcept {
    status failure;
    const auto insist = [&failure](bool holds, const char* message) {
        if (!holds && failure.ok()) failure = {errc::invalid_option, message};
    };
    // NaN and infinity saturate, so they are out of every range.
    const auto fixed = [&insist](float value, int bits, float most, const char* message) {
        const std::int32_t units = detail::to_fixed(value, bits);
        insist(units >= 0 && units <= detail::to_fixed(most, bits), message);
        return static_cast<std::uint32_t>(units);
    };
    // No whole degree up to 85 is within 0.001 of a tie, so every maths library gives the same integer.
    const auto tangent = [](std::uint32_t degrees) {
        return static_cast<std::uint32_t>(std::lround(256.0 * std::tan(degrees * 0.017453292519943295)));
    };

    const snow_options& o = options;
    snow_rules r;
    r.max_depth = fixed(o.max_depth_m, 18, 0.125F, "max_depth_m must be from 0 to 0.125");
    r.edge_radius = fixed(o.edge_radius_m, 13, 0.12F, "edge_radius_m must be from 0 to 0.12");
    r.ledge = fixed(o.ledge_m, 13, 0.25F, "ledge_m must be from 0 to 0.25");
    r.match_height = fixed(o.match_height_m, 13, 1.0F, "match_height_m must be from 0 to 1");
    r.cling = fixed(o.cling_m, 18, 0.125F, "cling_m must be from 0 to 0.125");
    r.visible_depth = fixed(o.visible_depth_m, 18, 0.125F, "visible_depth_m must be from 0 to 0.125");
    r.fall_rate = fixed(o.fall_rate_m_per_s, 22, 0.125F, "fall_rate_m_per_s must be from 0 to 0.125");
    r.cover_melt_rate =
        fixed(o.cover_melt_rate_m_per_s, 22, 0.125F, "cover_melt_rate_m_per_s must be from 0 to 0.125");
    r.indoor_melt_rate =
        fixed(o.indoor_melt_rate_m_per_s, 22, 0.125F, "indoor_melt_rate_m_per_s must be from 0 to 0.125");
    r.creep_rate = fixed(o.creep_rate_m_per_s, 22, 0.125F, "creep_rate_m_per_s must be from 0 to 0.125");
    r.slide_rate = fixed(o.slide_rate_per_s, 12, 16.0F, "slide_rate_per_s must be from 0 to 16");
    r.shed_rate = fixed(o.shed_rate_per_s, 12, 16.0F, "shed_rate_per_s must be from 0 to 16");
    r.shed_speed_start =
        fixed(o.shed_speed_start_m_per_s, 12, 256.0F, "shed_speed_start_m_per_s must be from 0 to 256");
    const char* const speed =
        "shed_speed_full_m_per_s must be above shed_speed_start_m_per_s and at most 256";
    r.shed_speed_full = fixed(o.shed_speed_full_m_per_s, 12, 256.0F, speed);
    insist(r.shed_speed_full > r.shed_speed_start, speed);
    r.shed_acceleration_start = fixed(o.shed_acceleration_start_m_per_s2, 12, 4096.0F,
                                      "shed_acceleration_start_m_per_s2 must be from 0 to 4096");
    const char* const acceleration =
        "shed_acceleration_full_m_per_s2 must be above shed_acceleration_start_m_per_s2 and at most 4096";
    r.shed_acceleration_full = fixed(o.shed_acceleration_full_m_per_s2, 12, 4096.0F, acceleration);
    insist(r.shed_acceleration_full > r.shed_acceleration_start, acceleration);
    insist(o.slide_start_degrees <= 79, "slide_start_degrees must be from 0 to 79");
    insist(o.slide_end_degrees > o.slide_start_degrees && o.slide_end_degrees <= 80,
           "slide_end_degrees must be above slide_start_degrees and at most 80");
    insist(o.repose_degrees >= 1 && o.repose_degrees <= 85, "repose_degrees must be from 1 to 85");
    if (!failure) return failure;

    r.slide_start = tangent(o.slide_start_degrees);
    r.slide_end = tangent(o.slide_end_degrees);
    r.repose = tangent(o.repose_degrees);
    detail::add_snow_rings(r);
    return r;
}

}  // namespace rigcoat::inline v1
