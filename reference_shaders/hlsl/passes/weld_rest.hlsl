// Translated from passes/weld_rest.comp. Change that, and run scripts/shaders write.
//
// Skins a crowd to its rest pose, onto the weld's grid: one workgroup a batch. WELD-2.

#include "../rigcoat/weld.hlsli"
#include "../rigcoat/skin.hlsli"

// From preskin_common.glsl:
// How a crowd's vertices are laid out, for every pass that skins them. SKIN-9.

// From preskin_records.glsl:
// A crowd's weight records, at binding 1. SKIN-9.

struct skin_batch {
    uint first_input;
    uint first_output;
    uint vertex_count;
    uint first_joint;
};

// A float3 without padding. With three indices into an array of floats, each would need its own address.
struct packed_vec3 {
    float x;
    float y;
    float z;
};

StructuredBuffer<skin_batch> batches : register(t0);
StructuredBuffer<uint> weight_words : register(t1);
StructuredBuffer<packed_vec3> rest_positions : register(t2);
StructuredBuffer<packed_vec3> rest_normals : register(t3);
StructuredBuffer<rigcoat_matrix_rows> palettes : register(t4);
RWStructuredBuffer<rigcoat_detail_weld_vertex> grid_vertices : register(u5);

cbuffer Constants : register(b0) {
    uint batch_count;
    uint has_normals;
};

// The three counts that were given to Dispatch, which HLSL cannot ask for.
cbuffer Workgroups : register(b1) {
    uint3 num_workgroups;
};

static const uint3 workgroup_size = uint3(128, 1, 1);

uint3 load_record(uint vertex) {
    uint word = rigcoat_weights_first_word(vertex);
    uint3 words = uint3(weight_words[word], weight_words[word + 1u], weight_words[word + 2u]);
    return rigcoat_weights_from_words(words, vertex);
}

void skin(skin_batch batch, uint offset) {
    uint from = batch.first_input + offset;
    uint3 record = load_record(from);
    uint4 j = rigcoat_skin_joints(record) + batch.first_joint;
    rigcoat_matrix_rows m =
        rigcoat_blend_rows(rigcoat_decode_weights(record), palettes[j.x], palettes[j.y], palettes[j.z], palettes[j.w]);
    float3 position =
        rigcoat_skin_position(m, float3(rest_positions[from].x, rest_positions[from].y, rest_positions[from].z));
    float3 normal = float3(0.0f, 0.0f, 0.0f);
    if (has_normals != 0u) {
        normal = rigcoat_skin_normal(m, float3(rest_normals[from].x, rest_normals[from].y, rest_normals[from].z),
                                     RIGCOAT_NORMAL_RULE_INVERSE_TRANSPOSE);
    }
    grid_vertices[batch.first_output + offset] = rigcoat_detail_snap_weld_vertex(position, normal);
}

[numthreads(128, 1, 1)]
void main(uint3 workgroup_id : SV_GroupID, uint3 local_invocation_id : SV_GroupThreadID) {
    for (uint b = workgroup_id.x; b < batch_count; b += num_workgroups.x) {
        skin_batch batch = batches[b];
        for (uint i = local_invocation_id.x; i < batch.vertex_count; i += workgroup_size.x) skin(batch, i);
    }
}
