#version 450
#extension GL_GOOGLE_include_directive : require
// Linear skinning for a whole crowd, from runs. SKIN-15, SKIN-16.

#include "preskin_runs_streams.glsl"

// clang-format off
layout(std430, binding = 3) readonly buffer Palettes { rigcoat_matrix_rows palettes[]; };
// clang-format on

uint load_offset(uint vertex) {
    return 0u;
}

void add_joint(inout rigcoat_matrix_rows m, inout vec3 turned, float weight, uint joint, uint rule,
               vec3 normal) {
    rigcoat_matrix_rows rows = palettes[joint];
    m = rigcoat_add_rows(m, weight, rows);
    if (rule == RIGCOAT_NORMAL_RULE_PER_JOINT) turned = rigcoat_add_normal(turned, weight, normal, rows);
}

#define ADD_SLOT(slot) \
    add_joint(m, turned, rigcoat_detail_slot_weight(slot), first_joint + (slot & 0xFFFFu), rule, normal)

rigcoat_matrix_rows transform(rest_vertex v, uint first_joint, uint rule, inout vec3 normal) {
    rigcoat_matrix_rows m = rigcoat_zero_rows();
    // The other rules ignore this, but FXC would warn of scaling a zero to unit length.
    vec3 turned = rule == RIGCOAT_NORMAL_RULE_PER_JOINT ? vec3(0.0) : normal;
    if (v.wide) {
        rigcoat_run_vertex slots = all_slots(run_of(v.number), v.number);
        uint joint;
        float weight;
        while (rigcoat_next_influence(slots, joint, weight))
            add_joint(m, turned, weight, first_joint + joint, rule, normal);
    } else {
        ADD_SLOT(v.slots.x);
        if (v.slots.y > 0xFFFFu) ADD_SLOT(v.slots.y);
        if (v.slots.z > 0xFFFFu) ADD_SLOT(v.slots.z);
        if (v.slots.w > 0xFFFFu) ADD_SLOT(v.slots.w);
    }
    normal = rule == RIGCOAT_NORMAL_RULE_PER_JOINT ? rigcoat_finish_normal(turned)
                                                   : rigcoat_skin_normal(m, normal, rule);
    return m;
}

#include "preskin_runs_main.glsl"
