// What snow_mesh_count and snow_mesh_write share. Workgroup z serves job z. Each defines STATE_BINDING.
//
// The first pass leaves the second two kinds of notes. `rows` has triangles << 16 | vertices for each row,
// 256 to a job. `numbers` has four words for each run of eight texels in a row that has snow, and gives each
// layer half of the map's words. In the first two, a byte holds a bit for each of the eight.
#include "snow_mesh_job.glsl"

layout(local_size_x = 128) in;

// clang-format off
layout(std430, binding = 0) readonly buffer Jobs { mesh_job jobs[]; };
layout(std430, binding = STATE_BINDING) readonly buffer State { uvec2 state[]; };
// clang-format on

const uint RIMS = 0u;    // byte d: it has a rim in direction d
const uint MARKS = 1u;   // byte 0: it is snowy; bytes 1 and 2: its corner 1 or 3 is a closed square
const uint BEFORE = 2u;  // triangles << 16 | vertices, of the row's earlier runs
// The fourth words of the first two runs of every fourth row, with or without snow. They hold a bit for each
// 32 columns that have snow in those four rows, and reach(T) << 16 | visible_depth, which spares the second
// pass the rules.
const uint SNOWY_COLUMNS = 3u, LIMITS = 7u;

mesh_job job;

// The first of the four words of a texel's run.
uint run_of(ivec2 at) {
    uint row = (job.layer & 1u) * job.map.size + uint(at.y);
    return job.map.first_texel + (row * job.map.size + uint(at.x & ~7)) / 2u;
}

// The triangles << 16 | vertices of those of a run's texels that are in `among`.
uint count_run(uint rims, uint marks, uint among) {
    uint snowy = uint(bitCount(marks & among));
    uint triangles = 4u * snowy - uint(bitCount(marks & among * 0x00010100u));
    return triangles << 16 | (snowy + uint(bitCount(rims & among * 0x01010101u)));
}

// A texel of the map that stands in for one off it. Loads then need no branch, and are under way together.
ivec2 wrapped(ivec2 at) {
    return at & int(job.map.size - 1u);
}

// A texel's height | depth << 16 in the job's layer.
uint slot_at(ivec2 at) {
    uint slot = state[rigcoat_shelter_texel_index(job.map, wrapped(at))][job.layer & 1u];
    return rigcoat_is_on_shelter_map(job.map, at) ? slot : 0u;
}
