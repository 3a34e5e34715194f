#version 430
// Translated from passes/snow_resample.comp. Change that, and run scripts/shaders write.
//
// Carries snow to other tiers or coverages. An invocation is texel (x, y) of job z's new map. SNOW-23.

// From snow_rules.glsl:
// What all of snow's passes share. Each has its rules at binding 1. Spec: SNOW-1 to SNOW-5.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    uint first_texel;
    uint size;
    uint level;
};

// Where the members of the C++ snow_rules lie, in words. Spec: SNOW-4.
const uint MATCH_HEIGHT = 3u;

struct resample_job {
    rigcoat_shelter_map to;
    rigcoat_shelter_map from;
};

layout(local_size_x = 16, local_size_y = 8, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Jobs { resample_job jobs[]; };
layout(std430, binding = 1) readonly buffer Rules { uint rules[]; };
layout(std430, binding = 2) readonly buffer OldState { uvec2 old_state[]; };
layout(std430, binding = 3) readonly buffer OldSupport { uvec2 old_support[]; };
layout(std430, binding = 4) buffer State { uvec2 state[]; };
layout(std430, binding = 5) buffer Support { uvec2 support[]; };

bool rigcoat_is_on_shelter_map(rigcoat_shelter_map map, ivec2 at) {
    return uint(at.x | at.y) < map.size;
}

// A texel's element in a crowd's buffers.
uint rigcoat_shelter_texel_index(rigcoat_shelter_map map, ivec2 at) {
    return map.first_texel + uint(at.y) * map.size + uint(at.x);
}

// The height of the avatar's origin.
int rigcoat_detail_origin_height(rigcoat_shelter_map map) {
    return int(8192u * (1u + (map.level >> 2)));
}

bool rigcoat_detail_heights_match(uint a, uint b, uint reach) {
    return a != 0u && b != 0u && max(a, b) - min(a, b) <= reach;
}

// The k of a texel 80 * 2^k wide.
uint scale_of(rigcoat_shelter_map map) {
    return (map.level & 3u) + (map.size == 128u ? 1u : 0u);
}

// depth << 16 | height, and tag << 16 | cap: the order in which slots rank.
uvec2 slot_at(rigcoat_shelter_map map, ivec2 at, bool under) {
    if (!rigcoat_is_on_shelter_map(map, at)) return uvec2(0u);
    uvec2 texel = old_state[rigcoat_shelter_texel_index(map, at)];
    uvec2 held = old_support[rigcoat_shelter_texel_index(map, at)];
    uvec2 slot = under ? uvec2(texel.y, held.y & 0xFFFF0000u) : uvec2(texel.x, (held.y << 16) | (held.x & 0xFFFFu));
    return (slot.x & 0xFFFFu) != 0u ? slot : uvec2(0u);
}

uvec2 merge(rigcoat_shelter_map map, ivec2 first, int count, bool under, int rise) {
    uvec2 leader = uvec2(0u);
    for (int k = 0; k < count * count; ++k) {
        uvec2 slot = slot_at(map, first + ivec2(k % count, k / count), under);
        if (slot.x > leader.x || (slot.x == leader.x && slot.y > leader.y)) leader = slot;
    }
    uint height = leader.x & 0xFFFFu;
    uint raised = height + uint(rise);
    if (height == 0u || raised - 1u >= 65535u) return uvec2(0u);
    uint sum = 0u;
    for (int k = 0; k < count * count; ++k) {
        uint slot = slot_at(map, first + ivec2(k % count, k / count), under).x;
        if (rigcoat_detail_heights_match(slot & 0xFFFFu, height, rules[MATCH_HEIGHT])) sum += slot >> 16;
    }
    return uvec2(raised | ((sum / uint(count * count)) << 16), leader.y);
}

void main() {
    resample_job job = jobs[gl_GlobalInvocationID.z];
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (!rigcoat_is_on_shelter_map(job.to, at)) return;
    int new_width = 1 << int(scale_of(job.to));
    int old_scale = int(scale_of(job.from));
    ivec2 first = (((at - int(job.to.size) / 2) * new_width) >> old_scale) + int(job.from.size) / 2;
    int count = max(new_width >> old_scale, 1);
    int rise = rigcoat_detail_origin_height(job.to) - rigcoat_detail_origin_height(job.from);

    uvec2 top = merge(job.from, first, count, false, rise);
    uvec2 under = merge(job.from, first, count, true, rise);
    state[rigcoat_shelter_texel_index(job.to, at)] = uvec2(top.x, under.x);
    support[rigcoat_shelter_texel_index(job.to, at)] = uvec2(top.y & 0xFFFFu, (top.y >> 16) | under.y);
}
