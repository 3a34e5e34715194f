#version 450
// The baseline for weld_apply: the per-frame hash and search of hash_baseline.hpp. Phase 0 fills a zeroed
// table with copies of the boundary vertices, so that phase 1 can search it and write in place.

layout(local_size_x = 128) in;

struct entry {
    vec3 position;
    uint next;
    vec3 normal;
    uint mesh_and_avatar;
};

// clang-format off
layout(std430, binding = 0) readonly buffer Boundary { uvec2 boundary[]; };
layout(std430, binding = 1) buffer Heads { uint heads[]; };
layout(std430, binding = 2) buffer Entries { entry entries[]; };
layout(std430, binding = 3) buffer Positions { float positions[]; };
layout(std430, binding = 4) buffer Normals { float normals[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint vertex_count;
    uint bucket_shift;
    uint phase;
};

const float reach = 0.0002;

uvec3 cell_of(vec3 p) {
    return uvec3(p * (1.0 / (32.0 * reach)) + 4096.5);
}

uint bucket(uvec3 cell, uint avatar) {
    return (cell.x * 0x9E3779B1u + cell.y * 0x85EBCA77u + cell.z * 0xC2B2AE3Du + avatar * 0x27D4EB2Fu) >>
           bucket_shift;
}

void insert(uint i, uint v) {
    entry own;
    own.position = vec3(positions[v], positions[v + 1u], positions[v + 2u]);
    own.normal = vec3(normals[v], normals[v + 1u], normals[v + 2u]);
    own.mesh_and_avatar = boundary[i].y;
    own.next = atomicExchange(heads[bucket(cell_of(own.position), own.mesh_and_avatar >> 16)], i + 1u);
    entries[i] = own;
}

void search(uint i, uint v) {
    entry own = entries[i];
    vec4 position = vec4(own.position, 1.0);
    vec3 normal = own.normal;
    uvec3 low = cell_of(own.position - reach);
    uvec3 high = cell_of(own.position + reach);
    for (uint z = low.z; z <= high.z; ++z) {
        for (uint y = low.y; y <= high.y; ++y) {
            for (uint x = low.x; x <= high.x; ++x) {
                for (uint at = heads[bucket(uvec3(x, y, z), own.mesh_and_avatar >> 16)]; at != 0u;) {
                    entry other = entries[at - 1u];
                    at = other.next;
                    uint differs = other.mesh_and_avatar ^ own.mesh_and_avatar;
                    vec3 gap = other.position - own.position;
                    if (differs == 0u || differs > 0xFFFFu || dot(gap, gap) > reach * reach) continue;
                    position += vec4(other.position, 1.0);
                    normal += other.normal;
                }
            }
        }
    }
    if (position.w == 1.0) return;
    normal = normalize(normal);
    for (uint k = 0u; k < 3u; ++k) {
        positions[v + k] = position[k] / position.w;
        normals[v + k] = normal[k];
    }
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= vertex_count) return;
    if (phase == 0u) insert(i, 3u * boundary[i].x);
    if (phase == 1u) search(i, 3u * boundary[i].x);
}
