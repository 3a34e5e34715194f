// A crowd's weight records, at binding 1. SKIN-9.

#include "../rigcoat/skin.glsl"

// clang-format off
layout(std430, binding = 1) readonly buffer Weights { uint weight_words[]; };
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
