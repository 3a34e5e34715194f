#version 450
#extension GL_GOOGLE_include_directive : require
// Writes the snow meshes and their indirect draws. SNOW-24 to SNOW-26.

// clang-format off
layout(std430, binding = 6) writeonly buffer Indices { uint indices[]; };
// clang-format on

const uint most_vertices = 0xFFFFFFFFu;

void put_index(uint place, uint vertex) {
    indices[place] = vertex;
}

#include "snow_mesh_write_main.glsl"
