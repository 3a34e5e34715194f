// The shelter map's layout. Spec: SHELTER-1 to SHELTER-5.
#ifndef RIGCOAT_SHELTER_MAP_GLSL
#define RIGCOAT_SHELTER_MAP_GLSL

const float rigcoat_shelter_height_unit = 1.0 / 8192.0;
const float rigcoat_shelter_depth_unit = 1.0 / 262144.0;
const uint rigcoat_shelter_feet_height = 8192u;

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    uint first_texel;
    uint size;
    uint level;
};

// One texel of the state, which is stored as a uvec2.
struct rigcoat_shelter_texel {
    uint height;
    uint depth;
    uint under_height;
    uint under_depth;
};

// A texel's width in height units.
uint rigcoat_shelter_texel_width(rigcoat_shelter_map map) {
    return (map.size == 128u ? 160u : 80u) << map.level;
}

rigcoat_shelter_texel rigcoat_unpack_shelter_texel(uvec2 words) {
    rigcoat_shelter_texel texel;
    texel.height = words.x & 0xFFFFu;
    texel.depth = words.x >> 16;
    texel.under_height = words.y & 0xFFFFu;
    texel.under_depth = words.y >> 16;
    return texel;
}

// Every field must be below 65536.
uvec2 rigcoat_pack_shelter_texel(rigcoat_shelter_texel texel) {
    return uvec2(texel.height | (texel.depth << 16), texel.under_height | (texel.under_depth << 16));
}

uint rigcoat_shelter_scratch_height(uint word) {
    return word >> 16;
}

uint rigcoat_shelter_scratch_tag(uint word) {
    return word & 0xFFFFu;
}

float rigcoat_shelter_height_metres(uint height) {
    return float(height) * rigcoat_shelter_height_unit - 1.0;
}

// `up` is 0 for y and 1 for z.
vec3 rigcoat_to_map_axes(vec3 v, uint up) {
    return up == 0u ? vec3(v.x, -v.z, v.y) : v;
}

vec3 rigcoat_from_map_axes(vec3 v, uint up) {
    return up == 0u ? vec3(v.x, v.z, -v.y) : v;
}

#endif
