#include <rigcoat/wetness.hpp>

#include "ports/reference/reference.hpp"
#include "protocol/wetness.hpp"

namespace rigcoat::conformance {
namespace {

result<wetness_rules> requested_wetness_rules(const buffers& in) {
    const auto options = in.one<wetness_request_options>("options");
    return make_wetness_rules(options.own, {.max_depth_m = options.max_depth_m,
                                            .fall_rate_m_per_s = options.fall_rate_m_per_s,
                                            .cover_melt_rate_m_per_s = options.cover_melt_rate_m_per_s,
                                            .indoor_melt_rate_m_per_s = options.indoor_melt_rate_m_per_s});
}

wetness_mesh mesh_of(const wetness_vertices& vertices) {
    return {vertices.positions, vertices.normals, vertices.transform};
}

reply answer_wetness_unpack(const buffers& in) {
    std::vector<float> shares;
    for (const vertex_wetness vertex : in.get<vertex_wetness>("wetness"))
        shares.insert(shares.end(), {vertex.water(), vertex.dusting()});
    return buffers{{"shares", shares}};
}

reply answer_wetness_rules(const buffers& in) {
    const result<wetness_rules> rules = requested_wetness_rules(in);
    if (!rules) return rules.error();
    return buffers{{"rules", *rules}};
}

reply answer_wetness_transform(const buffers& in) {
    const auto rows = in.one<std::array<float, 12>>("placement");
    glm::mat4 placement(1.0F);
    for (glm::length_t k = 0; k < 12; ++k) placement[k % 4][k / 4] = rows[static_cast<std::size_t>(k)];
    const result<wetness_transform> made = make_wetness_transform(shelter_ops::requested_up(in), placement);
    if (!made) return made.error();
    return buffers{{"transform", *made}};
}

reply answer_wetness_clock(const buffers& in) {
    const result<wetness_rules> rules = requested_wetness_rules(in);
    if (!rules) return rules.error();
    wetness_clock clock;
    std::vector<wetness_step> steps;
    for (const wetness_clock_frame& f : in.get<wetness_clock_frame>("frames")) {
        const wetness_weather weather{f.rain, f.snowfall,    f.open_sky, f.indoors != 0, f.teleported != 0,
                                      f.thaw, f.water_level, f.lowest};
        steps.push_back(advance_wetness_clock(clock, f.time(), weather, f.map_drawn != 0, *rules));
    }
    return buffers{{"steps", steps}};
}

reply answer_wetness_tick(const buffers& in) {
    const wetness_vertices vertices(in, "vertices");
    const std::vector<shelter_texel> map = shelter_ops::whole_state(in);
    const shelter_view view{map, in.one<shelter_grid>("grid"), in.one<glm::vec2>("slant")};
    auto state = in.get<vertex_wetness>("wetness");
    for (const wetness_step& step : in.get<wetness_step>("steps")) {
        if (const status s = tick_wetness(state, mesh_of(vertices), step, view); !s) return s;
    }
    return buffers{{"wetness", state}};
}

reply answer_wetness_match(const buffers& in) {
    const wetness_vertices to(in, "vertices"), from(in, "old_vertices");
    std::vector<wetness_source> sources(to.positions.size());
    if (const status s = match_wetness(sources, mesh_of(to), mesh_of(from)); !s) return s;
    return buffers{{"sources", sources}};
}

reply answer_wetness_carry(const buffers& in) {
    const auto sources = in.get<wetness_source>("sources");
    std::vector<vertex_wetness> state(sources.size());
    if (const status s = carry_wetness(state, in.get<vertex_wetness>("wetness"), sources); !s) return s;
    return buffers{{"wetness", state}};
}

}  // namespace

handlers wetness_reference() {
    return {{"wetness.unpack", answer_wetness_unpack},       {"wetness.rules", answer_wetness_rules},
            {"wetness.transform", answer_wetness_transform}, {"wetness.clock", answer_wetness_clock},
            {"wetness.tick", answer_wetness_tick},           {"wetness.match", answer_wetness_match},
            {"wetness.carry", answer_wetness_carry}};
}

}  // namespace rigcoat::conformance
