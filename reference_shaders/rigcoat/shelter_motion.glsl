// How the surfaces with one tag have moved since their map was drawn. Spec: SHELTER-34.
#ifndef RIGCOAT_SHELTER_MOTION_GLSL
#define RIGCOAT_SHELTER_MOTION_GLSL

#include "shelter_map.glsl"

// Affine transforms of map space, row by row, in 65536ths. It has the bytes of the C++ shelter_motion.
struct rigcoat_shelter_motion {
    ivec4 forward[3];
    ivec4 back[3];
};

#endif
