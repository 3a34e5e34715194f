#version 450
#extension GL_GOOGLE_include_directive : require
// The first of a crowd's three snow passes: the caps of the new surfaces. SNOW-6 to SNOW-8.

#include "snow_update.glsl"

// The heights of one quarter's tile, with a border as wide as the widest ring can be. Rows start 16 banks
// apart.
const int BORDER = 12, STRIDE = 48;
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
    return min(((least & 0xFFFFu) * 256u >> scale_of(job.map)) / 80u, 4095u);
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
    uint cap = rules[MAX_DEPTH] * min((end - slope) * 256u / (end - start), 256u) >> 8;

    uint first = FIRST_RING + scale_of(job.map);
    for (uint k = rules[first]; k < rules[first + 1u]; ++k) {
        uint ring = rules[RINGS + 2u * k];
        uint least = max(height, rules[RINGS + 2u * k + 1u] + 1u) - rules[RINGS + 2u * k + 1u];
        // Wider rings allow deeper snow and a greater drop.
        if (ring >> 16 >= cap || floor_height >= least) break;
        ivec2 offset = ivec2(ring & 255u, (ring >> 8) & 255u);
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
                if (at.x < 16 + border && at.y < 8 + border)
                    heights[STRIDE * (at.y + BORDER) + at.x + BORDER] = loaded[k];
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
    support[texel].x = cap | small_isqrt(cap + 4u) << 16;
    // Snow lands only where there is a surface, so this is all the clearing that the landings need.
    for (uint k = 0u; k < 3u; ++k) landings[3u * texel + k] = 0u;
}

void main() {
    bool rebases = find_job() && job.rebase != 0u;
    uint surfaces = 0u;
    if (rebases) {
        for (int quarter = 0; quarter < 4; ++quarter)
            surfaces |= min(scratch[texel_in_quarter(quarter)] >> 16, 1u) << quarter;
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
        if ((surfaces >> quarter & 1u) != 0u) put_cap(quarter);
    }
}
