// The body of both pre-skin passes with centres of rotation, which first name their form of bone. COR-27.

layout(local_size_x = 128) in;

#include "../rigcoat/cor.glsl"
#include "preskin_streams.glsl"

// clang-format off
layout(std430, binding = 9) readonly buffer Bones { BONE bones[]; };
layout(std430, binding = 10) readonly buffer PreviousBones { BONE previous_bones[]; };
layout(std430, binding = 11) readonly buffer Offsets { uint offsets[]; };
// clang-format on

// A macro, since a function cannot take a buffer. The linear case fetches its bones again, in a loop that
// cannot be unrolled: keeping them would take so many registers that every vertex slowed down.
#define DEFINE_TRANSFORM(name, from)                             \
    rigcoat_matrix_rows name(vec4 w, uvec4 j, vec3 centre) {     \
        rigcoat_cor_sum sum = START(w.x, centre, from[j.x]);     \
        sum = ADD(sum, w.y, centre, from[j.y]);                  \
        sum = ADD(sum, w.z, centre, from[j.z]);                  \
        sum = ADD(sum, w.w, centre, from[j.w]);                  \
        rigcoat_matrix_rows m = FINISH(sum, centre);             \
        if (rigcoat_cor_stays_linear(sum)) {                     \
            m.x = vec4(0.0);                                     \
            m.y = vec4(0.0);                                     \
            m.z = vec4(0.0);                                     \
            while (w.x + w.y + w.z + w.w > 0.0) {                \
                m = rigcoat_add_rows(m, w.x, MATRIX(from[j.x])); \
                w = vec4(w.yzw, 0.0);                            \
                j = j.yzww;                                      \
            }                                                    \
        }                                                        \
        return m;                                                \
    }
DEFINE_TRANSFORM(current_transform, bones)
DEFINE_TRANSFORM(previous_transform, previous_bones)

void skin(skin_batch batch, uint offset) {
    uint from = batch.first_input + offset;
    uint to = batch.first_output + offset;
    uvec3 record = load_record(from);
    vec3 rest = LOAD_VEC3(rest_positions, from);
    uint packed_offset = offsets[from];
    // Loaded here so that its wait overlaps the others'.
    vec3 rest_normal = vec3(0.0);
    if ((streams & WRITE_NORMALS) != 0u) rest_normal = LOAD_VEC3(rest_normals, from);
    vec3 centre = rest + rigcoat_decode_cor_offset(packed_offset);
    uvec4 j = rigcoat_skin_joints(record) + batch.first_joint;
    vec4 w = rigcoat_decode_weights(record);
    rigcoat_matrix_rows m = current_transform(w, j, centre);

    vec3 position = rigcoat_skin_position(m, rest);
    STORE_VEC3(positions, to, position)
    if ((streams & WRITE_NORMALS) != 0u) {
        vec3 normal = rigcoat_skin_normal(m, rest_normal, normal_rule);
        STORE_VEC3(normals, to, normal)
    }
    if ((streams & WRITE_TANGENTS) != 0u) tangents[to] = rigcoat_skin_tangent(m, rest_tangents[from]);
    if ((streams & WRITE_PREVIOUS) != 0u) {
        vec3 previous = rigcoat_skin_position(previous_transform(w, j, centre), rest);
        STORE_VEC3(previous_positions, to, previous)
    }
}

void main() {
    for (uint b = gl_WorkGroupID.x; b < batch_count; b += gl_NumWorkGroups.x) {
        skin_batch batch = batches[b];
        for (uint i = gl_LocalInvocationID.x; i < batch.vertex_count; i += gl_WorkGroupSize.x) skin(batch, i);
    }
}
