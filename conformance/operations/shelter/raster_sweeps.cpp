// The sweeps of the rasterisers.
#include "operations/shelter/sweeps.hpp"

namespace rigcoat::conformance::shelter_ops {
namespace {

using triangle = std::array<glm::ivec3, 3>;

/// Three heights that span a little, or about as much as SHELTER-11 shifts at.
void give_heights(edge_source& random, triangle& corners, int base, int gap) {
    const int level = base - random.one_of({0, 0, gap, gap - 1, gap + 1, random.up_to(9000)});
    const int span = random.one_of({0, 0, random.up_to(3000), random.beside(65536), random.up_to(1 << 19)});
    const int lowest = level - random.between(0, span);
    const std::uint32_t first = random.below(3);
    corners.at(first).z = lowest;
    corners.at((first + 1) % 3).z = lowest + span;
    corners.at((first + 2) % 3).z = lowest + random.between(0, span);
    if (random.one_in(2)) std::swap(corners[0], corners[1]);
}

/// Its corners are at texels' centres, or just off them, in the first `texels` of the map or just before.
triangle small_triangle(edge_source& random, int texels) {
    const glm::ivec3 middle{64 * random.between(-1, texels) + 32, 64 * random.between(-1, texels) + 32, 0};
    const int spread = random.one_of({1, 1, 2, 5});
    const auto offset = [&] {
        const int whole = 64 * random.between(-spread, spread);
        return whole + random.one_of({0, 0, 1, -1, 2, -2, random.between(-32, 32)});
    };
    triangle corners{};
    for (glm::ivec3& corner : corners) corner = middle + glm::ivec3{offset(), offset(), 0};
    return corners;
}

/// It reaches up to 2^bits before the map's corner. Often its area or its span is about a power of two.
triangle large_triangle(edge_source& random, int texels, int bits) {
    const glm::ivec3 tip{random.between(300, 64 * texels), random.between(300, 64 * texels), 0};
    const auto length = [&] {
        const int power = random.beside(1 << random.between(7, bits));
        return random.one_of({power, random.beside(32768), random.beside(65536), random.up_to(1 << bits)});
    };
    const std::array lengths{length(), length()};
    const auto lean = [&](int most) { return random.one_in(2) ? 0 : random.between(0, most / 2); };
    return {tip, tip - glm::ivec3{lengths[0], lean(lengths[1]), 0},
            tip - glm::ivec3{lean(lengths[0]), lengths[1], 0}};
}

/// Adds a draw whose vertices are listed backwards, after an unused one, with an offset in its transform.
shelter_draw& add_triangles(raster_request& to, const std::vector<triangle>& all, std::uint32_t map) {
    shelter_draw draw{.first_index = static_cast<std::uint32_t>(to.indices.size()),
                      .triangle_count = static_cast<std::uint32_t>(all.size()),
                      .first_vertex = static_cast<std::uint32_t>(to.positions.size()),
                      .map = map,
                      .transform = on_grid};
    const glm::ivec3 offset{101, -77, 1001};
    for (glm::length_t k = 0; k < 3; ++k) draw.transform.rows.at(static_cast<std::size_t>(k))[3] = offset[k];
    to.positions.emplace_back(not_a_number);
    for (std::size_t k = 3 * all.size(); k > 0; --k) {
        to.indices.push_back(static_cast<std::uint32_t>(k));
        to.positions.emplace_back(all[(k - 1) / 3].at((k - 1) % 3) - offset);
    }
    return to.draws.emplace_back(draw);
}

void add_tags(edge_source& random, raster_request& to) {
    to.tags.resize(to.positions.size());
    for (std::uint16_t& tag : to.tags) tag = random.wide16();
}

/// Several maps with a few triangles each, so that few are hidden, in one of the maps' corners.
raster_request corner_scene(edge_source& random, std::uint32_t n, bool layered) {
    constexpr int texels = 11;
    const std::uint32_t size = n % 8 < 4 ? 128 : 256, maps = random.size(size == 128 ? 6 : 3);
    const glm::bvec2 turned{n % 2 == 1, n / 2 % 2 == 1};
    raster_request out;
    out.shown = {turned.x ? size - texels : 0, turned.y ? size - texels : 0, texels, texels};
    out.caster_mask = n < 4 ? ~0U : random.next() | 1U << (n * 5 % 32);
    out.gap = n % 5 == 4 ? 0 : random.one_of({1U, 640U, 1 + random.below(3000), random.wide(16)});
    for (std::uint32_t map = 0; map < maps; ++map) {
        out.maps.push_back({(maps - 1 - map) * (size * size + 4), {size, random.below(28)}});
        const int base = any_base_height(random), bits = layered ? 16 : random.one_of({10, 17, 22, 26});
        random.repeat(3, [&](int draw) {
            std::vector<triangle> all;
            random.repeat(map % 3 == 0 ? 14 : 1, [&](int) {
                triangle& corners = all.emplace_back();
                corners =
                    map % 3 == 0 ? small_triangle(random, texels) : large_triangle(random, texels, bits);
                give_heights(random, corners, base, static_cast<int>(out.gap));
                for (glm::ivec3& corner : corners) {
                    if (turned.x) corner.x = 64 * static_cast<int>(size) - corner.x;
                    if (turned.y) corner.y = 64 * static_cast<int>(size) - corner.y;
                    if (layered) corner.z = std::abs(corner.z);
                }
            });
            shelter_draw& added = add_triangles(out, all, map);
            added.casters = random.one_in(6) ? ~out.caster_mask : ~out.caster_mask | 1U << (n * 5 % 32);
            added.tag_offset = random.wide();
            if (all.size() > 4) out.positions.end()[-1 - draw].x = random.not_finite();
        });
    }
    if (n % 3 != 2) add_tags(random, out);
    return out;
}

/// Draws with as many triangles as SHELTER-16 changes at. Each triangle is alone on its texel.
raster_request every_triangle_counts(edge_source& random) {
    std::vector<triangle> all;
    for (int k = 0; k < 4225; ++k) {
        const glm::ivec3 at{64 * (k % 128), 64 * (k / 128), 1 + k};
        all.push_back({at, at + glm::ivec3(80, 0, 0), at + glm::ivec3(0, 80, 0)});
    }
    raster_request out;
    out.maps = {{0, {128, 0}}};
    out.shown = {0, 0, 128, 128};
    const shelter_draw whole = add_triangles(out, all, 0);
    std::int32_t row = 34;
    for (const std::uint32_t count : {31U, 0U, 4096U, 32U, 33U, 4097U, 1U, 0U, 0U, 129U, 2U, 300U, 0U}) {
        shelter_draw& draw = out.draws.emplace_back(whole);
        draw.triangle_count = count;
        draw.transform.rows[1][3] += 64 * row;
        row += static_cast<std::int32_t>((count + 127) / 128);
    }
    add_tags(random, out);
    return out;
}

/// A draw of over 2^16 triangles, whose last batch is full or has only one. Most of them are a mere point,
/// and each of the others is alone on its texel.
raster_request long_draw(std::uint32_t count) {
    std::vector<triangle> all;
    for (int k = 0; k < 1024; ++k) {
        const glm::ivec3 at{64 * (k % 32), 64 * (k / 32), 1 + k};
        all.push_back({at, at + glm::ivec3(80, 0, 0), at + glm::ivec3(0, 80, 0)});
    }
    raster_request out;
    out.maps = {{0, {128, 0}}};
    out.shown = {0, 0, 32, 32};
    add_triangles(out, all, 0).triangle_count = count;
    const words seen = std::exchange(out.indices, words(std::size_t{3} * count));
    for (std::size_t k = 0; k < all.size(); ++k) {
        const std::size_t place = k < 860 ? 76 * k + k % 2 : count - (all.size() - k);
        std::copy_n(&seen[3 * k], 3, &out.indices[3 * place]);
    }
    return out;
}

/// One batch has triangles whose boxes hold over 2^16 blocks of 4 x 4 texels between them.
raster_request long_slivers() {
    std::vector<triangle> all(32 * 17 + 1);
    for (int k = 0; k < 18; ++k)
        all.at(32 * static_cast<std::size_t>(k)) = {
            {{0, 0, 100 + k}, {16384 + 300 * k, 16384, 9000}, {16384 + 300 * k + 150, 16384, 60000}}};
    raster_request out;
    out.maps = {{0, {256, 0}}};
    out.shown = {200, 180, 56, 76};
    add_triangles(out, all, 0);
    return out;
}

/// Corners as far apart as SHELTER-9 allows, round the whole map.
raster_request vast_triangle(edge_source& random) {
    raster_request out;
    out.maps = {{0, {128, 0}}};
    out.shown = {56, 56, 16, 16};
    out.indices = {0, 1, 2};
    const auto big = [&] { return std::abs(random.scaled(26, 27)); };
    const float rise = random.scaled(16, 24);
    out.positions = {{-big(), -big(), -rise}, {big(), -big(), rise}, {random.scaled(10, 20), big(), 0}};
    out.positions[1].x = -out.positions[0].x;
    out.draws = {{.triangle_count = 1,
                  .transform = {0, {{{32768, 32767, 0, 0}, {-32767, 32768, 0, 0}, {0, 0, 32768, 32768}}}}}};
    return out;
}

/// Places in the indices and the positions that need more than 16 bits.
raster_request far_into_the_buffers(edge_source& random) {
    raster_request out;
    out.maps = {{65540, {128, 0}}};
    out.shown = {0, 0, 8, 8};
    out.positions.assign(65600, glm::vec3(0));
    out.indices.resize(65601);
    for (int draw = 0; draw < 2; ++draw) {
        std::vector<triangle> all(9);
        for (triangle& corners : all) give_heights(random, corners = small_triangle(random, 8), 9000, 0);
        add_triangles(out, all, 0);
    }
    for (std::size_t k = out.draws[1].first_index; k < out.indices.size(); ++k)
        out.indices[k] += out.draws[1].first_vertex;
    out.draws[1].first_vertex = 0;
    add_tags(random, out);
    return out;
}

/// Thousands of samples whose sums in SHELTER-11 need all 32 bits, so that floats would round some wrongly.
raster_request steep_plane(int reach) {
    raster_request out;
    out.maps = {{0, {128, 0}}};
    out.shown = {0, 0, 80, 80};
    add_triangles(out, {{{{-7, -3, 65500}, {reach, 11, 3}, {13, reach - 100, 31001}}}}, 0);
    return out;
}

/// One corner lies so far from the others, in the direction `way`, that the area needs more than 32 bits.
raster_request one_far_corner(int corner, glm::ivec2 way) {
    const glm::ivec2 across(-way.y, way.x);
    triangle spike{
        {{400000 * way, 60000}, {14000 * across - 3000 * way, 900}, {-14000 * across - 3000 * way, 9}}};
    std::ranges::rotate(spike, spike.begin() + corner);
    raster_request out;
    out.maps = {{0, {128, 0}}};
    out.shown = {0, 0, 4, 4};
    add_triangles(out, {spike}, 0);
    return out;
}

/// Under a roof at the greatest height, one floor lies just far enough down and the next does not.
raster_request wide_gap(std::uint32_t gap) {
    raster_request out;
    out.maps = {{0, {128, 0}}};
    out.shown = {0, 0, 2, 2};
    out.gap = gap;
    const int floor = 65535 - static_cast<int>(gap);
    for (const int z : {65535, floor, floor + 1})
        add_triangles(out, {{{{0, 0, z}, {99, 0, z}, {0, 99, z}}}}, 0);
    return out;
}

void add_raster_errors(sweep& all) {
    raster_request plain;
    plain.maps = {{0, {128, 0}}, {16384, {128, 27}}};
    plain.shown = {0, 0, 2, 2};
    for (std::uint32_t map = 0; map < 2; ++map)
        add_triangles(plain, {{{{0, 0, 9}, {99, 0, 9}, {0, 99, 9}}}}, map);
    const auto add = [&](const char* name, const auto& change) {
        raster_request request = plain;
        change(request, request.draws[1]);
        all.add(name, request.inputs());
    };
    for (const int side : {-1, 1}) {
        const auto limit = [side](std::size_t k) { return side * (k % 4 == 3 ? 1 << 27 : 1 << 15); };
        add("transform-at-its-limits", [&](auto&, shelter_draw& draw) {
            draw.transform.fraction_bits = 64 * side;
            for (std::size_t k = 0; k < 12; ++k) draw.transform.rows.at(k / 4).at(k % 4) = limit(k);
        });
        add("transform-past-a-limit", [&](auto&, auto& draw) { draw.transform.fraction_bits = 65 * side; });
        for (std::size_t k = 0; k < 12; ++k)
            add("transform-past-a-limit",
                [&](auto&, auto& draw) { draw.transform.rows.at(k / 4).at(k % 4) = limit(k) + side; });
    }
    add("transform-past-a-limit", [](auto&, auto& draw) { draw.transform.rows[0][0] = INT32_MIN; });
    add("transform-of-one-word", [](auto&, auto& draw) { draw.transform = {.fraction_bits = 1}; });
    add("transform-of-one-word", [](auto&, auto& draw) { (draw.transform = {}).rows[2][3] = 1; });
    for (const std::uint32_t high : {0x100U, 0x10000U, 0x80000000U}) {
        add("high-bits", [high](auto&, auto& draw) { draw.map |= high; });
        add("high-bits", [high](auto&, auto& draw) { draw.first_index |= high; });
        add("high-bits", [high](auto&, auto& draw) { draw.first_vertex |= high; });
        add("high-bits", [high](auto&, auto& draw) { draw.triangle_count |= high; });
        add("high-bits", [high](auto& r, auto&) { r.indices[5] |= high; });
        add("high-bits", [high](auto& r, auto&) { r.maps[1].grid.level |= high; });
    }
    add("high-bits", [](auto&, auto& draw) { draw.transform.fraction_bits |= 1 << 24; });
    add("high-bits", [](auto& r, auto&) { r.maps[1].grid.size |= 1 << 24; });
    add("sum-wraps", [](auto&, auto& draw) { draw.triangle_count = 0x55555556; });
    add("sum-wraps", [](auto& r, auto&) { r.indices[4] = ~0U; });
    add("bad-map", [](auto& r, auto&) { r.maps[1].first_texel += 1; });
    add("bad-map", [](auto& r, auto&) { r.maps[1].grid.size = 64; });
    add("too-many-tags", [](auto& r, auto&) { r.tags.resize(9); });
    for (const std::uint32_t first : {6U, 7U})
        add("empty-draw-at-the-end", [first](auto&, auto& draw) { draw = {.first_index = first}; });
    add("masked-draw-is-checked", [](auto&, auto& draw) { draw.casters = 0, draw.first_vertex = 5; });
    add("errors-in-order", [](auto& r, auto&) { r.maps[1].first_texel += 2, r.tags = {1}; });
    add("errors-in-order", [](auto& r, auto& draw) { r.tags = {1}, draw.transform = {}; });
    add("errors-in-order", [](auto&, auto& draw) { draw.transform = {}, draw.map = 2; });
    add("errors-in-order", [](auto& r, auto& draw) { r.draws[0].map = 2, draw.transform = {}; });
}

}  // namespace

buffers snap_request(edge_source& random, std::uint32_t n) {
    const int bits = n % 12 < 6 ? std::array{0, -64, 64, -63, 63, 14}.at(n % 12) : random.between(-64, 64);
    shelter_transform transform{.fraction_bits = bits};
    for (auto& row : transform.rows)
        row = {random.within(1 << 15), random.within(1 << 15), random.within(1 << 15),
               random.within(1 << 27)};
    std::vector<std::array<float, 3>> positions;
    random.repeat(150, [&](int k) {
        for (float& x : positions.emplace_back())
            x = k % 2 == 0 ? random.cut_to(random.within(k % 4 == 0 ? 2 : 1 << 16), bits)
                           : random.scaled(8 - bits, 27 - bits);
        if (k % 5 == 4) positions.back().at(random.below(3)) = random.at_limit(std::ldexp(1.0F, 28 - bits));
    });
    return {{"transform", transform}, {"positions", positions}};
}

buffers triangles_request(edge_source& random, std::uint32_t n) {
    return corner_scene(random, n, false).inputs();
}

buffers layered_request(edge_source& random, std::uint32_t n) {
    return corner_scene(random, n, true).layered_inputs();
}

case_list snap_sweep() {
    edge_source random(5301);
    sweep all({"SHELTER-9"});
    for (std::uint32_t n = 0; n < 12; ++n) all.add("any-shift", snap_request(random, n));
    for (const int side : {-1, 1}) {
        const std::array row{side * 32768, side * 32768, side * 32768, side * (1 << 27)};
        all.add("at-its-limits",
                {{"transform", shelter_transform{0, {row, row, row}}}, {"positions", floats{3, 50, 700}}});
    }
    // Sums that are one either side of a tie.
    all.add("beside-a-tie",
            {{"transform", shelter_transform{0, {{{32767, 0, 0, 0}, {32768, 0, 1, 0}, {0, -32768, -1, 0}}}}},
             {"positions", floats{1, 1, 1, 1, 1, 0, 1, 1, -1, -1, -1, 1}}});
    return all.done();
}

case_list raster_sweep() {
    edge_source random(5302);
    sweep all({"SHELTER-10", "SHELTER-11", "SHELTER-12", "SHELTER-13", "SHELTER-15", "SHELTER-16"});
    for (std::uint32_t n = 0; n < 24; ++n) all.add("corners", triangles_request(random, n));
    for (int n = 0; n < 4; ++n) all.add("vast", vast_triangle(random).inputs());
    all.add("every-triangle-counts", every_triangle_counts(random).inputs());
    for (const std::uint32_t count : {65664U, 65665U}) all.add("long-draw", long_draw(count).inputs());
    all.add("long-slivers", long_slivers().inputs());
    all.add("far-into-the-buffers", far_into_the_buffers(random).inputs());
    for (const int reach : {16301, 46001}) all.add("steep-plane", steep_plane(reach).inputs());
    add_raster_errors(all);
    for (const std::uint32_t gap : {0x5555U, 0xAAAAU, 65534U}) all.add("wide-gap", wide_gap(gap).inputs());
    for (const glm::ivec2 way : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
        for (int corner = 0; corner < 3; ++corner)
            all.add("one-far-corner", one_far_corner(corner, way).inputs());
    }
    return all.done();
}

case_list layered_sweep() {
    edge_source random(5303);
    sweep all({"SHELTER-17", "SHELTER-18"});
    for (std::uint32_t n = 0; n < 8; ++n) all.add("corners", layered_request(random, n));
    all.add("far-into-the-buffers", far_into_the_buffers(random).layered_inputs());
    return all.done();
}

}  // namespace rigcoat::conformance::shelter_ops
