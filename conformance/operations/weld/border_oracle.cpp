#include <algorithm>
#include <cmath>
#include <set>

#include "operations/weights/oracle.hpp"
#include "operations/weld/measures_oracle.hpp"
#include "operations/weld/oracle.hpp"

namespace rigcoat::conformance::weld_oracle {
namespace {

using joint_weights = std::map<std::uint32_t, std::uint32_t>;

errc first_error(const grid_mesh& mesh) {
    if (mesh.vertices.size() != mesh.weights.size()) return errc::size_mismatch;
    if (mesh.indices.size() % 3 != 0) return errc::truncated;
    if (mesh.indices.empty() && !mesh.vertices.empty()) return errc::truncated;
    for (const std::uint32_t index : mesh.indices) {
        if (index >= mesh.vertices.size()) return errc::index_out_of_range;
    }
    for (const packed_weights& record : mesh.weights) {
        if (!weights_oracle::by_skeleton(record, mesh.skeleton)) return errc::joint_out_of_range;
    }
    for (const weld_vertex& v : mesh.vertices) {
        for (const std::int64_t x : v.position) {
            if (std::abs(x) >= 1 << 30) return errc::out_of_range;
        }
    }
    return errc::ok;
}

joint_weights by_skeleton_joint(const grid_mesh& mesh, std::uint32_t vertex) {
    return *weights_oracle::by_skeleton(mesh.weights[vertex], mesh.skeleton);
}

/// The sum of t at each end of a border edge, by the point's lowest vertex. WELD-4, WELD-6.
std::map<std::uint32_t, triple> outward_sums(const grid_mesh& mesh, const std::vector<std::uint32_t>& point) {
    std::set<std::array<std::uint32_t, 3>> triangles;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        std::array corners{point[mesh.indices[i]], point[mesh.indices[i + 1]], point[mesh.indices[i + 2]]};
        std::ranges::sort(corners);
        if (std::ranges::adjacent_find(corners) == corners.end()) triangles.insert(corners);
    }
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>> third_corners;
    for (const auto& [a, b, c] : triangles) {
        third_corners[{a, b}].push_back(c);
        third_corners[{a, c}].push_back(b);
        third_corners[{b, c}].push_back(a);
    }
    std::map<std::uint32_t, triple> sums;
    for (const auto& [edge, thirds] : third_corners) {
        if (thirds.size() != 1) continue;
        // From the higher end, where the headers start from the lower: the result must not depend on it.
        const auto at = [&](std::uint32_t v) { return triple::from(mesh.vertices[v].position); };
        const triple t = outward_of(at(edge.second), at(edge.first), at(thirds[0]));
        for (const std::uint32_t end : {edge.first, edge.second}) sums[end] = sums[end] + t;
    }
    return sums;
}

}  // namespace

border find_border(const grid_mesh& mesh) {
    border out{first_error(mesh)};
    if (out.error != errc::ok) return out;

    std::map<std::pair<weld_position, joint_weights>, std::uint32_t> lowest;
    std::map<std::uint32_t, std::vector<std::uint32_t>> vertices;
    std::vector<std::uint32_t> point;
    for (std::uint32_t v = 0; v < mesh.vertices.size(); ++v) {
        point.push_back(
            lowest.try_emplace({mesh.vertices[v].position, by_skeleton_joint(mesh, v)}, v).first->second);
        vertices[point.back()].push_back(v);
    }
    for (const auto& [v, sum] : outward_sums(mesh, point)) {
        if (vertices[v].size() > 64) {
            out.skipped += static_cast<std::uint32_t>(vertices[v].size());
            continue;
        }
        weld_point stored{mesh.vertices[v].position};
        for (std::size_t k = 0; k < 3; ++k) stored.outward[k] = static_cast<std::int16_t>(unit(sum)[k]);
        std::size_t slot = 0;
        for (const auto& [joint, weight] : by_skeleton_joint(mesh, v)) {
            stored.weights.joints[slot] = static_cast<std::uint16_t>(joint);
            stored.weights.weights[slot++] = static_cast<std::uint16_t>(weight);
        }
        out.points.push_back({stored, vertices[v]});
    }
    return out;
}

expectation boundary(const buffers& inputs) {
    const border found = find_border(requested_mesh(inputs));
    if (found.error != errc::ok) return found.error;
    std::vector<weld_point> points;
    std::vector<std::uint32_t> counts, copies;
    for (const border_point& p : found.points) {
        points.push_back(p.point);
        counts.push_back(static_cast<std::uint32_t>(p.vertices.size()));
        copies.insert(copies.end(), p.vertices.begin(), p.vertices.end());
    }
    return expectation()
        .exact("points", points)
        .exact("counts", counts)
        .exact("copies", copies)
        .exact("skipped", found.skipped);
}

}  // namespace rigcoat::conformance::weld_oracle
