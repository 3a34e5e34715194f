// What snow_mesh_count and snow_mesh_emit share. A workgroup is row y of job z.
#include "snow_rules.glsl"

layout(local_size_x = 128) in;

struct mesh_job {
    rigcoat_shelter_map map;
    uint up;
    uint first_vertex;
    uint max_vertices;
    uint first_index;
    uint max_indices;
    uint layer;
};

// clang-format off
layout(std430, binding = 0) readonly buffer Jobs { mesh_job jobs[]; };
layout(std430, binding = 2) readonly buffer State { uvec2 state[]; };
// For each snowy texel, what comes before it in its row: triangles << 20 | vertices << 4, and then its rims.
layout(std430, binding = 3) buffer Numbers { uint numbers[]; };
// For each row, 256 to a job: triangles << 16 | vertices.
layout(std430, binding = 4) buffer Rows { uint rows[]; };
// clang-format on

// Directions 0 to 3 are +u, +v, -u and -v.
ivec2 toward(int direction) {
    return (direction & 1) == 0 ? ivec2(1 - direction, 0) : ivec2(0, 2 - direction);
}

// A texel's height | depth << 16 in the job's layer.
uint layer_at(rigcoat_shelter_map map, ivec2 at) {
    if (!rigcoat_is_on_shelter_map(map, at)) return 0u;
    return state[rigcoat_shelter_texel_index(map, at)][jobs[gl_WorkGroupID.z].layer & 1u];
}

bool is_snowy(rigcoat_shelter_map map, ivec2 at) {
    uint top = layer_at(map, at);
    return (top & 0xFFFFu) != 0u && top >> 16 > rules[VISIBLE_DEPTH];
}

// A bit for each direction in which a snowy texel has a rim vertex.
uint rims_at(rigcoat_shelter_map map, ivec2 at) {
    uint height = layer_at(map, at) & 0xFFFFu;
    uint rims = 0u;
    for (int d = 0; d < 4; ++d) {
        ivec2 other = at + toward(d);
        uint other_height = layer_at(map, other) & 0xFFFFu;
        if (!is_snowy(map, other) ||
            !rigcoat_detail_heights_match(height, other_height, rigcoat_detail_snow_reach(map)))
            rims |= 1u << d;
    }
    return rims;
}
