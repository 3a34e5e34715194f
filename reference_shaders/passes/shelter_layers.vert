#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_shader_viewport_layer_array : require
// The hardware path: a depth-only draw into one layer a map. The instance is the draw. Spec: SHELTER-17.

#include "rigcoat/shelter_raster.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Draws { rigcoat_shelter_draw draws[]; };
layout(std430, binding = 1) readonly buffer Positions { float positions[]; };
// clang-format on

void main() {
    rigcoat_shelter_draw draw = draws[gl_InstanceIndex];
    int at = 3 * gl_VertexIndex;
    ivec4 corner =
        rigcoat_snap_shelter_vertex(draw, vec3(positions[at], positions[at + 1], positions[at + 2]));

    // Snapping to the 4 subpixel bits that every device has leaves the device nothing to round. The viewport
    // is 4096 texels wide and centred on the map's corner, so the clipper rarely makes new vertices either.
    // An unusable corner is all zeros, which leaves its triangles no area.
    vec2 sixteenths = vec2((corner.xy + 2) >> 2);
    gl_Position = vec4(sixteenths * (1.0 / 32768.0), float(corner.z) * (1.0 / 1048576.0), float(corner.w));
    gl_Layer = int(draw.map);
}
