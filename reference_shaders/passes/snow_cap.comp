#version 450
#extension GL_GOOGLE_include_directive : require
// The first of a crowd's three snow passes: the caps of the new surfaces. SNOW-6 to SNOW-8.

#include "snow_update.glsl"

uint tangent_along(rigcoat_shelter_map map, ivec2 at, ivec2 along, uint height) {
    uint least = 65536u;
    for (int side = -1; side <= 1; side += 2) {
        uint other = scratch_at(map, at + side * along) >> 16;
        if (other != 0u) least = min(least, max(height, other) - min(height, other));
    }
    return min(((least & 0xFFFFu) * 256u >> scale_of(map)) / 80u, 4095u);
}

// The lowest word at an offset and its three quarter turns.
uint lowest_around(rigcoat_shelter_map map, ivec2 at, ivec2 offset) {
    ivec2 turned = ivec2(-offset.y, offset.x);
    return min(min(scratch_at(map, at + offset), scratch_at(map, at - offset)),
               min(scratch_at(map, at + turned), scratch_at(map, at - turned)));
}

// Spec: SNOW-6 to SNOW-8.
uint cap_at(rigcoat_shelter_map map, ivec2 at) {
    uint height = scratch_at(map, at) >> 16;
    if (height == 0u) return 0u;
    uint u = tangent_along(map, at, ivec2(1, 0), height);
    uint v = tangent_along(map, at, ivec2(0, 1), height);
    uint slope = small_isqrt(u * u + v * v);
    uint start = rules[SLIDE_START];
    uint end = rules[SLIDE_END];
    if (slope >= end) return 0u;
    uint cap = rules[MAX_DEPTH] * min((end - slope) * 256u / (end - start), 256u) >> 8;

    uint first = FIRST_RING + scale_of(map);
    for (uint k = rules[first]; k < rules[first + 1u]; ++k) {
        uint ring = rules[RINGS + 2u * k];
        uint drop = rules[RINGS + 2u * k + 1u];
        if (ring >> 16 >= cap) break;
        ivec2 offset = ivec2(ring & 255u, (ring >> 8) & 255u);
        uint lowest = min(lowest_around(map, at, offset), lowest_around(map, at, offset.yx)) >> 16;
        if (lowest == 0u || height > lowest + drop) return ring >> 16;
    }
    return cap;
}

void main() {
    ivec2 at;
    uint texel;
    if (!find_texel(at, texel) || job.rebase == 0u) return;
    if (scratch[texel] >> 16 == 0u) return;
    uint cap = cap_at(job.map, at);
    support[texel].x = cap | small_isqrt(cap + 4u) << 16;
    // Snow lands only where there is a surface, so this is all the clearing that the landings need.
    for (uint k = 0u; k < 3u; ++k) landings[3u * texel + k] = 0u;
}
