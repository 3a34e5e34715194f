#version 450
#extension GL_GOOGLE_include_directive : require
// Decodes each vertex of a mesh's runs, to its heaviest joint, a count and up to 16 joints with their
// weights.

layout(local_size_x = 64) in;

#include "rigcoat/weight_runs.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Runs { uint run_words[]; };
layout(std430, binding = 1) writeonly buffer Heaviest { uint heaviest[]; };
layout(std430, binding = 2) writeonly buffer Counts { uint counts[]; };
layout(std430, binding = 3) writeonly buffer Influences { uvec2 influences[]; };
// clang-format on

layout(push_constant) uniform Constants {
    uint vertex_count;
    uint first_word;
};

uint rigcoat_load_run_word(uint index) {
    return run_words[index];
}

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < vertex_count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        rigcoat_run_vertex v = rigcoat_find_run_vertex(first_word, i);
        heaviest[i] = rigcoat_heaviest_joint(v);
        uint count = 0u;
        uint joint;
        float weight;
        for (; rigcoat_next_influence(v, joint, weight); ++count)
            influences[16u * i + count] = uvec2(joint, uint(weight * 65535.0 + 0.5));
        counts[i] = count;
    }
}
