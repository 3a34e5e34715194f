#version 450
#extension GL_GOOGLE_include_directive : require

#include "render_common.glsl"
#include "rigcoat/shelter_query.glsl"

// clang-format off
layout(std430, binding = 3) readonly buffer Shadow { float shadow_depths[]; };
layout(std430, binding = 4) readonly buffer State { uvec2 state[]; };
// clang-format on

layout(location = 0) centroid in vec3 avatar_position;
layout(location = 1) centroid in vec3 avatar_normal;
layout(location = 2) centroid in vec3 albedo;
layout(location = 0) out vec4 pixel;

uint rigcoat_load_shelter_top(uint texel) {
    return state[texel].x;
}

// The share of the key light that arrives, filtered over four shadow texels each way.
float unshadowed(vec3 position, vec3 normal) {
    if (shadow_size == 0.0) return 1.0;
    vec3 p = (light_from_world * vec4(position + shadow_texel * (3.0 * normal + light), 1.0)).xyz;
    vec2 at = (0.5 * p.xy + 0.5) * shadow_size - 0.5;
    if (min(at.x, at.y) < 1.0 || max(at.x, at.y) >= shadow_size - 2.0) return 1.0;
    float sum = 0.0;
    for (int k = 0; k < 16; ++k) {
        ivec2 texel = ivec2(at) + ivec2(k & 3, k >> 2) - 1;
        vec2 share = clamp(2.0 - abs(vec2(texel) - at), 0.0, 1.0);
        sum += share.x * share.y * step(p.z, shadow_depths[texel.y * int(shadow_size) + texel.x]);
    }
    return sum / 9.0;
}

vec3 lit(vec3 colour, float gloss, vec3 position, vec3 normal) {
    vec3 to_eye = normalize(eye - position);
    float key = max(dot(normal, light), 0.0) * unshadowed(position, normal);
    float skyward = 0.5 + 0.5 * rigcoat_to_map_axes(normal, up_axis).z;
    float facing = clamp(dot(normal, to_eye), 0.0, 1.0);
    vec3 ambient = mix(vec3(0.10, 0.09, 0.09), vec3(0.25, 0.29, 0.37), skyward) + 0.14 * facing;
    float shine = pow(max(dot(normal, normalize(light + to_eye)), 0.0), mix(16.0, 70.0, gloss));
    float rim = pow(1.0 - facing, 4.0) * skyward;
    return colour * (ambient + vec3(0.78, 0.72, 0.63) * key) + mix(0.03, 0.45, gloss) * shine * key +
           mix(0.05, 0.14, gloss) * rim * vec3(0.6, 0.75, 1.0);
}

// The report's legend has the same three colours.
vec3 height_colour(vec3 position) {
    vec2 at = position.xy / (float(rigcoat_shelter_texel_width(map)) * rigcoat_shelter_height_unit);
    uvec2 texel = uvec2(ivec2(floor(at)) + int(map.size / 2u));
    if (max(texel.x, texel.y) >= map.size) return 0.5 * albedo;
    uint height = rigcoat_unpack_shelter_texel(state[map.first_texel + texel.y * map.size + texel.x]).height;
    if (height == 0u) return albedo;
    float t = 2.0 * clamp((rigcoat_shelter_height_metres(height) - range.x) / (range.y - range.x), 0.0, 1.0);
    vec3 low = vec3(72, 60, 160), middle = vec3(40, 168, 150), high = vec3(252, 232, 90);
    return pow((t < 1.0 ? mix(low, middle, t) : mix(middle, high, t - 1.0)) / 255.0, vec3(2.2));
}

void main() {
    vec3 position = rigcoat_skin_position(placement, avatar_position);
    vec3 normal = rigcoat_skin_normal(placement, avatar_normal, RIGCOAT_NORMAL_BLENDED);
    vec3 in_map = rigcoat_to_map_axes(avatar_position, up_axis);
    if (surface == streak || surface == marker || surface == heights) {
        pixel = vec4(surface == heights ? height_colour(in_map) : albedo, 1.0);
        return;
    }
    // Lighting follows the normals and hollowness the winding, which some models have the other way round.
    bool inside = !gl_FrontFacing && dot(normal, eye - position) < 0.0;
    if (inside && surface == hollow) {
        pixel = vec4(1.0, 0.03, 0.08, 1.0);
        return;
    }
    float side = inside ? -1.0 : 1.0;

    vec3 colour = albedo;
    float gloss = 0.0;
    if (surface == rained_on || surface == exposure) {
        vec3 facing = rigcoat_to_map_axes(side * avatar_normal / max(length(avatar_normal), 1e-6), up_axis);
        float rain = sqrt(rigcoat_shelter_exposure(map, slant, in_map, facing));
        colour = surface == exposure ? mix(vec3(0.9, 0.58, 0.24), vec3(0.04, 0.26, 0.9), rain)
                                     : albedo * mix(vec3(1.0), vec3(0.36, 0.42, 0.55), rain);
        gloss = surface == exposure ? 0.0 : rain;
    } else if (surface == wet_ground || surface == snowy_ground) {
        float dry = rigcoat_shelter_ground_dryness(map, slant, in_map, 4096u);
        colour =
            mix(surface == wet_ground ? albedo * vec3(0.2, 0.3, 0.46) : vec3(0.8, 0.86, 0.95), albedo, dry);
    }
    vec3 shade = lit(colour, gloss, position, side * normal);
    // Light spreads inside snow, which softens its shading.
    pixel = vec4(surface == snow ? mix(shade, colour * vec3(0.8, 0.88, 1.0), 0.35) : shade, 1.0);
}
