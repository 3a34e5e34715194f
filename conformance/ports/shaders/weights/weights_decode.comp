#version 450
#extension GL_GOOGLE_include_directive : require
// Decodes each record of a packed stream.

layout(local_size_x = 64) in;

#include "rigcoat/weights.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Weights { uint weight_words[]; };
layout(std430, binding = 1) writeonly buffer Joints { uvec4 joints[]; };
layout(std430, binding = 2) writeonly buffer Integers { uvec4 integers[]; };
layout(std430, binding = 3) writeonly buffer Floats { vec4 floats[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint vertex_count;
};

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < vertex_count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        uint word = rigcoat_weights_first_word(i);
        uvec3 words = uvec3(weight_words[word], weight_words[word + 1u], weight_words[word + 2u]);
        uvec3 record = rigcoat_weights_from_words(words, i);
        joints[i] = rigcoat_weight_joints(record);
        integers[i] = rigcoat_integer_weights(record);
        floats[i] = rigcoat_decode_weights(record);
    }
}
