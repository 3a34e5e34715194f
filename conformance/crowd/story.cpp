#include "crowd/story.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/ext/matrix_transform.hpp>

#include "characters/scenes/crowd.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;
constexpr float aspect = float{crowd_story::width} / float{crowd_story::height};
constexpr float lap_depth = 0.6F;  ///< how far in front of the others the runner passes, in paces
/// Only the front row has large maps, and the back rows wear the coarse LOD.
constexpr std::uint32_t large_pixels = 270, fine_pixels = 200;

/// Gives the umbrella's cloth a joint of its own, at the tip, so that scaling it folds the cloth alone.
character with_folding_umbrella() {
    character who = make_mannequin({.hat = false, .umbrella = true});
    mesh& umbrella = who.meshes.back();
    const primitive& cloth = umbrella.primitives.front();
    const glm::dvec3 tip(umbrella.positions[cloth.vertex_count - 1]);
    umbrella.skeleton.push_back(static_cast<std::uint16_t>(who.nodes.size()));
    umbrella.inverse_bind.push_back(glm::translate(glm::dmat4(1), -tip));
    who.nodes.push_back({.name = "cloth", .parent = static_cast<int>(umbrella.node), .translation = tip});
    for (std::size_t v = 0; v < cloth.vertex_count; ++v) umbrella.weights[v].joints = {1, 1, 1, 1};
    return who;
}

std::deque<actor> cast_for(const story_options& options) {
    const assembly& model = options.model;
    std::deque<actor> cast;
    cast.emplace_back(assemble(model), options.clip);
    if (model.files.empty() && model.props.empty() && model.hidden.empty() && model.scale == 1 &&
        cast[0].who().up == up_axis::y)
        cast.emplace_back(with_folding_umbrella(), options.clip);
    return cast;
}

/// Snow that lies and melts in seconds, and water that dries in one, where the defaults take minutes.
crowd_weather_options quick_weather() {
    return {.snow = {.visible_depth_m =
                         0.005F,  // more than falls between rasters, which would cap a swinging leg
                     .fall_rate_m_per_s = 0.02F,
                     .cover_melt_rate_m_per_s = 0.012F,
                     .indoor_melt_rate_m_per_s = 0.07F,
                     .creep_rate_m_per_s = 0.002F,
                     .slide_rate_per_s = 7.5F},
            .wetness = {.wetting_per_s = 4, .level_drying_per_s = 1, .steep_drying_per_s = 2},
            .large_pixels = large_pixels};
}

/// From 0 to 1, starting and stopping gently.
float progress(int frame, int first, int last) {
    return glm::smoothstep(static_cast<float>(first), static_cast<float>(last), static_cast<float>(frame));
}

/// From -1 to 1, and unlike its neighbours.
float scatter(std::size_t number, std::size_t kind) {
    return static_cast<float>((number * (37 + 24 * kind) + 11 * kind) % 101) / 50 - 1;
}

}  // namespace

crowd_story::crowd_story(const story_options& options)
    : cast_(cast_for(options)),
      crowd_(value_or_throw(make_crowd_planner({.up = star().who().up,
                                                .tangents = false,
                                                .motion_vectors = false,
                                                .max_buffer_bytes = options.max_buffer_bytes,
                                                .weather = quick_weather()}))) {
    std::vector lods{&star().who()};
    if (assembly plan = options.model; plan.files.empty()) {
        plan.built_in.detail = 1;
        lods.push_back(&coarse_.emplace(assemble(plan)));
    }
    const std::vector<crowd_mesh> outfit = add_meshes(lods);
    const std::vector<crowd_mesh> own_outfit = cast_.size() > 1 ? add_meshes({&cast_.back().who()}) : outfit;
    for (std::size_t n = 0; n < options.avatars; ++n) {
        const auto added = n == own ? crowd_.add_avatar(cast_.back().rest_joints(), own_outfit)
                                    : crowd_.add_avatar(star().rest_joints(), outfit);
        avatars_.push_back(
            value_or_throw(added, "--avatars: only " + std::to_string(n) + " could be added: "));
    }
    const glm::vec3 size = star().size();
    pace_ = std::max({0.7F * size.z, 1.1F * size.x, 0.9F * size.y});
    aim_camera();
}

std::vector<crowd_mesh> crowd_story::add_meshes(const std::vector<const character*>& lods) {
    std::vector<crowd_mesh> outfit;
    for (std::size_t m = 0; m < lods[0]->meshes.size(); ++m) {
        std::deque<crowd_mesh_source> sources;
        std::vector<crowd_mesh_input> inputs;
        meshes_.emplace_back();
        for (const character* who : lods) {
            const mesh& part = who->meshes[m];
            meshes_.back().emplace_back(who, m);
            inputs.push_back(sources.emplace_back(*who, part).input());
            // The folding umbrella is an attachment on two joints.
            if (!part.skinned && part.skeleton.size() > 1) {
                inputs.back().vertices = part.input();
                inputs.back().weld = false;
            }
        }
        outfit.push_back(value_or_throw(crowd_.add_mesh(inputs), "mesh " + lods[0]->meshes[m].name + ": "));
    }
    return outfit;
}

/// Each row is two longer than the last, as the view widens.
glm::vec2 crowd_story::home_of(std::size_t number) const {
    constexpr std::array<std::array<float, 2>, 4> parts{
        {{0.5F, 0}, {-0.5F, 0.1F}, {-1.5F, 0.9F - lap_depth}, {2.2F, 0.7F}}};
    if (number < parts.size()) return pace_ * glm::vec2(parts[number][0], parts[number][1]);
    std::size_t first = parts.size(), row = 0;
    for (; number >= first + 5 + 2 * row; ++row) first += 5 + 2 * row;
    const std::size_t length = std::min(5 + 2 * row, avatars_.size() - first);
    const glm::vec2 place(static_cast<float>(number - first) - static_cast<float>(length - 1) / 2,
                          1.9F + 1.4F * static_cast<float>(row));
    return pace_ * (place + glm::vec2(0.12F * scatter(number, 0), 0.2F * scatter(number, 1)));
}

crowd_story::stance crowd_story::stance_of(std::size_t number, int frame) const {
    if (number == runner) {
        // One lap round the first two.
        const float lap = 2 * half_turn * progress(frame, run_starts, run_ends);
        return {-pace_ * glm::vec2(1.5F * std::cos(lap), 0.9F * std::sin(lap) - (0.9F - lap_depth)), lap,
                frame > run_starts && frame < run_ends ? gait::running : gait::standing};
    }
    if (number == visitor) {
        // Steps into the picture after the snow has lain, out of it for a second, and back.
        const float inside = progress(frame, visitor_comes, visitor_comes + 7) -
                             progress(frame, visitor_leaves - 7, visitor_leaves) +
                             progress(frame, visitor_returns, visitor_returns + 7);
        glm::vec2 outside = home_of(number);
        while (pixels_at(outside) != 0) outside.x += 0.05F * pace_;
        if (frame >= visitor_returns + 7) return {home_of(number), -0.25F * half_turn};
        const bool leaving = frame > visitor_comes + 7 && frame < visitor_leaves;
        return {outside + inside * (home_of(number) - outside), (leaving ? 0.5F : -0.5F) * half_turn,
                gait::walking};
    }
    // An animal is long from nose to tail, and is better seen from the side.
    const float aside = star().size().y > 1.5F * star().size().x ? 0.8F : 0.3F;
    return {home_of(number), aside + (number > visitor ? 0.5F * scatter(number, 2) : 0)};
}

/// Looks down from the front, and closes in until everyone's home fills the picture.
void crowd_story::aim_camera() {
    const up_axis up = star().who().up;
    const glm::vec3 size = glm::max(star().size(), cast_.back().size());
    const float radius = std::max(size.x, size.y) / 2;
    std::vector<glm::vec3> corners;
    for (std::size_t n = 0; n < avatars_.size(); ++n) {
        for (int k = 0; k < 4; ++k)
            corners.push_back(
                from_map_axes({home_of(n) + glm::vec2(k % 2 == 0 ? -radius : radius, k < 2 ? -radius : 0),
                               k < 2 ? 0 : size.z},
                              up));
    }
    if (avatars_.size() > runner)
        corners.push_back(from_map_axes({0, -lap_depth * pace_ - radius / 4, 0}, up));
    glm::vec3 target(0);
    float reach = 0;
    for (const glm::vec3& corner : corners) target += corner / static_cast<float>(corners.size());
    for (const glm::vec3& corner : corners) reach = std::max(reach, glm::distance(corner, target));

    const glm::vec3 back = from_map_axes(glm::normalize(glm::vec3(0, -1, 0.42F)), up);
    float half_height = 2 * reach;
    for (int step = 0; step < 60; ++step) {
        camera_ = {target + 3.6F * half_height * back, target, half_height, 4 * reach, up};
        const glm::mat4 to_clip = render::clip_from_world(camera_, aspect);
        glm::vec2 low(1e9F), high(-1e9F);
        for (const glm::vec3& corner : corners) {
            const glm::vec4 clip = to_clip * glm::vec4(corner, 1);
            low = glm::min(low, glm::vec2(clip) / clip.w);
            high = glm::max(high, glm::vec2(clip) / clip.w);
        }
        // Small steps, since what is near the camera moves much more than the target.
        const glm::vec2 off = 0.1F * half_height * (low + high);
        const glm::vec3 right = from_map_axes({1, 0, 0}, up);
        target += right * off.x * aspect - glm::cross(back, right) * off.y;
        half_height *= std::pow(std::max(high.x - low.x, high.y - low.y) / 1.86F, 0.2F);
    }
}

std::uint32_t crowd_story::pixels_at(const glm::vec2& place) const {
    const glm::vec3 size = star().size();
    const float longest = std::max({size.x, size.y, size.z});
    const glm::vec4 clip = render::clip_from_world(camera_, aspect) *
                           glm::vec4(from_map_axes({place, size.z / 2}, camera_.up), 1);
    const float per_metre = glm::distance(camera_.eye, camera_.target) / (camera_.half_height * clip.w);
    if (std::abs(clip.x / clip.w) > 1 + 0.5F * longest * per_metre / aspect) return 0;
    return std::max(static_cast<std::uint32_t>(longest * per_metre * height / 2), 1U);
}

crowd_weather crowd_story::weather(int frame) {
    return {.rain = frame >= rain_starts && frame < weather_stops ? 1.0F : 0.0F,
            .snowfall = frame < rain_starts ? 1.0F : 0.0F};
}

const crowd_plan& crowd_story::plan(int frame) {
    const double seconds = static_cast<double>(frame) / frames_per_second;
    for (std::size_t n = 0; n < avatars_.size(); ++n) {
        const actor& player = n == own ? cast_.back() : star();
        const stance now = stance_of(n, frame);
        const double own_time = n == bystander ? 0.4 : seconds + 0.73 * static_cast<double>(n);
        std::vector<glm::mat4> joints = player.joints(now.how, own_time);
        if (&player != &star()) {
            const float rib = glm::mix(0.1F, 1.0F, progress(frame, umbrella_opens, umbrella_is_open));
            joints.back() = glm::scale(joints.back(), {rib, std::sqrt(4 - 3 * rib * rib), rib});
        }
        const std::uint32_t pixels = pixels_at(now.place);
        const bool coarse =
            n > visitor ? pixels < fine_pixels : n == visitor || (n == bystander && frame >= lod_changes);
        throw_if_failed(crowd_.set_lod(avatars_[n], coarse ? 1 : 0));
        throw_if_failed(
            crowd_.pose(
                avatars_[n], joints,
                {.placement = player.placement(now.place, now.turn), .pixels = pixels, .own = n == own}),
            player.who().name + ": ");
    }
    while (const crowd_job job = crowd_.take_job()) {
        if (const status done = job.run(); !done) warnings_.emplace_back(done.message);
    }
    throw_if_failed(crowd_.plan(plan_, static_cast<std::uint64_t>(frame) * 1'000'000 / frames_per_second,
                                weather(frame)));
    return plan_;
}

const char* crowd_story::caption(int frame) const {
    const std::size_t count = avatars_.size();
    const struct {
        int frame;
        bool happens;
        const char* text;
    } beats[] = {
        {0, true, "snow falls"},
        {umbrella_opens, cast_.size() > 1, "an umbrella opens"},
        {lod_changes, coarse_ && count > bystander, "one avatar changes LOD"},
        {run_starts, count > runner, "one avatar runs"},
        {visitor_comes + 1, count > visitor, "a visitor comes, with the snow that it would have had"},
        {visitor_leaves, count > visitor, "the visitor leaves the view"},
        {visitor_returns + 1, count > visitor, "the visitor comes back"},
        {rain_starts, true, "the snow turns to rain"},
        {weather_stops, true, "the weather stops"},
    };
    for (const auto& beat : beats) {
        if (beat.frame == frame && beat.happens) return beat.text;
    }
    return nullptr;
}

}  // namespace rigcoat::conformance
