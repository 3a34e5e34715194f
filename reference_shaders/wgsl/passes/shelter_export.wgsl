// Translated from passes/shelter_export.comp. Change that, and run scripts/shaders write.
//
// Writes the state as RG32F or as two R16F planes: x is a pair of texels and y the map. Spec: SHELTER-19.

const RIGCOAT_SHELTER_HEIGHT_UNIT: f32 = 1.0 / 8192.0;
const RIGCOAT_SHELTER_DEPTH_UNIT: f32 = 1.0 / 262144.0;

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    first_texel: u32,
    size: u32,
    level: u32,
}

// One texel of the state, which is stored as a uvec2.
struct rigcoat_shelter_texel {
    height: u32,
    depth: u32,
    under_height: u32,
    under_depth: u32,
}

@group(0) @binding(0) var<storage, read> maps: array<rigcoat_shelter_map>;
@group(0) @binding(1) var<storage, read> state: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> pairs: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> red: array<u32>;
@group(0) @binding(4) var<storage, read_write> green: array<u32>;

struct Constants {
    channel: u32,  // 0 for snow depth, 1 for the second surface
    halves: u32,  // 0 writes `pairs`; 1 writes `red` and `green`
}
@group(0) @binding(8) var<uniform> constants: Constants;

fn rigcoat_unpack_shelter_texel(words: vec2u) -> rigcoat_shelter_texel {
    var texel: rigcoat_shelter_texel;
    texel.height = words.x & 0xFFFFu;
    texel.depth = words.x >> 16;
    texel.under_height = words.y & 0xFFFFu;
    texel.under_depth = words.y >> 16;
    return texel;
}

// The top height and the channel, in metres.
fn rg32f(texel: rigcoat_shelter_texel) -> vec2f {
    let second: f32 = select(f32(texel.under_height) * RIGCOAT_SHELTER_HEIGHT_UNIT,
                             f32(texel.depth) * RIGCOAT_SHELTER_DEPTH_UNIT, constants.channel == 0u);
    return vec2f(f32(texel.height) * RIGCOAT_SHELTER_HEIGHT_UNIT, second);
}

// A count of 2^-24 as a half, to nearest even. packHalf2x16 may round otherwise and flush small values.
fn half_bits(count: u32) -> u32 {
    let shift: i32 = max(i32(firstLeadingBit(count)) - 10, 0);
    let doubled: u32 = 2u * count + (1u << u32(shift)) - 1u + ((count >> u32(shift)) & 1u);
    return (u32(shift) << 10) + (doubled >> u32(shift + 1));
}

// The bits of the two halves.
fn r16f(texel: rigcoat_shelter_texel) -> vec2u {
    return vec2u(half_bits(texel.height << 11),
                 half_bits(select(texel.under_height << 11, texel.depth << 6, constants.channel == 0u)));
}

@compute @workgroup_size(128, 1, 1)
fn main(@builtin(global_invocation_id) global_invocation_id: vec3u) {
    let map: rigcoat_shelter_map = maps[global_invocation_id.y];
    if 2u * global_invocation_id.x >= map.size * map.size { return; }
    let at: u32 = map.first_texel / 2u + global_invocation_id.x;
    let even: rigcoat_shelter_texel = rigcoat_unpack_shelter_texel(state[at].xy);
    let odd: rigcoat_shelter_texel = rigcoat_unpack_shelter_texel(state[at].zw);
    if constants.halves == 0u {
        pairs[at] = vec4f(rg32f(even), rg32f(odd));
    } else {
        let both: vec2u = r16f(even) | (r16f(odd) << vec2u(16u));
        red[at] = both.x;
        green[at] = both.y;
    }
}
