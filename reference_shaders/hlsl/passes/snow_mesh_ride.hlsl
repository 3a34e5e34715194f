// Translated from passes/snow_mesh_ride.comp. Change that, and run scripts/shaders write.
//
// Moves the built snow meshes to where the body is now: x runs over the vertices of job y. SNOW-33, SNOW-35.

#include "../rigcoat/snow_ride.hlsli"
#include "../rigcoat/shelter_map.hlsli"

// From snow_mesh_job.glsl:
// The C++ snow_mesh_job. Spec: SNOW-34.

struct mesh_job {
    rigcoat_shelter_map map;
    uint up;
    uint first_vertex;
    uint max_vertices;
    uint first_index;
    uint max_indices;
    uint layer;
};

struct ride_job {
    mesh_job mesh;
    uint first_motion;
    uint motion_count;
};

StructuredBuffer<ride_job> jobs : register(t0);
StructuredBuffer<uint> draws : register(t1);
StructuredBuffer<uint2> support : register(t2);
StructuredBuffer<rigcoat_shelter_motion> motions : register(t3);
StructuredBuffer<float> built_positions : register(t4);
StructuredBuffer<float> built_normals : register(t5);
RWStructuredBuffer<float> positions : register(u6);
RWStructuredBuffer<float> normals : register(u7);

// The three counts that were given to Dispatch, which HLSL cannot ask for.
cbuffer Workgroups : register(b1) {
    uint3 num_workgroups;
};

void ride(ride_job job, inout float3 position, inout float3 normal) {
    float3 point_ = rigcoat_to_map_axes(position, job.mesh.up);
    uint tags = support[rigcoat_snow_vertex_texel(job.mesh.map, point_)].y;
    uint tag = job.mesh.layer == 0u ? tags & 0xFFFFu : tags >> 16;
    if (tag >= job.motion_count) return;
    float3 direction = rigcoat_to_map_axes(normal, job.mesh.up);
    rigcoat_ride_snow_vertex(motions[job.first_motion + tag], point_, direction);
    position = rigcoat_from_map_axes(point_, job.mesh.up);
    normal = rigcoat_from_map_axes(direction, job.mesh.up);
}

[numthreads(128, 1, 1)]
void main(uint3 global_invocation_id : SV_DispatchThreadID, uint3 workgroup_id : SV_GroupID) {
    ride_job job = jobs[workgroup_id.y];
    uint draw = 7u * workgroup_id.y;
    // A mesh that did not fit has no indices, and was not written.
    uint count = draws[draw] == 0u ? 0u : min(draws[draw + 5u], job.mesh.max_vertices);
    for (uint vertex = global_invocation_id.x; vertex < count; vertex += num_workgroups.x * 128u) {
        uint at = 3u * (job.mesh.first_vertex + vertex);
        float3 position = float3(built_positions[at], built_positions[at + 1u], built_positions[at + 2u]);
        float3 normal = float3(built_normals[at], built_normals[at + 1u], built_normals[at + 2u]);
        if (job.motion_count != 0u) ride(job, position, normal);
        for (uint k = 0u; k < 3u; ++k) {
            positions[at + k] = position[k];
            normals[at + k] = normal[k];
        }
    }
}
