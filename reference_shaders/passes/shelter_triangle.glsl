// The exact rasteriser, in 32-bit integers. Spec: SHELTER-8 to SHELTER-16.
#include "../rigcoat/shelter_map.glsl"

// One mesh of one avatar. The last four members are its transform.
struct shelter_draw {
    uint first_index;
    uint triangle_count;
    uint first_vertex;
    uint map;
    uint casters;
    uint tag_offset;
    uint first_batch;
    int fraction_bits;
    ivec4 row_x;
    ivec4 row_y;
    ivec4 row_z;
};

// The 44-bit sum of products is taken in two halves.
int apply_row(ivec4 row, ivec3 high, ivec3 low) {
    int upper = row.x * high.x + row.y * high.y + row.z * high.z;
    int lower = row.x * low.x + row.y * low.y + row.z * low.z + 32768;
    return row.w + ((upper + (lower >> 14)) >> 2);
}

// x, y, z on the grid, and w = 1; or all 0 for an unusable position. Spec: SHELTER-9.
ivec4 snap_vertex(shelter_draw draw, vec3 position) {
    uvec3 size = floatBitsToUint(position) & 0x7FFFFFFFu;
    if (max(max(size.x, size.y), size.z) >= uint(155 - draw.fraction_bits) << 23) return ivec4(0);
    ivec3 cut = ivec3(position * uintBitsToFloat(uint(127 + draw.fraction_bits) << 23));
    ivec3 high = cut >> 14;
    ivec3 low = cut & 16383;
    return ivec4(apply_row(draw.row_x, high, low), apply_row(draw.row_y, high, low),
                 apply_row(draw.row_z, high, low), 1);
}

// The first (xy) and last (zw) texels whose centres lie in the triangle's box and on the map.
ivec4 texel_box(ivec3 a, ivec3 b, ivec3 c, uint size) {
    ivec2 first = (min(min(a.xy, b.xy), c.xy) + 31) >> 6;
    ivec2 last = (max(max(a.xy, b.xy), c.xy) - 32) >> 6;
    return ivec4(max(first, ivec2(0)), min(last, ivec2(int(size) - 1)));
}

// Whether the triangle is under 512 texels across, so that its edge weights fit in 32 bits.
bool is_narrow(ivec3 a, ivec3 b, ivec3 c) {
    ivec2 span = max(max(a.xy, b.xy), c.xy) - min(min(a.xy, b.xy), c.xy);
    return max(span.x, span.y) < 32768;
}

int excess_bits(uint value) {
    return findMSB(value >> 16) + 1;
}

// Interpolates with weights that sum to less than 2^16. Spec: SHELTER-11, SHELTER-12.
uint mean_height(uvec3 weights, ivec3 z) {
    int base = min(min(z.x, z.y), z.z);
    uvec3 rise = uvec3(z - base);
    int shift = excess_bits(rise.x | rise.y | rise.z);
    uvec3 terms = weights * (rise >> shift);
    uint sum = weights.x + weights.y + weights.z;
    uint mean = (terms.x + terms.y + terms.z + (sum >> 1)) / sum;
    return uint(clamp(base + int(mean << shift), 0, 65535));
}

int cross_2d(ivec2 p, ivec2 q) {
    return p.x * q.y - p.y * q.x;
}

// 64-bit two's complement values, low word first. The product avoids imulExtended, which HLSL lacks.
uvec2 wide_product(int p, int q) {
    uvec2 low = uvec2(ivec2(p, q) & 0xFFFF);
    ivec2 high = ivec2(p, q) >> 16;
    int first = high.x * int(low.y) + int((low.x * low.y) >> 16);
    int second = high.y * int(low.x) + (first & 0xFFFF);
    return uvec2(uint(p) * uint(q), uint(high.x * high.y + (first >> 16) + (second >> 16)));
}

uvec2 wide_cross(ivec2 p, ivec2 q) {
    uvec2 left = wide_product(p.x, q.y);
    uvec2 right = wide_product(p.y, q.x);
    return uvec2(left.x - right.x, left.y - right.y - (left.x < right.x ? 1u : 0u));
}

uint wide_shift(uvec2 value, int shift) {
    if (shift >= 32) return value.y >> (shift - 32);
    return (value.x >> shift) | ((value.y << 1) << (31 - shift));
}

// Any triangle's height at a texel, or 0. Spec: SHELTER-10.
uint sample_wide(ivec3 a, ivec3 b, ivec3 c, ivec2 texel) {
    bool clockwise = int(wide_cross(b.xy - a.xy, c.xy - a.xy).y) < 0;
    ivec3 second = clockwise ? c : b;
    ivec3 third = clockwise ? b : c;
    ivec2 centre = texel * 64 + 32;
    uvec2 area = wide_cross(second.xy - a.xy, third.xy - a.xy);
    uvec2 wa = wide_cross(second.xy - centre, third.xy - centre);
    uvec2 wb = wide_cross(third.xy - centre, a.xy - centre);
    uvec2 wc = wide_cross(a.xy - centre, second.xy - centre);
    if ((area.x | area.y) == 0u || int(wa.y | wb.y | wc.y) < 0) return 0u;
    int shift = area.y != 0u ? findMSB(area.y) + 17 : excess_bits(area.x);
    uvec3 weights = uvec3(wide_shift(wa, shift), wide_shift(wb, shift), wide_shift(wc, shift));
    return mean_height(weights, ivec3(a.z, second.z, third.z));
}
