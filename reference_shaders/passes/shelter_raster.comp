#version 450
#extension GL_GOOGLE_include_directive : require
// Draws every avatar's triangles into the scratch, an invocation a triangle. Spec: SHELTER-16.

#include "rigcoat/shelter_raster.glsl"

layout(local_size_x = 128) in;

// clang-format off
layout(std430, binding = 0) readonly buffer Maps { rigcoat_shelter_map maps[]; };
layout(std430, binding = 1) readonly buffer Draws { rigcoat_shelter_draw draws[]; };
layout(std430, binding = 2) readonly buffer Positions { float positions[]; };
layout(std430, binding = 3) readonly buffer Indices { uint indices[]; };
layout(std430, binding = 4) readonly buffer Tags { uint tags[]; };
layout(std430, binding = 5) readonly buffer Below { uint below[]; };
layout(std430, binding = 6) buffer Scratch { uint scratch[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint draw_count;
    uint batch_count;
    uint batches_per_row;
    uint caster_mask;
    uint has_tags;
    uint gap;  // 0 for the top surface
};

// A triangle with more texels in its box than this is queued, and the workgroup shares the queue's texels out
// evenly. So a large triangle neither runs on one invocation nor leaves its neighbours idle.
const int most_texels_alone = 2;

shared uint queued;             // triangles << 24 | texels
shared uint first_sample[128];  // the texels queued before each triangle's
shared ivec4 corners[3 * 128];  // their w hold the tag, the box's first texel and the box's width

// The last draw that starts at or before the batch.
uint find_draw(uint batch) {
    uint found = 0u;
    for (uint left = draw_count; left > 1u; left -= left >> 1) {
        uint middle = found + (left >> 1);
        if (draws[middle].first_batch <= batch) found = middle;
    }
    return found;
}

ivec4 corner(rigcoat_shelter_draw draw, uint vertex) {
    uint at = 3u * vertex;
    return rigcoat_snap_shelter_vertex(draw, vec3(positions[at], positions[at + 1u], positions[at + 2u]));
}

void keep(rigcoat_shelter_map map, ivec2 texel, uint height, uint tag) {
    uint at = map.first_texel + uint(texel.y) * map.size + uint(texel.x);
    if (height == 0u) return;
    if (gap != 0u) {
        if (height + gap > rigcoat_shelter_scratch_height(below[at])) return;
    }
    atomicMax(scratch[at], (height << 16) | tag);
}

void draw_or_queue(rigcoat_shelter_draw draw, rigcoat_shelter_map map, uint triangle) {
    uint at = draw.first_index + 3u * triangle;
    uvec3 vertices = uvec3(indices[at], indices[at + 1u], indices[at + 2u]) + draw.first_vertex;
    ivec4 a = corner(draw, vertices.x);
    ivec4 b = corner(draw, vertices.y);
    ivec4 c = corner(draw, vertices.z);
    ivec4 box = rigcoat_shelter_box(a.xyz, b.xyz, c.xyz, map.size);
    ivec2 sides = box.zw - box.xy + 1;
    if ((a.w & b.w & c.w) == 0 || min(sides.x, sides.y) <= 0) return;

    uint tag = draw.tag_offset;
    if (has_tags != 0u) tag += tags[vertices.x >> 1] >> (16u * (vertices.x & 1u));
    tag &= 0xFFFFu;

    if (sides.x * sides.y > most_texels_alone || !rigcoat_shelter_is_narrow(a.xyz, b.xyz, c.xyz)) {
        uint before = atomicAdd(queued, (1u << 24) | uint(sides.x * sides.y));
        uint slot = before >> 24;
        first_sample[slot] = before & 0xFFFFFFu;
        corners[3u * slot] = ivec4(a.xyz, int(tag));
        corners[3u * slot + 1u] = ivec4(b.xyz, box.x | (box.y << 8));
        corners[3u * slot + 2u] = ivec4(c.xyz, sides.x);
        return;
    }
    for (ivec2 texel = box.xy; texel.y <= box.w;) {
        keep(map, texel, rigcoat_shelter_sample_narrow(a.xyz, b.xyz, c.xyz, texel), tag);
        texel = texel.x == box.z ? ivec2(box.x, texel.y + 1) : ivec2(texel.x + 1, texel.y);
    }
}

void draw_queued(rigcoat_shelter_map map, uint triangles, uint number) {
    uint slot = 0u;
    for (uint left = triangles; left > 1u; left -= left >> 1) {
        uint middle = slot + (left >> 1);
        if (first_sample[middle] <= number) slot = middle;
    }
    ivec4 a = corners[3u * slot];
    ivec4 b = corners[3u * slot + 1u];
    ivec4 c = corners[3u * slot + 2u];
    // The quotient is at least 1/512 from an integer, far more than a float division can be out.
    int in_box = int(number - first_sample[slot]);
    int row = int((float(in_box) + 0.5) / float(c.w));
    ivec2 texel = ivec2((b.w & 255) + in_box - row * c.w, (b.w >> 8) + row);
    uint height;
    if (rigcoat_shelter_is_narrow(a.xyz, b.xyz, c.xyz)) {
        height = rigcoat_shelter_sample_narrow(a.xyz, b.xyz, c.xyz, texel);
    } else {
        height = rigcoat_shelter_sample(a.xyz, b.xyz, c.xyz, texel);
    }
    keep(map, texel, height, uint(a.w));
}

void main() {
    uint batch = gl_WorkGroupID.y * batches_per_row + gl_WorkGroupID.x;
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0u) queued = 0u;
    barrier();

    rigcoat_shelter_draw draw = draws[find_draw(batch)];
    rigcoat_shelter_map map = maps[draw.map];

    // Large triangles come in runs, such as a canopy, so a draw's batches take short runs in turn.
    uint count = draw.triangle_count;
    uint batches = count > 4096u ? (count + 127u) >> 7 : min(count, 32u);
    uint run_bits = count > 4096u ? 5u : 0u;
    uint run = (lane >> run_bits) * batches + batch - draw.first_batch;
    uint triangle = (run << run_bits) + (lane & ((1u << run_bits) - 1u));
    if (batch < batch_count && triangle < count && (draw.casters & caster_mask) != 0u)
        draw_or_queue(draw, map, triangle);
    barrier();

    uint total = queued;
    for (uint number = lane; number < (total & 0xFFFFFFu); number += 128u)
        draw_queued(map, total >> 24, number);
}
