// What every pass that skins a crowd reads, at bindings 0 to 3: the batch table and the meshes at rest.
// SKIN-9.
#ifndef RIGCOAT_PRESKIN_INPUTS_GLSL
#define RIGCOAT_PRESKIN_INPUTS_GLSL

#include "../rigcoat/skin.glsl"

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

#define LOAD_VEC3(from, i) vec3(from[i].x, from[i].y, from[i].z)
// clang-format on

uvec3 load_record(uint vertex) {
    uint word = rigcoat_weights_first_word(vertex);
    uvec3 words = uvec3(weight_words[word], weight_words[word + 1u], weight_words[word + 2u]);
    return rigcoat_weights_from_words(words, vertex);
}

#endif
