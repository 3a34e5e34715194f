#include "characters/scenes/snow.hpp"

#include <rigcoat/shelter/raster.hpp>

#include "characters/mesh_streams.hpp"
#include "characters/scenes/shelter.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {

std::vector<std::uint16_t> snow_tags(const character& who) {
    std::vector<std::uint16_t> tags;
    for (std::size_t m = 0; m < who.meshes.size(); ++m) {
        const mesh& part = who.meshes[m];
        const auto own = static_cast<std::uint16_t>(who.nodes.size() + m);
        for (std::size_t v = 0; v < part.positions.size(); ++v)
            tags.push_back(part.skinned ? part.skeleton.at(heaviest_index(part, v)) : own);
    }
    return tags;
}

std::vector<snow_motion> snow_motions(const character& who, const pose& before, const pose& now) {
    std::vector<snow_motion> motions;
    const auto add = [&](std::size_t node, std::size_t object) {
        motions.push_back(make_snow_motion(glm::mat4(before[node]), glm::mat4(now[node]), who.up,
                                           static_cast<std::uint32_t>(object)));
    };
    for (std::size_t node = 0; node < who.nodes.size(); ++node) add(node, 0);
    for (const mesh& part : who.meshes) add(part.node, motions.size());
    return motions;
}

std::vector<shelter_motion> motions_since(const character& who, const pose& at_raster, const pose& now) {
    std::vector<shelter_motion> motions;
    for (std::size_t node = 0; node < who.nodes.size(); ++node)
        motions.push_back(make_shelter_motion(glm::mat4(at_raster[node]), glm::mat4(now[node]), who.up));
    for (const mesh& part : who.meshes) motions.push_back(motions[part.node]);
    return motions;
}

snow_scene make_snow_scene(const character& who, shelter_grid grid, const pose& before, const pose& now) {
    snow_scene scene{std::vector<std::uint32_t>(grid.texel_count()), snow_motions(who, before, now)};
    const posed_casters casters = pose_casters(who, now);
    const std::vector<std::uint16_t> tags = snow_tags(who);
    std::vector<shelter_vertex> workspace(tags.size());
    throw_if_failed(raster_shelter(scene.raster, grid, {casters.positions, casters.indices, tags},
                                   value_or_throw(make_shelter_transform(grid, who.up)),
                                   {.workspace = workspace}));
    return scene;
}

snow_scene make_snow_scene(const character& who, shelter_grid grid, const clip& motion, std::size_t k,
                           std::size_t count) {
    const auto at = [&](std::size_t frame) {
        return clip_pose(who, motion,
                         motion.seconds * static_cast<double>(frame % count) / static_cast<double>(count));
    };
    return make_snow_scene(who, grid, at(k + count - 1), at(k));
}

snow_triangles make_snow_triangles(const snow_store& store, const snow_rules& rules, up_axis up,
                                   snow_layer layer, std::span<const shelter_motion> since) {
    const snow_mesh_size size = value_or_throw(measure_snow_mesh(store.grid, store.texels, rules, layer));
    snow_triangles made{std::vector<glm::vec3>(size.vertices), std::vector<glm::vec3>(size.vertices),
                        std::vector<std::uint32_t>(size.indices)};
    value_or_throw(build_snow_mesh({made.positions, made.normals, made.indices}, store.grid, store.texels,
                                   rules, up, layer));
    throw_if_failed(ride_snow_mesh({made.positions, made.normals}, {made.positions, made.normals}, store.grid,
                                   store.support, since, up, layer));
    return made;
}

snow_avatar::snow_avatar(shelter_grid grid, const snow_options& options)
    : store{grid}, rules(value_or_throw(make_snow_rules(options))), landings_(shelter_grid{}.texel_count()) {}

void snow_avatar::rebase(const snow_scene& scene) {
    ledger += value_or_throw(rebase_snow(store.field(), landings_, scene.raster, scene.motions, rules));
}

snow_step snow_avatar::wait(std::uint64_t microseconds, const snow_weather& weather) {
    const snow_step step = advance_snow_clock(clock_, now_ += microseconds, weather, rules);
    ledger += value_or_throw(tick_snow(store.field(), step, rules));
    return step;
}

void snow_avatar::stand(double seconds, const snow_weather& weather) {
    for (long tick = std::lround(16 * seconds); tick > 0; --tick)
        wait(detail::snow_tick_microseconds, weather);
}

}  // namespace rigcoat::conformance
