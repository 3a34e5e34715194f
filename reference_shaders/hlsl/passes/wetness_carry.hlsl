// Translated from passes/wetness_carry.comp. Change that, and run scripts/shaders write.
//
// Gives meshes the weather of those that they replace. Spec: WETNESS-15, WETNESS-17.

struct wetness_carry_job {
    uint first_vertex;
    uint vertex_count;
    uint first_old;
    uint first_source;
};

StructuredBuffer<wetness_carry_job> jobs : register(t0);
StructuredBuffer<uint> sources : register(t1);
StructuredBuffer<uint> old_wetness : register(t2);
RWStructuredBuffer<uint> wetness : register(u3);

cbuffer Constants : register(b0) {
    uint job_count;
};

// The three counts that were given to Dispatch, which HLSL cannot ask for.
cbuffer Workgroups : register(b1) {
    uint3 num_workgroups;
};

static const uint3 workgroup_size = uint3(128, 1, 1);

uint blend(uint3 words, uint3 weights, uint shift) {
    uint3 parts = ((words >> shift) & 4095u) * weights;
    return ((parts.x + parts.y + parts.z + 128u) >> 8) << shift;
}

[numthreads(128, 1, 1)]
void main(uint3 global_invocation_id : SV_DispatchThreadID, uint3 workgroup_id : SV_GroupID) {
    uint number = workgroup_id.z * num_workgroups.y + workgroup_id.y;
    if (number >= job_count) return;
    wetness_carry_job job = jobs[number];
    uint stride = num_workgroups.x * workgroup_size.x;
    for (uint i = global_invocation_id.x; i < job.vertex_count; i += stride) {
        uint at = 3u * (job.first_source + i);
        uint3 source = uint3(sources[at], sources[at + 1u], sources[at + 2u]);
        uint3 from = job.first_old + (source & 0xFFFFFFu);
        uint3 words = uint3(old_wetness[from.x], old_wetness[from.y], old_wetness[from.z]);
        uint2 others = min(source.yz >> 24, 128u);
        uint3 weights = uint3(256u - others.x - others.y, others);
        wetness[job.first_vertex + i] =
            (words.x & 0xFF000000u) | blend(words, weights, 12u) | blend(words, weights, 0u);
    }
}
