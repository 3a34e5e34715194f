// What every pre-skin pass shares, whether it reads records or runs: the vertex streams and the constants.
// Bindings 0, 1 and 3 belong to the pass that includes this. SKIN-10.

#include "preskin_common.glsl"

// The streams to write besides positions.
#define RIGCOAT_PRESKIN_NORMALS 1u
#define RIGCOAT_PRESKIN_TANGENTS 2u
#define RIGCOAT_PRESKIN_PREVIOUS_POSITIONS 4u

// The third normal rule, which needs the joints and so is not one of rigcoat_skin_normal's. SKIN-11.
#define RIGCOAT_NORMAL_RULE_PER_JOINT 2u

// clang-format off
layout(std430, binding = 2) readonly buffer Rest { uint rest_words[]; };
layout(std430, binding = 4) writeonly buffer Positions { packed_vec3 positions[]; };
layout(std430, binding = 5) writeonly buffer Normals { packed_vec3 normals[]; };
layout(std430, binding = 6) writeonly buffer Tangents { vec4 tangents[]; };
layout(std430, binding = 7) writeonly buffer PreviousPositions { packed_vec3 previous_positions[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint batch_count;
    uint streams;
    uint normal_rule;
    uint palettes_start;
    uint previous_palettes_start;
    uint position_byte;
    uint position_stride;
    uint normal_byte;
    uint normal_stride;
    uint tangent_byte;
    uint tangent_stride;
    uint offset_byte;
    uint offset_stride;
};

uint rest_word(uint first_byte, uint stride, uint vertex) {
    return (first_byte >> 2) + (stride >> 2) * vertex;
}

vec3 rest_vec3(uint at) {
    return uintBitsToFloat(uvec3(rest_words[at], rest_words[at + 1u], rest_words[at + 2u]));
}

vec4 rest_tangent(uint vertex) {
    uint at = rest_word(tangent_byte, tangent_stride, vertex);
    return vec4(rest_vec3(at), uintBitsToFloat(rest_words[at + 3u]));
}
