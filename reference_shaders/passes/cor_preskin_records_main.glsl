// The body of both passes that skin about centres from records, which first name their form of bone. COR-27.

#include "../rigcoat/cor.glsl"
#include "preskin_records.glsl"
#include "preskin_streams.glsl"

// clang-format off
layout(std430, binding = 3) readonly buffer Bones { BONE bones[]; };
// clang-format on

uvec4 load_weights(uint vertex) {
    return uvec4(load_record(vertex), rest_words[rest_word(offset_byte, offset_stride, vertex)]);
}

rigcoat_matrix_rows transform(uvec4 weights, uint first_joint, vec3 rest, uint rule, inout vec3 normal) {
    vec4 w = rigcoat_decode_weights(weights.xyz);
    vec3 centre = rest + rigcoat_decode_cor_offset(weights.w);
    uvec4 j = weighted_joints(weights.xyz, first_joint);
    rigcoat_cor_sum sum = START(w.x, centre, bones[j.x]);
    if (w.y != 0.0) sum = ADD(sum, w.y, centre, bones[j.y]);
    if (w.z != 0.0) sum = ADD(sum, w.z, centre, bones[j.z]);
    if (w.w != 0.0) sum = ADD(sum, w.w, centre, bones[j.w]);
    rigcoat_matrix_rows m = FINISH(sum, centre);
    if (rigcoat_cor_stays_linear(sum)) {
        // This fetches its bones again, in a loop that cannot be unrolled: keeping them would take so many
        // registers that every vertex slowed down.
        m = rigcoat_zero_rows();
        while (w.x + w.y + w.z + w.w > 0.0) {
            if (w.x != 0.0) m = rigcoat_add_rows(m, w.x, MATRIX(bones[j.x]));
            w = vec4(w.yzw, 0.0);
            j = j.yzww;
        }
    }
    normal = rigcoat_skin_normal(m, normal, rule);
    return m;
}

#include "preskin_records_main.glsl"
