// Translated from passes/snow_mesh_write16.comp. Change that, and run scripts/shaders write.
//
// snow_mesh_write for 16-bit indices.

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

const most_vertices: u32 = 65535u;

const STATE_BINDING: i32 = 1;

const RIGCOAT_SHELTER_DEPTH_UNIT: f32 = 1.0 / 262144.0;

const RIGCOAT_UP_AXIS_Z: u32 = 1u;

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

// A window round the tile: 8 more texels at each end of a row, and 6 more rows each way, which is as far as a
// rim looks. A `place` is a texel of it, row by row.
const STRIDE: i32 = 48;
const WINDOW_ROWS: i32 = 20;
const FIRST_PLACE: i32 = 6 * STRIDE + 8;

@group(0) @binding(0) var<storage, read> jobs: array<mesh_job>;
@group(0) @binding(1) var<storage, read> state: array<vec2u>;
@group(0) @binding(2) var<storage, read> numbers: array<u32>;
@group(0) @binding(3) var<storage, read> rows: array<u32>;
@group(0) @binding(4) var<storage, read_write> positions: array<f32>;
@group(0) @binding(5) var<storage, read_write> normals: array<f32>;
@group(0) @binding(6) var<storage, read_write> indices: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> draws: array<u32>;

struct Constants {
    unused: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

var<private> workgroup_id: vec3u;
var<private> local_invocation_id: vec3u;

// The word's other half may be another invocation's, or another mesh's.
fn put_index(place: u32, vertex: u32) {
    let shift: u32 = 16u * (place & 1u);
    atomicAnd(&indices[place >> 1], ~(0xFFFFu << shift));
    atomicOr(&indices[place >> 1], vertex << shift);
}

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

// The height of the avatar's origin.
fn rigcoat_detail_origin_height(map: rigcoat_shelter_map) -> i32 {
    return i32(8192u * (1u + (map.level >> 2)));
}

fn rigcoat_from_map_axes(v: vec3f, up: u32) -> vec3f {
    return select(vec3f(v.x, v.z, -v.y), v, up == RIGCOAT_UP_AXIS_Z);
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

var<workgroup> slots: array<u32, STRIDE * WINDOW_ROWS>;
// For each of its runs: RIMS, MARKS, and the vertices and triangles that come before it in the mesh.
var<workgroup> run_rims: array<u32, 6 * WINDOW_ROWS>;
var<workgroup> run_marks: array<u32, 6 * WINDOW_ROWS>;
var<workgroup> run_firsts: array<vec2u, 6 * WINDOW_ROWS>;

// Directions count modulo 4, and 0 to 3 are +u, +v, -u and -v.
fn toward(direction: i32) -> vec2i {
    return select(vec2i(0, 2 - (direction & 3)), vec2i(1 - (direction & 3), 0), (direction & 1) == 0);
}

fn step_toward(direction: i32) -> i32 {
    return select(STRIDE, 1, (direction & 1) == 0) * (1 - (direction & 2));
}

fn height_of(place: i32) -> i32 {
    return i32(slots[place] & 0xFFFFu);
}

// A snowy texel's rims, with direction d in bit 8 d.
fn rims_of(place: i32) -> u32 {
    return (run_rims[place >> 3] >> u32(place & 7)) & 0x01010101u;
}

fn is_joined(rims: u32, direction: i32) -> bool {
    return ((rims >> u32(8 * (direction & 3))) & 1u) == 0u;
}

// The numbers of a snowy texel's centre and of its first triangle.
fn firsts_of(place: i32) -> vec2u {
    let counts: u32 = count_run(run_rims[place >> 3], run_marks[place >> 3], (1u << u32(place & 7)) - 1u);
    return run_firsts[place >> 3] + vec2u(counts & 0xFFFFu, counts >> 16);
}

// A snowy texel's MARKS.
fn marks_of(place: i32) -> u32 {
    return (run_marks[place >> 3] >> u32(place & 7)) & 0x010101u;
}

// The number of the vertex of a rim, given that of its texel's centre.
fn rim_number(rim: vec2i, centre: u32) -> u32 {
    return centre + countOneBits(rims_of(rim.x) << u32(8 * (3 - (rim.y & 3))));
}

fn bell(offset: i32) -> i32 {
    return select(7 - 3 * abs(offset), 6, offset == 0);
}

fn slope(offset: i32) -> i32 {
    return sign(offset) * (3 - abs(offset));
}

// The centre's level, and the rise of the surface over two texels along u and v. Spec: SNOW-26, SNOW-29.
fn smooth_centre(place: i32, reach: i32, visible: i32, surface_rise: ptr<function, vec2f>) -> i32 {
    // The heights of the nearest three by three texels, or 0 for those that do not count.
    var nearest: array<i32, 9>;
    let height: i32 = height_of(place);
    var weights: i32 = 0;
    var sum: i32 = 0;
    var rise = vec2i(0);
    for (var b: i32 = -2; b <= 2; b++) {
        // Each kept texel adds its depth and 2^21, so that a row's weights come with its sum.
        var row_sum: i32 = 0;
        var row_rise: i32 = 0;
        for (var a: i32 = -2; a <= 2; a++) {
            let other: u32 = slots[place + STRIDE * b + a];
            let within: i32 = max(abs(a), abs(b)) * reach;
            let lowest: i32 = max(height - within, 1);
            let depth = i32(other >> 16);
            let counts: bool = (other & 0xFFFFu) - u32(lowest) <= u32(height + within - lowest) && depth > visible;
            if max(abs(a), abs(b)) < 2 { nearest[3 * b + a + 4] = select(0, i32(other & 0xFFFFu), counts); }
            if counts {
                row_sum += bell(a) * (depth + 0x200000);
                row_rise += slope(a) * depth;
            }
        }
        weights += bell(b) * (row_sum >> 21);
        sum += bell(b) * (row_sum & 0x1FFFFF);
        rise += vec2i(bell(b) * row_rise, slope(b) * (row_sum & 0x1FFFFF));
    }
    var pairs = vec2i(0);
    var steps = vec2i(0);
    for (var k: i32 = 0; k < 6; k++) {
        let first = vec2i(nearest[k / 2 * 3 + k % 2], nearest[k / 2 + k % 2 * 3]);
        let second = vec2i(nearest[k / 2 * 3 + k % 2 + 1], nearest[k / 2 + k % 2 * 3 + 3]);
        let weight: vec2i = min(min(first, second), vec2i(1)) * select(1, 2, k / 2 == 1);
        pairs += weight;
        steps += weight * (second - first);
    }
    pairs = max(pairs, vec2i(1));
    *surface_rise = vec2f((rise >> vec2u(6u)) * pairs + 64 * steps) / vec2f(pairs);
    let depth: i32 = max(((sum >> 8) * weights) >> 8, min(i32(slots[place] >> 16), 4 * visible));
    return 32 * height + depth;
}

// The next rim along the snow's edge, as a place and a direction: counter-clockwise for a `way` of 1, and
// clockwise for -1. Spec: SNOW-30.
fn next_rim(rim_in: vec2i, way: i32) -> vec2i {
    var rim = rim_in;
    rim.y += way;
    for (var k: i32 = 0; k < 3; k++) {
        rim += select(vec2i(0), vec2i(step_toward(rim.y), -way), is_joined(rims_of(rim.x), rim.y));
    }
    return rim;
}

// Where a rim meets the body before it is smoothed: in half texels from the window's corner, and its level.
// Spec: SNOW-31.
fn foot_of(rim: vec2i) -> vec3i {
    let behind: i32 = select(rim.x, rim.x - step_toward(rim.y), is_joined(rims_of(rim.x), rim.y + 2));
    let at = vec2i(i32(u32(rim.x) % u32(STRIDE)), i32(u32(rim.x) / u32(STRIDE)));
    return vec3i(2 * at + 1 + toward(rim.y), 48 * height_of(rim.x) - 16 * height_of(behind));
}

// A rim's vertex: u and v from the window's corner and the level, in depth units. Spec: SNOW-32.
fn rim_vertex(rim: vec2i) -> vec3i {
    let start: vec3i = foot_of(rim);
    var left: vec2i = rim;
    var right: vec2i = rim;
    var pull: vec3i = -48 * start;
    var hollow = vec2<bool>(false);
    for (var k: i32 = 0; k < 5; k++) {
        left = next_rim(left, 1);
        right = next_rim(right, -1);
        if k == 0 { hollow = vec2<bool>(right.y > rim.y, left.y < rim.y); }
        pull += select(-2, 14 - 5 * k, k < 4) * (foot_of(left) + foot_of(right));
    }
    let width = i32(rigcoat_shelter_texel_width(job.map));
    let outward: vec2i = toward(rim.y);
    let aside: vec2i = toward(rim.y + 1);
    var out_by: i32 = clamp((pull.x * outward.x + pull.y * outward.y) * (width / 4), -13 * width, 13 * width);
    let most: i32 = 15 * width - abs(out_by);
    let tight: i32 = min(most, (16 * width + out_by) / 24 * 2);
    let aside_by: i32 = clamp((pull.x * aside.x + pull.y * aside.y) * (width / 4), select(-most, -tight, hollow.x),
                              select(most, tight, hollow.y));
    // An odd coordinate tells snow_mesh_ride that the vertex has left its texel.
    if out_by >= 0 { out_by++; }
    return vec3i(start.xy * 16 * width + out_by * outward + aside_by * aside, start.z + (pull.z >> 6));
}

// The counts of each eight rows, and then of the part of its eight that comes before each row of
// `before_row`.
var<workgroup> band_counts: array<u32, 32 + 21>;
// The vertices and triangles before each row that a tile or a neighbour of its texels lies in: ten rows for
// the lower tiles, ten for the upper, and the map's end.
var<workgroup> before_row: array<vec2u, 21>;
// The rims of the tile in hand, as place << 2 | direction. They are few and slow, so each gets an invocation.
var<workgroup> rim_queue: array<u32, 1024>;
var<workgroup> rim_count: atomic<u32>;

// The first texel of the workgroup's tile in the first quarter. If it is not in that quarter, the workgroup
// is spare.
fn first_corner() -> vec2i {
    let across: u32 = job.map.size / 64u;
    return vec2i(i32(32u * (workgroup_id.y & (across - 1u))), i32(8u * (workgroup_id.y >> firstTrailingBit(across))));
}

// A bit for each of the workgroup's tiles that may have snow.
fn snowy_tiles() -> u32 {
    let first: vec2i = first_corner();
    let half_size = i32(job.map.size / 2u);
    if first.y >= half_size { return 0u; }
    var tiles: u32 = 0u;
    for (var upper: i32 = 0; upper < 2; upper++) {
        let at = vec2i(0, first.y + upper * half_size);
        let columns: u32 = (numbers[run_of(at) + SNOWY_COLUMNS] | numbers[run_of(at + vec2i(0, 4)) + SNOWY_COLUMNS]) >>
            u32(first.x >> 5);
        tiles |= ((columns & 1u) | (((columns >> u32(half_size >> 5)) & 1u) << 1)) << u32(2 * upper);
    }
    return tiles;
}

// The tile in hand, and the first texel of its window.
var<private> tile: u32;
var<private> window_corner: vec2i;

fn unpack_counts(counts: u32) -> vec2u {
    return vec2u(counts & 0xFFFFu, counts >> 16);
}

// The row that an element of `before_row` is for.
fn listed_row(element: u32) -> i32 {
    if element == 20u { return i32(job.map.size); }
    return first_corner().y + i32(element / 10u * job.map.size / 2u + element % 10u) - 1;
}

fn count_band(element: u32) {
    let end: i32 = select(listed_row(element - 32u), 8 * i32(element) + 8, element < 32u);
    let first: i32 = select(end & ~7, end - 8, element < 32u);
    var sum: u32 = 0u;
    for (var row: i32 = 0; row < 8; row++) {
        let counts: u32 = rows[256u * workgroup_id.z + u32((first + row) & 255)];
        sum += select(0u, counts, first >= 0 && first + row < end);
    }
    band_counts[element] = sum;
}

fn count_before(element: u32) {
    let bands: i32 = listed_row(element) >> 3;
    var sum: vec2u = unpack_counts(band_counts[32u + element]);
    for (var band: i32 = 0; band < 32; band++) {
        sum += unpack_counts(band_counts[band] * select(0u, 1u, band < bands));
    }
    before_row[element] = sum;
}

// The runs of a row without snow are stale, and those off the map are another's, but nothing is joined to
// them.
fn load_window() {
    let lane: u32 = local_invocation_id.x;
    if lane == 120u { atomicStore(&rim_count, 0u); }
    if lane >= 120u { return; }
    let at: vec2i = wrapped(window_corner + vec2i(i32(8u * (lane % 6u)), i32(lane / 6u)));
    let run: u32 = run_of(at);
    let words = vec3u(numbers[run + RIMS], numbers[run + MARKS], numbers[run + BEFORE]);
    let has_snow: bool = rows[256u * workgroup_id.z + u32(at.y)] != 0u;
    // Five rows of 24 invocations take two texels each, four times.
    let own = vec2i(i32(lane % 24u), i32(lane / 24u));
    var loaded: array<u32, 8>;
    for (var k: i32 = 0; k < 8; k++) { loaded[k] = slot_at(window_corner + own + vec2i(24 * (k & 1), 5 * (k >> 1))); }
    for (var k: i32 = 0; k < 8; k++) { slots[STRIDE * (own.y + 5 * (k >> 1)) + own.x + 24 * (k & 1)] = loaded[k]; }
    run_rims[lane] = words.x;
    run_marks[lane] = select(0u, words.y, has_snow);
    run_firsts[lane] = before_row[10u * (tile >> 1) + clamp(lane / 6u, 5u, 14u) - 5u] + unpack_counts(words.z);
}

// The point's u and v count from the window's corner.
fn put_position(vertex: u32, point_in: vec3i) {
    var point = point_in;
    let corner: vec2i = (window_corner - i32(job.map.size / 2u)) * i32(rigcoat_shelter_texel_width(job.map));
    point += 32 * vec3i(corner, -rigcoat_detail_origin_height(job.map));
    // Negated as integers, so that no coordinate is -0.
    let position: vec3f =
        vec3f(select(point, vec3i(point.x, point.z, -point.y), job.up == 0u)) * RIGCOAT_SHELTER_DEPTH_UNIT;
    for (var k: u32 = 0u; k < 3u; k++) { positions[3u * (job.first_vertex + vertex) + k] = position[k]; }
}

fn put_normal(vertex: u32, normal: vec3f) {
    for (var k: u32 = 0u; k < 3u; k++) { normals[3u * (job.first_vertex + vertex) + k] = normal[k]; }
}

// The triangle of a texel's corner, which is not an odd one that is closed. Spec: SNOW-25.
fn put_triangle(texels_first: u32, marks: u32, corner: i32, vertices: vec3u) {
    let first: u32 = job.first_index + 3u * (texels_first + u32(corner) - select(0u, (marks >> 8) & 1u, corner > 1));
    for (var k: u32 = 0u; k < 3u; k++) { put_index(first + k, vertices[k]); }
}

// Writes a texel's centre, all its normals and the triangles of its closed squares, and queues its rims.
fn emit_texel(within: vec2i, limits: u32) {
    let place: i32 = FIRST_PLACE + STRIDE * within.y + within.x;
    let marks: u32 = marks_of(place);
    if marks == 0u { return; }
    let firsts: vec2u = firsts_of(place);
    var rise: vec2f;
    let level: i32 = smooth_centre(place, i32(limits >> 16), i32(limits & 0xFFFFu), &rise);
    let width = i32(rigcoat_shelter_texel_width(job.map));
    var normal = vec3f(-rise, f32(64 * width));
    normal = rigcoat_from_map_axes(normal * inverseSqrt(dot(normal, normal)), job.up);
    put_position(firsts.x, vec3i((2 * (within + vec2i(8, 6)) + 1) * 16 * width, level));
    put_normal(firsts.x, normal);
    var last: u32 = firsts.x;
    for (var rims: u32 = rims_of(place); rims != 0u; rims &= rims - 1u) {
        last++;
        put_normal(last, normal);
        let entry = atomicAdd(&rim_count, 1u);
        rim_queue[entry] = u32((place << 2) | (i32(firstTrailingBit(rims)) >> 3));
    }

    // Its corners 0 and 2 are the corners 1 and 3 of the texels beside it.
    if is_joined(rims_of(place), 0) && (marks_of(place + 1) & 0x100u) != 0u {
        put_triangle(firsts.y, marks, 0, vec3u(firsts_of(place + STRIDE).x, firsts.x, last + 1u));
    }
    if is_joined(rims_of(place), 2) && (marks_of(place - 1) & 0x10000u) != 0u {
        let before: u32 = firsts.x - 1u - countOneBits(rims_of(place - 1));
        put_triangle(firsts.y, marks, 2, vec3u(firsts_of(place - STRIDE).x, firsts.x, before));
    }
}

// Every other triangle is part of a fan that goes round a corner, from one rim to the next one clockwise.
fn emit_fan(rim: vec2i) {
    var firsts: vec2u = firsts_of(rim.x);
    let start: u32 = rim_number(rim, firsts.x);
    var side = vec2i(rim.x, (rim.y + 3) & 3);
    var joined: bool = true;
    for (var k: i32 = 0; k < 4 && joined; k++) {
        joined = is_joined(rims_of(side.x), side.y);
        let next: i32 = select(side.x, side.x + step_toward(side.y), joined);
        let next_firsts: vec2u = firsts_of(next);
        put_triangle(firsts.y, marks_of(side.x), side.y,
                     vec3u(start, firsts.x, select(rim_number(side, firsts.x), next_firsts.x, joined)));
        side = vec2i(next, (side.y + 1) & 3);
        firsts = next_firsts;
    }
}

// The vertices go to the first invocations and the fans to the last, so that both are made at once.
fn emit_rims() {
    for (var k: u32 = local_invocation_id.x; k < atomicLoad(&rim_count); k += 128u) {
        let rim = vec2i(i32(rim_queue[k] >> 2), i32(rim_queue[k] & 3u));
        put_position(rim_number(rim, firsts_of(rim.x).x), rim_vertex(rim));
    }
    for (var k: u32 = 127u - local_invocation_id.x; k < atomicLoad(&rim_count); k += 128u) {
        emit_fan(vec2i(i32(rim_queue[k] >> 2), i32(rim_queue[k] & 3u)));
    }
}

fn put_draw(needed: vec2u, fits: bool) {
    let first: u32 = 7u * workgroup_id.z;
    draws[first] = select(0u, 3u * needed.y, fits);
    draws[first + 1u] = 1u;
    draws[first + 2u] = job.first_index;
    draws[first + 3u] = job.first_vertex;
    draws[first + 4u] = 0u;
    draws[first + 5u] = needed.x;
    draws[first + 6u] = 3u * needed.y;
}

@compute @workgroup_size(128, 1, 1)
fn main(@builtin(workgroup_id) workgroup_id_in: vec3u, @builtin(local_invocation_id) local_invocation_id_in: vec3u) {
    _ = &constants;  // keeps its binding in an automatic layout
    workgroup_id = workgroup_id_in;
    local_invocation_id = local_invocation_id_in;
    job = jobs[workgroup_id_in.z];
    let lane: u32 = local_invocation_id_in.x;
    let limits: u32 = numbers[run_of(vec2i(0)) + LIMITS];
    var tiles: u32 = snowy_tiles();
    let counts: bool = tiles != 0u || workgroup_id_in.y == 0u;
    if counts && lane < 32u + 21u { count_band(lane); }
    workgroupBarrier();
    if counts && lane < 21u { count_before(lane); }
    workgroupBarrier();

    if counts {
        let needed: vec2u = before_row[20];
        let fits: bool = needed.x <= min(job.max_vertices, most_vertices) && 3u * needed.y <= job.max_indices;
        if workgroup_id_in.y == 0u && lane == 0u { put_draw(needed, fits); }
        if !fits { tiles = 0u; }
    }
    for (var turn: i32 = 0; turn < 4; turn++) {
        if tiles != 0u {
            tile = firstTrailingBit(tiles);
            window_corner =
                first_corner() + vec2i(i32(tile & 1u), i32(tile >> 1)) * i32(job.map.size / 2u) - vec2i(8, 6);
            load_window();
        }
        workgroupBarrier();
        for (var texel: u32 = lane; tiles != 0u && texel < 256u; texel += 128u) {
            emit_texel(vec2i(i32(texel % 32u), i32(texel / 32u)), limits);
        }
        workgroupBarrier();
        if tiles != 0u { emit_rims(); }
        workgroupBarrier();
        tiles &= tiles - 1u;
    }
}
