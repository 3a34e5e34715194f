#version 430
// Translated from passes/weights_encode.comp. Change that, and run scripts/shaders write.
//
// Packs a mesh's weights. Neighbouring records share a word, so each invocation owns two vertices.
// WEIGHTS-14.

#define RIGCOAT_DETAIL_WEIGHT_TOTAL 65535u

// What an encoder mended. WEIGHTS-9.
#define RIGCOAT_DETAIL_REPAIR_INVALID 1u
#define RIGCOAT_DETAIL_REPAIR_DUPLICATE 2u
#define RIGCOAT_DETAIL_REPAIR_EXCESS 4u
#define RIGCOAT_DETAIL_REPAIR_UNWEIGHTED 8u

layout(local_size_x = 64, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Joints { uint joints[]; };
layout(std430, binding = 1) readonly buffer Values { uint values[]; };
layout(std430, binding = 2) readonly buffer Skeleton { uint skeleton[]; };
layout(std430, binding = 3) buffer Weights { uint weight_words[]; };
layout(std430, binding = 4) buffer Repairs { uint repair_counts[]; };

layout(std140, binding = 0) uniform Constants {
    uint vertex_count;
    uint per_vertex;
    uint values_are_floats;
    uint skeleton_size;
};

// The record from vertex attributes: R8G8B8A8_UINT joints, and q0, q1 and q2 from any 16-bit UINT formats.
uvec3 rigcoat_weights_from_attributes(uvec4 joints, uvec3 q) {
    return uvec3(joints.x | (joints.y << 8) | (joints.z << 16) | (joints.w << 24), q.x | (q.y << 16), q.z);
}

// What names a joint and settles its ties. With no skeleton map, pass the palette index twice. WEIGHTS-6.
uint rigcoat_detail_weight_key(uint palette_index, uint skeleton_joint) {
    return (skeleton_joint << 8) | (palette_index & 0xFFu);
}

uint rigcoat_detail_weight_exponent(uint bits) {
    return bits < 0x7F800000u ? bits >> 23 : 0u;
}

// Replaces the bits of `count` float weights by their masses. Unorm weights are masses already. WEIGHTS-4.
void rigcoat_detail_float_masses(inout uint values[16], uint count, inout uint repairs) {
    uint largest = 0u;
    for (uint n = 0u; n < count; ++n) {
        if (values[n] >= 0x7F800000u && values[n] != 0x80000000u) repairs |= RIGCOAT_DETAIL_REPAIR_INVALID;
        largest = max(largest, rigcoat_detail_weight_exponent(values[n]));
    }
    for (uint k = 0u; k < count; ++k) {
        uint exponent = rigcoat_detail_weight_exponent(values[k]);
        uint significand = (values[k] & 0x7FFFFFu) | 0x800000u;
        values[k] = exponent == 0u ? 0u : significand >> min(largest - exponent, 31u);
    }
}

// Whether (amount, key) a comes before b: the greater amount, then the lower key.
bool rigcoat_detail_outranks(uvec2 a, uvec2 b) {
    return a.x > b.x || (a.x == b.x && a.y < b.y);
}

// Puts a candidate among the four greatest amounts, which are in descending order.
void rigcoat_detail_keep_greatest(inout uvec4 amounts, inout uvec4 keys, uvec2 candidate) {
    for (int i = 0; i < 4; ++i) {
        uvec2 held = uvec2(amounts[i], keys[i]);
        if (rigcoat_detail_outranks(candidate, held)) {
            amounts[i] = candidate.x;
            keys[i] = candidate.y;
            candidate = held;
        }
    }
}

// The quotient and remainder of 65535 mass / total, for mass <= total < 2^31, by long division.
uvec2 rigcoat_detail_weight_share(uint mass, uint total) {
    uint quotient = 0u;
    uint remainder = mass;
    for (int bit = 0; bit < 16; ++bit) {
        remainder <<= 1;
        quotient <<= 1;
        if (remainder >= total) {
            remainder -= total;
            quotient += 1u;
        }
    }
    // That divided 65536 mass, which is one mass too many.
    return remainder >= mass ? uvec2(quotient, remainder - mass) : uvec2(quotient - 1u, remainder + total - mass);
}

// The record for `count` masses of at most 2^24 each. WEIGHTS-6 to WEIGHTS-8.
uvec3 rigcoat_detail_encode_weights(uint keys[16], uint masses[16], uint count, inout uint repairs) {
    uvec4 kept = uvec4(0u, 0u, 0u, 0u);
    uvec4 kept_keys = kept;
    uint joints = 0u;
    for (uint n = 0u; n < count; ++n) {
        if (masses[n] == 0u) continue;
        for (uint later = n + 1u; later < count; ++later) {
            if (keys[later] != keys[n] || masses[later] == 0u) continue;
            masses[n] += masses[later];
            masses[later] = 0u;
            repairs |= RIGCOAT_DETAIL_REPAIR_DUPLICATE;
        }
        rigcoat_detail_keep_greatest(kept, kept_keys, uvec2(masses[n], keys[n]));
        ++joints;
    }
    if (joints > 4u) repairs |= RIGCOAT_DETAIL_REPAIR_EXCESS;
    if (joints == 0u) {
        repairs |= RIGCOAT_DETAIL_REPAIR_UNWEIGHTED;
        return uvec3(0u, RIGCOAT_DETAIL_WEIGHT_TOTAL, 0u);
    }

    uint total = kept.x + kept.y + kept.z + kept.w;
    uvec4 shares = kept;
    uvec4 remainders = kept;
    for (int i = 0; i < 4; ++i) {
        uvec2 share = rigcoat_detail_weight_share(kept[i], total);
        shares[i] = share.x;
        remainders[i] = share.y;
    }
    uint left = RIGCOAT_DETAIL_WEIGHT_TOTAL - (shares.x + shares.y + shares.z + shares.w);
    uvec4 q = uvec4(0u, 0u, 0u, 0u);
    uvec4 sorted_keys = q;
    for (int slot = 0; slot < 4; ++slot) {
        uvec2 own = uvec2(remainders[slot], kept_keys[slot]);
        uint ahead = 0u;
        for (int k = 0; k < 4; ++k) ahead += rigcoat_detail_outranks(uvec2(remainders[k], kept_keys[k]), own) ? 1u : 0u;
        rigcoat_detail_keep_greatest(q, sorted_keys, uvec2(shares[slot] + (ahead < left ? 1u : 0u), own.y));
    }
    for (int unused = 1; unused < 4; ++unused) {
        if (q[unused] == 0u) sorted_keys[unused] = sorted_keys.x;
    }
    return rigcoat_weights_from_attributes(sorted_keys & 0xFFu, q.xyz);
}

// The five words of a packed stream that hold an even vertex's record and the next one's. WEIGHTS-14.
void rigcoat_detail_weights_to_words(uvec3 even, uvec3 odd, out uint words[5]) {
    words[0] = even.x;
    words[1] = even.y;
    words[2] = (even.z & 0xFFFFu) | (odd.x << 16);
    words[3] = (odd.x >> 16) | (odd.y << 16);
    words[4] = (odd.y >> 16) | (odd.z << 16);
}

uvec3 encode(uint vertex) {
    uint keys[16];
    uint masses[16];
    for (uint n = 0u; n < per_vertex; ++n) {
        uint joint = joints[vertex * per_vertex + n];
        uint skeleton_joint = joint;
        if (joint < skeleton_size) skeleton_joint = skeleton[joint];
        keys[n] = rigcoat_detail_weight_key(joint, skeleton_joint);
        masses[n] = values[vertex * per_vertex + n];
    }
    uint repairs = 0u;
    if (values_are_floats != 0u) rigcoat_detail_float_masses(masses, per_vertex, repairs);
    // A pass cannot fail, so it drops and counts what the C++ refuses.
    uint limit = skeleton_size == 0u ? 256u : min(skeleton_size, 256u);
    for (uint k = 0u; k < per_vertex; ++k) {
        if (masses[k] == 0u || joints[vertex * per_vertex + k] < limit) continue;
        masses[k] = 0u;
        repairs |= RIGCOAT_DETAIL_REPAIR_INVALID;
    }
    uvec3 record = rigcoat_detail_encode_weights(keys, masses, per_vertex, repairs);

    if (repairs != 0u) atomicAdd(repair_counts[0], 1u);
    for (uint kind = 0u; kind < 4u; ++kind) {
        if ((repairs & (1u << kind)) != 0u) atomicAdd(repair_counts[kind + 1u], 1u);
    }
    return record;
}

void main() {
    uint step_size = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint pair = gl_GlobalInvocationID.x; 2u * pair < vertex_count; pair += step_size) {
        uint present = min(vertex_count - 2u * pair, 2u);
        uvec3 records[2];
        records[1] = uvec3(0u, 0u, 0u);
        for (uint i = 0u; i < present; ++i) records[i] = encode(2u * pair + i);
        uint words[5];
        rigcoat_detail_weights_to_words(records[0], records[1], words);
        for (uint k = 0u; k < 2u * present + 1u; ++k) weight_words[5u * pair + k] = words[k];
    }
}
