#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "avatar.hpp"
#include "store.hpp"

namespace rigcoat::inline v1::detail {

/// Builds the meshes of the snow that has changed, and moves them all with the bodies. The passes write a
/// job's draw at its place in their list. So the meshes to build come first, and the draws of the rest are
/// copied behind theirs, into the other of two buffers.
class sky_snow_meshes {
public:
    /// Follows the snow's passes and the upload of the bodies' motions.
    void update(const sky_frame& frame, sky_store& store, std::span<sky_avatar* const> mapped) {
        using b = sky_buffer;
        crowd_recorder& record = frame.record;
        if (std::exchange(held_, store.held()) != store.held()) now_.clear();
        list(mapped);
        if (now_.empty()) return;
        bool moves = false, reordered = false;
        for (std::size_t i = 0; i < now_.size(); ++i) {
            const crowd_body_weather& own = describe(frame, i);
            moves = moves || own.motion_count != 0;
            reordered = reordered || (now_[i].was != no_index && now_[i].was != i);
        }
        if (reordered || !jobs_.empty()) {
            store.swap_mesh_draws();
            constexpr std::size_t pair = 2 * sizeof(snow_mesh_draw);
            for (std::size_t i = jobs_.size() / 2; i < now_.size(); ++i)
                record.copy(store[b::mesh_draws], i * pair, store[b::old_mesh_draws], now_[i].was * pair,
                            pair);
        }

        const snow_mesh_buffers<crowd_buffer> built{.jobs = store[b::mesh_jobs],
                                                    .rows = store[b::rows],
                                                    .positions = store[b::built_positions],
                                                    .normals = store[b::built_normals],
                                                    .indices = store[b::indices],
                                                    .draws = store[b::mesh_draws]};
        record.upload(built.jobs, 0, jobs_);
        for (const auto& pass : snow_mesh_passes(store.snow(), built, jobs_)) record.dispatch(pass);
        if (moves || !jobs_.empty()) {
            const snow_ride_buffers<crowd_buffer> ridden{store[b::ride_jobs], store[b::since],
                                                         store[b::positions], store[b::normals]};
            record.upload(ridden.jobs, 0, rides_);
            record.dispatch(snow_ride_pass(store.snow(), built, ridden, rides_));
        }
        crowd_weather_buffers& shown = frame.plan.weather;
        shown.snow_rules = record.show(store[b::rules]);
        shown.snow_positions = record.show(store[b::positions]);
        shown.snow_normals = record.show(store[b::normals]);
        shown.snow_indices = record.show(store[b::indices]);
        shown.snow_draws = record.show(store[b::mesh_draws]);
    }

private:
    /// Both layers of one avatar's snow. Each has `room` for so many texels, the first from `first`.
    struct entry {
        std::uint32_t avatar, first, room;
        std::size_t was = no_index;  ///< its place in the last frame's list, unless it is to be built
    };

    void list(std::span<sky_avatar* const> mapped) {
        std::swap(now_, last_);
        for (std::vector<entry>* each : {&now_, &last_}) each->reserve(held_.maps);
        jobs_.reserve(std::size_t{2} * held_.maps);
        rides_.reserve(std::size_t{2} * held_.maps);
        now_.clear();
        jobs_.clear();
        rides_.clear();
        std::uint32_t first = 0;
        std::ptrdiff_t to_build = 0;
        for (const sky_avatar* avatar : mapped) {
            if (!avatar->snowy) continue;
            entry next{avatar->index, first, avatar->footprint.texels(avatar->slot.map.grid)};
            first += 2 * next.room;
            for (std::size_t i = 0; !avatar->snow_changed && i < last_.size(); ++i) {
                if (last_[i].avatar == next.avatar && last_[i].first == next.first &&
                    last_[i].room == next.room)
                    next.was = i;
            }
            now_.insert(next.was == no_index ? now_.begin() + to_build++ : now_.end(), next);
        }
    }

    /// Lists an entry's jobs, and tells its body.
    const crowd_body_weather& describe(const sky_frame& frame, std::size_t number) {
        const entry& each = now_[number];
        const up_axis up = frame.scene.options.up;
        crowd_body_weather& out = frame.body_of(frame[each.avatar]).weather;
        out.first_snow_draw = static_cast<std::uint32_t>(2 * number);
        out.snow_draw_count = 2;
        out.most_snow_vertices = each.room * snow_vertices_per_texel;
        out.most_snow_indices = each.room * snow_indices_per_texel;
        for (glm::length_t k = 0; k < 3; ++k) {
            const glm::vec3 axis = to_map_axes(glm::vec3(out.snow_placement[k]), up);
            out.snow_placement[k] = glm::vec4(from_map_direction(out.frame, axis), 0.0F);
        }
        out.snow_placement[3] = glm::vec4(out.frame.position, 1.0F);
        for (const snow_layer layer : {snow_layer::top, snow_layer::under}) {
            const std::uint32_t first = each.first + (layer == snow_layer::top ? 0 : each.room);
            const snow_mesh_job job{.map = out.map,
                                    .up = up,
                                    .first_vertex = first * snow_vertices_per_texel,
                                    .max_vertices = out.most_snow_vertices,
                                    .first_index = first * snow_indices_per_texel,
                                    .max_indices = out.most_snow_indices,
                                    .layer = layer};
            if (each.was == no_index) jobs_.push_back(job);
            rides_.push_back({job, out.first_motion, out.motion_count});
        }
        return out;
    }

    sky_sizes held_;  ///< a buffer that is replaced has lost its meshes
    std::vector<entry> now_, last_;
    std::vector<snow_mesh_job> jobs_;
    std::vector<snow_ride_job> rides_;
};

}  // namespace rigcoat::inline v1::detail
