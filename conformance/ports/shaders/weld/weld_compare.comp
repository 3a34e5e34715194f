#version 450
#extension GL_GOOGLE_include_directive : require
// The verdict on each pair of points.

layout(local_size_x = 64) in;

#include "rigcoat/weld.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer First { rigcoat_detail_weld_point first[]; };
layout(std430, binding = 1) readonly buffer Second { rigcoat_detail_weld_point second[]; };
layout(std430, binding = 2) writeonly buffer Verdicts { uint verdicts[]; };
// clang-format on

layout(push_constant) uniform Constants {
    rigcoat_detail_weld_rule rule;
    uint pair_count;
};

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < pair_count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x)
        verdicts[i] = rigcoat_detail_compare_weld_points(first[i], second[i], rule);
}
