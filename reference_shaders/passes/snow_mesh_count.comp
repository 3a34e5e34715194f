#version 450
#extension GL_GOOGLE_include_directive : require
// Numbers the snow mesh's vertices and triangles within each row. SNOW-24, SNOW-25.

#include "snow_meshes.glsl"

shared uint counts[256];

// How many triangles a snowy texel gives: its odd corners give none where they are closed squares.
uint triangle_count(rigcoat_shelter_map map, ivec2 at, uint rims) {
    uint count = 4u;
    if ((rims & 6u) == 0u && (rims_at(map, at + ivec2(-1, 1)) & 9u) == 0u && is_snowy(map, at + ivec2(-1, 1)))
        --count;
    if ((rims & 9u) == 0u && (rims_at(map, at + ivec2(1, -1)) & 6u) == 0u && is_snowy(map, at + ivec2(1, -1)))
        --count;
    return count;
}

void main() {
    rigcoat_shelter_map map = jobs[gl_WorkGroupID.z].map;
    uint row = gl_WorkGroupID.y;
    uvec2 rims = uvec2(0u);
    for (uint k = 0u; k < 2u; ++k) {
        ivec2 at = ivec2(gl_LocalInvocationID.x + 128u * k, row);
        uint count = 0u;
        if (is_snowy(map, at)) {
            rims[k] = rims_at(map, at);
            count = triangle_count(map, at, rims[k]) << 16 | 1u + uint(bitCount(rims[k]));
        }
        counts[at.x] = count;
    }
    barrier();

    // Few texels are snowy, so each adds up its own prefix, which costs less than a scan's barriers.
    for (uint k = 0u; k < 2u; ++k) {
        uint i = gl_LocalInvocationID.x + 128u * k;
        if (counts[i] == 0u && i != 255u) continue;
        uint before = 0u;
        for (uint other = 0u; other < i; ++other) before += counts[other];
        if (counts[i] != 0u) numbers[rigcoat_shelter_texel_index(map, ivec2(i, row))] = before << 4 | rims[k];
        if (i == 255u) rows[256u * gl_WorkGroupID.z + row] = before + counts[i];
    }
}
