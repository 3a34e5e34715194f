// snow_mesh_write, but for its indices. The including pass defines `most_vertices` and `put_index`.
//
// Workgroup y takes a tile of 32 by 8 texels from the same place in each quarter of the map. An avatar stands
// in the middle and seldom spans half the map, so most workgroups find snow in one tile at most.
#define STATE_BINDING 1
#include "snow_meshes.glsl"

// clang-format off
layout(std430, binding = 2) readonly buffer Numbers { uint numbers[]; };
layout(std430, binding = 3) readonly buffer Rows { uint rows[]; };
layout(std430, binding = 4) writeonly buffer Positions { float positions[]; };
layout(std430, binding = 5) writeonly buffer Normals { float normals[]; };
layout(std430, binding = 7) writeonly buffer Draws { uint draws[]; };
// clang-format on

#include "snow_mesh_shape.glsl"

// The counts of each eight rows, and then of the part of its eight that comes before each row of
// `before_row`.
shared uint band_counts[32 + 21];
// The vertices and triangles before each row that a tile or a neighbour of its texels lies in: ten rows for
// the lower tiles, ten for the upper, and the map's end.
shared uvec2 before_row[21];
// The rims of the tile in hand, as place << 2 | direction. They are few and slow, so each gets an invocation.
shared uint rim_queue[1024];
shared uint rim_count;

// The first texel of the workgroup's tile in the first quarter. If it is not in that quarter, the workgroup
// is spare.
ivec2 first_corner() {
    uint across = job.map.size / 64u;
    return ivec2(32u * (gl_WorkGroupID.y & (across - 1u)), 8u * (gl_WorkGroupID.y >> findLSB(across)));
}

// A bit for each of the workgroup's tiles that may have snow.
uint snowy_tiles() {
    ivec2 first = first_corner();
    int half_size = int(job.map.size / 2u);
    if (first.y >= half_size) return 0u;
    uint tiles = 0u;
    for (int upper = 0; upper < 2; ++upper) {
        ivec2 at = ivec2(0, first.y + upper * half_size);
        uint columns =
            (numbers[run_of(at) + SNOWY_COLUMNS] | numbers[run_of(at + ivec2(0, 4)) + SNOWY_COLUMNS]) >>
            (first.x >> 5);
        tiles |= ((columns & 1u) | (columns >> (half_size >> 5) & 1u) << 1) << 2 * upper;
    }
    return tiles;
}

// The tile in hand, and the first texel of its window.
uint tile;
ivec2 window_corner;

uvec2 unpack_counts(uint counts) {
    return uvec2(counts & 0xFFFFu, counts >> 16);
}

// The row that an element of `before_row` is for.
int listed_row(uint element) {
    if (element == 20u) return int(job.map.size);
    return first_corner().y + int(element / 10u * job.map.size / 2u + element % 10u) - 1;
}

void count_band(uint element) {
    int end = element < 32u ? 8 * int(element) + 8 : listed_row(element - 32u);
    int first = element < 32u ? end - 8 : end & ~7;
    uint sum = 0u;
    for (int row = 0; row < 8; ++row) {
        uint counts = rows[256u * gl_WorkGroupID.z + uint((first + row) & 255)];
        sum += first >= 0 && first + row < end ? counts : 0u;
    }
    band_counts[element] = sum;
}

void count_before(uint element) {
    int bands = listed_row(element) >> 3;
    uvec2 sum = unpack_counts(band_counts[32u + element]);
    for (int band = 0; band < 32; ++band) sum += unpack_counts(band_counts[band] * (band < bands ? 1u : 0u));
    before_row[element] = sum;
}

// The runs of a row without snow are stale, and those off the map are another's, but nothing is joined to
// them.
void load_window() {
    uint lane = gl_LocalInvocationID.x;
    if (lane == 120u) rim_count = 0u;
    if (lane >= 120u) return;
    ivec2 at = wrapped(window_corner + ivec2(8u * (lane % 6u), lane / 6u));
    uint run = run_of(at);
    uvec3 words = uvec3(numbers[run + RIMS], numbers[run + MARKS], numbers[run + BEFORE]);
    bool has_snow = rows[256u * gl_WorkGroupID.z + uint(at.y)] != 0u;
    // Five rows of 24 invocations take two texels each, four times.
    ivec2 own = ivec2(lane % 24u, lane / 24u);
    uint loaded[8];
    for (int k = 0; k < 8; ++k) loaded[k] = slot_at(window_corner + own + ivec2(24 * (k & 1), 5 * (k >> 1)));
    for (int k = 0; k < 8; ++k) slots[STRIDE * (own.y + 5 * (k >> 1)) + own.x + 24 * (k & 1)] = loaded[k];
    run_rims[lane] = words.x;
    run_marks[lane] = has_snow ? words.y : 0u;
    run_firsts[lane] =
        before_row[10u * (tile >> 1) + clamp(lane / 6u, 5u, 14u) - 5u] + unpack_counts(words.z);
}

// The point's u and v count from the window's corner.
void put_position(uint vertex, ivec3 point) {
    ivec2 corner = (window_corner - int(job.map.size / 2u)) * int(rigcoat_shelter_texel_width(job.map));
    point += 32 * ivec3(corner, -rigcoat_detail_origin_height(job.map));
    // Negated as integers, so that no coordinate is -0.
    vec3 position =
        vec3(job.up == 0u ? ivec3(point.x, point.z, -point.y) : point) * RIGCOAT_SHELTER_DEPTH_UNIT;
    for (uint k = 0u; k < 3u; ++k) positions[3u * (job.first_vertex + vertex) + k] = position[k];
}

void put_normal(uint vertex, vec3 normal) {
    for (uint k = 0u; k < 3u; ++k) normals[3u * (job.first_vertex + vertex) + k] = normal[k];
}

// The triangle of a texel's corner, which is not an odd one that is closed. Spec: SNOW-25.
void put_triangle(uint texels_first, uint marks, int corner, uvec3 vertices) {
    uint first = job.first_index + 3u * (texels_first + uint(corner) - (corner > 1 ? marks >> 8 & 1u : 0u));
    for (uint k = 0u; k < 3u; ++k) put_index(first + k, vertices[k]);
}

// Writes a texel's centre, all its normals and the triangles of its closed squares, and queues its rims.
void emit_texel(ivec2 within, uint limits) {
    int place = FIRST_PLACE + STRIDE * within.y + within.x;
    uint marks = marks_of(place);
    if (marks == 0u) return;
    uvec2 firsts = firsts_of(place);
    vec2 rise;
    int level = smooth_centre(place, int(limits >> 16), int(limits & 0xFFFFu), rise);
    int width = int(rigcoat_shelter_texel_width(job.map));
    vec3 normal = vec3(-rise, float(64 * width));
    normal = rigcoat_from_map_axes(normal * inversesqrt(dot(normal, normal)), job.up);
    put_position(firsts.x, ivec3((2 * (within + ivec2(8, 6)) + 1) * 16 * width, level));
    put_normal(firsts.x, normal);
    uint last = firsts.x;
    for (uint rims = rims_of(place); rims != 0u; rims &= rims - 1u) {
        ++last;
        put_normal(last, normal);
        uint entry = atomicAdd(rim_count, 1u);
        rim_queue[entry] = uint(place << 2 | findLSB(rims) >> 3);
    }

    // Its corners 0 and 2 are the corners 1 and 3 of the texels beside it.
    if (is_joined(rims_of(place), 0) && (marks_of(place + 1) & 0x100u) != 0u)
        put_triangle(firsts.y, marks, 0, uvec3(firsts_of(place + STRIDE).x, firsts.x, last + 1u));
    if (is_joined(rims_of(place), 2) && (marks_of(place - 1) & 0x10000u) != 0u) {
        uint before = firsts.x - 1u - uint(bitCount(rims_of(place - 1)));
        put_triangle(firsts.y, marks, 2, uvec3(firsts_of(place - STRIDE).x, firsts.x, before));
    }
}

// Every other triangle is part of a fan that goes round a corner, from one rim to the next one clockwise.
void emit_fan(ivec2 rim) {
    uvec2 firsts = firsts_of(rim.x);
    uint start = rim_number(rim, firsts.x);
    ivec2 side = ivec2(rim.x, (rim.y + 3) & 3);
    bool joined = true;
    for (int k = 0; k < 4 && joined; ++k) {
        joined = is_joined(rims_of(side.x), side.y);
        int next = joined ? side.x + step_toward(side.y) : side.x;
        uvec2 next_firsts = firsts_of(next);
        put_triangle(firsts.y, marks_of(side.x), side.y,
                     uvec3(start, firsts.x, joined ? next_firsts.x : rim_number(side, firsts.x)));
        side = ivec2(next, (side.y + 1) & 3);
        firsts = next_firsts;
    }
}

// The vertices go to the first invocations and the fans to the last, so that both are made at once.
void emit_rims() {
    for (uint k = gl_LocalInvocationID.x; k < rim_count; k += 128u) {
        ivec2 rim = ivec2(rim_queue[k] >> 2, rim_queue[k] & 3u);
        put_position(rim_number(rim, firsts_of(rim.x).x), rim_vertex(rim));
    }
    for (uint k = 127u - gl_LocalInvocationID.x; k < rim_count; k += 128u)
        emit_fan(ivec2(rim_queue[k] >> 2, rim_queue[k] & 3u));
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
    uint limits = numbers[run_of(ivec2(0)) + LIMITS];
    uint tiles = snowy_tiles();
    bool counts = tiles != 0u || gl_WorkGroupID.y == 0u;
    if (counts && lane < 32u + 21u) count_band(lane);
    barrier();
    if (counts && lane < 21u) count_before(lane);
    barrier();

    if (counts) {
        uvec2 needed = before_row[20];
        bool fits = needed.x <= min(job.max_vertices, most_vertices) && 3u * needed.y <= job.max_indices;
        if (gl_WorkGroupID.y == 0u && lane == 0u) put_draw(needed, fits);
        if (!fits) tiles = 0u;
    }
    for (int turn = 0; turn < 4; ++turn) {
        if (tiles != 0u) {
            tile = uint(findLSB(tiles));
            window_corner =
                first_corner() + ivec2(tile & 1u, tile >> 1) * int(job.map.size / 2u) - ivec2(8, 6);
            load_window();
        }
        barrier();
        for (uint texel = lane; tiles != 0u && texel < 256u; texel += 128u)
            emit_texel(ivec2(texel % 32u, texel / 32u), limits);
        barrier();
        if (tiles != 0u) emit_rims();
        barrier();
        tiles &= tiles - 1u;
    }
}
