#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "../core/status.hpp"
#include "carry.hpp"
#include "detail/place.hpp"
#include "mesh.hpp"

namespace rigcoat::inline v1 {

namespace detail {

/// A position in 2^-13 m, then a normal of length 256, or 31 mm. Spec: WETNESS-14.
using match_key = std::array<std::int32_t, 6>;

inline match_key make_match_key(const wetness_mesh& mesh, std::size_t i) noexcept {
    const vector_bits position = bits_at(mesh.positions, i), normal = bits_at(mesh.normals, i);
    const cut_vector p = to_wetness_point(mesh.transform, position[0], position[1], position[2]);
    const cut_vector n = to_wetness_normal(mesh.transform, normal[0], normal[1], normal[2]);
    return {p.x, p.y, p.z, n.x / 16, n.y / 16, n.z / 16};
}

constexpr std::int64_t match_distance(const match_key& a, const match_key& b) noexcept {
    // The other side of a thin brim is close, and has had other weather.
    std::int64_t sum = a[3] * b[3] + a[4] * b[4] + a[5] * b[5] < 0 ? 1 << 22 : 0;
    for (std::size_t k = 0; k < 6; ++k) sum += std::int64_t{a[k] - b[k]} * (a[k] - b[k]);
    return sum;
}

/// A k-d tree of a mesh's distinct vertices. The root of each range is its middle element.
class match_tree {
public:
    /// The distances and numbers of the three nearest vertices.
    using nearest = std::array<std::pair<std::int64_t, std::uint32_t>, 3>;
    static constexpr std::int64_t nowhere = std::int64_t{1} << 62;

    explicit match_tree(const wetness_mesh& mesh) : nodes_(mesh.positions.size()) {
        for (std::size_t i = 0; i < nodes_.size(); ++i)
            nodes_[i] = {make_match_key(mesh, i), static_cast<std::uint32_t>(i)};
        std::sort(nodes_.begin(), nodes_.end(), [](const node& a, const node& b) {
            return std::tie(a.key, a.vertex) < std::tie(b.key, b.vertex);
        });
        nodes_.erase(std::unique(nodes_.begin(), nodes_.end(),
                                 [](const node& a, const node& b) { return a.key == b.key; }),
                     nodes_.end());
        split(nodes_);
    }

    [[nodiscard]] nearest find(const match_key& key) const noexcept {
        nearest best{{{nowhere, 0}, {nowhere, 0}, {nowhere, 0}}};
        search(nodes_, key, {}, 0, best);
        return best;
    }

private:
    struct node {
        match_key key{};
        std::uint32_t vertex = 0, axis = 0;
    };

    // NOLINTNEXTLINE(misc-no-recursion): each call halves the range
    static void split(std::span<node> range) noexcept {
        if (range.size() < 2) return;
        std::uint32_t axis = 0;
        std::int32_t widest = 0;
        for (std::uint32_t k = 0; k < 6; ++k) {
            const auto [low, high] =
                std::minmax_element(range.begin(), range.end(),
                                    [k](const node& a, const node& b) { return a.key[k] < b.key[k]; });
            if (high->key[k] - low->key[k] <= widest) continue;
            widest = high->key[k] - low->key[k];
            axis = k;
        }
        const std::size_t middle = range.size() / 2;
        std::nth_element(range.begin(), range.begin() + static_cast<std::ptrdiff_t>(middle), range.end(),
                         [axis](const node& a, const node& b) { return a.key[axis] < b.key[axis]; });
        range[middle].axis = axis;
        split(range.first(middle));
        split(range.subspan(middle + 1));
    }

    /// The range's cell lies `gaps` from the key along each axis, and `least` is the sum of their squares.
    // NOLINTNEXTLINE(misc-no-recursion): each call halves the range
    static void search(std::span<const node> range, const match_key& key, match_key gaps, std::int64_t least,
                       nearest& best) noexcept {
        if (range.empty() || least > best[2].first) return;
        const std::size_t middle = range.size() / 2;
        const node& root = range[middle];
        const auto square = [](std::int64_t x) { return x * x; };
        std::pair<std::int64_t, std::uint32_t> found{match_distance(key, root.key), root.vertex};
        for (auto& place : best) {
            if (found < place) std::swap(found, place);
        }

        const std::int32_t across = key[root.axis] - root.key[root.axis];
        const std::span<const node> below = range.first(middle), above = range.subspan(middle + 1);
        search(across < 0 ? below : above, key, gaps, least, best);
        least += square(across) - square(gaps[root.axis]);
        gaps[root.axis] = across;
        search(across < 0 ? above : below, key, gaps, least, best);
    }

    std::vector<node> nodes_;
};

}  // namespace detail

/// Finds where each vertex of `to` takes its weather from when it replaces `from`. The two are in one pose,
/// usually their bind shape. It allocates, so do it when the meshes load, and share the table among their
/// wearers. Fails if the sizes differ, a transform was not made, or `from` is empty or has over 2^24
/// vertices. Spec: WETNESS-14.
inline status match_wetness(std::span<wetness_source> sources, const wetness_mesh& to,
                            const wetness_mesh& from) {
    if (const status s = detail::check_mesh(to, sources.size()); !s) return {s.code, s.message, s.index, 0};
    if (const status s = detail::check_mesh(from, from.positions.size()); !s)
        return {s.code, s.message, s.index, 1};
    if (sources.empty()) return {};
    if (from.positions.empty() || from.positions.size() > std::size_t{1} << 24)
        return {errc::out_of_range, "the old mesh must have from 1 to 2^24 vertices"};

    const detail::match_tree tree(from);
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const detail::match_tree::nearest best = tree.find(detail::make_match_key(to, i));
        // No two keys are equal, so only the first distance can be 0.
        const std::int64_t u1 = best[0].first * 65536 / best[1].first;
        const std::int64_t u2 = best[0].first * 65536 / best[2].first;
        const auto weight = [&](std::int64_t u) {
            return static_cast<std::uint32_t>(256 * u / (65536 + u1 + u2)) << 24;
        };
        sources[i] = {{best[0].second, best[1].second | weight(u1), best[2].second | weight(u2)}};
    }
    return {};
}

}  // namespace rigcoat::inline v1
