// Translated from rigcoat/weights_encode.glsl. Change that, and run scripts/shaders write.
//
// The inside of the weights_encode pass, which gives the same bytes as the C++. Spec: docs/spec/weights.md.
#ifndef RIGCOAT_WEIGHTS_ENCODE_HLSLI
#define RIGCOAT_WEIGHTS_ENCODE_HLSLI

#include "weights.hlsli"

// What an encoder mended. WEIGHTS-9.
#define RIGCOAT_DETAIL_REPAIR_INVALID 1u
#define RIGCOAT_DETAIL_REPAIR_DUPLICATE 2u
#define RIGCOAT_DETAIL_REPAIR_EXCESS 4u
#define RIGCOAT_DETAIL_REPAIR_UNWEIGHTED 8u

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

#endif
