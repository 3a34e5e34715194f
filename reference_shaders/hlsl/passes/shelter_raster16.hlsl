// Translated from passes/shelter_raster16.comp. Change that, and run scripts/shaders write.
//
// shelter_raster for 16-bit indices.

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
    int4 row_x;
    int4 row_y;
    int4 row_z;
};

StructuredBuffer<rigcoat_shelter_map> maps : register(t0);
StructuredBuffer<shelter_draw> draws : register(t1);
StructuredBuffer<float> positions : register(t2);
StructuredBuffer<uint> indices_ : register(t3);
StructuredBuffer<uint> tags : register(t4);
StructuredBuffer<uint> top_scratch : register(t5);
RWStructuredBuffer<uint> scratch : register(u6);

cbuffer Constants : register(b0) {
    uint draw_count;
    uint batch_count;
    uint batches_per_row;
    uint caster_mask;
    uint has_tags;
    uint gap;  // 0 for the top surface
};

// A texel's element in a crowd's buffers.
uint rigcoat_shelter_texel_index(rigcoat_shelter_map map, int2 at) {
    return map.first_texel + uint(at.y) * map.size + uint(at.x);
}

// The 44-bit sum of products is taken in two halves.
int apply_row(int4 row, int3 high, int3 low) {
    int upper = row.x * high.x + row.y * high.y + row.z * high.z;
    int lower = row.x * low.x + row.y * low.y + row.z * low.z + 32768;
    return row.w + ((upper + (lower >> 14)) >> 2);
}

// x, y, z on the grid, and w = 1; or all 0 for an unusable position. Spec: SHELTER-9.
int4 snap_vertex(shelter_draw draw, float3 position) {
    uint3 size = asuint(position) & 0x7FFFFFFFu;
    if (max(max(size.x, size.y), size.z) >= (uint(155 - draw.fraction_bits) << 23)) return (int4)0;
    int3 cut = int3(position * asfloat(uint(127 + draw.fraction_bits) << 23));
    int3 high = cut >> 14;
    int3 low = cut & 16383;
    return int4(apply_row(draw.row_x, high, low), apply_row(draw.row_y, high, low), apply_row(draw.row_z, high, low),
                1);
}

// The first (xy) and last (zw) texels whose centres lie in the triangle's box and on the map.
int4 texel_box(int3 a, int3 b, int3 c, uint size) {
    int2 first = (min(min(a.xy, b.xy), c.xy) + 31) >> 6;
    int2 last = (max(max(a.xy, b.xy), c.xy) - 32) >> 6;
    return int4(max(first, (int2)0), min(last, (int2)(int(size) - 1)));
}

// Whether the triangle is under 512 texels across, so that its edge weights fit in 32 bits.
bool is_narrow(int3 a, int3 b, int3 c) {
    int2 span = max(max(a.xy, b.xy), c.xy) - min(min(a.xy, b.xy), c.xy);
    return max(span.x, span.y) < 32768;
}

int excess_bits(uint value) {
    return asint(firstbithigh(value >> 16)) + 1;
}

// Interpolates with weights that sum to less than 2^16. Spec: SHELTER-11, SHELTER-12.
uint mean_height(uint3 weights, int3 z) {
    int base = min(min(z.x, z.y), z.z);
    uint3 rise = uint3(z - base);
    int shift = excess_bits(rise.x | rise.y | rise.z);
    uint3 terms = weights * (rise >> shift);
    uint sum = weights.x + weights.y + weights.z;
    uint mean = (terms.x + terms.y + terms.z + (sum >> 1)) / sum;
    return uint(clamp(base + int(mean << shift), 0, 65535));
}

int cross_2d(int2 p, int2 q) {
    return p.x * q.y - p.y * q.x;
}

// 64-bit two's complement values, low word first. The product avoids imulExtended, which HLSL lacks.
uint2 wide_product(int p, int q) {
    uint2 low = uint2(int2(p, q) & 0xFFFF);
    int2 high = int2(p, q) >> 16;
    int first = high.x * int(low.y) + int((low.x * low.y) >> 16);
    int second = high.y * int(low.x) + (first & 0xFFFF);
    return uint2(uint(p) * uint(q), uint(high.x * high.y + (first >> 16) + (second >> 16)));
}

uint2 wide_cross(int2 p, int2 q) {
    uint2 left = wide_product(p.x, q.y);
    uint2 right = wide_product(p.y, q.x);
    return uint2(left.x - right.x, left.y - right.y - (left.x < right.x ? 1u : 0u));
}

uint wide_shift(uint2 value, int shift) {
    if (shift >= 32) return value.y >> (shift - 32);
    return (value.x >> shift) | ((value.y << 1) << (31 - shift));
}

// Any triangle's height at a texel, or 0. Spec: SHELTER-10.
uint sample_wide(int3 a, int3 b, int3 c, int2 texel) {
    bool clockwise = int(wide_cross(b.xy - a.xy, c.xy - a.xy).y) < 0;
    int3 second = clockwise ? c : b;
    int3 third = clockwise ? b : c;
    int2 centre = texel * 64 + 32;
    uint2 area = wide_cross(second.xy - a.xy, third.xy - a.xy);
    uint2 wa = wide_cross(second.xy - centre, third.xy - centre);
    uint2 wb = wide_cross(third.xy - centre, a.xy - centre);
    uint2 wc = wide_cross(a.xy - centre, second.xy - centre);
    if ((area.x | area.y) == 0u || int(wa.y | wb.y | wc.y) < 0) return 0u;
    int shift = area.y != 0u ? asint(firstbithigh(area.y)) + 17 : excess_bits(area.x);
    uint3 weights = uint3(wide_shift(wa, shift), wide_shift(wb, shift), wide_shift(wc, shift));
    return mean_height(weights, int3(a.z, second.z, third.z));
}

uint index_at(uint place);

// Most triangles hold no texel's centre, and a few hold many. So those that may are queued, and their boxes
// are cut into blocks of 4 by 4 texels, which the workgroup shares out.
groupshared uint queued;  // triangles << 24 | their blocks after the first
// Each triangle's corners. The first one's w is its tag, and the second's counts the earlier ones' later
// blocks.
groupshared int4 corners[3 * 128];

// The last draw that starts at or before the batch.
uint find_draw(uint batch) {
    uint found = 0u;
    for (uint left = draw_count; left > 1u; left -= left >> 1) {
        uint middle = found + (left >> 1);
        if (draws[middle].first_batch <= batch) found = middle;
    }
    return found;
}

float3 position_of(uint vertex) {
    return float3(positions[3u * vertex], positions[3u * vertex + 1u], positions[3u * vertex + 2u]);
}

void keep(rigcoat_shelter_map map, int2 texel, uint height, uint tag) {
    uint at = rigcoat_shelter_texel_index(map, texel);
    if (height == 0u) return;
    if (gap != 0u) {
        if (height + gap > (top_scratch[at] >> 16)) return;
    }
    InterlockedMax(scratch[at], (height << 16) | tag);
}

int2 blocks_of(int4 box) {
    return int2(uint2(box.zw - box.xy) / 4u) + 1;
}

void queue_triangle(shelter_draw draw, rigcoat_shelter_map map, uint triangle_) {
    uint at = draw.first_index + 3u * triangle_;
    uint3 vertices_ = uint3(index_at(at), index_at(at + 1u), index_at(at + 2u)) + draw.first_vertex;
    // All the loads come before the first branch on one, so that they are under way together.
    float3 first_position = position_of(vertices_.x);
    float3 second_position = position_of(vertices_.y);
    float3 third_position = position_of(vertices_.z);
    uint tag = draw.tag_offset;
    if (has_tags != 0u) tag += tags[vertices_.x >> 1] >> (16u * (vertices_.x & 1u));
    int4 a = snap_vertex(draw, first_position);
    int4 b = snap_vertex(draw, second_position);
    int4 c = snap_vertex(draw, third_position);
    int4 box = texel_box(a.xyz, b.xyz, c.xyz, map.size);
    if ((a.w & b.w & c.w) == 0 || box.z < box.x || box.w < box.y) return;

    int2 blocks = blocks_of(box);
    uint before;
    InterlockedAdd(queued, 0x1000000u + uint(blocks.x * blocks.y - 1), before);
    uint first = 3u * (before >> 24);
    corners[first] = int4(a.xyz, int(tag & 0xFFFFu));
    corners[first + 1u] = int4(b.xyz, int(before & 0xFFFFFFu));
    corners[first + 2u] = c;
}

// Samples a narrow triangle in a block. Finding the covered texels first spares the others the division.
// Spec: SHELTER-10.
void draw_narrow(rigcoat_shelter_map map, int3 a, int3 b, int3 c, int4 block, uint tag) {
    int area = cross_2d(b.xy - a.xy, c.xy - a.xy);
    if (area == 0) return;
    int2 centre = block.xy * 64 + 32;
    int2 pa = a.xy - centre;
    int2 pb = b.xy - centre;
    int2 pc = c.xy - centre;
    int3 first = sign(area) * int3(cross_2d(pb, pc), cross_2d(pc, pa), cross_2d(pa, pb));
    int3 along_x = sign(area) * 64 * int3(b.y - c.y, c.y - a.y, a.y - b.y);
    int3 along_y = sign(area) * 64 * int3(c.x - b.x, a.x - c.x, b.x - a.x);
    uint covered = 0u;
    for (int y = 0; y <= block.w - block.y; ++y) {
        uint outside = 0u;
        for (int x = 0; x < 4; ++x) {
            int3 weights = first + x * along_x + y * along_y;
            outside |= (uint(weights.x | weights.y | weights.z) >> 31) << x;
        }
        covered |= (~outside & ((2u << (block.z - block.x)) - 1u)) << (4 * y);
    }
    int shift = excess_bits(uint(abs(area)));
    for (; covered != 0u; covered &= covered - 1u) {
        uint k = uint(asint(firstbitlow(covered)));
        int2 within = int2(int(k % 4u), int(k / 4u));
        uint3 weights = uint3(first + within.x * along_x + within.y * along_y) >> shift;
        keep(map, block.xy + within, mean_height(weights, int3(a.z, b.z, c.z)), tag);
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
    int3 a = corners[3u * found].xyz;
    int3 b = corners[3u * found + 1u].xyz;
    int3 c = corners[3u * found + 2u].xyz;
    uint tag = uint(corners[3u * found].w);
    int4 block = texel_box(a, b, c, map.size);
    if (own != 0u) {
        uint across = uint(blocks_of(block).x);
        block.xy += 4 * int2(int(own % across), int(own / across));
    }
    block.zw = min(block.zw, block.xy + 3);

    if (is_narrow(a, b, c)) {
        draw_narrow(map, a, b, c, block, tag);
        return;
    }
    for (int y = block.y; y <= block.w; ++y) {
        for (int x = block.x; x <= block.z; ++x) keep(map, int2(x, y), sample_wide(a, b, c, int2(x, y)), tag);
    }
}

[numthreads(128, 1, 1)]
void main(uint3 workgroup_id : SV_GroupID, uint local_invocation_index : SV_GroupIndex) {
    uint batch = workgroup_id.y * batches_per_row + workgroup_id.x;
    uint lane = local_invocation_index;
    if (lane == 0u) queued = 0u;
    GroupMemoryBarrierWithGroupSync();

    shelter_draw draw = draws[find_draw(batch)];
    rigcoat_shelter_map map = maps[draw.map];

    // Large triangles come together, so the batches take triangles in turn. A long draw's take 32 in a
    // row, which share vertices.
    uint count = draw.triangle_count;
    uint own = batch - draw.first_batch;
    uint triangle_ =
        count > 4096u ? (lane / 32u * ((count + 127u) / 128u) + own) * 32u + lane % 32u : lane * min(count, 32u) + own;
    if (batch < batch_count && triangle_ < count && (draw.casters & caster_mask) != 0u) {
        queue_triangle(draw, map, triangle_);
    }
    GroupMemoryBarrierWithGroupSync();

    uint triangles = queued >> 24;
    for (uint number = lane; number < triangles + (queued & 0xFFFFFFu); number += 128u) {
        draw_block(map, number, triangles);
    }
}

uint index_at(uint place) {
    return (indices_[place >> 1] >> (16u * (place & 1u))) & 0xFFFFu;
}
