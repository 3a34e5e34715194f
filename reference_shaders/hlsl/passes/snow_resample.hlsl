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
static const uint MATCH_HEIGHT = 3u;

struct resample_job {
    rigcoat_shelter_map to;
    rigcoat_shelter_map from;
};

StructuredBuffer<resample_job> jobs : register(t0);
StructuredBuffer<uint> rules : register(t1);
StructuredBuffer<uint2> old_state : register(t2);
StructuredBuffer<uint2> old_support : register(t3);
RWStructuredBuffer<uint2> state : register(u4);
RWStructuredBuffer<uint2> support : register(u5);

#ifndef RIGCOAT_DETAIL_QUOTIENT
#define RIGCOAT_DETAIL_QUOTIENT
// a / b, which FXC would warn of.
int rigcoat_detail_quotient(int a, int b) {
    return sign(a) * sign(b) * int(uint(abs(a)) / uint(abs(b)));
}
#endif

#ifndef RIGCOAT_DETAIL_REMAINDER
#define RIGCOAT_DETAIL_REMAINDER
// a % b, which FXC would warn of.
int rigcoat_detail_remainder(int a, int b) {
    return sign(a) * int(uint(abs(a)) % uint(abs(b)));
}
#endif

bool rigcoat_is_on_shelter_map(rigcoat_shelter_map map, int2 at) {
    return uint(at.x | at.y) < map.size;
}

// A texel's element in a crowd's buffers.
uint rigcoat_shelter_texel_index(rigcoat_shelter_map map, int2 at) {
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
uint2 slot_at(rigcoat_shelter_map map, int2 at, bool under) {
    if (!rigcoat_is_on_shelter_map(map, at)) return (uint2)0u;
    uint2 texel = old_state[rigcoat_shelter_texel_index(map, at)];
    uint2 held = old_support[rigcoat_shelter_texel_index(map, at)];
    uint2 slot = under ? uint2(texel.y, held.y & 0xFFFF0000u) : uint2(texel.x, (held.y << 16) | (held.x & 0xFFFFu));
    return (slot.x & 0xFFFFu) != 0u ? slot : (uint2)0u;
}

uint2 merge(rigcoat_shelter_map map, int2 first, int count, bool under, int rise) {
    uint2 leader = (uint2)0u;
    for (int k = 0; k < count * count; ++k) {
        uint2 slot =
            slot_at(map, first + int2(rigcoat_detail_remainder(k, count), rigcoat_detail_quotient(k, count)), under);
        if (slot.x > leader.x || (slot.x == leader.x && slot.y > leader.y)) leader = slot;
    }
    uint height = leader.x & 0xFFFFu;
    uint raised = height + uint(rise);
    if (height == 0u || raised - 1u >= 65535u) return (uint2)0u;
    uint sum = 0u;
    for (int k2 = 0; k2 < count * count; ++k2) {
        uint slot = slot_at(map, first + int2(rigcoat_detail_remainder(k2, count), rigcoat_detail_quotient(k2, count)),
                            under).x;
        if (rigcoat_detail_heights_match(slot & 0xFFFFu, height, rules[MATCH_HEIGHT])) sum += slot >> 16;
    }
    return uint2(raised | ((sum / uint(count * count)) << 16), leader.y);
}

[numthreads(16, 8, 1)]
void main(uint3 global_invocation_id : SV_DispatchThreadID) {
    resample_job job = jobs[global_invocation_id.z];
    int2 at = int2(global_invocation_id.xy);
    if (!rigcoat_is_on_shelter_map(job.to, at)) return;
    int new_width = int(1) << int(scale_of(job.to));
    int old_scale = int(scale_of(job.from));
    int2 first = (((at - rigcoat_detail_quotient(int(job.to.size), 2)) * new_width) >> old_scale) +
        rigcoat_detail_quotient(int(job.from.size), 2);
    int count = max(new_width >> old_scale, 1);
    int rise = rigcoat_detail_origin_height(job.to) - rigcoat_detail_origin_height(job.from);

    uint2 top = merge(job.from, first, count, false, rise);
    uint2 under = merge(job.from, first, count, true, rise);
    state[rigcoat_shelter_texel_index(job.to, at)] = uint2(top.x, under.x);
    support[rigcoat_shelter_texel_index(job.to, at)] = uint2(top.y & 0xFFFFu, (top.y >> 16) | under.y);
}
