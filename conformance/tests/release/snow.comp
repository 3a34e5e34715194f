#version 450
#extension GL_GOOGLE_include_directive : require
// A shader written against the released names. It only has to compile.

#include "holds.glsl"
#include "rigcoat/snow_depth.glsl"
#include "rigcoat/snow_field.glsl"
#include "rigcoat/snow_mesh.glsl"
#include "rigcoat/snow_rebase.glsl"
#include "rigcoat/snow_tick.glsl"

layout(local_size_x = 1) in;

// What an engine defines.
uint rigcoat_load_shelter_top(uint texel) {
    return 0u;
}
uvec2 rigcoat_load_shelter_texel(uint texel) {
    return uvec2(0u);
}
uint rigcoat_load_snow_rule(uint word) {
    return 0u;
}
uint rigcoat_load_snow_layer(uint texel) {
    return 0u;
}
uint rigcoat_load_snow_number(ivec2 at) {
    return 0u;
}
uint rigcoat_load_shelter_scratch(uint texel) {
    return 0u;
}
uint rigcoat_load_snow_grip(uint texel) {
    return 0u;
}
uint rigcoat_load_snow_object(uint tag) {
    return 0u;
}
void rigcoat_land_snow(uint texel, uint depth) {}
void rigcoat_bury_snow(uint texel, uint height_and_depth, uint height_and_tag) {}
uint rigcoat_load_snow_before(uint texel) {
    return 0u;
}

void use_snow_depth(rigcoat_shelter_map shelter_map, vec3 f3, float f) {
    f = rigcoat_snow_depth_at(shelter_map, f3);
}

void use_snow_field(rigcoat_shelter_map shelter_map, uint u, bool b) {
    HOLDS(RIGCOAT_SNOW_MAX_DEPTH_WORD == 0u);
    HOLDS(RIGCOAT_SNOW_LEDGE_WORD == 2u);
    HOLDS(RIGCOAT_SNOW_MATCH_HEIGHT_WORD == 3u);
    HOLDS(RIGCOAT_SNOW_CLING_WORD == 4u);
    HOLDS(RIGCOAT_SNOW_VISIBLE_DEPTH_WORD == 5u);
    HOLDS(RIGCOAT_SNOW_SLIDE_START_WORD == 16u);
    HOLDS(RIGCOAT_SNOW_SLIDE_END_WORD == 17u);
    HOLDS(RIGCOAT_SNOW_REPOSE_WORD == 18u);
    HOLDS(RIGCOAT_SNOW_FIRST_RING_WORD == 19u);
    HOLDS(RIGCOAT_SNOW_RINGS_WORD == 26u);
    u = rigcoat_snow_scale(shelter_map);
    b = rigcoat_snow_heights_match(u, u, u);
}

void use_snow_mesh(rigcoat_shelter_map shelter_map, ivec2 i2, bool b, uint u, int i, vec3 f3, uvec3 u3) {
    b = rigcoat_is_snowy(shelter_map, i2);
    u = rigcoat_snow_rims(shelter_map, i2);
    u = rigcoat_snow_triangle_count(shelter_map, i2, u);
    rigcoat_snow_vertex(shelter_map, i2, u, i, u, f3, f3);
    b = rigcoat_snow_triangle(i2, i, u3);
}

void use_snow_rebase(rigcoat_shelter_map shelter_map, ivec2 i2, uint u, uvec4 u4, ivec3 i3) {
    u = rigcoat_snow_cap(shelter_map, i2);
    u = rigcoat_snow_grip(u);
    i3 = rigcoat_snow_shift(shelter_map, u4, u4, u4, i2, u);
    u = rigcoat_carry_snow(shelter_map, i2, i3, u, u, u);
    u = rigcoat_settled_snow(u);
}

void use_snow_tick(rigcoat_snow_step snow_step, uint u, rigcoat_snow_texel_ledger snow_texel_ledger,
                   rigcoat_shelter_map shelter_map, ivec2 i2, rigcoat_shelter_texel shelter_texel) {
    snow_step.ticks = snow_step.clear = snow_step.deposit = snow_step.melt = snow_step.under_melt =
        snow_step.creep = snow_step.slide = snow_step.shed = u;
    snow_texel_ledger.deposited = snow_texel_ledger.melted = snow_texel_ledger.shed =
        snow_texel_ledger.spilled = snow_texel_ledger.rebased = snow_texel_ledger.cleared = u;
    rigcoat_tick_snow_texel(shelter_map, i2, snow_step, u, shelter_texel, snow_texel_ledger);
}

void main() {}
