#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "avatar.hpp"
#include "store.hpp"

namespace rigcoat::inline v1::detail {

/// Draws the maps that are due, and says how the others' avatars have moved.
class sky_shelter {
public:
    /// Enough to see the rest of a crowd of 64 more than once a second.
    static constexpr std::uint32_t most_loans = 4;

    /// An avatar without a map of its own is lent one now and then, so that its hat still keeps it dry.
    static bool could_borrow(const sky_avatar& avatar, const crowd_weather_options& options) noexcept {
        return !avatar.slot.in_use() && avatar.exposed && !avatar.wet_parts.empty() &&
               avatar.tags.count() != 0 && avatar.state->place.pixels >= (std::max)(options.least_pixels, 1U);
    }

    /// With snow, its rebase makes the upright maps' state, and notes their poses.
    void draw(const sky_frame& frame, const sky_store& store, std::span<sky_avatar* const> mapped) {
        using b = sky_buffer;
        const sky_sizes& held = store.held();
        maps_.clear();
        draws_.clear();
        maps_.reserve(std::size_t{2} * held.maps + held.loans);
        draws_.reserve(maps_.capacity() * held.parts);
        if (held.loans != 0 && frame.moment.ticks()) lend(frame, store);
        for (sky_avatar* avatar : mapped) {
            if (!avatar->drawn) continue;
            if (!held.snow) avatar->tags.draw(frame.kernels, avatar->state->joints, avatar->to_map(), {});
            avatar->stirred = avatar->redressed = false;
            avatar->drawn_slant = avatar->slant;
            if (avatar->slant == glm::vec2(0.0F)) continue;
            avatar->wind_level = wind_level(*avatar, avatar->fit, frame.kernels);
            list(frame, store, *avatar, avatar->rain_view(held.texels));
        }
        const std::size_t snowless = maps_.size();
        for (sky_avatar* avatar : mapped) {
            if (avatar->drawn)
                list(frame, store, *avatar, {.map = avatar->slot.map, .anchor = avatar->fit.anchor});
        }
        if (maps_.empty()) return;

        crowd_recorder& record = frame.record;
        plan_shelter_draws(draws_);
        record.upload(store[b::maps], 0, maps_);
        record.upload(store[b::draws], 0, draws_);
        for (const shelter_map& map : maps_)
            record.clear(store[b::scratch], std::size_t{4} * map.first_texel,
                         std::size_t{4} * map.grid.texel_count());
        const shelter_buffers<crowd_buffer> buffers{.maps = store[b::maps],
                                                    .draws = store[b::draws],
                                                    .positions = frame.plan.positions,
                                                    .indices = frame.plan.indices,
                                                    .tags = store[b::tags],
                                                    .scratch = store[b::scratch],
                                                    .state = store[b::state]};
        record.dispatch(shelter_raster_pass(buffers, draws_));
        record.dispatch(
            shelter_resolve_pass(buffers, std::span(maps_).first(held.snow ? snowless : maps_.size())));
    }

    /// Fills in the bodies' maps, and sends the motions.
    static void describe(const sky_frame& frame, const sky_store& store,
                         std::span<sky_avatar* const> mapped) {
        if (mapped.empty()) return;
        crowd_recorder& record = frame.record;
        std::uint32_t count = 0;
        for (const sky_avatar* avatar : mapped) count += avatar->stirred ? avatar->tags.count() : 0;
        const auto motions = record.upload<shelter_motion>(store[sky_buffer::since], 0, count);
        count = 0;
        for (const sky_avatar* avatar : mapped) {
            crowd_body_weather& out = frame.body_of(*avatar).weather;
            out.map = avatar->slot.map;
            out.rain_map = avatar->rain_view(store.held().texels).map;
            out.slant = avatar->drawn_slant;
            out.frame = avatar->stance.frame(avatar->fit.anchor);
            out.clipped = avatar->fit.coverage.clipped;
            if (!avatar->stirred) continue;
            out.first_motion = count;
            out.motion_count = avatar->tags.count();
            avatar->tags.since(frame.kernels, avatar->state->joints, avatar->to_map(),
                               motions.subspan(count, out.motion_count));
            count += out.motion_count;
        }
        crowd_weather_buffers& shown = frame.plan.weather;
        shown.state = record.show(store[sky_buffer::state]);
        shown.scratch = record.show(store[sky_buffer::scratch]);
        shown.tags = record.show(store[sky_buffer::tags]);
        shown.motions = record.show(store[sky_buffer::since]);
    }

private:
    /// Those go first who have waited longest, by their size on the screen.
    void lend(const sky_frame& frame, const sky_store& store) {
        std::array<std::pair<std::uint64_t, sky_avatar*>, most_loans> best{};
        for (sky_avatar& avatar : frame.avatars) {
            if (!could_borrow(avatar, frame.scene.options.weather) ||
                (!avatar.stirred && avatar.water.sampled))
                continue;
            avatar.waited = (std::min)(avatar.waited + 1, sky_avatar::longest_wait);
            std::pair claim(std::uint64_t{avatar.waited} * avatar.state->place.pixels, &avatar);
            for (auto& place : best) {
                if (claim.first > place.first) std::swap(claim, place);
            }
        }
        for (std::uint32_t i = 0; i < store.held().loans && best[i].second != nullptr; ++i) {
            sky_avatar& avatar = *best[i].second;
            const sky_fit fit = sky_fit{}.next(avatar.bounds(frame.kernels));
            const shelter_grid grid{128, wind_level(avatar, fit, frame.kernels)};
            avatar.loan = sky_view{
                {store.held().first_lent_texel() + i * shelter_block, grid}, avatar.slant, fit.anchor};
            avatar.drawn_slant = avatar.slant;
            avatar.stirred = false;
            avatar.waited = 0;
            list(frame, store, avatar, *avatar.loan);
        }
    }

    /// The least level that holds the body as the rain sees it.
    static std::uint32_t wind_level(const sky_avatar& avatar, const sky_fit& fit,
                                    const sky_kernels& kernels) noexcept {
        const sky_box& box = fit.box;
        const float lever = (std::max)(std::abs(box.low.z - 1), std::abs(box.high.z - 1));
        const glm::vec3 spread(lever * std::abs(avatar.slant.x), lever * std::abs(avatar.slant.y), 0.0F);
        const std::uint32_t enough = sky_coverage({box.low - spread, box.high + spread}).level;
        if (enough % 4 == 0) return enough;
        // Heads and feet are narrower than the bounds.
        glm::mat4 shear(1.0F);
        shear[2] = glm::vec4(avatar.slant, 1.0F, 0.0F);
        shear[3] = glm::vec4(-avatar.slant, 0.0F, 1.0F);
        return sky_coverage(avatar.tags.bounds(kernels, avatar.state->joints,
                                               shear * avatar.stance.to_map(fit.anchor)))
            .level;
    }

    void list(const sky_frame& frame, const sky_store& store, sky_avatar& avatar, const sky_view& view) {
        if (!std::exchange(avatar.tags_sent, true))
            avatar.tags.upload(frame.record, store[sky_buffer::tags], *avatar.state);
        const shelter_transform transform = avatar.transform_for(view);
        for (const crowd_part& part : avatar.state->parts) {
            if (!part.shown()) continue;
            const crowd_range indices = part.mesh->lods[part.lod].indices;
            draws_.push_back({.first_index = indices.first,
                              .triangle_count = indices.count / 3,
                              .first_vertex = part.vertices.first,
                              .map = static_cast<std::uint32_t>(maps_.size()),
                              .transform = transform});
        }
        maps_.push_back(view.map);
    }

    std::vector<shelter_map> maps_;  ///< those that hold no snow first
    std::vector<shelter_draw> draws_;
};

}  // namespace rigcoat::inline v1::detail
