#version 450
#extension GL_GOOGLE_include_directive : require

// Vertices that are already in avatar space: from a pre-skin pass, the snow mesh or the host.

#include "render_vertex.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;

void main() {
    emit(position, normal);
}
