#include "operations/weld/tubes.hpp"

#include <algorithm>
#include <utility>

namespace rigcoat::conformance::weld_shapes {
namespace {

constexpr int tube_length = 200000;

/// Sixteen points on a circle of radius 65, in units of `step`, each kept with a chance of `kept` in 16.
outline rough_circle(generator& random, int step, std::uint32_t kept) {
    outline points;
    for (int n = 0; n < 16; ++n) {
        std::array p = std::array<std::array<int, 2>, 4>{
            {{65, 0}, {60, 25}, {46, 46}, {25, 60}}}[static_cast<std::size_t>(n % 4)];
        for (int turn = 0; turn < n / 4; ++turn) p = {-p[1], p[0]};
        if (random.below(16) < kept || n % 4 == 0) points.push_back({step * p[0], step * p[1]});
    }
    return points;
}

/// The triangles on one side of y = 0. Every vertex stays.
grid_mesh half_of(grid_mesh mesh, bool above) {
    const std::vector<std::uint32_t> all = std::exchange(mesh.indices, {});
    for (std::size_t n = 0; n < all.size(); n += 3) {
        int y = 0;
        for (std::size_t k = 0; k < 3; ++k) y += mesh.vertices[all[n + k]].position[1];
        if ((y > 0) == above) mesh.indices.insert(mesh.indices.end(), {all[n], all[n + 1], all[n + 2]});
    }
    return mesh;
}

}  // namespace

grid_mesh roughened(generator& random, grid_mesh mesh) {
    const int jitter = one_of(random, {0, 0, 60, 400, 2500}), lean = one_of(random, {0, 0, 6000, 14000});
    const int weight = one_of(random, {65535, 65535, 60000, 53000, 45000});
    for (std::size_t v = 0; v < mesh.vertices.size(); ++v) {
        for (std::int32_t& x : mesh.vertices[v].position) x += random.between(-jitter, jitter);
        const int across = random.between(0, lean);
        mesh.vertices[v].normal = {static_cast<std::int16_t>(across), 0,
                                   static_cast<std::int16_t>(16384 - across * across / 25000), 0};
        mesh.weights[v] = blend(0, weight - (weight < 65535 ? random.between(0, 3000) : 0), 1);
    }
    for (int copies = random.between(-2, 3); copies > 0; --copies) {
        const std::uint32_t vertex = random.below(static_cast<std::uint32_t>(mesh.vertices.size()));
        mesh = with_copy(std::move(mesh), vertex, random.below(2) == 0 ? up : weld_direction{16384, 0, 0, 0});
    }
    for (int cracks = random.between(-3, 3); cracks > 0; --cracks) {
        const std::uint32_t corner = random.below(static_cast<std::uint32_t>(mesh.indices.size()));
        const std::uint32_t vertex =
            std::exchange(mesh.indices[corner], static_cast<std::uint32_t>(mesh.vertices.size()));
        mesh = with_copy(std::move(mesh), vertex);
        mesh.weights.back() = blend(0, weight - 9000, 1);
    }
    if (random.below(8) == 0) std::swap(mesh.indices.back(), mesh.indices[mesh.indices.size() - 2]);
    if (random.below(8) == 0) mesh = inside_out(std::move(mesh));
    const int drift = one_of(random, {0, 0, 0, 1500, 9000});
    const weld_position offset{random.between(-drift, drift), random.between(-drift, drift),
                               random.between(-drift, drift)};
    mesh = moved_at_rest(std::move(mesh), offset);
    if (random.below(4) == 0) mesh.bind.back()[2] += 3000;
    if (random.below(4) == 0) {
        for (std::size_t v = 0; v < mesh.bind.size(); ++v) std::swap(mesh.bind[v], mesh.vertices[v].position);
    }
    return mesh;
}

outline square_outline(int half, int slid) {
    return {{half - slid, half}, {-half, half - slid}, {slid - half, -half}, {half, slid - half}};
}

outline octagon_outline(int half) {
    const int side = half * 5 / 12;
    return {{half, side},   {side, half},   {-side, half}, {-half, side},
            {-half, -side}, {-side, -half}, {side, -half}, {half, -side}};
}

grid_mesh loft(const std::vector<hoop>& hoops, packed_weights weights) {
    grid_mesh mesh;
    for (const hoop& one : hoops) {
        for (const auto [x, y] : one.points) mesh.vertices.push_back({{x, y, one.z}, up});
    }
    mesh.weights.assign(mesh.vertices.size(), weights);
    const auto count = static_cast<std::uint32_t>(hoops[0].points.size());
    for (std::uint32_t v = 0; v + count < mesh.vertices.size(); ++v) {
        const std::uint32_t next = v - v % count + (v + 1) % count;
        mesh.indices.insert(mesh.indices.end(), {v, next, next + count, v, next + count, v + count});
    }
    return mesh;
}

grid_mesh tube_under(const hoop& top, packed_weights weights) {
    return loft({{top.points, top.z - tube_length}, top}, weights);
}

grid_mesh tube_over(const hoop& bottom, packed_weights weights) {
    return loft({bottom, {bottom.points, bottom.z + tube_length}}, weights);
}

grid_mesh with_cap(grid_mesh tube, std::uint32_t count, bool at_top, int hub_z) {
    const auto hub = static_cast<std::uint32_t>(tube.vertices.size()), first = at_top ? hub - count : 0;
    tube.vertices.push_back({{0, 0, hub_z}, up});
    tube.weights.push_back(tube.weights[first]);
    for (std::uint32_t n = 0; n < count; ++n) {
        const std::uint32_t a = first + n, b = first + (n + 1) % count;
        tube.indices.insert(tube.indices.end(), {at_top ? a : b, at_top ? b : a, hub});
    }
    return tube;
}

grid_mesh flap(const outline& rim, int far_x, packed_weights weights) {
    grid_mesh mesh;
    for (const auto [x, y] : rim) mesh.vertices.push_back({{x, y, 0}, up});
    for (const auto& point : rim) mesh.vertices.push_back({{far_x, point[1], 0}, up});
    mesh.weights.assign(mesh.vertices.size(), weights);
    const auto count = static_cast<std::uint32_t>(rim.size());
    for (std::uint32_t v = 0; v + 1 < count; ++v)
        mesh.indices.insert(mesh.indices.end(), {v, v + count, v + count + 1, v, v + count + 1, v + 1});
    return far_x > rim[0][0] ? mesh : inside_out(mesh);
}

grid_mesh inside_out(grid_mesh mesh) {
    for (std::size_t n = 0; n < mesh.indices.size(); n += 3)
        std::swap(mesh.indices[n + 1], mesh.indices[n + 2]);
    return mesh;
}

grid_mesh moved_at_rest(grid_mesh mesh, weld_position offset) {
    mesh.bind.clear();
    for (weld_vertex& vertex : mesh.vertices) {
        mesh.bind.push_back(vertex.position);
        for (std::size_t k = 0; k < 3; ++k) vertex.position[k] += offset[k];
    }
    return mesh;
}

std::vector<grid_mesh> elsewhere(std::vector<grid_mesh> meshes, int turns, weld_position offset) {
    const auto move = [&](weld_position& place) {
        std::rotate(place.begin(), place.begin() + turns, place.end());
        for (std::size_t k = 0; k < 3; ++k) place[k] += offset[k];
    };
    for (grid_mesh& mesh : meshes) {
        for (weld_vertex& vertex : mesh.vertices) {
            move(vertex.position);
            std::rotate(vertex.normal.begin(), vertex.normal.begin() + turns, vertex.normal.begin() + 3);
        }
        std::ranges::for_each(mesh.bind, move);
    }
    return meshes;
}

bool is_near_the_origin(const std::vector<grid_mesh>& meshes) {
    const auto is_near = [](const weld_position& place) {
        return std::ranges::min(place) > -(1 << 28) && std::ranges::max(place) < 1 << 28;
    };
    return std::ranges::all_of(meshes, [&](const grid_mesh& mesh) {
        return std::ranges::all_of(mesh.vertices, is_near, &weld_vertex::position) &&
               std::ranges::all_of(mesh.bind, is_near);
    });
}

grid_mesh with_triangles(grid_mesh mesh, const std::vector<weld_position>& places,
                         const std::vector<std::uint32_t>& indices) {
    for (const weld_position& place : places) {
        mesh.vertices.push_back({place, up});
        mesh.weights.emplace_back();
        if (!mesh.bind.empty()) mesh.bind.push_back(place);
    }
    mesh.indices.insert(mesh.indices.end(), indices.begin(), indices.end());
    return mesh;
}

std::vector<grid_mesh> tube_pile(generator& random, int tubes) {
    const int step = one_of(random, {150, 400, 900}), row = one_of(random, {700, 3000, 12000});
    std::vector<grid_mesh> pile;
    for (int n = 0; n < tubes; ++n) {
        const int low = 60000 * n + one_of(random, {0, 0, 0, 150, 1500, -row, -row, -5000}),
                  high = 60000 * (n + 1);
        const bool closed = random.below(4) == 0;
        const auto tube = [&](int own_step) {
            const outline points =
                rough_circle(random, own_step, static_cast<std::uint32_t>(one_of(random, {16, 8, 4, 0})));
            grid_mesh made = loft({{points, low}, {points, low + row}, {points, high - row}, {points, high}});
            const auto count = static_cast<std::uint32_t>(points.size());
            if (closed) made = with_cap(std::move(made), count, n % 2 == 0, n % 2 == 0 ? high : low);
            return made;
        };
        if (random.below(3) == 0) {
            for (const bool above : {true, false})
                pile.push_back(roughened(random, half_of(tube(step), above)));
        } else {
            pile.push_back(roughened(random, tube(step)));
        }
        if (random.below(5) == 0) pile.push_back(roughened(random, tube(step + 8)));
    }
    return pile;
}

}  // namespace rigcoat::conformance::weld_shapes
