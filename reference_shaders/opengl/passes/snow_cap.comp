#version 430
// Translated from passes/snow_cap.comp. Change that, and run scripts/shaders write.
//
// The first of a crowd's three snow passes: the caps of the new surfaces. SNOW-6 to SNOW-8.

// From snow_rules.glsl:
// What all of snow's passes share. Each has its rules at binding 1. Spec: SNOW-1 to SNOW-5.

// From snow_update.glsl:
// The bindings that snow_cap, snow_carry and snow_settle share.
//
// Invocation (x, y) takes that texel in each quarter of job z's map. An avatar stands in the middle and
// seldom spans half the map, so an invocation can look at its four together, and most find work in one at
// most.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    uint first_texel;
    uint size;
    uint level;
};

// Where the members of the C++ snow_rules lie, in words. Spec: SNOW-4.
const uint MAX_DEPTH = 0u;
const uint EDGE_RADIUS = 1u;
const uint SLIDE_START = 16u;
const uint SLIDE_END = 17u;
const uint FIRST_RING = 19u;
const uint RINGS = 26u;

struct snow_step {
    uint ticks;
    uint clear;
    uint deposit;
    uint melt;
    uint under_melt;
    uint creep;
    uint slide;
    uint shed;
};

struct snow_job {
    rigcoat_shelter_map map;
    uint rebase;
    uint first_motion;
    uint motion_count;
    snow_step amounts;
};

// The heights of one quarter's tile, with a border as wide as the widest ring can be. Rows start 16 banks
// apart.
const int BORDER = 12;
const int STRIDE = 48;

layout(local_size_x = 16, local_size_y = 8, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Jobs { snow_job jobs[]; };
layout(std430, binding = 1) readonly buffer Rules { uint rules[]; };
layout(std430, binding = 2) readonly buffer Motions { uint motions[]; };
layout(std430, binding = 3) readonly buffer Scratch { uint scratch[]; };
layout(std430, binding = 4) readonly buffer State { uvec2 state[]; };
layout(std430, binding = 5) buffer Support { uvec2 support[]; };
layout(std430, binding = 6) buffer Landings { uint landings[]; };
layout(std430, binding = 7) readonly buffer Ledgers { uint ledgers[]; };

layout(std140, binding = 0) uniform Constants {
    uint keep_ledgers;
};

bool rigcoat_is_on_shelter_map(rigcoat_shelter_map map, ivec2 at) {
    return uint(at.x | at.y) < map.size;
}

// A texel's element in a crowd's buffers.
uint rigcoat_shelter_texel_index(rigcoat_shelter_map map, ivec2 at) {
    return map.first_texel + uint(at.y) * map.size + uint(at.x);
}

// The k of a texel 80 * 2^k wide.
uint scale_of(rigcoat_shelter_map map) {
    return (map.level & 3u) + (map.size == 128u ? 1u : 0u);
}

// isqrt below 2^26. Any root that Vulkan allows is less than 1/2 out there, so the guess is right or 1 short.
uint small_isqrt(uint n) {
    uint root = uint(sqrt(float(max(n, 1u))) - 0.5);
    return (root + 1u) * (root + 1u) <= n ? root + 1u : root;
}

snow_job job;

// Whether the invocation has any texels.
bool find_job() {
    job = jobs[gl_GlobalInvocationID.z];
    return max(gl_GlobalInvocationID.x, gl_GlobalInvocationID.y) < job.map.size / 2u &&
        (job.rebase | job.amounts.ticks | job.amounts.clear) != 0u;
}

ivec2 in_quarter(int quarter) {
    return ivec2(gl_GlobalInvocationID.xy) + ivec2(quarter & 1, quarter >> 1) * int(job.map.size / 2u);
}

uint texel_in_quarter(int quarter) {
    return rigcoat_shelter_texel_index(job.map, in_quarter(quarter));
}

// It loads a texel of the map in any case, so that several loads can be under way together.
uint scratch_at(rigcoat_shelter_map map, ivec2 at) {
    uint word = scratch[rigcoat_shelter_texel_index(map, at & int(map.size - 1u))];
    return rigcoat_is_on_shelter_map(map, at) ? word : 0u;
}

shared uint heights[STRIDE * (8 + 2 * BORDER)];
// For each quarter, whether its tile has a surface, and the least height that was loaded with it.
shared uint has_surface[4];
shared uint least_height[4];

uint tangent_along(int place, int along, uint height) {
    uint least = 65536u;
    for (int side = -1; side <= 1; side += 2) {
        uint other = heights[place + side * along];
        if (other != 0u) least = min(least, max(height, other) - min(height, other));
    }
    return min((((least & 0xFFFFu) * 256u) >> scale_of(job.map)) / 80u, 4095u);
}

// The least height at an offset and its three quarter turns.
uint lowest_around(int place, ivec2 offset) {
    int straight = offset.x + STRIDE * offset.y;
    int turned = STRIDE * offset.x - offset.y;
    return min(min(heights[place + straight], heights[place - straight]),
               min(heights[place + turned], heights[place - turned]));
}

// Spec: SNOW-6 to SNOW-8.
uint cap_at(int place, uint floor_height) {
    uint height = heights[place];
    uint u = tangent_along(place, 1, height);
    uint v = tangent_along(place, STRIDE, height);
    uint slope = small_isqrt(u * u + v * v);
    uint start = rules[SLIDE_START];
    uint end = rules[SLIDE_END];
    if (slope >= end) return 0u;
    uint cap = (rules[MAX_DEPTH] * min((end - slope) * 256u / (end - start), 256u)) >> 8;

    uint first = FIRST_RING + scale_of(job.map);
    for (uint k = rules[first]; k < rules[first + 1u]; ++k) {
        uint ring = rules[RINGS + 2u * k];
        uint least = max(height, rules[RINGS + 2u * k + 1u] + 1u) - rules[RINGS + 2u * k + 1u];
        // Wider rings allow deeper snow and a greater drop.
        if ((ring >> 16) >= cap || floor_height >= least) break;
        ivec2 offset = ivec2(int(ring & 255u), int((ring >> 8) & 255u));
        uint lowest = lowest_around(place, offset);
        if (offset.y != 0 && offset.y != offset.x) lowest = min(lowest, lowest_around(place, offset.yx));
        if (lowest < least) return ring >> 16;
    }
    return cap;
}

void load_heights(int quarter) {
    // Every ring is less than half a texel further out than the edge radius.
    int border = clamp(int((rules[EDGE_RADIUS] >> scale_of(job.map)) + 40u) / 80, 1, BORDER);
    ivec2 own = ivec2(gl_LocalInvocationID.xy);
    ivec2 corner = in_quarter(quarter) - own;
    uint least = 65535u;
    // The default border takes one round of two columns and three rows.
    for (int first_x = own.x - border; first_x < 16 + border; first_x += 32) {
        for (int first_y = own.y - border; first_y < 8 + border; first_y += 24) {
            uint loaded[6];
            for (int k = 0; k < 6; ++k) {
                ivec2 at = min(ivec2(first_x + 16 * (k & 1), first_y + 8 * (k >> 1)), ivec2(15, 7) + border);
                loaded[k] = scratch_at(job.map, corner + at) >> 16;
            }
            for (int k = 0; k < 6; ++k) {
                ivec2 at = ivec2(first_x + 16 * (k & 1), first_y + 8 * (k >> 1));
                if (at.x < 16 + border && at.y < 8 + border) {
                    heights[STRIDE * (at.y + BORDER) + at.x + BORDER] = loaded[k];
                }
                least = min(least, loaded[k]);
            }
        }
    }
    atomicMin(least_height[quarter], least);
}

void put_cap(int quarter) {
    ivec2 own = ivec2(gl_LocalInvocationID.xy) + BORDER;
    uint cap = cap_at(STRIDE * own.y + own.x, least_height[quarter]);
    uint texel = texel_in_quarter(quarter);
    support[texel].x = cap | (small_isqrt(cap + 4u) << 16);
    // Snow lands only where there is a surface, so this is all the clearing that the landings need.
    for (uint k = 0u; k < 3u; ++k) landings[3u * texel + k] = 0u;
}

void main() {
    bool rebases = find_job() && job.rebase != 0u;
    uint surfaces = 0u;
    if (rebases) {
        for (int quarter = 0; quarter < 4; ++quarter) {
            surfaces |= min(scratch[texel_in_quarter(quarter)] >> 16, 1u) << quarter;
        }
    }
    if (gl_LocalInvocationIndex < 4u) {
        has_surface[gl_LocalInvocationIndex] = 0u;
        least_height[gl_LocalInvocationIndex] = 65535u;
    }
    barrier();
    for (uint left = surfaces; left != 0u; left &= left - 1u) atomicOr(has_surface[findLSB(left)], 1u);

    for (int quarter = 0; quarter < 4; ++quarter) {
        barrier();
        if (has_surface[quarter] != 0u) load_heights(quarter);
        barrier();
        if (((surfaces >> quarter) & 1u) != 0u) put_cap(quarter);
    }
}
