#version 450
#extension GL_GOOGLE_include_directive : require
// The weld has no public GLSL names: an engine dispatches its passes.

#include "rigcoat/weld.glsl"

layout(local_size_x = 1) in;

void main() {}
