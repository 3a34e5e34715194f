// Linear blending from the palettes at bindings 9 and 10. SKIN-1.

// clang-format off
layout(std430, binding = 9) readonly buffer Palettes { rigcoat_matrix_rows palettes[]; };
layout(std430, binding = 10) readonly buffer PreviousPalettes { rigcoat_matrix_rows previous_palettes[]; };
// clang-format on

rigcoat_matrix_rows joint(uint index, bool previous) {
    if (previous) return previous_palettes[index];
    return palettes[index];
}

void add_joint(inout rigcoat_matrix_rows sum, inout vec3 turned, float weight, rigcoat_matrix_rows m,
               uint rule, vec3 normal) {
    sum = rigcoat_add_rows(sum, weight, m);
    if (rule == RIGCOAT_NORMAL_RULE_PER_JOINT) turned += rigcoat_detail_joint_normal(weight, normal, m);
}

// The matrices are several times the traffic of the vertex itself, so slots without weight are not fetched.
rigcoat_matrix_rows blend_joints(vec4 w, uvec4 j, bool previous, uint rule, inout vec3 normal) {
    rigcoat_matrix_rows m = joint(j.x, previous);
    vec3 turned = vec3(0.0, 0.0, 0.0);
    if (rule == RIGCOAT_NORMAL_RULE_PER_JOINT) turned = rigcoat_detail_joint_normal(w.x, normal, m);
    m = rigcoat_scale_rows(w.x, m);
    if (w.y != 0.0) add_joint(m, turned, w.y, joint(j.y, previous), rule, normal);
    if (w.z != 0.0) add_joint(m, turned, w.z, joint(j.z, previous), rule, normal);
    if (w.w != 0.0) add_joint(m, turned, w.w, joint(j.w, previous), rule, normal);
    normal = rule == RIGCOAT_NORMAL_RULE_PER_JOINT ? rigcoat_detail_unit(turned)
                                                   : rigcoat_skin_normal(m, normal, rule);
    return m;
}
