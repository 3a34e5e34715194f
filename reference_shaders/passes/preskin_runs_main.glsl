// The body of every pre-skin pass from runs: batches in, skinned streams out. SKIN-15, SKIN-16.
//
// The pass that includes this first defines:
//
//     uint load_offset(uint vertex)
//     rigcoat_matrix_rows transform(rest_vertex v, run_batch batch, uint i, uint first_joint, uint rule,
//                                   inout vec3 normal)     for vertex i of the batch, and its normal

layout(local_size_x = 128) in;

rest_vertex load_rest(run_batch batch, uint i) {
    rest_vertex v;
    v.position = rest_vec3(rest_word(position_byte, position_stride, batch.first_input + i));
    v.offset = load_offset(batch.first_input + i);
    rigcoat_run_vertex slots = batch_vertex(batch, i);
    v.slots.x = rigcoat_detail_take_slot(slots);
    v.slots.y = rigcoat_detail_take_slot(slots);
    v.slots.z = rigcoat_detail_take_slot(slots);
    v.slots.w = rigcoat_detail_take_slot(slots);
    return v;
}

void skin(run_batch batch, uint wanted, uint rule) {
    for (uint i = gl_LocalInvocationID.x; i < batch.vertex_count; i += gl_WorkGroupSize.x) {
        vec3 normal = vec3(0.0);
        if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u)
            normal = rest_vec3(rest_word(normal_byte, normal_stride, batch.first_input + i));
        rest_vertex v = load_rest(batch, i);

        uint to = batch.first_output + i;
        rigcoat_matrix_rows m = transform(v, batch, i, palettes_start + batch.first_joint, rule, normal);
        vec3 position = rigcoat_skin_position(m, v.position);
        STORE_VEC3(positions, to, position)
        if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u) {
            STORE_VEC3(normals, to, normal)
        }
        if ((wanted & RIGCOAT_PRESKIN_TANGENTS) != 0u) {
            uint at = rest_word(tangent_byte, tangent_stride, batch.first_input + i);
            tangents[to] = rigcoat_skin_tangent(m, vec4(rest_vec3(at), uintBitsToFloat(rest_words[at + 3u])));
        }
        if ((wanted & RIGCOAT_PRESKIN_PREVIOUS_POSITIONS) != 0u) {
            m = transform(v, batch, i, previous_palettes_start + batch.first_joint,
                          RIGCOAT_NORMAL_RULE_BLENDED, normal);
            vec3 previous = rigcoat_skin_position(m, v.position);
            STORE_VEC3(previous_positions, to, previous)
        }
    }
}

void main() {
    for (uint b = gl_WorkGroupID.x; b < batch_count; b += gl_NumWorkGroups.x) {
        // The usual cases get loops of their own, without branches.
        if (streams == RIGCOAT_PRESKIN_NORMALS && normal_rule == RIGCOAT_NORMAL_RULE_PER_JOINT) {
            skin(batches[b], RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_PER_JOINT);
        } else if (streams == RIGCOAT_PRESKIN_NORMALS && normal_rule == RIGCOAT_NORMAL_RULE_BLENDED) {
            skin(batches[b], RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_BLENDED);
        } else {
            skin(batches[b], streams, normal_rule);
        }
    }
}
