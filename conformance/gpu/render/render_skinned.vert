#version 450
#extension GL_GOOGLE_include_directive : require

#include "render_skinning.glsl"
#include "render_vertex.glsl"

void main() {
    vec3 position, normal;
    skin(method, first_joint, position, normal);
    emit(position, normal);
}
