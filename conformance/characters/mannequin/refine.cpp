// Each quad becomes the bicubic Bézier patch that approximates the cage's Catmull-Clark limit surface.
// Unlike subdivision, patches can be cut any number of times. They carry the weights as well as the shape.

#include <algorithm>
#include <map>

#include "characters/mannequin/surface.hpp"

namespace rigcoat::conformance::mannequin {
namespace {

using cage_edge = std::pair<std::uint32_t, std::uint32_t>;
using curve = std::array<surface_point, 4>;

surface_point along_curve(const curve& controls, double t) {
    const double s = 1 - t;
    const std::array shares{s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
    surface_point point;
    for (std::size_t n = 0; n < 4; ++n) point.add(controls[n], shares[n]);
    return point;
}

class patch_net {
public:
    explicit patch_net(const surface& cage) : corners_(cage.points.size()) {
        std::vector<double> valence(cage.points.size());
        for (const quad& face : cage.quads) {
            for (const std::uint32_t corner : face.corners) valence[corner] += 1;
        }
        for (const quad& face : cage.quads) {
            for (std::size_t n = 0; n < 4; ++n) {
                const auto at = [&](std::size_t step) { return face.corners[(n + step) % 4]; };
                const double edges = valence[at(0)];
                const std::array shares{edges, 2.0, 1.0, 2.0};
                surface_point& inner = inner_[{at(0), at(1)}];
                for (std::size_t step = 0; step < 4; ++step)
                    inner.add(cage.points[at(step)], shares[step] / (edges + 5));
                corners_[at(0)].add(inner, 1 / edges);
                edges_[{at(0), at(1)}].add(inner, 0.5);
                edges_[{at(0), at(3)}].add(inner, 0.5);
            }
        }
    }

    /// Four rows, each running from the side a-d to the side b-c.
    [[nodiscard]] std::array<curve, 4> controls(const quad& face) const {
        const auto [a, b, c, d] = face.corners;
        return {{{corners_[a], edges_.at({a, b}), edges_.at({b, a}), corners_[b]},
                 {edges_.at({a, d}), inner_.at({a, b}), inner_.at({b, c}), edges_.at({b, c})},
                 {edges_.at({d, a}), inner_.at({d, a}), inner_.at({c, d}), edges_.at({c, b})},
                 {corners_[d], edges_.at({d, c}), edges_.at({c, d}), corners_[c]}}};
    }

private:
    std::vector<surface_point> corners_;
    std::map<cage_edge, surface_point> edges_;  ///< the control point nearer the edge's first end
    std::map<cage_edge, surface_point> inner_;  ///< the one inside the quad whose side starts there
};

/// Names a point on a patch's border in the same way from every patch that has it.
std::array<std::size_t, 3> border_key(const quad& face, std::size_t u, std::size_t v, std::size_t segments) {
    const auto on_edge = [&](std::size_t from, std::size_t to,
                             std::size_t step) -> std::array<std::size_t, 3> {
        if (step == 0) return {from, from, 0};
        if (step == segments) return {to, to, 0};
        return from < to ? std::array{from, to, step} : std::array{to, from, segments - step};
    };
    const auto [a, b, c, d] = face.corners;
    if (v == 0) return on_edge(a, b, u);
    if (v == segments) return on_edge(d, c, u);
    return u == 0 ? on_edge(a, d, v) : on_edge(b, c, v);
}

}  // namespace

surface refine(const surface& cage, std::size_t segments) {
    const patch_net net(cage);
    const std::size_t row = segments + 1;
    const auto share = [&](std::size_t step) {
        return static_cast<double>(step) / static_cast<double>(segments);
    };

    surface fine;
    fine.points.reserve(cage.quads.size() * segments * segments + 2);
    std::map<std::array<std::size_t, 3>, std::uint32_t> borders;
    std::vector<std::uint32_t> grid(row * row);
    for (const quad& face : cage.quads) {
        const std::array<curve, 4> controls = net.controls(face);
        for (std::size_t u = 0; u < row; ++u) {
            curve column;
            for (std::size_t n = 0; n < 4; ++n) column[n] = along_curve(controls[n], share(u));
            for (std::size_t v = 0; v < row; ++v) {
                const auto fresh = static_cast<std::uint32_t>(fine.points.size());
                const bool border = u % segments == 0 || v % segments == 0;
                grid[v * row + u] =
                    border ? borders.try_emplace(border_key(face, u, v, segments), fresh).first->second
                           : fresh;
                if (grid[v * row + u] == fresh) fine.points.push_back(along_curve(column, share(v)));
            }
        }
        for (std::size_t cell = 0; cell < segments * segments; ++cell) {
            const std::size_t at = cell / segments * row + cell % segments;
            fine.quads.push_back({{grid[at], grid[at + 1], grid[at + row + 1], grid[at + row]}, face.where});
        }
    }
    return fine;
}

}  // namespace rigcoat::conformance::mannequin
