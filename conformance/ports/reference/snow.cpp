#include <rigcoat/snow.hpp>

#include "ports/reference/reference.hpp"
#include "protocol/shelter.hpp"
#include "protocol/snow.hpp"

namespace rigcoat::conformance {
namespace {

using shelter_ops::requested_up;

snow_rules requested_rules(const buffers& in) {
    return *make_snow_rules(in.one<snow_options>("options"));
}

reply answer_rules(const buffers& in) {
    const result<snow_rules> rules = make_snow_rules(in.one<snow_options>("options"));
    if (!rules) return rules.error();
    return buffers{{"rules", *rules}};
}

reply answer_motion(const buffers& in) {
    const auto before = shelter_ops::requested_matrices(in, "before"),
               now = shelter_ops::requested_matrices(in, "now");
    std::vector<std::array<std::int32_t, 12>> rows;
    for (std::size_t k = 0; k < before.size(); ++k)
        rows.push_back(make_snow_motion(before[k], now.at(k), requested_up(in)).rows);
    return buffers{{"rows", rows}};
}

/// `snow.clock`, and with `maps`, `snow.recall`.
reply answer_clock(const buffers& in) {
    const snow_rules rules = requested_rules(in);
    const auto maps = in.has("maps") ? in.get<std::uint32_t>("maps") : std::vector<std::uint32_t>{};
    const std::array<shelter_slot, 3> slots{{{}, {.map = {}, .previous = {}}, {.map = {}}}};
    snow_clock clock;
    std::vector<snow_step> steps;
    for (const snow_clock_frame& f : in.get<snow_clock_frame>("frames")) {
        const glm::vec3 position(f.position[0], f.position[1], f.position[2]);
        const snow_weather weather{f.snowfall,     f.open_sky,        position,
                                   f.indoors != 0, f.teleported != 0, f.thaw};
        steps.push_back(maps.empty() ? advance_snow_clock(clock, f.time(), weather, rules)
                                     : advance_snow_clock(clock, f.time(), weather, rules,
                                                          slots.at(maps.at(steps.size()))));
    }
    return buffers{{"steps", steps}};
}

result<snow_ledger> rebase_request(snow_request& map, std::span<const snow_motion> motions,
                                   const snow_rules& rules) {
    std::vector<snow_landing> landings(map.raster.size(), {~0U, ~0U, ~0U});
    return rebase_snow(map.store.field(), landings, map.raster, motions, rules);
}

reply answer_cap(const buffers& in) {
    snow_request map(in);
    if (const auto done = rebase_request(map, {}, requested_rules(in)); !done) return done.error();
    return buffers{{"caps", map.caps()}};
}

reply answer_rebase(const buffers& in) {
    snow_request map(in);
    const snow_rules rules = requested_rules(in);
    auto ledger = rebase_request(map, in.get<snow_motion>("motions"), rules);
    if (!ledger) return ledger.error();
    *ledger += *tick_snow(map.store.field(), in.one<snow_step>("step"), rules);
    return buffers{{"state", map.state()}, {"support", map.support()}, {"ledger", store_ledger(*ledger)}};
}

reply answer_tick(const buffers& in) {
    snow_request map(in);
    const snow_rules rules = requested_rules(in);
    snow_ledger ledger;
    for (const snow_step& step : in.get<snow_step>("steps"))
        ledger += *tick_snow(map.store.field(), step, rules);
    return buffers{{"state", map.state()}, {"ledger", store_ledger(ledger)}};
}

reply answer_resample(const buffers& in) {
    snow_request map(in);
    snow_store to{in.one<shelter_grid>("new_grid")};
    if (const auto done = resample_snow(to.field(), map.store.field(), requested_rules(in)); !done)
        return done.error();
    const auto window = in.one<snow_window>("new_window");
    return buffers{{"state", window.cut(to.texels, to.grid)}, {"support", window.cut(to.support, to.grid)}};
}

reply answer_mesh(const buffers& in) {
    const snow_request map(in);
    const std::size_t room = map.window.count();
    std::vector<glm::vec3> positions(5 * room), normals(5 * room);
    std::vector<std::uint32_t> indices(12 * room);
    const auto size = build_snow_mesh({positions, normals, indices}, map.store.grid, map.store.texels,
                                      requested_rules(in), requested_up(in), in.one<snow_layer>("layer"));
    if (!size) return size.error();
    positions.resize(size->vertices);
    normals.resize(size->vertices);
    indices.resize(size->indices);
    return buffers{{"positions", positions}, {"normals", normals}, {"indices", indices}};
}

reply answer_ride(const buffers& in) {
    const snow_request map(in);
    auto positions = in.get<glm::vec3>("positions"), normals = in.get<glm::vec3>("normals");
    const status done =
        ride_snow_mesh({positions, normals}, {positions, normals}, map.store.grid, map.store.support,
                       in.get<shelter_motion>("motions"), requested_up(in), in.one<snow_layer>("layer"));
    if (!done) return done;
    return buffers{{"positions", positions}, {"normals", normals}};
}

reply answer_depth(const buffers& in) {
    const snow_request map(in);
    const snow_rules rules = requested_rules(in);
    const auto motions = in.get<shelter_motion>("motions");
    const auto tags = in.get<std::uint32_t>("tags");
    const shelter_view view{.texels = map.store.texels, .grid = map.store.grid, .motions = motions};
    std::vector<float> depths;
    for (const glm::vec3& point : in.get<glm::vec3>("points"))
        depths.push_back(snow_depth_at(view, point, rules, tags.at(depths.size())));
    return buffers{{"depths", depths}};
}

}  // namespace

handlers snow_reference() {
    return {{"snow.rules", answer_rules},       {"snow.motion", answer_motion}, {"snow.clock", answer_clock},
            {"snow.cap", answer_cap},           {"snow.rebase", answer_rebase}, {"snow.tick", answer_tick},
            {"snow.resample", answer_resample}, {"snow.mesh", answer_mesh},     {"snow.ride", answer_ride},
            {"snow.depth", answer_depth},       {"snow.recall", answer_clock}};
}

}  // namespace rigcoat::conformance
