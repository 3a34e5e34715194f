#version 450
#extension GL_GOOGLE_include_directive : require
// Writes the snow meshes and their indirect draws. SNOW-24 to SNOW-26.

#include "snow_meshes.glsl"

// clang-format off
layout(std430, binding = 5) writeonly buffer Positions { float positions[]; };
layout(std430, binding = 6) writeonly buffer Normals { float normals[]; };
layout(std430, binding = 7) writeonly buffer Indices { uint indices[]; };
layout(std430, binding = 8) writeonly buffer Draws { uint draws[]; };
// clang-format on

// Vertices and triangles: in the rows before this one, and in the whole map.
shared uint sums[4];

mesh_job job;

uint row_counts(uint row) {
    return rows[256u * gl_WorkGroupID.z + row];
}

uint rigcoat_load_snow_number(ivec2 at) {
    uint row = gl_WorkGroupID.y;
    uint first = sums[0];
    if (uint(at.y) < row) first -= row_counts(row - 1u) & 0xFFFFu;
    if (uint(at.y) > row) first += row_counts(row) & 0xFFFFu;
    return (first << 4) + (numbers[rigcoat_shelter_texel_index(job.map, at)] & 0xFFFFFu);
}

void emit(ivec2 at) {
    uint number = rigcoat_load_snow_number(at);
    uint next = 3u * (job.first_vertex + (number >> 4));
    for (int direction = -1; direction < 4; ++direction) {
        if (direction >= 0) {
            if ((number >> direction & 1u) == 0u) continue;
        }
        vec3 position, normal;
        rigcoat_snow_vertex(job.map, at, number & 15u, direction, job.up, position, normal);
        for (int k = 0; k < 3; ++k, ++next) {
            positions[next] = position[k];
            normals[next] = normal[k];
        }
    }
    next = job.first_index + 3u * (sums[1] + (numbers[rigcoat_shelter_texel_index(job.map, at)] >> 20));
    for (int direction = 0; direction < 4; ++direction) {
        uvec3 corners;
        if (!rigcoat_snow_triangle(at, direction, corners)) continue;
        for (int k = 0; k < 3; ++k, ++next) indices[next] = corners[k];
    }
}

void main() {
    job = jobs[gl_WorkGroupID.z];
    uint row = gl_WorkGroupID.y;
    uint lane = gl_LocalInvocationID.x;
    if (row != 0u && row_counts(row) == 0u) return;
    if (lane < 4u) sums[lane] = 0u;
    barrier();
    for (uint other = lane; other < 256u; other += 128u) {
        uint counts = row_counts(other);
        for (uint k = other < row ? 0u : 2u; k < 4u && counts != 0u; k += 2u) {
            atomicAdd(sums[k], counts & 0xFFFFu);
            atomicAdd(sums[k + 1u], counts >> 16);
        }
    }
    barrier();

    bool fits = sums[2] <= job.max_vertices && 3u * sums[3] <= job.max_indices;
    if (row == 0u && lane == 0u) {
        uint first = 7u * gl_WorkGroupID.z;
        draws[first] = fits ? 3u * sums[3] : 0u;
        draws[first + 1u] = 1u;
        draws[first + 2u] = job.first_index;
        draws[first + 3u] = job.first_vertex;
        draws[first + 4u] = 0u;
        draws[first + 5u] = sums[2];
        draws[first + 6u] = 3u * sums[3];
    }
    for (uint i = lane; fits && i < job.map.size; i += 128u)
        if (rigcoat_is_snowy(job.map, ivec2(i, row))) emit(ivec2(i, row));
}
