#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sky/avatar.hpp"
#include "sky/schedule.hpp"
#include "sky/shelter.hpp"
#include "sky/snow.hpp"
#include "sky/snow_meshes.hpp"
#include "sky/store.hpp"
#include "sky/wetness.hpp"

namespace rigcoat::inline v1::detail {

/// Plans the weather. In fine weather, once all is dry and melted, it keeps nothing.
class crowd_sky {
public:
    /// Checks the weather's options. Nothing else is called after a failure.
    status start(const crowd_options& options, const sky_kernels& kernels) {
        const crowd_weather_options& weather = options.weather;
        if (weather.maps == 0 || weather.maps > max_shelter_slots)
            return {errc::invalid_option, "weather.maps must be from 1 to 64"};
        const result<wetness_rules> rules = make_wetness_rules(weather.wetness, weather.snow);
        if (!rules) return rules.error();
        wetness_.rules = *rules;
        snow_.rules = *make_snow_rules(weather.snow);
        kernels_ = kernels;
        return {};
    }

    static status accepts(const crowd_place& place) noexcept {
        if (place.water_level_m && !is_finite(*place.water_level_m))
            return {errc::not_finite, "water_level_m is not finite; leave it out where there is no water"};
        return is_share(place.open_sky, "open_sky must be from 0 to 1");
    }

    static status accepts(const crowd_weather& weather) noexcept {
        if (!is_finite(weather.wind)) return {errc::not_finite, "the wind is not finite"};
        if (!is_finite(weather.rain_speed_m_per_s) || weather.rain_speed_m_per_s <= 0)
            return {errc::invalid_option, "rain_speed_m_per_s must be finite and above 0"};
        if (const status s = is_share(weather.rain, "rain must be from 0 to 1"); !s) return s;
        if (const status s = is_share(weather.snowfall, "snowfall must be from 0 to 1"); !s) return s;
        return is_share(weather.thaw.value_or(0.0F), "thaw must be from 0 to 1");
    }

    /// Records the frame's weather and fills in that of `plan` and of its bodies. The plan has its vertex
    /// streams already. Returns the bytes that it holds, which are within the scene's budget.
    std::size_t plan(crowd_recorder& record, crowd_queue& queue, const crowd_scene& scene,
                     std::uint64_t microseconds, const crowd_weather& weather, crowd_plan& plan) {
        const crowd_options& options = scene.options;
        const sky_moment moment{weather, microseconds,
                                std::exchange(last_, microseconds).value_or(microseconds),
                                options.wind && weather.rain > 0, options.wetness};
        if (!options.shelter && !options.wetness) return 0;
        const bool stormy = moment.falls() || (options.wetness && has_water(scene));
        if (!stormy && !awake_) return 0;

        if (!moment.falls() || moment.now < falling_since_) falling_since_ = moment.now;
        if (!awake_) falling_since_ = (std::min)(moment.last, moment.now);
        if (options.snow) snow_.advance_open_air(moment);
        if (scene.laid_out || !awake_) follow_arrivals(scene);
        const sky_frame frame{record, scene, plan, moment, kernels_, avatars_};
        const sky_sizes format = follow_avatars(frame);
        plan_memory(frame, queue, format);

        const std::span<sky_avatar* const> mapped = schedule_.mapped();
        shelter_.draw(frame, store_, mapped);
        if (format.snow) snow_.update(frame, store_, mapped);
        sky_shelter::describe(frame, store_, mapped);
        snow_meshes_.update(frame, store_, mapped);
        if (options.wetness) wetness_.update(frame, store_);
        foresee(record);

        const auto bytes = static_cast<std::size_t>(store_.held().bytes()) + wetness_.layout.bytes();
        const auto wet = [](const sky_avatar& avatar) { return !avatar.water.dry(); };
        awake_ = stormy || bytes != 0 || format.snow || !snow_.open_air.melted() ||
                 std::any_of(avatars_.begin(), avatars_.end(), wet);
        if (!awake_) avatars_ = {}, snow_.open_air = {};
        return bytes;
    }

private:
    static status is_share(float value, const char* message) noexcept {
        if (!is_finite(value)) return {errc::not_finite, message};
        return value < 0 || value > 1 ? status{errc::invalid_option, message} : status{};
    }

    static bool has_water(const crowd_scene& scene) noexcept {
        return std::any_of(scene.avatars.begin(), scene.avatars.end(), [](const crowd_avatar_state* avatar) {
            return avatar->place.water_level_m.has_value();
        });
    }

    /// Makes `avatars_` those of the scene. Both lists ascend by index.
    void follow_arrivals(const crowd_scene& scene) {
        std::size_t at = 0, kept = 0;
        for (std::size_t i = 0; i < avatars_.size(); ++i) {
            while (at < scene.avatars.size() && scene.avatars[at]->handle.index < avatars_[i].index) ++at;
            if (at == scene.avatars.size() || scene.avatars[at]->id != avatars_[i].id) {
                schedule_.forget(avatars_[i].index);
                wetness_.layout.release(avatars_[i]);
            } else if (kept++ != i) {
                avatars_[kept - 1] = std::move(avatars_[i]);
            }
        }
        avatars_.erase(avatars_.begin() + static_cast<std::ptrdiff_t>(kept), avatars_.end());
        for (std::size_t i = 0; i < scene.avatars.size(); ++i) {
            const crowd_avatar_state& state = *scene.avatars[i];
            if (i < avatars_.size() && avatars_[i].id == state.id) continue;
            sky_avatar& avatar =
                *avatars_.emplace(avatars_.begin() + static_cast<std::ptrdiff_t>(i), state, scene.options.up);
            // One who walks into view has been out in the same weather as the others.
            if (!awake_ || state.place.teleported || state.place.indoors || state.place.open_sky < 0.5F)
                continue;
            avatar.snow = snow_.open_air;
            avatar.snow.has_position = false;
            avatar.water = {.microseconds = falling_since_, .started = true};
        }
    }

    /// Returns what decides the sizes of the maps' buffers, but for who has one.
    sky_sizes follow_avatars(const sky_frame& frame) {
        const crowd_options& options = frame.scene.options;
        const bool snows = frame.moment.weather.snowfall > 0;
        sky_sizes format{.vertices = frame.scene.vertex_capacity, .wind = frame.moment.slants};
        for (sky_avatar& avatar : avatars_) {
            avatar.follow(frame.moment, kernels_);
            avatar.snowy = options.snow && ((snows && avatar.exposed) || !avatar.snow.melted());
            format.snow = format.snow || avatar.snowy;
            format.tags = (std::max)(format.tags, avatar.tags.count());
            format.parts = (std::max)(format.parts, static_cast<std::uint32_t>(avatar.state->parts.size()));
        }
        if (std::exchange(snowed_, format.snow) && !format.snow) {
            for (sky_avatar& avatar : avatars_) avatar.snow = {};
        }
        return format;
    }

    /// Wetness is cheap and comes first, but leaves room for one small map if that takes at most half.
    void plan_memory(const sky_frame& frame, crowd_queue& queue, const sky_sizes& format) {
        const crowd_options& options = frame.scene.options;
        std::size_t budget = frame.scene.budget_bytes;
        if (options.wetness) {
            sky_sizes one = format;
            one.texels = options.shelter && (format.snow || frame.moment.falls()) ? shelter_block : 0;
            one.room = shelter_block / 8;
            one.maps = 1;
            const auto spared = static_cast<std::size_t>(one.bytes() <= budget / 2 ? one.bytes() : 0);
            wetness_.layout.lay_out(frame, queue, budget - spared);
            budget -= wetness_.layout.bytes();
        }
        if (!options.shelter) return;
        const bool redraw = format.snow != store_.held().snow || format.wind != store_.held().wind;
        sky_sizes need = schedule_.plan(frame, format, budget, redraw);
        const auto borrows = [&](const sky_avatar& avatar) {
            return sky_shelter::could_borrow(avatar, options.weather);
        };
        if (std::any_of(avatars_.begin(), avatars_.end(), borrows)) need.loans = sky_shelter::most_loans;
        const auto most_maps =
            static_cast<std::uint32_t>((std::min)(std::size_t{options.weather.maps}, avatars_.size()));
        snow_.move_maps(frame.record, store_,
                        store_.choose(need, most_maps, budget, options.max_buffer_bytes), schedule_.mapped());
    }

    /// The busiest frame draws every map, and finds them all new.
    void foresee(crowd_recorder& record) const noexcept {
        const sky_sizes& held = store_.held();
        std::size_t bytes = wetness_.layout.most_jobs() * sizeof(wetness_job);
        using b = sky_buffer;
        for (const std::size_t table : {b::maps, b::draws, b::since, b::snow_jobs, b::snow_jobs,
                                        b::snow_motions, b::snow_motions, b::mesh_jobs, b::ride_jobs})
            bytes += record.size(store_[table]);
        if (!avatars_.empty())
            bytes += record.size(store_[b::tags]) / avatars_.size() * (held.maps + held.loans);
        record.foresee(bytes, 40 + std::size_t{held.maps + held.loans} * (held.parts + 5));
    }

    sky_kernels kernels_;
    std::vector<sky_avatar> avatars_;
    sky_schedule schedule_;
    sky_store store_;
    sky_shelter shelter_;
    sky_snow snow_;
    sky_snow_meshes snow_meshes_;
    sky_wetness wetness_;
    std::optional<std::uint64_t> last_;
    std::uint64_t falling_since_ = 0;
    bool awake_ = false, snowed_ = false;
};

}  // namespace rigcoat::inline v1::detail
