#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <rigcoat/cor/bake.hpp>

namespace rigcoat::conformance {

/// A pair of joints' groups, summed with the standard library's exponential.
class scalar_terms {
public:
    void add(float u, float v, detail::simd::f32x4 moments) { terms_.push_back({moments, u, v}); }

    [[nodiscard]] detail::simd::f32x4 sum(float per_v, float per_u) const {
        detail::simd::f32x4 total{};
        for (const term& group : terms_) {
            const float distance = per_v * group.v - per_u * group.u;
            if (distance * distance < 35) total += group.moments * std::exp(-distance * distance);
        }
        return total;
    }

private:
    struct term {
        detail::simd::f32x4 moments;
        float u, v;
    };
    std::vector<term> terms_;
};

/// The same with the product's own vector loop.
class vector_terms {
public:
    void add(float u, float v, detail::simd::f32x4 moments) { nodes_.add(u, v, detail::quad_from(moments)); }

    [[nodiscard]] std::array<float, 4> sum(float per_v, float per_u) const {
        return nodes_.sum(per_v, per_u, 0).moments;
    }

private:
    detail::weight_nodes nodes_;
};

/// The Dagor engine's way to bake. Triangles are split in four, up to three times, while two corners' weights
/// are over 0.1 apart; the pieces are summed by their whole weight vector, rounded to 1/32; and each vertex
/// then adds up its similarity to the groups. Two savings of the product's are added: each distinct weight
/// vector is taken once, and visits only the groups that share a pair of joints with it. `Terms` sums over
/// those.
template <class Terms>
class grouped_baseline {
public:
    explicit grouped_baseline(std::span<const cor_part> parts) {
        for (const cor_part& part : parts) add_part(part);
        for (const auto& [key, sums] : groups_) {
            for (std::size_t k = 1; k < key.size() && key[k] != 0; ++k) {
                for (std::size_t j = 0; j < k; ++j) {
                    const float u = static_cast<float>(key[j] & 0xFF) / levels,
                                v = static_cast<float>(key[k] & 0xFF) / levels;
                    by_pair_[(key[j] >> 8) << 16 | key[k] >> 8].add(
                        u, v, detail::simd::f32x4{sums.x, sums.y, sums.z, sums.w} * (u * v));
                }
            }
        }
    }

    [[nodiscard]] std::optional<glm::vec3> centre(const skeleton_weights& p) const {
        glm::vec4 sum(0.0F);
        for (std::size_t k = 1; k < 4 && p.weights[k] != 0; ++k) {
            for (std::size_t j = 0; j < k; ++j) {
                const auto found = by_pair_.find(std::uint32_t{p.joints[j]} << 16 | p.joints[k]);
                if (found == by_pair_.end()) continue;
                const float a = p.weights[j] * rigcoat::detail::weight_unit,
                            b = p.weights[k] * rigcoat::detail::weight_unit;
                const auto pair = found->second.sum(10 * a, 10 * b);
                sum += a * b * glm::vec4(pair[0], pair[1], pair[2], pair[3]);
            }
        }
        if (!(sum.w > 0)) return std::nullopt;
        return glm::vec3(sum) / sum.w;
    }

private:
    static constexpr float levels = 32;

    /// Joint × 256 + rounded weight, ascending, then zeros.
    using group_key = std::array<std::uint32_t, 12>;
    struct key_hash {
        std::size_t operator()(const group_key& key) const {
            return std::hash<std::string_view>{}({reinterpret_cast<const char*>(key.data()), sizeof key});
        }
    };
    struct corner {
        glm::vec3 position;
        std::array<float, 12> weights;  ///< of `joints_`
    };

    void add_part(const cor_part& part) {
        std::vector<skeleton_weights> weights;
        for (std::size_t i = 0; i < part.weights.size(); ++i)
            weights.push_back(*to_skeleton_weights(part.weights[i], part.skeleton));
        for (std::size_t first = 0; first < part.indices.size(); first += 3) {
            const auto triangle = part.indices.subspan(first, 3);
            joints_.clear();
            for (const std::uint32_t i : triangle) {
                for (std::size_t slot = 0; slot < 4 && weights[i].weights[slot] != 0; ++slot) {
                    const auto at = std::lower_bound(joints_.begin(), joints_.end(), weights[i].joints[slot]);
                    if (at == joints_.end() || *at != weights[i].joints[slot])
                        joints_.insert(at, weights[i].joints[slot]);
                }
            }
            if (joints_.size() < 2) continue;
            std::array<corner, 3> c{};
            for (std::size_t n = 0; n < 3; ++n) {
                const skeleton_weights& w = weights[triangle[n]];
                c[n].position = part.placement * glm::vec4(part.positions[triangle[n]], 1.0F);
                for (std::size_t slot = 0, at = 0; slot < 4 && w.weights[slot] != 0; ++slot) {
                    while (joints_[at] != w.joints[slot]) ++at;
                    c[n].weights[at] = w.weights[slot] * rigcoat::detail::weight_unit;
                }
            }
            split(c[0], c[1], c[2],
                  glm::length(glm::cross(c[1].position - c[0].position, c[2].position - c[0].position)) / 2,
                  3);
        }
    }

    void split(const corner& a, const corner& b, const corner& c, float area, int levels_left) {
        const auto far_apart = [this](const corner& x, const corner& y) {
            float distance = 0;
            for (std::size_t i = 0; i < joints_.size(); ++i)
                distance += std::abs(x.weights[i] - y.weights[i]);
            return distance > 0.1F;
        };
        if (levels_left > 0 && (far_apart(a, b) || far_apart(b, c) || far_apart(c, a))) {
            const auto middle = [](corner x, const corner& y) {
                x.position = (x.position + y.position) / 2.0F;
                for (std::size_t i = 0; i < x.weights.size(); ++i)
                    x.weights[i] = (x.weights[i] + y.weights[i]) / 2;
                return x;
            };
            const corner ab = middle(a, b), bc = middle(b, c), ca = middle(c, a);
            split(a, ab, ca, area / 4, levels_left - 1);
            split(b, bc, ab, area / 4, levels_left - 1);
            split(c, ca, bc, area / 4, levels_left - 1);
            split(ab, bc, ca, area / 4, levels_left - 1);
            return;
        }
        group_key key{};
        std::size_t used = 0;
        for (std::size_t i = 0; i < joints_.size(); ++i) {
            const auto halves =
                static_cast<std::uint32_t>((a.weights[i] + b.weights[i] + c.weights[i]) * (2 * levels / 3));
            if (halves != 0) key[used++] = std::uint32_t{joints_[i]} << 8 | (halves + 1) / 2;
        }
        if (used < 2) return;
        groups_.try_emplace(key, 0.0F).first->second +=
            glm::vec4((a.position + b.position + c.position) / 3.0F, 1.0F) * area;
    }

    std::vector<std::uint16_t> joints_;  ///< of the triangle being split
    std::unordered_map<group_key, glm::vec4, key_hash> groups_;
    std::unordered_map<std::uint32_t, Terms> by_pair_;
};

/// The whole job, as `bake_cor_offsets` does it.
template <class Terms>
std::vector<cor_offset> bake_by_groups(std::span<const cor_part> parts) {
    const grouped_baseline<Terms> surface(parts);
    detail::numbering<skeleton_weights> distinct;
    std::vector<std::uint32_t> of_vertex;
    for (const cor_part& part : parts) {
        for (std::size_t i = 0; i < part.weights.size(); ++i)
            of_vertex.push_back(distinct.insert(*to_skeleton_weights(part.weights[i], part.skeleton)));
    }
    std::vector<std::optional<glm::vec3>> centres;
    for (const skeleton_weights& weights : distinct.keys()) centres.push_back(surface.centre(weights));
    std::vector<cor_offset> offsets;
    for (const cor_part& part : parts) {
        const glm::mat4 to_part = glm::inverse(part.placement);
        for (std::size_t i = 0; i < part.positions.size(); ++i) {
            const auto& centre = centres[of_vertex[offsets.size()]];
            offsets.push_back(
                centre ? *encode_cor_offset(glm::vec3(to_part * glm::vec4(*centre, 1.0F)) - part.positions[i])
                       : cor_offset{});
        }
    }
    return offsets;
}

}  // namespace rigcoat::conformance
