// The body of both pre-skin passes with centres of rotation, which first name their form of bone. COR-27.

#include "../rigcoat/cor.glsl"
#include "preskin_streams.glsl"

// clang-format off
layout(std430, binding = 9) readonly buffer Bones { BONE bones[]; };
layout(std430, binding = 10) readonly buffer PreviousBones { BONE previous_bones[]; };
layout(std430, binding = 11) readonly buffer Offsets { uint offsets[]; };
// clang-format on

uvec4 load_weights(uint vertex) {
    return uvec4(load_record(vertex), offsets[vertex]);
}

BONE bone(uint index, bool previous) {
    if (previous) return previous_bones[index];
    return bones[index];
}

rigcoat_matrix_rows transform(uvec4 weights, uint first_joint, vec3 rest, bool previous, uint rule,
                              inout vec3 normal) {
    vec4 w = rigcoat_decode_weights(weights.xyz);
    vec3 centre = rest + rigcoat_decode_cor_offset(weights.w);
    uvec4 j = weighted_joints(weights.xyz, first_joint);
    rigcoat_cor_sum sum = START(w.x, centre, bone(j.x, previous));
    if (w.y != 0.0) sum = ADD(sum, w.y, centre, bone(j.y, previous));
    if (w.z != 0.0) sum = ADD(sum, w.z, centre, bone(j.z, previous));
    if (w.w != 0.0) sum = ADD(sum, w.w, centre, bone(j.w, previous));
    rigcoat_matrix_rows m = FINISH(sum, centre);
    if (rigcoat_cor_stays_linear(sum)) {
        // This fetches its bones again, in a loop that cannot be unrolled: keeping them would take so many
        // registers that every vertex slowed down.
        m.x = m.y = m.z = vec4(0.0, 0.0, 0.0, 0.0);
        while (w.x + w.y + w.z + w.w > 0.0) {
            if (w.x != 0.0) m = rigcoat_add_rows(m, w.x, MATRIX(bone(j.x, previous)));
            w = vec4(w.yzw, 0.0);
            j = j.yzww;
        }
    }
    normal = rigcoat_skin_normal(m, normal, rule);
    return m;
}

#include "preskin_main.glsl"
