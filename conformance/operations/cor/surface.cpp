#include "operations/cor/surface.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rigcoat::conformance::cor {
namespace {

struct gauss_point {
    double at, weight;
};

/// The Gauss-Legendre rule on [0, 1], by Newton's method on the Legendre polynomial.
std::vector<gauss_point> gauss_legendre(int order) {
    std::vector<gauss_point> points;
    for (int i = 0; i < order; ++i) {
        double x = std::cos(std::numbers::pi * (i + 0.75) / (order + 0.5)), slope = 0;
        for (int step = 0; step < 8; ++step) {
            double value = 1, before = 0;
            for (int n = 1; n <= order; ++n)
                before = std::exchange(value, ((2 * n - 1) * x * value - (n - 1) * before) / n);
            slope = order * (x * value - before) / (x * x - 1);
            x -= value / slope;
        }
        points.push_back({(1 + x) / 2, 1 / ((1 - x * x) * slope * slope)});
    }
    return points;
}

/// Three points a side already integrate quintics; a weight that changes by σ needs about three more.
const std::vector<gauss_point>& rule_for(double weight_change) {
    static const auto rules = [] {
        std::vector<std::vector<gauss_point>> all;
        for (int order = 3; order <= 33; ++order) all.push_back(gauss_legendre(order));
        return all;
    }();
    return rules[static_cast<std::size_t>(30 * weight_change)];
}

template <class T>
void append_to(std::vector<T>& all, const std::vector<T>& more) {
    all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

buffers bake_request(const std::vector<surface_part>& parts) {
    surface_part all;
    std::vector<part_counts> counts;
    std::vector<matrix_rows> transforms;
    for (const surface_part& part : parts) {
        counts.push_back({static_cast<std::uint32_t>(part.positions.size()),
                          static_cast<std::uint32_t>(part.indices.size()),
                          static_cast<std::uint32_t>(part.skeleton.size())});
        transforms.push_back(stored_transform(part.placement));
        append_to(all.weights, part.weights);
        append_to(all.positions, part.positions);
        append_to(all.indices, part.indices);
        append_to(all.skeleton, part.skeleton);
    }
    return {{"parts", counts},        {"placement", transforms},
            {"weights", all.weights}, {"positions", all.positions},
            {"indices", all.indices}, {"skeleton", all.skeleton}};
}

surface_part tube(std::uint32_t rings, std::uint32_t sides) {
    surface_part part;
    for (std::uint32_t ring = 0; ring < rings; ++ring) {
        for (std::uint32_t side = 0; side < sides; ++side) {
            // Whole micrometres hide the last bits of the platform's sine.
            const double angle = 2 * std::numbers::pi * side / sides;
            const glm::ivec2 around(glm::round(50000.0 * glm::dvec2(std::cos(angle), std::sin(angle))));
            part.positions.emplace_back(around.x * 1e-6, 0.4 * ring / (rings - 1), around.y * 1e-6);
            part.weights.push_back(two_joints(1, 0, static_cast<std::uint16_t>(65535 * ring / (rings - 1))));
            if (ring == 0) continue;
            const std::uint32_t here = ring * sides + side, next = ring * sides + (side + 1) % sides;
            append_to(part.indices, {here, next, here - sides, next, next - sides, here - sides});
        }
    }
    return part;
}

joint_weights weights_of(const surface_part& part, std::size_t vertex) {
    joint_weights sums;
    const auto weights = exact_weights(part.weights[vertex]);
    for (std::size_t slot = 0; slot < 4; ++slot) {
        const std::uint8_t joint = part.weights[vertex].joints[slot];
        if (weights[slot] > 0)
            sums[part.skeleton.empty() ? joint : part.skeleton[joint]] += std::round(weights[slot] * 65535);
    }
    for (auto& [joint, weight] : sums) weight /= 65535;
    return sums;
}

exact_surface::exact_surface(const std::vector<surface_part>& parts) {
    for (const surface_part& part : parts) {
        for (std::size_t first = 0; first < part.indices.size(); first += 3) {
            std::array<glm::dvec3, 3> corners{};
            std::array<joint_weights, 3> weights;
            for (std::size_t i = 0; i < 3; ++i) {
                corners[i] =
                    glm::dmat4(part.placement) * glm::dvec4(part.positions[part.indices[first + i]], 1);
                weights[i] = weights_of(part, part.indices[first + i]);
            }
            if (corners[1] != corners[2]) add_triangle(corners, weights);
        }
    }
}

void exact_surface::add_triangle(const std::array<glm::dvec3, 3>& corners,
                                 const std::array<joint_weights, 3>& weights) {
    const double area = glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
    std::map<int, glm::dvec3> at_corners;
    for (int i = 0; i < 3; ++i) {
        for (const auto& [joint, weight] : weights[static_cast<std::size_t>(i)]) {
            at_corners.try_emplace(joint, 0.0).first->second[i] = weight;
        }
    }
    const auto change = [](const glm::dvec3& w) {
        return std::max({w.x, w.y, w.z}) - std::min({w.x, w.y, w.z});
    };
    const glm::dmat3 to_position(corners[0], corners[1], corners[2]);
    for (const auto& [j, u] : at_corners) {
        for (const auto& [k, v] : at_corners) {
            if (j >= k) continue;
            const auto& rule = rule_for(std::max(change(u), change(v)));
            auto& samples = samples_[{j, k}];
            for (const gauss_point& s : rule) {
                for (const gauss_point& t : rule) {
                    const glm::dvec3 mix(1 - s.at, s.at * (1 - t.at), s.at * t.at);
                    samples.push_back({glm::dot(u, mix), glm::dot(v, mix),
                                       2 * area * s.at * s.weight * t.weight, to_position * mix});
                }
            }
        }
    }
}

exact_surface::integral exact_surface::integrate(const joint_weights& p) const {
    integral sum;
    for (const auto& [j, pj] : p) {
        for (const auto& [k, pk] : p) {
            const auto found = samples_.find({j, k});
            if (found == samples_.end()) continue;
            for (const sample& x : found->second) {
                const double distance = (pj * x.v - pk * x.u) / 0.1, shared = pj * pk * x.u * x.v * x.area;
                const double similar = shared * std::exp(-distance * distance);
                sum.shared += shared;
                sum.similar += similar;
                sum.centre += similar * x.position;
                sum.spread += similar * glm::dot(x.position, x.position);
            }
        }
    }
    if (sum.similar <= 0) return sum;
    sum.centre /= sum.similar;
    sum.spread = std::sqrt(std::max(0.0, sum.spread / sum.similar - glm::dot(sum.centre, sum.centre)));
    return sum;
}

}  // namespace rigcoat::conformance::cor
