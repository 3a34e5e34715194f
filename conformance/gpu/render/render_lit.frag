#version 450
#extension GL_GOOGLE_include_directive : require
// The surfaces matte, hollow and snow.

#include "render_fragment.glsl"

// How white a dusting makes a pixel: grains of 1.5 mm, which blend together where they are too small to see.
float powder(float dusting) {
    const float grains_per_m = 667.0;
    uvec3 cell =
        uvec3(ivec3(floor(avatar_position * grains_per_m))) * uvec3(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du);
    uint mixed = cell.x ^ cell.y ^ cell.z;
    float grain = float(((mixed ^ (mixed >> 15)) * 0x2C1B3C6Du) >> 24) / 255.0;
    float seen = clamp(1.25 - 0.25 * grains_per_m * length(fwidth(avatar_position)), 0.0, 1.0);
    float share = dusting * dusting;
    return 0.9 * mix(share, clamp(2.0 * share - grain, 0.0, 1.0), seen);
}

void main() {
    // The back of a sheet has had none of its front's weather.
    vec2 weather = seen_from_behind() ? vec2(0.0) : clamp(water_and_dusting, 0.0, 1.0);
    float white = powder(weather.y);
    vec3 shade = lit(mix(soaked(albedo, weather.x), vec3(0.86, 0.9, 0.96), white), weather.x * (1.0 - white));
    // Light spreads inside snow, which softens its shading.
    if (surface == snow) shade = mix(shade, albedo * vec3(0.7, 0.8, 1.0), 0.25);
    if (surface == hollow && seen_from_behind()) shade = vec3(1.0, 0.03, 0.08);
    pixel = vec4(shade, 1.0);
}
