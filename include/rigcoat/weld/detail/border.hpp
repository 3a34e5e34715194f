#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "../../weights/detail/quantise.hpp"
#include "placement.hpp"
#include "rest.hpp"
#include "surface.hpp"

// Finds a mesh's open borders among its rest vertices.
namespace rigcoat::inline v1::detail {

/// A border point with more vertices than this is skipped, which bounds a group's work. Spec: WELD-5.
inline constexpr std::size_t max_weld_point_vertices = 64;

/// Calls `visit(point, outward)` for each end of a border edge, in ascending order. `place` gives a point's
/// position. Spec: WELD-6.
template <class Place, class Visit>
void each_border_point(const weld_surface& s, Place place, Visit visit) {
    std::vector<wide_vector> outward;
    std::vector<std::uint64_t> ends;  // a point, above the number of its edge
    for (const auto& [a, b, c] : s.border) {
        const weld_triangle t{place(a), place(b), place(c)};
        for (const std::uint64_t end : {a, b}) ends.push_back(end << 32 | outward.size());
        outward.push_back(edge_outward(t, normal_of(t)));
    }
    std::sort(ends.begin(), ends.end());
    for (std::size_t i = 0; i < ends.size();) {
        const std::uint64_t point = ends[i] >> 32;
        wide_vector sum{};
        for (; i < ends.size() && ends[i] >> 32 == point; ++i) {
            for (std::size_t k = 0; k < 3; ++k) sum[k] += outward[ends[i] & no_element][k];
        }
        const wide_vector unit = wide_unit(sum);
        const auto narrow = [&](std::size_t k) { return static_cast<std::int16_t>(unit[k]); };
        visit(static_cast<std::uint32_t>(point), weld_direction{narrow(0), narrow(1), narrow(2), 0});
    }
}

/// Spec: WELD-5 to WELD-7.
inline weld_boundary collect_border(const weld_surface& s) {
    weld_boundary out;
    out.vertex_count = static_cast<std::uint32_t>(s.point.size());
    const auto place = [&](std::uint32_t point) { return s.rest[point].position; };
    each_border_point(s, place, [&](std::uint32_t point, const weld_direction& outward) {
        if (const std::uint32_t copies = s.copies(point); copies > max_weld_point_vertices) {
            out.skipped_vertices += copies;
            return;
        }
        out.points.push_back({place(point), outward, s.weights[point]});
        for (std::uint32_t v = point; v != no_element; v = s.next_copy[v])
            out.copies.push_back({v, s.rest[v].normal});
        out.copy_ends.push_back(static_cast<std::uint32_t>(out.copies.size()));
    });
    return out;
}

/// A vertex of a run, by its four heaviest joints. Spec: WELD-3.
inline skeleton_weights heaviest_skeleton_weights(const vertex_weights& all, skeleton_map map) noexcept {
    const vertex_weights four = heaviest_four(all, map);
    return merge_by_skeleton_joint<skeleton_weights>(four.joints, four.weights, four.count, map);
}

/// Each vertex's weights by skeleton joint. Apart from skinning, discovery reads a mesh's weights only here.
inline result<std::vector<skeleton_weights>> read_weld_weights(const weld_mesh& mesh) {
    const skin_input& in = mesh.vertices;
    if (const status fits = check_runs(in.runs, run_joints_covered(mesh.skeleton)); !fits) return fits;
    std::vector<skeleton_weights> weights(in.vertex_count());
    for (std::size_t v = 0; v < in.runs.size(); ++v)
        weights[v] = heaviest_skeleton_weights(in.runs[v], mesh.skeleton);
    for (std::size_t v = 0; v < in.weights.size(); ++v) {
        const auto restated = to_skeleton_weights(in.weights[v], mesh.skeleton);
        if (!restated) return status{restated.error().code, restated.error().message, v};
        weights[v] = *restated;
    }
    return weights;
}

template <class Index>
result<weld_boundary> find_boundary(const weld_mesh& mesh, std::span<const Index> indices,
                                    std::vector<weld_vertex> rest) {
    if (const status form = check_weight_form(mesh.vertices); !form) return form;
    if (rest.size() != mesh.vertices.vertex_count())
        return sizes_differ("the rest vertices and the weights differ in size", rest.size(),
                            mesh.vertices.vertex_count());
    if (indices.size() % 3 != 0)
        return status{errc::truncated, "the indices end inside a triangle", indices.size() / 3 * 3};
    if (indices.empty() && !rest.empty())
        return status{errc::truncated, "the mesh has no indices; for loose triangles, give 0, 1, 2 and so on",
                      0};
    if (rest.size() >= many_twins || indices.size() >= many_twins)
        return status{errc::out_of_range, "the mesh has too many vertices or indices for 32 bits"};
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] >= rest.size())
            return status{errc::index_out_of_range, "an index is past the vertices", i};
    }
    auto weights = read_weld_weights(mesh);
    if (!weights) return weights.error();
    for (std::size_t v = 0; v < rest.size(); ++v) {
        if (!on_weld_grid(rest[v].position))
            return status{errc::out_of_range, "a rest position is not a number within 1024 m of the avatar",
                          v};
    }
    const auto surface = std::make_shared<weld_surface>();
    surface->rest = std::move(rest);
    surface->weights = *std::move(weights);
    connect_surface(*surface, indices);
    keep_stored_shape(*surface, mesh);

    weld_boundary found = collect_border(*surface);
    if (mesh.skeleton.empty() && !mesh.shared_palette)
        found.unmapped_palette = hash_palette(mesh.rest_palette);
    found.surface = surface;
    return found;
}

inline result<weld_boundary> find_boundary(const weld_mesh& mesh, std::vector<weld_vertex> rest) {
    return mesh.indices.empty() ? find_boundary(mesh, mesh.indices16, std::move(rest))
                                : find_boundary(mesh, mesh.indices, std::move(rest));
}

}  // namespace rigcoat::inline v1::detail
