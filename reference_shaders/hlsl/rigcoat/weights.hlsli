// Translated from rigcoat/weights.glsl. Change that, and run scripts/shaders write.
//
// Reading the 10-byte weight record. Spec: docs/spec/weights.md.
//
// A record is a uint3: x holds the four joints, y holds q0 and q1, and the low half of z holds q2. The high
// half of z is ignored, so a padded record, or one word of each plane, is already in this form.
#ifndef RIGCOAT_WEIGHTS_HLSLI
#define RIGCOAT_WEIGHTS_HLSLI

#define RIGCOAT_DETAIL_WEIGHT_TOTAL 65535u

// The first of the three words of a packed stream that hold a vertex's record. WEIGHTS-14.
uint rigcoat_weights_first_word(uint vertex) {
    return 2u * vertex + (vertex >> 1);
}

// The record in those three words. An odd vertex starts in the middle of the first.
uint3 rigcoat_weights_from_words(uint3 words, uint vertex) {
    uint3 shifted = (words >> 16) | (uint3(words.y, words.z, 0u) << 16);
    return (vertex & 1u) != 0u ? shifted : words;
}

// The record from vertex attributes: R8G8B8A8_UINT joints, and q0, q1 and q2 from any 16-bit UINT formats.
uint3 rigcoat_weights_from_attributes(uint4 joints, uint3 q) {
    return uint3(joints.x | (joints.y << 8) | (joints.z << 16) | (joints.w << 24), q.x | (q.y << 16), q.z);
}

// The four palette indices.
uint4 rigcoat_weight_joints(uint3 record) {
    return uint4(record.x, record.x >> 8, record.x >> 16, record.x >> 24) & 0xFFu;
}

// The four integer weights, which sum to 65535 for every bit pattern. WEIGHTS-2.
uint4 rigcoat_integer_weights(uint3 record) {
    uint q0 = record.y & 0xFFFFu;
    uint q1 = min(record.y >> 16, RIGCOAT_DETAIL_WEIGHT_TOTAL - q0);
    uint left = RIGCOAT_DETAIL_WEIGHT_TOTAL - q0 - q1;
    uint q2 = min(record.z & 0xFFFFu, left);
    return uint4(q0, q1, q2, left - q2);
}

// The four weights as floats. unpackUnorm2x16 differs from this on some codes. WEIGHTS-3.
float4 rigcoat_decode_weights(uint3 record) {
    return float4(rigcoat_integer_weights(record)) * asfloat(0x37800080u);
}

// Half the L1 difference of two records, given each one's skeleton joints and integer weights. The slots may
// be in any order and may repeat a joint. WEIGHTS-18.
uint rigcoat_detail_weight_distance(uint4 joints_a, uint4 weights_a, uint4 joints_b, uint4 weights_b) {
    uint common_weight = 0u;
    for (int i = 0; i < 4; ++i) {
        uint left = weights_a[i];
        [unroll]
        for (int k = 0; k < 4; ++k) {
            uint matched = joints_a[i] == joints_b[k] ? min(left, weights_b[k]) : 0u;
            left -= matched;
            weights_b[k] -= matched;
            common_weight += matched;
        }
    }
    return RIGCOAT_DETAIL_WEIGHT_TOTAL - common_weight;
}

#endif
