// A story's shelter and wetness passes, as requests to those profiles' oracles.
#include "operations/crowd/oracle.hpp"
#include "operations/wetness/oracle.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::crowd_oracle {
namespace {

std::size_t texels_of(const shelter_map& map) {
    return std::size_t{map.grid.size} * map.grid.size;
}

/// SHELTER-15, with a vertex of its own for each corner.
void add_draw(device& memory, const story_command& pass, shelter_draw draw, shelter_ops::raster_request& to) {
    const std::uint32_t indices = pass.buffer_at(3), first = static_cast<std::uint32_t>(to.indices.size());
    for (std::uint32_t corner = 0; corner < 3 * draw.triangle_count; ++corner) {
        const std::size_t place = std::size_t{draw.first_index} + corner;
        const std::size_t vertex = std::size_t{draw.first_vertex} + memory.load(indices, place, 1)[0];
        const auto p = memory.load_to_cut(pass.buffer_at(2), 3 * vertex, 3, draw.transform.fraction_bits);
        const bool tagged = pass.words.at(4) != 0 && corner % 3 == 0;
        to.indices.push_back(first + corner);
        to.positions.emplace_back(p[0], p[1], p[2]);
        to.tags.push_back(static_cast<std::uint16_t>(tagged ? memory.half(pass.buffer_at(4), vertex) : 0));
    }
    draw.first_index = first;
    draw.first_vertex = draw.map = 0;
    to.draws.push_back(draw);
}

void raster(device& memory, const story_command& pass) {
    std::map<std::uint32_t, shelter_ops::raster_request> by_map;
    for (const shelter_draw& draw : memory.elements<shelter_draw>(pass.buffer_at(1), 0, pass.words.at(0))) {
        if ((draw.casters & pass.words.at(3)) != 0) add_draw(memory, pass, draw, by_map[draw.map]);
    }
    for (auto& [number, request] : by_map) {
        const shelter_map map = memory.elements<shelter_map>(pass.buffer_at(0), number, 1)[0];
        request.maps = {{0, map.grid}};
        request.gap = pass.words.at(5);
        request.shown = {0, 0, map.grid.size, map.grid.size};
        const expectation expected = shelter_oracle::raster(request.inputs());
        const words drawn = exact_output<std::uint32_t>(expected, request.gap == 0 ? "top" : "second");
        if (request.gap != 0 && memory.decided() &&
            memory.load(pass.buffer_at(5), map.first_texel, drawn.size()) !=
                exact_output<std::uint32_t>(expected, "top"))
            throw std::runtime_error("the top surface is not that of the same draws");
        words scratch = memory.load(pass.buffer_at(6), map.first_texel, drawn.size());
        for (std::size_t i = 0; i < drawn.size(); ++i) scratch[i] = std::max(scratch[i], drawn[i]);
        memory.store(pass.buffer_at(6), map.first_texel, scratch);
    }
}

void resolve(device& memory, const story_command& pass) {
    for (const shelter_map& map : memory.elements<shelter_map>(pass.buffer_at(0), 0, pass.workgroups[1])) {
        const std::size_t count = texels_of(map);
        const expectation expected = shelter_oracle::resolve(
            {{"scratch", memory.load(pass.buffer_at(1), map.first_texel, count)},
             {"second", memory.load(pass.buffer_at(2), map.first_texel, pass.words.at(0) != 0 ? count : 0)}});
        memory.store(pass.buffer_at(3), std::size_t{2} * map.first_texel,
                     exact_output<std::uint32_t>(expected, "state"));
    }
}

/// WETNESS-16.
struct tick_job {
    std::uint32_t first_vertex, vertex_count, first_input;
    shelter_map map;
    std::array<float, 2> slant;
    std::array<std::int32_t, 22> transform;
    wetness_step step;
};

void tick(device& memory, const story_command& pass, const tick_job& job) {
    const std::uint32_t wetness = pass.buffer_at(4);
    if (job.step.clear > 1) return memory.store(wetness, job.first_vertex, words(job.vertex_count));
    if (job.step.ticks == 0 && job.step.sample == 0 && job.step.clear == 0) return;
    std::vector<float> vertices;
    for (std::size_t v = 0; v < job.vertex_count; ++v) {
        const std::size_t input = v + (job.first_input == ~0U ? job.first_vertex : job.first_input);
        append(vertices, memory.load_to_cut(pass.buffer_at(1), 3 * input, 3, job.transform[21]));
        append(vertices, memory.load_to_cut(pass.buffer_at(2), 3 * input, 3, 12));
    }
    const shelter_map map = job.step.sample != 0 ? job.map : shelter_map{0, {128, 0}};
    const std::uint32_t side = job.step.sample != 0 ? map.grid.size : 0;
    const expectation expected =
        wetness_oracle::tick({{"grid", map.grid},
                              {"window", shelter_ops::window{0, 0, side, side}},
                              {"state", memory.elements<shelter_texel>(pass.buffer_at(3), map.first_texel,
                                                                       std::size_t{side} * side)},
                              {"slant", job.slant},
                              {"transform", job.transform},
                              {"vertices", vertices},
                              {"wetness", memory.load(wetness, job.first_vertex, job.vertex_count)},
                              {"steps", job.step}});
    memory.store(wetness, job.first_vertex, exact_output<std::uint32_t>(expected, "wetness"));
}

/// WETNESS-17.
void carry(device& memory, const story_command& pass, const std::array<std::uint32_t, 4>& job) {
    const auto [first_vertex, count, first_old, first_source] = job;
    words sources = memory.load(pass.buffer_at(1), std::size_t{3} * first_source, std::size_t{3} * count),
          old;
    for (std::uint32_t& source : sources) {
        const std::uint32_t number = source % 0x1000000;
        source += static_cast<std::uint32_t>(old.size()) - number;
        append(old, memory.load(pass.buffer_at(2), std::size_t{first_old} + number, 1));
    }
    const expectation expected = wetness_oracle::carry({{"wetness", old}, {"sources", sources}});
    memory.store(pass.buffer_at(3), first_vertex, exact_output<std::uint32_t>(expected, "wetness"));
}

}  // namespace

bool run_map_pass(device& memory, const story_command& pass) {
    if (pass.pass == "shelter_raster") {
        raster(memory, pass);
    } else if (pass.pass == "shelter_resolve") {
        resolve(memory, pass);
    } else if (pass.pass == "wetness_tick") {
        for (const tick_job& job : memory.elements<tick_job>(pass.buffer_at(0), 0, pass.words.at(0)))
            tick(memory, pass, job);
    } else if (pass.pass == "wetness_carry") {
        for (const auto& job :
             memory.elements<std::array<std::uint32_t, 4>>(pass.buffer_at(0), 0, pass.words.at(0)))
            carry(memory, pass, job);
    } else {
        return false;
    }
    return true;
}

}  // namespace rigcoat::conformance::crowd_oracle
