// The bindings that snow_cap, snow_carry and snow_settle share.
//
// Invocation (x, y) takes that texel in each quarter of job z's map. An avatar stands in the middle and
// seldom spans half the map, so an invocation can look at its four together, and most find work in one at
// most.
#include "snow_rules.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

struct snow_step {
    uint ticks;
    uint clear;
    uint deposit;
    uint melt;
    uint under_melt;
    uint creep;
    uint slide;
    uint shed;
};

struct snow_job {
    rigcoat_shelter_map map;
    uint rebase;
    uint first_motion;
    uint motion_count;
    snow_step amounts;
};

// clang-format off
layout(std430, binding = 0) readonly buffer Jobs { snow_job jobs[]; };
layout(std430, binding = 2) readonly buffer Motions { uint motions[]; };
layout(std430, binding = 3) readonly buffer Scratch { uint scratch[]; };
layout(std430, binding = 4) buffer State { uvec2 state[]; };
layout(std430, binding = 5) buffer Support { uvec2 support[]; };
layout(std430, binding = 6) buffer Landings { uint landings[]; };
layout(std430, binding = 7) buffer Ledgers { uint ledgers[]; };
layout(push_constant) uniform Constants { uint keep_ledgers; };
// clang-format on

const uint DEPOSITED = 0u, MELTED = 1u, SHED = 2u, SPILLED = 3u, REBASED = 4u, CLEARED = 5u;

snow_job job;

// Whether the invocation has any texels.
bool find_job() {
    job = jobs[gl_GlobalInvocationID.z];
    return max(gl_GlobalInvocationID.x, gl_GlobalInvocationID.y) < job.map.size / 2u &&
           (job.rebase | job.amounts.ticks | job.amounts.clear) != 0u;
}

ivec2 in_quarter(int quarter) {
    return ivec2(gl_GlobalInvocationID.xy) + ivec2(quarter & 1, quarter >> 1) * int(job.map.size / 2u);
}

uint texel_in_quarter(int quarter) {
    return rigcoat_shelter_texel_index(job.map, in_quarter(quarter));
}

// Where a job without a rebase keeps a copy of a texel's top slot, in the first third of its landings.
uint copy_of(uint texel) {
    return 2u * job.map.first_texel + texel;
}

// The workgroup's entries, each spread over 32 words so that neighbours do not wait for one another.
shared uint entries[6 * 32];

// Every invocation calls this, then a barrier, then any `book`, another barrier, and `close_ledger`.
void open_ledger() {
    for (uint k = gl_LocalInvocationIndex; k < 6u * 32u; k += 128u) entries[k] = 0u;
}

void book(uint entry, uint depth) {
    if (depth != 0u && keep_ledgers != 0u)
        atomicAdd(entries[32u * entry + gl_LocalInvocationIndex % 32u], depth);
}

void close_ledger() {
    uint entry = gl_LocalInvocationIndex;
    if (entry >= 6u || keep_ledgers == 0u) return;
    uint depth = 0u;
    for (uint k = 0u; k < 32u; ++k) depth += entries[32u * entry + (k + entry) % 32u];
    if (depth != 0u) atomicAdd(ledgers[6u * gl_WorkGroupID.z + entry], depth << 2u * scale_of(job.map));
}

// It loads a texel of the map in any case, so that several loads can be under way together.
uint scratch_at(rigcoat_shelter_map map, ivec2 at) {
    uint word = scratch[rigcoat_shelter_texel_index(map, at & int(map.size - 1u))];
    return rigcoat_is_on_shelter_map(map, at) ? word : 0u;
}
