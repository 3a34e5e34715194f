// Moves a vertex of the snow mesh to where the body is now. All is in map space. Spec: SNOW-33.
#ifndef RIGCOAT_SNOW_RIDE_GLSL
#define RIGCOAT_SNOW_RIDE_GLSL

#include "shelter_motion.glsl"

// The element of the texel that gave a built vertex. Its support holds the tag that the vertex follows.
uint rigcoat_snow_vertex_texel(rigcoat_shelter_map map, vec3 position) {
    uint side = 32u * rigcoat_shelter_texel_width(map);
    ivec2 from_centre = ivec2(clamp(position.xy, -32.0, 32.0) * 262144.0);
    uvec2 units = uvec2(max(from_centre + int((map.size / 2u + 2u) * side), 0));
    // A side is 5 times a power of two.
    uvec2 halves = (units >> ((map.level & 3u) + (map.size == 128u ? 9u : 8u))) / 5u;
    // An odd coordinate has strayed over the nearer of its texel's two borders.
    ivec2 at = ivec2(halves >> 1) - 2 + ivec2(units & 1u) * (2 * ivec2(halves & 1u) - 1);
    return rigcoat_shelter_texel_index(map, clamp(at, 0, int(map.size) - 1));
}

// Moves a built vertex by its tag's motion since the raster.
void rigcoat_ride_snow_vertex(rigcoat_shelter_motion motion, inout vec3 position, inout vec3 normal) {
    vec4 u = vec4(motion.forward[0]) * (1.0 / 65536.0);
    vec4 v = vec4(motion.forward[1]) * (1.0 / 65536.0);
    vec4 h = vec4(motion.forward[2]) * (1.0 / 65536.0);
    position = vec3(dot(u.xyz, position) + u.w, dot(v.xyz, position) + v.w, dot(h.xyz, position) + h.w);
    // Scaled up, so that a square which the device flushes to zero is too small to matter.
    vec3 lifted = normal * 4096.0;
    vec3 turned = vec3(dot(cross(v.xyz, h.xyz), lifted), dot(cross(h.xyz, u.xyz), lifted),
                       dot(cross(u.xyz, v.xyz), lifted));
    float square = dot(turned, turned);
    if (square >= uintBitsToFloat(0x0F800000u)) normal = turned * inversesqrt(square);  // 4096^2 * 2^-120
}

#endif
