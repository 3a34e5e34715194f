#version 450
#extension GL_GOOGLE_include_directive : require
// The first of a crowd's three snow passes: the caps of the new surfaces. SNOW-6 to SNOW-8.

#include "snow_update.glsl"

void main() {
    ivec2 at;
    uint texel;
    if (!find_texel(at, texel) || job.rebase == 0u) return;
    if (scratch[texel] >> 16 == 0u) return;
    uint cap = rigcoat_snow_cap(job.map, at);
    support[texel].x = cap | rigcoat_snow_grip(cap) << 16;
    // Snow lands only where there is a surface, so this is all the clearing that the landings need.
    for (uint k = 0u; k < 3u; ++k) landings[3u * texel + k] = 0u;
}
