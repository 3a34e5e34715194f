// How a crowd's vertices are laid out, for every pass that skins them. SKIN-9.
#ifndef RIGCOAT_PRESKIN_COMMON_GLSL
#define RIGCOAT_PRESKIN_COMMON_GLSL

#include "../rigcoat/skin.glsl"

struct skin_batch {
    uint first_input;
    uint first_output;
    uint vertex_count;
    uint first_joint;
};

// A vec3 without padding. With three indices into an array of floats, each would need its own address.
struct packed_vec3 {
    float x;
    float y;
    float z;
};

// clang-format off
#define LOAD_VEC3(from, i) vec3(from[i].x, from[i].y, from[i].z)
#define STORE_VEC3(to, i, v) { to[i].x = v.x; to[i].y = v.y; to[i].z = v.z; }
// clang-format on

#endif
