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

static const uint RIMS = 0u;  // byte d: it has a rim in direction d
static const uint MARKS = 1u;  // byte 0: it is snowy; bytes 1 and 2: its corner 1 or 3 is a closed square
static const uint BEFORE = 2u;  // triangles << 16 | vertices, of the row's earlier runs
// The fourth words of the first two runs of every fourth row, with or without snow. They hold a bit for each
// 32 columns that have snow in those four rows, and reach(T) << 16 | visible_depth, which spares the second
// pass the rules.
static const uint SNOWY_COLUMNS = 3u;
static const uint LIMITS = 7u;

// Where the members of the C++ snow_rules lie, in words. Spec: SNOW-4.
static const uint VISIBLE_DEPTH = 5u;
static const uint SLIDE_START = 16u;
static const uint SLIDE_END = 17u;

// For each run of the four rows and the two beside them, with an empty run at each end. Byte 0 says which
// texels are snowy, and bytes 1 and 2 which of those are one surface with the next along u and v.
static const int LINK_COUNT = 6 * 34;

// The heights of those six rows and the two beside them, with an empty texel at each end.
static const int STRIDE = 258;

StructuredBuffer<mesh_job> jobs : register(t0);
StructuredBuffer<uint> rules : register(t1);
StructuredBuffer<uint2> state : register(t2);
RWStructuredBuffer<uint> numbers : register(u3);
RWStructuredBuffer<uint> rows : register(u4);

static uint3 workgroup_id;
static uint3 local_invocation_id;

#ifndef RIGCOAT_DETAIL_QUOTIENT
#define RIGCOAT_DETAIL_QUOTIENT
// a / b, which FXC would warn of.
int rigcoat_detail_quotient(int a, int b) {
    return sign(a) * sign(b) * int(uint(abs(a)) / uint(abs(b)));
}
#endif

bool rigcoat_is_on_shelter_map(rigcoat_shelter_map map, int2 at) {
    return uint(at.x | at.y) < map.size;
}

// A texel's element in a crowd's buffers.
uint rigcoat_shelter_texel_index(rigcoat_shelter_map map, int2 at) {
    return map.first_texel + uint(at.y) * map.size + uint(at.x);
}

// A texel's width in height units.
uint rigcoat_shelter_texel_width(rigcoat_shelter_map map) {
    return (map.size == 128u ? 160u : 80u) << (map.level & 3u);
}

static mesh_job job;

// The first of the four words of a texel's run.
uint run_of(int2 at) {
    uint row = (job.layer & 1u) * job.map.size + uint(at.y);
    return job.map.first_texel + (row * job.map.size + uint(at.x & ~7)) / 2u;
}

// The triangles << 16 | vertices of those of a run's texels that are in `among`.
uint count_run(uint rims, uint marks, uint among) {
    uint snowy = uint(asint(countbits(marks & among)));
    uint triangles = 4u * snowy - uint(asint(countbits(marks & (among * 0x00010100u))));
    return (triangles << 16) | (snowy + uint(asint(countbits(rims & (among * 0x01010101u)))));
}

// A texel of the map that stands in for one off it. Loads then need no branch, and are under way together.
int2 wrapped(int2 at) {
    return at & int(job.map.size - 1u);
}

// A texel's height | depth << 16 in the job's layer.
uint slot_at(int2 at) {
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

groupshared uint links[LINK_COUNT];
groupshared uint counts[128];
groupshared uint heights[8 * STRIDE];
// A bit for each 32 columns in which the four rows have snow.
groupshared uint snowy_columns;

// Whether a texel between two others is on a wall. Spec: SNOW-24.
bool is_wall(int height, int one, int other) {
    uint width = rigcoat_shelter_texel_width(job.map);
    int gentle = int((width * rules[SLIDE_START]) >> 8);
    int steep = int((width * rules[SLIDE_END]) >> 8);
    int up = max(one, other) - height;
    int down = height - min(one, other);
    return min(one, other) != 0 &&
        ((up > steep && down > gentle) || (up > rigcoat_detail_quotient(5 * gentle + 3 * steep, 8) && down > steep));
}

// The bits in `links` of a texel that has snow, as if it were the first of its run.
uint links_of(int place) {
    int height = int(heights[place]);
    int2 next = int2(int(heights[place + 1]), int(heights[place + STRIDE]));
    int2 last = int2(int(heights[place - 1]), int(heights[place - STRIDE]));
    if (is_wall(height, next.x, last.x) || is_wall(height, next.y, last.y)) return 0u;
    int reach = int(rigcoat_detail_snow_reach(job.map));
    return 1u | (abs(next.x - height) <= reach ? 0x100u : 0u) | (abs(next.y - height) <= reach ? 0x10000u : 0u);
}

// Loads the invocation's two columns of the rows of `heights` that have a bit in `which`. Returns a bit, at
// twice the row plus the column, for each texel that has snow.
uint load_rows(uint which) {
    uint slots[16];
    for (int k = 0; k < 16; ++k) {
        int2 at = int2(int(local_invocation_id.x) + 128 * (k & 1), 4 * int(workgroup_id.y) - 2 + (k >> 1));
        if (((which >> (k >> 1)) & 1u) != 0u) slots[k] = slot_at(at);
    }
    uint deep = 0u;
    for (int k2 = 0; k2 < 16; ++k2) {
        if (((which >> (k2 >> 1)) & 1u) == 0u) continue;
        heights[STRIDE * (k2 >> 1) + 1 + int(local_invocation_id.x) + 128 * (k2 & 1)] = slots[k2] & 0xFFFFu;
        deep |= (slots[k2] & 0xFFFFu) != 0u && (slots[k2] >> 16) > rules[VISIBLE_DEPTH] ? 1u << k2 : 0u;
    }
    return deep;
}

// The three bytes of a run in `links`, each widened by a texel at either end.
uint3 widened(uint place) {
    uint3 shifts = uint3(0u, 8u, 16u);
    return ((((uint3)links[place - 1u] >> shifts) & 128u) >> 7) | ((((uint3)links[place] >> shifts) & 255u) << 1) |
        ((((uint3)links[place + 1u] >> shifts) & 1u) << 9);
}

// A run's RIMS and MARKS.
uint2 describe_run(uint place) {
    uint3 below = widened(place - 34u);
    uint3 own = widened(place);
    uint3 above = widened(place + 34u);
    uint along = own.y & (own.x >> 1);
    uint up = own.z & above.x;
    uint down = below.z & own.x;
    // The closed squares that have the texel as their lower right corner, and as their upper left.
    uint closed_above = (along & up & (up >> 1) & above.y) << 1;
    uint closed_below = along & down & (down >> 1) & below.y;
    uint4 rims = ((own.x & ~uint4(along, up, along << 1, down)) >> 1) & 255u;
    uint3 marks = (uint3(own.x, closed_above, closed_below) >> 1) & 255u;
    return uint2(rims.x | (rims.y << 8) | (rims.z << 16) | (rims.w << 24), marks.x | (marks.y << 8) | (marks.z << 16));
}

[numthreads(128, 1, 1)]
void main(uint3 workgroup_id_in : SV_GroupID, uint3 local_invocation_id_in : SV_GroupThreadID) {
    workgroup_id = workgroup_id_in;
    local_invocation_id = local_invocation_id_in;
    job = jobs[workgroup_id.z];
    uint lane = local_invocation_id.x;
    int first_row = 4 * int(workgroup_id.y);
    for (uint k2 = lane; k2 < uint(LINK_COUNT); k2 += 128u) links[k2] = 0u;
    if (lane < 16u) heights[uint(STRIDE) * (lane >> 1) + 257u * (lane & 1u)] = 0u;
    if (lane == 0u) snowy_columns = 0u;
    uint deep = load_rows(0x3Cu);
    GroupMemoryBarrierWithGroupSync();
    if (deep != 0u) {
        InterlockedOr(snowy_columns, (min(deep & 0x5555u, 1u) | (min(deep & 0xAAAAu, 1u) << 4)) << (lane / 32u));
    }
    GroupMemoryBarrierWithGroupSync();
    if (snowy_columns != 0u) deep |= load_rows(0xC3u) & 0x3FFCu;
    GroupMemoryBarrierWithGroupSync();

    for (; deep != 0u; deep &= deep - 1u) {
        int k = asint(firstbitlow(deep));
        int i = int(lane) + 128 * (k & 1);
        InterlockedOr(links[34 * ((k >> 1) - 1) + 1 + (i >> 3)], links_of(STRIDE * (k >> 1) + 1 + i) << (i & 7));
    }
    GroupMemoryBarrierWithGroupSync();

    uint place = 34u * (lane / 32u + 1u) + 1u + lane % 32u;
    uint2 run = (uint2)0u;
    if (links[place] != 0u) run = describe_run(place);
    counts[lane] = count_run(run.x, run.y, 255u);
    GroupMemoryBarrierWithGroupSync();

    int2 at = int2(int(8u * (lane % 32u)), first_row + int(lane / 32u));
    if (!rigcoat_is_on_shelter_map(job.map, at)) return;
    uint before = 0u;
    uint total = 0u;
    if (snowy_columns != 0u) {
        for (uint other = 0u; other < 32u; ++other) {
            if (other == lane % 32u) before = total;
            total += counts[(lane & ~31u) + other];
        }
    }
    if (at.x == 0) rows[256u * workgroup_id.z + uint(at.y)] = total;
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
