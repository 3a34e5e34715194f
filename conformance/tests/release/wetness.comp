#version 450
#extension GL_GOOGLE_include_directive : require
// A shader written against the released names. It only has to compile.

#include "rigcoat/wetness.glsl"

layout(local_size_x = 1) in;

void use_wetness(uint word, float f) {
    rigcoat_vertex_wetness wetness = rigcoat_unpack_wetness(word);
    f = wetness.water + wetness.dusting;
}

void main() {}
