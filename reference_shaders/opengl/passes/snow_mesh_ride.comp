#version 430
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
    ivec4 forward[3];
    ivec4 back[3];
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

layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Jobs { ride_job jobs[]; };
layout(std430, binding = 1) readonly buffer Draws { uint draws[]; };
layout(std430, binding = 2) readonly buffer Support { uvec2 support[]; };
layout(std430, binding = 3) readonly buffer Motions { rigcoat_shelter_motion motions[]; };
layout(std430, binding = 4) readonly buffer BuiltPositions { float built_positions[]; };
layout(std430, binding = 5) readonly buffer BuiltNormals { float built_normals[]; };
layout(std430, binding = 6) buffer Positions { float positions[]; };
layout(std430, binding = 7) buffer Normals { float normals[]; };

// A texel's element in a crowd's buffers.
uint rigcoat_shelter_texel_index(rigcoat_shelter_map map, ivec2 at) {
    return map.first_texel + uint(at.y) * map.size + uint(at.x);
}

// A texel's width in height units.
uint rigcoat_shelter_texel_width(rigcoat_shelter_map map) {
    return (map.size == 128u ? 160u : 80u) << (map.level & 3u);
}

vec3 rigcoat_to_map_axes(vec3 v, uint up) {
    return up == RIGCOAT_UP_AXIS_Z ? v : vec3(v.x, -v.z, v.y);
}

vec3 rigcoat_from_map_axes(vec3 v, uint up) {
    return up == RIGCOAT_UP_AXIS_Z ? v : vec3(v.x, v.z, -v.y);
}

// The element of the texel that gave a built vertex. Its support holds the tag that the vertex follows.
uint rigcoat_snow_vertex_texel(rigcoat_shelter_map map, vec3 position) {
    uint side = 32u * rigcoat_shelter_texel_width(map);
    ivec2 from_centre = ivec2(clamp(position.xy, -32.0, 32.0) * 262144.0);
    uvec2 units = uvec2(max(from_centre + int((map.size / 2u + 2u) * side), 0));
    // A side is 5 times a power of two.
    uvec2 halves = (units >> ((map.level & 3u) + (map.size == 128u ? 9u : 8u))) / 5u;
    // An odd coordinate has strayed over the nearer of its texel's two borders.
    ivec2 at = ivec2(halves >> 1) - 2 + ivec2(units & 1u) * (2 * ivec2(halves & 1u) - 1);
    return rigcoat_shelter_texel_index(map, clamp(at, 0, int(map.size) - 1));
}

// Moves a built vertex by its tag's motion since the raster.
void rigcoat_ride_snow_vertex(rigcoat_shelter_motion motion, inout vec3 position, inout vec3 normal) {
    vec4 u = vec4(motion.forward[0]) * (1.0 / 65536.0);
    vec4 v = vec4(motion.forward[1]) * (1.0 / 65536.0);
    vec4 h = vec4(motion.forward[2]) * (1.0 / 65536.0);
    position = vec3(dot(u.xyz, position) + u.w, dot(v.xyz, position) + v.w, dot(h.xyz, position) + h.w);
    // Scaled up, so that a square which the device flushes to zero is too small to matter.
    vec3 lifted = normal * 4096.0;
    vec3 turned =
        vec3(dot(cross(v.xyz, h.xyz), lifted), dot(cross(h.xyz, u.xyz), lifted), dot(cross(u.xyz, v.xyz), lifted));
    float square = dot(turned, turned);
    if (square >= uintBitsToFloat(0x0F800000u)) {
        normal = turned * inversesqrt(square);  // 4096^2 * 2^-120
    }
}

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
