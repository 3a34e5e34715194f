#pragma once

#include <cstdint>
#include <optional>

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "../shelter/frame.hpp"
#include "../shelter/map.hpp"
#include "../snow/rules.hpp"
#include "../wetness/clock.hpp"
#include "records.hpp"

// What an engine tells the planner of the weather, and what it gets back. The world is in metres.
namespace rigcoat::inline v1 {

/// How the weather behaves, and who has a shelter map.
struct crowd_weather_options {
    snow_options snow{};
    wetness_options wetness{};
    std::uint32_t maps = 16;  ///< the most avatars that have one at a time, from 1 to 64
    /// How many maps of avatars that move are drawn again in a frame, beside the viewer's own. With 0,
    /// the others' snow rides on their first map.
    std::uint32_t maps_per_frame = 4;
    std::uint32_t least_pixels = 40;   ///< a smaller avatar gets no map
    std::uint32_t large_pixels = 400;  ///< from this size its map has 256 texels a side, and not 128
};

/// The weather of one frame. The default is a fine day.
struct crowd_weather {
    float rain = 0.0F, snowfall = 0.0F;  ///< from 0 to 1
    /// How fast snow melts in the open: from 0 in a frost to 1, as fast as indoors. Left out, it is 0 while
    /// snow falls and 1 otherwise.
    std::optional<float> thaw{};
    /// The air's velocity in the world, in metres a second. It slants the rain, as an avatar's own does.
    glm::vec3 wind{0.0F};
    float rain_speed_m_per_s = 7.0F;  ///< downwards; above 0
};

/// Where an avatar is. It holds until the next `pose`.
struct crowd_place {
    glm::mat4 placement{1.0F};  ///< from avatar space to the world, with any lean and scale
    /// Its height on the screen, or 0 when it is out of view. The largest have the maps.
    std::uint32_t pixels = 1000;
    bool teleported = false;  ///< it has no motion vectors in the next frame, and loses its snow
    bool own = false;         ///< the viewer's avatar, which is first to have a map and last to lose it
    bool indoors = false;
    float open_sky = 1.0F;  ///< from 0 under the world's roofs and trees to 1 in the open
    /// The height in the world of any sea or pool that it may be in.
    std::optional<float> water_level_m{};
};

/// The buffers that draws read. Each is 0 while nothing needs it, and may change from frame to frame.
struct crowd_weather_buffers {
    crowd_buffer wetness = 0;  ///< a `vertex_wetness` for each vertex of a draw, from its `first_wetness`

    crowd_buffer state = 0, scratch = 0;  ///< of the shelter maps: a `shelter_texel` and a word a texel
    /// 16 bits for each vertex of the plan's streams, for the avatars that have a map.
    crowd_buffer tags = 0;
    crowd_buffer motions = 0;  ///< `shelter_motion`s

    crowd_buffer snow_rules = 0;                        ///< for `rigcoat_snow_depth_now`
    crowd_buffer snow_positions = 0, snow_normals = 0;  ///< three floats a vertex
    crowd_buffer snow_indices = 0;                      ///< 32 bits each
    crowd_buffer snow_draws = 0;  ///< `snow_mesh_draw`s, each of which starts with an indexed indirect draw
};

/// The `first_wetness` of a draw that is dry.
inline constexpr std::uint32_t no_wetness = ~0U;

/// Where one avatar's weather lies in those buffers. Without a map, it all has its default.
struct crowd_body_weather {
    /// Seen from above, for snow, drops and the ground. Its size is 0 if the avatar has none.
    shelter_map map{0, {0, 0}};
    /// Seen along the rain, with the `slant` to query it with. It is `map` while the rain falls straight.
    shelter_map rain_map{0, {0, 0}};
    glm::vec2 slant{0.0F};
    /// From the world to the space of both maps, which is upright and in metres however the avatar is placed.
    shelter_frame frame{};
    /// How its tags have moved since the maps were drawn. The count is 0 if they have not.
    std::uint32_t first_motion = 0, motion_count = 0;

    /// Its snow's meshes in `snow_draws`: none, or the top layer's and the buried layer's.
    std::uint32_t first_snow_draw = 0, snow_draw_count = 0;
    /// No mesh takes more, to size an acceleration structure.
    std::uint32_t most_snow_vertices = 0, most_snow_indices = 0;
    glm::mat4 snow_placement{1.0F};  ///< from their vertices to the world; it only turns and moves

    /// The avatar is over 20 m wide or 8 m tall, so its map leaves part of it out. Is the placement in
    /// metres?
    bool clipped = false;

    [[nodiscard]] constexpr bool has_map() const noexcept { return map.grid.size != 0; }
};

}  // namespace rigcoat::inline v1
