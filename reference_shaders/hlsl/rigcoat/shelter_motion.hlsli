// Translated from rigcoat/shelter_motion.glsl. Change that, and run scripts/shaders write.
//
// How the surfaces with one tag have moved since their map was drawn. Spec: SHELTER-34.
#ifndef RIGCOAT_SHELTER_MOTION_HLSLI
#define RIGCOAT_SHELTER_MOTION_HLSLI

#include "shelter_map.hlsli"

// Affine transforms of map space, row by row, in 65536ths. It has the bytes of the C++ shelter_motion.
struct rigcoat_shelter_motion {
    int4 forward[3];
    int4 back[3];
};

// How far one row moves a point's coordinate. The sum wraps, which cancels its large terms exactly.
int rigcoat_detail_row_shift(int4 row, int3 point_, int own) {
    uint4 terms = uint4(row) * uint4(int4(point_, 8192));
    return int(terms.x + terms.y + terms.z + terms.w - uint(own) * 65536u + 32768u) >> 16;
}

// Moves a point that is in height units. Spec: SHELTER-35.
int3 rigcoat_detail_moved_point(int4 row_u, int4 row_v, int4 row_h, int3 point_) {
    return point_ + int3(rigcoat_detail_row_shift(row_u, point_, point_.x), rigcoat_detail_row_shift(row_v, point_,
                             point_.y), rigcoat_detail_row_shift(row_h, point_, point_.z));
}

#endif
