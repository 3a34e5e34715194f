#version 450
#extension GL_GOOGLE_include_directive : require
// Closes the seams of avatars that share their lists, with a job for each avatar. WELD-16 to WELD-18.

// clang-format off
layout(std430, binding = 4) readonly buffer Jobs { uvec4 jobs[]; };
layout(std430, binding = 5) buffer Tangents { vec4 tangents[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint job_count;
    uint streams;
};

#define WITH_PREVIOUS 0
#define WITH_TANGENTS 1
#define TURNS_TANGENTS ((streams & TANGENTS_BIT) != 0u)
#include "weld_groups.glsl"

void main() {
    for (uint j = gl_WorkGroupID.z; j < job_count; j += gl_NumWorkGroups.z) weld_groups(jobs[j]);
}
