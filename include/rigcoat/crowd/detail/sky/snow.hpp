#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "../../../snow/recall.hpp"
#include "avatar.hpp"
#include "store.hpp"

namespace rigcoat::inline v1::detail {

/// Runs the snow's clocks, and plans its passes.
class sky_snow {
public:
    snow_rules rules;

    /// The clock of someone who has stood in the open all along, from which newcomers start.
    snow_clock open_air;

    void advance_open_air(const sky_moment& moment) noexcept {
        const snow_weather weather{.snowfall = moment.weather.snowfall, .thaw = moment.thaw()};
        if (!open_air.has_position) (void)advance_snow_clock(open_air, moment.last, weather, rules);
        (void)advance_snow_clock(open_air, moment.now, weather, rules);
    }

    /// Gives the store its new sizes, and takes the snow of the maps that have moved to their new places.
    void move_maps(crowd_recorder& record, sky_store& store, const sky_sizes& sizes,
                   std::span<sky_avatar* const> mapped) {
        const bool lies = store.held().snow && sizes.snow;
        snow_buffers<crowd_buffer> old = store.snow();
        moves_.clear();
        moves_.reserve(sizes.maps);
        std::uint32_t texels = 0;
        for (const sky_avatar* avatar : mapped) {
            if (!lies || !avatar->slot.moved()) continue;
            moves_.push_back({avatar->slot.map, avatar->slot.previous});
            texels += avatar->slot.previous.grid.texel_count();
        }
        // A new map may overlap any old one, so those are copied out first.
        record.resize(old.old_state, "old shelter state", std::size_t{8} * texels);
        record.resize(old.old_support, "old snow support", std::size_t{8} * texels);
        record.resize(old.resample_jobs, "snow resample jobs", moves_.size() * sizeof(snow_resample_job));
        texels = 0;
        for (snow_resample_job& move : moves_) {
            const std::size_t from = std::exchange(move.from.first_texel, texels), to = texels;
            const std::size_t count = move.from.grid.texel_count();
            record.copy(old.old_state, 8 * to, old.state, 8 * from, 8 * count);
            record.copy(old.old_support, 8 * to, old.support, 8 * from, 8 * count);
            texels += move.from.grid.texel_count();
        }

        if (store.hold(record, sizes, rules)) meshes_.clear();
        for (const sky_avatar* avatar : mapped) {
            const shelter_map& map = avatar->slot.map;
            if (lies && avatar->slot.fresh())
                store.clear_field(record, map.first_texel, map.grid.texel_count());
        }
        if (moves_.empty()) return;
        snow_buffers<crowd_buffer> buffers = store.snow();
        buffers.resample_jobs = old.resample_jobs;
        buffers.old_state = old.old_state;
        buffers.old_support = old.old_support;
        record.upload(buffers.resample_jobs, 0, moves_);
        record.dispatch(snow_resample_pass(buffers, moves_));
        for (crowd_buffer* each : {&old.old_state, &old.old_support, &old.resample_jobs})
            record.resize(*each, "", 0);
    }

    /// Advances every clock, rebases the maps that have been drawn, and ticks them all.
    void update(const sky_frame& frame, const sky_store& store, std::span<sky_avatar* const> mapped) {
        std::uint32_t count = 0;
        for (const sky_avatar* avatar : mapped) count += avatar->drawn ? avatar->tags.count() : 0;
        const auto motions = frame.record.upload<snow_motion>(store[sky_buffer::snow_motions], 0, count);
        count = 0;
        jobs_.clear();
        jobs_.reserve(store.held().maps);
        const sky_moment& moment = frame.moment;
        for (sky_avatar& avatar : frame.avatars) {
            const crowd_place& place = avatar.state->place;
            const snow_weather weather{moment.weather.snowfall, place.open_sky,   avatar.position,
                                       place.indoors,           place.teleported, moment.thaw()};
            // A newcomer's clock is up to date. Any other that starts has stood still since the last plan.
            if (!avatar.snow.has_position && avatar.snow.melted())
                (void)advance_snow_clock(avatar.snow, moment.last, weather, rules);
            const snow_step step = advance_snow_clock(avatar.snow, moment.now, weather, rules, avatar.slot);
            if (avatar.drawn) {
                jobs_.push_back({avatar.slot.map, 1, count, avatar.tags.count(), step});
                avatar.tags.draw(frame.kernels, avatar.state->joints, avatar.to_map(),
                                 motions.subspan(count, avatar.tags.count()));
                count += avatar.tags.count();
            } else if (step.due()) {
                jobs_.push_back({.map = avatar.slot.map, .step = step});
            }
        }
        frame.record.upload(store[sky_buffer::snow_jobs], 0, jobs_);
        if (jobs_.empty()) return;
        for (const auto& pass : snow_update_passes(store.snow(), jobs_)) frame.record.dispatch(pass);
    }

    /// Builds the meshes if any has changed, and moves them with the bodies, whose motions have been sent.
    void build(const sky_frame& frame, const sky_store& store, std::span<sky_avatar* const> mapped) {
        using b = sky_buffer;
        const bool moves = list_meshes(frame, store, mapped);
        const auto same = [](const snow_mesh_job& old, const snow_ride_job& now) {
            return old.map == now.mesh.map && old.max_vertices == now.mesh.max_vertices;
        };
        const bool listed = std::equal(meshes_.begin(), meshes_.end(), rides_.begin(), rides_.end(), same);
        crowd_recorder& record = frame.record;
        if (!listed) {
            meshes_.clear();
            meshes_.reserve(rides_.capacity());
            for (const snow_ride_job& ride : rides_) meshes_.push_back(ride.mesh);
            record.upload(store[b::mesh_jobs], 0, meshes_);
        }
        if (meshes_.empty()) return;

        const snow_mesh_buffers<crowd_buffer> built{.jobs = store[b::mesh_jobs],
                                                    .rows = store[b::rows],
                                                    .positions = store[b::built_positions],
                                                    .normals = store[b::built_normals],
                                                    .indices = store[b::indices],
                                                    .draws = store[b::mesh_draws]};
        const bool rebuild = !listed || !jobs_.empty();
        if (rebuild) {
            for (const auto& pass : snow_mesh_passes(store.snow(), built, meshes_)) record.dispatch(pass);
        }
        if (rebuild || moves) {
            record.upload(store[b::ride_jobs], 0, rides_);
            record.dispatch(snow_ride_pass(
                store.snow(), built,
                {store[b::ride_jobs], store[b::since], store[b::positions], store[b::normals]}, rides_));
        }
        crowd_weather_buffers& shown = frame.plan.weather;
        shown.snow_rules = record.show(store[b::rules]);
        shown.snow_positions = record.show(store[b::positions]);
        shown.snow_normals = record.show(store[b::normals]);
        shown.snow_indices = record.show(store[b::indices]);
        shown.snow_draws = record.show(store[b::mesh_draws]);
    }

private:
    /// Shares out the room, and tells the bodies. Returns whether any has moved since its raster.
    bool list_meshes(const sky_frame& frame, const sky_store& store, std::span<sky_avatar* const> mapped) {
        const up_axis up = frame.scene.options.up;
        rides_.clear();
        rides_.reserve(std::size_t{2} * store.held().maps);
        std::uint32_t first = 0;
        bool moves = false;
        for (const sky_avatar* avatar : mapped) {
            if (!avatar->snowy) continue;
            const std::uint32_t room = avatar->footprint.texels(avatar->slot.map.grid);
            crowd_body_weather& out = frame.body_of(*avatar).weather;
            out.first_snow_draw = static_cast<std::uint32_t>(rides_.size());
            out.snow_draw_count = 2;
            out.most_snow_vertices = room * snow_vertices_per_texel;
            out.most_snow_indices = room * snow_indices_per_texel;
            for (glm::length_t k = 0; k < 3; ++k) {
                const glm::vec3 axis = to_map_axes(glm::vec3(out.snow_placement[k]), up);
                out.snow_placement[k] = glm::vec4(from_map_direction(out.frame, axis), 0.0F);
            }
            out.snow_placement[3] = glm::vec4(out.frame.position, 1.0F);
            for (const snow_layer layer : {snow_layer::top, snow_layer::under}) {
                rides_.push_back({{out.map, up, first * snow_vertices_per_texel, out.most_snow_vertices,
                                   first * snow_indices_per_texel, out.most_snow_indices, layer},
                                  out.first_motion,
                                  out.motion_count});
                first += room;
            }
            moves = moves || out.motion_count != 0;
        }
        return moves;
    }

    std::vector<snow_resample_job> moves_;
    std::vector<snow_job> jobs_;
    std::vector<snow_mesh_job> meshes_;  ///< those that the device has built
    std::vector<snow_ride_job> rides_;
};

}  // namespace rigcoat::inline v1::detail
