#version 450
#extension GL_GOOGLE_include_directive : require
// The depth of snow at each point.

layout(local_size_x = 64) in;

#include "rigcoat/snow_depth.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Rules { uint rules[]; };
layout(std430, binding = 1) readonly buffer State { uvec2 state[]; };
layout(std430, binding = 2) readonly buffer Points { float points[]; };
layout(std430, binding = 3) readonly buffer Motions { rigcoat_shelter_motion motions[]; };
layout(std430, binding = 4) readonly buffer Tags { uint tags[]; };
layout(std430, binding = 5) writeonly buffer Depths { float depths[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint point_count;
    rigcoat_shelter_map map;
    uint motion_count;
};

uint rigcoat_load_snow_rule(uint word) {
    return rules[word];
}

uvec2 rigcoat_load_shelter_texel(uint texel) {
    return state[texel];
}

void measure(uint i) {
    vec3 position = vec3(points[3u * i], points[3u * i + 1u], points[3u * i + 2u]);
    if (tags[i] < motion_count) {
        depths[i] = rigcoat_snow_depth_now(map, motions[tags[i]], position);
    } else {
        depths[i] = rigcoat_snow_depth_at(map, position);
    }
}

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < point_count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x)
        measure(i);
}
