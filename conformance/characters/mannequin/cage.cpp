// The figure's control cage: rings of points joined into tubes. Every loop runs anticlockwise as seen from
// where its tube is heading. Lengths are in metres.

#include <cmath>
#include <initializer_list>
#include <numbers>

#include "characters/mannequin/surface.hpp"

namespace rigcoat::conformance::mannequin {
namespace {

using loop = std::vector<std::uint32_t>;
using blend = std::initializer_list<std::pair<std::size_t, float>>;

/// An ellipse whose angle runs from the half-axis `u` to the half-axis `v`.
struct ellipse {
    glm::dvec3 centre, u, v;
};

class cage_builder {
public:
    surface build() && {
        const std::vector<loop> rows = torso();
        neck_and_head(rows.back());
        const std::uint32_t crotch =
            point({0, 0.825, 0}, {{hips, 0.6F}, {thigh, 0.2F}, {on_side(side::right, thigh), 0.2F}});
        for (const side which : both_sides) {
            side_ = which;
            const auto at = [&](std::size_t row, std::size_t n) {
                return rows[row][which == side::left ? n : (12 - n) % 12];
            };
            const loop shoulder{at(7, 3), at(7, 2), at(6, 2), at(5, 2), at(4, 2),
                                at(4, 3), at(4, 4), at(5, 4), at(6, 4), at(7, 4)};
            const loop hip{at(0, 6), at(0, 5), at(0, 4), at(0, 3), at(0, 2), at(0, 1), at(0, 0), crotch};
            for (const std::size_t n : std::array<std::size_t, 5>{1, 2, 3, 4, 5}) {
                const float outer = n == 3 ? 1.0F : n % 2 == 0 ? 0.7F : 0.25F;
                pull(at(0, n), thigh, 0.55F);
                pull(at(1, n), thigh, 0.15F);
                pull(at(7, n), clavicle, 0.3F + 0.5F * outer);
                pull(at(6, n), clavicle, 0.7F * outer);
                pull(at(5, n), clavicle, 0.35F * outer);
            }
            for (const std::uint32_t corner : shoulder) pull(corner, upper_arm, 0.22F);
            palm_and_fingers(arm(shoulder));
            leg(hip);
        }
        return std::move(cage_);
    }

private:
    std::uint32_t point(const glm::dvec3& position, blend weights) {
        surface_point& added = cage_.points.emplace_back();
        added.position = on_side(side_, position);
        for (const auto& [bone, weight] : weights) added.weights[on_side(side_, bone)] += weight;
        return static_cast<std::uint32_t>(cage_.points.size() - 1);
    }

    /// Hands a share of a point's weight to a joint.
    void pull(std::uint32_t at, std::size_t bone, float share) {
        for (float& weight : cage_.points[at].weights) weight *= 1 - share;
        cage_.points[at].weights[on_side(side_, bone)] += share;
    }

    void face(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
        cage_.quads.push_back(
            {side_ == side::left ? std::array{a, b, c, d} : std::array{a, d, c, b}, region_});
    }

    /// Points round an ellipse, from `first` steps on, pushed out so that the smooth surface has its size.
    loop ring(std::size_t count, double first, const ellipse& shape, blend weights) {
        const double step = 2 * std::numbers::pi / static_cast<double>(count);
        const double swell = 3 / (2 + std::cos(step));
        loop points;
        for (std::size_t n = 0; n < count; ++n) {
            const double angle = (static_cast<double>(n) + first) * step;
            points.push_back(point(
                shape.centre + swell * (std::cos(angle) * shape.u + std::sin(angle) * shape.v), weights));
        }
        return points;
    }

    /// Joins `end` to `next`, but for the quads in `holes`, and makes `next` the end.
    void extend(loop& end, loop next, std::uint32_t holes = 0) {
        for (std::size_t n = 0; n < end.size(); ++n) {
            const std::size_t after = (n + 1) % end.size();
            if ((holes >> n & 1U) == 0) face(end[n], end[after], next[after], next[n]);
        }
        end = std::move(next);
    }

    /// A ring of the trunk, starting at the front, which is `droop` lower than its middle.
    loop level(double y, double z, double half_width, double half_depth, blend weights, double droop = 0) {
        return ring(12, 0, {{0, y, z}, {0, -droop, half_depth}, half_width * x_axis}, weights);
    }

    std::vector<loop> torso() {
        std::vector<loop> rows{
            level(0.905, -0.012, 0.172, 0.116, {{hips, 1}}),
            level(1.000, -0.006, 0.160, 0.110, {{hips, 0.85F}, {spine, 0.15F}}),
            level(1.100, 0.004, 0.134, 0.094, {{hips, 0.3F}, {spine, 0.7F}}),
            level(1.210, 0.004, 0.150, 0.108, {{spine, 0.6F}, {chest, 0.4F}}),
            level(1.300, 0.006, 0.164, 0.126, {{spine, 0.1F}, {chest, 0.9F}}),
            level(1.365, 0.004, 0.184, 0.126, {{chest, 1}}),
            level(1.430, -0.006, 0.196, 0.108, {{chest, 1}}),
            level(1.482, -0.014, 0.178, 0.078, {{chest, 1}}, 0.008),
            level(1.508, -0.016, 0.062, 0.058, {{chest, 0.6F}, {neck, 0.4F}}, 0.016),
        };
        for (std::size_t row = 0; row + 1 < rows.size(); ++row) {
            region_ = row == 0 ? region::trousers : region::shirt;
            const std::uint32_t arm_holes = 0b0011'0000'1100;
            loop end = rows[row];
            extend(end, rows[row + 1], row >= 4 && row < 7 ? arm_holes : 0);
        }
        return rows;
    }

    void neck_and_head(loop end) {
        region_ = region::bare;
        extend(end, level(1.545, -0.012, 0.050, 0.052, {{chest, 0.14F}, {neck, 0.76F}, {head, 0.1F}}, 0.014));
        region_ = region::face;
        // The face gets more than its share of each ring, so that there are vertices to shape it with.
        const auto skull = [&](double y, double z, double half_width, double half_depth, double droop) {
            loop points;
            for (int n = 0; n < 12; ++n) {
                const double even = n * std::numbers::pi / 6;
                const double angle = even - 0.42 * std::sin(even);
                points.push_back(point({half_width * std::sin(angle), y - droop * std::cos(angle),
                                        z + half_depth * std::cos(angle)},
                                       {{head, 1}}));
            }
            return points;
        };
        extend(end, level(1.585, -0.006, 0.049, 0.054, {{neck, 0.45F}, {head, 0.55F}}, 0.022));
        extend(end, skull(1.598, 0.016, 0.064, 0.090, 0.036));
        extend(end, skull(1.632, 0.012, 0.075, 0.096, 0.018));
        extend(end, skull(1.662, 0.004, 0.081, 0.102, 0.006));
        const std::size_t first_hair = cage_.quads.size();
        extend(end, skull(1.696, 0.000, 0.084, 0.106, 0.000));
        extend(end, skull(1.750, -0.002, 0.084, 0.106, -0.002));
        for (std::size_t n = 0; n < 24; ++n) {
            if (n % 12 >= 4 && n % 12 < 8) cage_.quads[first_hair + n].where = region::hair;
        }
        region_ = region::hair;
        extend(end, skull(1.792, -0.004, 0.056, 0.072, 0.000));
        const loop crown{point({0, 1.803, 0.036}, {{head, 1}}), point({0, 1.8035, 0.012}, {{head, 1}}),
                         point({0, 1.803, -0.026}, {{head, 1}})};
        close(end, crown);
    }

    /// Closes a loop with two rows of quads either side of a ridge from its first point to the opposite one.
    void close(const loop& end, const loop& ridge) {
        const std::size_t half = end.size() / 2;
        const auto along = [&](std::size_t n) {
            return n == 0 ? end[0] : n > ridge.size() ? end[half] : ridge[n - 1];
        };
        for (std::size_t n = 0; n <= ridge.size(); ++n) {
            face(along(n), end[n + 1], end[n + 2], along(n + 1));
            face(along(n + 1), end[end.size() - n - 2], end[end.size() - n - 1], along(n));
        }
    }

    loop arm(loop end) {
        const auto section = [&](double along, double thick, double wide, blend weights) {
            extend(end, ring(10, 0, {arm_point(along), thick * arm_outward, wide * z_axis}, weights));
        };
        region_ = region::shirt;
        extend(end, ring(10, 0, {arm_point(0.065, 0.012), {0.030, 0.056, 0}, 0.060 * z_axis},
                         {{clavicle, 0.15F}, {upper_arm, 0.85F}}));
        section(0.165, 0.047, 0.052, {{upper_arm, 1}});
        section(0.250, 0.041, 0.043, {{upper_arm, 0.9F}, {forearm, 0.1F}});
        section(0.295, 0.038, 0.038, {{upper_arm, 0.5F}, {forearm, 0.5F}});
        section(0.360, 0.042, 0.044, {{upper_arm, 0.05F}, {forearm, 0.95F}});
        section(0.490, 0.025, 0.031, {{forearm, 0.9F}, {hand, 0.1F}});
        region_ = region::bare;
        section(0.548, 0.019, 0.027, {{forearm, 0.32F}, {hand, 0.68F}});
        return end;
    }

    void palm_and_fingers(loop end) {
        const auto slab = [&](double along, double thick, double wide, blend weights) {
            const std::array forward{0.0, 0.5, 1.0, 1.0, 0.5, 0.0, -0.5, -1.0, -1.0, -0.5};
            const std::array outward{1.0, 1.0, 0.7, -0.7, -1.0, -1.0, -1.0, -0.7, 0.7, 1.0};
            loop points;
            for (std::size_t n = 0; n < 10; ++n)
                points.push_back(point(arm_point(along, thick * outward[n], wide * forward[n]), weights));
            return points;
        };
        region_ = side_ == side::left ? region::left_hand : region::right_hand;
        extend(end, slab(0.574, 0.020, 0.036, {{forearm, 0.05F}, {hand, 0.95F}}));
        const loop heel = end;
        const std::uint32_t thumb_hole = 0b100;
        extend(end, slab(0.610, 0.018, 0.045, {{hand, 1}}), thumb_hole);
        finger(0, {end[2], heel[2], heel[3], end[3]});
        extend(end, slab(0.650, 0.014, 0.046, {{hand, 1}}));
        for (std::size_t n = 1; n < 5; ++n)
            finger(n, {end[(12 - n) % 10], end[(13 - n) % 10], end[2 + n], end[3 + n]});
    }

    void finger(std::size_t index, loop end) {
        const digit shape = left_digit(index);
        const std::size_t bone = first_finger + 3 * index;
        const glm::dvec3 across = glm::normalize(glm::cross(shape.direction, arm_outward));
        const glm::dvec3 back = glm::cross(across, shape.direction);
        const auto section = [&](double share, double girth, blend weights) {
            const double radius = girth * shape.radius;
            extend(end, ring(4, -0.5,
                             {shape.knuckle + share * shape.length * shape.direction, radius * back,
                              radius * across},
                             weights));
        };
        for (const std::uint32_t corner : end) pull(corner, bone, 0.25F);
        section(index == 0 ? 0.40 : 0.24, 1.05, {{bone, 0.9F}, {bone + 1, 0.1F}});
        section(index == 0 ? 0.62 : 0.55, 0.98, {{bone, 0.1F}, {bone + 1, 0.9F}});
        section(0.84, 0.92, {{bone + 1, 0.15F}, {bone + 2, 0.85F}});
        section(1.00, 0.75, {{bone + 2, 1}});
        face(end[0], end[1], end[2], end[3]);
    }

    void leg(loop end) {
        const auto section = [&](const glm::dvec3& centre, double half_width, const glm::dvec3& front,
                                 blend weights) {
            extend(end, ring(8, -3, {centre, half_width * x_axis, front}, weights));
        };
        region_ = region::trousers;
        section({0.094, 0.775, 0.002}, 0.080, 0.090 * z_axis, {{hips, 0.08F}, {thigh, 0.92F}});
        section({0.102, 0.600, 0.006}, 0.062, 0.067 * z_axis, {{thigh, 0.94F}, {shin, 0.06F}});
        section({0.105, 0.510, 0.008}, 0.051, 0.054 * z_axis, {{thigh, 0.5F}, {shin, 0.5F}});
        section({0.109, 0.400, -0.014}, 0.058, 0.064 * z_axis, {{thigh, 0.04F}, {shin, 0.96F}});
        section({0.113, 0.210, -0.018}, 0.038, 0.040 * z_axis, {{shin, 1}});
        section({0.115, 0.105, -0.018}, 0.033, 0.040 * z_axis, {{shin, 0.6F}, {foot, 0.4F}});
        region_ = region::shoes;
        section({0.115, 0.036, -0.024}, 0.043, {0, 0.054, 0.066}, {{foot, 1}});
        section({0.118, 0.028, 0.075}, 0.047, 0.038 * y_axis, {{foot, 0.85F}, {toes, 0.15F}});
        section({0.122, 0.019, 0.170}, 0.048, 0.026 * y_axis, {{foot, 0.1F}, {toes, 0.9F}});
        close(loop{end[1], end[2], end[3], end[4], end[5], end[6], end[7], end[0]},
              {point({0.12, 0.016, 0.215}, {{toes, 1}})});
    }

    surface cage_;
    side side_ = side::left;
    region region_ = region::shirt;
};

}  // namespace

surface make_cage() {
    return cage_builder().build();
}

glm::dvec3 sculpt(glm::dvec3 position) {
    constexpr double sole = 0.002;  // what lies lower is squeezed into this height, so that nothing folds
    if (position.y < sole) position.y = sole * std::exp(position.y / sole - 1);
    if (position.y < 1.57) return position;
    const double across = std::abs(position.x);
    const auto bump = [](double offset, double width) {
        return std::exp(-offset * offset / (width * width));
    };
    const auto feature = [&](double x, double y, double width, double above, double below) {
        return bump(across - x, width) * bump(position.y - y, position.y > y ? above : below);
    };
    const double nose = 0.022 * feature(0, 1.652, 0.014, 0.028, 0.010);
    const double eyes = -0.011 * feature(0.032, 1.686, 0.018, 0.011, 0.014);
    const double brow = 0.004 * feature(0.028, 1.706, 0.028, 0.012, 0.008);
    const double lips =
        0.005 * feature(0, 1.618, 0.024, 0.014, 0.014) - 0.006 * feature(0, 1.618, 0.024, 0.005, 0.005);
    const double ears = 0.016 * bump(position.y - 1.672, 0.022) * bump(position.z + 0.002, 0.013);
    position.z += glm::smoothstep(0.03, 0.07, position.z) * (nose + eyes + brow + lips);
    position.x += ears * position.x / 0.08;
    return position;
}

}  // namespace rigcoat::conformance::mannequin
