#version 450
#extension GL_GOOGLE_include_directive : require
// Draws each vertex that the renderer's own code has skinned as one pixel of a float image.

#include "gpu/render/render_skinning.glsl"

layout(push_constant) uniform Probe {
    uint method;
    uint first_joint;
    uint side;
    uint wants_normals;
};

layout(location = 0) flat out vec3 value;

void main() {
    vec3 position, normal;
    skin(method, first_joint, position, normal);
    value = wants_normals != 0u ? normal : position;
    vec2 pixel = vec2(uint(gl_VertexIndex) % side, uint(gl_VertexIndex) / side) + 0.5;
    gl_Position = vec4(2.0 * pixel / float(side) - 1.0, 0.5, 1.0);
    gl_PointSize = 1.0;
}
