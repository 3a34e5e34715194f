// The bindings that snow_mesh_count and snow_mesh_emit share. A workgroup is row y of job z.
#include "../rigcoat/snow_mesh.glsl"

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
layout(std430, binding = 1) readonly buffer Rules { uint rules[]; };
layout(std430, binding = 2) readonly buffer State { uvec2 state[]; };
// For each snowy texel, what comes before it in its row: triangles << 20 | vertices << 4, and then its rims.
layout(std430, binding = 3) buffer Numbers { uint numbers[]; };
// For each row, 256 to a job: triangles << 16 | vertices.
layout(std430, binding = 4) buffer Rows { uint rows[]; };
// clang-format on

uint rigcoat_load_snow_rule(uint word) {
    return rules[word];
}

uint rigcoat_load_snow_layer(uint texel) {
    return state[texel][jobs[gl_WorkGroupID.z].layer & 1u];
}
