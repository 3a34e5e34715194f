#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "avatar.hpp"
#include "store.hpp"
#include "wet_layout.hpp"

namespace rigcoat::inline v1::detail {

/// Runs the clocks of the water and the dusting, and plans their pass.
class sky_wetness {
public:
    wetness_rules rules;
    sky_wet_layout layout;

    /// Follows the layout, and the passes that write the maps.
    void update(const sky_frame& frame, const sky_store& store) {
        jobs_.clear();
        late_.clear();
        jobs_.reserve(layout.most_jobs());
        auto draw = frame.scene.draws.begin();
        for (sky_avatar& avatar : frame.avatars) {
            const sky_view view = avatar.rain_view(store.held().texels);
            const wetness_step step = advance(avatar, frame.moment, view.anchor.z);
            if (avatar.wet_parts.empty()) {
                draw += static_cast<std::ptrdiff_t>(frame.body_of(avatar).draws.size());
                continue;
            }
            for (std::size_t i = 0; i < avatar.wet_parts.size(); ++i) {
                sky_wet_part& wet = avatar.wet_parts[i];
                if (!wet.shown) {
                    miss(wet.missed, step);
                    continue;
                }
                const auto add = [&](std::vector<wetness_job>& jobs, const wetness_step& due) {
                    const glm::vec2 slant = due.sample != 0 ? view.slant : avatar.slant;
                    jobs.push_back({.first_vertex = wet.words.first,
                                    .vertex_count = wet.words.count,
                                    .first_input = draw->first_vertex,
                                    .map = view.map,
                                    .slant = {slant.x, slant.y},
                                    .transform = avatar.transform_for_wetness(view.anchor),
                                    .step = due});
                };
                if (wet.missed.due()) add(late_, std::exchange(wet.missed, {}));
                if (step.due()) add(jobs_, step);
                (draw++)->first_wetness = wet.words.first;
            }
        }
        for (const std::vector<wetness_job>* jobs : {&late_, &jobs_}) {
            if (jobs->empty()) continue;
            wetness_buffers<crowd_buffer> buffers{.jobs = layout.jobs,
                                                  .positions = frame.plan.positions,
                                                  .normals = frame.plan.normals,
                                                  .wetness = layout.words};
            // A pass that reads no map need not wait for any.
            if (std::any_of(jobs->begin(), jobs->end(), [](const auto& job) { return job.step.sample != 0; }))
                buffers.state = store[sky_buffer::state];
            frame.record.upload(layout.jobs, 0, *jobs);
            frame.record.dispatch(wetness_pass(buffers, *jobs));
        }
        frame.plan.weather.wetness = frame.record.show(layout.words);
    }

private:
    [[nodiscard]] wetness_step advance(sky_avatar& avatar, const sky_moment& moment,
                                       float anchor_height) const noexcept {
        wetness_clock& clock = avatar.water;
        if (!avatar.is_wet()) {
            clock = {};
            return {};
        }
        if (!clock.started) clock = {.microseconds = moment.last, .started = true};
        const crowd_place& place = avatar.state->place;
        wetness_weather weather{moment.weather.rain, moment.weather.snowfall, place.open_sky,
                                place.indoors,       place.teleported,        moment.thaw()};
        if (avatar.wading) {
            const float level = avatar.stance.above_origin(*place.water_level_m) - anchor_height;
            weather.water_level_m = std::clamp(level, -32.0F, 32.0F);
        }
        // An avatar that has not stirred can read its old map, whose snow comes and goes.
        const bool reads =
            avatar.drawn || avatar.loan ||
            (avatar.slot.in_use() && !avatar.stirred && (!clock.sampled || (avatar.snowy && moment.ticks())));
        // A map cannot tell a soaking from rain that it would have kept off, wherever the origin is.
        if (avatar.wading) clock.guessed = 0, clock.sampled = true;
        return advance_wetness_clock(clock, moment.now, weather, reads, rules);
    }

    /// Nothing falls on a hidden part, but it dries and thaws with the rest.
    static void miss(wetness_step& missed, const wetness_step& step) noexcept {
        missed.clear = (std::max)(missed.clear, step.clear);
        if (step.ticks == 0 || (step.wetting | step.fall | step.soak) != 0) return;
        missed.ticks = (std::min)(missed.ticks + step.ticks, max_wetness_ticks);
        missed.level_drying = step.level_drying;
        missed.steep_drying = step.steep_drying;
        missed.melt = (std::max)(missed.melt, step.melt);
        missed.under_melt = (std::max)(missed.under_melt, step.under_melt);
    }

    std::vector<wetness_job> jobs_, late_;
};

}  // namespace rigcoat::inline v1::detail
