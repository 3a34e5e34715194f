#include "inspect/rehearsal.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

#include <rigcoat/crowd.hpp>

#include "characters/mesh_streams.hpp"
#include "characters/scenes/crowd.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

/// Every vertex counts here, so one without a normal gets its triangles', and a mesh without triangles is
/// kept.
crowd_mesh add_whole_mesh(crowd_planner& crowd, const character& who, mesh part) {
    const std::vector<glm::vec3> smooth = smooth_normals(part.positions, part.indices);
    for (std::size_t v = 0; v < smooth.size(); ++v) {
        if (part.normals[v] == glm::vec3(0.0F)) part.normals[v] = smooth[v];
    }
    const bool welded = !part.indices.empty();
    if (!welded && !part.positions.empty()) part.indices = {0, 0, 0};
    const crowd_mesh_source source(who, part);
    crowd_mesh_input input = source.input();
    input.weld = welded;
    return value_or_throw(crowd.add_mesh(input), "mesh " + part.name + ": ");
}

class rehearsal {
public:
    rehearsal(const character& who, const pose& rest, crowd_options options)
        : who_(who), crowd_(planner(options)) {
        std::vector<crowd_mesh> outfit;
        for (const mesh& part : who.meshes) outfit.push_back(add_whole_mesh(crowd_, who, part));
        avatar_ = value_or_throw(crowd_.add_avatar(crowd_joints(rest), outfit), who.name + ": ");
        while (const crowd_job job = crowd_.take_job()) throw_if_failed(job.run());
    }

    /// A frame that nobody will look at needs no snow mesh.
    void frame(const pose& nodes, const crowd_place& place, double seconds, const crowd_weather& weather,
               bool seen) {
        throw_if_failed(crowd_.pose(avatar_, crowd_joints(nodes), place), who_.name + ": ");
        throw_if_failed(crowd_.plan(plan_, static_cast<std::uint64_t>(std::llround(1e6 * seconds)), weather));
        std::erase_if(plan_.commands, [seen](const crowd_command& command) {
            return !seen && std::string_view(command.pass).starts_with("snow_mesh");
        });
        throw_if_failed(cpu_.run(plan_));
    }

    /// In the pose of the last frame.
    [[nodiscard]] weathered look(const pose& nodes) const {
        const crowd_body& body = plan_.bodies.front();
        const shelter_view map = cpu_.shelter(body);
        weathered out{.map = {map.grid, body.weather.frame.position, body.weather.clipped},
                      .state = {map.texels.begin(), map.texels.end()},
                      .scratch = {map.scratch.begin(), map.scratch.end()},
                      .since = {map.motions.begin(), map.motions.end()},
                      .top = copy_of(cpu_.snow(body, snow_layer::top)),
                      .under = copy_of(cpu_.snow(body, snow_layer::under)),
                      .ledger = cpu_.ledger()};
        posed_surface& surface = out.surface;
        auto draw = body.draws.begin();
        for (const mesh& part : who_.meshes) {
            if (part.positions.empty()) continue;
            const auto first = static_cast<std::uint32_t>(surface.positions.size());
            for (const std::uint32_t index : wound_indices(part, nodes))
                surface.indices.push_back(first + index);
            add_vertices(out, *draw++);
        }
        if (!surface.indices.empty()) surface.low = surface.high = surface.positions[surface.indices[0]];
        for (const std::uint32_t index : surface.indices) {
            surface.low = glm::min(surface.low, surface.positions[index]);
            surface.high = glm::max(surface.high, surface.positions[index]);
        }
        return out;
    }

private:
    static crowd_planner planner(crowd_options& options) {
        options.tangents = options.motion_vectors = false;
        return value_or_throw(make_crowd_planner(options));
    }

    static snow_triangles copy_of(const crowd_snow_mesh& mesh) {
        snow_triangles copy{{}, {}, {mesh.indices.begin(), mesh.indices.end()}};
        for (std::size_t v = 0; v < mesh.positions.size(); ++v) {
            copy.positions.push_back(mesh.positions[v]);
            copy.normals.push_back(mesh.normals[v]);
        }
        return copy;
    }

    void add_vertices(weathered& out, const crowd_draw& draw) const {
        const auto positions = cpu_.positions(draw), normals = cpu_.normals(draw);
        const auto wetness = cpu_.wetness(draw);
        const auto all_tags = cpu_.bytes(plan_.weather.tags);
        const strided<const std::uint16_t> tags(all_tags.data(), all_tags.size() / 2, 2);
        for (std::size_t v = 0; v < draw.vertex_count; ++v) {
            out.surface.positions.push_back(positions[v] - out.map.origin);
            out.surface.normals.push_back(normals[v]);
            out.wetness.push_back(wetness.empty() ? vertex_wetness{} : wetness[v]);
            out.tags.push_back(tags.empty() ? std::uint16_t{0} : tags[draw.first_vertex + v]);
        }
    }

    const character& who_;
    crowd_planner crowd_;
    crowd_avatar avatar_;
    crowd_plan plan_;
    crowd_cpu cpu_ = make_crowd_cpu();
};

}  // namespace

std::vector<weathered> play_weather(const subject& what, std::span<const weather_spell> spells,
                                    bool with_snow) {
    const bool windy = spells.front().weather.wind != glm::vec3(0.0F);
    // Only the viewer's own map is drawn again, so that the last frame can keep an older one. A runner
    // would shake off the snow that the report is to show.
    rehearsal play(what.who, what.rest,
                   {.up = what.who.up,
                    .weld = false,
                    .wind = windy,
                    .snow = with_snow,
                    .wetness = !with_snow,
                    .weather = {.snow = {.shed_rate_per_s = 0}, .maps_per_frame = 0}});
    std::vector<weathered> after;
    double start = 0;
    for (const weather_spell& spell : spells) {
        const clip* const motion = spell.clip.empty() ? nullptr : &find_clip(what.who, spell.clip);
        const std::optional<root_motion> travel =
            motion != nullptr ? std::optional(root_motion(what.who, *motion)) : std::nullopt;
        const long lap =
            motion != nullptr ? std::max(std::lround(std::min(16 * motion->seconds, 1e6)), 1L) : 1;
        const long ticks = std::lround(16 * spell.seconds),
                   step = with_snow || lap > 1 ? 1 : std::max(ticks, 1L);
        crowd_place place{.own = true, .water_level_m = spell.water_level_m};
        for (long left = ticks; left >= 0; left -= step) {
            const double share = static_cast<double>(left % lap) / static_cast<double>(lap);
            play.frame(share == 0 ? what.mapped.nodes : travel->at(what.before_map(*motion, share)).nodes,
                       place, start + static_cast<double>(ticks - left) / 16, spell.weather, left == 0);
            what.progress(with_snow ? "letting it snow" : "letting it rain",
                          static_cast<double>(ticks - left) / static_cast<double>(ticks + 1));
        }
        start += static_cast<double>(ticks) / 16;
        place.own = false;
        play.frame(what.standing, place, start, spell.weather, true);
        after.push_back(play.look(what.standing));
    }
    return after;
}

posed_surface play_pose(const character& who, const pose& rest, const pose& nodes,
                        const weld_options& seams) {
    rehearsal play(who, rest, {.up = who.up, .seams = seams});
    play.frame(nodes, {}, 0, {}, true);
    return play.look(nodes).surface;
}

}  // namespace rigcoat::conformance
