#version 450
#extension GL_GOOGLE_include_directive : require
// The surfaces rained_on and exposure.

#include "render_fragment.glsl"

void main() {
    float rain = rigcoat_shelter_exposure(map, slant, rigcoat_to_map_axes(avatar_position, up_axis),
                                          rigcoat_to_map_axes(seen_normal(), up_axis));
    float wet = sqrt(rain);  // a little rain is enough to darken cloth
    vec3 colour = surface == exposure ? mix(vec3(0.9, 0.58, 0.24), vec3(0.04, 0.26, 0.9), wet)
                                      : albedo * mix(vec3(1.0), vec3(0.36, 0.42, 0.55), wet);
    pixel = vec4(lit(colour, surface == exposure ? 0.0 : wet), 1.0);
}
