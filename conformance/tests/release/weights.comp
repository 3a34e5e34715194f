#version 450
#extension GL_GOOGLE_include_directive : require
// A shader written against the released names. It only has to compile.

#include "holds.glsl"
#include "rigcoat/weights.glsl"
#include "rigcoat/weights_encode.glsl"

layout(local_size_x = 1) in;

void use_weights(uint u, uvec3 u3, uvec4 u4, vec4 f4) {
    HOLDS(RIGCOAT_WEIGHT_TOTAL == 65535u);
    u = rigcoat_weights_first_word(u);
    u3 = rigcoat_weights_from_words(u3, u);
    u3 = rigcoat_weights_from_attributes(u4, u3);
    u4 = rigcoat_weight_joints(u3);
    u4 = rigcoat_integer_weights(u3);
    f4 = rigcoat_decode_weights(u3);
    u = rigcoat_weight_distance(u4, u4, u4, u4);
}

void use_weights_encode(uint u, uint us[RIGCOAT_INFLUENCE_CAPACITY], uvec3 u3, uint u_words[5]) {
    HOLDS(RIGCOAT_INFLUENCE_CAPACITY == 4);
    HOLDS(RIGCOAT_REPAIR_INVALID == 1u);
    HOLDS(RIGCOAT_REPAIR_DUPLICATE == 2u);
    HOLDS(RIGCOAT_REPAIR_EXCESS == 4u);
    HOLDS(RIGCOAT_REPAIR_UNWEIGHTED == 8u);
    u = rigcoat_weight_key(u, u);
    rigcoat_float_masses(us, u, u);
    u3 = rigcoat_encode_weights(us, us, u, u);
    rigcoat_weights_to_words(u3, u3, u_words);
}

void main() {}
