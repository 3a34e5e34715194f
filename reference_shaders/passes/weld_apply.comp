#version 450
#extension GL_GOOGLE_include_directive : require
// Closes a crowd's seams in place, where it has no tangents. WELD-16 to WELD-18.

#define WITH_TANGENTS 0
#include "weld_apply_main.glsl"
