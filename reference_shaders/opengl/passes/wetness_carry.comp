#version 430
// Translated from passes/wetness_carry.comp. Change that, and run scripts/shaders write.
//
// Gives meshes the weather of those that they replace. Spec: WETNESS-15, WETNESS-17.

struct wetness_carry_job {
    uint first_vertex;
    uint vertex_count;
    uint first_old;
    uint first_source;
};

layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Jobs { wetness_carry_job jobs[]; };
layout(std430, binding = 1) readonly buffer Sources { uint sources[]; };
layout(std430, binding = 2) readonly buffer OldWetness { uint old_wetness[]; };
layout(std430, binding = 3) buffer Wetness { uint wetness[]; };

layout(std140, binding = 0) uniform Constants {
    uint job_count;
};

uint blend(uvec3 words, uvec3 weights, uint shift) {
    uvec3 parts = ((words >> shift) & 4095u) * weights;
    return ((parts.x + parts.y + parts.z + 128u) >> 8) << shift;
}

void main() {
    uint number = gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y;
    if (number >= job_count) return;
    wetness_carry_job job = jobs[number];
    uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint i = gl_GlobalInvocationID.x; i < job.vertex_count; i += stride) {
        uint at = 3u * (job.first_source + i);
        uvec3 source = uvec3(sources[at], sources[at + 1u], sources[at + 2u]);
        uvec3 from = job.first_old + (source & 0xFFFFFFu);
        uvec3 words = uvec3(old_wetness[from.x], old_wetness[from.y], old_wetness[from.z]);
        uvec2 others = min(source.yz >> 24, 128u);
        uvec3 weights = uvec3(256u - others.x - others.y, others);
        wetness[job.first_vertex + i] =
            (words.x & 0xFF000000u) | blend(words, weights, 12u) | blend(words, weights, 0u);
    }
}
