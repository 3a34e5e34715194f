// The body of every pre-skin pass from runs: batches in, skinned streams out. SKIN-15, SKIN-16.
//
// The pass that includes this first defines:
//
//     uint load_offset(uint vertex)
//     rigcoat_matrix_rows transform(rest_vertex v, uint first_joint, uint rule, inout vec3 normal)
//                                       which also skins the normal

layout(local_size_x = 128) in;

void fetch_rest(inout fetched_vertex f, uint from, uint wanted) {
    f.normal = vec3(0.0);
    f.position = rest_vec3(rest_word(position_byte, position_stride, from));
    if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u)
        f.normal = rest_vec3(rest_word(normal_byte, normal_stride, from));
    f.offset = load_offset(from);
}

// Skins a batch from its vertex `first`. `places` are its first input, first output, end and first joint.
void skin(uvec4 places, uint first, uint wanted, uint rule) {
    uint i = first + gl_LocalInvocationID.x;
    if (i >= places.z) return;
    fetched_vertex f;
    for (; i < places.z; i += gl_WorkGroupSize.x) {
        uint from = places.x + i;
        fetch_rest(f, from, wanted);
        f.run = run_of(i);
        fetch_weights(f, i);
        vec3 normal = f.normal;
        rest_vertex v = unpack(f, i);

        uint to = places.y + i;
        rigcoat_matrix_rows m = transform(v, palettes_start + places.w, rule, normal);
        vec3 position = rigcoat_skin_position(m, v.position);
        STORE_VEC3(positions, to, position)
        if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u) {
            STORE_VEC3(normals, to, normal)
        }
        if ((wanted & RIGCOAT_PRESKIN_TANGENTS) != 0u)
            tangents[to] = rigcoat_skin_tangent(m, rest_tangent(from));
        if ((wanted & RIGCOAT_PRESKIN_PREVIOUS_POSITIONS) != 0u) {
            m = transform(v, previous_palettes_start + places.w, RIGCOAT_NORMAL_RULE_BLENDED, normal);
            vec3 previous = rigcoat_skin_position(m, v.position);
            STORE_VEC3(previous_positions, to, previous)
        }
    }
}

void main() {
    // With more to write than normals, a workgroup takes half a batch.
    uint halves = streams > RIGCOAT_PRESKIN_NORMALS ? 1u : 0u;
    for (uint item = gl_WorkGroupID.x; item < batch_count << halves; item += gl_NumWorkGroups.x) {
        uint b = item >> halves;
        barrier();
        uint own = gl_LocalInvocationID.x;
        if (own < BATCH_PAIRS) batch[own] = batches[BATCH_PAIRS * b + own];
        barrier();
        uvec4 places = uvec4(batch[0], batch[1]);

        // The usual cases get loops of their own, without branches.
        if (streams == RIGCOAT_PRESKIN_NORMALS && normal_rule == RIGCOAT_NORMAL_RULE_PER_JOINT) {
            skin(places, 0u, RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_PER_JOINT);
        } else if (streams == RIGCOAT_PRESKIN_NORMALS && normal_rule == RIGCOAT_NORMAL_RULE_BLENDED) {
            skin(places, 0u, RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_BLENDED);
        } else {
            uint first = (item & ((1u << halves) - 1u)) * (512u >> halves);
            places.z = min(places.z, first + (512u >> halves));
            skin(places, first, streams, normal_rule);
        }
    }
}
