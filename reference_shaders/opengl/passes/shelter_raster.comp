#version 430
// Translated from passes/shelter_raster.comp. Change that, and run scripts/shaders write.
//
// Draws every avatar's triangles into the scratch, an invocation a triangle. Spec: SHELTER-16.

// From shelter_triangle.glsl:
// The exact rasteriser, in 32-bit integers. Spec: SHELTER-8 to SHELTER-16.

// From shelter_raster_main.glsl:
// shelter_raster, but for the width of its indices, which `index_at` reads.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    uint first_texel;
    uint size;
    uint level;
};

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

layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Maps { rigcoat_shelter_map maps[]; };
layout(std430, binding = 1) readonly buffer Draws { shelter_draw draws[]; };
layout(std430, binding = 2) readonly buffer Positions { float positions[]; };
layout(std430, binding = 3) readonly buffer Indices { uint indices[]; };
layout(std430, binding = 4) readonly buffer Tags { uint tags[]; };
layout(std430, binding = 5) readonly buffer TopScratch { uint top_scratch[]; };
layout(std430, binding = 6) buffer Scratch { uint scratch[]; };

layout(std140, binding = 0) uniform Constants {
    uint draw_count;
    uint batch_count;
    uint batches_per_row;
    uint caster_mask;
    uint has_tags;
    uint gap;  // 0 for the top surface
};

// A texel's element in a crowd's buffers.
uint rigcoat_shelter_texel_index(rigcoat_shelter_map map, ivec2 at) {
    return map.first_texel + uint(at.y) * map.size + uint(at.x);
}

// The 44-bit sum of products is taken in two halves.
int apply_row(ivec4 row, ivec3 high, ivec3 low) {
    int upper = row.x * high.x + row.y * high.y + row.z * high.z;
    int lower = row.x * low.x + row.y * low.y + row.z * low.z + 32768;
    return row.w + ((upper + (lower >> 14)) >> 2);
}

// x, y, z on the grid, and w = 1; or all 0 for an unusable position. Spec: SHELTER-9.
ivec4 snap_vertex(shelter_draw draw, vec3 position) {
    uvec3 size = floatBitsToUint(position) & 0x7FFFFFFFu;
    if (max(max(size.x, size.y), size.z) >= (uint(155 - draw.fraction_bits) << 23)) return ivec4(0);
    ivec3 cut = ivec3(position * uintBitsToFloat(uint(127 + draw.fraction_bits) << 23));
    ivec3 high = cut >> 14;
    ivec3 low = cut & 16383;
    return ivec4(apply_row(draw.row_x, high, low), apply_row(draw.row_y, high, low), apply_row(draw.row_z, high, low),
                 1);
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

uint index_at(uint place);

// Most triangles hold no texel's centre, and a few hold many. So those that may are queued, and their boxes
// are cut into blocks of 4 by 4 texels, which the workgroup shares out.
shared uint queued;  // triangles << 24 | their blocks after the first
// Each triangle's corners. The first one's w is its tag, and the second's counts the earlier ones' later
// blocks.
shared ivec4 corners[3 * 128];

// The last draw that starts at or before the batch.
uint find_draw(uint batch) {
    uint found = 0u;
    for (uint left = draw_count; left > 1u; left -= left >> 1) {
        uint middle = found + (left >> 1);
        if (draws[middle].first_batch <= batch) found = middle;
    }
    return found;
}

vec3 position_of(uint vertex) {
    return vec3(positions[3u * vertex], positions[3u * vertex + 1u], positions[3u * vertex + 2u]);
}

void keep(rigcoat_shelter_map map, ivec2 texel, uint height, uint tag) {
    uint at = rigcoat_shelter_texel_index(map, texel);
    if (height == 0u) return;
    if (gap != 0u) {
        if (height + gap > (top_scratch[at] >> 16)) return;
    }
    atomicMax(scratch[at], (height << 16) | tag);
}

ivec2 blocks_of(ivec4 box) {
    return ivec2(uvec2(box.zw - box.xy) / 4u) + 1;
}

void queue_triangle(shelter_draw draw, rigcoat_shelter_map map, uint triangle) {
    uint at = draw.first_index + 3u * triangle;
    uvec3 vertices = uvec3(index_at(at), index_at(at + 1u), index_at(at + 2u)) + draw.first_vertex;
    // All the loads come before the first branch on one, so that they are under way together.
    vec3 first_position = position_of(vertices.x);
    vec3 second_position = position_of(vertices.y);
    vec3 third_position = position_of(vertices.z);
    uint tag = draw.tag_offset;
    if (has_tags != 0u) tag += tags[vertices.x >> 1] >> (16u * (vertices.x & 1u));
    ivec4 a = snap_vertex(draw, first_position);
    ivec4 b = snap_vertex(draw, second_position);
    ivec4 c = snap_vertex(draw, third_position);
    ivec4 box = texel_box(a.xyz, b.xyz, c.xyz, map.size);
    if ((a.w & b.w & c.w) == 0 || box.z < box.x || box.w < box.y) return;

    ivec2 blocks = blocks_of(box);
    uint before = atomicAdd(queued, 0x1000000u + uint(blocks.x * blocks.y - 1));
    uint first = 3u * (before >> 24);
    corners[first] = ivec4(a.xyz, int(tag & 0xFFFFu));
    corners[first + 1u] = ivec4(b.xyz, int(before & 0xFFFFFFu));
    corners[first + 2u] = c;
}

// Samples a narrow triangle in a block. Finding the covered texels first spares the others the division.
// Spec: SHELTER-10.
void draw_narrow(rigcoat_shelter_map map, ivec3 a, ivec3 b, ivec3 c, ivec4 block, uint tag) {
    int area = cross_2d(b.xy - a.xy, c.xy - a.xy);
    if (area == 0) return;
    ivec2 centre = block.xy * 64 + 32;
    ivec2 pa = a.xy - centre;
    ivec2 pb = b.xy - centre;
    ivec2 pc = c.xy - centre;
    ivec3 first = sign(area) * ivec3(cross_2d(pb, pc), cross_2d(pc, pa), cross_2d(pa, pb));
    ivec3 along_x = sign(area) * 64 * ivec3(b.y - c.y, c.y - a.y, a.y - b.y);
    ivec3 along_y = sign(area) * 64 * ivec3(c.x - b.x, a.x - c.x, b.x - a.x);
    uint covered = 0u;
    for (int y = 0; y <= block.w - block.y; ++y) {
        uint outside = 0u;
        for (int x = 0; x < 4; ++x) {
            ivec3 weights = first + x * along_x + y * along_y;
            outside |= (uint(weights.x | weights.y | weights.z) >> 31) << x;
        }
        covered |= (~outside & ((2u << (block.z - block.x)) - 1u)) << (4 * y);
    }
    int shift = excess_bits(uint(abs(area)));
    for (; covered != 0u; covered &= covered - 1u) {
        uint k = uint(findLSB(covered));
        ivec2 within = ivec2(int(k % 4u), int(k / 4u));
        uvec3 weights = uvec3(first + within.x * along_x + within.y * along_y) >> shift;
        keep(map, block.xy + within, mean_height(weights, ivec3(a.z, b.z, c.z)), tag);
    }
}

// Blocks are numbered with every triangle's first, and then their later ones.
void draw_block(rigcoat_shelter_map map, uint number, uint triangles) {
    uint found = number;
    uint own = 0u;
    if (number >= triangles) {
        found = 0u;
        for (uint left = triangles; left > 1u; left -= left >> 1) {
            uint middle = found + (left >> 1);
            if (uint(corners[3u * middle + 1u].w) <= number - triangles) found = middle;
        }
        own = number - triangles - uint(corners[3u * found + 1u].w) + 1u;
    }
    ivec3 a = corners[3u * found].xyz;
    ivec3 b = corners[3u * found + 1u].xyz;
    ivec3 c = corners[3u * found + 2u].xyz;
    uint tag = uint(corners[3u * found].w);
    ivec4 block = texel_box(a, b, c, map.size);
    if (own != 0u) {
        uint across = uint(blocks_of(block).x);
        block.xy += 4 * ivec2(int(own % across), int(own / across));
    }
    block.zw = min(block.zw, block.xy + 3);

    if (is_narrow(a, b, c)) {
        draw_narrow(map, a, b, c, block, tag);
        return;
    }
    for (int y = block.y; y <= block.w; ++y) {
        for (int x = block.x; x <= block.z; ++x) keep(map, ivec2(x, y), sample_wide(a, b, c, ivec2(x, y)), tag);
    }
}

void main() {
    uint batch = gl_WorkGroupID.y * batches_per_row + gl_WorkGroupID.x;
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0u) queued = 0u;
    barrier();

    shelter_draw draw = draws[find_draw(batch)];
    rigcoat_shelter_map map = maps[draw.map];

    // Large triangles come together, so the batches take triangles in turn. A long draw's take 32 in a
    // row, which share vertices.
    uint count = draw.triangle_count;
    uint own = batch - draw.first_batch;
    uint triangle =
        count > 4096u ? (lane / 32u * ((count + 127u) / 128u) + own) * 32u + lane % 32u : lane * min(count, 32u) + own;
    if (batch < batch_count && triangle < count && (draw.casters & caster_mask) != 0u) {
        queue_triangle(draw, map, triangle);
    }
    barrier();

    uint triangles = queued >> 24;
    for (uint number = lane; number < triangles + (queued & 0xFFFFFFu); number += 128u) {
        draw_block(map, number, triangles);
    }
}

uint index_at(uint place) {
    return indices[place];
}
