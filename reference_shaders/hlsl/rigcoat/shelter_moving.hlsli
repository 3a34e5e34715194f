// Translated from rigcoat/shelter_moving.glsl. Change that, and run scripts/shaders write.
//
// Cover and exposure between rasters, for the body as it is now. Spec: SHELTER-35 to SHELTER-38.
//
// The including shader defines rigcoat_load_shelter_top, as for shelter_query.hlsli, and these:
//     uint rigcoat_load_shelter_scratch(uint texel) { return scratch[texel]; }
//     rigcoat_shelter_motion rigcoat_load_shelter_motion(uint index) { return motions[index]; }
#ifndef RIGCOAT_SHELTER_MOVING_HLSLI
#define RIGCOAT_SHELTER_MOVING_HLSLI

#include "shelter_motion.hlsli"
#include "shelter_query.hlsli"

uint rigcoat_load_shelter_scratch(uint texel);
rigcoat_shelter_motion rigcoat_load_shelter_motion(uint index);

// A map whose texels have each moved with their tag. Its places are SHELTER-21's (U, V, z).
struct rigcoat_detail_moved_map {
    rigcoat_shelter_map map;
    int2 slant;
    uint2 list;
};

#ifndef RIGCOAT_DETAIL_QUOTIENT2
#define RIGCOAT_DETAIL_QUOTIENT2
// a / b, which FXC would warn of.
int2 rigcoat_detail_quotient2(int2 a, int2 b) {
    return sign(a) * sign(b) * int2(uint2(abs(a)) / uint2(abs(b)));
}
#endif

#ifndef RIGCOAT_DETAIL_QUOTIENT
#define RIGCOAT_DETAIL_QUOTIENT
// a / b, which FXC would warn of.
int rigcoat_detail_quotient(int a, int b) {
    return sign(a) * sign(b) * int(uint(abs(a)) / uint(abs(b)));
}
#endif

// From map space's u and v to a place's.
int2 rigcoat_detail_place_offset(rigcoat_detail_moved_map m, int height) {
    return ((m.slant * (height - rigcoat_detail_origin_height(m.map) - 8192)) >> 12) +
        int(rigcoat_shelter_texel_width(m.map) * (m.map.size / 2u + 1u));
}

// X and Y. The bias is a multiple of every width, and makes the division round down.
int2 rigcoat_detail_in_256ths(rigcoat_shelter_map map, int3 place) {
    int scale = int(map.level & 3u) + (map.size == 128u ? 1 : 0);
    return (rigcoat_detail_quotient2((place.xy + 1310720) * 16, 5) >> scale) - (int(4194304) >> scale) - 384;
}

int3 rigcoat_detail_moved_place(rigcoat_detail_moved_map m, int3 place, uint tag, bool back) {
    if (tag >= m.list.y) return place;
    rigcoat_shelter_motion motion = rigcoat_load_shelter_motion(m.list.x + tag);
    int origin = rigcoat_detail_origin_height(m.map);
    int3 p = int3(place.xy - rigcoat_detail_place_offset(m, place.z), place.z - origin);
    if (back) {
        p = rigcoat_detail_moved_point(motion.back[0], motion.back[1], motion.back[2], p);
    } else {
        p = rigcoat_detail_moved_point(motion.forward[0], motion.forward[1], motion.forward[2], p);
    }
    return int3(p.xy + rigcoat_detail_place_offset(m, p.z + origin), p.z + origin);
}

// The first of the four texels round where a place was, if it moved with a tag.
int2 rigcoat_detail_came_from(rigcoat_detail_moved_map m, int3 place, uint tag) {
    return rigcoat_detail_in_256ths(m.map, rigcoat_detail_moved_place(m, place, tag, true)) >> 8;
}

// Weighs four texels where they now are, and looks next where the highest one's tag has come from.
int rigcoat_detail_search(rigcoat_detail_moved_map m, int3 place, int2 first) {
    int width = int(rigcoat_shelter_texel_width(m.map));
    int2 at = rigcoat_detail_in_256ths(m.map, place);
    int best = 0;
    for (int look = 0; look < 3; ++look) {
        int sum = 0;
        int well_above = 0;
        int highest = 0;
        uint leader = 0u;
        for (int k = 0; k < 4; ++k) {
            int2 texel = first + int2(k & 1, k >> 1);
            if (!rigcoat_is_on_shelter_map(m.map, texel)) continue;
            uint word = rigcoat_load_shelter_scratch(rigcoat_shelter_texel_index(m.map, texel));
            if ((word >> 16) == 0u) continue;
            int3 centre = int3((2 * texel + 3) * rigcoat_detail_quotient(width, 2), int(word >> 16));
            int3 now = rigcoat_detail_moved_place(m, centre, word & 0xFFFFu, false);
            if (leader == 0u || now.z > highest) {
                leader = word;
                highest = now.z;
            }
            if (now.z <= place.z) continue;
            int2 weight = max(256 - abs(rigcoat_detail_in_256ths(m.map, now) - at), 0);
            sum += weight.x * weight.y;
            well_above += now.z > place.z + width ? 1 : 0;
        }
        // The weights of turned texels do not add up to 1, and a roof must not leak.
        best = max(best, min(well_above == 4 ? 2 * sum : sum, 65536));
        if (leader == 0u || best == 65536) break;
        int2 next = rigcoat_detail_came_from(m, int3(place.xy, highest), leader & 0xFFFFu);
        if (next.x == first.x && next.y == first.y) break;
        first = next;
    }
    return best;
}

int rigcoat_detail_cover_now(rigcoat_shelter_map map, float2 slant, uint2 list, float3 position, float3 normal,
                             uint tag) {
    if (!rigcoat_detail_is_within(position, 32.0f)) return 0;
    int3 p = rigcoat_detail_lifted(map, position, normal);
    if (list.y == 0u) return rigcoat_detail_cover_at(map, slant, p);
    int height = max(p.z + rigcoat_detail_origin_height(map), 0);
    if (height >= 65535) return 0;

    rigcoat_detail_moved_map m = (rigcoat_detail_moved_map)0;
    m.map = map;
    m.slant = rigcoat_detail_cut_direction(float3(slant, 0.0f)).xy;
    m.list = list;
    int3 place = int3(p.xy + rigcoat_detail_place_offset(m, height), height);
    // What was over the point may have come along, and what was over its place may have stayed.
    int2 was = rigcoat_detail_came_from(m, place, tag);
    int2 here = rigcoat_detail_in_256ths(map, place) >> 8;
    int first = rigcoat_detail_search(m, place, was);
    if (first == 65536 || (was.x == here.x && was.y == here.y)) return first;
    return max(first, rigcoat_detail_search(m, place, here));
}

// From 0 in the open to 1 under something. `list` is the first of the map's motions and their number, which
// is 0 in the frame of a raster. `tag` is the point's own, or ~0u if it is not on the avatar. Spec:
// SHELTER-38.
float rigcoat_shelter_cover_now(rigcoat_shelter_map map, float2 slant, uint2 list, float3 position, float3 normal,
                                uint tag) {
    return float(rigcoat_detail_cover_now(map, slant, list, position, normal, tag)) * (1.0f / 65536.0f);
}

// How much rain the point gets, from 0 to 1. Spec: SHELTER-38.
float rigcoat_shelter_exposure_now(rigcoat_shelter_map map, float2 slant, uint2 list, float3 position, float3 normal,
                                   uint tag) {
    return rigcoat_detail_exposure_under(rigcoat_detail_cover_now(map, slant, list, position, normal, tag), slant,
                                         normal);
}

#endif
