#pragma once

#include <string>
#include <vector>

#include <rigcoat/crowd/inputs.hpp>
#include <rigcoat/snow/field.hpp>

#include "characters/scenes/snow.hpp"
#include "characters/scenes/wetness.hpp"
#include "inspect/subject.hpp"

// The subject as a crowd of one, planned as an engine's would be and run on the CPU.
namespace rigcoat::conformance {

/// Where the planner has put a map. The weather's findings are in *its space*: the avatar's, from `origin`.
struct map_place {
    shelter_grid grid;
    glm::vec3 origin{0.0F};
    bool clipped = false;
};

struct weather_spell {
    double seconds = 0;
    crowd_weather weather{};
    /// A clip that loops meanwhile, up to the pose of the subject's map. If empty, it stands so all the time.
    std::string clip{};
    std::optional<float> water_level_m{};
};

/// The standing avatar after some weather.
struct weathered {
    map_place map;
    std::vector<shelter_texel> state;
    /// What the queries need of a map that is older than the pose.
    std::vector<std::uint32_t> scratch;
    std::vector<shelter_motion> since;

    /// Every mesh in turn, with a tag and a wetness for each vertex.
    posed_surface surface{};
    std::vector<std::uint16_t> tags{};
    std::vector<vertex_wetness> wetness{};
    snow_triangles top, under;
    snow_ledger ledger;
};

/// Plays each spell in turn, and gives the avatar after each. It has a 256² map during the first. Snow is
/// meshed only `with_snow`, which takes a frame for every tick. Throws for an unknown clip or a model that is
/// refused.
std::vector<weathered> play_weather(const subject& what, std::span<const weather_spell> spells,
                                    bool with_snow);

inline weathered play_weather(const subject& what, const weather_spell& spell, bool with_snow = false) {
    return std::move(play_weather(what, std::span(&spell, 1), with_snow).front());
}

/// Every mesh in turn in one pose, welded by the seams that it has at `rest`.
posed_surface play_pose(const character& who, const pose& rest, const pose& nodes, const weld_options& seams);

}  // namespace rigcoat::conformance
