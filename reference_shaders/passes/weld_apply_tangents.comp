#version 450
#extension GL_GOOGLE_include_directive : require
// Closes a crowd's seams in place, and makes its tangents perpendicular to the new normals. WELD-44.

#define WITH_TANGENTS 1
#include "weld_apply_main.glsl"
