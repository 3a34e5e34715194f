#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "../../../snow/recall.hpp"
#include "avatar.hpp"
#include "store.hpp"

namespace rigcoat::inline v1::detail {

/// Runs the snow's clocks, and plans the passes that change its fields.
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

        store.hold(record, sizes, rules);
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
            snow_step step = advance_snow_clock(avatar.snow, moment.now, weather, rules, avatar.slot);
            if (avatar.snowy && avatar.swings.due(moment.now))
                avatar.swings.look(moment.now, avatar.state->joints, avatar.tags.joints(),
                                   avatar.stance.vertical());
            // The clock holds some snow back to make up for limbs, which here are shaken instead.
            if (starts_shaken(avatar)) step.melt -= std::exchange(avatar.snow.held_back, 0);
            avatar.snow_changed = avatar.drawn || step.due();
            if (avatar.drawn) {
                jobs_.push_back({avatar.slot.map, 1, count, avatar.tags.count(), step});
                avatar.tags.draw(frame.kernels, avatar.state->joints, avatar.to_map(),
                                 motions.subspan(count, avatar.tags.count()));
                count += avatar.tags.count();
            } else if (step.due()) {
                jobs_.push_back({.map = avatar.slot.map, .step = step});
            }
        }
        run_jobs(frame.record, store);
        shake_limbs(frame.record, store, mapped);
    }

private:
    static bool starts_shaken(const sky_avatar& avatar) noexcept {
        return avatar.slot.fresh() && avatar.swings.known();
    }

    /// A new map's first step leaves snow on every surface that faces up, so a second rebase follows it.
    void shake_limbs(crowd_recorder& record, const sky_store& store, std::span<sky_avatar* const> mapped) {
        jobs_.clear();
        std::uint32_t count = 0;
        for (const sky_avatar* avatar : mapped) {
            if (!starts_shaken(*avatar)) continue;
            const std::uint32_t tags = avatar->tags.count();
            jobs_.push_back({avatar->slot.map, 1, count, tags});
            avatar->tags.shake_limbs(avatar->swings, avatar->state->joints, avatar->stance.vertical(),
                                     record.upload<snow_motion>(store[sky_buffer::snow_motions],
                                                                count * sizeof(snow_motion), tags));
            count += tags;
        }
        run_jobs(record, store);
    }

    void run_jobs(crowd_recorder& record, const sky_store& store) const {
        if (jobs_.empty()) return;
        record.upload(store[sky_buffer::snow_jobs], 0, jobs_);
        for (const auto& pass : snow_update_passes(store.snow(), jobs_)) record.dispatch(pass);
    }

    std::vector<snow_resample_job> moves_;
    std::vector<snow_job> jobs_;
};

}  // namespace rigcoat::inline v1::detail
