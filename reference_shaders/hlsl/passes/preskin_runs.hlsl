// Translated from passes/preskin_runs.comp. Change that, and run scripts/shaders write.
//
// Linear skinning for a whole crowd, from runs. SKIN-15, SKIN-16.

#include "../rigcoat/weight_runs.hlsli"
#include "../rigcoat/skin.hlsli"

// From preskin_common.glsl:
// How a crowd's vertices are laid out, for every pass that skins them. SKIN-9.

// From preskin_streams.glsl:
// What every pre-skin pass shares, whether it reads records or runs: the vertex streams and the constants.
// Bindings 0, 1 and 3 belong to the pass that includes this. SKIN-10.

// From preskin_runs_streams.glsl:
// What the pre-skin passes from runs share. Binding 3 belongs to the pass that includes this. SKIN-15,
// SKIN-16.

// From preskin_runs_main.glsl:
// The body of every pre-skin pass from runs: batches in, skinned streams out. SKIN-15, SKIN-16.
//
// The pass that includes this first defines:
//
//     uint load_offset(uint vertex)
//     rigcoat_matrix_rows transform(rest_vertex v, uint first_joint, uint rule, inout float3 normal)
//                                       which also skins the normal

// A float3 without padding. With three indices into an array of floats, each would need its own address.
struct packed_vec3 {
    float x;
    float y;
    float z;
};

// The streams to write besides positions.
#define RIGCOAT_PRESKIN_NORMALS 1u
#define RIGCOAT_PRESKIN_TANGENTS 2u
#define RIGCOAT_PRESKIN_PREVIOUS_POSITIONS 4u

// The third normal rule, which needs the joints and so is not one of rigcoat_skin_normal's. SKIN-11.
#define RIGCOAT_NORMAL_RULE_PER_JOINT 2u

// A batch is so many pairs of words: two of its own, one for each 32 vertices, and two for each run.
#define BATCH_GROUPS 16u
#define BATCH_PAIRS (2u + BATCH_GROUPS + 2u * 15u)

// What a vertex's transform depends on.
struct rest_vertex {
    uint number;  // in its batch
    uint4 slots;  // the first four, each an integer weight above a joint
    bool wide;  // it has weight past those, so only all_slots will do
    float3 position;
    uint offset;
};

// What a vertex asks of memory, all before any of it is used. On an H100 the linear pass takes 6% longer
// if fetching and unpacking are one step.
struct fetched_vertex {
    uint4 run;
    uint3 words;  // those that hold its first three weights
    float3 position;
    float3 normal;
    uint offset;
};

StructuredBuffer<uint2> batches : register(t0);
StructuredBuffer<uint> run_words : register(t1);
StructuredBuffer<uint> rest_words : register(t2);
StructuredBuffer<rigcoat_matrix_rows> palettes : register(t3);
RWStructuredBuffer<packed_vec3> positions : register(u4);
RWStructuredBuffer<packed_vec3> normals : register(u5);
RWStructuredBuffer<float4> tangents : register(u6);
RWStructuredBuffer<packed_vec3> previous_positions : register(u7);

cbuffer Constants : register(b0) {
    uint batch_count;
    uint streams;
    uint normal_rule;
    uint palettes_start;
    uint previous_palettes_start;
    uint position_byte;
    uint position_stride;
    uint normal_byte;
    uint normal_stride;
    uint tangent_byte;
    uint tangent_stride;
    uint offset_byte;
    uint offset_stride;
};

// The three counts that were given to Dispatch, which HLSL cannot ask for.
cbuffer Workgroups : register(b1) {
    uint3 num_workgroups;
};

static const uint3 workgroup_size = uint3(128, 1, 1);
static uint3 local_invocation_id;

uint rest_word(uint first_byte, uint stride, uint vertex) {
    return (first_byte >> 2) + (stride >> 2) * vertex;
}

float3 rest_vec3(uint at) {
    return asfloat(uint3(rest_words[at], rest_words[at + 1u], rest_words[at + 2u]));
}

float4 rest_tangent(uint vertex) {
    uint at = rest_word(tangent_byte, tangent_stride, vertex);
    return float4(rest_vec3(at), asfloat(rest_words[at + 3u]));
}

// The workgroup's batch, which one trip to memory fetches whole.
groupshared uint2 batch[BATCH_PAIRS];

uint rigcoat_load_run_word(uint index) {
    return run_words[index];
}

// The batch's entry for the run of its vertex i.
uint4 run_of(uint i) {
    uint2 group = batch[2u + (i >> 5)];
    uint at = 2u + BATCH_GROUPS + 2u * (group.y + uint(asint(countbits(group.x << (~i & 31u)))));
    return uint4(batch[at], batch[at + 1u]);
}

// For a run that is loose or has over four slots.
rigcoat_run_vertex all_slots(uint4 run, uint i) {
    return rigcoat_detail_run_vertex(run.y, run.y >> 5, run.z, run.x, i);
}

void fetch_weights(inout fetched_vertex f, uint i) {
    uint at = f.run.x + i;
    uint count = f.run.y >> 5;
    uint stored = f.run.y & 15u;
    f.words = (uint3)0xFFFFFFFFu;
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
    uint3 q = (f.words >> uint3(even, odd, even)) & 0xFFFFu;
    uint left = RIGCOAT_DETAIL_WEIGHT_TOTAL - q.x;
    q.y = min(q.y, left);
    left -= q.y;
    q.z = min(q.z, left);
    left -= q.z;

    uint4 joints = uint4(f.run.z & 0xFFFFu, f.run.z >> 16, f.run.w & 0xFFFFu, f.run.w >> 16);
    if ((f.run.y & 28u) != 0u) {
        rigcoat_run_vertex s = all_slots(f.run, i);
        joints.x = rigcoat_detail_run_value(s.joint_at);
        joints.y = rigcoat_detail_run_value(s.joint_at + min(s.stored, 1u) * s.joint_step);
        joints.z = rigcoat_detail_run_value(s.joint_at + min(s.stored, 2u) * s.joint_step);
        joints.w = rigcoat_detail_run_value(s.joint_at + min(s.stored, 3u) * s.joint_step);
        if (s.stored > 3u) v.wide = rigcoat_detail_run_value(s.weight_at + 3u * s.weight_step) < left;
    }
    v.slots = (uint4(q, left) << 16) | joints;
    return v;
}

uint load_offset(uint vertex) {
    return 0u;
}

void add_joint(inout rigcoat_matrix_rows m, inout float3 turned, float weight, uint joint, uint rule, float3 normal) {
    rigcoat_matrix_rows rows = palettes[joint];
    m = rigcoat_add_rows(m, weight, rows);
    if (rule == RIGCOAT_NORMAL_RULE_PER_JOINT) turned = rigcoat_add_normal(turned, weight, normal, rows);
}

rigcoat_matrix_rows transform(rest_vertex v, uint first_joint, uint rule, inout float3 normal) {
    rigcoat_matrix_rows m = rigcoat_zero_rows();
    float3 turned = (float3)0.0f;
    if (v.wide) {
        rigcoat_run_vertex slots = all_slots(run_of(v.number), v.number);
        uint joint;
        float weight;
        while (rigcoat_next_influence(slots, joint, weight)) {
            add_joint(m, turned, weight, first_joint + joint, rule, normal);
        }
    } else {
        add_joint(m, turned, rigcoat_detail_slot_weight(v.slots.x), first_joint + (v.slots.x & 0xFFFFu), rule, normal);
        if (v.slots.y > 0xFFFFu) {
            add_joint(m, turned, rigcoat_detail_slot_weight(v.slots.y), first_joint + (v.slots.y & 0xFFFFu), rule,
                      normal);
        }
        if (v.slots.z > 0xFFFFu) {
            add_joint(m, turned, rigcoat_detail_slot_weight(v.slots.z), first_joint + (v.slots.z & 0xFFFFu), rule,
                      normal);
        }
        if (v.slots.w > 0xFFFFu) {
            add_joint(m, turned, rigcoat_detail_slot_weight(v.slots.w), first_joint + (v.slots.w & 0xFFFFu), rule,
                      normal);
        }
    }
    normal =
        rule == RIGCOAT_NORMAL_RULE_PER_JOINT ? rigcoat_finish_normal(turned) : rigcoat_skin_normal(m, normal, rule);
    return m;
}

void fetch_rest(inout fetched_vertex f, uint from, uint wanted) {
    f.normal = (float3)0.0f;
    f.position = rest_vec3(rest_word(position_byte, position_stride, from));
    if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u) f.normal = rest_vec3(rest_word(normal_byte, normal_stride, from));
    f.offset = load_offset(from);
}

// Skins a batch from its vertex `first`. `places` are its first input, first output, end and first joint.
void skin(uint4 places, uint first, uint wanted, uint rule) {
    uint i = first + local_invocation_id.x;
    if (i >= places.z) return;
    fetched_vertex f;
    for (; i < places.z; i += workgroup_size.x) {
        uint from = places.x + i;
        fetch_rest(f, from, wanted);
        f.run = run_of(i);
        fetch_weights(f, i);
        float3 normal = f.normal;
        rest_vertex v = unpack(f, i);

        uint to = places.y + i;
        rigcoat_matrix_rows m = transform(v, palettes_start + places.w, rule, normal);
        float3 position = rigcoat_skin_position(m, v.position);
        positions[to].x = position.x;
        positions[to].y = position.y;
        positions[to].z = position.z;
        if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u) {
            normals[to].x = normal.x;
            normals[to].y = normal.y;
            normals[to].z = normal.z;
        }
        if ((wanted & RIGCOAT_PRESKIN_TANGENTS) != 0u) tangents[to] = rigcoat_skin_tangent(m, rest_tangent(from));
        if ((wanted & RIGCOAT_PRESKIN_PREVIOUS_POSITIONS) != 0u) {
            m = transform(v, previous_palettes_start + places.w, RIGCOAT_NORMAL_RULE_BLENDED, normal);
            float3 previous = rigcoat_skin_position(m, v.position);
            previous_positions[to].x = previous.x;
            previous_positions[to].y = previous.y;
            previous_positions[to].z = previous.z;
        }
    }
}

[numthreads(128, 1, 1)]
void main(uint3 workgroup_id : SV_GroupID, uint3 local_invocation_id_in : SV_GroupThreadID) {
    local_invocation_id = local_invocation_id_in;
    // With more to write than normals, a workgroup takes half a batch.
    uint halves = streams > RIGCOAT_PRESKIN_NORMALS ? 1u : 0u;
    for (uint item = workgroup_id.x; item < (batch_count << halves); item += num_workgroups.x) {
        uint b = item >> halves;
        GroupMemoryBarrierWithGroupSync();
        uint own = local_invocation_id.x;
        if (own < BATCH_PAIRS) batch[own] = batches[BATCH_PAIRS * b + own];
        GroupMemoryBarrierWithGroupSync();
        uint4 places = uint4(batch[0], batch[1]);

        // The usual cases get loops of their own, without branches.
        if (streams == RIGCOAT_PRESKIN_NORMALS && normal_rule == RIGCOAT_NORMAL_RULE_PER_JOINT) {
            skin(places, 0u, RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_PER_JOINT);
        } else if (streams == RIGCOAT_PRESKIN_NORMALS && normal_rule == RIGCOAT_NORMAL_RULE_BLENDED) {
            skin(places, 0u, RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_BLENDED);
        } else {
            uint first = (item & ((1u << halves) - 1u)) * (512u >> halves);
            places.z = min(places.z, first + (512u >> halves));
            skin(places, first, streams, normal_rule);
        }
    }
}
