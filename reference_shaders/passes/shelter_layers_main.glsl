// shelter_layers, but for the width of its indices, which `index_at` reads.
#include "shelter_triangle.glsl"

// clang-format off
layout(std430, binding = 0) readonly buffer Draws { shelter_draw draws[]; };
layout(std430, binding = 1) readonly buffer Positions { float positions[]; };
layout(std430, binding = 2) readonly buffer Indices { uint indices[]; };
// clang-format on

uint index_at(uint place);

// The corner that comes `turns` after this invocation's in its triangle.
ivec4 corner_after(shelter_draw draw, uint turns) {
    uint own = uint(gl_VertexIndex);
    uint at = 3u * (draw.first_vertex + index_at(draw.first_index + own / 3u * 3u + (own + turns) % 3u));
    return snap_vertex(draw, vec3(positions[at], positions[at + 1u], positions[at + 2u]));
}

void main() {
    shelter_draw draw = draws[gl_InstanceIndex];
    ivec4 corner = corner_after(draw, 0u);

    // Snapping to the 4 subpixel bits that every device has leaves the device nothing to round. The viewport
    // is 4096 texels wide and centred on the map's corner, so the clipper rarely makes new vertices either.
    vec2 sixteenths = vec2((corner.xy + 2) >> 2);
    gl_Position = vec4(sixteenths * (1.0 / 32768.0), float(corner.z) * (1.0 / 1048576.0), 1.0);
    gl_Layer = int(draw.map);

    // Vulkan gives one vertex no way to discard its triangles, so the draw is not indexed, and all three
    // corners leave the view volume together.
    if ((corner.w & corner_after(draw, 1u).w & corner_after(draw, 2u).w) == 0)
        gl_Position = vec4(2.0, 2.0, 0.0, 1.0);
}
