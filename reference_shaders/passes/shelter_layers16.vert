#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_shader_viewport_layer_array : require
// shelter_layers for 16-bit indices.

#include "shelter_layers_main.glsl"

uint index_at(uint place) {
    return (indices[place >> 1] >> (16u * (place & 1u))) & 0xFFFFu;
}
