// What the pre-skin passes from runs share. Binding 3 belongs to the pass that includes this. SKIN-15,
// SKIN-16.

#include "../rigcoat/weight_runs.glsl"
#include "preskin_streams.glsl"

// A batch is so many pairs of words: two of its own, one for each 32 vertices, and two for each run.
#define BATCH_GROUPS 16u
#define BATCH_PAIRS (2u + BATCH_GROUPS + 2u * 15u)

// clang-format off
layout(std430, binding = 0) readonly buffer Batches { uvec2 batches[]; };
layout(std430, binding = 1) readonly buffer Runs { uint run_words[]; };
// clang-format on

// The workgroup's batch, which one trip to memory fetches whole.
shared uvec2 batch[BATCH_PAIRS];

uint rigcoat_load_run_word(uint index) {
    return run_words[index];
}

// What a vertex's transform depends on.
struct rest_vertex {
    uint number;  // in its batch
    uvec4 slots;  // the first four, each an integer weight above a joint
    bool wide;    // it has weight past those, so only all_slots will do
    vec3 position;
    uint offset;
};

// The batch's entry for the run of its vertex i.
uvec4 run_of(uint i) {
    uvec2 group = batch[2u + (i >> 5)];
    uint at = 2u + BATCH_GROUPS + 2u * (group.y + uint(bitCount(group.x << (~i & 31u))));
    return uvec4(batch[at], batch[at + 1u]);
}

// For a run that is loose or has over four slots.
rigcoat_run_vertex all_slots(uvec4 run, uint i) {
    return rigcoat_detail_run_vertex(run.y, run.y >> 5, run.z, run.x, i);
}

// What a vertex asks of memory, all before any of it is used. On an H100 the linear pass takes 6% longer
// if fetching and unpacking are one step.
struct fetched_vertex {
    uvec4 run;
    uvec3 words;  // those that hold its first three weights
    vec3 position;
    vec3 normal;
    uint offset;
};

void fetch_weights(inout fetched_vertex f, uint i) {
    uint at = f.run.x + i;
    uint count = f.run.y >> 5;
    uint stored = f.run.y & 15u;
    f.words = uvec3(0xFFFFFFFFu);
    if (stored > 0u) f.words.x = run_words[at >> 1];
    if (stored > 1u) f.words.y = run_words[(at + count) >> 1];
    if (stored > 2u) f.words.z = run_words[(at + 2u * count) >> 1];
}

// The usual run has its joints in the batch, so its matrices need not wait for the words.
rest_vertex unpack(fetched_vertex f, uint i) {
    rest_vertex v;
    v.number = i;
    v.position = f.position;
    v.offset = f.offset;
    v.wide = false;
    uint even = ((f.run.x + i) << 4) & 16u;
    uint odd = even ^ ((f.run.y >> 1) & 16u);
    uvec3 q = (f.words >> uvec3(even, odd, even)) & 0xFFFFu;
    uint left = RIGCOAT_DETAIL_WEIGHT_TOTAL - q.x;
    q.y = min(q.y, left);
    left -= q.y;
    q.z = min(q.z, left);
    left -= q.z;

    uvec4 joints = uvec4(f.run.z & 0xFFFFu, f.run.z >> 16, f.run.w & 0xFFFFu, f.run.w >> 16);
    if ((f.run.y & 28u) != 0u) {
        rigcoat_run_vertex s = all_slots(f.run, i);
        joints.x = rigcoat_detail_run_value(s.joint_at);
        joints.y = rigcoat_detail_run_value(s.joint_at + min(s.stored, 1u) * s.joint_step);
        joints.z = rigcoat_detail_run_value(s.joint_at + min(s.stored, 2u) * s.joint_step);
        joints.w = rigcoat_detail_run_value(s.joint_at + min(s.stored, 3u) * s.joint_step);
        if (s.stored > 3u) v.wide = rigcoat_detail_run_value(s.weight_at + 3u * s.weight_step) < left;
    }
    v.slots = (uvec4(q, left) << 16) | joints;
    return v;
}
