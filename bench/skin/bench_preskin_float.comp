#version 450
#extension GL_GOOGLE_include_directive : require
// The pre-skin pass fed with the viewer's 16 bytes: four floats, each a joint plus its weight.

#include "passes/preskin_streams.glsl"

#include "passes/preskin_palettes.glsl"

// clang-format off
layout(std430, binding = 1) readonly buffer FloatWeights { uvec4 float_weights[]; };
// clang-format on

uvec4 load_weights(uint vertex) {
    return float_weights[vertex];
}

rigcoat_matrix_rows transform(uvec4 weights, uint first_joint, vec3 rest, uint rule, inout vec3 normal) {
    vec4 stored = uintBitsToFloat(weights);
    vec4 w = fract(stored);
    return blend_joints(w / (w.x + w.y + w.z + w.w), uvec4(stored) + first_joint, rule, normal);
}

#include "passes/preskin_records_main.glsl"
