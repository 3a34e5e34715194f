// Makes a snowless state from the scratch: x is the texel and y the map. Spec: SHELTER-14.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "../rigcoat/shelter_map.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer maps_block {
    rigcoat_shelter_map maps[];
};
layout(binding = 1) readonly buffer scratch_block {
    uint scratch[];
};
layout(binding = 2) readonly buffer second_block {
    uint second[];
};
layout(binding = 3) writeonly buffer state_block {
    uvec2 state[];
};

layout(push_constant) uniform constants_block {
    uint has_second;
}
constants;

void main() {
    rigcoat_shelter_map map = maps[gl_GlobalInvocationID.y];
    if (gl_GlobalInvocationID.x >= map.size * map.size) return;
    uint at = map.first_texel + gl_GlobalInvocationID.x;
    uint under = constants.has_second != 0u ? rigcoat_shelter_scratch_height(second[at]) : 0u;
    state[at] = uvec2(rigcoat_shelter_scratch_height(scratch[at]), under);
}
