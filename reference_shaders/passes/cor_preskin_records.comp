#version 450
#extension GL_GOOGLE_include_directive : require
// Skins a whole crowd about its centres of rotation, from records and with three-row bones. COR-27.

#define BONE rigcoat_cor_bone
#define MATRIX rigcoat_cor_bone_matrix
#define START rigcoat_cor_start
#define ADD rigcoat_cor_add
#define FINISH rigcoat_cor_finish
#include "cor_preskin_records_main.glsl"
