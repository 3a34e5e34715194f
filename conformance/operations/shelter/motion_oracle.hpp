#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

// SHELTER-34 and SHELTER-35, for shelter's oracles and snow's.
namespace rigcoat::conformance::motion_oracle {

using stored_transform = std::array<float, 12>;
using stored_way = std::array<std::int32_t, 12>;
/// `forward`, then `back`.
using stored_motion = std::array<stored_way, 2>;

/// The least and the greatest that each entry of some ways may be.
struct allowed_ways {
    std::vector<std::int32_t> low, high;

    void add(const stored_transform& from, const stored_transform& to, bool y_up) {
        const glm::dmat4 axes =
            y_up ? glm::dmat4(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1) : glm::dmat4(1.0);
        glm::dmat4 b(1.0), a(1.0);
        bool usable = true;
        for (std::size_t k = 0; k < 12; ++k) {
            const int column = static_cast<int>(k % 4), row = static_cast<int>(k / 4);
            b[column][row] = from[k];
            a[column][row] = to[k];
            for (const float x : {from[k], to[k]})
                usable = usable && (std::bit_cast<std::uint32_t>(x) & 0x7FFFFFFFU) < 0x7F800000U;
        }
        usable = usable && std::abs(glm::determinant(b)) >= 0x1p-100;
        const glm::dmat4 moved = usable ? axes * a * glm::inverse(b) * glm::transpose(axes) : glm::dmat4(1.0);
        for (int k = 0; k < 12; ++k) {
            const double real = 65536 * moved[k % 4][k / 4];
            const double rounding = std::abs(real) > 0x1p24 ? std::abs(real) * 0x1p-23 : 1;
            const auto limited = [](double x) {
                return static_cast<std::int32_t>(std::clamp(x, 1 - 0x1p31, 0x1p31 - 1));
            };
            low.push_back(limited(std::ceil(real - (usable ? rounding : 0))));
            high.push_back(limited(std::floor(real + (usable ? rounding : 0))));
        }
    }
};

inline std::array<std::int64_t, 3> taken_along(const stored_way& way, const std::array<std::int64_t, 3>& p) {
    std::array<std::int64_t, 3> out{};
    for (std::size_t k = 0; k < 3; ++k) {
        const std::int64_t sum = way[4 * k] * p[0] + way[4 * k + 1] * p[1] + way[4 * k + 2] * p[2] +
                                 std::int64_t{way[4 * k + 3]} * 8192;
        out[k] = p[k] + (static_cast<std::int32_t>(sum - 65536 * p[k] + 32768) >> 16);
    }
    return out;
}

}  // namespace rigcoat::conformance::motion_oracle
