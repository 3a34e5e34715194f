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

#include "snow_mesh_shape.glsl"

// The vertices and triangles of each row, of each eight rows, and before each row that a tile or a neighbour
// of its texels lies in: ten rows for the lower tiles, ten for the upper, and the map's end.
shared uint row_counts[256];
shared uint band_counts[32];
shared uvec2 before_row[21];
// For each of the four tiles' runs, and then for each tile: 0 if it has no snow, and otherwise its LIMITS.
shared uint run_limits[128];
shared uint tile_limits[4];
// The rims of the tile in hand, as place << 2 | direction. They are few and slow, so each gets an invocation.
shared uint rim_queue[1024];
shared uint rim_counts[4];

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
    for (int k = 0; k < 8; ++k) sum += row_counts[(first & 255) + k] * (k < count ? 1u : 0u);
    return sum;
}

uvec2 sum_before(int row) {
    uvec2 sum = unpack_counts(band_sum(row & ~7, row & 7));
    for (int band = 0; band < 32; ++band)
        sum += unpack_counts(band_counts[band] * (band < row >> 3 ? 1u : 0u));
    return sum;
}

void look_for_snow() {
    uint lane = gl_LocalInvocationID.x;
    ivec2 at = tile_corner(lane / 32u) + ivec2(8u * (lane % 4u), lane % 32u / 4u);
    uint first_row = 256u * gl_WorkGroupID.z;
    uvec3 counts =
        uvec3(rows[first_row + lane], rows[first_row + lane + 128u], rows[first_row + uint(wrapped(at).y)]);
    uvec2 words = uvec2(numbers[run_of(wrapped(at)) + MARKS], numbers[run_of(wrapped(at)) + LIMITS]);
    row_counts[lane] = counts.x;
    row_counts[lane + 128u] = job.map.size == 256u ? counts.y : 0u;
    run_limits[lane] =
        rigcoat_is_on_shelter_map(job.map, at) && counts.z != 0u && words.x != 0u ? words.y : 0u;
}

// The runs of a row without snow are stale, and those off the map are another's, but nothing is joined to
// them.
void load_window(uint tile) {
    ivec2 corner = tile_corner(tile) - ivec2(8, 6);
    uint lane = min(gl_LocalInvocationID.x, 119u);
    ivec2 at = corner + ivec2(8u * (lane % 6u), lane / 6u);
    uint run = run_of(wrapped(at));
    uvec3 words = uvec3(numbers[run + RIMS], numbers[run + MARKS], numbers[run + BEFORE]);
    uint loaded[8];
    for (uint k = 0u; k < 8u; ++k) {
        uint place = lane + 120u * k;
        loaded[k] = slot_at(corner + ivec2(place % uint(STRIDE), place / uint(STRIDE)));
    }
    if (gl_LocalInvocationID.x >= 120u) return;
    for (uint k = 0u; k < 8u; ++k) slots[lane + 120u * k] = loaded[k];
    run_rims[lane] = words.x;
    run_marks[lane] = row_counts[wrapped(at).y] != 0u ? words.y : 0u;
    run_firsts[lane] =
        before_row[10u * (tile >> 1) + clamp(lane / 6u, 5u, 14u) - 5u] + unpack_counts(words.z);
}

// The point's u and v count from the window's corner.
void put_position(uint tile, uint vertex, ivec3 point) {
    ivec2 corner = tile_corner(tile) - ivec2(8, 6) - int(job.map.size / 2u);
    point += 32 * ivec3(corner * int(rigcoat_shelter_texel_width(job.map)),
                        -rigcoat_detail_origin_height(job.map));
    // Negated as integers, so that no coordinate is -0.
    vec3 position =
        vec3(job.up == 0u ? ivec3(point.x, point.z, -point.y) : point) * RIGCOAT_SHELTER_DEPTH_UNIT;
    for (uint k = 0u; k < 3u; ++k) positions[3u * (job.first_vertex + vertex) + k] = position[k];
}

void put_normal(uint vertex, vec3 normal) {
    for (uint k = 0u; k < 3u; ++k) normals[3u * (job.first_vertex + vertex) + k] = normal[k];
}

void emit_texel(uint tile, ivec2 within) {
    int place = FIRST_PLACE + STRIDE * within.y + within.x;
    uint marks = run_marks[place >> 3] >> (place & 7);
    if ((marks & 1u) == 0u) return;
    uvec2 firsts = firsts_of(place);
    ivec3 centre = smooth_centre(place, int(tile_limits[tile] >> 16), int(tile_limits[tile] & 0xFFFFu));
    int width = int(rigcoat_shelter_texel_width(job.map));
    vec3 normal = vec3(ivec3(-centre.xy, 64 * width));
    normal = rigcoat_from_map_axes(normal * inversesqrt(dot(normal, normal)), job.up);
    put_position(tile, firsts.x, ivec3((2 * (within + ivec2(8, 6)) + 1) * 16 * width, centre.z));
    put_normal(firsts.x, normal);
    uint rim = firsts.x + 1u;
    for (uint rims = rims_of(place); rims != 0u; rims &= rims - 1u, ++rim) {
        put_normal(rim, normal);
        uint entry = atomicAdd(rim_counts[tile], 1u);
        rim_queue[entry] = uint(place << 2 | findLSB(rims) >> 3);
    }

    uint next = job.first_index + 3u * firsts.y;
    for (int direction = 0; direction < 4; ++direction) {
        if ((direction & 1) != 0 && (marks >> (4 + 4 * direction) & 1u) != 0u) continue;
        put_index(next, fan_start(place, direction));
        put_index(next + 1u, firsts.x);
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
    look_for_snow();
    barrier();

    if (lane < 32u) {
        band_counts[lane] = band_sum(8 * int(lane), 8);
    } else if (lane >= 124u) {
        uint limits = 0u;
        for (uint run = 0u; run < 32u; ++run) limits |= run_limits[32u * (lane - 124u) + (run + lane) % 32u];
        tile_limits[lane - 124u] = limits;
        rim_counts[lane - 124u] = 0u;
    }
    barrier();

    bool has_snow = (tile_limits[0] | tile_limits[1] | tile_limits[2] | tile_limits[3]) != 0u;
    if (lane < 21u && (has_snow || gl_WorkGroupID.y == 0u))
        before_row[lane] =
            sum_before(lane == 20u ? 256 : tile_corner(lane / 10u * 2u).y - 1 + int(lane % 10u));
    barrier();

    uvec2 needed = before_row[20];
    bool fits = needed.x <= min(job.max_vertices, most_vertices) && 3u * needed.y <= job.max_indices;
    if (gl_WorkGroupID.y == 0u && lane == 0u) put_draw(needed, fits);
    for (uint tile = 0u; tile < 4u; ++tile) {
        bool busy = fits && tile_limits[tile] != 0u;
        if (busy) load_window(tile);
        barrier();
        for (uint texel = lane; busy && texel < 256u; texel += 128u)
            emit_texel(tile, ivec2(texel % 32u, texel / 32u));
        barrier();
        for (uint k = lane; k < rim_counts[tile]; k += 128u) {
            ivec2 rim = ivec2(rim_queue[k] >> 2, rim_queue[k] & 3u);
            put_position(tile, vertex_toward(rim.x, rim.y), rim_vertex(rim));
        }
        barrier();
    }
}
