#version 450
#extension GL_GOOGLE_include_directive : require
// The surfaces matte, hollow and snow.

#include "render_fragment.glsl"

void main() {
    // The back of a sheet has had none of its front's weather.
    vec2 weather = seen_from_behind() ? vec2(0.0) : clamp(water_and_dusting, 0.0, 1.0);
    float white = 0.9 * weather.y * weather.y;
    vec3 shade = lit(mix(soaked(albedo, weather.x), vec3(0.86, 0.9, 0.96), white), weather.x * (1.0 - white));
    // Light spreads inside snow, which softens its shading.
    if (surface == snow) shade = mix(shade, albedo * vec3(0.7, 0.8, 1.0), 0.25);
    if (surface == hollow && seen_from_behind()) shade = vec3(1.0, 0.03, 0.08);
    pixel = vec4(shade, 1.0);
}
