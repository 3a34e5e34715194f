#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <rigcoat/shelter/schedule.hpp>

#include "characters/scenes/snow.hpp"

namespace rigcoat::conformance {

/// One avatar's part in a frame of a `snow_crowd`.
struct crowd_member {
    std::uint32_t pixels = 100;
    bool listed = true;  ///< whether the scheduler hears of it
    snow_weather weather{};
    const character* wears = nullptr;  ///< the same skeleton with other meshes, from now on
};

/// Copies of a character that loop a clip out of step at 30 Hz, and share maps for their snow as the guide
/// says.
class snow_crowd {
public:
    /// The character must outlive the crowd. Without a clip, it stands still.
    snow_crowd(const character& who, const clip* motion, std::size_t count,
               std::size_t parked_slots = default_shelter_slots);

    void advance(std::size_t frames = 1);
    /// Both layers' snow, or 0 without a map.
    [[nodiscard]] double millilitres(std::uint32_t avatar) const;
    /// Which of the clip's frames an avatar's map was drawn in.
    [[nodiscard]] std::size_t pose_of(std::uint32_t avatar) const { return kept_[avatar].pose_at_raster; }
    [[nodiscard]] std::span<const shelter_texel> texels(const shelter_map& map) const {
        return map.in(std::span(state_));
    }

    std::vector<crowd_member> members;
    shelter_schedule_options options{.bytes_per_texel = 12 + snow_bytes_per_texel};
    std::vector<shelter_slot> slots = std::vector<shelter_slot>(default_shelter_slots), parked;
    shelter_schedule plan;

private:
    struct kept {
        snow_clock clock{};
        std::size_t pose_at_raster = 0;
    };

    void move_maps();
    void rebase(const shelter_slot& slot);
    [[nodiscard]] snow_field field(const shelter_map& map);

    const character& who_;
    snow_rules rules_ = *make_snow_rules();
    std::vector<pose> poses_;
    std::vector<kept> kept_;
    std::uint64_t frame_ = 0;
    std::vector<shelter_texel> state_;
    std::vector<snow_support> support_;
    std::vector<snow_landing> landings_ = std::vector<snow_landing>(shelter_grid{}.texel_count());
    /// By character, size and pose; and by the poses before and now.
    std::map<std::tuple<const character*, std::uint32_t, std::size_t>, std::vector<std::uint32_t>> rasters_;
    std::map<std::pair<std::size_t, std::size_t>, std::vector<snow_motion>> motions_;
};

}  // namespace rigcoat::conformance
