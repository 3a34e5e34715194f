// Translated from passes/wetness_tick.comp. Change that, and run scripts/shaders write.
//
// Steps the water and the dusting of a crowd's vertices. Spec: WETNESS-8 to WETNESS-13, WETNESS-16.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    first_texel: u32,
    size: u32,
    level: u32,
}

struct wetness_step {
    ticks: u32,
    phase: u32,
    samples: u32,
    clear: u32,
    guessed: u32,
    rain: u32,
    wetting: u32,
    level_drying: u32,
    steep_drying: u32,
    fall: u32,
    melt: u32,
    under_melt: u32,
    soak: u32,
    water_level: i32,
}

struct wetness_job {
    first_vertex: u32,
    vertex_count: u32,
    first_input: u32,
    map: rigcoat_shelter_map,
    slant: vec2f,
    row_u: vec4i,
    row_v: vec4i,
    row_h: vec4i,
    normal_rows_0: vec4i,  // nine factors, row by row
    normal_rows_4: vec4i,
    normal_rows_8: i32,
    fraction_bits: i32,
    amounts: wetness_step,
}

const FULL: u32 = 4095u;
const MAX_RATE: u32 = 0xFFFFFu;

@group(0) @binding(0) var<storage, read> jobs: array<wetness_job>;
@group(0) @binding(1) var<storage, read> positions: array<f32>;
@group(0) @binding(2) var<storage, read> normals: array<f32>;
@group(0) @binding(3) var<storage, read> state: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> wetness: array<u32>;

struct Constants {
    job_count: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

const workgroup_size = vec3u(128, 1, 1);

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

fn rigcoat_detail_is_within(v: vec3f, limit: f32) -> bool {
    let size: vec3u = bitcast<vec3u>(v) & vec3u(0x7FFFFFFFu);
    return max(max(size.x, size.y), size.z) < bitcast<u32>(limit);
}

fn rigcoat_detail_cut_direction(v: vec3f) -> vec3i {
    if !rigcoat_detail_is_within(v, 2.0) { return vec3i(0); }
    return vec3i(v * 4096.0);
}

// Height and depth, which are 0 beside the map.
fn rigcoat_detail_top_at(map: rigcoat_shelter_map, texel: vec2i) -> u32 {
    let at = vec2u(texel);
    if max(at.x, at.y) >= map.size { return 0u; }
    return rigcoat_load_shelter_top(map.first_texel + at.y * map.size + at.x);
}

fn rigcoat_detail_is_above(map: rigcoat_shelter_map, texel: vec2i, height: i32) -> i32 {
    return select(0, 1, i32(rigcoat_detail_top_at(map, texel) & 0xFFFFu) > height);
}

// 256 * length / width, for lengths from 0. A width is 5 times a power of two, which saves the division.
fn rigcoat_detail_over_width(map: rigcoat_shelter_map, lengths: vec2i) -> vec2i {
    return vec2i(((vec2u(lengths) << vec2u(4u)) >> vec2u((map.level & 3u) + select(0u, 1u, map.size == 128u))) / 5u);
}

// The share, in 1/65536, of the four texels round a point that lie above it. Spec: SHELTER-21.
fn rigcoat_detail_cover_at(map: rigcoat_shelter_map, slant: vec2f, p: vec3i) -> i32 {
    let width = i32(rigcoat_shelter_texel_width(map));
    let origin: i32 = rigcoat_detail_origin_height(map);
    let height: i32 = max(p.z + origin, 0);
    if height >= 65535 { return 0; }
    let drift: vec2i = (rigcoat_detail_cut_direction(vec3f(slant, 0.0)).xy * (height - origin - 8192)) >> vec2u(12u);
    let from_border: vec2i = p.xy + drift + width * (i32(map.size) / 2 + 1);
    if min(from_border.x, from_border.y) < 0 { return 0; }

    let at: vec2i = rigcoat_detail_over_width(map, from_border) - 384;
    let texel: vec2i = at >> vec2u(8u);
    let share: vec2i = at & vec2i(255);
    let lower: i32 = rigcoat_detail_is_above(map, texel, height) * (256 - share.x) +
        rigcoat_detail_is_above(map, texel + vec2i(1, 0), height) * share.x;
    let upper: i32 = rigcoat_detail_is_above(map, texel + vec2i(0, 1), height) * (256 - share.x) +
        rigcoat_detail_is_above(map, texel + vec2i(1, 1), height) * share.x;
    return lower * (256 - share.y) + upper * share.y;
}

var<private> job: wetness_job;

fn rigcoat_load_shelter_top(texel: u32) -> u32 {
    return state[texel].x;
}

fn apply_row(row: vec3i, v: vec3i) -> i32 {
    return (row.x * v.x + row.y * v.y + row.z * v.z + 2048) >> 12;
}

// The same with the row's offset, for 28 bits. The low 12 are taken apart, so that no product overflows.
fn apply_wide_row(row: vec4i, v: vec3i) -> i32 {
    let high: vec3i = v >> vec3u(12u);
    return row.x * high.x + row.y * high.y + row.z * high.z + row.w + apply_row(row.xyz, v & vec3i(4095));
}

fn power_of_two(exponent: i32) -> f32 {
    return bitcast<f32>(u32(127 + exponent) << 23);
}

// In map space, with a w of 0 if it is not usable. Spec: WETNESS-4.
fn point_at(at: u32) -> vec4i {
    let position = vec3f(positions[at], positions[at + 1u], positions[at + 2u]);
    if !rigcoat_detail_is_within(position, power_of_two(28 - job.fraction_bits)) { return vec4i(0); }
    let q = vec3i(position * power_of_two(job.fraction_bits));
    let p = vec3i(apply_wide_row(job.row_u, q), apply_wide_row(job.row_v, q), apply_wide_row(job.row_h, q));
    return vec4i(p, select(0, 1, max(max(abs(p.x), abs(p.y)), abs(p.z)) < 262144));
}

fn normal_at(at: u32) -> vec3i {
    let n: vec3i = rigcoat_detail_cut_direction(vec3f(normals[at], normals[at + 1u], normals[at + 2u]));
    return clamp(vec3i(apply_row(job.normal_rows_0.xyz, n), apply_row(vec3i(job.normal_rows_0.w, job.normal_rows_4.xy),
                           n), apply_row(vec3i(job.normal_rows_4.zw, job.normal_rows_8), n)), vec3i(-4096),
                 vec3i(4096));
}

fn snow_lies(slot: u32, height: i32, width: i32) -> u32 {
    let surface = i32(slot & 0xFFFFu);
    return select(0u, 1u, surface != 0 && slot > 0xFFFFu && abs(surface - height) <= 2 * width);
}

// The word's top byte. Spec: WETNESS-9.
fn read_map(p: vec3i, normal: vec3i) -> u32 {
    let width = i32(rigcoat_shelter_texel_width(job.map));
    let lifted: vec3i = p + ((normal * width) >> vec3u(14u)) + vec3i(0, 0, width / 2);
    let cover: u32 = u32(rigcoat_detail_cover_at(job.map, job.slant, lifted) + 1024) >> 11;
    let from_border: vec2i = max(p.xy + width * i32(job.map.size / 2u + 1u), vec2i(0));
    let texel: vec2i = (rigcoat_detail_over_width(job.map, from_border) >> vec2u(8u)) - 1;
    if !rigcoat_is_on_shelter_map(job.map, texel) { return cover; }
    let slots: vec2u = state[rigcoat_shelter_texel_index(job.map, texel)];
    let height: i32 = p.z + rigcoat_detail_origin_height(job.map);
    return cover | (snow_lies(slots.x, height, width) << 6) | (snow_lies(slots.y, height, width) << 7);
}

fn amount(rate: u32) -> i32 {
    let ticks: u32 = job.amounts.ticks;
    return i32((ticks >> 8) * rate + ((((job.amounts.phase * rate) & 255u) + (ticks & 255u) * rate) >> 8));
}

fn approach(value: i32, limit: u32, rise: i32, fall: i32) -> i32 {
    return max(min(value + rise, i32(min(limit, FULL))), value - fall);
}

// Spec: WETNESS-10 to WETNESS-12.
fn weather_vertex(word: u32, facing: u32, level: u32) -> u32 {
    let s: wetness_step = job.amounts;
    let cover: u32 = min((word >> 24) & 63u, 32u);
    let open: u32 = 32u - cover;
    let exposure: u32 = (open * facing) >> 5;
    let water: i32 = approach(i32(word & FULL), 1024u * open, 0, i32(s.guessed));
    let dust: i32 = approach(i32((word >> 12) & FULL), 256u * open, 0, i32(s.guessed));

    let dusted: i32 = approach(dust, select(0u, 2u * exposure, s.fall != 0u), amount((s.fall * exposure) >> 12),
                               amount((s.melt * open + s.under_melt * cover) >> 5));
    let from_top: i32 = select(0, amount(s.melt), (word & 0x40000000u) != 0u);
    let from_buried: i32 = select(0, amount(s.under_melt), (word & 0x80000000u) != 0u);
    let melted: i32 = min(max(max(from_top, from_buried), dust - dusted), i32(FULL));

    let wetted: i32 = approach(water + 2 * melted, (exposure * s.rain) >> 5, amount((s.wetting * exposure) >> 12),
                               amount((s.level_drying * level + s.steep_drying * (4096u - level)) >> 12));
    return (word & 0xFF000000u) | (u32(dusted) << 12) | min(u32(wetted), FULL);
}

// Spec: WETNESS-8.
fn limited(s_in: wetness_step) -> wetness_step {
    var s = s_in;
    s.ticks = min(s.ticks, 65536u);
    s.phase &= 255u;
    s.guessed = select(0u, min(s.guessed, FULL), s.samples != 0u);
    s.rain = min(s.rain, 256u);
    s.wetting = min(s.wetting, MAX_RATE);
    s.level_drying = min(s.level_drying, MAX_RATE);
    s.steep_drying = min(s.steep_drying, MAX_RATE);
    s.fall = min(s.fall, MAX_RATE);
    s.melt = min(s.melt, MAX_RATE);
    s.under_melt = min(s.under_melt, MAX_RATE);
    return s;
}

fn step_vertex(word_in: u32, at: u32, slant: vec2i) -> u32 {
    var word = word_in;
    if job.amounts.clear > 1u { return 0u; }
    let normal: vec3i = normal_at(at);
    var point = vec4i(0);
    if (job.amounts.samples | job.amounts.soak) != 0u { point = point_at(at); }
    if job.amounts.samples != 0u {
        word &= 0xFFFFFFu;
        if point.w != 0 { word |= read_map(point.xyz, normal) << 24; }
    }
    if job.amounts.clear != 0u { word &= 0x3F000FFFu; }

    let facing: i32 = clamp(normal.z - ((slant.x * normal.x + slant.y * normal.y) >> 12), 0, 4096);
    word = weather_vertex(word, u32(facing), u32(abs(normal.z)));
    let soaked: bool =
        job.amounts.soak != 0u && job.amounts.ticks != 0u && point.w != 0 && point.z <= job.amounts.water_level;
    return select(word, (word & 0xFF000000u) | FULL, soaked);
}

@compute @workgroup_size(128, 1, 1)
fn main(@builtin(global_invocation_id) global_invocation_id: vec3u, @builtin(workgroup_id) workgroup_id: vec3u,
        @builtin(num_workgroups) num_workgroups: vec3u) {
    let number: u32 = workgroup_id.z * num_workgroups.y + workgroup_id.y;
    if number >= constants.job_count { return; }
    if global_invocation_id.x >= jobs[number].vertex_count { return; }
    job = jobs[number];
    if (job.amounts.ticks | job.amounts.samples | job.amounts.clear) == 0u { return; }
    job.amounts = limited(job.amounts);
    let first_input: u32 = select(job.first_input, job.first_vertex, job.first_input == 0xFFFFFFFFu);
    let slant: vec2i = rigcoat_detail_cut_direction(vec3f(job.slant, 0.0)).xy;
    let stride: u32 = num_workgroups.x * workgroup_size.x;
    for (var i: u32 = global_invocation_id.x; i < job.vertex_count; i += stride) {
        let vertex: u32 = job.first_vertex + i;
        wetness[vertex] = step_vertex(wetness[vertex], 3u * (first_input + i), slant);
    }
}
