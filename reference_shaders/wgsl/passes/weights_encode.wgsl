// Translated from passes/weights_encode.comp. Change that, and run scripts/shaders write.
//
// Packs a mesh's weights. Neighbouring records share a word, so each invocation owns two vertices.
// WEIGHTS-14.

const RIGCOAT_DETAIL_WEIGHT_TOTAL: u32 = 65535u;

// What an encoder mended. WEIGHTS-9.
const RIGCOAT_DETAIL_REPAIR_INVALID: u32 = 1u;
const RIGCOAT_DETAIL_REPAIR_DUPLICATE: u32 = 2u;
const RIGCOAT_DETAIL_REPAIR_EXCESS: u32 = 4u;
const RIGCOAT_DETAIL_REPAIR_UNWEIGHTED: u32 = 8u;

@group(0) @binding(0) var<storage, read> joints: array<u32>;
@group(0) @binding(1) var<storage, read> values: array<u32>;
@group(0) @binding(2) var<storage, read> skeleton: array<u32>;
@group(0) @binding(3) var<storage, read_write> weight_words: array<u32>;
@group(0) @binding(4) var<storage, read_write> repair_counts: array<atomic<u32>>;

struct Constants {
    vertex_count: u32,
    per_vertex: u32,
    values_are_floats: u32,
    skeleton_size: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

const workgroup_size = vec3u(64, 1, 1);

// The record from vertex attributes: R8G8B8A8_UINT joints, and q0, q1 and q2 from any 16-bit UINT formats.
fn rigcoat_weights_from_attributes(joints: vec4u, q: vec3u) -> vec3u {
    return vec3u(joints.x | (joints.y << 8) | (joints.z << 16) | (joints.w << 24), q.x | (q.y << 16), q.z);
}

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

fn encode(vertex: u32) -> vec3u {
    var keys: array<u32, 16>;
    var masses: array<u32, 16>;
    for (var n: u32 = 0u; n < constants.per_vertex; n++) {
        let joint: u32 = joints[vertex * constants.per_vertex + n];
        var skeleton_joint: u32 = joint;
        if joint < constants.skeleton_size { skeleton_joint = skeleton[joint]; }
        keys[n] = rigcoat_detail_weight_key(joint, skeleton_joint);
        masses[n] = values[vertex * constants.per_vertex + n];
    }
    var repairs: u32 = 0u;
    if constants.values_are_floats != 0u { rigcoat_detail_float_masses(&masses, constants.per_vertex, &repairs); }
    // A pass cannot fail, so it drops and counts what the C++ refuses.
    let limit: u32 = select(min(constants.skeleton_size, 256u), 256u, constants.skeleton_size == 0u);
    for (var k: u32 = 0u; k < constants.per_vertex; k++) {
        if masses[k] == 0u || joints[vertex * constants.per_vertex + k] < limit { continue; }
        masses[k] = 0u;
        repairs |= RIGCOAT_DETAIL_REPAIR_INVALID;
    }
    let record: vec3u = rigcoat_detail_encode_weights(keys, masses, constants.per_vertex, &repairs);

    if repairs != 0u { atomicAdd(&repair_counts[0], 1u); }
    for (var kind: u32 = 0u; kind < 4u; kind++) {
        if (repairs & (1u << kind)) != 0u { atomicAdd(&repair_counts[kind + 1u], 1u); }
    }
    return record;
}

@compute @workgroup_size(64, 1, 1)
fn main(@builtin(global_invocation_id) global_invocation_id: vec3u, @builtin(num_workgroups) num_workgroups: vec3u) {
    let step_size: u32 = num_workgroups.x * workgroup_size.x;
    for (var pair: u32 = global_invocation_id.x; 2u * pair < constants.vertex_count; pair += step_size) {
        let present: u32 = min(constants.vertex_count - 2u * pair, 2u);
        var records: array<vec3u, 2>;
        records[1] = vec3u(0u, 0u, 0u);
        for (var i: u32 = 0u; i < present; i++) { records[i] = encode(2u * pair + i); }
        var words: array<u32, 5>;
        rigcoat_detail_weights_to_words(records[0], records[1], &words);
        for (var k: u32 = 0u; k < 2u * present + 1u; k++) { weight_words[5u * pair + k] = words[k]; }
    }
}
