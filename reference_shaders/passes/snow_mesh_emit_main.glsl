// snow_mesh_emit, but for its indices. The including pass defines `most_vertices` and `put_index`.
#include "snow_meshes.glsl"

// clang-format off
layout(std430, binding = 5) writeonly buffer Positions { float positions[]; };
layout(std430, binding = 6) writeonly buffer Normals { float normals[]; };
layout(std430, binding = 8) writeonly buffer Draws { uint draws[]; };
// clang-format on

// Vertices and triangles: in the rows before this one, and in the whole map.
shared uint sums[4];

mesh_job job;

uint row_counts(uint row) {
    return rows[256u * gl_WorkGroupID.z + row];
}

// A snowy texel's first vertex << 4 | its rims.
uint number_at(ivec2 at) {
    uint row = gl_WorkGroupID.y;
    uint first = sums[0];
    if (uint(at.y) < row) first -= row_counts(row - 1u) & 0xFFFFu;
    if (uint(at.y) > row) first += row_counts(row) & 0xFFFFu;
    return (first << 4) + (numbers[rigcoat_shelter_texel_index(job.map, at)] & 0xFFFFFu);
}

// The rim vertex in a direction, or the centre for -1, in avatar space.
void make_vertex(rigcoat_shelter_map map, ivec2 at, uint rims, int direction, uint up, out vec3 position,
                 out vec3 normal) {
    uint own = layer_at(map, at);
    uint height = own & 0xFFFFu;
    int top = int(32u * height + (own >> 16));
    int half_run = 16 * int(rigcoat_shelter_texel_width(map));
    ivec4 level = ivec4(0);
    ivec4 run = ivec4(0);
    for (int d = 0; d < 4; ++d) {
        uint other = layer_at(map, at + toward(d));
        uint other_height = other & 0xFFFFu;
        bool rim = (rims >> d & 1u) != 0u;
        bool linked = rigcoat_detail_heights_match(height, other_height, rigcoat_detail_snow_reach(map));
        level[d] =
            int(rim ? 16u * (height + (linked ? other_height : height)) : 32u * other_height + (other >> 16));
        run[d] = rim ? half_run : 2 * half_run;
    }
    vec2 tilt = vec2(level.zw - level.xy) / vec2(run.xy + run.zw);
    ivec3 p = ivec3((2 * at + 1 - int(map.size)) * half_run, top);
    if (direction >= 0) {
        ivec2 way = toward(direction);
        float outward = float((way.x + way.y) * (top - level[direction])) / float(half_run);
        tilt = way.x != 0 ? vec2(outward, tilt.y) : vec2(tilt.x, outward);
        p = ivec3(p.xy + way * half_run, level[direction]);
    }
    p.z -= 32 * rigcoat_detail_origin_height(map);
    // Negated as integers, so that no coordinate is -0.
    position = vec3(up == 0u ? ivec3(p.x, p.z, -p.y) : p) * RIGCOAT_SHELTER_DEPTH_UNIT;
    normal = rigcoat_from_map_axes(vec3(tilt, 1.0) * inversesqrt(dot(tilt, tilt) + 1.0), up);
}

// The vertex that comes after a texel's centre in a direction: its rim, or the next centre.
uint vertex_toward(ivec2 at, int direction) {
    uint number = number_at(at);
    if ((number >> direction & 1u) == 0u) return number_at(at + toward(direction)) >> 4;
    return (number >> 4) + uint(bitCount(number & ((2u << direction) - 1u)));
}

// The triangle, if any, of a snowy texel's corner between a direction and the next one.
bool make_triangle(ivec2 at, int direction, out uvec3 corners) {
    ivec2 start = at;
    int back = (direction + 1) & 3;
    int steps = 0;
    for (; steps < 4 && (number_at(start) >> back & 1u) == 0u; ++steps) {
        start += toward(back);
        back = (back + 3) & 3;
    }
    corners = uvec3(vertex_toward(start, back), number_at(at) >> 4, vertex_toward(at, direction));
    return steps < 4 || (direction & 1) == 0;
}

void emit(ivec2 at) {
    uint number = number_at(at);
    uint next = 3u * (job.first_vertex + (number >> 4));
    for (int direction = -1; direction < 4; ++direction) {
        if (direction >= 0) {
            if ((number >> direction & 1u) == 0u) continue;
        }
        vec3 position, normal;
        make_vertex(job.map, at, number & 15u, direction, job.up, position, normal);
        for (int k = 0; k < 3; ++k, ++next) {
            positions[next] = position[k];
            normals[next] = normal[k];
        }
    }
    next = job.first_index + 3u * (sums[1] + (numbers[rigcoat_shelter_texel_index(job.map, at)] >> 20));
    for (int direction = 0; direction < 4; ++direction) {
        uvec3 corners;
        if (!make_triangle(at, direction, corners)) continue;
        for (int k = 0; k < 3; ++k, ++next) put_index(next, corners[k]);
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

    bool fits = sums[2] <= min(job.max_vertices, most_vertices) && 3u * sums[3] <= job.max_indices;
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
        if (is_snowy(job.map, ivec2(i, row))) emit(ivec2(i, row));
}
