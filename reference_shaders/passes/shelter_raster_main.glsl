// shelter_raster, but for the width of its indices, which `index_at` reads.
#include "shelter_triangle.glsl"

layout(local_size_x = 128) in;

// clang-format off
layout(std430, binding = 0) readonly buffer Maps { rigcoat_shelter_map maps[]; };
layout(std430, binding = 1) readonly buffer Draws { shelter_draw draws[]; };
layout(std430, binding = 2) readonly buffer Positions { float positions[]; };
layout(std430, binding = 3) readonly buffer Indices { uint indices[]; };
layout(std430, binding = 4) readonly buffer Tags { uint tags[]; };
layout(std430, binding = 5) readonly buffer TopScratch { uint top_scratch[]; };
layout(std430, binding = 6) buffer Scratch { uint scratch[]; };
// clang-format on

uint index_at(uint place);

layout(push_constant) uniform Constants {
    uint draw_count;
    uint batch_count;
    uint batches_per_row;
    uint caster_mask;
    uint has_tags;
    uint gap;  // 0 for the top surface
};

// A triangle with more texels in its box than this is left for the whole workgroup.
const int most_texels_alone = 64;

shared uint large_count;
shared ivec4 large[3 * 128];  // corners, with the tag in the first one's w

// The last draw that starts at or before the batch.
uint find_draw(uint batch) {
    uint found = 0u;
    for (uint left = draw_count; left > 1u; left -= left >> 1) {
        uint middle = found + (left >> 1);
        if (draws[middle].first_batch <= batch) found = middle;
    }
    return found;
}

ivec4 corner(shelter_draw draw, uint vertex) {
    uint at = 3u * vertex;
    return snap_vertex(draw, vec3(positions[at], positions[at + 1u], positions[at + 2u]));
}

void keep(rigcoat_shelter_map map, ivec2 texel, uint height, uint tag) {
    uint at = rigcoat_shelter_texel_index(map, texel);
    if (height == 0u) return;
    if (gap != 0u) {
        if (height + gap > top_scratch[at] >> 16) return;
    }
    atomicMax(scratch[at], (height << 16) | tag);
}

void draw_or_defer(shelter_draw draw, rigcoat_shelter_map map, uint triangle) {
    uint at = draw.first_index + 3u * triangle;
    uvec3 vertices = uvec3(index_at(at), index_at(at + 1u), index_at(at + 2u)) + draw.first_vertex;
    ivec4 a = corner(draw, vertices.x);
    ivec4 b = corner(draw, vertices.y);
    ivec4 c = corner(draw, vertices.z);
    ivec4 box = texel_box(a.xyz, b.xyz, c.xyz, map.size);
    ivec2 sides = box.zw - box.xy + 1;
    if ((a.w & b.w & c.w) == 0 || min(sides.x, sides.y) <= 0) return;

    uint tag = draw.tag_offset;
    if (has_tags != 0u) tag += tags[vertices.x >> 1] >> (16u * (vertices.x & 1u));
    tag &= 0xFFFFu;

    if (sides.x * sides.y > most_texels_alone || !is_narrow(a.xyz, b.xyz, c.xyz)) {
        uint slot = 3u * atomicAdd(large_count, 1u);
        large[slot] = ivec4(a.xyz, int(tag));
        large[slot + 1u] = b;
        large[slot + 2u] = c;
        return;
    }
    for (ivec2 texel = box.xy; texel.y <= box.w;) {
        keep(map, texel, sample_narrow(a.xyz, b.xyz, c.xyz, texel), tag);
        texel = texel.x == box.z ? ivec2(box.x, texel.y + 1) : ivec2(texel.x + 1, texel.y);
    }
}

// The workgroup walks the triangle's box in tiles of 16 by 8 texels.
void draw_together(rigcoat_shelter_map map, ivec3 a, ivec3 b, ivec3 c, uint tag) {
    ivec4 box = texel_box(a, b, c, map.size);
    bool narrow = is_narrow(a, b, c);
    ivec2 first = box.xy + ivec2(gl_LocalInvocationIndex & 15u, gl_LocalInvocationIndex >> 4);
    if (first.x > box.z) return;
    for (ivec2 texel = first; texel.y <= box.w;) {
        uint height;
        if (narrow) {
            height = sample_narrow(a, b, c, texel);
        } else {
            height = sample_wide(a, b, c, texel);
        }
        keep(map, texel, height, tag);
        texel = texel.x + 16 > box.z ? ivec2(first.x, texel.y + 8) : ivec2(texel.x + 16, texel.y);
    }
}

void main() {
    uint batch = gl_WorkGroupID.y * batches_per_row + gl_WorkGroupID.x;
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0u) large_count = 0u;
    barrier();

    shelter_draw draw = draws[find_draw(batch)];
    rigcoat_shelter_map map = maps[draw.map];

    // A long draw's batches take 128 triangles in a row, which share vertices. A short draw's triangles tend
    // to be large, so its batches take them in turn.
    uint count = draw.triangle_count;
    uint own = batch - draw.first_batch;
    uint triangle = count > 4096u ? 128u * own + lane : lane * min(count, 32u) + own;
    if (batch < batch_count && triangle < count && (draw.casters & caster_mask) != 0u)
        draw_or_defer(draw, map, triangle);
    barrier();

    for (uint slot = 0u; slot < 3u * large_count; slot += 3u)
        draw_together(map, large[slot].xyz, large[slot + 1u].xyz, large[slot + 2u].xyz, uint(large[slot].w));
}
