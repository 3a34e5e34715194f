#include "operations/weld/random.hpp"

#include <algorithm>
#include <cmath>

#include "operations/skin/random.hpp"
#include "operations/weld/cases.hpp"
#include "operations/weld/loop_scenes.hpp"
#include "operations/weld/nudged.hpp"
#include "operations/weld/oracle.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::weld_random {
namespace {

constexpr std::int32_t grid_limit = 1 << 30;

/// The options, and the integers of WELD-8 that a request's thresholds are met with.
struct drawn_rule {
    weld_options options;
    int distance = 0, weight = 0, margin = 0, layer = 0;

    explicit drawn_rule(choices& draw) {
        const auto vary = [&](float& option, int low, int high, int bits) {
            if (draw.one_in(5)) {
                const int rule = low + static_cast<int>(draw.wide(0, static_cast<std::uint32_t>(high - low)));
                option = std::ldexp(static_cast<float>(rule) + draw.pick({0.0F, 0.25F, -0.25F}), -bits);
            }
            if (draw.one_in(150)) {
                const float edge =
                    draw.pick({static_cast<float>(low) - 0.5F, static_cast<float>(high) + 0.5F});
                option = draw.one_in(3) ? weights_random::any_float(draw)
                                        : weights_random::nudged(draw, std::ldexp(edge, -bits));
            }
            return static_cast<int>(std::clamp<std::int64_t>(weld_oracle::fixed(option, bits), low, high));
        };
        distance = vary(options.max_distance_m, 0, 1 << 14, 20);
        weight = vary(options.max_weight_distance, 0, 1 << 16, 16);
        margin = vary(options.dominant_margin, 0, 1 << 16, 16);
        layer = vary(options.layer_cosine, -(1 << 28), 1 << 29, 28);
        vary(options.smooth_cosine, 1 << 14, 1 << 29, 28);
    }
};

/// A coordinate within ±`most`, often at the border of a cell.
std::int32_t any_coordinate(choices& draw, std::uint32_t most) {
    const auto size = static_cast<std::int32_t>(draw.wide(0, most));
    return draw.one_in(2) ? -size : size;
}

weld_position any_place(choices& draw, std::uint32_t most) {
    return {any_coordinate(draw, most), any_coordinate(draw, most), any_coordinate(draw, most)};
}

/// The same place, one nearby, or one that is `reach` away or a unit more or less. It stays within ±`most`.
weld_position place_beside(choices& draw, weld_position place, int reach, std::int64_t most) {
    const std::uint32_t kind = draw.below(4), axis = draw.below(3);
    std::array<int, 3> step{};
    if (kind == 1) step[axis] = reach + draw.between(-1, 1);
    if (kind == 2) step = {reach / 7 * 2, reach / 7 * 3, reach / 7 * 6 + draw.between(0, 1)};
    for (std::size_t k = 0; k < 3; ++k) {
        if (kind == 3) step[k] = draw.between(0, reach * 2 / 3);
        const std::int64_t moved =
            std::int64_t{place[k]} + (step[k] != 0 && draw.one_in(2) ? -step[k] : step[k]);
        place[k] = static_cast<std::int32_t>(std::clamp(moved, -most, most));
    }
    return place;
}

/// Its `dot` with `weld_shapes::up` is often just either side of `threshold`.
weld_direction any_direction(choices& draw, int threshold) {
    const auto part = [](int value) { return static_cast<std::int16_t>(std::clamp(value, -32768, 32767)); };
    switch (draw.below(5)) {
        case 0:
            return weld_shapes::up;
        case 1:
            return {0, 0, -16384, 0};
        case 2:
            return {part(draw.between(-9000, 9000)), 0, part(threshold / 16384 + draw.between(-1, 1)), 0};
        default: {
            const int most = draw.pick({12000, 32768});
            return {part(draw.between(-most, most)), part(draw.between(-most, most)),
                    part(draw.between(-most, most)), part(draw.one_in(4) ? -1 : 0)};
        }
    }
}

using joint_shares = std::map<std::uint16_t, int>;

skeleton_weights stored_shares(const joint_shares& shares) {
    skeleton_weights stored;
    std::size_t slot = 0;
    for (const auto& [joint, weight] : shares) {
        if (weight == 0) continue;
        stored.joints.at(slot) = joint;
        stored.weights.at(slot++) = static_cast<std::uint16_t>(weight);
    }
    return stored;
}

/// Moves some weight from one joint to another: often the most that the rule allows, or what makes two joints
/// just dominant together.
skeleton_weights weights_beside(choices& draw, const skeleton_weights& model, const drawn_rule& rule) {
    joint_shares shares;
    for (std::size_t slot = 0; slot < 4 && model.weights[slot] != 0; ++slot)
        shares[model.joints[slot]] = model.weights[slot];
    const std::size_t used = shares.size();
    const std::uint16_t from = model.joints[draw.below(used)];
    const std::uint16_t to = used == 4 || draw.one_in(2) ? model.joints[draw.below(used)]
                                                         : static_cast<std::uint16_t>(draw.wide(0, 65535));
    const int lead = shares[from] - shares[to];
    const int amount = draw.pick(
        {0, rule.weight, (lead + rule.margin) / 2, (lead - rule.margin) / 2, draw.between(0, 9000)});
    const int moved = std::clamp(amount + draw.between(-1, 1), 0, shares[from]);
    shares[from] -= moved;
    shares[to] += moved;
    return stored_shares(shares);
}

/// An id that is often small, and else differs from a small one only in its high bits.
std::uint16_t any_id(choices& draw, std::uint32_t small_ones) {
    const std::uint32_t low = draw.below(small_ones);
    return static_cast<std::uint16_t>(low + (draw.one_in(10) ? draw.pick({256U, 32768U, 65528U}) : 0));
}

weld_point any_point(choices& draw, const drawn_rule& rule) {
    weld_point point{any_place(draw, INT32_MAX), any_direction(draw, rule.layer),
                     stored_shares({{static_cast<std::uint16_t>(draw.wide(0, 65535)), 65535}})};
    for (std::uint32_t moves = draw.below(5); moves > 0; --moves)
        point.weights = weights_beside(draw, point.weights, rule);
    point.mesh = any_id(draw, 5);
    point.avatar = any_id(draw, 2);
    return point;
}

weld_point point_beside(choices& draw, weld_point point, const drawn_rule& rule) {
    point.position = place_beside(draw, point.position, rule.distance, INT32_MAX);
    // As far as can be, or as far as wraps a square to 0.
    if (draw.one_in(12)) point.position[0] ^= draw.pick({INT32_MIN, 65536, -1});
    point.outward = any_direction(draw, rule.layer);
    point.weights = weights_beside(draw, point.weights, rule);
    point.mesh = static_cast<std::uint16_t>(point.mesh + 1 - any_id(draw, 6));
    if (draw.one_in(10)) point.avatar = any_id(draw, 2);
    return point;
}

/// Triangles among vertices that are often copies, or beside those in `places`, to which it adds its own.
grid_mesh any_grid_mesh(choices& draw, const drawn_rule& rule, std::vector<weld_position>& places,
                        std::size_t most) {
    grid_mesh mesh;
    mesh.generation = draw.wide(0, UINT32_MAX);
    const std::uint32_t joints = draw.pick({2U, 4U, 256U}),
                        extent = draw.pick<std::uint32_t>({100000, 100000, 2000, grid_limit - 1});
    if (draw.one_in(3)) mesh.skeleton = weights_random::any_skeleton(draw, joints);
    const std::size_t others = places.size();
    draw.repeat(3, most, [&] {
        const weld_direction normal = any_direction(draw, 232465104);
        if (draw.one_in(6) && !mesh.vertices.empty()) {
            const std::uint32_t original = draw.below(mesh.vertices.size());
            for (int n = draw.one_in(25) ? draw.between(62, 65) : 1; n > 0; --n)
                mesh = weld_shapes::with_copy(std::move(mesh), original, normal);
            return;
        }
        const bool meets = others != 0 && !draw.one_in(4);
        const weld_position place = meets ? places[draw.below(others)] : any_place(draw, extent);
        mesh.vertices.push_back(
            {meets ? place_beside(draw, place, rule.distance, grid_limit - 1) : place, normal});
        places.push_back(mesh.vertices.back().position);
        const int share = draw.pick({65535, 65535, 65535 - rule.weight, 65534 - rule.weight, 32768});
        mesh.weights.push_back(draw.one_in(5) ? weights_random::any_record(draw, joints)
                                              : weld_shapes::blend(0, std::max(share, 0), 1));
    });
    const auto count = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.indices = {0, 1, 2};
    draw.repeat(0, most, [&] {
        const std::size_t earlier = draw.below(mesh.indices.size() - 2);
        const std::uint32_t kept = draw.below(4);  // of an earlier triangle's corners
        for (std::uint32_t k = 3; k-- > 0;)
            mesh.indices.push_back(k < kept ? mesh.indices[earlier + k] : draw.below(count));
    });
    return mesh;
}

/// One of the faults of `weld.boundary`, but for sizes that differ.
void break_mesh(choices& draw, grid_mesh& mesh) {
    if (mesh.vertices.empty()) return;
    switch (draw.below(5)) {
        case 0:
            mesh.indices.push_back(0);
            break;
        case 1:
            mesh.indices.clear();
            break;
        case 2:
            append(mesh.indices,
                   {0U, 0U, draw.wide(static_cast<std::uint32_t>(mesh.vertices.size()), UINT32_MAX)});
            break;
        case 3:
            mesh.skeleton = {7};
            break;
        default: {
            const std::int32_t off_grid = draw.pick({grid_limit, -grid_limit, INT32_MIN});
            (draw.one_in(2) && !mesh.bind.empty() ? mesh.bind.back()
                                                  : mesh.vertices.back().position)[draw.below(3)] = off_grid;
        }
    }
}

/// One of the scenes of docs/spec/weld_loops.md, at any size.
std::vector<grid_mesh> any_loop_scene(choices& draw) {
    using namespace weld_cases::loop_scenes;
    const auto length = [&](std::uint32_t most) { return static_cast<int>(draw.wide(0, most)); };
    const int gap = length(12000), size = 1000 + length(200000), row = 100 + length(190000),
              weight = length(30000);
    switch (draw.below(9)) {
        case 0:
            return slit(size, gap);
        case 1:
            return long_slit(row, gap);
        case 2:
            return staggered_ring(gap, length(100000), row, off_by(weight));
        case 3:
            return lap(square_at(row, -size / 50),
                       tube_over(square_at(-gap, draw.between(-3000, 3000), 1000), off_by(weight)));
        case 4:
            return caps(gap, -length(8000));
        case 5:
            return pulled_apart(row, length(40000));
        case 6:
            return parted_joint(row, weight, size, gap);
        case 7:
            return gapped_ring(size, gap);
        default:
            return lit(butt_joint(row, off_by(weight), size), {0, 1}, draw.between(0, 16384));
    }
}

/// The avatar of a fixed case, each of which is built to reach one rule, moved and with its axes exchanged.
std::vector<grid_mesh> any_known_avatar(choices& draw, weld_options& options) {
    static const std::vector<test_case> known = [] {
        std::vector<test_case> cases = weld_cases::discover();
        std::erase_if(cases, [](const test_case& one) {
            return one.inputs.raw("vertices").size() > 1000 * sizeof(weld_vertex) ||
                   one.inputs.raw("vertices").empty();
        });
        return cases;
    }();
    const buffers& inputs = known[draw.below(known.size())].inputs;
    std::vector<grid_mesh> meshes = requested_meshes(inputs);
    options = inputs.one<weld_options>("options");
    const auto turns = static_cast<std::ptrdiff_t>(draw.below(3));
    const weld_position offset = draw.one_in(2) ? any_place(draw, 1 << 24) : weld_position{};
    const auto move = [&](weld_position& place) {
        std::rotate(place.begin(), place.begin() + turns, place.end());
        for (std::size_t k = 0; k < 3; ++k) {
            if (place[k] > -grid_limit / 2 && place[k] < grid_limit / 2) place[k] += offset[k];
        }
    };
    for (grid_mesh& mesh : meshes) {
        for (weld_vertex& vertex : mesh.vertices) {
            move(vertex.position);
            std::rotate(vertex.normal.begin(), vertex.normal.begin() + turns, vertex.normal.begin() + 3);
        }
        for (weld_position& place : mesh.bind) move(place);
    }
    return meshes;
}

/// Many small avatars as one, 16 m apart, so that a request meets many rules. Each is that of a stored case,
/// or is made afresh.
std::vector<grid_mesh> any_gathering(choices& draw) {
    static const std::vector<std::vector<grid_mesh>> known = [] {
        const auto is_valid = [](const grid_mesh& mesh) {
            return weld_oracle::find_border(mesh).error == errc::ok;
        };
        std::vector<std::vector<grid_mesh>> avatars;
        for (const test_case& one : weld_cases::discover()) {
            if (one.generated) continue;
            std::vector<grid_mesh> meshes = requested_meshes(one.inputs);
            if (meshes.size() < 20 && weld_shapes::is_near_the_origin(meshes) &&
                std::ranges::all_of(meshes, is_valid))
                avatars.push_back(std::move(meshes));
        }
        return avatars;
    }();
    std::vector<grid_mesh> all;
    weld_position place{-(1 << 26), 0, 0};
    draw.repeat(1, 16, [&] {
        place[0] += 1 << 24;
        const std::vector<grid_mesh> one = draw.one_in(8) ? any_loop_scene(draw) : draw.pick(known);
        append(all, weld_shapes::elsewhere(one, draw.between(0, 2), place));
    });
    return all;
}

/// Moves a vertex, in its bind shape or at rest, or gives it other weights or other triangles.
void disturb(choices& draw, grid_mesh& mesh) {
    if (mesh.indices.empty()) return;
    const std::uint32_t v = draw.below(mesh.vertices.size()), kind = draw.below(4);
    if (kind == 0) {
        mesh.weights[v] = weld_shapes::blend(0, 65535 - static_cast<int>(draw.wide(0, 65535)), 1);
    } else if (kind == 1) {
        mesh.indices[draw.below(mesh.indices.size())] = v;
    } else {
        weld_position& place = kind == 2 || mesh.bind.empty() ? mesh.vertices[v].position : mesh.bind[v];
        place = place_beside(draw, place, static_cast<int>(draw.wide(0, 1 << 20)), grid_limit - 1);
    }
}

}  // namespace

buffers snap(choices& draw) {
    std::vector<float> positions, normals;
    const auto any_value = [&](int bits, std::uint32_t most) {
        if (draw.one_in(6)) return weights_random::any_float(draw);
        const double whole = any_coordinate(draw, most);
        return weights_random::nudged(
            draw, static_cast<float>(std::ldexp(whole + draw.pick({0.0, 0.5, 0.3}), -bits)));
    };
    draw.repeat(0, weights_random::most_vertices, [&] {
        for (int axis = 0; axis < 3; ++axis) {
            positions.push_back(any_value(20, INT32_MAX));
            normals.push_back(any_value(14, 70000));
        }
    });
    return {{"positions", positions}, {"normals", normals}};
}

buffers rest(choices& draw) {
    const buffers skinned = skin_random::skinning(draw, {});
    auto weights = skinned.get<packed_weights>("weights");
    auto positions = skinned.get<glm::vec3>("positions"), normals = skinned.get<glm::vec3>("normals");
    const std::size_t count = std::min(weights.size(), positions.size());
    draw.repeat(0, count == 0 ? 0 : 9, [&] {
        const std::uint32_t original = draw.below(count);
        weights.push_back(weights[original]);
        positions.push_back(positions[original]);
        if (!normals.empty()) normals.emplace_back(skin_random::any_vector(draw, 1));
    });
    return {{"weights", weights},
            {"positions", positions},
            {"normals", normals},
            {"palette", skinned.raw("palette")}};
}

buffers compare(choices& draw) {
    const drawn_rule rule(draw);
    std::vector<weld_point> first, second;
    draw.repeat(0, 400, [&] {
        first.push_back(any_point(draw, rule));
        second.push_back(point_beside(draw, first.back(), rule));
    });
    return {{"first", first}, {"second", second}, {"options", rule.options}};
}

buffers boundary(choices& draw) {
    std::vector<weld_position> places;
    grid_mesh mesh = draw.one_in(40) ? grid_mesh{} : any_grid_mesh(draw, drawn_rule(draw), places, 300);
    if (draw.one_in(10)) break_mesh(draw, mesh);
    if (draw.one_in(40)) mesh.weights.emplace_back();
    return boundary_request(mesh);
}

buffers pairs(choices& draw) {
    const drawn_rule rule(draw);
    std::vector<weld_point> points;
    draw.repeat(0, 300, [&] {
        const bool fresh = draw.one_in(4) || points.empty();
        points.push_back(fresh ? any_point(draw, rule) : point_beside(draw, draw.pick(points), rule));
        // About as many as make a cell crowded.
        for (int n = draw.one_in(30) ? draw.between(29, 33) : 0; n > 0; --n) {
            points.push_back(points.back());
            points.back().mesh = static_cast<std::uint16_t>(n % 9);
        }
    });
    return {{"points", points}, {"options", rule.options}};
}

buffers discover(choices& draw) {
    drawn_rule rule(draw);
    std::vector<grid_mesh> meshes;
    const std::uint32_t kind = draw.below(12);
    if (kind == 0) {
        std::vector<weld_position> places;
        const std::size_t most = draw.pick<std::size_t>({3, 16});
        meshes = draw.list(0, 11, [&] { return any_grid_mesh(draw, rule, places, most); });
    } else if (kind == 1) {
        meshes = any_loop_scene(draw);
    } else if (kind == 2) {
        meshes = any_known_avatar(draw, rule.options);
    } else if (kind == 3) {
        const std::uint32_t seed = draw.bits();
        meshes = requested_meshes(weld_cases::nudged_avatar(seed, static_cast<int>(draw.wide(0, 32000))));
    } else if (kind < 10) {
        // Their limits are met under the default options.
        if (!draw.one_in(8)) rule.options = {};
        meshes = any_gathering(draw);
    } else {
        generator random(draw.bits());
        for (grid_mesh& tube : weld_shapes::tube_pile(random, draw.between(2, 3))) {
            if (draw.below(12) != 0) meshes.push_back(std::move(tube));
        }
    }
    if (draw.one_in(3)) std::ranges::reverse(meshes);
    std::erase_if(meshes,
                  [](const grid_mesh& mesh) { return mesh.vertices.empty() && !mesh.indices.empty(); });
    draw.repeat(0, meshes.empty() || !draw.one_in(2) ? 0 : 4,
                [&] { disturb(draw, meshes[draw.below(meshes.size())]); });
    if (draw.one_in(20) && !meshes.empty()) break_mesh(draw, meshes[draw.below(meshes.size())]);
    return discover_request(meshes, rule.options);
}

}  // namespace rigcoat::conformance::weld_random
