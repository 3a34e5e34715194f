// What every pre-skin pass names alike, whether it reads records or runs. SKIN-10.
#ifndef RIGCOAT_PRESKIN_COMMON_GLSL
#define RIGCOAT_PRESKIN_COMMON_GLSL

// The streams to write besides positions.
#define RIGCOAT_PRESKIN_NORMALS 1u
#define RIGCOAT_PRESKIN_TANGENTS 2u
#define RIGCOAT_PRESKIN_PREVIOUS_POSITIONS 4u

// The third normal rule, which needs the joints and so is not one of rigcoat_skin_normal's. SKIN-11.
#define RIGCOAT_NORMAL_RULE_PER_JOINT 2u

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
