#version 450
#extension GL_GOOGLE_include_directive : require
// The surfaces matte, hollow and snow.

#include "render_fragment.glsl"

void main() {
    vec3 shade = lit(albedo, 0.0);
    // Light spreads inside snow, which softens its shading.
    if (surface == snow) shade = mix(shade, albedo * vec3(0.7, 0.8, 1.0), 0.25);
    if (surface == hollow && seen_from_behind()) shade = vec3(1.0, 0.03, 0.08);
    pixel = vec4(shade, 1.0);
}
