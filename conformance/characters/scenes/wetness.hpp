#pragma once

#include <cstdint>
#include <vector>

#include <rigcoat/wetness.hpp>

#include "characters/scenes/shelter.hpp"

// Feeds a character to the library's wetness as an engine would, for the report, the tests and the
// benchmarks.
namespace rigcoat::conformance {

/// Posed casters with their normals: the file's own, or their triangles' where it has none.
struct posed_surface : posed_casters {
    std::vector<glm::vec3> normals;
};

posed_surface pose_surface(const character& who, const pose& nodes);

/// The state of a surface's map, without snow.
std::vector<shelter_texel> bare_map(const posed_casters& surface, shelter_grid grid, up_axis up,
                                    const glm::vec2& slant = glm::vec2(0));

/// One avatar's wetness with its clock, in the order of `pose_casters`.
class wet_avatar {
public:
    explicit wet_avatar(up_axis up = up_axis::y);

    /// Lets time pass, and returns the step that was applied. `drawn` is the map, if it has just been drawn.
    wetness_step wait(std::uint64_t microseconds, const posed_surface& surface,
                      const wetness_weather& weather, const shelter_view& drawn = {});
    /// Lets time pass a tick at a time, with the map drawn for the first.
    void stand(double seconds, const posed_surface& surface, const wetness_weather& weather,
               const shelter_view& drawn = {});

    std::vector<vertex_wetness> state;
    wetness_clock clock{.started = true};

private:
    wetness_rules rules_;
    wetness_transform transform_;
};

}  // namespace rigcoat::conformance
