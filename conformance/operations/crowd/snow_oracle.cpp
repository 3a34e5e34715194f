// A story's snow passes, as requests to snow's oracles. Passes that work in a row do it all in the last.
#include <bit>
#include <numbers>

#include <rigcoat/snow/clock.hpp>
#include <rigcoat/snow/motion.hpp>

#include "operations/crowd/oracle.hpp"
#include "operations/snow/oracle.hpp"

namespace rigcoat::conformance::crowd_oracle {
namespace {

/// The options that give a buffer's rules (SNOW-3, SNOW-4).
words options_of(const device& memory, std::uint32_t buffer) {
    constexpr std::array bits{18, 13, 13, 13, 18, 18, 22, 22, 22, 22, 12, 12, 12, 12, 12, 12};
    const words rules = memory.load(buffer, 0, 256);
    words options(19);
    for (std::size_t k = 0; k < options.size(); ++k) {
        options[k] = k < bits.size()
                         ? std::bit_cast<std::uint32_t>(std::ldexp(static_cast<float>(rules[k]), -bits[k]))
                         : static_cast<std::uint32_t>(
                               std::lround(std::atan(rules[k] / 256.0) * 180 / std::numbers::pi));
    }
    if (exact_output<std::uint32_t>(snow_oracle::rules({{"options", options}}), "rules") != rules)
        throw std::runtime_error("no options give its rules");
    return options;
}

/// One map's part of a buffer that has so many words a texel.
struct map_words {
    shelter_map map;
    std::size_t width;
    words all;

    map_words(const device& memory, std::uint32_t buffer, shelter_map where, std::size_t words_a_texel)
        : map(where),
          width(words_a_texel),
          all(memory.load(buffer, width * map.first_texel, width * map.grid.size * map.grid.size)) {}

    [[nodiscard]] words inside(snow_window window) const {
        words part;
        for (std::size_t k = 0; k < window.count() * width; ++k)
            part.push_back(all[place_of(window, k / width) * width + k % width]);
        return part;
    }

    [[nodiscard]] std::size_t place_of(snow_window window, std::size_t k) const {
        return static_cast<std::size_t>(window.row(k)) * map.grid.size +
               static_cast<std::size_t>(window.column(k));
    }
};

/// The least window outside which all of these are zero. It is never empty.
snow_window window_round(std::initializer_list<const map_words*> maps) {
    int left = 256, right = 0, bottom = 256, top = 0;
    for (const map_words* each : maps) {
        for (std::size_t k = 0; k < each->all.size(); ++k) {
            if (each->all[k] == 0) continue;
            const auto i = static_cast<int>(k / each->width % each->map.grid.size),
                       j = static_cast<int>(k / each->width / each->map.grid.size);
            left = std::min(left, i), right = std::max(right, i);
            bottom = std::min(bottom, j), top = std::max(top, j);
        }
    }
    return left > right ? snow_window{0, 0, 1, 1}
                        : snow_window{left, bottom, right + 1 - left, top + 1 - bottom};
}

/// Writes a whole map of state or support, which is zeros outside the window.
void store_map(device& memory, std::uint32_t buffer, shelter_map map, snow_window window,
               const expectation& expected, const char* name) {
    memory.store(buffer, std::size_t{2} * map.first_texel,
                 window.paste(exact_output<std::uint64_t>(expected, name), map.grid));
}

/// SNOW-28.
struct update_job {
    shelter_map map;
    std::uint32_t rebase, first_motion, motion_count;
    snow_step step;
};

void update(device& memory, const story_command& pass, std::size_t number) {
    const update_job job = memory.elements<update_job>(pass.buffer_at(0), number, 1)[0];
    const map_words state(memory, pass.buffer_at(4), job.map, 2),
        support(memory, pass.buffer_at(5), job.map, 2);
    std::optional<map_words> scratch;
    if (job.rebase != 0) scratch.emplace(memory, pass.buffer_at(3), job.map, 1);
    const snow_window window = window_round({&state, &support, scratch ? &*scratch : &state});
    buffers in{{"options", options_of(memory, pass.buffer_at(1))},
               {"grid", job.map.grid},
               {"window", window},
               {"state", state.inside(window)},
               {"support", support.inside(window)}};
    expectation expected;
    if (scratch) {
        in.set("scratch", scratch->inside(window));
        in.set("motions",
               memory.elements<snow_motion>(pass.buffer_at(2), job.first_motion, job.motion_count));
        in.set("step", job.step);
        expected = snow_oracle::rebase(in);
        store_map(memory, pass.buffer_at(5), job.map, window, expected, "support");
    } else {
        std::vector<std::uint16_t> caps;
        for (const snow_support& texel : in.get<snow_support>("support")) caps.push_back(texel.cap);
        in.set("caps", caps);
        in.set("steps", job.step);
        expected = snow_oracle::tick(in);
    }
    store_map(memory, pass.buffer_at(4), job.map, window, expected, "state");
    if (pass.words.at(0) != 0) throw std::runtime_error("a story keeps no ledgers");
}

/// SNOW-23.
void resample(device& memory, const story_command& pass, std::size_t number) {
    const auto [to, from] = memory.elements<std::array<shelter_map, 2>>(pass.buffer_at(0), number, 1)[0];
    const map_words state(memory, pass.buffer_at(2), from, 2), support(memory, pass.buffer_at(3), from, 2);
    const snow_window window = window_round({&state, &support});
    const auto on_new_map = [to = to.grid, from = from.grid](int i, int margin) {
        const auto from_centre = (i - snow_oracle::wide{from.size} / 2) * snow_oracle::width_of(from);
        return static_cast<int>(std::clamp<snow_oracle::wide>(
            from_centre / snow_oracle::width_of(to) + to.size / 2 + margin, 0, to.size));
    };
    const int i = on_new_map(window.i, -1), j = on_new_map(window.j, -1);
    const snow_window new_window{i, j, on_new_map(window.i + window.width, 1) - i,
                                 on_new_map(window.j + window.height, 1) - j};
    const expectation expected = snow_oracle::resample({{"options", options_of(memory, pass.buffer_at(1))},
                                                        {"grid", from.grid},
                                                        {"window", window},
                                                        {"state", state.inside(window)},
                                                        {"support", support.inside(window)},
                                                        {"new_grid", to.grid},
                                                        {"new_window", new_window}});
    store_map(memory, pass.buffer_at(4), to, new_window, expected, "state");
    store_map(memory, pass.buffer_at(5), to, new_window, expected, "support");
}

/// SNOW-34.
struct mesh_job {
    shelter_map map;
    std::uint32_t up, first_vertex, max_vertices, first_index, max_indices, layer;
};

void build_mesh(device& memory, const story_command& count, const story_command& write, std::size_t number) {
    const mesh_job job = memory.elements<mesh_job>(write.buffer_at(0), number, 1)[0];
    const map_words state(memory, count.buffer_at(2), job.map, 2);
    const snow_window window = window_round({&state});
    const expectation expected = snow_oracle::mesh({{"options", options_of(memory, count.buffer_at(1))},
                                                    {"grid", job.map.grid},
                                                    {"window", window},
                                                    {"state", state.inside(window)},
                                                    {"up", job.up},
                                                    {"layer", job.layer}});
    const words positions = exact_output<std::uint32_t>(expected, "positions"),
                indices = exact_output<std::uint32_t>(expected, "indices");
    const auto vertex_count = static_cast<std::uint32_t>(positions.size() / 3),
               index_count = static_cast<std::uint32_t>(indices.size());
    const bool fits = vertex_count <= job.max_vertices && index_count <= job.max_indices;
    memory.store(
        write.buffer_at(7), 7 * number,
        words{fits ? index_count : 0, 1, job.first_index, job.first_vertex, 0, vertex_count, index_count});
    if (!memory.decided()) {
        // Any of the room may have been written.
        for (const std::size_t stream : {4U, 5U})
            memory.store(write.buffer_at(stream), std::size_t{3} * job.first_vertex,
                         words(std::size_t{3} * job.max_vertices));
        memory.store(write.buffer_at(6), job.first_index, words(job.max_indices));
    } else if (fits) {
        memory.store(write.buffer_at(4), std::size_t{3} * job.first_vertex, positions);
        memory.store_floats(write.buffer_at(5), std::size_t{3} * job.first_vertex,
                            bounds_of(expected, "normals"));
        memory.store(write.buffer_at(6), job.first_index, indices);
    }
}

/// SNOW-35.
struct ride_job {
    mesh_job mesh;
    std::uint32_t first_motion, motion_count;
};

void ride(device& memory, const story_command& pass, std::size_t number) {
    const auto [job, first_motion, motion_count] = memory.elements<ride_job>(pass.buffer_at(0), number, 1)[0];
    const std::size_t first = std::size_t{3} * job.first_vertex;
    if (!memory.decided()) {
        for (const std::size_t stream : {6U, 7U})
            memory.store(pass.buffer_at(stream), first, words(std::size_t{3} * job.max_vertices));
        return;
    }
    const words draw = memory.load(pass.buffer_at(1), 7 * number, 7);
    const std::size_t count = draw[0] == 0 ? 0 : std::size_t{3} * draw[5];
    if (count == 0) return;
    const map_words support(memory, pass.buffer_at(2), job.map, 2);
    const snow_window window = window_round({&support});
    const loose_floats built = memory.load_floats(pass.buffer_at(5), first, count);
    const expectation expected =
        snow_oracle::ride({{"grid", job.map.grid},
                           {"window", window},
                           {"support", support.inside(window)},
                           {"up", job.up},
                           {"layer", job.layer},
                           {"motions", memory.load(pass.buffer_at(3), std::size_t{24} * first_motion,
                                                   std::size_t{24} * motion_count)},
                           {"positions", memory.load(pass.buffer_at(4), first, count)},
                           {"normals", built.values}});
    loose_floats normals = bounds_of(expected, "normals");
    widen_directions(normals, built.greatest_slack());
    memory.store_floats(pass.buffer_at(6), first, bounds_of(expected, "positions"));
    memory.store_floats(pass.buffer_at(7), first, normals);
}

}  // namespace

bool run_snow_pass(device& memory, const story_command& pass) {
    const std::uint32_t jobs = pass.workgroups[2];
    if (pass.pass == "snow_cap" || pass.pass == "snow_mesh_count") {
        (void)memory.follow(pass, nullptr);
    } else if (pass.pass == "snow_carry") {
        (void)memory.follow(pass, "snow_cap");
    } else if (pass.pass == "snow_settle") {
        (void)memory.follow(pass, "snow_carry");
        for (std::size_t n = 0; n < jobs; ++n) update(memory, pass, n);
    } else if (pass.pass == "snow_resample") {
        for (std::size_t n = 0; n < jobs; ++n) resample(memory, pass, n);
    } else if (pass.pass == "snow_mesh_write") {
        const story_command count = memory.follow(pass, "snow_mesh_count");
        for (std::size_t n = 0; n < jobs; ++n) build_mesh(memory, count, pass, n);
    } else if (pass.pass == "snow_mesh_ride") {
        for (std::size_t n = 0; n < pass.workgroups[1]; ++n) ride(memory, pass, n);
    } else {
        return false;
    }
    return true;
}

}  // namespace rigcoat::conformance::crowd_oracle
