// Translated from rigcoat/wetness.glsl. Change that, and run scripts/shaders write.
//
// A vertex's weather, for shading. Spec: WETNESS-1.

// Each is from 0 to 1. Unpack in the vertex stage, and let the two interpolate.
struct rigcoat_vertex_wetness {
    water: f32,
    dusting: f32,
}

fn rigcoat_unpack_wetness(word: u32) -> rigcoat_vertex_wetness {
    var wetness: rigcoat_vertex_wetness;
    wetness.water = min(f32(word & 4095u) / 4095.0, 1.0);
    wetness.dusting = min(f32((word >> 12) & 4095u) / 4095.0, 1.0);
    return wetness;
}
