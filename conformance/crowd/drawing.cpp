#include "crowd/drawing.hpp"

#include <cmath>
#include <random>

#include <glm/ext/matrix_transform.hpp>

#include <rigcoat/snow/passes.hpp>

#include "characters/colours.hpp"

namespace rigcoat::conformance {
namespace {

/// How high the block of flakes is, in half heights of the picture.
constexpr float flake_period = 3;

/// Scenery: a block of flakes or drops that repeats upwards, so that sliding it down makes them fall.
render::shape make_flakes(const render::view& camera, const glm::vec2& size, const glm::vec3& colour) {
    std::minstd_rand random;  // every run draws the same picture
    const auto share = [&random] { return static_cast<float>(random() % 4096) / 4096; };
    const glm::vec3 middle(glm::vec2(to_map_axes(camera.target, camera.up)), 0);
    render::shape flakes{.look = {.kind = render::surface::streak, .colour = colour}};
    for (int n = 0; n < 900; ++n) {
        const glm::vec3 centre{6 * share() - 3, 4 * share() - 2, flake_period * share()};
        for (const float lift : {0.0F, flake_period}) {
            const auto first = static_cast<std::uint32_t>(flakes.positions.size());
            for (const glm::vec2 corner :
                 {glm::vec2(1, 0), glm::vec2(0, 1), glm::vec2(-1, 0), glm::vec2(0, -1)}) {
                const glm::vec3 point = centre + glm::vec3(size.x * corner.x, 0, lift + size.y * corner.y);
                flakes.positions.push_back(from_map_axes(middle + camera.half_height * point, camera.up));
            }
            for (const std::uint32_t corner : {0U, 1U, 2U, 0U, 2U, 3U})
                flakes.indices.push_back(first + corner);
        }
    }
    flakes.normals.assign(flakes.positions.size(), from_map_axes({0, -1, 0}, camera.up));
    return flakes;
}

render::shape make_ground(const render::view& camera) {
    const glm::vec3 middle(glm::vec2(to_map_axes(camera.target, camera.up)), 0);
    render::shape ground =
        render::make_disc(from_map_axes(middle, camera.up), 0.6F * camera.reach, camera.up);
    ground.look.colour = {0.13F, 0.15F, 0.18F};
    return ground;
}

}  // namespace

crowd_drawing::crowd_drawing(vulkan::device& gpu, const crowd_story& story)
    : story_(story),
      renderer_(gpu, crowd_story::width, crowd_story::height),
      ground_(upload(gpu, make_ground(story.camera())).front()),
      flakes_(upload(gpu, make_flakes(story.camera(), glm::vec2(0.004F), glm::vec3(0.7F))).front()),
      drops_(upload(gpu, make_flakes(story.camera(), {0.001F, 0.05F}, {0.3F, 0.4F, 0.6F})).front()) {}

void crowd_drawing::record(vulkan::commands& list, int frame, const crowd_plan& plan,
                           const example::vulkan_backend& backend) {
    const auto buffer = [&](crowd_buffer number) { return vulkan::buffer_of(backend, number); };
    std::vector draws{ground_};
    for (const crowd_body& body : plan.bodies) {
        for (const crowd_draw& worn : body.draws) {
            const auto [who, number] = story_.source_of(worn);
            for (const primitive& part : who->meshes[number].primitives) {
                draws.push_back(
                    {.look = {.colour = shown_colour(*who, number, part), .placement = body.placement},
                     .positions = buffer(plan.positions),
                     .normals = buffer(plan.normals),
                     .indices = buffer(plan.indices),
                     .wetness = buffer(worn.first_wetness == no_wetness ? 0 : plan.weather.wetness),
                     .wetness_shift = worn.first_wetness - worn.first_vertex,
                     .first_index = worn.first_index + static_cast<std::uint32_t>(part.first_index),
                     .index_count = static_cast<std::uint32_t>(part.index_count),
                     .first_vertex = static_cast<std::int32_t>(worn.first_vertex)});
            }
        }
        // Only the device knows how large a snow mesh is, so each is an indirect draw.
        for (std::size_t layer = 0; layer < body.weather.snow_draw_count; ++layer) {
            draws.push_back(
                {.look = {render::surface::snow, glm::vec3(0.92F), body.weather.snow_placement},
                 .positions = buffer(plan.weather.snow_positions),
                 .normals = buffer(plan.weather.snow_normals),
                 .indices = buffer(plan.weather.snow_indices),
                 .indirect = buffer(plan.weather.snow_draws),
                 .indirect_offset = (body.weather.first_snow_draw + layer) * sizeof(snow_mesh_draw)});
        }
    }

    const render::view& camera = story_.camera();
    if (const crowd_weather sky = crowd_story::weather(frame); sky.snowfall > 0 || sky.rain > 0) {
        const float fallen =
            std::fmod(static_cast<float>(frame) * (sky.rain > 0 ? 0.4F : 0.05F), flake_period);
        draws.emplace_back(sky.rain > 0 ? drops_ : flakes_).look.placement =
            glm::translate(glm::mat4(1), from_map_axes({0, 0, -fallen * camera.half_height}, camera.up));
    }
    renderer_.record(list, camera, draws);
}

}  // namespace rigcoat::conformance
