#version 450
#extension GL_GOOGLE_include_directive : require
// shelter_raster for 16-bit indices.

#include "shelter_raster_main.glsl"

uint index_at(uint place) {
    return (indices[place >> 1] >> (16u * (place & 1u))) & 0xFFFFu;
}
