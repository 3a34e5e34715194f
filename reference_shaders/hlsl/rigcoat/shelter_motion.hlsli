// Translated from shelter_motion.glsl. Change that, and run scripts/hlsl write.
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

#endif
