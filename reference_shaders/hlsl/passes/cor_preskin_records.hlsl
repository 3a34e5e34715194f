// Translated from passes/cor_preskin_records.comp. Change that, and run scripts/shaders write.
//
// Skins a whole crowd about its centres of rotation, from records and with three-row bones. COR-27.

#include "../rigcoat/cor.hlsli"
#include "../rigcoat/skin.hlsli"

// From preskin_records.glsl:
// A crowd's weight records, at binding 1. SKIN-9.

// From preskin_common.glsl:
// How a crowd's vertices are laid out, for every pass that skins them. SKIN-9.

// From preskin_streams.glsl:
// What every pre-skin pass shares, whether it reads records or runs: the vertex streams and the constants.
// Bindings 0, 1 and 3 belong to the pass that includes this. SKIN-10.

// From cor_preskin_records_main.glsl:
// The body of both passes that skin about centres from records, which first name their form of bone. COR-27.

// From preskin_records_main.glsl:
// The body of every pre-skin pass from records: batches in, skinned streams out. SKIN-9, SKIN-10.
//
// The pass that includes this first defines:
//
//     uint4 load_weights(uint vertex)     whatever a vertex's transform depends on, besides its position
//     rigcoat_matrix_rows transform(uint4 weights, uint first_joint, float3 rest, uint rule, inout float3 normal)
//                                         which also skins the normal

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

// The streams to write besides positions.
#define RIGCOAT_PRESKIN_NORMALS 1u
#define RIGCOAT_PRESKIN_TANGENTS 2u
#define RIGCOAT_PRESKIN_PREVIOUS_POSITIONS 4u

// The third normal rule, which needs the joints and so is not one of rigcoat_skin_normal's. SKIN-11.
#define RIGCOAT_NORMAL_RULE_PER_JOINT 2u

struct rest_vertex {
    uint4 weights;
    float3 position;
    float3 normal;
};

StructuredBuffer<skin_batch> batches : register(t0);
StructuredBuffer<uint> weight_words : register(t1);
StructuredBuffer<uint> rest_words : register(t2);
StructuredBuffer<rigcoat_cor_bone> bones : register(t3);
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

uint3 load_record(uint vertex) {
    uint word = rigcoat_weights_first_word(vertex);
    uint3 words = uint3(weight_words[word], weight_words[word + 1u], weight_words[word + 2u]);
    return rigcoat_weights_from_words(words, vertex);
}

// The palette indices to fetch, of which only slot 0's is safe if the slot has no weight.
uint4 weighted_joints(uint3 record, uint first_joint) {
    uint4 j = rigcoat_weight_joints(record);
    if ((record.y & 0xFFFFu) == 0u) j = rigcoat_skin_joints(record);
    return j + first_joint;
}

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

uint4 load_weights(uint vertex) {
    return uint4(load_record(vertex), rest_words[rest_word(offset_byte, offset_stride, vertex)]);
}

rigcoat_matrix_rows transform(uint4 weights, uint first_joint, float3 rest, uint rule, inout float3 normal) {
    float4 w = rigcoat_decode_weights(weights.xyz);
    float3 centre = rest + rigcoat_decode_cor_offset(weights.w);
    uint4 j = weighted_joints(weights.xyz, first_joint);
    rigcoat_cor_sum sum = rigcoat_cor_start(w.x, centre, bones[j.x]);
    if (w.y != 0.0f) sum = rigcoat_cor_add(sum, w.y, centre, bones[j.y]);
    if (w.z != 0.0f) sum = rigcoat_cor_add(sum, w.z, centre, bones[j.z]);
    if (w.w != 0.0f) sum = rigcoat_cor_add(sum, w.w, centre, bones[j.w]);
    rigcoat_matrix_rows m = rigcoat_cor_finish(sum, centre);
    if (rigcoat_cor_stays_linear(sum)) {
        // This fetches its bones again, in a loop that cannot be unrolled: keeping them would take so many
        // registers that every vertex slowed down.
        m = rigcoat_zero_rows();
        while (w.x + w.y + w.z + w.w > 0.0f) {
            if (w.x != 0.0f) m = rigcoat_add_rows(m, w.x, rigcoat_cor_bone_matrix(bones[j.x]));
            w = float4(w.yzw, 0.0f);
            j = j.yzww;
        }
    }
    normal = rigcoat_skin_normal(m, normal, rule);
    return m;
}

rest_vertex load_rest(uint from, uint wanted) {
    rest_vertex v;
    v.weights = load_weights(from);
    v.position = rest_vec3(rest_word(position_byte, position_stride, from));
    v.normal = float3(0.0f, 0.0f, 0.0f);
    if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u) v.normal = rest_vec3(rest_word(normal_byte, normal_stride, from));
    return v;
}

void skin(skin_batch batch, uint wanted, uint rule) {
    uint i = local_invocation_id.x;
    if (i >= batch.vertex_count) return;
    rest_vertex next = load_rest(batch.first_input + i, wanted);
    for (; i < batch.vertex_count; i += workgroup_size.x) {
        // The next vertex is on its way from memory while this one is skinned.
        rest_vertex v = next;
        if (i + workgroup_size.x < batch.vertex_count) {
            next = load_rest(batch.first_input + i + workgroup_size.x, wanted);
        }

        uint to = batch.first_output + i;
        rigcoat_matrix_rows m = transform(v.weights, palettes_start + batch.first_joint, v.position, rule, v.normal);
        float3 position = rigcoat_skin_position(m, v.position);
        positions[to].x = position.x;
        positions[to].y = position.y;
        positions[to].z = position.z;
        if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u) {
            normals[to].x = v.normal.x;
            normals[to].y = v.normal.y;
            normals[to].z = v.normal.z;
        }
        if ((wanted & RIGCOAT_PRESKIN_TANGENTS) != 0u) {
            tangents[to] = rigcoat_skin_tangent(m, rest_tangent(batch.first_input + i));
        }
        if ((wanted & RIGCOAT_PRESKIN_PREVIOUS_POSITIONS) != 0u) {
            m = transform(v.weights, previous_palettes_start + batch.first_joint, v.position,
                          RIGCOAT_NORMAL_RULE_BLENDED, v.normal);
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
    for (uint b = workgroup_id.x; b < batch_count; b += num_workgroups.x) {
        // The usual cases get loops of their own, without branches.
        if (streams == RIGCOAT_PRESKIN_NORMALS && normal_rule == RIGCOAT_NORMAL_RULE_PER_JOINT) {
            skin(batches[b], RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_PER_JOINT);
        } else if (streams == RIGCOAT_PRESKIN_NORMALS && normal_rule == RIGCOAT_NORMAL_RULE_BLENDED) {
            skin(batches[b], RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_BLENDED);
        } else {
            skin(batches[b], streams, normal_rule);
        }
    }
}
