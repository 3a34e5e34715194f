// What the pre-skin passes share: the batch table, the vertex streams and the push constants. SKIN-9,
// SKIN-10. Bindings from 9 belong to the pass that includes this.
#ifndef RIGCOAT_PRESKIN_STREAMS_GLSL
#define RIGCOAT_PRESKIN_STREAMS_GLSL

#include "../rigcoat/skin.glsl"

// The streams to write besides positions.
#define RIGCOAT_PRESKIN_NORMALS 1u
#define RIGCOAT_PRESKIN_TANGENTS 2u
#define RIGCOAT_PRESKIN_PREVIOUS_POSITIONS 4u

// A vec3 without padding. With three indices into an array of floats, each would need its own address.
struct packed_vec3 {
    float x;
    float y;
    float z;
};

struct skin_batch {
    uint first_input;
    uint first_output;
    uint vertex_count;
    uint first_joint;
};

// clang-format off
layout(std430, binding = 0) readonly buffer Batches { skin_batch batches[]; };
layout(std430, binding = 1) readonly buffer Weights { uint weight_words[]; };
layout(std430, binding = 2) readonly buffer RestPositions { packed_vec3 rest_positions[]; };
layout(std430, binding = 3) readonly buffer RestNormals { packed_vec3 rest_normals[]; };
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

#define LOAD_VEC3(from, i) vec3(from[i].x, from[i].y, from[i].z)
#define STORE_VEC3(to, i, v) { to[i].x = v.x; to[i].y = v.y; to[i].z = v.z; }
// clang-format on

uvec3 load_record(uint vertex) {
    uint word = rigcoat_weights_first_word(vertex);
    uvec3 words = uvec3(weight_words[word], weight_words[word + 1u], weight_words[word + 2u]);
    return rigcoat_weights_from_words(words, vertex);
}

// The palette indices to fetch, of which only slot 0's is safe if the slot has no weight.
uvec4 weighted_joints(uvec3 record, uint first_joint) {
    uvec4 j = rigcoat_weight_joints(record);
    if ((record.y & 0xFFFFu) == 0u) j = rigcoat_skin_joints(record);
    return j + first_joint;
}

#endif
