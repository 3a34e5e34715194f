#version 450
#extension GL_GOOGLE_include_directive : require
// A shader written against the released names. It only has to compile.

#include "holds.glsl"
#include "rigcoat/shelter_map.glsl"
#include "rigcoat/shelter_moving.glsl"
#include "rigcoat/shelter_query.glsl"

layout(local_size_x = 1) in;

// What an engine defines.
uint rigcoat_load_shelter_top(uint texel) {
    return 0u;
}
uint rigcoat_load_shelter_scratch(uint texel) {
    return 0u;
}
rigcoat_shelter_motion one_motion;
rigcoat_shelter_motion rigcoat_load_shelter_motion(uint index) {
    return one_motion;
}

void use_shelter_moving(rigcoat_shelter_map shelter_map, ivec4 i4, vec2 f2, uvec2 u2, vec3 f3, uint u,
                        float f) {
    one_motion.forward[2] = one_motion.back[2] = i4;
    f = rigcoat_shelter_cover_now(shelter_map, f2, u2, f3, f3, u);
    f = rigcoat_shelter_exposure_now(shelter_map, f2, u2, f3, f3, u);
}

void use_shelter_map(rigcoat_shelter_map shelter_map, uint u, rigcoat_shelter_texel shelter_texel,
                     rigcoat_shelter_frame shelter_frame, vec3 f3, vec2 f2, ivec2 i2, bool b, uvec2 u2,
                     float f) {
    HOLDS(RIGCOAT_SHELTER_HEIGHT_UNIT == (1.0 / 8192.0));
    HOLDS(RIGCOAT_SHELTER_DEPTH_UNIT == (1.0 / 262144.0));
    HOLDS(RIGCOAT_UP_AXIS_Y == 0u);
    HOLDS(RIGCOAT_UP_AXIS_Z == 1u);
    shelter_map.first_texel = shelter_map.size = shelter_map.level = u;
    shelter_texel.height = shelter_texel.depth = shelter_texel.under_height = shelter_texel.under_depth = u;
    shelter_frame.position = f3;
    shelter_frame.heading = f2;
    shelter_frame.up = u;
    b = rigcoat_is_on_shelter_map(shelter_map, i2);
    u = rigcoat_shelter_texel_index(shelter_map, i2);
    u = rigcoat_shelter_texel_width(shelter_map);
    shelter_texel = rigcoat_unpack_shelter_texel(u2);
    f = rigcoat_shelter_height_m(shelter_map, u);
    f3 = rigcoat_to_map_axes(f3, u);
    f3 = rigcoat_from_map_axes(f3, u);
    f3 = rigcoat_to_map_direction(shelter_frame, f3);
    f3 = rigcoat_to_map_point(shelter_frame, f3);
    f3 = rigcoat_from_map_direction(shelter_frame, f3);
    f3 = rigcoat_from_map_point(shelter_frame, f3);
}

void use_shelter_query(rigcoat_shelter_splash shelter_splash, bool b, vec3 f3,
                       rigcoat_shelter_map shelter_map, vec2 f2, float f, uint u) {
    shelter_splash.hit = b;
    shelter_splash.position = shelter_splash.normal = f3;
    f = rigcoat_shelter_cover(shelter_map, f2, f3, f3);
    f = rigcoat_shelter_exposure(shelter_map, f2, f3, f3);
    f = rigcoat_shelter_ground_dryness(shelter_map, f2, f3, u);
    shelter_splash = rigcoat_trace_shelter_drop(shelter_map, f3, f3);
}

void main() {}
