#include <rigcoat/shelter.hpp>

#include "protocol/port.hpp"
#include "protocol/shelter.hpp"

namespace rigcoat::conformance {
namespace shelter_port {
namespace {

using shelter_ops::raster_request;
using shelter_ops::requested_up;
using shelter_ops::vector_pair;
using u32 = std::uint32_t;

reply locate(const buffers& in) {
    const auto f = in.one<std::array<float, 5>>("frame");
    auto points = in.get<glm::vec3>("points");
    for (glm::vec3& point : points)
        point = to_map_point({{f[0], f[1], f[2]}, {f[3], f[4]}, requested_up(in)}, point);
    return buffers{{"points", points}};
}

reply slant(const buffers& in) {
    std::vector<glm::vec2> slants;
    for (const glm::vec3& velocity : in.get<glm::vec3>("velocities"))
        slants.push_back(shelter_slant(velocity));
    return buffers{{"slants", slants}};
}

reply coverage(const buffers& in) {
    const auto box = in.one<vector_pair>("bounds");
    const auto [current, max_level] = in.one<std::array<u32, 2>>("levels");
    const auto fit = fit_shelter_coverage(box.first(), box.second(), requested_up(in), current,
                                          {in.one<float>("margin"), max_level, in.one<glm::vec2>("slant")});
    if (!fit) return fit.error();
    return buffers{{"coverage", std::array{fit->level, fit->clipped ? 1U : 0U}},
                   {"fitting_scale", fit->fitting_scale}};
}

reply transform(const buffers& in) {
    shelter_transform_options options{.slant = in.one<glm::vec2>("slant")};
    glm::length_t k = 0;
    for (const float value : in.one<std::array<float, 12>>("placement")) {
        options.placement[k % 4][k / 4] = value;
        ++k;
    }
    const auto made = make_shelter_transform(in.one<shelter_grid>("grid"), requested_up(in), options);
    if (!made) return made.error();
    return buffers{{"transform", *made}};
}

reply snap(const buffers& in) {
    const auto to_grid = in.one<shelter_transform>("transform");
    std::vector<shelter_vertex> vertices;
    for (const glm::vec3& position : in.get<glm::vec3>("positions"))
        vertices.push_back(detail::snap_shelter_vertex(to_grid, position));
    return buffers{{"vertices", vertices}};
}

reply raster(const buffers& inputs) {
    const raster_request in(inputs);
    const shelter_crowd crowd{in.maps, in.draws, {in.positions, in.indices, in.tags}, in.caster_mask};
    std::vector<shelter_vertex> workspace(in.positions.size());
    // A grid that the library will refuse may be of any size.
    raster_request bounded;
    for (const shelter_map& map : in.maps)
        bounded.maps.push_back({map.first_texel, {std::min(map.grid.size, 256U)}});
    std::vector<u32> top(bounded.texel_count()), second(in.gap == 0 ? 0 : top.size());
    status drawn = raster_shelter(top, crowd, {.workspace = workspace});
    if (drawn && in.gap != 0)
        drawn = raster_shelter(
            second, crowd,
            {.workspace = workspace, .top_scratch = top, .gap = static_cast<std::uint16_t>(in.gap)});
    if (!drawn) return drawn;
    return in.outputs(top, second);
}

/// The exact rasteriser on the hardware path's coarser corners, which must land in the same band.
reply raster_layers(const buffers& inputs) {
    const raster_request in(inputs);
    std::vector<u32> scratch(in.texel_count());
    for (const shelter_draw& draw : in.draws) {
        if ((draw.casters & in.caster_mask) == 0) continue;
        std::vector<glm::vec3> corners;
        for (const glm::vec3& position : std::span(in.positions).subspan(draw.first_vertex)) {
            const shelter_vertex v = detail::snap_shelter_vertex(draw.transform, position);
            corners.push_back(v.usable != 0 ? glm::vec3((v.x + 2) & ~3, (v.y + 2) & ~3, v.z)
                                            : glm::vec3(HUGE_VALF));
        }
        const shelter_map& map = in.maps.at(draw.map);
        const auto indices =
            std::span(in.indices).subspan(draw.first_index, std::size_t{3} * draw.triangle_count);
        const status drawn =
            raster_shelter(map.in(std::span(scratch)), map.grid, {corners, indices}, shelter_ops::on_grid);
        if (!drawn) return drawn;
    }
    return in.layered_outputs(scratch);
}

reply resolve(const buffers& in) {
    const auto scratch = in.get<u32>("scratch");
    std::vector<shelter_texel> state(scratch.size());
    if (const status done = resolve_shelter(state, scratch, in.get<u32>("second")); !done) return done;
    return buffers{{"state", state}};
}

reply export_state(const buffers& in) {
    const auto state = in.get<shelter_texel>("state");
    const auto channel = static_cast<shelter_channel>(in.one<u32>("channel"));
    std::vector<glm::vec2> pairs(state.size());
    std::vector<std::uint16_t> red(state.size()), green(state.size());
    if (const status done = export_shelter_rg32f(pairs, state, channel); !done) return done;
    if (const status done = export_shelter_r16f(red, green, state, channel); !done) return done;
    return buffers{{"rg32f", pairs}, {"red", red}, {"green", green}};
}

reply cover(const buffers& in) {
    const auto state = shelter_ops::whole_state(in);
    const shelter_view view{state, in.one<shelter_grid>("grid"), in.one<glm::vec2>("slant")};
    std::vector<float> covers, exposures, dryness;
    for (const vector_pair& point : in.get<vector_pair>("points")) {
        covers.push_back(shelter_cover(view, point.first(), point.second()));
        exposures.push_back(shelter_exposure(view, point.first(), point.second()));
        dryness.push_back(shelter_ground_dryness(view, point.first(), in.one<u32>("strength")));
    }
    return buffers{{"cover", covers}, {"exposure", exposures}, {"dryness", dryness}};
}

reply motion(const buffers& in) {
    const auto before = shelter_ops::requested_matrices(in, "before"),
               now = shelter_ops::requested_matrices(in, "now");
    std::vector<shelter_motion> motions;
    for (std::size_t k = 0; k < before.size(); ++k)
        motions.push_back(make_shelter_motion(before[k], now.at(k), requested_up(in)));
    return buffers{{"motions", motions}};
}

reply cover_now(const buffers& in) {
    const auto scratch = shelter_ops::whole_map<u32>(in, "scratch"), tags = in.get<u32>("tags");
    const auto motions = in.get<shelter_motion>("motions");
    std::vector<shelter_texel> state(scratch.size());
    if (const status done = resolve_shelter(state, scratch); !done) return done;
    const shelter_view view{state, in.one<shelter_grid>("grid"), in.one<glm::vec2>("slant"), scratch,
                            motions};
    std::vector<float> covers, exposures;
    for (const vector_pair& point : in.get<vector_pair>("points")) {
        const u32 tag = tags.at(covers.size());
        covers.push_back(shelter_cover(view, point.first(), point.second(), tag));
        exposures.push_back(shelter_exposure(view, point.first(), point.second(), tag));
    }
    return buffers{{"cover", covers}, {"exposure", exposures}};
}

reply dry_patch(const buffers& in) {
    std::vector<u32> strengths;
    for (const auto& [strength, elapsed_ms, standing] : in.get<std::array<u32, 3>>("steps"))
        strengths.push_back(advance_dry_patch(strength, elapsed_ms, standing != 0));
    return buffers{{"strengths", strengths}};
}

reply drop(const buffers& in) {
    const auto state = shelter_ops::whole_state(in);
    const shelter_view view{state, in.one<shelter_grid>("grid")};
    std::vector<u32> hits;
    std::vector<glm::vec3> positions, normals;
    for (const vector_pair& ends : in.get<vector_pair>("drops")) {
        const shelter_splash splash = trace_shelter_drop(view, ends.first(), ends.second());
        hits.push_back(splash.hit ? 1 : 0);
        positions.push_back(splash.position);
        normals.push_back(splash.normal);
    }
    return buffers{{"hits", hits}, {"positions", positions}, {"normals", normals}};
}

reply schedule(const buffers& in) {
    std::vector<shelter_candidate> candidates;
    for (const auto& c : in.get<shelter_ops::stored_candidate>("candidates"))
        candidates.push_back({c.avatar, c.pixels, c.level, c.own != 0, c.resting != 0});
    const auto counts = in.get<u32>("counts");
    auto slots = in.get<shelter_slot>("slots"), parked = in.get<shelter_slot>("parked");
    std::vector<shelter_slot> history, parked_history;
    std::vector<shelter_schedule> totals;
    std::size_t first = 0;
    for (const auto& o : in.get<shelter_ops::stored_options>("options")) {
        const std::size_t count = counts.at(totals.size());
        const auto frame =
            schedule_shelter(slots, std::span(candidates).subspan(first, count),
                             {o.weather != 0, o.budget_bytes, o.bytes_per_texel, o.least_pixels,
                              o.large_pixels, o.maps_per_frame, o.resting_frames},
                             parked);
        if (!frame) return frame.error();
        first += count;
        history.insert(history.end(), slots.begin(), slots.end());
        parked_history.insert(parked_history.end(), parked.begin(), parked.end());
        totals.push_back(*frame);
    }
    return buffers{{"slots", history}, {"parked", parked_history}, {"totals", totals}};
}

}  // namespace
}  // namespace shelter_port

handlers shelter_reference() {
    return {{"shelter.locate", shelter_port::locate},
            {"shelter.slant", shelter_port::slant},
            {"shelter.coverage", shelter_port::coverage},
            {"shelter.transform", shelter_port::transform},
            {"shelter.snap", shelter_port::snap},
            {"shelter.raster", shelter_port::raster},
            {"shelter.raster_layers", shelter_port::raster_layers},
            {"shelter.resolve", shelter_port::resolve},
            {"shelter.export", shelter_port::export_state},
            {"shelter.cover", shelter_port::cover},
            {"shelter.motion", shelter_port::motion},
            {"shelter.cover_now", shelter_port::cover_now},
            {"shelter.dry_patch", shelter_port::dry_patch},
            {"shelter.drop", shelter_port::drop},
            {"shelter.schedule", shelter_port::schedule}};
}

}  // namespace rigcoat::conformance
