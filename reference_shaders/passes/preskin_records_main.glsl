// The body of every pre-skin pass from records: batches in, skinned streams out. SKIN-9, SKIN-10.
//
// The pass that includes this first defines:
//
//     uvec4 load_weights(uint vertex)     whatever a vertex's transform depends on, besides its position
//     rigcoat_matrix_rows transform(uvec4 weights, uint first_joint, vec3 rest, uint rule, inout vec3 normal)
//                                         which also skins the normal

layout(local_size_x = 128) in;

// clang-format off
layout(std430, binding = 0) readonly buffer Batches { skin_batch batches[]; };
// clang-format on

struct rest_vertex {
    uvec4 weights;
    vec3 position;
    vec3 normal;
};

rest_vertex load_rest(uint from, uint wanted) {
    rest_vertex v;
    v.weights = load_weights(from);
    v.position = rest_vec3(rest_word(position_byte, position_stride, from));
    v.normal = vec3(0.0, 0.0, 0.0);
    if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u)
        v.normal = rest_vec3(rest_word(normal_byte, normal_stride, from));
    return v;
}

// With `ahead`, the next vertex is on its way from memory while this one is skinned. On an H100 that pays for
// positions and normals, and costs 5% with more streams.
void skin(skin_batch batch, uint wanted, uint rule, bool ahead) {
    uint i = gl_LocalInvocationID.x;
    if (i >= batch.vertex_count) return;
    rest_vertex next;
    if (ahead) next = load_rest(batch.first_input + i, wanted);
    for (; i < batch.vertex_count; i += gl_WorkGroupSize.x) {
        if (!ahead) next = load_rest(batch.first_input + i, wanted);
        rest_vertex v = next;
        if (ahead && i + gl_WorkGroupSize.x < batch.vertex_count)
            next = load_rest(batch.first_input + i + gl_WorkGroupSize.x, wanted);

        // Asked for now, so that it arrives with the rest.
        vec4 tangent = vec4(0.0);
        if ((wanted & RIGCOAT_PRESKIN_TANGENTS) != 0u) tangent = rest_tangent(batch.first_input + i);
        uint to = batch.first_output + i;
        rigcoat_matrix_rows m =
            transform(v.weights, palettes_start + batch.first_joint, v.position, rule, v.normal);
        vec3 position = rigcoat_skin_position(m, v.position);
        STORE_VEC3(positions, to, position)
        if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u) {
            STORE_VEC3(normals, to, v.normal)
        }
        if ((wanted & RIGCOAT_PRESKIN_TANGENTS) != 0u) tangents[to] = rigcoat_skin_tangent(m, tangent);
        if ((wanted & RIGCOAT_PRESKIN_PREVIOUS_POSITIONS) != 0u) {
            m = transform(v.weights, previous_palettes_start + batch.first_joint, v.position,
                          RIGCOAT_NORMAL_RULE_BLENDED, v.normal);
            vec3 previous = rigcoat_skin_position(m, v.position);
            STORE_VEC3(previous_positions, to, previous)
        }
    }
}

void main() {
    for (uint b = gl_WorkGroupID.x; b < batch_count; b += gl_NumWorkGroups.x) {
        // The usual cases get loops of their own, without branches.
        if (streams == RIGCOAT_PRESKIN_NORMALS && normal_rule == RIGCOAT_NORMAL_RULE_PER_JOINT) {
            skin(batches[b], RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_PER_JOINT, true);
        } else if (streams == RIGCOAT_PRESKIN_NORMALS && normal_rule == RIGCOAT_NORMAL_RULE_BLENDED) {
            skin(batches[b], RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_BLENDED, true);
        } else {
            skin(batches[b], streams, normal_rule, false);
        }
    }
}
