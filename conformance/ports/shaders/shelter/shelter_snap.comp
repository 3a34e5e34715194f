#version 450
#extension GL_GOOGLE_include_directive : require
// Snaps positions by the first draw's transform.

layout(local_size_x = 64) in;

#include "passes/shelter_triangle.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Draws { shelter_draw draws[]; };
layout(std430, binding = 1) readonly buffer Positions { float positions[]; };
layout(std430, binding = 2) writeonly buffer Vertices { ivec4 vertices[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint count;
};

void snap(uint i) {
    vertices[i] =
        snap_vertex(draws[0], vec3(positions[3u * i], positions[3u * i + 1u], positions[3u * i + 2u]));
}

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) snap(i);
}
