// What all of snow's passes share. Each has its rules at binding 1. Spec: SNOW-1 to SNOW-5.
#include "../rigcoat/snow_depth.glsl"

// clang-format off
layout(std430, binding = 1) readonly buffer Rules { uint rules[]; };
// clang-format on

// Where the members of the C++ snow_rules lie, in words. Spec: SNOW-4.
const uint MAX_DEPTH = 0u, EDGE_RADIUS = 1u, MATCH_HEIGHT = 3u, CLING = 4u, VISIBLE_DEPTH = 5u;
const uint SLIDE_START = 16u, SLIDE_END = 17u, REPOSE = 18u, FIRST_RING = 19u, RINGS = 26u;

uint rigcoat_load_snow_rule(uint word) {
    return rules[word];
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
