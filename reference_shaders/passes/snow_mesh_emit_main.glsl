// snow_mesh_emit, but for its indices. The including pass defines `most_vertices` and `put_index`.
//
// Workgroup y takes a tile of 32 by 8 texels from the same place in each quarter of the map. An avatar stands
// in the middle and seldom spans half the map, so most workgroups find snow in one tile at most.
#include "snow_meshes.glsl"

// clang-format off
layout(std430, binding = 3) readonly buffer Numbers { uint numbers[]; };
layout(std430, binding = 4) readonly buffer Rows { uint rows[]; };
layout(std430, binding = 5) writeonly buffer Positions { float positions[]; };
layout(std430, binding = 6) writeonly buffer Normals { float normals[]; };
layout(std430, binding = 8) writeonly buffer Draws { uint draws[]; };
// clang-format on

#include "snow_mesh_rims.glsl"

// The counts of each eight rows, and then the vertices and triangles before each row that a tile or its border
// lies in: ten rows for the lower tiles, ten for the upper, and the map's end.
shared uint band_counts[32];
shared uvec2 before_row[21];
// The MARKS of the four tiles' runs, and whether a tile has any.
shared uint run_marks[128];
shared uint snowy_tiles[4];
// The tile in hand. Its slots with a border of two, and its first vertex << 4 | rims with a border of one.
shared uint slots[36 * 12];
shared uint vertex_numbers[34 * 10];
// Its rims, as vertex << 10 | texel << 2 | direction. They are few and slow, so each gets an invocation.
shared uint rim_queue[1024];
shared uint rim_counts[4];

uint row_counts(int row) {
    if (uint(row) >= job.map.size) return 0u;
    return rows[256u * gl_WorkGroupID.z + uint(row)];
}

// One of the words of a texel's run, or 0 if its row has none.
uint run_word(ivec2 at, uint word) {
    if (uint(at.x) >= job.map.size || row_counts(at.y) == 0u) return 0u;
    return numbers[run_of(at) + word];
}

// The first texel of one of the workgroup's tiles, which is off the map if the workgroup is spare.
ivec2 tile_corner(uint tile) {
    uint across = job.map.size / 64u;
    uvec2 first = uvec2(32u * (gl_WorkGroupID.y & (across - 1u)), 8u * (gl_WorkGroupID.y >> findLSB(across)));
    if (first.y >= job.map.size / 2u) return ivec2(512);
    return ivec2(first + uvec2(tile & 1u, tile >> 1) * (job.map.size / 2u));
}

uvec2 unpack_counts(uint counts) {
    return uvec2(counts & 0xFFFFu, counts >> 16);
}

// The sum of the counts of up to eight rows from a multiple of 8.
uint band_sum(int first, int count) {
    uint sum = 0u;
    for (int k = 0; k < 8; ++k) {
        if (k < count) sum += row_counts(first + k);
    }
    return sum;
}

uvec2 sum_before(int row) {
    uvec2 sum = unpack_counts(band_sum(row & ~7, row & 7));
    for (int band = 0; band < 32; ++band) sum += unpack_counts(band < row >> 3 ? band_counts[band] : 0u);
    return sum;
}

void load_tile(uint tile) {
    ivec2 corner = tile_corner(tile);
    for (uint k = gl_LocalInvocationID.x; k < 36u * 12u; k += 128u)
        slots[k] = slot_at(corner - 2 + ivec2(k % 36u, k / 36u));
    for (uint k = gl_LocalInvocationID.x; k < 34u * 10u; k += 128u) {
        ivec2 at = corner - 1 + ivec2(k % 34u, k / 34u);
        if (!rigcoat_is_on_shelter_map(job.map, at)) continue;
        // A row without snow has stale words, but then nothing is joined to it.
        uint run = run_of(at);
        uint rims = numbers[run + RIMS];
        uint before = numbers[run + BEFORE] + count_run(rims, numbers[run + MARKS], (1u << (at.x & 7)) - 1u);
        uint vertex = before_row[10u * (tile >> 1) + k / 34u].x + (before & 0xFFFFu);
        vertex_numbers[k] = vertex << 4 | (rims >> (at.x & 7) & 0x01010101u) * 0x10204080u >> 28;
    }
}

void put_position(uint vertex, ivec3 point) {
    point.z -= 32 * rigcoat_detail_origin_height(job.map);
    // Negated as integers, so that no coordinate is -0.
    vec3 position = vec3(job.up == 0u ? ivec3(point.x, point.z, -point.y) : point) * RIGCOAT_SHELTER_DEPTH_UNIT;
    for (uint k = 0u; k < 3u; ++k) positions[3u * (job.first_vertex + vertex) + k] = position[k];
}

void put_normal(uint vertex, vec3 normal) {
    for (uint k = 0u; k < 3u; ++k) normals[3u * (job.first_vertex + vertex) + k] = normal[k];
}

int bell(int offset) {
    return offset == 0 ? 6 : 7 - 3 * abs(offset);
}

int slope(int offset) {
    return sign(offset) * (3 - abs(offset));
}

// The rise of the surface over two texels along u and v, and the centre's level. Spec: SNOW-26, SNOW-29.
ivec3 smooth_centre(int place, uint rims, int reach, int visible) {
    int height = int(slots[place] & 0xFFFFu);
    int weights = 0;
    int sum = 0;
    ivec2 rise = ivec2(0);
    for (int b = -2; b <= 2; ++b) {
        // Each kept texel adds its depth and 2^21, so that a row's weights come with its sum.
        int row_sum = 0;
        int row_rise = 0;
        for (int a = -2; a <= 2; ++a) {
            uint other = slots[place + 36 * b + a];
            int within = max(abs(a), abs(b)) * reach;
            int lowest = max(height - within, 1);
            int depth = int(other >> 16);
            if ((other & 0xFFFFu) - uint(lowest) <= uint(height + within - lowest) && depth > visible) {
                row_sum += bell(a) * (depth + 0x200000);
                row_rise += slope(a) * depth;
            }
        }
        weights += bell(b) * (row_sum >> 21);
        sum += bell(b) * (row_sum & 0x1FFFFF);
        rise += ivec2(bell(b) * row_rise, slope(b) * (row_sum & 0x1FFFFF));
    }
    rise >>= 6;
    for (int axis = 0; axis < 2; ++axis) {
        int stride = axis == 0 ? 1 : 36;
        int on = int(slots[(rims >> axis & 1u) == 0u ? place + stride : place] & 0xFFFFu);
        int back = int(slots[(rims >> axis & 4u) == 0u ? place - stride : place] & 0xFFFFu);
        rise[axis] += ((rims >> axis & 5u) == 0u ? 32 : 64) * (on - back);
    }
    return ivec3(rise, 32 * height + max((sum >> 8) * weights >> 8, min(int(slots[place] >> 16), 4 * visible)));
}

int step_toward(int direction) {
    return toward(direction).x + 34 * toward(direction).y;
}

// The vertex that comes after a texel's centre in a direction: its rim, or the next centre.
uint vertex_toward(int place, int direction) {
    uint number = vertex_numbers[place];
    if ((number >> direction & 1u) == 0u) return vertex_numbers[place + step_toward(direction)] >> 4;
    return (number >> 4) + uint(bitCount(number & ((2u << direction) - 1u)));
}

// The vertex from which the fan starts, round a texel's corner between a direction and the next. Spec: SNOW-25.
uint fan_start(int place, int direction) {
    for (int k = 0; k < 4; ++k) {
        int back = (direction + 1 - k) & 3;
        if ((vertex_numbers[place] >> back & 1u) != 0u) return vertex_toward(place, back);
        place += step_toward(back);
    }
    return vertex_numbers[place + step_toward(direction + 1)] >> 4;
}

void emit_texel(uint tile, uint texel) {
    ivec2 within = ivec2(texel % 32u, texel / 32u);
    ivec2 at = tile_corner(tile) + within;
    uint marks = run_marks[32u * tile + texel / 8u];
    if ((marks >> (at.x & 7) & 1u) == 0u) return;
    uint run = run_of(at);
    int place = 34 * within.y + within.x + 35;
    uint vertex = vertex_numbers[place] >> 4;
    uint rims = vertex_numbers[place] & 15u;

    ivec2 limits = ivec2(unpack_counts(numbers[run + LIMITS]));
    ivec3 centre = smooth_centre(36 * within.y + within.x + 74, rims, limits.y, limits.x);
    int width = int(rigcoat_shelter_texel_width(job.map));
    vec3 normal = vec3(ivec3(-centre.xy, 64 * width));
    normal = rigcoat_from_map_axes(normal * inversesqrt(dot(normal, normal)), job.up);
    put_position(vertex, ivec3((2 * at + 1 - int(job.map.size)) * 16 * width, centre.z));
    put_normal(vertex, normal);
    for (uint rim = vertex + 1u; rims != 0u; rims &= rims - 1u, ++rim) {
        put_normal(rim, normal);
        uint entry = atomicAdd(rim_counts[tile], 1u);
        rim_queue[entry] = rim << 10 | texel << 2 | uint(findLSB(rims));
    }

    uint before = numbers[run + BEFORE] + count_run(0u, marks, (1u << (at.x & 7)) - 1u);
    uint next = job.first_index + 3u * (before_row[10u * (tile >> 1) + texel / 32u + 1u].y + (before >> 16));
    for (int direction = 0; direction < 4; ++direction) {
        if ((direction & 1) != 0 && (marks >> (at.x & 7) >> (4 + 4 * direction) & 1u) != 0u) continue;
        put_index(next, fan_start(place, direction));
        put_index(next + 1u, vertex);
        put_index(next + 2u, vertex_toward(place, direction));
        next += 3u;
    }
}

void put_draw(uvec2 needed, bool fits) {
    uint first = 7u * gl_WorkGroupID.z;
    draws[first] = fits ? 3u * needed.y : 0u;
    draws[first + 1u] = 1u;
    draws[first + 2u] = job.first_index;
    draws[first + 3u] = job.first_vertex;
    draws[first + 4u] = 0u;
    draws[first + 5u] = needed.x;
    draws[first + 6u] = 3u * needed.y;
}

void main() {
    job = jobs[gl_WorkGroupID.z];
    uint lane = gl_LocalInvocationID.x;
    if (lane < 32u) band_counts[lane] = band_sum(8 * int(lane), 8);
    run_marks[lane] = run_word(tile_corner(lane / 32u) + ivec2(8u * (lane % 4u), lane % 32u / 4u), MARKS);
    barrier();

    if (lane < 21u) {
        before_row[lane] = sum_before(lane == 20u ? 256 : tile_corner(lane / 10u * 2u).y - 1 + int(lane % 10u));
    } else if (lane >= 124u) {
        uint marks = 0u;
        for (uint run = 0u; run < 32u; ++run) marks |= run_marks[32u * (lane - 124u) + run];
        snowy_tiles[lane - 124u] = marks;
        rim_counts[lane - 124u] = 0u;
    }
    barrier();

    uvec2 needed = before_row[20];
    bool fits = needed.x <= min(job.max_vertices, most_vertices) && 3u * needed.y <= job.max_indices;
    if (gl_WorkGroupID.y == 0u && lane == 0u) put_draw(needed, fits);
    for (uint tile = 0u; tile < 4u; ++tile) {
        bool busy = fits && snowy_tiles[tile] != 0u;
        if (busy) load_tile(tile);
        barrier();
        for (uint texel = lane; busy && texel < 256u; texel += 128u) emit_texel(tile, texel);
        barrier();
        for (uint k = lane; k < rim_counts[tile]; k += 128u) {
            uint entry = rim_queue[k];
            ivec2 at = tile_corner(tile) + ivec2(entry >> 2 & 31u, entry >> 7 & 7u);
            put_position(entry >> 10, rim_vertex(at, int(entry & 3u)));
        }
    }
}
