// Both forms of the weld_apply pass.

// clang-format off
layout(std430, binding = 4) buffer PreviousPositions { float previous_positions[]; };
#if WITH_TANGENTS
layout(std430, binding = 5) buffer Tangents { vec4 tangents[]; };
#endif
// clang-format on

layout(push_constant) uniform Constants {
    uint group_count;
    uint mesh_count;
    uint streams;
};

#define WITH_PREVIOUS 1
#define TURNS_TANGENTS true
#include "weld_groups.glsl"

void main() {
    weld_groups(uvec4(0u, group_count, mesh_count, 0u));
}
