// The game that `./run crowd` plays: who stands where, in which pose and in what weather.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <rigcoat/crowd/planner.hpp>

#include "characters/assemble.hpp"
#include "crowd/actor.hpp"
#include "gpu/render/scene.hpp"

namespace rigcoat::conformance {

struct story_options {
    assembly model{};
    std::optional<std::string> clip{};  ///< to stand in
    std::uint32_t avatars = 25;
    std::size_t max_buffer_bytes = std::size_t{1} << 31;
};

class crowd_story {
public:
    /// The first avatars have these parts, in the plans' order. The others stand in rows behind them.
    static constexpr std::size_t own = 0, bystander = 1, runner = 2, visitor = 3;

    /// The frames at which things happen.
    static constexpr int frames_per_second = 10;
    static constexpr int umbrella_opens = 12, umbrella_is_open = 19, lod_changes = 20;
    static constexpr int run_starts = 22, run_ends = 44, rain_starts = 45, weather_stops = 56, frames = 69;
    static constexpr int visitor_comes = 14, visitor_leaves = 28, visitor_returns = 38;

    static constexpr std::uint32_t width = 1280, height = 720;

    explicit crowd_story(const story_options& options);

    /// Plans a frame. Give them in order. It runs the planner's jobs first, so every run is the same.
    const crowd_plan& plan(int frame);
    /// What begins in this frame, or null.
    [[nodiscard]] const char* caption(int frame) const;
    [[nodiscard]] static crowd_weather weather(int frame);
    /// The jobs that have failed since this was last called.
    [[nodiscard]] std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }

    [[nodiscard]] const actor& star() const { return cast_.front(); }
    [[nodiscard]] const render::view& camera() const { return camera_; }
    /// The character that a draw comes from, and the number of its mesh there.
    [[nodiscard]] std::pair<const character*, std::size_t> source_of(const crowd_draw& draw) const {
        return meshes_[draw.mesh.index][draw.lod];
    }

private:
    struct stance {
        glm::vec2 place{0.0F};  ///< in map axes
        float turn = 0;
        gait how = gait::standing;
    };

    std::vector<crowd_mesh> add_meshes(const std::vector<const character*>& lods);
    [[nodiscard]] glm::vec2 home_of(std::size_t number) const;
    [[nodiscard]] stance stance_of(std::size_t number, int frame) const;
    void aim_camera();
    /// 0 out of view.
    [[nodiscard]] std::uint32_t pixels_at(const glm::vec2& place) const;

    std::deque<actor> cast_;  ///< the star, then any other version of it for the viewer's own avatar
    std::optional<character> coarse_;
    crowd_planner crowd_;
    std::vector<std::vector<std::pair<const character*, std::size_t>>>
        meshes_;  ///< by the planner's index, then by LOD
    std::vector<crowd_avatar> avatars_;
    float pace_ = 0;  ///< from one avatar to the next
    render::view camera_;
    crowd_plan plan_;
    std::vector<std::string> warnings_;
};

}  // namespace rigcoat::conformance
