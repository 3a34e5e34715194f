#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "../../../shelter/query.hpp"
#include "../../../shelter/slot.hpp"
#include "../../../snow/clock.hpp"
#include "../../../wetness/clock.hpp"
#include "../../../wetness/mesh.hpp"
#include "../../inputs.hpp"
#include "../recorder.hpp"
#include "../state.hpp"
#include "space.hpp"
#include "tags.hpp"

namespace rigcoat::inline v1::detail {

/// One frame's bodies, whose skinning and weld have been recorded.
struct crowd_scene {
    const crowd_options& options;
    std::span<crowd_mesh_state* const> meshes;
    std::span<crowd_avatar_state* const> avatars;  ///< in the order of the plan's `bodies`
    std::span<crowd_draw> draws;    ///< those bodies', in turn: one for each part that is `shown()`
    bool laid_out;                  ///< a mesh or an avatar has come, gone or `changed`
    std::uint32_t vertex_capacity;  ///< of the vertex streams; a multiple of 4
    std::size_t budget_bytes;       ///< what the bodies have left; all bits set without a budget
};

/// The weather and the time of one frame.
struct sky_moment {
    const crowd_weather& weather;
    std::uint64_t now = 0, last = 0;  ///< in microseconds: this plan's, and the one's before
    bool slants = false;              ///< rain falls, and the wind is not left out
    bool soaks = false;               ///< wetness is not left out

    [[nodiscard]] bool falls() const noexcept { return weather.rain > 0 || weather.snowfall > 0; }
    [[nodiscard]] float thaw() const noexcept {
        return weather.thaw.value_or(weather.snowfall > 0 ? 0.0F : 1.0F);
    }
    [[nodiscard]] bool ticks() const noexcept {
        return now / snow_tick_microseconds != last / snow_tick_microseconds;
    }
};

/// A part's words in the wetness buffer.
struct sky_wet_part {
    std::uint64_t id = 0;
    crowd_range words{};
    std::uint32_t lod = 0;  ///< which they are for: the last that it showed
    bool shown = false;
    wetness_step missed{};  ///< the drying since it was hidden
};

/// A map as the rain sees it, and the anchor of its space.
struct sky_view {
    shelter_map map{0, {0, 0}};
    glm::vec2 slant{0.0F};
    glm::vec3 anchor{0.0F};
};

/// What the weather keeps of one avatar, for as long as there is any.
class sky_avatar {
public:
    sky_avatar(const crowd_avatar_state& avatar, up_axis up)
        : state(&avatar), id(avatar.id), index(avatar.handle.index), stance(up), swings(avatar) {}

    const crowd_avatar_state* state;
    std::uint64_t id;
    std::uint32_t index;  ///< its handle's, by which the scheduler knows it
    sky_stance stance;
    sky_tags tags;
    sky_swings swings;

    // In this frame.
    glm::vec3 position{0.0F};  ///< of its trunk in the world, but for the jumps that are no move
    glm::vec2 slant{0.0F};
    bool exposed = false;  ///< rain or snow falls on it
    bool snowy = false;    ///< snow falls or lies on it
    bool wading = false;
    bool snow_changed = false;
    bool drawn = false;  ///< its map is

    // Its map. Only the slot is cleared when it loses that.
    shelter_slot slot{};
    sky_fit fit{};
    sky_footprint footprint{};
    glm::vec2 drawn_slant{0.0F};
    std::uint32_t wind_level = 0;
    bool stirred = true;  ///< it has moved in map space since the last raster
    bool redressed = true, tags_sent = false;

    static constexpr std::uint32_t longest_wait = 1U << 16;
    std::optional<sky_view> loan{};  ///< a map that it has for this frame only
    std::uint32_t waited = 0;        ///< ticks since its last

    snow_clock snow{};
    wetness_clock water{};
    std::vector<sky_wet_part> wet_parts;  ///< in the outfit's order, or empty while it has no words

    /// Takes in what has happened to it since the last frame.
    void follow(const sky_moment& moment, const sky_kernels& kernels) {
        const crowd_avatar_state& avatar = *state;
        const crowd_place& place = avatar.place;
        const bool first = std::exchange(new_, false), leans = stance.follow(place.placement);
        if (leans) wetness_transform_.reset();
        if (avatar.changed) size_ = 0;
        if (leans || avatar.posed || avatar.morphed || avatar.changed) stirred = true, bounds_.reset();
        morphed_ = morphed_ || avatar.morphed;

        glm::vec3 trunk = trunk_in_world();
        if (first || avatar.redrawn) {
            tags.dress(avatar);
            redressed = true;
            tags_sent = morphed_ = false;
            footprint = {};
            waited = longest_wait;
            const glm::vec3 old = std::exchange(trunk, trunk_in_world());
            jumps_ += first ? glm::vec3(0.0F) : old - trunk;
        }
        if (place.teleported || !is_finite(jumps_)) jumps_ = glm::vec3(0.0F);
        if (avatar.cut && !first && !place.teleported) jumps_ = position - trunk;
        position = trunk + jumps_;

        exposed = moment.falls() && !place.indoors && place.open_sky > 0;
        loan.reset();
        follow_rain(moment, first || place.teleported);
        if (!moment.soaks || !place.water_level_m || tags.count() == 0) {
            wading = false;
        } else if (first || moment.ticks()) {
            wading = reaches(*place.water_level_m, trunk, moment, kernels);
        }
    }

    [[nodiscard]] bool is_wet() const noexcept { return exposed || wading || !water.dry(); }

    /// Along the map's axes, from its origin. It must show something.
    const sky_box& bounds(const sky_kernels& kernels) noexcept {
        if (std::exchange(morphed_, false)) tags.follow_morphs(*state);
        if (!bounds_) {
            bounds_ = tags.bounds(kernels, state->joints, stance.to_map(glm::vec3(0.0F)));
            size_ = 2 * glm::length(bounds_->half());
        }
        return *bounds_;
    }

    [[nodiscard]] glm::mat4 to_map() const noexcept { return stance.to_map(fit.anchor); }

    const wetness_transform& transform_for_wetness(const glm::vec3& anchor) noexcept {
        if (!wetness_transform_ || anchor != wetness_anchor_) {
            wetness_anchor_ = anchor;
            wetness_transform_ = true_at_trunk(anchor, 12, [](const glm::mat4& placement) {
                return *make_wetness_transform(up_axis::z, placement);
            });
        }
        return *wetness_transform_;
    }

    [[nodiscard]] shelter_transform transform_for(const sky_view& view) const noexcept {
        return true_at_trunk(view.anchor, 16, [&view](const glm::mat4& placement) {
            return *make_shelter_transform(view.map.grid, up_axis::z, {placement, view.slant});
        });
    }

    /// The map that looks along the rain, where wind maps start at that texel.
    [[nodiscard]] sky_view rain_view(std::uint32_t first_wind_texel) const noexcept {
        if (!slot.in_use()) return loan.value_or(sky_view{slot.map, slant, wetness_anchor_});
        if (drawn_slant == glm::vec2(0.0F)) return {slot.map, drawn_slant, fit.anchor};
        return {{first_wind_texel + slot.map.first_texel, {slot.map.grid.size, wind_level}},
                drawn_slant,
                fit.anchor};
    }

private:
    /// The rounding of a transform's factors, which have `factor_bits` fraction bits, tells far from the
    /// origin. So there it is made for the trunk, and moved back by those same factors.
    template <class Make>
    [[nodiscard]] std::invoke_result_t<Make, glm::mat4> true_at_trunk(const glm::vec3& anchor,
                                                                      int factor_bits,
                                                                      Make make) const noexcept {
        glm::mat4 placement = stance.to_map(anchor);
        if (is_within(anchor, 2.0F)) return make(placement);
        const glm::vec4 trunk = tags.middle().in(state->joints), seen = placement * trunk;
        if (!is_within(glm::vec3(seen), 32.0F)) return make(placement);
        placement[3] = seen;
        auto transform = make(placement);
        for (auto& row : transform.rows) {
            const double reached = std::ldexp(glm::dot(glm::dvec3(row[0], row[1], row[2]), glm::dvec3(trunk)),
                                              transform.fraction_bits - factor_bits);
            constexpr double most = max_shelter_offset;
            row[3] = static_cast<std::int32_t>(std::lround(std::clamp(row[3] - reached, -most, most)));
        }
        return transform;
    }

    [[nodiscard]] glm::vec3 trunk_in_world() const noexcept {
        return glm::vec3(state->place.placement * tags.middle().in(state->joints));
    }

    /// The rain's slant, for a body that runs into it. Its speed is smoothed over a quarter of a second.
    void follow_rain(const sky_moment& moment, bool restart) noexcept {
        if (restart || !moment.slants || moment.now < paced_at_) {
            velocity_ = glm::vec3(0.0F);
            paced_from_ = position;
            paced_at_ = moment.now;
        } else if (moment.ticks() && moment.now > paced_at_) {
            const float seconds =
                static_cast<float>(moment.now - std::exchange(paced_at_, moment.now)) * 1e-6F;
            const glm::vec3 seen = (position - std::exchange(paced_from_, position)) / seconds;
            // A leap of over 16 m/s beyond its speed is the world's origin shifting.
            if (is_within(seen, 16.0F + glm::length(velocity_)))
                velocity_ += (seen - velocity_) * (seconds / (seconds + 0.25F));
            if (is_within(velocity_, 0x1p-10F)) velocity_ = glm::vec3(0.0F);
        }
        slant = glm::vec2(0.0F);
        if (moment.slants && exposed) {
            const glm::vec3 air = to_map_direction(stance.frame(fit.anchor), moment.weather.wind - velocity_);
            const float fall = moment.weather.rain_speed_m_per_s;
            if (!is_within(glm::vec3(air.x, air.y, 0.0F), fall / 32))
                slant = shelter_slant({air.x, air.y, -fall});
        }
        const glm::vec2 change = slant - drawn_slant;
        stirred = stirred || !is_within(glm::vec3(change, 0.0F), 1.0F / 64);
    }

    /// Over water that is further below the trunk than the body is large, the other joints are looked at only
    /// once a second, and not everyone's in the same frame.
    bool reaches(float water_level, const glm::vec3& trunk, const sky_moment& moment,
                 const sky_kernels& kernels) noexcept {
        const auto second = [this](std::uint64_t time) {
            return (time / snow_tick_microseconds + index) / 16;
        };
        const float height = to_map_axes(trunk, stance.frame(fit.anchor).up).z - water_level;
        if (size_ > 0 && height > size_ && second(moment.now) == second(moment.last)) return false;
        const sky_box& box = bounds(kernels);
        // Without a map, nothing else keeps the body within the space that wetness covers.
        if (!is_within(box.centre() - wetness_anchor_, 8.0F)) {
            wetness_anchor_ = within_reach(box.centre());
            wetness_transform_.reset();
        }
        return stance.above_origin(water_level) >= box.low.z - sky_margin_m;
    }

    std::optional<sky_box> bounds_;
    std::optional<wetness_transform> wetness_transform_;
    glm::vec3 wetness_anchor_{0.0F};
    float size_ = 0;  ///< across the last bounds, or 0 if those may be far out
    glm::vec3 jumps_{0.0F}, velocity_{0.0F}, paced_from_{0.0F};
    std::uint64_t paced_at_ = 0;
    bool new_ = true, morphed_ = false;
};

/// What each part of the weather needs to plan a frame.
struct sky_frame {
    crowd_recorder& record;
    const crowd_scene& scene;
    crowd_plan& plan;
    const sky_moment& moment;
    const sky_kernels& kernels;
    std::span<sky_avatar> avatars;  ///< in the order of the plan's `bodies`

    /// One that is in this frame, by its handle's index.
    [[nodiscard]] sky_avatar& operator[](std::uint32_t index) const noexcept {
        return *std::partition_point(avatars.begin(), avatars.end(),
                                     [index](const sky_avatar& each) { return each.index < index; });
    }

    [[nodiscard]] crowd_body& body_of(const sky_avatar& avatar) const noexcept {
        return plan.bodies[static_cast<std::size_t>(&avatar - avatars.data())];
    }
};

}  // namespace rigcoat::inline v1::detail
