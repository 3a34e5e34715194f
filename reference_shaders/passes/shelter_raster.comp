#version 450
#extension GL_GOOGLE_include_directive : require
// Draws every avatar's triangles into the scratch, an invocation a triangle. Spec: SHELTER-16.

#include "shelter_raster_main.glsl"

uint index_at(uint place) {
    return indices[place];
}
