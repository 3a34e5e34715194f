// Translated from rigcoat/weights_encode.glsl. Change that, and run scripts/shaders write.
//
// The inside of the weights_encode pass, which gives the same bytes as the C++. Spec: docs/spec/weights.md.
//
// Put these before it, once in each shader: weights.wgsl.

// What an encoder mended. WEIGHTS-9.
const RIGCOAT_DETAIL_REPAIR_INVALID: u32 = 1u;
const RIGCOAT_DETAIL_REPAIR_DUPLICATE: u32 = 2u;
const RIGCOAT_DETAIL_REPAIR_EXCESS: u32 = 4u;
const RIGCOAT_DETAIL_REPAIR_UNWEIGHTED: u32 = 8u;

// What names a joint and settles its ties. With no skeleton map, pass the palette index twice. WEIGHTS-6.
fn rigcoat_detail_weight_key(palette_index: u32, skeleton_joint: u32) -> u32 {
    return (skeleton_joint << 8) | (palette_index & 0xFFu);
}

fn rigcoat_detail_weight_exponent(bits: u32) -> u32 {
    return select(0u, bits >> 23, bits < 0x7F800000u);
}

// Replaces the bits of `count` float weights by their masses. Unorm weights are masses already. WEIGHTS-4.
fn rigcoat_detail_float_masses(values: ptr<function, array<u32, 16>>, count: u32, repairs: ptr<function, u32>) {
    var largest: u32 = 0u;
    for (var n: u32 = 0u; n < count; n++) {
        if (*values)[n] >= 0x7F800000u && (*values)[n] != 0x80000000u { *repairs |= RIGCOAT_DETAIL_REPAIR_INVALID; }
        largest = max(largest, rigcoat_detail_weight_exponent((*values)[n]));
    }
    for (var k: u32 = 0u; k < count; k++) {
        let exponent: u32 = rigcoat_detail_weight_exponent((*values)[k]);
        let significand: u32 = ((*values)[k] & 0x7FFFFFu) | 0x800000u;
        (*values)[k] = select(significand >> min(largest - exponent, 31u), 0u, exponent == 0u);
    }
}

// Whether (amount, key) a comes before b: the greater amount, then the lower key.
fn rigcoat_detail_outranks(a: vec2u, b: vec2u) -> bool {
    return a.x > b.x || (a.x == b.x && a.y < b.y);
}

// Puts a candidate among the four greatest amounts, which are in descending order.
fn rigcoat_detail_keep_greatest(amounts: ptr<function, vec4u>, keys: ptr<function, vec4u>, candidate_in: vec2u) {
    var candidate = candidate_in;
    for (var i: i32 = 0; i < 4; i++) {
        let held = vec2u((*amounts)[i], (*keys)[i]);
        if rigcoat_detail_outranks(candidate, held) {
            (*amounts)[i] = candidate.x;
            (*keys)[i] = candidate.y;
            candidate = held;
        }
    }
}

// The quotient and remainder of 65535 mass / total, for mass <= total < 2^31, by long division.
fn rigcoat_detail_weight_share(mass: u32, total: u32) -> vec2u {
    var quotient: u32 = 0u;
    var remainder: u32 = mass;
    for (var bit: i32 = 0; bit < 16; bit++) {
        remainder <<= 1;
        quotient <<= 1;
        if remainder >= total {
            remainder -= total;
            quotient += 1u;
        }
    }
    // That divided 65536 mass, which is one mass too many.
    return select(vec2u(quotient - 1u, remainder + total - mass), vec2u(quotient, remainder - mass), remainder >= mass);
}

// The record for `count` masses of at most 2^24 each. WEIGHTS-6 to WEIGHTS-8.
fn rigcoat_detail_encode_weights(keys: array<u32, 16>, masses_in: array<u32, 16>, count: u32,
                                 repairs: ptr<function, u32>) -> vec3u {
    var masses = masses_in;
    var kept = vec4u(0u, 0u, 0u, 0u);
    var kept_keys: vec4u = kept;
    var joints: u32 = 0u;
    for (var n: u32 = 0u; n < count; n++) {
        if masses[n] == 0u { continue; }
        for (var later: u32 = n + 1u; later < count; later++) {
            if keys[later] != keys[n] || masses[later] == 0u { continue; }
            masses[n] += masses[later];
            masses[later] = 0u;
            *repairs |= RIGCOAT_DETAIL_REPAIR_DUPLICATE;
        }
        rigcoat_detail_keep_greatest(&kept, &kept_keys, vec2u(masses[n], keys[n]));
        joints++;
    }
    if joints > 4u { *repairs |= RIGCOAT_DETAIL_REPAIR_EXCESS; }
    if joints == 0u {
        *repairs |= RIGCOAT_DETAIL_REPAIR_UNWEIGHTED;
        return vec3u(0u, RIGCOAT_DETAIL_WEIGHT_TOTAL, 0u);
    }

    let total: u32 = kept.x + kept.y + kept.z + kept.w;
    var shares: vec4u = kept;
    var remainders: vec4u = kept;
    for (var i: i32 = 0; i < 4; i++) {
        let share: vec2u = rigcoat_detail_weight_share(kept[i], total);
        shares[i] = share.x;
        remainders[i] = share.y;
    }
    let left: u32 = RIGCOAT_DETAIL_WEIGHT_TOTAL - (shares.x + shares.y + shares.z + shares.w);
    var q = vec4u(0u, 0u, 0u, 0u);
    var sorted_keys: vec4u = q;
    for (var slot: i32 = 0; slot < 4; slot++) {
        let own = vec2u(remainders[slot], kept_keys[slot]);
        var ahead: u32 = 0u;
        for (var k: i32 = 0; k < 4; k++) {
            ahead += select(0u, 1u, rigcoat_detail_outranks(vec2u(remainders[k], kept_keys[k]), own));
        }
        rigcoat_detail_keep_greatest(&q, &sorted_keys, vec2u(shares[slot] + select(0u, 1u, ahead < left), own.y));
    }
    for (var unused: i32 = 1; unused < 4; unused++) {
        if q[unused] == 0u { sorted_keys[unused] = sorted_keys.x; }
    }
    return rigcoat_weights_from_attributes(sorted_keys & vec4u(0xFFu), q.xyz);
}

// The five words of a packed stream that hold an even vertex's record and the next one's. WEIGHTS-14.
fn rigcoat_detail_weights_to_words(even: vec3u, odd: vec3u, words: ptr<function, array<u32, 5>>) {
    (*words)[0] = even.x;
    (*words)[1] = even.y;
    (*words)[2] = (even.z & 0xFFFFu) | (odd.x << 16);
    (*words)[3] = (odd.x >> 16) | (odd.y << 16);
    (*words)[4] = (odd.y >> 16) | (odd.z << 16);
}
