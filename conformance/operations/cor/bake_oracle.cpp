#include "operations/cor/bake_oracle.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <set>

#include "operations/cor/oracle.hpp"
#include "operations/weights/runs_oracle.hpp"
#include "system/append.hpp"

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

/// Four points a side hold the polynomial factors, and the kernel's slope far out in its tail. A weight that
/// changes by σ needs about three more.
const std::vector<gauss_point>& rule_for(double weight_change) {
    static const auto rules = [] {
        std::vector<std::vector<gauss_point>> all;
        for (int order = 4; order <= 34; ++order) all.push_back(gauss_legendre(order));
        return all;
    }();
    return rules[static_cast<std::size_t>(30 * weight_change)];
}

using slot_lists = std::vector<weights_oracle::slots>;

/// For each vertex, its record's weighted slots or all of its run's. Nothing if the runs are malformed.
std::optional<slot_lists> listed_slots(const surface_part& part) {
    const auto runs = weights_oracle::read_runs(part.runs);
    if (!runs) return std::nullopt;
    slot_lists vertices;
    for (const packed_weights& record : part.weights)
        vertices.push_back(weights_oracle::weighted_slots(record));
    for (const weights_oracle::plain_run& run : *runs) append(vertices, run.vertices);
    return vertices;
}

/// COR-13, COR-30.
errc part_fault(const surface_part& part) {
    const auto in_runs = weights_oracle::count_vertices(part.runs);
    if (!in_runs) return errc::invalid_data;
    if (part.weights.size() + *in_runs != part.positions.size()) return errc::size_mismatch;
    if (part.indices.size() % 3 != 0) return errc::truncated;
    for (int i = 0; i < 4; ++i) {
        if (!all_finite(glm::vec3(part.placement[i]))) return errc::not_finite;
    }
    if (glm::determinant(glm::dmat4(part.placement)) == 0) return errc::invalid_option;
    for (const glm::vec3& position : part.positions) {
        if (!all_finite(position)) return errc::not_finite;
    }
    const auto vertices = listed_slots(part);
    if (!vertices) return errc::invalid_data;
    for (const weights_oracle::slots& vertex : *vertices) {
        for (const weights_oracle::slot& slot : vertex) {
            if (!part.skeleton.empty() && slot.joint >= part.skeleton.size()) return errc::joint_out_of_range;
        }
    }
    for (const std::uint32_t index : part.indices) {
        if (index >= part.positions.size()) return errc::index_out_of_range;
    }
    return errc::ok;
}

/// COR-13.
bool is_normalised(const surface_part& part) {
    glm::dvec3 low(1e300), high(-1e300);
    for (const glm::vec3& position : part.positions) {
        low = glm::min(low, glm::dvec3(position));
        high = glm::max(high, glm::dvec3(position));
    }
    const glm::dvec3 sides = high - low, off_centre = glm::abs(low + high);
    const double side = std::max({sides.x, sides.y, sides.z});
    return part.placement == glm::mat4(1.0F) &&
           std::max({off_centre.x, off_centre.y, off_centre.z}) <= 0x1p-10 &&
           std::min(std::abs(side - 1), std::abs(side - 2)) <= 0x1p-10;
}

/// COR-13, for parts that have each passed.
bool belong_together(const std::vector<surface_part>& parts, bool shared_palette) {
    std::size_t meshes = 0, without_map = 0, indices = 0;
    std::set<std::set<int>> joints_of_normalised;
    for (const surface_part& part : parts) {
        if (part.positions.empty()) continue;
        ++meshes;
        without_map += part.skeleton.empty() ? 1 : 0;
        indices += part.indices.size();
        if (!is_normalised(part)) continue;
        std::set<int> joints;
        for (const joint_weights& vertex : weights_of(part)) {
            for (const auto& [joint, weight] : vertex) joints.insert(joint);
        }
        joints_of_normalised.insert(joints);
    }
    const bool numbered_alike =
        without_map == 0 || (without_map == meshes && (meshes == 1 || shared_palette));
    return numbered_alike && joints_of_normalised.size() < 2 && (indices > 0 || meshes == 0);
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

}  // namespace

std::vector<joint_weights> weights_of(const surface_part& part) {
    std::vector<joint_weights> all;
    for (const weights_oracle::slots& vertex : listed_slots(part).value_or(slot_lists{})) {
        joint_weights& sums = all.emplace_back();
        for (const auto& [joint, q] : vertex) {
            if (q > 0) sums[part.skeleton.empty() ? static_cast<int>(joint) : part.skeleton[joint]] += q;
        }
        for (auto& [joint, weight] : sums) weight /= 65535;
    }
    return all;
}

exact_surface::exact_surface(const std::vector<surface_part>& parts) {
    for (const surface_part& part : parts) {
        const std::vector<joint_weights> by_vertex = weights_of(part);
        for (std::size_t first = 0; first < part.indices.size(); first += 3) {
            std::array<glm::dvec3, 3> corners{};
            std::array<joint_weights, 3> weights;
            for (std::size_t i = 0; i < 3; ++i) {
                corners[i] =
                    glm::dmat4(part.placement) * glm::dvec4(part.positions[part.indices[first + i]], 1);
                weights[i] = by_vertex[part.indices[first + i]];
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

expectation expect_baked(const buffers& in) {
    const auto parts = read_parts(in);
    for (const surface_part& part : parts) {
        if (const errc fault = part_fault(part); fault != errc::ok) return fault;
    }
    if (!belong_together(parts, shares_palette(in))) return errc::invalid_option;
    const exact_surface surface(parts);
    const double size = box_diagonal(parts), any = std::numeric_limits<double>::infinity();
    std::map<joint_weights, exact_surface::integral> known;
    std::vector<bounded_value> centres, offsets;
    for (const surface_part& part : parts) {
        const glm::dmat3 to_part = glm::inverse(glm::dmat3(glm::dmat4(part.placement)));
        const glm::dvec3 gain = glm::abs(to_part[0]) + glm::abs(to_part[1]) + glm::abs(to_part[2]);
        const std::vector<joint_weights> by_vertex = weights_of(part);
        for (std::size_t i = 0; i < part.positions.size(); ++i) {
            const auto [entry, added] = known.try_emplace(by_vertex[i]);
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
        const std::vector<joint_weights> by_vertex = weights_of(part);
        for (std::size_t i = 0; i < by_vertex.size(); ++i, ++vertex) {
            const std::size_t first = first_with.try_emplace(by_vertex[i], vertex).first->second;
            if (centres[first] == centres[vertex]) continue;
            return "COR-12: vertices " + std::to_string(first) + " and " + std::to_string(vertex) +
                   " have equal weights but different centres";
        }
    }
    return {};
}

}  // namespace rigcoat::conformance::cor
