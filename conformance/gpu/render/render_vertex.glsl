// The end of the vertex stage, once a vertex is in avatar space.

#include "render_common.glsl"
#include "rigcoat/wetness.glsl"

// clang-format off
layout(std430, binding = 2) readonly buffer Colours { uint colours[]; };
layout(std430, binding = 5) readonly buffer Wetness { uint wetness[]; };
layout(std430, binding = 6) readonly buffer Tags { uint tags[]; };
// clang-format on

layout(location = 0) out vec3 avatar_position;
layout(location = 1) out vec3 avatar_normal;
layout(location = 2) out vec3 albedo;
layout(location = 3) out vec2 water_and_dusting;
layout(location = 4) flat out uint tag;

void emit(vec3 position, vec3 normal) {
    avatar_position = position;
    avatar_normal = normal;
    vec3 root = has_colours != 0u ? unpackUnorm4x8(colours[gl_VertexIndex]).rgb : vec3(1.0);
    albedo = tint * root * root;
    uint word = has_wetness != 0u ? wetness[uint(gl_VertexIndex) + wetness_shift] : 0u;
    rigcoat_vertex_wetness weather = rigcoat_unpack_wetness(word);
    water_and_dusting = vec2(weather.water, weather.dusting);
    tag = motion_list.y != 0u ? (tags[gl_VertexIndex >> 1] >> (16 * (gl_VertexIndex & 1))) & 0xFFFFu : 0u;
    vec4 world = vec4(rigcoat_skin_position(placement, position), 1.0);
    gl_Position = for_shadow != 0u ? light_from_world * world : clip_from_world * world;
    if (surface == marker) gl_Position.z *= 0.001;
    if (surface == silhouette) gl_Position.z = 0.9999 * gl_Position.w;
}
