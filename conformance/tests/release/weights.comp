#version 450
#extension GL_GOOGLE_include_directive : require
// A shader written against the released names. It only has to compile.

#include "rigcoat/weight_runs.glsl"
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

uint rigcoat_load_run_word(uint index) {
    return index;
}

void use_runs(uint u, float f, bool b) {
    rigcoat_run_vertex v = rigcoat_find_run_vertex(u, u);
    u = rigcoat_heaviest_joint(v);
    b = rigcoat_next_influence(v, u, f);
}

void main() {}
