#version 450
#extension GL_GOOGLE_include_directive : require
// A shader written against the released names. It only has to compile.

#include "holds.glsl"
#include "rigcoat/skin.glsl"

layout(local_size_x = 1) in;

void use_skin(rigcoat_matrix_rows matrix_rows, vec4 f4, uvec3 u3, uvec4 u4, float f, vec3 f3, uint u) {
    HOLDS(RIGCOAT_NORMAL_RULE_BLENDED == 0u);
    HOLDS(RIGCOAT_NORMAL_RULE_INVERSE_TRANSPOSE == 1u);
    matrix_rows.x = matrix_rows.y = matrix_rows.z = f4;
    u4 = rigcoat_skin_joints(u3);
    matrix_rows = rigcoat_scale_rows(f, matrix_rows);
    matrix_rows = rigcoat_add_rows(matrix_rows, f, matrix_rows);
    matrix_rows = rigcoat_blend_rows(f4, matrix_rows, matrix_rows, matrix_rows, matrix_rows);
    f3 = rigcoat_skin_position(matrix_rows, f3);
    f3 = rigcoat_skin_normal(matrix_rows, f3, u);
    f3 = rigcoat_blend_normal(f4, f3, matrix_rows, matrix_rows, matrix_rows, matrix_rows);
    matrix_rows = rigcoat_zero_rows();
    f3 = rigcoat_finish_normal(rigcoat_add_normal(f3, f, f3, matrix_rows));
    f4 = rigcoat_skin_tangent(matrix_rows, f4);
}

void main() {}
