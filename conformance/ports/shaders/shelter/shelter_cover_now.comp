#version 450
#extension GL_GOOGLE_include_directive : require
// Asks each point's cover and exposure between rasters.

layout(local_size_x = 64) in;

#include "rigcoat/shelter_moving.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Scratch { uint scratch[]; };
layout(std430, binding = 1) readonly buffer Motions { rigcoat_shelter_motion motions[]; };
layout(std430, binding = 2) readonly buffer Points { float points[]; };
layout(std430, binding = 3) readonly buffer Tags { uint tags[]; };
layout(std430, binding = 4) writeonly buffer Cover { float cover[]; };
layout(std430, binding = 5) writeonly buffer Exposure { float exposure[]; };
// clang-format on

layout(push_constant) uniform Constants {
    vec2 slant;
    uvec2 list;
    uint count;
    rigcoat_shelter_map map;
};

uint rigcoat_load_shelter_top(uint texel) {
    return scratch[texel] >> 16;
}

uint rigcoat_load_shelter_scratch(uint texel) {
    return scratch[texel];
}

rigcoat_shelter_motion rigcoat_load_shelter_motion(uint index) {
    return motions[index];
}

void ask(uint i) {
    uint at = 6u * i;
    vec3 position = vec3(points[at], points[at + 1u], points[at + 2u]);
    vec3 normal = vec3(points[at + 3u], points[at + 4u], points[at + 5u]);
    cover[i] = rigcoat_shelter_cover_now(map, slant, list, position, normal, tags[i]);
    exposure[i] = rigcoat_shelter_exposure_now(map, slant, list, position, normal, tags[i]);
}

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) ask(i);
}
