#version 450
#extension GL_GOOGLE_include_directive : require
// A shader written against the released names. It only has to compile.

#include "holds.glsl"
#include "rigcoat/cor.glsl"

layout(local_size_x = 1) in;

void use_cor(rigcoat_cor_bone cor_bone, vec4 f4, rigcoat_cor_sheared_bone cor_sheared_bone,
             rigcoat_matrix_rows matrix_rows, rigcoat_cor_sum cor_sum, float f, vec3 f3, uint u, bool b) {
    cor_bone.rotation = cor_bone.translation = cor_bone.scale = f4;
    cor_sheared_bone.rotation = f4;
    cor_sheared_bone.stretch = matrix_rows;
    f3 = rigcoat_decode_cor_offset(u);
    u = rigcoat_cor_offset_from_bgra(u);
    matrix_rows = rigcoat_cor_bone_matrix(cor_bone);
    matrix_rows = rigcoat_cor_sheared_bone_matrix(cor_sheared_bone);
    cor_sum = rigcoat_cor_add(cor_sum, f, f3, cor_bone);
    cor_sum = rigcoat_cor_sheared_add(cor_sum, f, f3, cor_sheared_bone);
    cor_sum = rigcoat_cor_start(f, f3, cor_bone);
    cor_sum = rigcoat_cor_sheared_start(f, f3, cor_sheared_bone);
    b = rigcoat_cor_stays_linear(cor_sum);
    matrix_rows = rigcoat_cor_finish(cor_sum, f3);
    matrix_rows = rigcoat_cor_sheared_finish(cor_sum, f3);
    matrix_rows = rigcoat_cor_transform(f4, f3, cor_bone, cor_bone, cor_bone, cor_bone);
    matrix_rows = rigcoat_cor_sheared_transform(f4, f3, cor_sheared_bone, cor_sheared_bone, cor_sheared_bone,
                                                cor_sheared_bone);
}

void main() {}
