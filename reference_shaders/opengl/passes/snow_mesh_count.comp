#version 430
// Translated from passes/snow_mesh_count.comp. Change that, and run scripts/shaders write.
//
// Finds the snow mesh's rims, and numbers its vertices and triangles within each row. Workgroup y takes the
// four rows from 4 y. SNOW-24, SNOW-25.

// From snow_mesh_job.glsl:
// The C++ snow_mesh_job. Spec: SNOW-34.

// From snow_meshes.glsl:
// What snow_mesh_count and snow_mesh_write share. Workgroup z serves job z. Each defines STATE_BINDING.
//
// The first pass leaves the second two kinds of notes. `rows` has triangles << 16 | vertices for each row,
// 256 to a job. `numbers` has four words for each run of eight texels in a row that has snow, and gives each
// layer half of the map's words. In the first two, a byte holds a bit for each of the eight.

// From snow_rules.glsl:
// What all of snow's passes share. Each has its rules at binding 1. Spec: SNOW-1 to SNOW-5.

#define STATE_BINDING 2

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    uint first_texel;
    uint size;
    uint level;
};

struct mesh_job {
    rigcoat_shelter_map map;
    uint up;
    uint first_vertex;
    uint max_vertices;
    uint first_index;
    uint max_indices;
    uint layer;
};

const uint RIMS = 0u;  // byte d: it has a rim in direction d
const uint MARKS = 1u;  // byte 0: it is snowy; bytes 1 and 2: its corner 1 or 3 is a closed square
const uint BEFORE = 2u;  // triangles << 16 | vertices, of the row's earlier runs
// The fourth words of the first two runs of every fourth row, with or without snow. They hold a bit for each
// 32 columns that have snow in those four rows, and reach(T) << 16 | visible_depth, which spares the second
// pass the rules.
const uint SNOWY_COLUMNS = 3u;
const uint LIMITS = 7u;

// Where the members of the C++ snow_rules lie, in words. Spec: SNOW-4.
const uint VISIBLE_DEPTH = 5u;
const uint SLIDE_START = 16u;
const uint SLIDE_END = 17u;

// For each run of the four rows and the two beside them, with an empty run at each end. Byte 0 says which
// texels are snowy, and bytes 1 and 2 which of those are one surface with the next along u and v.
const int LINK_COUNT = 6 * 34;

// The heights of those six rows and the two beside them, with an empty texel at each end.
const int STRIDE = 258;

layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Jobs { mesh_job jobs[]; };
layout(std430, binding = 1) readonly buffer Rules { uint rules[]; };
layout(std430, binding = 2) readonly buffer State { uvec2 state[]; };
layout(std430, binding = 3) buffer Numbers { uint numbers[]; };
layout(std430, binding = 4) buffer Rows { uint rows[]; };

bool rigcoat_is_on_shelter_map(rigcoat_shelter_map map, ivec2 at) {
    return uint(at.x | at.y) < map.size;
}

// A texel's element in a crowd's buffers.
uint rigcoat_shelter_texel_index(rigcoat_shelter_map map, ivec2 at) {
    return map.first_texel + uint(at.y) * map.size + uint(at.x);
}

// A texel's width in height units.
uint rigcoat_shelter_texel_width(rigcoat_shelter_map map) {
    return (map.size == 128u ? 160u : 80u) << (map.level & 3u);
}

mesh_job job;

// The first of the four words of a texel's run.
uint run_of(ivec2 at) {
    uint row = (job.layer & 1u) * job.map.size + uint(at.y);
    return job.map.first_texel + (row * job.map.size + uint(at.x & ~7)) / 2u;
}

// The triangles << 16 | vertices of those of a run's texels that are in `among`.
uint count_run(uint rims, uint marks, uint among) {
    uint snowy = uint(bitCount(marks & among));
    uint triangles = 4u * snowy - uint(bitCount(marks & (among * 0x00010100u)));
    return (triangles << 16) | (snowy + uint(bitCount(rims & (among * 0x01010101u))));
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

uint rigcoat_load_snow_rule(uint word);

// The greatest step in height between neighbours in a row that is still one surface, from the rules
// `ledge` and `slide_end`. Spec: SNOW-4, SNOW-5.
uint rigcoat_detail_snow_reach(rigcoat_shelter_map map) {
    return rigcoat_load_snow_rule(2u) + ((rigcoat_shelter_texel_width(map) * rigcoat_load_snow_rule(17u)) >> 8);
}

uint rigcoat_load_snow_rule(uint word) {
    return rules[word];
}

shared uint links[LINK_COUNT];
shared uint counts[128];
shared uint heights[8 * STRIDE];
// A bit for each 32 columns in which the four rows have snow.
shared uint snowy_columns;

// Whether a texel between two others is on a wall. Spec: SNOW-24.
bool is_wall(int height, int one, int other) {
    uint width = rigcoat_shelter_texel_width(job.map);
    int gentle = int((width * rules[SLIDE_START]) >> 8);
    int steep = int((width * rules[SLIDE_END]) >> 8);
    int up = max(one, other) - height;
    int down = height - min(one, other);
    return min(one, other) != 0 &&
        ((up > steep && down > gentle) || (up > (5 * gentle + 3 * steep) / 8 && down > steep));
}

// The bits in `links` of a texel that has snow, as if it were the first of its run.
uint links_of(int place) {
    int height = int(heights[place]);
    ivec2 next = ivec2(int(heights[place + 1]), int(heights[place + STRIDE]));
    ivec2 last = ivec2(int(heights[place - 1]), int(heights[place - STRIDE]));
    if (is_wall(height, next.x, last.x) || is_wall(height, next.y, last.y)) return 0u;
    int reach = int(rigcoat_detail_snow_reach(job.map));
    return 1u | (abs(next.x - height) <= reach ? 0x100u : 0u) | (abs(next.y - height) <= reach ? 0x10000u : 0u);
}

// Loads the invocation's two columns of the rows of `heights` that have a bit in `which`. Returns a bit, at
// twice the row plus the column, for each texel that has snow.
uint load_rows(uint which) {
    uint slots[16];
    for (int k = 0; k < 16; ++k) {
        ivec2 at = ivec2(int(gl_LocalInvocationID.x) + 128 * (k & 1), 4 * int(gl_WorkGroupID.y) - 2 + (k >> 1));
        if (((which >> (k >> 1)) & 1u) != 0u) slots[k] = slot_at(at);
    }
    uint deep = 0u;
    for (int k = 0; k < 16; ++k) {
        if (((which >> (k >> 1)) & 1u) == 0u) continue;
        heights[STRIDE * (k >> 1) + 1 + int(gl_LocalInvocationID.x) + 128 * (k & 1)] = slots[k] & 0xFFFFu;
        deep |= (slots[k] & 0xFFFFu) != 0u && (slots[k] >> 16) > rules[VISIBLE_DEPTH] ? 1u << k : 0u;
    }
    return deep;
}

// The three bytes of a run in `links`, each widened by a texel at either end.
uvec3 widened(uint place) {
    uvec3 shifts = uvec3(0u, 8u, 16u);
    return (((uvec3(links[place - 1u]) >> shifts) & 128u) >> 7) | (((uvec3(links[place]) >> shifts) & 255u) << 1) |
        (((uvec3(links[place + 1u]) >> shifts) & 1u) << 9);
}

// A run's RIMS and MARKS.
uvec2 describe_run(uint place) {
    uvec3 below = widened(place - 34u);
    uvec3 own = widened(place);
    uvec3 above = widened(place + 34u);
    uint along = own.y & (own.x >> 1);
    uint up = own.z & above.x;
    uint down = below.z & own.x;
    // The closed squares that have the texel as their lower right corner, and as their upper left.
    uint closed_above = (along & up & (up >> 1) & above.y) << 1;
    uint closed_below = along & down & (down >> 1) & below.y;
    uvec4 rims = ((own.x & ~uvec4(along, up, along << 1, down)) >> 1) & 255u;
    uvec3 marks = (uvec3(own.x, closed_above, closed_below) >> 1) & 255u;
    return uvec2(rims.x | (rims.y << 8) | (rims.z << 16) | (rims.w << 24), marks.x | (marks.y << 8) | (marks.z << 16));
}

void main() {
    job = jobs[gl_WorkGroupID.z];
    uint lane = gl_LocalInvocationID.x;
    int first_row = 4 * int(gl_WorkGroupID.y);
    for (uint k = lane; k < uint(LINK_COUNT); k += 128u) links[k] = 0u;
    if (lane < 16u) heights[uint(STRIDE) * (lane >> 1) + 257u * (lane & 1u)] = 0u;
    if (lane == 0u) snowy_columns = 0u;
    uint deep = load_rows(0x3Cu);
    barrier();
    if (deep != 0u) atomicOr(snowy_columns, (min(deep & 0x5555u, 1u) | (min(deep & 0xAAAAu, 1u) << 4)) << (lane / 32u));
    barrier();
    if (snowy_columns != 0u) deep |= load_rows(0xC3u) & 0x3FFCu;
    barrier();

    for (; deep != 0u; deep &= deep - 1u) {
        int k = findLSB(deep);
        int i = int(lane) + 128 * (k & 1);
        atomicOr(links[34 * ((k >> 1) - 1) + 1 + (i >> 3)], links_of(STRIDE * (k >> 1) + 1 + i) << (i & 7));
    }
    barrier();

    uint place = 34u * (lane / 32u + 1u) + 1u + lane % 32u;
    uvec2 run = uvec2(0u);
    if (links[place] != 0u) run = describe_run(place);
    counts[lane] = count_run(run.x, run.y, 255u);
    barrier();

    ivec2 at = ivec2(int(8u * (lane % 32u)), first_row + int(lane / 32u));
    if (!rigcoat_is_on_shelter_map(job.map, at)) return;
    uint before = 0u;
    uint total = 0u;
    if (snowy_columns != 0u) {
        for (uint other = 0u; other < 32u; ++other) {
            if (other == lane % 32u) before = total;
            total += counts[(lane & ~31u) + other];
        }
    }
    if (at.x == 0) rows[256u * gl_WorkGroupID.z + uint(at.y)] = total;
    uint first = run_of(at);
    if (lane == 0u) {
        numbers[first + SNOWY_COLUMNS] = snowy_columns;
        numbers[first + LIMITS] = (rigcoat_detail_snow_reach(job.map) << 16) | rules[VISIBLE_DEPTH];
    }
    if (total == 0u) return;
    numbers[first + RIMS] = run.x;
    numbers[first + MARKS] = run.y;
    numbers[first + BEFORE] = before;
}
