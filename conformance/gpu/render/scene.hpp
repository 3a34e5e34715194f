#pragma once

#include <cstdint>
#include <vector>

#include <glm/mat4x4.hpp>

#include <rigcoat/cor/offset.hpp>
#include <rigcoat/core/axes.hpp>
#include <rigcoat/shelter/map.hpp>
#include <rigcoat/shelter/motion.hpp>
#include <rigcoat/weights/record.hpp>
#include <rigcoat/wetness/state.hpp>

// What a picture shows. Nothing here needs Vulkan. Colours are linear.
namespace rigcoat::conformance::render {

/// A camera, and the light that goes with it.
struct view {
    glm::vec3 eye{0.0F, 1.0F, 5.0F}, target{0.0F, 1.0F, 0.0F};
    float half_height = 1.2F;  ///< of the picture, at the target
    float reach = 3.0F;        ///< what is further from the target may be cut off, and casts no shadow
    up_axis up = up_axis::y;
    glm::vec3 background{0.028F, 0.036F, 0.052F};
    bool shadows = true;
};

/// What the fragment stage does. Those from `rained_on` read a shelter map.
enum class surface : std::uint32_t {  // a shader reads it as a word
    matte,
    hollow,  ///< matte, with a glowing inside that shows through any crack
    snow,
    streak,        ///< unlit, and casts no shadow
    marker,        ///< the same, in front of everything else
    silhouette,    ///< the same, behind everything else
    rained_on,     ///< dark and glossy where the rain reaches
    exposure,      ///< from amber under cover to blue in the open
    wet_ground,    ///< with a dry patch
    snowy_ground,  ///< with a bare patch
    heights,       ///< the map itself, coloured from the lowest to the highest of `style::range`
};

/// What the vertex stage does, and so what a draw's bones are: `matrix_rows`, `cor_bone` or
/// `cor_sheared_bone`.
enum class skinning : std::uint32_t {  // a shader reads it as a word
    none,
    linear,
    cor,
    cor_sheared,
};

struct style {
    surface kind = surface::matte;
    glm::vec3 colour{1.0F};     ///< multiplies the vertices' own, if they have any
    glm::mat4 placement{1.0F};  ///< from avatar space, where the map is, to the world; rigid
    shelter_map map{};
    glm::vec2 slant{0.0F};  ///< what the map was drawn with
    glm::vec2 range{0.0F, 2.0F};
    /// The map's motions since its raster. With any, the vertices need their tags.
    std::uint32_t first_motion = 0, motion_count = 0;
};

/// Triangles on the host.
struct shape {
    style look{};
    std::vector<glm::vec3> positions{}, normals{};  ///< a triangle whose normals are zero is drawn flat
    std::vector<std::uint32_t> indices{};
    std::vector<std::uint32_t> colours{};  ///< from `pack_colour`; may be empty

    /// The indices that share a palette. Without any, the shape is drawn whole.
    struct run {
        std::uint32_t first_index = 0, index_count = 0, first_joint = 0;
    };
    std::vector<run> runs{};
    skinning method = skinning::none;
    std::vector<packed_weights> weights{};
    std::vector<cor_offset> offsets{};  ///< one a vertex, though linear skinning ignores them
    std::vector<glm::mat4> palette{};

    std::vector<vertex_wetness> wetness{};  ///< for a matte surface; may be empty
    std::vector<std::uint16_t> tags{};
};

struct scene {
    view camera{};
    std::vector<shape> shapes{};
    std::vector<shelter_texel> shelter{};
    /// For maps that are older than the pose.
    std::vector<std::uint32_t> scratch{};
    std::vector<shelter_motion> motions{};
};

/// A vertex's colour as the shaders read it.
std::uint32_t pack_colour(const glm::vec3& colour);

/// A level disc that faces up.
shape make_disc(const glm::vec3& centre, float radius, up_axis up);

/// Takes the world to Vulkan's clip space.
glm::mat4 clip_from_world(const view& camera, float aspect);

/// Towards the key light, which stands above and to the left of the camera.
glm::vec3 light_direction(const view& camera);

/// Takes the world to the shadow map's clip space.
glm::mat4 light_from_world(const view& camera);

}  // namespace rigcoat::conformance::render
