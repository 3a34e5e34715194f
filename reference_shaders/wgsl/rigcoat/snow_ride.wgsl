// Translated from rigcoat/snow_ride.glsl. Change that, and run scripts/shaders write.
//
// Moves a vertex of the snow mesh to where the body is now. All is in map space. Spec: SNOW-33.
//
// Put these before it, once in each shader: shelter_map.wgsl, shelter_motion.wgsl.

// The element of the texel that gave a built vertex. Its support holds the tag that the vertex follows.
fn rigcoat_snow_vertex_texel(map: rigcoat_shelter_map, position: vec3f) -> u32 {
    let side: u32 = 32u * rigcoat_shelter_texel_width(map);
    let from_centre = vec2i(clamp(position.xy, vec2f(-32.0), vec2f(32.0)) * 262144.0);
    let units = vec2u(max(from_centre + i32((map.size / 2u + 2u) * side), vec2i(0)));
    // A side is 5 times a power of two.
    let halves: vec2u = (units >> vec2u((map.level & 3u) + select(8u, 9u, map.size == 128u))) / 5u;
    // An odd coordinate has strayed over the nearer of its texel's two borders.
    let at: vec2i = vec2i(halves >> vec2u(1u)) - 2 + vec2i(units & vec2u(1u)) * (2 * vec2i(halves & vec2u(1u)) - 1);
    return rigcoat_shelter_texel_index(map, clamp(at, vec2i(0), vec2i(i32(map.size) - 1)));
}

// Moves a built vertex by its tag's motion since the raster.
fn rigcoat_ride_snow_vertex(motion: rigcoat_shelter_motion, position: ptr<function, vec3f>,
                            normal: ptr<function, vec3f>) {
    let u: vec4f = vec4f(motion.forward[0]) * (1.0 / 65536.0);
    let v: vec4f = vec4f(motion.forward[1]) * (1.0 / 65536.0);
    let h: vec4f = vec4f(motion.forward[2]) * (1.0 / 65536.0);
    *position = vec3f(dot(u.xyz, *position) + u.w, dot(v.xyz, *position) + v.w, dot(h.xyz, *position) + h.w);
    // Scaled up, so that a square which the device flushes to zero is too small to matter.
    let lifted: vec3f = *normal * 4096.0;
    let turned =
        vec3f(dot(cross(v.xyz, h.xyz), lifted), dot(cross(h.xyz, u.xyz), lifted), dot(cross(u.xyz, v.xyz), lifted));
    let square: f32 = dot(turned, turned);
    if square >= bitcast<f32>(0x0F800000u) {
        *normal = turned * inverseSqrt(square);  // 4096^2 * 2^-120
    }
}
