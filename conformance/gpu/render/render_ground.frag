#version 450
#extension GL_GOOGLE_include_directive : require
// The surfaces wet_ground and snowy_ground.

#include "render_fragment.glsl"

void main() {
    float dry =
        rigcoat_shelter_ground_dryness(map, slant, rigcoat_to_map_axes(avatar_position, up_axis), 4096u);
    vec3 weathered = surface == wet_ground ? albedo * vec3(0.2, 0.33, 0.58) : vec3(0.8, 0.86, 0.95);
    pixel = vec4(lit(mix(weathered, albedo, dry), 0.0), 1.0);
}
