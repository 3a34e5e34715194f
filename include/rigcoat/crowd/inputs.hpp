#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <glm/mat4x4.hpp>

#include "../core/axes.hpp"
#include "../core/detail/must_be_given.hpp"
#include "../skin/streams.hpp"
#include "../weights/options.hpp"
#include "../weld/rule.hpp"
#include "weather.hpp"

// What an engine tells the planner once.
namespace rigcoat::inline v1 {

namespace detail {
struct crowd_method;
}

struct crowd_options {
    detail::must_be_given<up_axis> up;  ///< of avatar space and of the world
    /// Linear, or `cor_skinning` from <rigcoat/crowd/cor.hpp>.
    const detail::crowd_method* skinning = nullptr;

    /// What is left out costs nothing. Nor do tangents until a mesh has some.
    bool tangents = true, motion_vectors = true, weld = true;
    /// Snow lies in the shelter maps, so it is left out with them.
    bool shelter = true, wind = true, snow = true, wetness = true;

    /// The most that all buffers may hold together. With 0, they hold what the crowd needs.
    std::size_t budget_bytes = 0;
    /// The largest storage buffer that the device can bind, if that is less.
    std::size_t max_buffer_bytes = std::size_t{1} << 31;

    normal_rule normals = normal_rule::per_joint;
    weld_options seams{};
    crowd_weather_options weather{};
};

/// One mesh at one LOD. The planner copies it.
struct crowd_mesh_input {
    /// With runs or records. A mesh with neither is rigid, and follows its one joint. One without normals
    /// gets those of its triangles, since wetness needs them.
    skin_input vertices{};
    std::span<const std::uint32_t> indices{};    ///< a triangle list
    std::span<const std::uint16_t> indices16{};  ///< used when `indices` is empty
    /// The avatar's joint for each palette index. Leave it out if the palette is the avatar's joints.
    skeleton_map skeleton{};
    /// By palette index. Leave it out if the positions are in the space of the mesh's one joint.
    std::span<const glm::mat4> inverse_bind{};

    bool weld = true;  ///< whether it may be joined to other meshes; a rigid one never is

    /// For `cor_skinning`: the bytes of a `cor_offset` for each vertex. Without them, each outfit is baked.
    std::span<const std::byte> offsets{};
    /// For that bake, as in `cor_part`. Without it, the inverse bind matrices of shared joints place the
    /// mesh.
    std::optional<glm::mat4> placement{};
};

/// One avatar's own vertices for a mesh, such as its morph targets make. A stream that is left out stays the
/// mesh's.
struct crowd_rest_input {
    strided<const glm::vec3> positions{}, normals{};
    strided<const glm::vec4> tangents{};
    std::uint32_t lod = 0;  ///< which of the mesh's LODs they are for
};

}  // namespace rigcoat::inline v1
