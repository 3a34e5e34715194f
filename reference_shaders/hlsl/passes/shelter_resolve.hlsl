// Translated from passes/shelter_resolve.comp. Change that, and run scripts/shaders write.
//
// Makes a snowless state from the scratch: x is the texel and y the map. Spec: SHELTER-14.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    uint first_texel;
    uint size;
    uint level;
};

StructuredBuffer<rigcoat_shelter_map> maps : register(t0);
StructuredBuffer<uint> scratch : register(t1);
StructuredBuffer<uint> second : register(t2);
RWStructuredBuffer<uint2> state : register(u3);

cbuffer Constants : register(b0) {
    uint has_second;
};

[numthreads(128, 1, 1)]
void main(uint3 global_invocation_id : SV_DispatchThreadID) {
    rigcoat_shelter_map map = maps[global_invocation_id.y];
    if (global_invocation_id.x >= map.size * map.size) return;
    uint at = map.first_texel + global_invocation_id.x;
    uint under = 0u;
    if (has_second != 0u) under = second[at] >> 16;
    state[at] = uint2(scratch[at] >> 16, under);
}
