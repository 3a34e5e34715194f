// Translated from snow_mesh.glsl. Change that, and run scripts/hlsl write.
//
// The vertices and triangles that one texel gives to the snow mesh. Spec: SNOW-24 to SNOW-26.
//
// The including shader defines the two functions declared here.
#ifndef RIGCOAT_SNOW_MESH_HLSLI
#define RIGCOAT_SNOW_MESH_HLSLI

#include "snow_field.hlsli"

// A texel's height | depth << 16.
uint rigcoat_load_snow_layer(uint texel);
// A snowy texel's first vertex << 4 | its rims. Only rigcoat_snow_triangle needs it.
uint rigcoat_load_snow_number(int2 at);

// Directions 0 to 3 are +u, +v, -u and -v.
int2 rigcoat_detail_toward(int direction) {
    return (direction & 1) == 0 ? int2(1 - direction, 0) : int2(0, 2 - direction);
}

uint rigcoat_detail_snow_top_at(rigcoat_shelter_map map, int2 at) {
    if (!rigcoat_is_on_shelter_map(map, at)) return 0u;
    return rigcoat_load_snow_layer(rigcoat_shelter_texel_index(map, at));
}

bool rigcoat_is_snowy(rigcoat_shelter_map map, int2 at) {
    uint top = rigcoat_detail_snow_top_at(map, at);
    return (top & 0xFFFFu) != 0u && top >> 16 > rigcoat_load_snow_rule(RIGCOAT_SNOW_VISIBLE_DEPTH_WORD);
}

// A bit for each direction in which a snowy texel has a rim vertex.
uint rigcoat_snow_rims(rigcoat_shelter_map map, int2 at) {
    uint height = rigcoat_detail_snow_top_at(map, at) & 0xFFFFu;
    uint rims = 0u;
    for (int d = 0; d < 4; ++d) {
        int2 other = at + rigcoat_detail_toward(d);
        uint other_height = rigcoat_detail_snow_top_at(map, other) & 0xFFFFu;
        if (!rigcoat_is_snowy(map, other) ||
            !rigcoat_snow_heights_match(height, other_height, rigcoat_detail_snow_reach(map)))
            rims |= 1u << d;
    }
    return rims;
}

// How many triangles a snowy texel gives: its odd corners give none where they are closed squares.
uint rigcoat_snow_triangle_count(rigcoat_shelter_map map, int2 at, uint rims) {
    uint count = 4u;
    if ((rims & 6u) == 0u && (rigcoat_snow_rims(map, at + int2(-1, 1)) & 9u) == 0u &&
        rigcoat_is_snowy(map, at + int2(-1, 1)))
        --count;
    if ((rims & 9u) == 0u && (rigcoat_snow_rims(map, at + int2(1, -1)) & 6u) == 0u &&
        rigcoat_is_snowy(map, at + int2(1, -1)))
        --count;
    return count;
}

// The rim vertex in a direction, or the centre for -1, in avatar space.
void rigcoat_snow_vertex(rigcoat_shelter_map map, int2 at, uint rims, int direction, uint up,
                         out float3 position, out float3 normal) {
    uint own = rigcoat_detail_snow_top_at(map, at);
    uint height = own & 0xFFFFu;
    int top = int(32u * height + (own >> 16));
    int half_run = 16 * int(rigcoat_shelter_texel_width(map));
    int4 level = (int4)0;
    int4 run = (int4)0;
    for (int d = 0; d < 4; ++d) {
        uint other = rigcoat_detail_snow_top_at(map, at + rigcoat_detail_toward(d));
        uint other_height = other & 0xFFFFu;
        bool rim = (rims >> d & 1u) != 0u;
        bool linked = rigcoat_snow_heights_match(height, other_height, rigcoat_detail_snow_reach(map));
        level[d] =
            int(rim ? 16u * (height + (linked ? other_height : height)) : 32u * other_height + (other >> 16));
        run[d] = rim ? half_run : 2 * half_run;
    }
    float2 tilt = (float2)(level.zw - level.xy) / (float2)(run.xy + run.zw);
    int3 p = int3((2 * at + 1 - int(map.size)) * half_run, top);
    if (direction >= 0) {
        int2 way = rigcoat_detail_toward(direction);
        float outward = float((way.x + way.y) * (top - level[direction])) / float(half_run);
        tilt = way.x != 0 ? float2(outward, tilt.y) : float2(tilt.x, outward);
        p = int3(p.xy + way * half_run, level[direction]);
    }
    p.z -= 262144;
    // Negated as integers, so that no coordinate is -0.
    position = (float3)(up == 0u ? int3(p.x, p.z, -p.y) : p) * RIGCOAT_SHELTER_DEPTH_UNIT;
    normal = rigcoat_from_map_axes(float3(tilt, 1.0f) * rsqrt(dot(tilt, tilt) + 1.0f), up);
}

// The vertex that comes after a texel's centre in a direction: its rim, or the next centre.
uint rigcoat_detail_vertex_toward(int2 at, int direction) {
    uint number = rigcoat_load_snow_number(at);
    if ((number >> direction & 1u) == 0u)
        return rigcoat_load_snow_number(at + rigcoat_detail_toward(direction)) >> 4;
    return (number >> 4) + uint(asint(countbits(number & ((2u << direction) - 1u))));
}

// The triangle, if any, of a snowy texel's corner between a direction and the next one.
bool rigcoat_snow_triangle(int2 at, int direction, out uint3 corners) {
    int2 start = at;
    int back = (direction + 1) & 3;
    int steps = 0;
    for (; steps < 4 && (rigcoat_load_snow_number(start) >> back & 1u) == 0u; ++steps) {
        start += rigcoat_detail_toward(back);
        back = (back + 3) & 3;
    }
    corners = uint3(rigcoat_detail_vertex_toward(start, back), rigcoat_load_snow_number(at) >> 4,
                    rigcoat_detail_vertex_toward(at, direction));
    return steps < 4 || (direction & 1) == 0;
}

#endif
