// Translated from rigcoat/weights.glsl. Change that, and run scripts/shaders write.
//
// Reading the 10-byte weight record. Spec: docs/spec/weights.md.
//
// A record is a uvec3: x holds the four joints, y holds q0 and q1, and the low half of z holds q2. The high
// half of z is ignored, so a padded record, or one word of each plane, is already in this form.

const RIGCOAT_DETAIL_WEIGHT_TOTAL: u32 = 65535u;

// The first of the three words of a packed stream that hold a vertex's record. WEIGHTS-14.
fn rigcoat_weights_first_word(vertex: u32) -> u32 {
    return 2u * vertex + (vertex >> 1);
}

// The record in those three words. An odd vertex starts in the middle of the first.
fn rigcoat_weights_from_words(words: vec3u, vertex: u32) -> vec3u {
    let shifted: vec3u = (words >> vec3u(16u)) | (vec3u(words.y, words.z, 0u) << vec3u(16u));
    return select(words, shifted, (vertex & 1u) != 0u);
}

// The record from vertex attributes: R8G8B8A8_UINT joints, and q0, q1 and q2 from any 16-bit UINT formats.
fn rigcoat_weights_from_attributes(joints: vec4u, q: vec3u) -> vec3u {
    return vec3u(joints.x | (joints.y << 8) | (joints.z << 16) | (joints.w << 24), q.x | (q.y << 16), q.z);
}

// The four palette indices.
fn rigcoat_weight_joints(record: vec3u) -> vec4u {
    return vec4u(record.x, record.x >> 8, record.x >> 16, record.x >> 24) & vec4u(0xFFu);
}

// The four integer weights, which sum to 65535 for every bit pattern. WEIGHTS-2.
fn rigcoat_integer_weights(record: vec3u) -> vec4u {
    let q0: u32 = record.y & 0xFFFFu;
    let q1: u32 = min(record.y >> 16, RIGCOAT_DETAIL_WEIGHT_TOTAL - q0);
    let left: u32 = RIGCOAT_DETAIL_WEIGHT_TOTAL - q0 - q1;
    let q2: u32 = min(record.z & 0xFFFFu, left);
    return vec4u(q0, q1, q2, left - q2);
}

// The four weights as floats. unpackUnorm2x16 differs from this on some codes. WEIGHTS-3.
fn rigcoat_decode_weights(record: vec3u) -> vec4f {
    return vec4f(rigcoat_integer_weights(record)) * bitcast<f32>(0x37800080u);
}

// Half the L1 difference of two records, given each one's skeleton joints and integer weights. The slots may
// be in any order and may repeat a joint. WEIGHTS-18.
fn rigcoat_detail_weight_distance(joints_a: vec4u, weights_a: vec4u, joints_b: vec4u, weights_b_in: vec4u) -> u32 {
    var weights_b = weights_b_in;
    var common_weight: u32 = 0u;
    for (var i: i32 = 0; i < 4; i++) {
        var left: u32 = weights_a[i];
        for (var k: i32 = 0; k < 4; k++) {
            let matched: u32 = select(0u, min(left, weights_b[k]), joints_a[i] == joints_b[k]);
            left -= matched;
            weights_b[k] -= matched;
            common_weight += matched;
        }
    }
    return RIGCOAT_DETAIL_WEIGHT_TOTAL - common_weight;
}
