#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "surface.hpp"

// Works out an avatar's bind shape. Two meshes' rest matrices for one joint hold the same pose and sliders,
// which cancel, so they say where one's stored positions lie among the other's. Spec: WELD-27.
namespace rigcoat::inline v1::detail {

/// The positions of each mesh's vertices on the grid.
using weld_shape = std::vector<std::vector<weld_position>>;

constexpr bool on_weld_grid(const weld_position& p) noexcept {
    const auto fits = [](std::int32_t x) { return x > -(1 << 30) && x < 1 << 30; };
    return fits(p[0]) && fits(p[1]) && fits(p[2]);
}

/// An affine transform, by rows.
struct weld_transform {
    std::array<std::array<double, 4>, 3> rows{};

    weld_transform() = default;
    explicit weld_transform(const matrix_rows& m) noexcept {
        for (std::size_t i = 0; i < 12; ++i) rows[i / 4][i % 4] = static_cast<double>(m.rows[i / 4][i % 4]);
    }

    [[nodiscard]] double column_length(std::size_t c) const noexcept {
        return std::sqrt(rows[0][c] * rows[0][c] + rows[1][c] * rows[1][c] + rows[2][c] * rows[2][c]);
    }

    [[nodiscard]] double cofactor(std::size_t r, std::size_t c) const noexcept {
        return rows[(r + 1) % 3][(c + 1) % 3] * rows[(r + 2) % 3][(c + 2) % 3] -
               rows[(r + 1) % 3][(c + 2) % 3] * rows[(r + 2) % 3][(c + 1) % 3];
    }

    [[nodiscard]] double determinant() const noexcept {
        return rows[0][0] * cofactor(0, 0) + rows[0][1] * cofactor(0, 1) + rows[0][2] * cofactor(0, 2);
    }

    [[nodiscard]] weld_transform inverse() const noexcept {
        weld_transform out;
        const double scale = 1 / determinant();
        for (std::size_t i = 0; i < 9; ++i) {
            const std::size_t r = i / 3, c = i % 3;
            out.rows[r][c] = cofactor(c, r) * scale;
            out.rows[r][3] -= out.rows[r][c] * rows[c][3];
        }
        return out;
    }

    friend weld_transform operator*(const weld_transform& a, const weld_transform& b) noexcept {
        weld_transform out;
        for (std::size_t i = 0; i < 12; ++i) {
            const std::size_t r = i / 4, c = i % 4;
            out.rows[r][c] = a.rows[r][0] * b.rows[0][c] + a.rows[r][1] * b.rows[1][c] +
                             a.rows[r][2] * b.rows[2][c] + (c == 3 ? a.rows[r][3] : 0);
        }
        return out;
    }

    [[nodiscard]] weld_position onto_grid(const std::array<float, 3>& p) const noexcept {
        const auto axis = [&](const std::array<double, 4>& row) {
            const double x = row[0] * static_cast<double>(p[0]) + row[1] * static_cast<double>(p[1]) +
                             row[2] * static_cast<double>(p[2]) + row[3];
            return to_fixed(static_cast<float>(std::clamp(x, -2048.0, 2048.0)), weld_grid_bits);
        };
        return {axis(rows[0]), axis(rows[1]), axis(rows[2])};
    }
};

/// Keeps the mesh's stored positions, and those of its weighted joints' rest matrices that can be undone.
inline void keep_stored_shape(weld_surface& s, const weld_mesh& mesh) {
    if (mesh.vertices.positions.size() != s.rest.size() || mesh.rest_palette.empty()) return;
    std::vector<std::uint64_t> totals;
    const auto count = [&](const skeleton_weights& w, int shift) {
        for (std::size_t i = 0; i < w.joints.size(); ++i) {
            if (w.joints[i] >= totals.size()) totals.resize(std::size_t{w.joints[i]} + 1);
            totals[w.joints[i]] += std::uint64_t{w.weights[i]} << shift;
        }
    };
    for (const skeleton_weights& w : s.weights) count(w, 0);
    for (const weld_corners& edge : s.border) count(s.weights[edge[0]], 10);

    for (std::uint32_t i = 0; i < mesh.rest_palette.size(); ++i) {
        if (!mesh.skeleton.empty() && i >= mesh.skeleton.size()) break;
        const std::uint32_t joint = skeleton_joint(mesh.skeleton, i);
        if (joint >= totals.size() || totals[joint] == 0 || !is_finite(mesh.rest_palette[i])) continue;
        const matrix_rows rest = to_matrix_rows(mesh.rest_palette[i]);
        const weld_transform m(rest);
        if (std::abs(m.determinant()) > 1e-3 * m.column_length(0) * m.column_length(1) * m.column_length(2))
            s.joints.push_back({joint, std::exchange(totals[joint], 0), rest});
    }
    s.stored.resize(s.rest.size());
    for (std::size_t v = 0; v < s.stored.size(); ++v) {
        const glm::vec3 p = mesh.vertices.positions[v];
        s.stored[v] = {p.x, p.y, p.z};
    }
}

/// Scales a mesh's stored axes to metres, unless they are near enough to be so already.
inline weld_transform scale_to_metres(const weld_surface& s) noexcept {
    std::array<double, 3> lengths{};
    double total = 0;
    for (const weld_joint& joint : s.joints) {
        total += static_cast<double>(joint.weight);
        for (std::size_t k = 0; k < 3; ++k)
            lengths[k] += static_cast<double>(joint.weight) * weld_transform(joint.rest).column_length(k);
    }
    const bool in_metres = std::all_of(lengths.begin(), lengths.end(),
                                       [&](double x) { return 3 * x > 2 * total && 2 * x < 3 * total; });
    weld_transform scale;
    for (std::size_t k = 0; k < 3; ++k) scale.rows[k][k] = in_metres ? 1 : lengths[k] / total;
    return scale;
}

/// Places meshes one after another, each through the joint that it shares best with those before.
class weld_placer {
public:
    explicit weld_placer(std::span<const weld_surface* const> meshes)
        : meshes_(meshes), placements_(meshes.size()), reached_(meshes.size()) {
        for (std::uint32_t m = 0; m < meshes.size(); ++m) {
            for (const weld_joint& joint : meshes[m]->joints) {
                if (joint.joint >= joints_.size()) joints_.resize(std::size_t{joint.joint} + 1);
                joints_[joint.joint].meshes.push_back(m);
            }
        }
    }

    /// Places a mesh, unless that is done, and all that joints connect it to.
    void spread_from(std::uint32_t root) {
        if (reached_[root] || meshes_[root]->joints.empty()) return;
        reached_[root] = true;
        std::vector<std::uint32_t> queue{root};
        for (std::size_t next = 0; next < queue.size(); ++next) {
            const weld_surface& s = *meshes_[queue[next]];
            const weld_transform& placement = placements_[queue[next]] = place(s);
            for (const weld_joint& joint : s.joints) {
                shared_joint& shared = joints_[joint.joint];
                if (shared.weight >= joint.weight) continue;
                shared.weight = joint.weight;
                shared.rest_to_bind = placement * weld_transform(joint.rest).inverse();
                for (const std::uint32_t m : std::exchange(shared.meshes, {})) {
                    if (!reached_[m]) queue.push_back(m);
                    reached_[m] = true;
                }
            }
            if (first_joint_ == no_element) first_joint_ = heaviest(s).joint;
        }
    }

    [[nodiscard]] const weld_transform& placement(std::size_t mesh) const { return placements_[mesh]; }

private:
    struct shared_joint {
        std::vector<std::uint32_t> meshes;
        std::uint64_t weight = 0;  ///< in the placed mesh that weights it most
        weld_transform rest_to_bind;
    };

    static const weld_joint& heaviest(const weld_surface& s) {
        return *std::max_element(
            s.joints.begin(), s.joints.end(),
            [](const weld_joint& a, const weld_joint& b) { return a.weight < b.weight; });
    }

    [[nodiscard]] weld_transform place(const weld_surface& s) const {
        if (first_joint_ == no_element) return scale_to_metres(s);
        const auto shared = [&](const weld_joint& j) {
            return (std::min)(j.weight, joints_[j.joint].weight);
        };
        const weld_joint& link = *std::max_element(
            s.joints.begin(), s.joints.end(),
            [&](const weld_joint& a, const weld_joint& b) { return shared(a) < shared(b); });
        if (shared(link) != 0) return joints_[link.joint].rest_to_bind * weld_transform(link.rest);
        // With no joint in common, it lies among the others as it does at rest.
        return joints_[first_joint_].rest_to_bind * weld_transform(heaviest(s).rest);
    }

    std::span<const weld_surface* const> meshes_;
    std::vector<weld_transform> placements_;
    std::vector<bool> reached_;
    std::vector<shared_joint> joints_;
    std::uint32_t first_joint_ = no_element;
};

/// A boundary's surface, which is empty for an absent mesh.
inline const weld_surface& surface_of(const weld_boundary& mesh, const weld_surface& none) noexcept {
    return mesh.surface ? *mesh.surface : none;
}

/// The bind shape, or nothing if the meshes do not say what it is.
inline weld_shape find_bind_shape(std::span<const weld_boundary> meshes) {
    const weld_surface none;
    std::vector<const weld_surface*> surfaces;
    std::uint32_t largest = 0;
    std::uint64_t unmapped = 0;
    for (const weld_boundary& mesh : meshes) {
        const weld_surface& s = *surfaces.emplace_back(&surface_of(mesh, none));
        if (s.rest.empty()) continue;
        if (s.stored.empty()) return {};
        if (mesh.unmapped_palette != 0 && unmapped != 0 && mesh.unmapped_palette != unmapped) return {};
        unmapped |= mesh.unmapped_palette;
        if (s.rest.size() > surfaces[largest]->rest.size())
            largest = static_cast<std::uint32_t>(surfaces.size() - 1);
    }
    weld_placer placer(surfaces);
    weld_shape shape(meshes.size());
    for (std::uint32_t m = 0; m < meshes.size(); ++m) {
        placer.spread_from(largest);
        placer.spread_from(m);
        shape[m].reserve(surfaces[m]->stored.size());
        for (const std::array<float, 3>& p : surfaces[m]->stored) {
            if (!on_weld_grid(shape[m].emplace_back(placer.placement(m).onto_grid(p)))) return {};
        }
    }
    return shape;
}

}  // namespace rigcoat::inline v1::detail
