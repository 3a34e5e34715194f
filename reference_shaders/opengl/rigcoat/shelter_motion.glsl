// Translated from rigcoat/shelter_motion.glsl. Change that, and run scripts/shaders write.
//
// How the surfaces with one tag have moved since their map was drawn. Spec: SHELTER-34.
//
// Put these before it, once in each shader: shelter_map.glsl.
#ifndef RIGCOAT_SHELTER_MOTION_GLSL
#define RIGCOAT_SHELTER_MOTION_GLSL

// Affine transforms of map space, row by row, in 65536ths. It has the bytes of the C++ shelter_motion.
struct rigcoat_shelter_motion {
    ivec4 forward[3];
    ivec4 back[3];
};

// How far one row moves a point's coordinate. The sum wraps, which cancels its large terms exactly.
int rigcoat_detail_row_shift(ivec4 row, ivec3 point, int own) {
    uvec4 terms = uvec4(row) * uvec4(ivec4(point, 8192));
    return int(terms.x + terms.y + terms.z + terms.w - uint(own) * 65536u + 32768u) >> 16;
}

// Moves a point that is in height units. Spec: SHELTER-35.
ivec3 rigcoat_detail_moved_point(ivec4 row_u, ivec4 row_v, ivec4 row_h, ivec3 point) {
    return point + ivec3(rigcoat_detail_row_shift(row_u, point, point.x), rigcoat_detail_row_shift(row_v, point,
                             point.y), rigcoat_detail_row_shift(row_h, point, point.z));
}

#endif
