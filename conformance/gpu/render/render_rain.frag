#version 450
#extension GL_GOOGLE_include_directive : require
// The surfaces rained_on and exposure.

#include "render_fragment.glsl"

void main() {
    float rain = rigcoat_shelter_exposure(map, slant, rigcoat_to_map_axes(avatar_position, up_axis),
                                          rigcoat_to_map_axes(seen_normal(), up_axis));
    pixel = vec4(in_rain(rain), 1.0);
}
