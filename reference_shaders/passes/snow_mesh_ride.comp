#version 450
#extension GL_GOOGLE_include_directive : require
// Moves the built snow meshes to where the body is now: x runs over the vertices of job y. SNOW-33, SNOW-35.

#include "rigcoat/snow_ride.glsl"
#include "snow_mesh_job.glsl"

layout(local_size_x = 128) in;

struct ride_job {
    mesh_job mesh;
    uint first_motion;
    uint motion_count;
};

// clang-format off
layout(std430, binding = 0) readonly buffer Jobs { ride_job jobs[]; };
layout(std430, binding = 1) readonly buffer Draws { uint draws[]; };
layout(std430, binding = 2) readonly buffer Support { uvec2 support[]; };
layout(std430, binding = 3) readonly buffer Motions { rigcoat_shelter_motion motions[]; };
layout(std430, binding = 4) readonly buffer BuiltPositions { float built_positions[]; };
layout(std430, binding = 5) readonly buffer BuiltNormals { float built_normals[]; };
layout(std430, binding = 6) writeonly buffer Positions { float positions[]; };
layout(std430, binding = 7) writeonly buffer Normals { float normals[]; };
// clang-format on

void ride(ride_job job, inout vec3 position, inout vec3 normal) {
    vec3 point = rigcoat_to_map_axes(position, job.mesh.up);
    uint tags = support[rigcoat_snow_vertex_texel(job.mesh.map, point)].y;
    uint tag = job.mesh.layer == 0u ? tags & 0xFFFFu : tags >> 16;
    if (tag >= job.motion_count) return;
    vec3 direction = rigcoat_to_map_axes(normal, job.mesh.up);
    rigcoat_ride_snow_vertex(motions[job.first_motion + tag], point, direction);
    position = rigcoat_from_map_axes(point, job.mesh.up);
    normal = rigcoat_from_map_axes(direction, job.mesh.up);
}

void main() {
    ride_job job = jobs[gl_WorkGroupID.y];
    uint draw = 7u * gl_WorkGroupID.y;
    // A mesh that did not fit has no indices, and was not written.
    uint count = draws[draw] == 0u ? 0u : min(draws[draw + 5u], job.mesh.max_vertices);
    for (uint vertex = gl_GlobalInvocationID.x; vertex < count; vertex += gl_NumWorkGroups.x * 128u) {
        uint at = 3u * (job.mesh.first_vertex + vertex);
        vec3 position = vec3(built_positions[at], built_positions[at + 1u], built_positions[at + 2u]);
        vec3 normal = vec3(built_normals[at], built_normals[at + 1u], built_normals[at + 2u]);
        if (job.motion_count != 0u) ride(job, position, normal);
        for (uint k = 0u; k < 3u; ++k) {
            positions[at + k] = position[k];
            normals[at + k] = normal[k];
        }
    }
}
