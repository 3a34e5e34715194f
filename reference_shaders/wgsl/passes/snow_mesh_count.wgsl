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

const STATE_BINDING: i32 = 2;

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    first_texel: u32,
    size: u32,
    level: u32,
}

struct mesh_job {
    map: rigcoat_shelter_map,
    up: u32,
    first_vertex: u32,
    max_vertices: u32,
    first_index: u32,
    max_indices: u32,
    layer: u32,
}

const RIMS: u32 = 0u;  // byte d: it has a rim in direction d
const MARKS: u32 = 1u;  // byte 0: it is snowy; bytes 1 and 2: its corner 1 or 3 is a closed square
const BEFORE: u32 = 2u;  // triangles << 16 | vertices, of the row's earlier runs
// The fourth words of the first two runs of every fourth row, with or without snow. They hold a bit for each
// 32 columns that have snow in those four rows, and reach(T) << 16 | visible_depth, which spares the second
// pass the rules.
const SNOWY_COLUMNS: u32 = 3u;
const LIMITS: u32 = 7u;

// Where the members of the C++ snow_rules lie, in words. Spec: SNOW-4.
const VISIBLE_DEPTH: u32 = 5u;
const SLIDE_START: u32 = 16u;
const SLIDE_END: u32 = 17u;

// For each run of the four rows and the two beside them, with an empty run at each end. Byte 0 says which
// texels are snowy, and bytes 1 and 2 which of those are one surface with the next along u and v.
const LINK_COUNT: i32 = 6 * 34;

// The heights of those six rows and the two beside them, with an empty texel at each end.
const STRIDE: i32 = 258;

@group(0) @binding(0) var<storage, read> jobs: array<mesh_job>;
@group(0) @binding(1) var<storage, read> rules: array<u32>;
@group(0) @binding(2) var<storage, read> state: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> numbers: array<u32>;
@group(0) @binding(4) var<storage, read_write> rows: array<u32>;

struct Constants {
    unused: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

var<private> workgroup_id: vec3u;
var<private> local_invocation_id: vec3u;

fn rigcoat_is_on_shelter_map(map: rigcoat_shelter_map, at: vec2i) -> bool {
    return u32(at.x | at.y) < map.size;
}

// A texel's element in a crowd's buffers.
fn rigcoat_shelter_texel_index(map: rigcoat_shelter_map, at: vec2i) -> u32 {
    return map.first_texel + u32(at.y) * map.size + u32(at.x);
}

// A texel's width in height units.
fn rigcoat_shelter_texel_width(map: rigcoat_shelter_map) -> u32 {
    return select(80u, 160u, map.size == 128u) << (map.level & 3u);
}

var<private> job: mesh_job;

// The first of the four words of a texel's run.
fn run_of(at: vec2i) -> u32 {
    let row: u32 = (job.layer & 1u) * job.map.size + u32(at.y);
    return job.map.first_texel + (row * job.map.size + u32(at.x & ~7)) / 2u;
}

// The triangles << 16 | vertices of those of a run's texels that are in `among`.
fn count_run(rims: u32, marks: u32, among: u32) -> u32 {
    let snowy = countOneBits(marks & among);
    let triangles: u32 = 4u * snowy - countOneBits(marks & (among * 0x00010100u));
    return (triangles << 16) | (snowy + countOneBits(rims & (among * 0x01010101u)));
}

// A texel of the map that stands in for one off it. Loads then need no branch, and are under way together.
fn wrapped(at: vec2i) -> vec2i {
    return at & vec2i(i32(job.map.size - 1u));
}

// A texel's height | depth << 16 in the job's layer.
fn slot_at(at: vec2i) -> u32 {
    let slot: u32 = state[rigcoat_shelter_texel_index(job.map, wrapped(at))][job.layer & 1u];
    return select(0u, slot, rigcoat_is_on_shelter_map(job.map, at));
}

// The greatest step in height between neighbours in a row that is still one surface, from the rules
// `ledge` and `slide_end`. Spec: SNOW-4, SNOW-5.
fn rigcoat_detail_snow_reach(map: rigcoat_shelter_map) -> u32 {
    return rigcoat_load_snow_rule(2u) + ((rigcoat_shelter_texel_width(map) * rigcoat_load_snow_rule(17u)) >> 8);
}

fn rigcoat_load_snow_rule(word: u32) -> u32 {
    return rules[word];
}

var<workgroup> links: array<atomic<u32>, LINK_COUNT>;
var<workgroup> counts: array<u32, 128>;
var<workgroup> heights: array<u32, 8 * STRIDE>;
// A bit for each 32 columns in which the four rows have snow.
var<workgroup> snowy_columns: atomic<u32>;

// Whether a texel between two others is on a wall. Spec: SNOW-24.
fn is_wall(height: i32, one: i32, other: i32) -> bool {
    let width: u32 = rigcoat_shelter_texel_width(job.map);
    let gentle = i32((width * rules[SLIDE_START]) >> 8);
    let steep = i32((width * rules[SLIDE_END]) >> 8);
    let up: i32 = max(one, other) - height;
    let down: i32 = height - min(one, other);
    return min(one, other) != 0 &&
        ((up > steep && down > gentle) || (up > (5 * gentle + 3 * steep) / 8 && down > steep));
}

// The bits in `links` of a texel that has snow, as if it were the first of its run.
fn links_of(place: i32) -> u32 {
    let height = i32(heights[place]);
    let next = vec2i(i32(heights[place + 1]), i32(heights[place + STRIDE]));
    let last = vec2i(i32(heights[place - 1]), i32(heights[place - STRIDE]));
    if is_wall(height, next.x, last.x) || is_wall(height, next.y, last.y) { return 0u; }
    let reach = i32(rigcoat_detail_snow_reach(job.map));
    return 1u | select(0u, 0x100u, abs(next.x - height) <= reach) | select(0u, 0x10000u, abs(next.y - height) <= reach);
}

// Loads the invocation's two columns of the rows of `heights` that have a bit in `which`. Returns a bit, at
// twice the row plus the column, for each texel that has snow.
fn load_rows(which: u32) -> u32 {
    var slots: array<u32, 16>;
    for (var k: i32 = 0; k < 16; k++) {
        let at = vec2i(i32(local_invocation_id.x) + 128 * (k & 1), 4 * i32(workgroup_id.y) - 2 + (k >> 1));
        if ((which >> u32(k >> 1)) & 1u) != 0u { slots[k] = slot_at(at); }
    }
    var deep: u32 = 0u;
    for (var k: i32 = 0; k < 16; k++) {
        if ((which >> u32(k >> 1)) & 1u) == 0u { continue; }
        heights[STRIDE * (k >> 1) + 1 + i32(local_invocation_id.x) + 128 * (k & 1)] = slots[k] & 0xFFFFu;
        deep |= select(0u, 1u << u32(k), (slots[k] & 0xFFFFu) != 0u && (slots[k] >> 16) > rules[VISIBLE_DEPTH]);
    }
    return deep;
}

// The three bytes of a run in `links`, each widened by a texel at either end.
fn widened(place: u32) -> vec3u {
    let shifts = vec3u(0u, 8u, 16u);
    return (((vec3u(atomicLoad(&links[place - 1u])) >> shifts) & vec3u(128u)) >> vec3u(7u)) |
        (((vec3u(atomicLoad(&links[place])) >> shifts) & vec3u(255u)) << vec3u(1u)) |
        (((vec3u(atomicLoad(&links[place + 1u])) >> shifts) & vec3u(1u)) << vec3u(9u));
}

// A run's RIMS and MARKS.
fn describe_run(place: u32) -> vec2u {
    let below: vec3u = widened(place - 34u);
    let own: vec3u = widened(place);
    let above: vec3u = widened(place + 34u);
    let along: u32 = own.y & (own.x >> 1);
    let up: u32 = own.z & above.x;
    let down: u32 = below.z & own.x;
    // The closed squares that have the texel as their lower right corner, and as their upper left.
    let closed_above: u32 = (along & up & (up >> 1) & above.y) << 1;
    let closed_below: u32 = along & down & (down >> 1) & below.y;
    let rims: vec4u = ((vec4u(own.x) & ~vec4u(along, up, along << 1, down)) >> vec4u(1u)) & vec4u(255u);
    let marks: vec3u = (vec3u(own.x, closed_above, closed_below) >> vec3u(1u)) & vec3u(255u);
    return vec2u(rims.x | (rims.y << 8) | (rims.z << 16) | (rims.w << 24), marks.x | (marks.y << 8) | (marks.z << 16));
}

@compute @workgroup_size(128, 1, 1)
fn main(@builtin(workgroup_id) workgroup_id_in: vec3u, @builtin(local_invocation_id) local_invocation_id_in: vec3u) {
    _ = &constants;  // keeps its binding in an automatic layout
    workgroup_id = workgroup_id_in;
    local_invocation_id = local_invocation_id_in;
    job = jobs[workgroup_id_in.z];
    let lane: u32 = local_invocation_id_in.x;
    let first_row: i32 = 4 * i32(workgroup_id_in.y);
    for (var k: u32 = lane; k < u32(LINK_COUNT); k += 128u) { atomicStore(&links[k], 0u); }
    if lane < 16u { heights[u32(STRIDE) * (lane >> 1) + 257u * (lane & 1u)] = 0u; }
    if lane == 0u { atomicStore(&snowy_columns, 0u); }
    var deep: u32 = load_rows(0x3Cu);
    workgroupBarrier();
    if deep != 0u {
        atomicOr(&snowy_columns, (min(deep & 0x5555u, 1u) | (min(deep & 0xAAAAu, 1u) << 4)) << (lane / 32u));
    }
    workgroupBarrier();
    if atomicLoad(&snowy_columns) != 0u { deep |= load_rows(0xC3u) & 0x3FFCu; }
    workgroupBarrier();

    for (; deep != 0u; deep &= deep - 1u) {
        let k: i32 = i32(firstTrailingBit(deep));
        let i: i32 = i32(lane) + 128 * (k & 1);
        atomicOr(&links[34 * ((k >> 1) - 1) + 1 + (i >> 3)], links_of(STRIDE * (k >> 1) + 1 + i) << u32(i & 7));
    }
    workgroupBarrier();

    let place: u32 = 34u * (lane / 32u + 1u) + 1u + lane % 32u;
    var run = vec2u(0u);
    if atomicLoad(&links[place]) != 0u { run = describe_run(place); }
    counts[lane] = count_run(run.x, run.y, 255u);
    workgroupBarrier();

    let at = vec2i(i32(8u * (lane % 32u)), first_row + i32(lane / 32u));
    if !rigcoat_is_on_shelter_map(job.map, at) { return; }
    var before: u32 = 0u;
    var total: u32 = 0u;
    if atomicLoad(&snowy_columns) != 0u {
        for (var other: u32 = 0u; other < 32u; other++) {
            if other == lane % 32u { before = total; }
            total += counts[(lane & ~31u) + other];
        }
    }
    if at.x == 0 { rows[256u * workgroup_id_in.z + u32(at.y)] = total; }
    let first: u32 = run_of(at);
    if lane == 0u {
        numbers[first + SNOWY_COLUMNS] = atomicLoad(&snowy_columns);
        numbers[first + LIMITS] = (rigcoat_detail_snow_reach(job.map) << 16) | rules[VISIBLE_DEPTH];
    }
    if total == 0u { return; }
    numbers[first + RIMS] = run.x;
    numbers[first + MARKS] = run.y;
    numbers[first + BEFORE] = before;
}
