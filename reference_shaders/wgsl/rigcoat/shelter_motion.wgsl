// Translated from rigcoat/shelter_motion.glsl. Change that, and run scripts/shaders write.
//
// How the surfaces with one tag have moved since their map was drawn. Spec: SHELTER-34.
//
// Put these before it, once in each shader: shelter_map.wgsl.

// Affine transforms of map space, row by row, in 65536ths. It has the bytes of the C++ shelter_motion.
struct rigcoat_shelter_motion {
    forward: array<vec4i, 3>,
    back: array<vec4i, 3>,
}

// How far one row moves a point's coordinate. The sum wraps, which cancels its large terms exactly.
fn rigcoat_detail_row_shift(row: vec4i, point: vec3i, own: i32) -> i32 {
    let terms: vec4u = vec4u(row) * vec4u(vec4i(point, 8192));
    return i32(terms.x + terms.y + terms.z + terms.w - u32(own) * 65536u + 32768u) >> 16;
}

// Moves a point that is in height units. Spec: SHELTER-35.
fn rigcoat_detail_moved_point(row_u: vec4i, row_v: vec4i, row_h: vec4i, point: vec3i) -> vec3i {
    return point + vec3i(rigcoat_detail_row_shift(row_u, point, point.x), rigcoat_detail_row_shift(row_v, point,
                             point.y), rigcoat_detail_row_shift(row_h, point, point.z));
}
