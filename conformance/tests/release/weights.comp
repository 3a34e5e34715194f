#version 450
#extension GL_GOOGLE_include_directive : require
// A shader written against the released names. It only has to compile.

#include "rigcoat/weights.glsl"

layout(local_size_x = 1) in;

void use_weights(uint u, uvec3 u3, uvec4 u4, vec4 f4) {
    u = rigcoat_weights_first_word(u);
    u3 = rigcoat_weights_from_words(u3, u);
    u3 = rigcoat_weights_from_attributes(u4, u3);
    u4 = rigcoat_weight_joints(u3);
    u4 = rigcoat_integer_weights(u3);
    f4 = rigcoat_decode_weights(u3);
}

void main() {}
