#version 450
#extension GL_GOOGLE_include_directive : require
// snow_mesh_write for 16-bit indices.

// clang-format off
layout(std430, binding = 6) buffer Indices { uint indices[]; };
// clang-format on

const uint most_vertices = 65535u;

// The word's other half may be another invocation's, or another mesh's.
void put_index(uint place, uint vertex) {
    uint shift = 16u * (place & 1u);
    atomicAnd(indices[place >> 1], ~(0xFFFFu << shift));
    atomicOr(indices[place >> 1], vertex << shift);
}

#include "snow_mesh_write_main.glsl"
