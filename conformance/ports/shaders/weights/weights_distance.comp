#version 450
#extension GL_GOOGLE_include_directive : require
// The distance of each pair of padded records. `skeletons` holds 256 joints for a, then 256 for b.

layout(local_size_x = 64) in;

#include "rigcoat/weights.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer A { uint a_words[]; };
layout(std430, binding = 1) readonly buffer B { uint b_words[]; };
layout(std430, binding = 2) readonly buffer Skeletons { uint skeletons[]; };
layout(std430, binding = 3) writeonly buffer Distances { uint distances[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint pair_count;
};

uvec4 skeleton_joints(uvec3 record, uint first) {
    uvec4 j = rigcoat_weight_joints(record) + first;
    return uvec4(skeletons[j.x], skeletons[j.y], skeletons[j.z], skeletons[j.w]);
}

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < pair_count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        uvec3 a = uvec3(a_words[3u * i], a_words[3u * i + 1u], a_words[3u * i + 2u]);
        uvec3 b = uvec3(b_words[3u * i], b_words[3u * i + 1u], b_words[3u * i + 2u]);
        distances[i] = rigcoat_detail_weight_distance(skeleton_joints(a, 0u), rigcoat_integer_weights(a),
                                                      skeleton_joints(b, 256u), rigcoat_integer_weights(b));
    }
}
