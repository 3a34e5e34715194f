// Translated from snow_rebase.glsl. Change that, and run scripts/hlsl write.
//
// The caps of a freshly rasterised map, and the moving of snow on to it. Spec: SNOW-6 to SNOW-14.
//
// The including shader defines the functions declared here that its calls reach.
#ifndef RIGCOAT_SNOW_REBASE_HLSLI
#define RIGCOAT_SNOW_REBASE_HLSLI

#include "snow_field.hlsli"

// The rasteriser's scratch word.
uint rigcoat_load_shelter_scratch(uint texel);
// The grip that rigcoat_snow_grip gave for the new surface.
uint rigcoat_load_snow_grip(uint texel);
// The object of one of this map's tags.
uint rigcoat_load_snow_object(uint tag);
// Adds to a texel's new depth, atomically.
void rigcoat_land_snow(uint texel, uint depth);
// Raises a texel's two words of covered snow to at least these, atomically.
void rigcoat_bury_snow(uint texel, uint height_and_depth, uint height_and_tag);

uint rigcoat_detail_scratch_at(rigcoat_shelter_map map, int2 at) {
    if (!rigcoat_is_on_shelter_map(map, at)) return 0u;
    return rigcoat_load_shelter_scratch(rigcoat_shelter_texel_index(map, at));
}

uint rigcoat_detail_snow_tangent(rigcoat_shelter_map map, int2 at, int2 along, uint height) {
    uint least = 65536u;
    for (int side = -1; side <= 1; side += 2) {
        uint other = rigcoat_detail_scratch_at(map, at + side * along) >> 16;
        if (other != 0u) least = min(least, max(height, other) - min(height, other));
    }
    return min(((least & 0xFFFFu) * 256u >> rigcoat_snow_scale(map)) / 80u, 4095u);
}

// The lowest word at an offset and its three quarter turns.
uint rigcoat_detail_lowest_around(rigcoat_shelter_map map, int2 at, int2 offset) {
    int2 turned = int2(-offset.y, offset.x);
    return min(min(rigcoat_detail_scratch_at(map, at + offset), rigcoat_detail_scratch_at(map, at - offset)),
               min(rigcoat_detail_scratch_at(map, at + turned), rigcoat_detail_scratch_at(map, at - turned)));
}

// Spec: SNOW-6 to SNOW-8.
uint rigcoat_snow_cap(rigcoat_shelter_map map, int2 at) {
    uint height = rigcoat_detail_scratch_at(map, at) >> 16;
    if (height == 0u) return 0u;
    uint u = rigcoat_detail_snow_tangent(map, at, int2(1, 0), height);
    uint v = rigcoat_detail_snow_tangent(map, at, int2(0, 1), height);
    uint slope = rigcoat_detail_small_isqrt(u * u + v * v);
    uint start = rigcoat_load_snow_rule(RIGCOAT_SNOW_SLIDE_START_WORD);
    uint end = rigcoat_load_snow_rule(RIGCOAT_SNOW_SLIDE_END_WORD);
    if (slope >= end) return 0u;
    uint cap = rigcoat_load_snow_rule(RIGCOAT_SNOW_MAX_DEPTH_WORD) *
                   min((end - slope) * 256u / (end - start), 256u) >>
               8;

    uint first = RIGCOAT_SNOW_FIRST_RING_WORD + rigcoat_snow_scale(map);
    for (uint k = rigcoat_load_snow_rule(first); k < rigcoat_load_snow_rule(first + 1u); ++k) {
        uint ring = rigcoat_load_snow_rule(RIGCOAT_SNOW_RINGS_WORD + 2u * k);
        uint drop = rigcoat_load_snow_rule(RIGCOAT_SNOW_RINGS_WORD + 2u * k + 1u);
        if (ring >> 16 >= cap) break;
        int2 offset = int2(ring & 255u, (ring >> 8) & 255u);
        uint lowest = min(rigcoat_detail_lowest_around(map, at, offset),
                          rigcoat_detail_lowest_around(map, at, offset.yx)) >>
                      16;
        if (lowest == 0u || height > lowest + drop) return ring >> 16;
    }
    return cap;
}

uint rigcoat_snow_grip(uint cap) {
    return rigcoat_detail_small_isqrt(cap + 4u);
}

int rigcoat_detail_rounded_shift(uint4 row, uint4 point_, uint own, uint unit) {
    uint sum = row.x * point_.x + row.y * point_.y + row.z * point_.z + row.w * point_.w - own * 65536u;
    bool negative = sum >> 31 != 0u;
    int rounded = int(((negative ? 0u - sum : sum) + unit / 2u) / unit);
    return negative ? -rounded : rounded;
}

// How far a motion's three rows, as bits, move a point: in 256ths of a texel, and height units. Spec:
// SNOW-10.
int3 rigcoat_snow_shift(rigcoat_shelter_map map, uint4 row_u, uint4 row_v, uint4 row_h, int2 at,
                        uint height) {
    uint width = rigcoat_shelter_texel_width(map);
    uint4 point_ = uint4((2u * (uint2)at + 1u - map.size) * (width / 2u), height - 8192u, 8192u);
    return int3(rigcoat_detail_rounded_shift(row_u, point_, point_.x, 256u * width),
                rigcoat_detail_rounded_shift(row_v, point_, point_.y, 256u * width),
                rigcoat_detail_rounded_shift(row_h, point_, point_.z, 65536u));
}

// The weights of the four texels round a point. Spec: SNOW-11.
uint4 rigcoat_detail_snow_weights(rigcoat_shelter_map map, int2 point_, uint height, uint object) {
    uint4 weights = (uint4)0u;
    for (int k = 0; k < 4; ++k) {
        int2 at = (point_ >> 8) + int2(k & 1, k >> 1);
        uint word = rigcoat_detail_scratch_at(map, at);
        if (rigcoat_snow_heights_match(word >> 16, height,
                                       rigcoat_load_snow_rule(RIGCOAT_SNOW_MATCH_HEIGHT_WORD)) &&
            rigcoat_load_snow_object(word & 0xFFFFu) == object) {
            uint grip = rigcoat_load_snow_grip(rigcoat_shelter_texel_index(map, at));
            weights[k] = (rigcoat_detail_corner_area(point_, k) * grip + 255u) >> 8;
        }
    }
    return weights;
}

// Moves one slot's snow, and returns how much of it did not land on top. Spec: SNOW-10 to SNOW-13.
uint rigcoat_carry_snow(rigcoat_shelter_map map, int2 at, int3 shift, uint old_height, uint depth,
                        uint tag) {
    uint height = uint(int(old_height) + shift.z);
    if (old_height == 0u || height - 1u >= 65535u) return depth;
    int2 nearest = at + sign(shift.xy) * ((abs(shift.xy) + 128) >> 8);
    uint cover = rigcoat_detail_scratch_at(map, nearest);
    bool covered = cover >> 16 > height;
    uint object = rigcoat_load_snow_object(tag);

    int2 point_ = at * 256 + shift.xy;
    uint4 weights = rigcoat_detail_snow_weights(map, point_, height, object);
    uint total = weights.x + weights.y + weights.z + weights.w;
    if (total == 0u || (covered && rigcoat_load_snow_object(cover & 0xFFFFu) != object)) {
        if (covered)
            rigcoat_bury_snow(rigcoat_shelter_texel_index(map, nearest), height << 16 | depth,
                              height << 16 | tag);
        return depth;
    }

    uint4 amounts = depth * weights / total;
    uint rest = depth - amounts.x - amounts.y - amounts.z - amounts.w;
    uint heaviest = max(max(weights.x, weights.y), max(weights.z, weights.w));
    uint ties = 0u;
    for (int k = 0; k < 4; ++k) ties += weights[k] == heaviest ? 1u : 0u;
    uint extra = rest / ties;
    for (int k = 0; k < 4; ++k) {
        uint amount = amounts[k] + (weights[k] == heaviest ? extra : 0u);
        if (amount != 0u)
            rigcoat_land_snow(rigcoat_shelter_texel_index(map, (point_ >> 8) + int2(k & 1, k >> 1)), amount);
    }
    return rest - extra * ties;
}

// The depth that a texel keeps of what landed on it. Spec: SNOW-14.
uint rigcoat_settled_snow(uint landed) {
    return min(landed, min(2u * rigcoat_load_snow_rule(RIGCOAT_SNOW_MAX_DEPTH_WORD), 65535u));
}

#endif
