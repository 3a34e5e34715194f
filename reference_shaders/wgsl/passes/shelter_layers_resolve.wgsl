// Translated from passes/shelter_layers_resolve.comp. Change that, and run scripts/shaders write.
//
// Turns a copy of the depth layers into scratch words: x is the texel and y the map. Spec: SHELTER-17.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    first_texel: u32,
    size: u32,
    level: u32,
}

@group(0) @binding(0) var<storage, read> maps: array<rigcoat_shelter_map>;
@group(0) @binding(1) var<storage, read> depths: array<f32>;
@group(0) @binding(2) var<storage, read_write> scratch: array<u32>;

struct Constants {
    unused: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

@compute @workgroup_size(128, 1, 1)
fn main(@builtin(global_invocation_id) global_invocation_id: vec3u) {
    _ = &constants;  // keeps its binding in an automatic layout
    let texel: u32 = global_invocation_id.x;
    let layer: u32 = global_invocation_id.y;
    let map: rigcoat_shelter_map = maps[layer];
    if texel >= map.size * map.size { return; }
    let depth: f32 = depths[(layer * 256u + texel / map.size) * 256u + texel % map.size];
    let height: u32 = (u32(depth * 2097152.0) + 1u) >> 1;
    scratch[map.first_texel + texel] = min(height, 65535u) << 16;
}
