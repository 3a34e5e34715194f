#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include <rigcoat/weights/encode_runs.hpp>
#include <rigcoat/weights/remap.hpp>

#include "protocol/cor.hpp"
#include "system/generator.hpp"
#include "system/or_throw.hpp"

// Tubes of any size whose weights are hard for the bake, for its tests and benchmarks.
namespace rigcoat::conformance::cor {

struct joint_share {
    std::uint8_t joint = 0;
    double share = 0;
};

/// The four largest shares, scaled to a sum of 1.
inline packed_weights record_of_shares(std::vector<joint_share> shares) {
    std::ranges::stable_sort(shares, std::greater(), &joint_share::share);
    shares.resize(4);
    const double scale = 65535 / (shares[0].share + shares[1].share + shares[2].share + shares[3].share);
    const auto units = [&](std::size_t slot) {
        return static_cast<std::uint16_t>(shares[slot].share * scale);
    };
    return {{shares[0].joint, shares[1].joint, shares[2].joint, shares[3].joint},
            {static_cast<std::uint16_t>(65535 - units(1) - units(2) - units(3)), units(1), units(2)}};
}

/// A tube of radius 15 cm that stands on the origin. `shares_at` takes how far up and how far round a vertex
/// is, each from 0 to 1.
template <class Shares>
surface_part weighted_tube(std::uint32_t rings, std::uint32_t sides, double length_m, std::uint16_t joints,
                           Shares shares_at) {
    surface_part part;
    for (std::uint16_t joint = 0; joint < joints; ++joint) part.skeleton.push_back(joint);
    for (std::uint32_t ring = 0; ring < rings; ++ring) {
        for (std::uint32_t side = 0; side < sides; ++side) {
            const double up = ring / (rings - 1.0), around = static_cast<double>(side) / sides,
                         angle = 2 * std::numbers::pi * around;
            part.positions.emplace_back(0.15 * std::cos(angle), length_m * up, 0.15 * std::sin(angle));
            part.weights.push_back(record_of_shares(shares_at(up, around)));
            const std::uint32_t here = ring * sides + side, next = ring * sides + (side + 1) % sides;
            if (ring > 0)
                part.indices.insert(part.indices.end(),
                                    {here, next, here - sides, next, next - sides, here - sides});
        }
    }
    return part;
}

/// 64 evenly spaced joints, whose weights fall off over `reach` spacings, linearly or as a Gaussian.
inline surface_part jointed_tube(std::uint32_t rings, std::uint32_t sides, double length_m, double reach,
                                 bool gaussian) {
    return weighted_tube(rings, sides, length_m, 64, [=](double up, double) {
        std::vector<joint_share> shares;
        const int below = static_cast<int>(63 * up);
        for (int joint = std::max(below - 2, 0); joint <= std::min(below + 3, 63); ++joint) {
            const double away = std::abs(63 * up - joint) / reach;
            shares.push_back({static_cast<std::uint8_t>(joint),
                              gaussian ? std::exp(-away * away) : std::max(0.0, 1 - away)});
        }
        return shares;
    });
}

/// 50 vertices a ring, which give 3% to 6% of their weight to a second joint.
inline surface_part stiff_body(std::uint32_t rings) {
    return weighted_tube(rings, 50, 1.8, 2, [](double up, double) {
        return std::vector<joint_share>{{0, 0.97 - 0.03 * up}, {1, 0.03 + 0.03 * up}};
    });
}

/// The same with 30% to 50%, which is far out in the tail of the similarity to that body.
inline surface_part loose_coat(std::uint32_t rings) {
    return weighted_tube(rings, 50, 1.8, 2, [rings](double up, double around) {
        const double second = 0.3 + 0.2 * (up + around / rings);
        return std::vector<joint_share>{{0, 1 - second}, {1, second}};
    });
}

/// 31 vertices a ring, each with four of 256 joints at random, so that a triangle has up to 66 pairs.
inline surface_part densely_weighted(std::uint32_t rings) {
    generator random(303);
    return weighted_tube(rings, 31, 1.8, 256, [&](double, double) {
        std::vector<joint_share> shares(4);
        for (joint_share& one : shares)
            one = {static_cast<std::uint8_t>(random.below(256)), random.real(0.02, 1)};
        return shares;
    });
}

/// A tube of 30 cm that is weighted like a film's face, and stored by runs. It has 31 rings of 23 joints, and
/// each vertex follows the 3 by 4 around it.
inline surface_part facial_tube(std::uint32_t rings, std::uint32_t sides) {
    std::vector<std::uint16_t> joints;
    std::vector<float> shares;
    surface_part part = weighted_tube(rings, sides, 0.3, 713, [&](double up, double around) {
        const int low = std::clamp(static_cast<int>(std::lround(30 * up)) - 1, 0, 28),
                  left = static_cast<int>(23 * around) - 1;
        for (int k = 0; k < 12; ++k) {
            const int row = low + k / 4, column = left + k % 4;
            joints.push_back(static_cast<std::uint16_t>(23 * row + (column + 23) % 23));
            shares.push_back(
                static_cast<float>(std::exp(-std::pow(std::hypot(30 * up - row, 23 * around - column), 2))));
        }
        return std::vector<joint_share>{{0, 1}};
    });
    const std::size_t count = std::exchange(part.weights, {}).size();
    encoded_runs runs = value_or_throw(encode_weight_runs(influences<std::uint16_t, float>{
        {joints.data(), count, 12 * sizeof(std::uint16_t)}, {shares.data(), count, 12 * sizeof(float)}, 12}));
    throw_if_failed(remap_vertices(part.positions, runs.remap));
    throw_if_failed(remap_indices(part.indices, runs.remap));
    part.runs = std::move(runs.words);
    return part;
}

}  // namespace rigcoat::conformance::cor
