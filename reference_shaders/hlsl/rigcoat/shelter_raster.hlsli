// Translated from shelter_raster.glsl. Change that, and run scripts/hlsl write.
//
// The exact rasteriser, in 32-bit integers. Spec: SHELTER-8 to SHELTER-16.
#ifndef RIGCOAT_SHELTER_RASTER_HLSLI
#define RIGCOAT_SHELTER_RASTER_HLSLI

#include "shelter_map.hlsli"

// One mesh of one avatar. The last four members are its transform.
struct rigcoat_shelter_draw {
    uint first_index;
    uint triangle_count;
    uint first_vertex;
    uint map;
    uint casters;
    uint tag_offset;
    uint first_batch;
    int fraction_bits;
    int4 row_x;
    int4 row_y;
    int4 row_z;
};

// The 44-bit sum of products is taken in two halves.
int rigcoat_detail_shelter_row(int4 row, int3 high, int3 low) {
    int upper = row.x * high.x + row.y * high.y + row.z * high.z;
    int lower = row.x * low.x + row.y * low.y + row.z * low.z + 32768;
    return row.w + ((upper + (lower >> 14)) >> 2);
}

// x, y, z on the grid, and w = 1; or all 0 for an unusable position. Spec: SHELTER-9.
int4 rigcoat_snap_shelter_vertex(rigcoat_shelter_draw draw, float3 position) {
    uint3 size = asuint(position) & 0x7FFFFFFFu;
    if (max(max(size.x, size.y), size.z) >= uint(155 - draw.fraction_bits) << 23) return (int4)0;
    int3 cut = (int3)(position * asfloat(uint(127 + draw.fraction_bits) << 23));
    int3 high = cut >> 14;
    int3 low = cut & 16383;
    return int4(rigcoat_detail_shelter_row(draw.row_x, high, low),
                rigcoat_detail_shelter_row(draw.row_y, high, low),
                rigcoat_detail_shelter_row(draw.row_z, high, low), 1);
}

// The first (xy) and last (zw) texels whose centres lie in the triangle's box and on the map.
int4 rigcoat_shelter_box(int3 a, int3 b, int3 c, uint size) {
    int2 first = (min(min(a.xy, b.xy), c.xy) + 31) >> 6;
    int2 last = (max(max(a.xy, b.xy), c.xy) - 32) >> 6;
    return int4(max(first, (int2)0), min(last, (int2)(int(size) - 1)));
}

// Whether the triangle is under 512 texels across, so that its edge weights fit in 32 bits.
bool rigcoat_detail_shelter_is_narrow(int3 a, int3 b, int3 c) {
    int2 span = max(max(a.xy, b.xy), c.xy) - min(min(a.xy, b.xy), c.xy);
    return max(span.x, span.y) < 32768;
}

int rigcoat_detail_excess_bits(uint value) {
    return asint(firstbithigh(value >> 16)) + 1;
}

// Interpolates with weights that sum to less than 2^16. Spec: SHELTER-11, SHELTER-12.
uint rigcoat_detail_shelter_height(uint3 weights, int3 z) {
    int base = min(min(z.x, z.y), z.z);
    uint3 rise = (uint3)(z - base);
    int shift = rigcoat_detail_excess_bits(rise.x | rise.y | rise.z);
    uint3 terms = weights * (rise >> shift);
    uint sum = weights.x + weights.y + weights.z;
    uint mean = (terms.x + terms.y + terms.z + (sum >> 1)) / sum;
    return uint(clamp(base + int(mean << shift), 0, 65535));
}

int rigcoat_detail_cross(int2 p, int2 q) {
    return p.x * q.y - p.y * q.x;
}

// A narrow triangle's height at a texel of its box, or 0. Spec: SHELTER-10.
uint rigcoat_detail_shelter_sample_narrow(int3 a, int3 b, int3 c, int2 texel) {
    int2 centre = texel * 64 + 32;
    int2 pa = a.xy - centre;
    int2 pb = b.xy - centre;
    int2 pc = c.xy - centre;
    int area = rigcoat_detail_cross(b.xy - a.xy, c.xy - a.xy);
    int3 weights = sign(area) * int3(rigcoat_detail_cross(pb, pc), rigcoat_detail_cross(pc, pa),
                                     rigcoat_detail_cross(pa, pb));
    if (area == 0 || (weights.x | weights.y | weights.z) < 0) return 0u;
    return rigcoat_detail_shelter_height((uint3)weights >> rigcoat_detail_excess_bits(uint(abs(area))),
                                         int3(a.z, b.z, c.z));
}

// 64-bit two's complement values, low word first. The product avoids imulExtended, which HLSL lacks.
uint2 rigcoat_detail_wide_product(int p, int q) {
    uint2 low = (uint2)(int2(p, q) & 0xFFFF);
    int2 high = int2(p, q) >> 16;
    int first = high.x * int(low.y) + int((low.x * low.y) >> 16);
    int second = high.y * int(low.x) + (first & 0xFFFF);
    return uint2(uint(p) * uint(q), uint(high.x * high.y + (first >> 16) + (second >> 16)));
}

uint2 rigcoat_detail_wide_cross(int2 p, int2 q) {
    uint2 left = rigcoat_detail_wide_product(p.x, q.y);
    uint2 right = rigcoat_detail_wide_product(p.y, q.x);
    return uint2(left.x - right.x, left.y - right.y - (left.x < right.x ? 1u : 0u));
}

uint rigcoat_detail_wide_shift(uint2 value, int shift) {
    if (shift >= 32) return value.y >> (shift - 32);
    return (value.x >> shift) | ((value.y << 1) << (31 - shift));
}

// Any triangle's height at a texel, or 0. Spec: SHELTER-10.
uint rigcoat_shelter_sample(int3 a, int3 b, int3 c, int2 texel) {
    bool clockwise = int(rigcoat_detail_wide_cross(b.xy - a.xy, c.xy - a.xy).y) < 0;
    int3 second = clockwise ? c : b;
    int3 third = clockwise ? b : c;
    int2 centre = texel * 64 + 32;
    uint2 area = rigcoat_detail_wide_cross(second.xy - a.xy, third.xy - a.xy);
    uint2 wa = rigcoat_detail_wide_cross(second.xy - centre, third.xy - centre);
    uint2 wb = rigcoat_detail_wide_cross(third.xy - centre, a.xy - centre);
    uint2 wc = rigcoat_detail_wide_cross(a.xy - centre, second.xy - centre);
    if ((area.x | area.y) == 0u || int(wa.y | wb.y | wc.y) < 0) return 0u;
    int shift = area.y != 0u ? asint(firstbithigh(area.y)) + 17 : rigcoat_detail_excess_bits(area.x);
    uint3 weights = uint3(rigcoat_detail_wide_shift(wa, shift), rigcoat_detail_wide_shift(wb, shift),
                          rigcoat_detail_wide_shift(wc, shift));
    return rigcoat_detail_shelter_height(weights, int3(a.z, second.z, third.z));
}

#endif
