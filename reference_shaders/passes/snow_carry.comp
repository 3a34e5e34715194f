#version 450
#extension GL_GOOGLE_include_directive : require
// The second of a crowd's three snow passes: old snow moves to the landings. SNOW-9 to SNOW-13.

#include "snow_update.glsl"

uint rigcoat_load_snow_grip(uint texel) {
    return support[texel].x >> 16;
}

uint rigcoat_load_snow_object(uint tag) {
    if (tag >= job.motion_count) return tag;
    return motions[13u * (job.first_motion + tag) + 12u];
}

void rigcoat_land_snow(uint texel, uint depth) {
    atomicAdd(landings[3u * texel], depth);
}

void rigcoat_bury_snow(uint texel, uint height_and_depth, uint height_and_tag) {
    atomicMax(landings[3u * texel + 1u], height_and_depth);
    atomicMax(landings[3u * texel + 2u], height_and_tag);
}

uvec4 motion_row(uint tag, uint row) {
    uint first = 13u * (job.first_motion + tag) + 4u * row;
    return uvec4(motions[first], motions[first + 1u], motions[first + 2u], motions[first + 3u]);
}

uint carry(ivec2 at, uint slot, uint tag) {
    if (slot >> 16 == 0u) return 0u;
    ivec3 shift = ivec3(0);
    if (tag < job.motion_count) {
        shift = rigcoat_snow_shift(job.map, motion_row(tag, 0u), motion_row(tag, 1u), motion_row(tag, 2u), at,
                                   slot & 0xFFFFu);
    }
    return rigcoat_carry_snow(job.map, at, shift, slot & 0xFFFFu, slot >> 16, tag);
}

void main() {
    ivec2 at;
    uint texel;
    if (!find_texel(at, texel)) return;
    uvec2 old = state[texel];
    if (job.rebase == 0u) {
        // The last pass overwrites the state, so its stencil reads this copy.
        landings[3u * texel] = old.x;
    } else if ((old.x | old.y) >> 16 != 0u) {
        uint tags = support[texel].y;
        // Covered snow is booked as lost here, and the last pass takes back what was kept of it.
        book(REBASED, carry(at, old.x, tags & 0xFFFFu) + carry(at, old.y, tags >> 16));
    }
}
