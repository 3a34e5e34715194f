// Writes the state as RG32F or as two R16F planes: x is a pair of texels and y the map. Spec: SHELTER-19.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "../rigcoat/shelter_map.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer maps_block {
    rigcoat_shelter_map maps[];
};
layout(binding = 1) readonly buffer state_block {
    uvec4 state[];
};
layout(binding = 2) writeonly buffer pairs_block {
    vec4 pairs[];
};
layout(binding = 3) writeonly buffer red_block {
    uint red[];
};
layout(binding = 4) writeonly buffer green_block {
    uint green[];
};

layout(push_constant) uniform constants_block {
    uint channel;  // 0 for snow depth, 1 for the second surface
    uint halves;   // 0 writes `pairs`; 1 writes `red` and `green`
}
constants;

void main() {
    rigcoat_shelter_map map = maps[gl_GlobalInvocationID.y];
    if (2u * gl_GlobalInvocationID.x >= map.size * map.size) return;
    uint at = map.first_texel / 2u + gl_GlobalInvocationID.x;
    rigcoat_shelter_texel even = rigcoat_unpack_shelter_texel(state[at].xy);
    rigcoat_shelter_texel odd = rigcoat_unpack_shelter_texel(state[at].zw);
    if (constants.halves == 0u) {
        pairs[at] = vec4(rigcoat_shelter_rg32f(even, constants.channel),
                         rigcoat_shelter_rg32f(odd, constants.channel));
    } else {
        uvec2 both = rigcoat_shelter_r16f(even, constants.channel) |
                     (rigcoat_shelter_r16f(odd, constants.channel) << 16);
        red[at] = both.x;
        green[at] = both.y;
    }
}
