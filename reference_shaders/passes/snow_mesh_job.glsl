// The C++ snow_mesh_job. Spec: SNOW-34.
#include "../rigcoat/shelter_map.glsl"

struct mesh_job {
    rigcoat_shelter_map map;
    uint up;
    uint first_vertex;
    uint max_vertices;
    uint first_index;
    uint max_indices;
    uint layer;
};
