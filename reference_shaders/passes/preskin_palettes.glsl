// Linear blending from the palettes at bindings 9 and 10. SKIN-1.

// clang-format off
layout(std430, binding = 9) readonly buffer Palettes { rigcoat_matrix_rows palettes[]; };
layout(std430, binding = 10) readonly buffer PreviousPalettes { rigcoat_matrix_rows previous_palettes[]; };
// clang-format on

rigcoat_matrix_rows joint(uint index, bool previous) {
    if (previous) return previous_palettes[index];
    return palettes[index];
}

// The matrices are several times the traffic of the vertex itself, so slots without weight are not fetched.
rigcoat_matrix_rows blend_joints(vec4 w, uvec4 j, bool previous) {
    rigcoat_matrix_rows m = rigcoat_scale_rows(w.x, joint(j.x, previous));
    if (w.y != 0.0) m = rigcoat_add_rows(m, w.y, joint(j.y, previous));
    if (w.z != 0.0) m = rigcoat_add_rows(m, w.z, joint(j.z, previous));
    if (w.w != 0.0) m = rigcoat_add_rows(m, w.w, joint(j.w, previous));
    return m;
}
