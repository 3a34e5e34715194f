// Translated from passes/snow_mesh_ride.comp. Change that, and run scripts/shaders write.
//
// Moves the built snow meshes to where the body is now: x runs over the vertices of job y. SNOW-33, SNOW-35.

// From snow_mesh_job.glsl:
// The C++ snow_mesh_job. Spec: SNOW-34.

#define RIGCOAT_UP_AXIS_Z 1u

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    uint first_texel;
    uint size;
    uint level;
};

// Affine transforms of map space, row by row, in 65536ths. It has the bytes of the C++ shelter_motion.
struct rigcoat_shelter_motion {
    int4 forward[3];
    int4 back[3];
};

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

// A texel's element in a crowd's buffers.
uint rigcoat_shelter_texel_index(rigcoat_shelter_map map, int2 at) {
    return map.first_texel + uint(at.y) * map.size + uint(at.x);
}

// A texel's width in height units.
uint rigcoat_shelter_texel_width(rigcoat_shelter_map map) {
    return (map.size == 128u ? 160u : 80u) << (map.level & 3u);
}

float3 rigcoat_to_map_axes(float3 v, uint up) {
    return up == RIGCOAT_UP_AXIS_Z ? v : float3(v.x, -v.z, v.y);
}

float3 rigcoat_from_map_axes(float3 v, uint up) {
    return up == RIGCOAT_UP_AXIS_Z ? v : float3(v.x, v.z, -v.y);
}

// The element of the texel that gave a built vertex. Its support holds the tag that the vertex follows.
uint rigcoat_snow_vertex_texel(rigcoat_shelter_map map, float3 position) {
    uint side = 32u * rigcoat_shelter_texel_width(map);
    int2 from_centre = int2(clamp(position.xy, -32.0f, 32.0f) * 262144.0f);
    uint2 units = uint2(max(from_centre + int((map.size / 2u + 2u) * side), 0));
    // A side is 5 times a power of two.
    uint2 halves = (units >> ((map.level & 3u) + (map.size == 128u ? 9u : 8u))) / 5u;
    // An odd coordinate has strayed over the nearer of its texel's two borders.
    int2 at = int2(halves >> 1) - 2 + int2(units & 1u) * (2 * int2(halves & 1u) - 1);
    return rigcoat_shelter_texel_index(map, clamp(at, 0, int(map.size) - 1));
}

// Moves a built vertex by its tag's motion since the raster.
void rigcoat_ride_snow_vertex(rigcoat_shelter_motion motion, inout float3 position, inout float3 normal) {
    float4 u = float4(motion.forward[0]) * (1.0f / 65536.0f);
    float4 v = float4(motion.forward[1]) * (1.0f / 65536.0f);
    float4 h = float4(motion.forward[2]) * (1.0f / 65536.0f);
    position = float3(dot(u.xyz, position) + u.w, dot(v.xyz, position) + v.w, dot(h.xyz, position) + h.w);
    // Scaled up, so that a square which the device flushes to zero is too small to matter.
    float3 lifted = normal * 4096.0f;
    float3 turned =
        float3(dot(cross(v.xyz, h.xyz), lifted), dot(cross(h.xyz, u.xyz), lifted), dot(cross(u.xyz, v.xyz), lifted));
    float square = dot(turned, turned);
    if (square >= asfloat(0x0F800000u)) {
        normal = turned * rsqrt(square);  // 4096^2 * 2^-120
    }
}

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
