// Translated from passes/snow_mesh_write.comp. Change that, and run scripts/shaders write.
//
// Writes the snow meshes and their indirect draws. SNOW-24 to SNOW-26.

// From snow_mesh_write_main.glsl:
// snow_mesh_write, but for its indices. The including pass defines `most_vertices` and `put_index`.
//
// Workgroup y takes a tile of 32 by 8 texels from the same place in each quarter of the map. An avatar stands
// in the middle and seldom spans half the map, so most workgroups find snow in one tile at most.

// From snow_mesh_job.glsl:
// The C++ snow_mesh_job. Spec: SNOW-34.

// From snow_meshes.glsl:
// What snow_mesh_count and snow_mesh_write share. Workgroup z serves job z. Each defines STATE_BINDING.
//
// The first pass leaves the second two kinds of notes. `rows` has triangles << 16 | vertices for each row,
// 256 to a job. `numbers` has four words for each run of eight texels in a row that has snow, and gives each
// layer half of the map's words. In the first two, a byte holds a bit for each of the eight.

// From snow_mesh_shape.glsl:
// The shape of the mesh in one tile of 32 by 8 texels, for snow_mesh_write. Spec: SNOW-26, SNOW-29 to
// SNOW-32.

static const uint most_vertices = 0xFFFFFFFFu;

#define STATE_BINDING 1

#define RIGCOAT_SHELTER_DEPTH_UNIT (1.0f / 262144.0f)

#define RIGCOAT_UP_AXIS_Z 1u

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

// A window round the tile: 8 more texels at each end of a row, and 6 more rows each way, which is as far as a
// rim looks. A `place` is a texel of it, row by row.
static const int STRIDE = 48;
static const int WINDOW_ROWS = 20;
static const int FIRST_PLACE = 6 * STRIDE + 8;

StructuredBuffer<mesh_job> jobs : register(t0);
StructuredBuffer<uint2> state : register(t1);
StructuredBuffer<uint> numbers : register(t2);
StructuredBuffer<uint> rows : register(t3);
RWStructuredBuffer<float> positions : register(u4);
RWStructuredBuffer<float> normals : register(u5);
RWStructuredBuffer<uint> indices_ : register(u6);
RWStructuredBuffer<uint> draws : register(u7);

static uint3 workgroup_id;
static uint3 local_invocation_id;

#ifndef RIGCOAT_DETAIL_QUOTIENT
#define RIGCOAT_DETAIL_QUOTIENT
// a / b, which FXC would warn of.
int rigcoat_detail_quotient(int a, int b) {
    return sign(a) * sign(b) * int(uint(abs(a)) / uint(abs(b)));
}
#endif

#ifndef RIGCOAT_DETAIL_REMAINDER
#define RIGCOAT_DETAIL_REMAINDER
// a % b, which FXC would warn of.
int rigcoat_detail_remainder(int a, int b) {
    return sign(a) * int(uint(abs(a)) % uint(abs(b)));
}
#endif

void put_index(uint place, uint vertex) {
    indices_[place] = vertex;
}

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

// The height of the avatar's origin.
int rigcoat_detail_origin_height(rigcoat_shelter_map map) {
    return int(8192u * (1u + (map.level >> 2)));
}

float3 rigcoat_from_map_axes(float3 v, uint up) {
    return up == RIGCOAT_UP_AXIS_Z ? v : float3(v.x, v.z, -v.y);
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

groupshared uint slots[STRIDE * WINDOW_ROWS];
// For each of its runs: RIMS, MARKS, and the vertices and triangles that come before it in the mesh.
groupshared uint run_rims[6 * WINDOW_ROWS];
groupshared uint run_marks[6 * WINDOW_ROWS];
groupshared uint2 run_firsts[6 * WINDOW_ROWS];

// Directions count modulo 4, and 0 to 3 are +u, +v, -u and -v.
int2 toward(int direction) {
    return (direction & 1) == 0 ? int2(1 - (direction & 3), 0) : int2(0, 2 - (direction & 3));
}

int step_toward(int direction) {
    return ((direction & 1) == 0 ? 1 : STRIDE) * (1 - (direction & 2));
}

int height_of(int place) {
    return int(slots[place] & 0xFFFFu);
}

// A snowy texel's rims, with direction d in bit 8 d.
uint rims_of(int place) {
    return (run_rims[place >> 3] >> (place & 7)) & 0x01010101u;
}

bool is_joined(uint rims, int direction) {
    return ((rims >> (8 * (direction & 3))) & 1u) == 0u;
}

// The numbers of a snowy texel's centre and of its first triangle.
uint2 firsts_of(int place) {
    uint counts = count_run(run_rims[place >> 3], run_marks[place >> 3], (1u << (place & 7)) - 1u);
    return run_firsts[place >> 3] + uint2(counts & 0xFFFFu, counts >> 16);
}

// A snowy texel's MARKS.
uint marks_of(int place) {
    return (run_marks[place >> 3] >> (place & 7)) & 0x010101u;
}

// The number of the vertex of a rim, given that of its texel's centre.
uint rim_number(int2 rim, uint centre) {
    return centre + uint(asint(countbits(rims_of(rim.x) << (8 * (3 - (rim.y & 3))))));
}

int bell(int offset) {
    return offset == 0 ? 6 : 7 - 3 * abs(offset);
}

int slope(int offset) {
    return sign(offset) * (3 - abs(offset));
}

// The centre's level, and the rise of the surface over two texels along u and v. Spec: SNOW-26, SNOW-29.
int smooth_centre(int place, int reach, int visible, out float2 surface_rise) {
    // The heights of the nearest three by three texels, or 0 for those that do not count.
    int nearest[9];
    int height = height_of(place);
    int weights = 0;
    int sum = 0;
    int2 rise = (int2)0;
    for (int b = -2; b <= 2; ++b) {
        // Each kept texel adds its depth and 2^21, so that a row's weights come with its sum.
        int row_sum = 0;
        int row_rise = 0;
        for (int a = -2; a <= 2; ++a) {
            uint other = slots[place + STRIDE * b + a];
            int within = max(abs(a), abs(b)) * reach;
            int lowest = max(height - within, 1);
            int depth = int(other >> 16);
            bool counts = (other & 0xFFFFu) - uint(lowest) <= uint(height + within - lowest) && depth > visible;
            if (max(abs(a), abs(b)) < 2) nearest[3 * b + a + 4] = counts ? int(other & 0xFFFFu) : 0;
            if (counts) {
                row_sum += bell(a) * (depth + 0x200000);
                row_rise += slope(a) * depth;
            }
        }
        weights += bell(b) * (row_sum >> 21);
        sum += bell(b) * (row_sum & 0x1FFFFF);
        rise += int2(bell(b) * row_rise, slope(b) * (row_sum & 0x1FFFFF));
    }
    int2 pairs = (int2)0;
    int2 steps = (int2)0;
    for (int k = 0; k < 6; ++k) {
        int2 first = int2(nearest[rigcoat_detail_quotient(k, 2) * 3 + rigcoat_detail_remainder(k, 2)],
                          nearest[rigcoat_detail_quotient(k, 2) + rigcoat_detail_remainder(k, 2) * 3]);
        int2 second = int2(nearest[rigcoat_detail_quotient(k, 2) * 3 + rigcoat_detail_remainder(k, 2) + 1],
                           nearest[rigcoat_detail_quotient(k, 2) + rigcoat_detail_remainder(k, 2) * 3 + 3]);
        int2 weight = min(min(first, second), 1) * (rigcoat_detail_quotient(k, 2) == 1 ? 2 : 1);
        pairs += weight;
        steps += weight * (second - first);
    }
    pairs = max(pairs, 1);
    surface_rise = float2((rise >> 6) * pairs + 64 * steps) / float2(pairs);
    int depth = max(((sum >> 8) * weights) >> 8, min(int(slots[place] >> 16), 4 * visible));
    return 32 * height + depth;
}

// The next rim along the snow's edge, as a place and a direction: counter-clockwise for a `way` of 1, and
// clockwise for -1. Spec: SNOW-30.
int2 next_rim(int2 rim, int way) {
    rim.y += way;
    for (int k = 0; k < 3; ++k) rim += is_joined(rims_of(rim.x), rim.y) ? int2(step_toward(rim.y), -way) : (int2)0;
    return rim;
}

// Where a rim meets the body before it is smoothed: in half texels from the window's corner, and its level.
// Spec: SNOW-31.
int3 foot_of(int2 rim) {
    int behind = is_joined(rims_of(rim.x), rim.y + 2) ? rim.x - step_toward(rim.y) : rim.x;
    int2 at = int2(int(uint(rim.x) % uint(STRIDE)), int(uint(rim.x) / uint(STRIDE)));
    return int3(2 * at + 1 + toward(rim.y), 48 * height_of(rim.x) - 16 * height_of(behind));
}

// A rim's vertex: u and v from the window's corner and the level, in depth units. Spec: SNOW-32.
int3 rim_vertex(int2 rim) {
    int3 start = foot_of(rim);
    int2 left = rim;
    int2 right = rim;
    int3 pull = -48 * start;
    bool2 hollow = (bool2)false;
    for (int k = 0; k < 5; ++k) {
        left = next_rim(left, 1);
        right = next_rim(right, -1);
        if (k == 0) hollow = bool2(right.y > rim.y, left.y < rim.y);
        pull += (k < 4 ? 14 - 5 * k : -2) * (foot_of(left) + foot_of(right));
    }
    int width = int(rigcoat_shelter_texel_width(job.map));
    int2 outward = toward(rim.y);
    int2 aside = toward(rim.y + 1);
    int out_by =
        clamp((pull.x * outward.x + pull.y * outward.y) * rigcoat_detail_quotient(width, 4), -13 * width, 13 * width);
    int most = 15 * width - abs(out_by);
    int tight = min(most, rigcoat_detail_quotient(16 * width + out_by, 24) * 2);
    int aside_by = clamp((pull.x * aside.x + pull.y * aside.y) * rigcoat_detail_quotient(width, 4),
                         hollow.x ? -tight : -most, hollow.y ? tight : most);
    // An odd coordinate tells snow_mesh_ride that the vertex has left its texel.
    if (out_by >= 0) ++out_by;
    return int3(start.xy * 16 * width + out_by * outward + aside_by * aside, start.z + (pull.z >> 6));
}

// The counts of each eight rows, and then of the part of its eight that comes before each row of
// `before_row`.
groupshared uint band_counts[32 + 21];
// The vertices and triangles before each row that a tile or a neighbour of its texels lies in: ten rows for
// the lower tiles, ten for the upper, and the map's end.
groupshared uint2 before_row[21];
// The rims of the tile in hand, as place << 2 | direction. They are few and slow, so each gets an invocation.
groupshared uint rim_queue[1024];
groupshared uint rim_count;

// The first texel of the workgroup's tile in the first quarter. If it is not in that quarter, the workgroup
// is spare.
int2 first_corner() {
    uint across = job.map.size / 64u;
    return int2(int(32u * (workgroup_id.y & (across - 1u))), int(8u * (workgroup_id.y >> asint(firstbitlow(across)))));
}

// A bit for each of the workgroup's tiles that may have snow.
uint snowy_tiles() {
    int2 first = first_corner();
    int half_size = int(job.map.size / 2u);
    if (first.y >= half_size) return 0u;
    uint tiles = 0u;
    for (int upper = 0; upper < 2; ++upper) {
        int2 at = int2(0, first.y + upper * half_size);
        uint columns =
            (numbers[run_of(at) + SNOWY_COLUMNS] | numbers[run_of(at + int2(0, 4)) + SNOWY_COLUMNS]) >> (first.x >> 5);
        tiles |= ((columns & 1u) | (((columns >> (half_size >> 5)) & 1u) << 1)) << (2 * upper);
    }
    return tiles;
}

// The tile in hand, and the first texel of its window.
static uint tile;
static int2 window_corner;

uint2 unpack_counts(uint counts) {
    return uint2(counts & 0xFFFFu, counts >> 16);
}

// The row that an element of `before_row` is for.
int listed_row(uint element) {
    if (element == 20u) return int(job.map.size);
    return first_corner().y + int(element / 10u * job.map.size / 2u + element % 10u) - 1;
}

void count_band(uint element) {
    int end = element < 32u ? 8 * int(element) + 8 : listed_row(element - 32u);
    int first = element < 32u ? end - 8 : end & ~7;
    uint sum = 0u;
    for (int row = 0; row < 8; ++row) {
        uint counts = rows[256u * workgroup_id.z + uint((first + row) & 255)];
        sum += first >= 0 && first + row < end ? counts : 0u;
    }
    band_counts[element] = sum;
}

void count_before(uint element) {
    int bands = listed_row(element) >> 3;
    uint2 sum = unpack_counts(band_counts[32u + element]);
    for (int band = 0; band < 32; ++band) sum += unpack_counts(band_counts[band] * (band < bands ? 1u : 0u));
    before_row[element] = sum;
}

// The runs of a row without snow are stale, and those off the map are another's, but nothing is joined to
// them.
void load_window() {
    uint lane = local_invocation_id.x;
    if (lane == 120u) rim_count = 0u;
    if (lane >= 120u) return;
    int2 at = wrapped(window_corner + int2(int(8u * (lane % 6u)), int(lane / 6u)));
    uint run = run_of(at);
    uint3 words = uint3(numbers[run + RIMS], numbers[run + MARKS], numbers[run + BEFORE]);
    bool has_snow = rows[256u * workgroup_id.z + uint(at.y)] != 0u;
    // Five rows of 24 invocations take two texels each, four times.
    int2 own = int2(int(lane % 24u), int(lane / 24u));
    uint loaded[8];
    for (int k = 0; k < 8; ++k) loaded[k] = slot_at(window_corner + own + int2(24 * (k & 1), 5 * (k >> 1)));
    for (int k2 = 0; k2 < 8; ++k2) slots[STRIDE * (own.y + 5 * (k2 >> 1)) + own.x + 24 * (k2 & 1)] = loaded[k2];
    run_rims[lane] = words.x;
    run_marks[lane] = has_snow ? words.y : 0u;
    run_firsts[lane] = before_row[10u * (tile >> 1) + clamp(lane / 6u, 5u, 14u) - 5u] + unpack_counts(words.z);
}

// The point's u and v count from the window's corner.
void put_position(uint vertex, int3 point_) {
    int2 corner = (window_corner - int(job.map.size / 2u)) * int(rigcoat_shelter_texel_width(job.map));
    point_ += 32 * int3(corner, -rigcoat_detail_origin_height(job.map));
    // Negated as integers, so that no coordinate is -0.
    float3 position = float3(job.up == 0u ? int3(point_.x, point_.z, -point_.y) : point_) * RIGCOAT_SHELTER_DEPTH_UNIT;
    for (uint k = 0u; k < 3u; ++k) positions[3u * (job.first_vertex + vertex) + k] = position[k];
}

void put_normal(uint vertex, float3 normal) {
    for (uint k = 0u; k < 3u; ++k) normals[3u * (job.first_vertex + vertex) + k] = normal[k];
}

// The triangle of a texel's corner, which is not an odd one that is closed. Spec: SNOW-25.
void put_triangle(uint texels_first, uint marks, int corner, uint3 vertices_) {
    uint first = job.first_index + 3u * (texels_first + uint(corner) - (corner > 1 ? (marks >> 8) & 1u : 0u));
    for (uint k = 0u; k < 3u; ++k) put_index(first + k, vertices_[k]);
}

// Writes a texel's centre, all its normals and the triangles of its closed squares, and queues its rims.
void emit_texel(int2 within, uint limits) {
    int place = FIRST_PLACE + STRIDE * within.y + within.x;
    uint marks = marks_of(place);
    if (marks == 0u) return;
    uint2 firsts = firsts_of(place);
    float2 rise;
    int level = smooth_centre(place, int(limits >> 16), int(limits & 0xFFFFu), rise);
    int width = int(rigcoat_shelter_texel_width(job.map));
    float3 normal = float3(-rise, float(64 * width));
    normal = rigcoat_from_map_axes(normal * rsqrt(dot(normal, normal)), job.up);
    put_position(firsts.x, int3((2 * (within + int2(8, 6)) + 1) * 16 * width, level));
    put_normal(firsts.x, normal);
    uint last = firsts.x;
    for (uint rims = rims_of(place); rims != 0u; rims &= rims - 1u) {
        ++last;
        put_normal(last, normal);
        uint entry;
        InterlockedAdd(rim_count, 1u, entry);
        rim_queue[entry] = uint((place << 2) | (asint(firstbitlow(rims)) >> 3));
    }

    // Its corners 0 and 2 are the corners 1 and 3 of the texels beside it.
    if (is_joined(rims_of(place), 0) && (marks_of(place + 1) & 0x100u) != 0u) {
        put_triangle(firsts.y, marks, 0, uint3(firsts_of(place + STRIDE).x, firsts.x, last + 1u));
    }
    if (is_joined(rims_of(place), 2) && (marks_of(place - 1) & 0x10000u) != 0u) {
        uint before = firsts.x - 1u - uint(asint(countbits(rims_of(place - 1))));
        put_triangle(firsts.y, marks, 2, uint3(firsts_of(place - STRIDE).x, firsts.x, before));
    }
}

// Every other triangle is part of a fan that goes round a corner, from one rim to the next one clockwise.
void emit_fan(int2 rim) {
    uint2 firsts = firsts_of(rim.x);
    uint start = rim_number(rim, firsts.x);
    int2 side = int2(rim.x, (rim.y + 3) & 3);
    bool joined = true;
    for (int k = 0; k < 4 && joined; ++k) {
        joined = is_joined(rims_of(side.x), side.y);
        int next = joined ? side.x + step_toward(side.y) : side.x;
        uint2 next_firsts = firsts_of(next);
        put_triangle(firsts.y, marks_of(side.x), side.y,
                     uint3(start, firsts.x, joined ? next_firsts.x : rim_number(side, firsts.x)));
        side = int2(next, (side.y + 1) & 3);
        firsts = next_firsts;
    }
}

// The vertices go to the first invocations and the fans to the last, so that both are made at once.
void emit_rims() {
    for (uint k = local_invocation_id.x; k < rim_count; k += 128u) {
        int2 rim = int2(int(rim_queue[k] >> 2), int(rim_queue[k] & 3u));
        put_position(rim_number(rim, firsts_of(rim.x).x), rim_vertex(rim));
    }
    for (uint k2 = 127u - local_invocation_id.x; k2 < rim_count; k2 += 128u) {
        emit_fan(int2(int(rim_queue[k2] >> 2), int(rim_queue[k2] & 3u)));
    }
}

void put_draw(uint2 needed, bool fits) {
    uint first = 7u * workgroup_id.z;
    draws[first] = fits ? 3u * needed.y : 0u;
    draws[first + 1u] = 1u;
    draws[first + 2u] = job.first_index;
    draws[first + 3u] = job.first_vertex;
    draws[first + 4u] = 0u;
    draws[first + 5u] = needed.x;
    draws[first + 6u] = 3u * needed.y;
}

[numthreads(128, 1, 1)]
void main(uint3 workgroup_id_in : SV_GroupID, uint3 local_invocation_id_in : SV_GroupThreadID) {
    workgroup_id = workgroup_id_in;
    local_invocation_id = local_invocation_id_in;
    job = jobs[workgroup_id.z];
    uint lane = local_invocation_id.x;
    uint limits = numbers[run_of((int2)0) + LIMITS];
    uint tiles = snowy_tiles();
    bool counts = tiles != 0u || workgroup_id.y == 0u;
    if (counts && lane < 32u + 21u) count_band(lane);
    GroupMemoryBarrierWithGroupSync();
    if (counts && lane < 21u) count_before(lane);
    GroupMemoryBarrierWithGroupSync();

    if (counts) {
        uint2 needed = before_row[20];
        bool fits = needed.x <= min(job.max_vertices, most_vertices) && 3u * needed.y <= job.max_indices;
        if (workgroup_id.y == 0u && lane == 0u) put_draw(needed, fits);
        if (!fits) tiles = 0u;
    }
    for (int turn = 0; turn < 4; ++turn) {
        if (tiles != 0u) {
            tile = uint(asint(firstbitlow(tiles)));
            window_corner = first_corner() + int2(int(tile & 1u), int(tile >> 1)) * int(job.map.size / 2u) - int2(8, 6);
            load_window();
        }
        GroupMemoryBarrierWithGroupSync();
        for (uint texel = lane; tiles != 0u && texel < 256u; texel += 128u) {
            emit_texel(int2(int(texel % 32u), int(texel / 32u)), limits);
        }
        GroupMemoryBarrierWithGroupSync();
        if (tiles != 0u) emit_rims();
        GroupMemoryBarrierWithGroupSync();
        tiles &= tiles - 1u;
    }
}
