// Translated from rigcoat/wetness.glsl. Change that, and run scripts/shaders write.
//
// A vertex's weather, for shading. Spec: WETNESS-1.
#ifndef RIGCOAT_WETNESS_HLSLI
#define RIGCOAT_WETNESS_HLSLI

// Each is from 0 to 1. Unpack in the vertex stage, and let the two interpolate.
struct rigcoat_vertex_wetness {
    float water;
    float dusting;
};

rigcoat_vertex_wetness rigcoat_unpack_wetness(uint word) {
    rigcoat_vertex_wetness wetness = (rigcoat_vertex_wetness)0;
    wetness.water = min(float(word & 4095u) / 4095.0f, 1.0f);
    wetness.dusting = min(float((word >> 12) & 4095u) / 4095.0f, 1.0f);
    return wetness;
}

#endif
