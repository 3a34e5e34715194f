// Skinning in the vertex stage, with the padded weights and the offsets as vertex attributes.

#include "rigcoat/cor.glsl"

// render::skinning
const uint skin_linear = 1u, skin_cor = 2u, skin_cor_sheared = 3u;

layout(location = 0) in vec3 rest_position;
layout(location = 1) in vec3 rest_normal;
layout(location = 2) in uvec4 joints;  // R8G8B8A8_UINT at byte 0 of the record
layout(location = 3) in uvec4 q;       // R16G16B16A16_UINT at byte 4
layout(location = 4) in uint offset;   // R32_UINT

// clang-format off
layout(std430, binding = 1) readonly buffer Bones { vec4 rows[]; };
// clang-format on

// An engine has one form of bone. This shader takes all three, so it reads them as rows.
mat4 load_bone(uint joint, uint row_count) {
    uint at = joint * row_count;
    return mat4(rows[at], rows[at + 1u], rows[at + 2u], rows[at + row_count - 1u]);
}

rigcoat_matrix_rows as_matrix(mat4 b) {
    return rigcoat_matrix_rows(b[0], b[1], b[2]);
}

rigcoat_cor_bone as_bone(mat4 b) {
    return rigcoat_cor_bone(b[0], b[1], b[2]);
}

rigcoat_cor_sheared_bone as_sheared_bone(mat4 b) {
    return rigcoat_cor_sheared_bone(b[0], rigcoat_matrix_rows(b[1], b[2], b[3]));
}

void skin(uint how, uint palette_start, out vec3 position, out vec3 normal) {
    uvec3 record = rigcoat_weights_from_attributes(joints, q.xyz);
    vec4 w = rigcoat_decode_weights(record);
    uvec4 j = rigcoat_skin_joints(record) + palette_start;
    uint row_count = how == skin_cor_sheared ? 4u : 3u;
    mat4 a = load_bone(j.x, row_count), b = load_bone(j.y, row_count);
    mat4 c = load_bone(j.z, row_count), d = load_bone(j.w, row_count);
    vec3 centre = rest_position + rigcoat_decode_cor_offset(offset);

    rigcoat_matrix_rows m;
    if (how == skin_linear) {
        m = rigcoat_blend_rows(w, as_matrix(a), as_matrix(b), as_matrix(c), as_matrix(d));
    } else if (how == skin_cor) {
        m = rigcoat_cor_transform(w, centre, as_bone(a), as_bone(b), as_bone(c), as_bone(d));
    } else {
        m = rigcoat_cor_sheared_transform(w, centre, as_sheared_bone(a), as_sheared_bone(b),
                                          as_sheared_bone(c), as_sheared_bone(d));
    }
    position = rigcoat_skin_position(m, rest_position);
    normal = how == skin_linear ? rigcoat_blend_normal(w, rest_normal, as_matrix(a), as_matrix(b),
                                                       as_matrix(c), as_matrix(d))
                                : rigcoat_skin_normal(m, rest_normal, RIGCOAT_NORMAL_RULE_INVERSE_TRANSPOSE);
}
