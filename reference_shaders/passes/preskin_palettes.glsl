// Linear blending from the palettes at binding 3. SKIN-1.

// clang-format off
layout(std430, binding = 3) readonly buffer Palettes { rigcoat_matrix_rows palettes[]; };
// clang-format on

void add_joint(inout rigcoat_matrix_rows sum, inout vec3 turned, float weight, rigcoat_matrix_rows m,
               uint rule, vec3 normal) {
    sum = rigcoat_add_rows(sum, weight, m);
    if (rule == RIGCOAT_NORMAL_RULE_PER_JOINT) turned += rigcoat_detail_joint_normal(weight, normal, m);
}

// The matrices are several times the traffic of the vertex itself, so slots without weight are not fetched.
rigcoat_matrix_rows blend_joints(vec4 w, uvec4 j, uint rule, inout vec3 normal) {
    rigcoat_matrix_rows m = palettes[j.x];
    vec3 turned = normal;
    if (rule == RIGCOAT_NORMAL_RULE_PER_JOINT) turned = rigcoat_detail_joint_normal(w.x, normal, m);
    m = rigcoat_scale_rows(w.x, m);
    if (w.y != 0.0) add_joint(m, turned, w.y, palettes[j.y], rule, normal);
    if (w.z != 0.0) add_joint(m, turned, w.z, palettes[j.z], rule, normal);
    if (w.w != 0.0) add_joint(m, turned, w.w, palettes[j.w], rule, normal);
    normal = rule == RIGCOAT_NORMAL_RULE_PER_JOINT ? rigcoat_detail_unit(turned)
                                                   : rigcoat_skin_normal(m, normal, rule);
    return m;
}
