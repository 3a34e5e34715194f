#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "../../../shelter/schedule.hpp"
#include "avatar.hpp"
#include "store.hpp"

namespace rigcoat::inline v1::detail {

/// Decides who has a map and whose is drawn, within a budget. The snow meshes' room depends on who is chosen,
/// so the scheduler is tried with fewer and fewer blocks until all that it leads to fits.
class sky_schedule {
public:
    /// The avatars that have a map, by their slots.
    [[nodiscard]] std::span<sky_avatar* const> mapped() const noexcept { return mapped_; }

    /// Leaves nothing for the next avatar with this index.
    void forget(std::uint32_t index) noexcept {
        for (std::vector<shelter_slot>* list : {&now_.slots, &now_.parked}) {
            for (shelter_slot& slot : *list) {
                if (slot.avatar == index) slot = {};
            }
        }
    }

    /// Sets each avatar's `slot`, `drawn` and `fit`. `need` comes without its texels, room and maps, and is
    /// returned with them. With `redraw` every map is drawn.
    sky_sizes plan(const sky_frame& frame, sky_sizes need, std::size_t budget, bool redraw) {
        const crowd_weather_options& options = frame.scene.options.weather;
        const bool wanted = list_candidates(frame);
        now_.slots.resize(options.maps);
        now_.parked.resize(options.maps);
        fits_.resize(options.maps);
        mapped_.reserve(options.maps);

        // The limit is raised now and then, in case a smaller avatar has taken a larger one's place.
        const std::uint32_t most = 4 * options.maps;
        const sky_sizes format = need;
        if (budget > budget_ || format != format_) blocks_ = most;
        if (++frames_ % 16 == 0) blocks_ = (std::min)(blocks_ + 1, most);
        budget_ = budget;
        format_ = format;
        for (;; blocks_ = need.texels / shelter_block - 1) {
            attempt(frame, wanted, redraw, need);
            if (need.fits(budget, frame.scene.options.max_buffer_bytes)) break;
        }
        std::swap(now_, trial_);

        for (sky_avatar& avatar : frame.avatars) {
            avatar.tags_sent = avatar.tags_sent && need.texels != 0;
            avatar.slot = {};
            avatar.drawn = false;
        }
        mapped_.clear();
        for (std::size_t i = 0; i < now_.slots.size(); ++i) {
            if (!now_.slots[i].in_use()) continue;
            sky_avatar& avatar = *mapped_.emplace_back(&frame[now_.slots[i].avatar]);
            avatar.slot = now_.slots[i];
            avatar.drawn = fits_[i].has_value();
            if (avatar.drawn) avatar.fit = *fits_[i];
        }
        return need;
    }

private:
    struct lists {
        std::vector<shelter_slot> slots, parked;
    };

    /// Returns whether anyone needs a map, in view or not.
    bool list_candidates(const sky_frame& frame) {
        candidates_.clear();
        candidates_.reserve(frame.avatars.size());
        bool wanted = false;
        const bool takes_turns = frame.scene.options.weather.maps_per_frame != 0;
        for (const sky_avatar& avatar : frame.avatars) {
            const crowd_place& place = avatar.state->place;
            if (!avatar.exposed && !avatar.snowy) continue;
            wanted = true;
            if ((place.pixels != 0 || place.own) && avatar.tags.count() != 0)
                candidates_.push_back({avatar.index, place.pixels, avatar.fit.coverage.level, place.own,
                                       !avatar.stirred || (!takes_turns && !place.own)});
        }
        return wanted;
    }

    void attempt(const sky_frame& frame, bool wanted, bool redraw, sky_sizes& need) {
        const crowd_weather_options& options = frame.scene.options.weather;
        trial_ = now_;
        // A map whose avatar has not stirred is right as it is.
        const shelter_schedule made =
            *schedule_shelter(trial_.slots, candidates_,
                              {.weather = wanted,
                               .budget_bytes = blocks_ * shelter_block,
                               .bytes_per_texel = 1,
                               .least_pixels = options.least_pixels,
                               .large_pixels = options.large_pixels,
                               .maps_per_frame = (std::max)(options.maps_per_frame, 1U),
                               .resting_frames = ~0U},
                              trial_.parked);
        need.texels = made.texels;
        need.maps = made.maps;
        need.room = 0;
        for (std::size_t i = 0; i < trial_.slots.size(); ++i) {
            shelter_slot& slot = trial_.slots[i];
            if (!slot.in_use()) continue;
            sky_avatar& avatar = frame[slot.avatar];
            fits_[i].reset();
            if (redraw || avatar.redressed || slot.map != avatar.slot.map || (slot.due() && avatar.stirred)) {
                // The level plays no part in the scheduler's choices, so it can wait for the pose.
                fits_[i] = avatar.fit.next(avatar.bounds(frame.kernels));
                slot.map.grid.level = fits_[i]->coverage.level;
                slot.age = 0;
                avatar.footprint.cover(fits_[i]->box);
            }
            if (avatar.snowy) need.room += avatar.footprint.texels(slot.map.grid);
        }
    }

    lists now_, trial_;
    std::vector<shelter_candidate> candidates_;
    std::vector<std::optional<sky_fit>> fits_;  ///< by slot, for the maps that are to be drawn
    std::vector<sky_avatar*> mapped_;
    sky_sizes format_;
    std::size_t budget_ = 0;
    std::uint32_t blocks_ = 0, frames_ = 0;
};

}  // namespace rigcoat::inline v1::detail
