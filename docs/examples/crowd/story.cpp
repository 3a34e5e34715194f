#include "story.hpp"

#include <cmath>
#include <numbers>

#include <glm/ext/matrix_transform.hpp>

#include "characters/mannequin.hpp"
#include "characters/pose.hpp"

namespace rigcoat::example {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;

/// Gives the umbrella's cloth a joint of its own, at the tip, so that scaling it folds the cloth alone.
conformance::character with_folding_umbrella() {
    conformance::character who = conformance::make_mannequin({.hat = false, .umbrella = true});
    conformance::mesh& umbrella = who.meshes.back();
    const conformance::primitive& cloth = umbrella.primitives.front();
    const glm::dvec3 tip(umbrella.positions[cloth.vertex_count - 1]);
    umbrella.skeleton.push_back(static_cast<std::uint16_t>(who.nodes.size()));
    umbrella.inverse_bind.push_back(glm::translate(glm::dmat4(1), -tip));
    who.nodes.push_back({.name = "cloth", .parent = static_cast<int>(umbrella.node), .translation = tip});
    for (std::size_t v = 0; v < cloth.vertex_count; ++v) umbrella.weights[v].joints = {1, 1, 1, 1};
    return who;
}

/// From 0 to 1, starting and stopping gently.
float progress(int frame, int first, int last) {
    return glm::smoothstep(static_cast<float>(first), static_cast<float>(last), static_cast<float>(frame));
}

avatar pose_avatar(const conformance::character& figure, const outfit& wears, const char* clip,
                   double seconds, const glm::vec3& feet, float yaw) {
    const conformance::clip& motion = find_clip(figure, clip);
    avatar who{.wears = wears, .low = {-1, 0, -1}, .high = {1, 2.4F, 1}};
    for (const glm::dmat4& joint : clip_pose(figure, motion, std::fmod(seconds, motion.seconds)))
        who.joints.emplace_back(joint);
    who.placement = glm::rotate(glm::translate(glm::mat4(1), feet), yaw, {0, 1, 0});
    who.chest = who.placement * who.joints[find_node(figure, "chest")][3];

    const conformance::render::view view = story::camera();
    const float nearness = glm::distance(view.eye, view.target) / glm::distance(view.eye, who.chest);
    who.pixels = static_cast<std::uint32_t>(story::height * 1.8F * nearness / (2 * view.half_height));
    return who;
}

}  // namespace

conformance::render::view story::camera() {
    return {.eye = {0, 3.3F, 6.6F}, .target = {0, 1.1F, 0}, .half_height = 1.65F, .reach = 8};
}

snow_options story::quick_snow() {
    return {.visible_depth_m = 0.005F,  // more than falls between rasters, which would cap a swinging leg
            .fall_rate_m_per_s = 0.02F,
            .cover_melt_rate_m_per_s = 0.012F,
            .indoor_melt_rate_m_per_s = 0.07F,
            .creep_rate_m_per_s = 0.002F,
            .slide_rate_per_s = 7.5F};
}

wetness_rules story::quick_wetness() {
    // At the snow's own pace a swinging leg would turn white and back within a stride.
    snow_options snow = quick_snow();
    snow.fall_rate_m_per_s /= 6;
    snow.cover_melt_rate_m_per_s /= 6;
    return must(
        make_wetness_rules({.wetting_per_s = 4, .level_drying_per_s = 1, .steep_drying_per_s = 2}, snow));
}

story::story(wardrobe& assets)
    : with_hat_(conformance::make_mannequin()),
      with_umbrella_(with_folding_umbrella()),
      high_lod_(assets.add(with_hat_)),
      low_lod_(assets.add(conformance::make_mannequin({.detail = 1}))),
      umbrella_(assets.add(with_umbrella_)) {
    assets.link_lods(high_lod_, low_lod_);
}

world story::at(int frame) const {
    const double seconds = static_cast<double>(frame) / frames_per_second;
    world now{.microseconds = static_cast<std::uint64_t>(frame) * 1'000'000 / frames_per_second,
              .snowing = frame < rain_starts,
              .raining = frame >= rain_starts && frame < weather_stops,
              .avatars = std::vector<avatar>(5)};

    avatar& own = now.avatars[holder];
    own = pose_avatar(with_umbrella_, umbrella_, "idle", seconds, {0.1F, 0, 0.5F}, 0.35F);
    own.own = true;
    const float rib = glm::mix(0.1F, 1.0F, progress(frame, umbrella_opens, umbrella_is_open));
    own.joints.back() = glm::scale(own.joints.back(), {rib, std::sqrt(4 - 3 * rib * rib), rib});

    // One lap round the others.
    const float lap = 2 * half_turn * progress(frame, run_starts, run_ends);
    const bool running = frame > run_starts && frame < run_ends;
    now.avatars[runner] = pose_avatar(with_hat_, high_lod_, running ? "run" : "idle", seconds + 1,
                                      2.1F * glm::vec3(-std::cos(lap), 0, std::sin(lap)), lap);

    const float away = progress(frame, walk_starts, run_ends);
    const bool walking = frame > walk_starts && frame < run_ends;
    now.avatars[walker] =
        pose_avatar(with_hat_, frame < lod_changes ? high_lod_ : low_lod_, walking ? "walk" : "idle", seconds,
                    {1.4F + 1.2F * away, 0, 0.2F - 4.5F * away}, half_turn - 0.26F);

    outfit bareheaded = high_lod_;
    bareheaded[with_hat_.meshes.size() - 1] = nullptr;
    now.avatars[bystander] = pose_avatar(with_hat_, bareheaded, "idle", 0.4, {-1.1F, 0, -0.3F}, 0.4F);
    now.avatars[bystander].resting = true;

    // Steps into the picture after the snow has lain, out of it for a second, and back.
    const float inside = progress(frame, visitor_comes, visitor_comes + 7) -
                         progress(frame, visitor_leaves - 7, visitor_leaves) +
                         progress(frame, visitor_returns, visitor_returns + 7);
    const bool leaving = frame > visitor_comes + 7 && frame < visitor_leaves;
    now.avatars[visitor] =
        pose_avatar(with_hat_, low_lod_, frame < visitor_returns + 7 ? "walk" : "idle", seconds,
                    {1.3F * inside - 4.6F, 0, -2.4F}, (leaving ? -0.5F : 0.5F) * half_turn);
    now.avatars[visitor].in_view =
        frame >= visitor_comes && (frame < visitor_leaves || frame >= visitor_returns);
    return now;
}

const char* story::caption(int frame) {
    switch (frame) {
        case 0:
            return "snow falls";
        case umbrella_opens:
            return "an umbrella opens";
        case lod_changes:
            return "the walker changes LOD";
        case run_starts:
            return "one avatar runs";
        case visitor_comes:
            return "a visitor gets a map, with the snow that it would have had";
        case visitor_leaves:
            return "the visitor leaves the view, and its map is parked";
        case visitor_returns:
            return "the visitor comes back";
        case rain_starts:
            return "the snow turns to rain";
        case weather_stops:
            return "the weather stops";
        default:
            return nullptr;
    }
}

}  // namespace rigcoat::example
