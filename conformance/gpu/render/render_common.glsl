// What both stages of the renderer read. renderer.cpp fills it.

#include "rigcoat/shelter_map.glsl"
#include "rigcoat/skin.glsl"

// render::surface
const uint matte = 0u, hollow = 1u, snow = 2u, streak = 3u, marker = 4u, silhouette = 5u, rained_on = 6u,
           exposure = 7u, wet_ground = 8u, snowy_ground = 9u, heights = 10u;

layout(std430, binding = 0) readonly buffer Frame {
    mat4 clip_from_world;
    mat4 light_from_world;
    vec3 eye;
    float shadow_texel;
    vec3 light;
    float shadow_size;
};

layout(push_constant) uniform Draw {
    rigcoat_matrix_rows placement;
    vec3 tint;
    uint surface;
    vec2 slant;
    vec2 range;
    rigcoat_shelter_map map;
    uint up_axis;
    uint method;
    uint first_joint;
    uint has_colours;
    uint for_shadow;
    uvec2 motion_list;
    uint has_wetness;
    uint wetness_shift;
};
