#version 450
#extension GL_GOOGLE_include_directive : require
// Skins a whole crowd about its centres of rotation, with sheared bones. COR-27.

#define BONE rigcoat_cor_sheared_bone
#define TRANSFORM rigcoat_cor_sheared_transform
#include "cor_preskin_main.glsl"
