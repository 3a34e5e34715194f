#version 450
#extension GL_GOOGLE_include_directive : require
// The surfaces rained_on and exposure, under a map that is older than the pose.

#include "render_fragment.glsl"
#include "rigcoat/shelter_moving.glsl"

// clang-format off
layout(std430, binding = 7) readonly buffer Scratch { uint scratch[]; };
layout(std430, binding = 8) readonly buffer Motions { rigcoat_shelter_motion motions[]; };
// clang-format on

uint rigcoat_load_shelter_scratch(uint texel) {
    return scratch[texel];
}

rigcoat_shelter_motion rigcoat_load_shelter_motion(uint index) {
    return motions[index];
}

void main() {
    float rain =
        rigcoat_shelter_exposure_now(map, slant, motion_list, rigcoat_to_map_axes(avatar_position, up_axis),
                                     rigcoat_to_map_axes(seen_normal(), up_axis), tag);
    pixel = vec4(in_rain(rain), 1.0);
}
