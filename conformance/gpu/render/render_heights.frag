#version 450
#extension GL_GOOGLE_include_directive : require
// A shelter map's texels. The report's legend has the same three colours.

#include "render_fragment.glsl"

vec3 height_colour(vec2 position) {
    vec2 at = position / (float(rigcoat_shelter_texel_width(map)) * RIGCOAT_SHELTER_HEIGHT_UNIT);
    uvec2 texel = uvec2(ivec2(floor(at)) + int(map.size / 2u));
    if (max(texel.x, texel.y) >= map.size) return 0.5 * albedo;
    uint height = rigcoat_unpack_shelter_texel(state[map.first_texel + texel.y * map.size + texel.x]).height;
    if (height == 0u) return albedo;
    float t = 2.0 * clamp((rigcoat_shelter_height_m(map, height) - range.x) / (range.y - range.x), 0.0, 1.0);
    vec3 low = vec3(72, 60, 160), middle = vec3(40, 168, 150), high = vec3(252, 232, 90);
    return pow((t < 1.0 ? mix(low, middle, t) : mix(middle, high, t - 1.0)) / 255.0, vec3(2.2));
}

void main() {
    pixel = vec4(height_colour(rigcoat_to_map_axes(avatar_position, up_axis).xy), 1.0);
}
