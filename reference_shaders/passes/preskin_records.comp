#version 450
#extension GL_GOOGLE_include_directive : require
// Linear skinning for a whole crowd, from records. SKIN-9, SKIN-10.

#include "preskin_records.glsl"
#include "preskin_streams.glsl"

#include "preskin_palettes.glsl"

uvec4 load_weights(uint vertex) {
    return uvec4(load_record(vertex), 0u);
}

rigcoat_matrix_rows transform(uvec4 weights, uint first_joint, vec3 rest, uint rule, inout vec3 normal) {
    return blend_joints(rigcoat_decode_weights(weights.xyz), weighted_joints(weights.xyz, first_joint), rule,
                        normal);
}

#include "preskin_records_main.glsl"
