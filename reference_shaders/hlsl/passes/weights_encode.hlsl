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

StructuredBuffer<uint> joints : register(t0);
StructuredBuffer<uint> values : register(t1);
StructuredBuffer<uint> skeleton : register(t2);
RWStructuredBuffer<uint> weight_words : register(u3);
RWStructuredBuffer<uint> repair_counts : register(u4);

cbuffer Constants : register(b0) {
    uint vertex_count;
    uint per_vertex;
    uint values_are_floats;
    uint skeleton_size;
};

// The three counts that were given to Dispatch, which HLSL cannot ask for.
cbuffer Workgroups : register(b1) {
    uint3 num_workgroups;
};

static const uint3 workgroup_size = uint3(64, 1, 1);

// The record from vertex attributes: R8G8B8A8_UINT joints, and q0, q1 and q2 from any 16-bit UINT formats.
uint3 rigcoat_weights_from_attributes(uint4 joints, uint3 q) {
    return uint3(joints.x | (joints.y << 8) | (joints.z << 16) | (joints.w << 24), q.x | (q.y << 16), q.z);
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
bool rigcoat_detail_outranks(uint2 a, uint2 b) {
    return a.x > b.x || (a.x == b.x && a.y < b.y);
}

// Puts a candidate among the four greatest amounts, which are in descending order.
void rigcoat_detail_keep_greatest(inout uint4 amounts, inout uint4 keys, uint2 candidate) {
    [unroll]
    for (int i = 0; i < 4; ++i) {
        uint2 held = uint2(amounts[i], keys[i]);
        if (rigcoat_detail_outranks(candidate, held)) {
            amounts[i] = candidate.x;
            keys[i] = candidate.y;
            candidate = held;
        }
    }
}

// The quotient and remainder of 65535 mass / total, for mass <= total < 2^31, by long division.
uint2 rigcoat_detail_weight_share(uint mass, uint total) {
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
    return remainder >= mass ? uint2(quotient, remainder - mass) : uint2(quotient - 1u, remainder + total - mass);
}

// The record for `count` masses of at most 2^24 each. WEIGHTS-6 to WEIGHTS-8.
uint3 rigcoat_detail_encode_weights(uint keys[16], uint masses[16], uint count, inout uint repairs) {
    uint4 kept = uint4(0u, 0u, 0u, 0u);
    uint4 kept_keys = kept;
    uint joints = 0u;
    for (uint n = 0u; n < count; ++n) {
        if (masses[n] == 0u) continue;
        for (uint later = n + 1u; later < count; ++later) {
            if (keys[later] != keys[n] || masses[later] == 0u) continue;
            masses[n] += masses[later];
            masses[later] = 0u;
            repairs |= RIGCOAT_DETAIL_REPAIR_DUPLICATE;
        }
        rigcoat_detail_keep_greatest(kept, kept_keys, uint2(masses[n], keys[n]));
        ++joints;
    }
    if (joints > 4u) repairs |= RIGCOAT_DETAIL_REPAIR_EXCESS;
    if (joints == 0u) {
        repairs |= RIGCOAT_DETAIL_REPAIR_UNWEIGHTED;
        return uint3(0u, RIGCOAT_DETAIL_WEIGHT_TOTAL, 0u);
    }

    uint total = kept.x + kept.y + kept.z + kept.w;
    uint4 shares = kept;
    uint4 remainders = kept;
    [unroll]
    for (int i = 0; i < 4; ++i) {
        uint2 share = rigcoat_detail_weight_share(kept[i], total);
        shares[i] = share.x;
        remainders[i] = share.y;
    }
    uint left = RIGCOAT_DETAIL_WEIGHT_TOTAL - (shares.x + shares.y + shares.z + shares.w);
    uint4 q = uint4(0u, 0u, 0u, 0u);
    uint4 sorted_keys = q;
    for (int slot = 0; slot < 4; ++slot) {
        uint2 own = uint2(remainders[slot], kept_keys[slot]);
        uint ahead = 0u;
        for (int k = 0; k < 4; ++k) ahead += rigcoat_detail_outranks(uint2(remainders[k], kept_keys[k]), own) ? 1u : 0u;
        rigcoat_detail_keep_greatest(q, sorted_keys, uint2(shares[slot] + (ahead < left ? 1u : 0u), own.y));
    }
    [unroll]
    for (int unused = 1; unused < 4; ++unused) {
        if (q[unused] == 0u) sorted_keys[unused] = sorted_keys.x;
    }
    return rigcoat_weights_from_attributes(sorted_keys & 0xFFu, q.xyz);
}

// The five words of a packed stream that hold an even vertex's record and the next one's. WEIGHTS-14.
void rigcoat_detail_weights_to_words(uint3 even, uint3 odd, out uint words[5]) {
    words[0] = even.x;
    words[1] = even.y;
    words[2] = (even.z & 0xFFFFu) | (odd.x << 16);
    words[3] = (odd.x >> 16) | (odd.y << 16);
    words[4] = (odd.y >> 16) | (odd.z << 16);
}

uint3 encode(uint vertex) {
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
    uint3 record = rigcoat_detail_encode_weights(keys, masses, per_vertex, repairs);

    if (repairs != 0u) InterlockedAdd(repair_counts[0], 1u);
    for (uint kind = 0u; kind < 4u; ++kind) {
        if ((repairs & (1u << kind)) != 0u) InterlockedAdd(repair_counts[kind + 1u], 1u);
    }
    return record;
}

[numthreads(64, 1, 1)]
void main(uint3 global_invocation_id : SV_DispatchThreadID) {
    uint step_size = num_workgroups.x * workgroup_size.x;
    for (uint pair = global_invocation_id.x; 2u * pair < vertex_count; pair += step_size) {
        uint present = min(vertex_count - 2u * pair, 2u);
        uint3 records[2];
        records[1] = uint3(0u, 0u, 0u);
        for (uint i = 0u; i < present; ++i) records[i] = encode(2u * pair + i);
        uint words[5];
        rigcoat_detail_weights_to_words(records[0], records[1], words);
        for (uint k = 0u; k < 2u * present + 1u; ++k) weight_words[5u * pair + k] = words[k];
    }
}
