#include "characters/scenes/snow_crowd.hpp"

#include <algorithm>
#include <cmath>

#include "system/or_throw.hpp"

namespace rigcoat::conformance {

snow_crowd::snow_crowd(const character& who, const clip* motion, std::size_t count, std::size_t parked_slots)
    : members(count), parked(parked_slots), who_(who), kept_(count) {
    const long poses = motion != nullptr ? std::lround(30 * motion->seconds) : 0;
    for (long k = 0; k < poses; ++k)
        poses_.push_back(
            clip_pose(who, *motion, motion->seconds * static_cast<double>(k) / static_cast<double>(poses)));
    if (poses_.empty()) poses_.push_back(node_pose(who));
}

void snow_crowd::advance(std::size_t frames) {
    for (const std::uint64_t end = frame_ + frames; frame_ < end; ++frame_) {
        std::vector<shelter_candidate> nearby;
        for (std::uint32_t id = 0; id < members.size(); ++id) {
            if (members[id].listed) nearby.push_back({.avatar = id, .pixels = members[id].pixels});
        }
        plan = value_or_throw(schedule_shelter(slots, nearby, options, parked));
        move_maps();
        for (std::uint32_t id = 0; id < members.size(); ++id) {
            const shelter_slot slot = find_shelter_slot(slots, id);
            const snow_step step = advance_snow_clock(kept_[id].clock, frame_ * 1'000'000 / 30,
                                                      members[id].weather, rules_, slot);
            if (slot.due()) rebase(slot);
            if (step.due()) value_or_throw(tick_snow(field(slot.map), step, rules_));
        }
    }
}

double snow_crowd::millilitres(std::uint32_t avatar) const {
    const shelter_slot slot = find_shelter_slot(slots, avatar);
    return slot.in_use()
               ? static_cast<double>(snow_volume(slot.map.grid, texels(slot.map))) * snow_volume_unit_ml
               : 0;
}

void snow_crowd::move_maps() {
    std::vector<std::pair<shelter_map, snow_store>> moving;
    for (const shelter_slot& slot : slots) {
        if (!slot.moved()) continue;
        const snow_field old = field(slot.previous);
        moving.emplace_back(slot.map, snow_store{old.grid,
                                                 {old.texels.begin(), old.texels.end()},
                                                 {old.support.begin(), old.support.end()}});
    }
    // Shrinking as soon as the plan allows shows up a plan that forgets a map.
    state_.resize(plan.texels);
    support_.resize(plan.texels);
    for (auto& [map, old] : moving) value_or_throw(resample_snow(field(map), old.field(), rules_));
    for (const shelter_slot& slot : slots) {
        if (!slot.fresh()) continue;
        std::ranges::fill(field(slot.map).texels, shelter_texel{});
        std::ranges::fill(field(slot.map).support, snow_support{});
    }
}

void snow_crowd::rebase(const shelter_slot& slot) {
    const std::size_t now = (frame_ + std::uint64_t{7} * slot.avatar) % poses_.size();
    const std::size_t before = std::exchange(kept_[slot.avatar].pose_at_raster, now);
    const character* const wears = members[slot.avatar].wears != nullptr ? members[slot.avatar].wears : &who_;
    std::vector<std::uint32_t>& raster = rasters_[{wears, slot.map.grid.size, now}];
    if (raster.empty()) raster = make_snow_scene(*wears, slot.map.grid, poses_[now], poses_[now]).raster;
    std::vector<snow_motion>& motions = motions_[{before, now}];
    if (motions.empty()) motions = snow_motions(who_, poses_[before], poses_[now]);
    value_or_throw(rebase_snow(field(slot.map), landings_, raster, motions, rules_));
}

snow_field snow_crowd::field(const shelter_map& map) {
    return {map.grid, map.in(std::span(state_)), map.in(std::span(support_))};
}

}  // namespace rigcoat::conformance
