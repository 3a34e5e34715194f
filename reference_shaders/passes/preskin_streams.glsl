// What the pre-skin passes share: the other vertex streams and the push constants. SKIN-9,
// SKIN-10. Bindings from 9 belong to the pass that includes this.
#ifndef RIGCOAT_PRESKIN_STREAMS_GLSL
#define RIGCOAT_PRESKIN_STREAMS_GLSL

#include "preskin_inputs.glsl"

// clang-format off
layout(std430, binding = 4) readonly buffer RestTangents { vec4 rest_tangents[]; };
layout(std430, binding = 5) writeonly buffer Positions { packed_vec3 positions[]; };
layout(std430, binding = 6) writeonly buffer Normals { packed_vec3 normals[]; };
layout(std430, binding = 7) writeonly buffer Tangents { vec4 tangents[]; };
layout(std430, binding = 8) writeonly buffer PreviousPositions { packed_vec3 previous_positions[]; };

layout(push_constant) uniform Constants {
    uint batch_count;
    uint streams;
    uint normal_rule;
};
// clang-format on

// The palette indices to fetch, of which only slot 0's is safe if the slot has no weight.
uvec4 weighted_joints(uvec3 record, uint first_joint) {
    uvec4 j = rigcoat_weight_joints(record);
    if ((record.y & 0xFFFFu) == 0u) j = rigcoat_skin_joints(record);
    return j + first_joint;
}

#endif
