// Translated from passes/weights_encode.comp. Change that, and run scripts/shaders write.
//
// Packs a mesh's weights. Neighbouring records share a word, so each invocation owns two vertices.
// WEIGHTS-14.

#include "../rigcoat/weights_encode.hlsli"

StructuredBuffer<uint> joints : register(t0);
StructuredBuffer<uint> values : register(t1);
StructuredBuffer<uint> skeleton : register(t2);
RWStructuredBuffer<uint> weight_words : register(u3);
RWStructuredBuffer<uint> repair_counts : register(u4);

cbuffer Constants : register(b0) {
    uint vertex_count;
    uint per_vertex;
    uint values_are_floats;
    uint skeleton_size;
};

// The three counts that were given to Dispatch, which HLSL cannot ask for.
cbuffer Workgroups : register(b1) {
    uint3 num_workgroups;
};

static const uint3 workgroup_size = uint3(64, 1, 1);

uint3 encode(uint vertex) {
    uint keys[16];
    uint masses[16];
    for (uint n = 0u; n < per_vertex; ++n) {
        uint joint = joints[vertex * per_vertex + n];
        uint skeleton_joint = joint;
        if (joint < skeleton_size) skeleton_joint = skeleton[joint];
        keys[n] = rigcoat_detail_weight_key(joint, skeleton_joint);
        masses[n] = values[vertex * per_vertex + n];
    }
    uint repairs = 0u;
    if (values_are_floats != 0u) rigcoat_detail_float_masses(masses, per_vertex, repairs);
    // A pass cannot fail, so it drops and counts what the C++ refuses.
    uint limit = skeleton_size == 0u ? 256u : min(skeleton_size, 256u);
    for (uint k = 0u; k < per_vertex; ++k) {
        if (masses[k] == 0u || joints[vertex * per_vertex + k] < limit) continue;
        masses[k] = 0u;
        repairs |= RIGCOAT_DETAIL_REPAIR_INVALID;
    }
    uint3 record = rigcoat_detail_encode_weights(keys, masses, per_vertex, repairs);

    if (repairs != 0u) InterlockedAdd(repair_counts[0], 1u);
    for (uint kind = 0u; kind < 4u; ++kind) {
        if ((repairs & (1u << kind)) != 0u) InterlockedAdd(repair_counts[kind + 1u], 1u);
    }
    return record;
}

[numthreads(64, 1, 1)]
void main(uint3 global_invocation_id : SV_DispatchThreadID) {
    uint step_size = num_workgroups.x * workgroup_size.x;
    for (uint pair = global_invocation_id.x; 2u * pair < vertex_count; pair += step_size) {
        uint present = min(vertex_count - 2u * pair, 2u);
        uint3 records[2];
        records[1] = uint3(0u, 0u, 0u);
        for (uint i = 0u; i < present; ++i) records[i] = encode(2u * pair + i);
        uint words[5];
        rigcoat_detail_weights_to_words(records[0], records[1], words);
        for (uint k = 0u; k < 2u * present + 1u; ++k) weight_words[5u * pair + k] = words[k];
    }
}
