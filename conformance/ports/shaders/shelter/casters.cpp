#include "ports/shaders/shelter/casters.hpp"

#include <algorithm>
#include <numeric>

namespace rigcoat::conformance::trials {
namespace {

/// Enough for every invocation of a batch's first 16 to have one.
constexpr u32 decoy_triangles = 512;

/// Small triangles on the grid, in two layers.
std::vector<glm::vec3> decoy_corners(generator& random) {
    std::vector<glm::vec3> corners;
    for (u32 k = 0; k < decoy_triangles; ++k) {
        const glm::ivec3 at{k % 16 * 512, k / 32 * 512, random.between(1, 60000)};
        corners.insert(corners.end(),
                       {at, at + glm::ivec3(k % 16 == 0 ? 400 : 99, 0, 9), at + glm::ivec3(0, 99, 77)});
    }
    return corners;
}

}  // namespace

casters::casters(trial& t, const shelter_ops::raster_request& request, bool layered) {
    const std::size_t own = request.maps.size();
    std::vector<shelter_grid> grids;
    for (const shelter_map& map : request.maps) grids.push_back(map.grid);
    grids.insert(grids.end(), 2, {128, 0});
    std::vector<std::size_t> counts;
    for (const shelter_grid& grid : grids) counts.push_back(grid.texel_count());
    const u32 far_times = layered ? 6 : 20;
    texels = t.place_far(far_times, counts, 4);
    maps.resize(layered ? 0 : t.place({1}).first[0], {poison, {poison, poison}});
    if (layered) maps = unwatched_maps(texels);
    words numbers(grids.size());
    for (const std::size_t map : t.order(grids.size() - (layered ? 1 : 0))) {
        numbers[map] = static_cast<u32>(maps.size());
        maps.push_back({texels.first[map], grids[map]});
    }

    const std::vector<glm::vec3> corners = decoy_corners(t.same);
    const layout vertices = t.place_far(far_times, {request.positions.size(), corners.size()}),
                 places = t.place_far(far_times, {request.indices.size(), corners.size()});
    // As much of `first_vertex` as they have room for goes into the indices, to use their high bits.
    const u32 greatest = request.indices.empty() ? 0 : std::ranges::max(request.indices);
    const bool narrow = t.is(way::lavish) && greatest <= 65535;
    const u32 bias =
        t.by_way(0U, vertices.first[0], narrow ? std::min(vertices.first[0], 65535 - greatest) : 0);
    words indices = request.indices, in_turn(corners.size());
    for (u32& index : indices) index += bias;
    std::iota(in_turn.begin(), in_turn.end(), 0);
    using halves = std::vector<std::uint16_t>;
    const halves narrow_in_turn(in_turn.begin(), in_turn.end());
    if (narrow)
        memory.indices16 =
            shared_buffer(t, "indices", places, 2, {halves(indices.begin(), indices.end()), narrow_in_turn});
    if (!narrow) memory.indices = shared_buffer(t, "indices", places, 4, {indices, in_turn});
    memory.positions = shared_buffer(t, "positions", vertices, 12, {request.positions, corners});
    no_tags = shared_buffer(t, "tags", vertices, 2, {request.tags, narrow_in_turn});
    if (!request.tags.empty()) memory.tags = no_tags;

    const auto decoy = [&](u32 first, u32 count, std::size_t map) {
        return shelter_draw{places.first[1] + 3 * first, count, vertices.first[1], numbers[map], ~0U, 7, 0,
                            shelter_ops::on_grid};
    };
    // A request with a great many vertices also gets as many batches before its own, from masked draws.
    shelter_draw masked = decoy(0, 32, own);
    masked.casters = ~request.caster_mask;
    draws.assign(!layered && t.is(way::starved) && request.positions.size() > 65536 ? 2048 : 1, masked);
    for (const std::size_t job : t.order(3)) {
        if (job != 0)
            draws.push_back(job == 1 ? decoy(0, decoy_triangles - 3, own)
                                     : decoy(decoy_triangles - 3, 3, own));
        for (shelter_draw draw : job == 0 ? request.draws : std::vector<shelter_draw>{}) {
            draw.first_index += places.first[0];
            draw.first_vertex += vertices.first[0] - bias;
            draw.map = numbers.at(draw.map);
            draws.push_back(draw);
        }
    }
    if (t.is(way::lavish)) draws.erase(draws.begin());
    draws.push_back(decoy(0, 40, own + 1));
    plan_shelter_draws(draws);
    memory.maps = t.gpu.upload(maps);
    // What follows the counted draws is stale, and would mislead a search through them all.
    const std::size_t counted = draws.size() - 1;
    shelter_draw stale = draws.back();
    stale.first_batch = 0;
    draws.resize(counted);
    draws.resize(2 * counted, stale);
    memory.draws = t.gpu.upload(draws);
    draws.resize(counted);
}

shared_buffer casters::scratch(const trial& t, const char* name, bool zeroed) const {
    std::vector<buffer_value> zeros;
    for (const u32 count : texels.count) zeros.emplace_back(words(zeroed ? count : 0));
    // A texel keeps the greatest word, so only a small one shows a stray sample.
    return {t, name, texels, 4, zeros, zeroed ? 1 : poison};
}

void casters::answer(trial& t, const shelter_ops::raster_request& request, const char* name,
                     const shared_buffer& from) const {
    const std::vector<bytes> drawn = from.read(request.maps.size() + 1);
    bytes all(4 * request.texel_count());
    for (std::size_t map = 0; map < request.maps.size(); ++map)
        std::ranges::copy(drawn[map], &all[std::size_t{4} * request.maps[map].first_texel]);
    t.answer_each(name, {all, drawn.back()});
}

}  // namespace rigcoat::conformance::trials
