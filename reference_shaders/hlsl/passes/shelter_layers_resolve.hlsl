// Translated from passes/shelter_layers_resolve.comp. Change that, and run scripts/shaders write.
//
// Turns a copy of the depth layers into scratch words: x is the texel and y the map. Spec: SHELTER-17.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    uint first_texel;
    uint size;
    uint level;
};

StructuredBuffer<rigcoat_shelter_map> maps : register(t0);
StructuredBuffer<float> depths : register(t1);
RWStructuredBuffer<uint> scratch : register(u2);

[numthreads(128, 1, 1)]
void main(uint3 global_invocation_id : SV_DispatchThreadID) {
    uint texel = global_invocation_id.x;
    uint layer = global_invocation_id.y;
    rigcoat_shelter_map map = maps[layer];
    if (texel >= map.size * map.size) return;
    float depth = depths[(layer * 256u + texel / map.size) * 256u + texel % map.size];
    uint height = (uint(depth * 2097152.0f) + 1u) >> 1;
    scratch[map.first_texel + texel] = min(height, 65535u) << 16;
}
