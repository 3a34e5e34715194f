#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_shader_viewport_layer_array : require
// The hardware path: a depth-only draw into one layer a map. The instance is the draw. Spec: SHELTER-17.

#include "shelter_layers_main.glsl"

uint index_at(uint place) {
    return indices[place];
}
