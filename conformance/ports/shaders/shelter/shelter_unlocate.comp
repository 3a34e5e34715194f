#version 450
#extension GL_GOOGLE_include_directive : require
// Takes points from map space to the world. Each result's w is some height of some map, in metres.

layout(local_size_x = 64) in;

#include "rigcoat/shelter_map.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Points { float points[]; };
layout(std430, binding = 1) writeonly buffer World { vec4 world[]; };
// clang-format on

layout(push_constant) uniform Constants {
    float x, y, z, cosine, sine;
    uint up;
    uint count;
};

void unlocate(uint i) {
    rigcoat_shelter_frame frame;
    frame.position = vec3(x, y, z);
    frame.heading = vec2(cosine, sine);
    frame.up = up;
    rigcoat_shelter_map map;
    map.first_texel = 0u;
    map.size = 128u;
    map.level = i % 28u;
    vec3 point = vec3(points[3u * i], points[3u * i + 1u], points[3u * i + 2u]);
    world[i] = vec4(rigcoat_from_map_point(frame, point), rigcoat_shelter_height_m(map, i * 1237u & 0xFFFFu));
}

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x)
        unlocate(i);
}
