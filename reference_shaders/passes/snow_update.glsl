// The bindings that snow_cap, snow_carry and snow_settle share. An invocation is texel (x, y) of job z.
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

// False if the invocation has nothing to do.
bool find_texel(out ivec2 at, out uint texel) {
    job = jobs[gl_GlobalInvocationID.z];
    at = ivec2(gl_GlobalInvocationID.xy);
    texel = rigcoat_shelter_texel_index(job.map, at);
    return rigcoat_is_on_shelter_map(job.map, at) &&
           (job.rebase | job.amounts.ticks | job.amounts.clear) != 0u;
}

void book(uint entry, uint depth) {
    if (depth != 0u && keep_ledgers != 0u)
        atomicAdd(ledgers[6u * gl_WorkGroupID.z + entry], depth << 2u * scale_of(job.map));
}

uint scratch_at(rigcoat_shelter_map map, ivec2 at) {
    if (!rigcoat_is_on_shelter_map(map, at)) return 0u;
    return scratch[rigcoat_shelter_texel_index(map, at)];
}
