#include "operations/weld/shapes.hpp"

#include <cmath>
#include <numbers>

namespace rigcoat::conformance::weld_shapes {

packed_weights blend(int a, int weight, int b) {
    const auto first = static_cast<std::uint8_t>(a);
    return {{first, static_cast<std::uint8_t>(b), first, first},
            {static_cast<std::uint16_t>(weight), static_cast<std::uint16_t>(65535 - weight), 0}};
}

weld_direction tilted(int degrees) {
    const double angle = degrees * std::numbers::pi / 180;
    return {static_cast<std::int16_t>(std::lround(16384 * std::sin(angle))), 0,
            static_cast<std::int16_t>(std::lround(16384 * std::cos(angle))), 0};
}

grid_mesh wedge(weld_position tip, weld_position facing, packed_weights weights, weld_direction normal) {
    const bool upright = facing[0] == 0 && facing[1] == 0;
    const weld_position side = upright ? weld_position{1, 0, 0} : weld_position{-facing[1], facing[0], 0};
    grid_mesh mesh{{{tip, normal}}, {weights, weights, weights}, {}, {0, 1, 2}};
    for (const int sign : {1, -1}) {
        weld_position corner = tip;
        for (std::size_t k = 0; k < 3; ++k) corner[k] += sign * 10000 * side[k] - 40000 * facing[k];
        mesh.vertices.push_back({corner, normal});
    }
    return mesh;
}

grid_mesh spoke(int n, weld_position tip, packed_weights weights, weld_direction normal) {
    weld_position facing{};
    if (n < 6) {
        facing[static_cast<std::size_t>(n / 2)] = n % 2 == 0 ? 1 : -1;
    } else {
        for (std::size_t k = 0; k < 3; ++k) facing[k] = ((n - 6) >> k & 1) == 0 ? 1 : -1;
    }
    return wedge(tip, facing, weights, normal);
}

grid_mesh strip(weld_position corner, int width, int quads, packed_weights weights, weld_direction normal) {
    grid_mesh mesh;
    for (int row = 0; row <= quads; ++row) {
        for (const int x : {0, width})
            mesh.vertices.push_back({{corner[0] + x, corner[1] + 10000 * row, corner[2]}, normal});
    }
    mesh.weights.assign(mesh.vertices.size(), weights);
    for (std::uint32_t v = 0; v + 2 < mesh.vertices.size(); v += 2)
        mesh.indices.insert(mesh.indices.end(), {v, v + 1, v + 2, v + 2, v + 1, v + 3});
    return mesh;
}

grid_mesh with_copy(grid_mesh mesh, std::uint32_t vertex, weld_direction normal) {
    mesh.vertices.push_back({mesh.vertices[vertex].position, normal});
    mesh.weights.push_back(mesh.weights[vertex]);
    if (!mesh.bind.empty()) mesh.bind.push_back(mesh.bind[vertex]);
    return mesh;
}

grid_mesh joined(grid_mesh a, const grid_mesh& b) {
    for (const std::uint32_t index : b.indices)
        a.indices.push_back(index + static_cast<std::uint32_t>(a.vertices.size()));
    a.vertices.insert(a.vertices.end(), b.vertices.begin(), b.vertices.end());
    a.weights.insert(a.weights.end(), b.weights.begin(), b.weights.end());
    return a;
}

grid_mesh unindexed(const grid_mesh& mesh) {
    grid_mesh out{{}, {}, mesh.skeleton, {}, mesh.generation};
    for (const std::uint32_t index : mesh.indices) {
        out.indices.push_back(static_cast<std::uint32_t>(out.vertices.size()));
        out.vertices.push_back(mesh.vertices[index]);
        out.weights.push_back(mesh.weights[index]);
    }
    return out;
}

std::vector<grid_mesh> tangle(generator& random, int meshes, int places) {
    std::vector<weld_position> centres(static_cast<std::size_t>(places));
    for (weld_position& centre : centres) {
        for (std::int32_t& x : centre) x = random.between(-50000, 50000);
    }
    std::vector<grid_mesh> out(static_cast<std::size_t>(meshes));
    for (grid_mesh& mesh : out) {
        mesh.generation = random.below(4);
        const int swapped = random.between(0, 1);
        mesh.skeleton =
            swapped != 0 ? std::vector<std::uint16_t>{300, 7} : std::vector<std::uint16_t>{7, 300};
        for (weld_position position : centres) {
            for (std::int32_t& x : position) x += 70 * random.between(-1, 1);
            mesh.vertices.push_back({position, tilted(10 * random.between(-2, 2))});
            mesh.weights.push_back(blend(swapped, 32768 + 2500 * random.between(-1, 3), 1 - swapped));
        }
        for (int n = 0; n < places / 2; ++n) {
            const std::uint32_t vertex = random.below(static_cast<std::uint32_t>(places));
            mesh = with_copy(std::move(mesh), vertex, tilted(10 * random.between(-2, 2)));
        }
        for (int n = 0; n < 3 * places; ++n)
            mesh.indices.push_back(random.below(static_cast<std::uint32_t>(mesh.vertices.size())));
    }
    return out;
}

weld_frame frame_for(generator& random, const std::vector<loose_group>& groups,
                     const std::vector<weld_stamp>& stamps) {
    weld_frame frame{list_words(groups, stamps), std::vector<weld_slot>(stamps.size()), {}, {}, {}};
    std::uint32_t total = 1;
    for (std::size_t m = stamps.size(); m-- > 0;) {
        frame.slots[m] = {total, stamps[m].vertex_count, stamps[m].generation, 0};
        total += stamps[m].vertex_count + 1;
    }
    for (std::uint32_t v = 0; v < total; ++v) {
        frame.positions.push_back({random.real(-2, 2), random.real(-2, 2), random.real(-2, 2)});
        frame.normals.push_back({random.real(-0.5, 0.5), random.real(-0.5, 0.5), random.real(0.7, 1)});
        frame.previous_positions.push_back({random.real(-2, 2), random.real(-2, 2), random.real(-2, 2)});
    }
    return frame;
}

weld_frame random_frame(generator& random, std::uint32_t meshes, int groups) {
    std::vector<weld_stamp> stamps(meshes);
    for (weld_stamp& stamp : stamps) stamp.generation = random.next();
    std::vector<loose_group> all(static_cast<std::size_t>(groups));
    std::uint32_t lowest = 0;
    for (loose_group& group : all) {
        group.welds = static_cast<std::uint16_t>(random.between(1, 3));
        if (random.below(4) == 0) lowest = random.below(meshes - 1);
        const std::uint32_t span = random.below(6) == 0 ? 2 + random.below(7) : 2;
        for (std::uint32_t mesh = lowest; mesh < lowest + span && mesh < meshes; ++mesh) {
            for (int copies = random.below(4) == 0 ? random.between(2, 4) : 1; copies > 0; --copies)
                group.members.push_back({mesh, stamps[mesh].vertex_count++});
        }
    }
    weld_frame frame = frame_for(random, all, stamps);
    for (weld_slot& slot : frame.slots) {
        slot.hidden = random.below(6) == 0 ? 1 : 0;
        slot.generation += random.below(8) == 0 ? 1U : 0U;
    }
    return frame;
}

}  // namespace rigcoat::conformance::weld_shapes
