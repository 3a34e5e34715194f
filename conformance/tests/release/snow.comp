#version 450
#extension GL_GOOGLE_include_directive : require
// A shader written against the released names. It only has to compile.

#include "holds.glsl"
#include "rigcoat/snow_depth.glsl"
#include "rigcoat/snow_ride.glsl"

layout(local_size_x = 1) in;

// What an engine defines.
uvec2 rigcoat_load_shelter_texel(uint texel) {
    return uvec2(0u);
}
uint rigcoat_load_snow_rule(uint word) {
    return 0u;
}

void use_snow_depth(rigcoat_shelter_map shelter_map, rigcoat_shelter_motion motion, vec3 f3, float f) {
    f = rigcoat_snow_depth_at(shelter_map, f3);
    f = rigcoat_snow_depth_now(shelter_map, motion, f3);
}

void use_snow_ride(rigcoat_shelter_map shelter_map, rigcoat_shelter_motion motion, vec3 f3, vec3 normal,
                   uint u) {
    u = rigcoat_snow_vertex_texel(shelter_map, f3);
    rigcoat_ride_snow_vertex(motion, f3, normal);
}

void main() {}
