// What the fragment shaders share: their inputs, the light and the shelter maps.

#include "render_common.glsl"
#include "rigcoat/shelter_query.glsl"

// clang-format off
layout(std430, binding = 3) readonly buffer Shadow { float shadow_depths[]; };
layout(std430, binding = 4) readonly buffer State { uvec2 state[]; };
// clang-format on

layout(location = 0) in vec3 avatar_position;
layout(location = 1) centroid in vec3 avatar_normal;
layout(location = 2) centroid in vec3 albedo;
layout(location = 3) centroid in vec2 water_and_dusting;
layout(location = 4) flat in uint tag;  // the triangle's first corner's, as in the raster
layout(location = 0) out vec4 pixel;

uint rigcoat_load_shelter_top(uint texel) {
    return state[texel].x;
}

// The share of the key light that arrives, filtered over three shadow texels each way.
float unshadowed(vec3 position, vec3 normal) {
    vec3 p = (light_from_world * vec4(position + shadow_texel * (2.5 * normal + light), 1.0)).xyz;
    vec2 at = (0.5 * p.xy + 0.5) * shadow_size - 0.5;
    int taps = min(at.x, at.y) < 1.0 || max(at.x, at.y) >= shadow_size - 2.0 ? 0 : 9;
    float shade = 0.0;
    for (int k = 0; k < taps; ++k) {
        ivec2 texel = ivec2(at + 0.5) + ivec2(k % 3, k / 3) - 1;
        vec2 share = clamp(1.5 - abs(vec2(texel) - at), 0.0, 1.0);
        // A NaN gets past the test above.
        int index = clamp(texel.y * int(shadow_size) + texel.x, 0, shadow_depths.length() - 1);
        shade += share.x * share.y * step(shadow_depths[index], p.z);
    }
    return 1.0 - shade / 4.0;
}

// glTF asks for flat normals where a mesh has none.
bool is_flat() {
    return avatar_normal == vec3(0.0);
}

// Whether this is the back of a sheet. The normal must agree, since some models are wound the other way.
bool seen_from_behind() {
    vec3 normal = rigcoat_skin_normal(placement, avatar_normal, RIGCOAT_NORMAL_RULE_BLENDED);
    vec3 to_eye = eye - rigcoat_skin_position(placement, avatar_position);
    return !gl_FrontFacing && (is_flat() || dot(normal, to_eye) < 0.0);
}

// In avatar space, on the side that is seen. It takes derivatives, so call it in uniform control flow.
vec3 seen_normal() {
    // The picture's y runs down, so this faces the eye.
    vec3 across = cross(dFdy(avatar_position), dFdx(avatar_position));
    if (is_flat()) return across / max(length(across), 1e-18);
    return avatar_normal * (seen_from_behind() ? -1.0 : 1.0) / max(length(avatar_normal), 1e-6);
}

vec3 lit(vec3 colour, float gloss) {
    vec3 position = rigcoat_skin_position(placement, avatar_position);
    vec3 normal = rigcoat_skin_normal(placement, seen_normal(), RIGCOAT_NORMAL_RULE_BLENDED);
    vec3 to_eye = normalize(eye - position);
    float key = max(dot(normal, light), 0.0) * unshadowed(position, normal);
    float skyward = 0.5 + 0.5 * rigcoat_to_map_axes(normal, up_axis).z;
    float facing = clamp(dot(normal, to_eye), 0.0, 1.0);
    vec3 ambient = mix(vec3(0.10, 0.09, 0.09), vec3(0.25, 0.29, 0.37), skyward) + 0.16 * facing;
    float shine = pow(max(dot(normal, normalize(light + to_eye)), 0.0), mix(16.0, 140.0, gloss));
    float rim = pow(1.0 - facing, 4.0) * skyward;
    return colour * (ambient + vec3(0.82, 0.76, 0.67) * key) + mix(0.03, 0.3, gloss) * shine * key +
           mix(0.05, 0.14, gloss) * rim * vec3(0.6, 0.75, 1.0);
}

// Water darkens a colour.
vec3 soaked(vec3 colour, float water) {
    return colour * mix(vec3(1.0), vec3(0.3, 0.34, 0.44), water);
}

// The surfaces rained_on and exposure, where this much rain arrives.
vec3 in_rain(float rain) {
    float wet = sqrt(rain);  // a little rain is enough to darken cloth
    bool as_figure = surface == exposure;
    vec3 colour = as_figure ? mix(vec3(0.9, 0.58, 0.24), vec3(0.04, 0.26, 0.9), wet) : soaked(albedo, wet);
    return lit(colour, as_figure ? 0.0 : wet);
}
