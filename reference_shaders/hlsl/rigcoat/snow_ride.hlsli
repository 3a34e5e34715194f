// Translated from rigcoat/snow_ride.glsl. Change that, and run scripts/shaders write.
//
// Moves a vertex of the snow mesh to where the body is now. All is in map space. Spec: SNOW-33.
#ifndef RIGCOAT_SNOW_RIDE_HLSLI
#define RIGCOAT_SNOW_RIDE_HLSLI

#include "shelter_motion.hlsli"

// The element of the texel that gave a built vertex. Its support holds the tag that the vertex follows.
uint rigcoat_snow_vertex_texel(rigcoat_shelter_map map, float3 position) {
    uint side = 32u * rigcoat_shelter_texel_width(map);
    int2 from_centre = int2(clamp(position.xy, -32.0f, 32.0f) * 262144.0f);
    uint2 units = uint2(max(from_centre + int((map.size / 2u + 2u) * side), 0));
    // A side is 5 times a power of two.
    uint2 halves = (units >> ((map.level & 3u) + (map.size == 128u ? 9u : 8u))) / 5u;
    // An odd coordinate has strayed over the nearer of its texel's two borders.
    int2 at = int2(halves >> 1) - 2 + int2(units & 1u) * (2 * int2(halves & 1u) - 1);
    return rigcoat_shelter_texel_index(map, clamp(at, 0, int(map.size) - 1));
}

// Moves a built vertex by its tag's motion since the raster.
void rigcoat_ride_snow_vertex(rigcoat_shelter_motion motion, inout float3 position, inout float3 normal) {
    float4 u = float4(motion.forward[0]) * (1.0f / 65536.0f);
    float4 v = float4(motion.forward[1]) * (1.0f / 65536.0f);
    float4 h = float4(motion.forward[2]) * (1.0f / 65536.0f);
    position = float3(dot(u.xyz, position) + u.w, dot(v.xyz, position) + v.w, dot(h.xyz, position) + h.w);
    // Scaled up, so that a square which the device flushes to zero is too small to matter.
    float3 lifted = normal * 4096.0f;
    float3 turned =
        float3(dot(cross(v.xyz, h.xyz), lifted), dot(cross(h.xyz, u.xyz), lifted), dot(cross(u.xyz, v.xyz), lifted));
    float square = dot(turned, turned);
    if (square >= asfloat(0x0F800000u)) {
        normal = turned * rsqrt(square);  // 4096^2 * 2^-120
    }
}

#endif
