#version 450
#extension GL_GOOGLE_include_directive : require
// Packs a mesh's weights. Neighbouring records share a word, so each invocation owns two vertices.
// WEIGHTS-14.

layout(local_size_x = 64) in;

#include "../rigcoat/weights_encode.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Joints { uint joints[]; };
layout(std430, binding = 1) readonly buffer Values { uint values[]; };
layout(std430, binding = 2) readonly buffer Skeleton { uint skeleton[]; };
layout(std430, binding = 3) writeonly buffer Weights { uint weight_words[]; };
layout(std430, binding = 4) buffer Repairs { uint repair_counts[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint vertex_count;
    uint per_vertex;
    uint values_are_floats;
    uint skeleton_size;
};

uvec3 encode(uint vertex) {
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
    uvec3 record = rigcoat_detail_encode_weights(keys, masses, per_vertex, repairs);

    if (repairs != 0u) atomicAdd(repair_counts[0], 1u);
    for (uint kind = 0u; kind < 4u; ++kind) {
        if ((repairs & (1u << kind)) != 0u) atomicAdd(repair_counts[kind + 1u], 1u);
    }
    return record;
}

void main() {
    uint step_size = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint pair = gl_GlobalInvocationID.x; 2u * pair < vertex_count; pair += step_size) {
        uint present = min(vertex_count - 2u * pair, 2u);
        uvec3 records[2];
        records[1] = uvec3(0u, 0u, 0u);
        for (uint i = 0u; i < present; ++i) records[i] = encode(2u * pair + i);
        uint words[5];
        rigcoat_detail_weights_to_words(records[0], records[1], words);
        for (uint k = 0u; k < 2u * present + 1u; ++k) weight_words[5u * pair + k] = words[k];
    }
}
