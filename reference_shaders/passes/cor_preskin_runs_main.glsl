// The body of both passes that skin about centres from runs, which first name their form of bone. COR-29.

#include "../rigcoat/cor.glsl"
#include "preskin_runs_streams.glsl"

// clang-format off
layout(std430, binding = 3) readonly buffer Bones { BONE bones[]; };
// clang-format on

uint load_offset(uint vertex) {
    return rest_words[rest_word(offset_byte, offset_stride, vertex)];
}

rigcoat_cor_sum led_by(uint joint) {
    return rigcoat_detail_empty_sum(bones[joint].rotation, bones[joint].P22);
}

rigcoat_cor_sum add_slot(rigcoat_cor_sum sum, uint slot, vec3 centre, uint first_joint) {
    if (slot <= 0xFFFFu) return sum;
    return ADD(sum, rigcoat_detail_slot_weight(slot), centre, bones[first_joint + (slot & 0xFFFFu)]);
}

rigcoat_matrix_rows transform(rest_vertex v, run_batch batch, uint i, uint first_joint, uint rule,
                              inout vec3 normal) {
    vec3 centre = v.position + rigcoat_decode_cor_offset(v.offset);
    uint joint;
    float weight;
    rigcoat_cor_sum sum;
    if (is_wide(v.slots)) {
        rigcoat_run_vertex slots = batch_vertex(batch, i);
        sum = led_by(first_joint + rigcoat_heaviest_joint(slots));
        while (rigcoat_next_influence(slots, joint, weight))
            sum = ADD(sum, weight, centre, bones[first_joint + joint]);
    } else {
        uint leader = rigcoat_detail_heavier_slot(rigcoat_detail_heavier_slot(v.slots.x, v.slots.y),
                                                  rigcoat_detail_heavier_slot(v.slots.z, v.slots.w));
        sum = START(rigcoat_detail_slot_weight(leader), centre, bones[first_joint + (leader & 0xFFFFu)]);
        bool a = v.slots.x == leader, b = a || v.slots.y == leader, c = b || v.slots.z == leader;
        sum = add_slot(sum, a ? v.slots.y : v.slots.x, centre, first_joint);
        sum = add_slot(sum, b ? v.slots.z : v.slots.y, centre, first_joint);
        sum = add_slot(sum, c ? v.slots.w : v.slots.z, centre, first_joint);
    }
    rigcoat_matrix_rows m = FINISH(sum, centre);
    if (rigcoat_cor_stays_linear(sum)) {
        rigcoat_run_vertex again = batch_vertex(batch, i);
        m = rigcoat_zero_rows();
        while (rigcoat_next_influence(again, joint, weight))
            m = rigcoat_add_rows(m, weight, MATRIX(bones[first_joint + joint]));
    }
    normal = rigcoat_skin_normal(m, normal, rule);
    return m;
}

#include "preskin_runs_main.glsl"
