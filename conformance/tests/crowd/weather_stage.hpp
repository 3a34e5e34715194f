#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <glm/gtc/matrix_transform.hpp>

#include <rigcoat/crowd/cpu.hpp>
#include <rigcoat/crowd/planner.hpp>

#include "characters/character.hpp"
#include "system/or_throw.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {

/// The mannequin with its hat and its umbrella, at a fine LOD and a coarse one.
const character& weather_mannequin(std::size_t lod = 0);

/// One of those in the weather. All is as the test last left it.
struct bystander {
    crowd_avatar handle{};
    crowd_place place{};
    std::string clip{};        ///< or none, for the rest pose
    glm::mat4 root{1.0F};      ///< above all its joints
    glm::vec3 velocity{0.0F};  ///< of its placement
};

/// A planner whose plans run on the CPU. Every frame must keep to its limits and draw all of its snow.
class weather_stage {
public:
    explicit weather_stage(const crowd_options& options = {.up = up_axis::y});

    crowd_planner crowd;
    crowd_cpu cpu;
    crowd_plan plan;
    crowd_weather weather;
    std::map<std::string, crowd_mesh> meshes;
    std::uint64_t microseconds = 0;

    /// The body's meshes, and these.
    [[nodiscard]] std::vector<crowd_mesh> outfit(const std::vector<std::string>& extras) const;
    bystander& join(const std::vector<std::string>& extras = {}, const crowd_place& place = {});
    void leave(bystander& who);
    std::size_t run_jobs();

    /// Poses everyone and plans a frame, without running it. Returns how often those calls allocated.
    std::size_t plan_frame(double seconds);
    void frame(double seconds = 1.0 / 60);
    void play(double seconds, int frames);

    [[nodiscard]] const crowd_body& body(const bystander& who) const { return *plan.find(who.handle); }
    [[nodiscard]] const crowd_draw& drawn(const bystander& who, const std::string& mesh) const;
    [[nodiscard]] std::size_t dispatches(std::string_view prefix) const;

    /// Both layers in its map.
    [[nodiscard]] double snow_ml(const bystander& who) const;
    /// One layer's vertices in the world.
    [[nodiscard]] std::vector<glm::vec3> snow_points(const bystander& who,
                                                     snow_layer layer = snow_layer::top) const;
    /// A mesh's vertices in the world.
    [[nodiscard]] std::vector<glm::vec3> points(const bystander& who, const std::string& mesh) const;
    /// The mean over a mesh's vertices, or over those whose normals in the world are within 45 degrees of
    /// `facing`.
    [[nodiscard]] double water(const bystander& who, const std::string& mesh,
                               const glm::vec3& facing = {}) const;
    [[nodiscard]] std::vector<vertex_wetness> words(const bystander& who, const std::string& mesh) const;

private:
    std::size_t max_buffer_bytes_;
    std::deque<bystander> members_;
};

inline constexpr glm::vec3 skyward{0.0F, 1.0F, 0.0F};

inline glm::mat4 moved_by(float x, float y, float z) {
    return glm::translate(glm::mat4(1.0F), {x, y, z});
}

inline glm::mat4 turned_by(float degrees, const glm::vec3& axis) {
    return glm::rotate(glm::mat4(1.0F), glm::radians(degrees), axis);
}

inline float highest_of(const std::vector<glm::vec3>& places) {
    float top = -1e9F;
    for (const glm::vec3& point : places) top = std::max(top, point.y);
    return top;
}

}  // namespace rigcoat::conformance
