// What the pre-skin passes share: the other vertex streams and the push constants. SKIN-9,
// SKIN-10. Bindings from 9 belong to the pass that includes this.
#ifndef RIGCOAT_PRESKIN_STREAMS_GLSL
#define RIGCOAT_PRESKIN_STREAMS_GLSL

#include "preskin_inputs.glsl"

// The streams to write besides positions.
#define RIGCOAT_PRESKIN_NORMALS 1u
#define RIGCOAT_PRESKIN_TANGENTS 2u
#define RIGCOAT_PRESKIN_PREVIOUS_POSITIONS 4u

// The third normal rule, which needs the joints and so is not one of rigcoat_skin_normal's. SKIN-11.
#define RIGCOAT_NORMAL_RULE_PER_JOINT 2u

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

#define STORE_VEC3(to, i, v) { to[i].x = v.x; to[i].y = v.y; to[i].z = v.z; }
// clang-format on

// The palette indices to fetch, of which only slot 0's is safe if the slot has no weight.
uvec4 weighted_joints(uvec3 record, uint first_joint) {
    uvec4 j = rigcoat_weight_joints(record);
    if ((record.y & 0xFFFFu) == 0u) j = rigcoat_skin_joints(record);
    return j + first_joint;
}

#endif
