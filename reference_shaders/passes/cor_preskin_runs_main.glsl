// The body of both passes that skin about centres from runs, which first name their form of bone. COR-29.

#include "../rigcoat/cor.glsl"
#include "preskin_runs_streams.glsl"

// clang-format off
layout(std430, binding = 3) readonly buffer Bones { BONE bones[]; };
// clang-format on

uint load_offset(uint vertex) {
    return rest_words[rest_word(offset_byte, offset_stride, vertex)];
}

rigcoat_cor_sum add_slot(rigcoat_cor_sum sum, uint slot, vec3 centre, uint first_joint) {
    if (slot > 0xFFFFu)
        sum = ADD(sum, rigcoat_detail_slot_weight(slot), centre, bones[first_joint + (slot & 0xFFFFu)]);
    return sum;
}

// This fetches the bones again, in a loop that cannot be unrolled, which spares every other vertex's
// registers.
rigcoat_matrix_rows blend_matrices(rest_vertex v, uint first_joint) {
    rigcoat_matrix_rows m = rigcoat_zero_rows();
    rigcoat_run_vertex slots = all_slots(run_of(v.number), v.number);
    for (uint left = RIGCOAT_DETAIL_WEIGHT_TOTAL; left != 0u; v.slots = v.slots.yzww) {
        uint slot = v.slots.x;
        if (v.wide) slot = rigcoat_detail_take_slot(slots);
        m = rigcoat_add_rows(m, rigcoat_detail_slot_weight(slot),
                             MATRIX(bones[first_joint + (slot & 0xFFFFu)]));
        left -= slot >> 16;
    }
    return m;
}

rigcoat_matrix_rows transform(rest_vertex v, uint first_joint, uint rule, inout vec3 normal) {
    vec3 centre = v.position + rigcoat_decode_cor_offset(v.offset);
    rigcoat_cor_sum sum;
    if (v.wide) {
        rigcoat_run_vertex slots = all_slots(run_of(v.number), v.number);
        uint leader = first_joint + rigcoat_heaviest_joint(slots);
        sum = START(0.0, centre, bones[leader]);
        uint joint;
        float weight;
        while (rigcoat_next_influence(slots, joint, weight))
            sum = ADD(sum, weight, centre, bones[first_joint + joint]);
    } else {
        // The leader, and then the other three in their order.
        uint leader = rigcoat_detail_heavier_slot(rigcoat_detail_heavier_slot(v.slots.x, v.slots.y),
                                                  rigcoat_detail_heavier_slot(v.slots.z, v.slots.w));
        sum = START(rigcoat_detail_slot_weight(leader), centre, bones[first_joint + (leader & 0xFFFFu)]);
        bool a = v.slots.x == leader;
        bool b = a || v.slots.y == leader;
        bool c = b || v.slots.z == leader;
        sum = add_slot(sum, a ? v.slots.y : v.slots.x, centre, first_joint);
        sum = add_slot(sum, b ? v.slots.z : v.slots.y, centre, first_joint);
        sum = add_slot(sum, c ? v.slots.w : v.slots.z, centre, first_joint);
    }
    rigcoat_matrix_rows m = FINISH(sum, centre);
    if (rigcoat_cor_stays_linear(sum)) m = blend_matrices(v, first_joint);
    normal = rigcoat_skin_normal(m, normal, rule);
    return m;
}

#include "preskin_runs_main.glsl"
