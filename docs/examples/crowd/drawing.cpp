#include "drawing.hpp"

#include <cmath>
#include <random>

#include <glm/ext/matrix_transform.hpp>

namespace rigcoat::example {
namespace {

constexpr float flake_period_m = 5;

/// Scenery: a block of flakes or drops that repeats upwards, so that sliding it down makes them fall.
render::shape make_flakes(const glm::vec2& size, const glm::vec3& colour) {
    std::minstd_rand random;  // every run draws the same picture
    const auto share = [&random] { return static_cast<float>(random() % 4096) / 4096; };
    render::shape flakes{.look = {.kind = render::surface::streak, .colour = colour}};
    for (int n = 0; n < 900; ++n) {
        const glm::vec3 centre{10 * share() - 5, flake_period_m * share(), 7 * share() - 4};
        for (const float lift : {0.0F, flake_period_m}) {
            const std::uint32_t first = count(flakes.positions);
            for (const glm::vec2 corner :
                 {glm::vec2(1, 0), glm::vec2(0, 1), glm::vec2(-1, 0), glm::vec2(0, -1)})
                flakes.positions.push_back(centre + glm::vec3(0, lift, 0) + glm::vec3(size * corner, 0));
            for (const std::uint32_t corner : {0U, 1U, 2U, 0U, 2U, 3U})
                flakes.indices.push_back(first + corner);
        }
    }
    flakes.normals.assign(flakes.positions.size(), {0, 0, 1});
    return flakes;
}

void add_bodies(std::vector<render::draw>& draws, const world& now, const bodies& skinned,
                const wetness& wet) {
    for (std::size_t who = 0; who < now.avatars.size(); ++who) {
        for (std::size_t slot = 0; slot < meshes_per_avatar; ++slot) {
            const asset* item = now.avatars[who].wears[slot];
            if (item == nullptr) continue;
            for (const conformance::primitive& part : item->mesh.primitives) {
                draws.push_back(
                    {.look = {.colour = part.colour, .placement = now.avatars[who].placement},
                     .positions = skinned.streams.positions,
                     .normals = skinned.streams.normals,
                     .indices = skinned.indices,
                     .wetness = wet.memory.wetness,
                     .first_index = item->first_index + static_cast<std::uint32_t>(part.first_index),
                     .index_count = static_cast<std::uint32_t>(part.index_count),
                     .first_vertex = static_cast<std::int32_t>(skinned.first_vertex(who, slot))});
            }
        }
    }
}

/// Only the device knows how large a snow mesh is, so each is an indirect draw.
void add_snow(std::vector<render::draw>& draws, const world& now, const weather& sky) {
    const std::vector<snow_mesh_job>& jobs = sky.frame.meshes;
    const snow_mesh_buffers<vulkan::buffer>& meshes = sky.memory->meshes;
    for (std::size_t job = 0; job < jobs.size(); ++job) {
        draws.push_back({.look = {.kind = render::surface::snow,
                                  .colour = glm::vec3(0.92F),
                                  .placement = now.avatars[sky.wearer(jobs[job].map)].placement},
                         .positions = sky.memory->ridden.positions,
                         .normals = sky.memory->ridden.normals,
                         .indices = meshes.indices,
                         .indirect = meshes.draws,
                         .indirect_offset = job * sizeof(snow_mesh_draw)});
    }
}

}  // namespace

drawing::drawing(vulkan::device& gpu, const render::view& camera, std::uint32_t width, std::uint32_t height)
    : camera_(camera),
      renderer_(gpu, width, height),
      ground_(upload(gpu, render::make_disc({0, 0, -1}, 5, up_axis::y)).front()),
      flakes_(upload(gpu, make_flakes(glm::vec2(0.008F), glm::vec3(0.7F))).front()),
      drops_(upload(gpu, make_flakes({0.002F, 0.09F}, {0.3F, 0.4F, 0.6F})).front()) {
    ground_.look.colour = {0.13F, 0.15F, 0.18F};
}

void drawing::record(vulkan::commands& cmd, const world& now, const bodies& skinned, const weather& sky,
                     const wetness& wet) {
    std::vector draws{ground_};
    add_bodies(draws, now, skinned, wet);
    if (sky.memory) add_snow(draws, now, sky);
    if (now.snowing || now.raining) {
        const float fallen =
            std::fmod(static_cast<float>(now.microseconds) * (now.snowing ? 1e-6F : 7e-6F), flake_period_m);
        draws.emplace_back(now.snowing ? flakes_ : drops_).look.placement =
            glm::translate(glm::mat4(1), {0, -fallen, 0});
    }
    renderer_.record(cmd, camera_, draws);
}

}  // namespace rigcoat::example
