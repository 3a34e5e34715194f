// Translated from passes/shelter_resolve.comp. Change that, and run scripts/shaders write.
//
// Makes a snowless state from the scratch: x is the texel and y the map. Spec: SHELTER-14.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    first_texel: u32,
    size: u32,
    level: u32,
}

@group(0) @binding(0) var<storage, read> maps: array<rigcoat_shelter_map>;
@group(0) @binding(1) var<storage, read> scratch: array<u32>;
@group(0) @binding(2) var<storage, read> second: array<u32>;
@group(0) @binding(3) var<storage, read_write> state: array<vec2u>;

struct Constants {
    has_second: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

@compute @workgroup_size(128, 1, 1)
fn main(@builtin(global_invocation_id) global_invocation_id: vec3u) {
    let map: rigcoat_shelter_map = maps[global_invocation_id.y];
    if global_invocation_id.x >= map.size * map.size { return; }
    let at: u32 = map.first_texel + global_invocation_id.x;
    var under: u32 = 0u;
    if constants.has_second != 0u { under = second[at] >> 16; }
    state[at] = vec2u(scratch[at] >> 16, under);
}
