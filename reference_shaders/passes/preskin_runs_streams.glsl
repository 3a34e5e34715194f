// What the pre-skin passes from runs share. Binding 3 belongs to the pass that includes this. SKIN-15,
// SKIN-16.

#include "../rigcoat/skin.glsl"
#include "../rigcoat/weight_runs.glsl"
#include "preskin_common.glsl"

struct run_batch {
    uint first_input;
    uint first_output;
    uint vertex_count;
    uint first_joint;
    uint first_word;
    uint first_vertex;
    uint first_run;
    uint run_count;
};

// clang-format off
layout(std430, binding = 0) readonly buffer Batches { run_batch batches[]; };
layout(std430, binding = 1) readonly buffer Runs { uint run_words[]; };
layout(std430, binding = 2) readonly buffer Rest { uint rest_words[]; };
layout(std430, binding = 4) writeonly buffer Positions { packed_vec3 positions[]; };
layout(std430, binding = 5) writeonly buffer Normals { packed_vec3 normals[]; };
layout(std430, binding = 6) writeonly buffer Tangents { vec4 tangents[]; };
layout(std430, binding = 7) writeonly buffer PreviousPositions { packed_vec3 previous_positions[]; };
// clang-format on

layout(push_constant) uniform Constants {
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

uint rigcoat_load_run_word(uint index) {
    return run_words[index];
}

uint rest_word(uint first_byte, uint stride, uint vertex) {
    return (first_byte >> 2) + (stride >> 2) * vertex;
}

vec3 rest_vec3(uint at) {
    return uintBitsToFloat(uvec3(rest_words[at], rest_words[at + 1u], rest_words[at + 2u]));
}

// What a vertex's transform depends on.
struct rest_vertex {
    uvec4 slots;  // the first four
    vec3 position;
    uint offset;
};

// Whether a vertex has weight past its first four slots.
bool is_wide(uvec4 slots) {
    uvec4 q = slots >> 16;
    return q.x + q.y + q.z + q.w != RIGCOAT_DETAIL_WEIGHT_TOTAL;
}

// Vertex i of a batch.
rigcoat_run_vertex batch_vertex(run_batch batch, uint i) {
    uint vertex = batch.first_vertex + i;
    uint run = rigcoat_detail_find_run(batch.first_word, vertex, batch.first_run, batch.run_count);
    return rigcoat_detail_run_vertex(batch.first_word, rigcoat_detail_run_entry(batch.first_word, run),
                                     vertex);
}
