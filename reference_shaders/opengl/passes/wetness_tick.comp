#version 430
// Translated from passes/wetness_tick.comp. Change that, and run scripts/shaders write.
//
// Steps the water and the dusting of a crowd's vertices. Spec: WETNESS-8 to WETNESS-13, WETNESS-16.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    uint first_texel;
    uint size;
    uint level;
};

struct wetness_step {
    uint ticks;
    uint phase;
    uint samples;
    uint clear;
    uint guessed;
    uint rain;
    uint wetting;
    uint level_drying;
    uint steep_drying;
    uint fall;
    uint melt;
    uint under_melt;
    uint soak;
    int water_level;
};

struct wetness_job {
    uint first_vertex;
    uint vertex_count;
    uint first_input;
    rigcoat_shelter_map map;
    vec2 slant;
    ivec4 row_u;
    ivec4 row_v;
    ivec4 row_h;
    ivec4 normal_rows_0;  // nine factors, row by row
    ivec4 normal_rows_4;
    int normal_rows_8;
    int fraction_bits;
    wetness_step amounts;
};

const uint FULL = 4095u;
const uint MAX_RATE = 0xFFFFFu;

layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Jobs { wetness_job jobs[]; };
layout(std430, binding = 1) readonly buffer Positions { float positions[]; };
layout(std430, binding = 2) readonly buffer Normals { float normals[]; };
layout(std430, binding = 3) readonly buffer State { uvec2 state[]; };
layout(std430, binding = 4) buffer Wetness { uint wetness[]; };

layout(std140, binding = 0) uniform Constants {
    uint job_count;
};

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

// The height of the avatar's origin.
int rigcoat_detail_origin_height(rigcoat_shelter_map map) {
    return int(8192u * (1u + (map.level >> 2)));
}

uint rigcoat_load_shelter_top(uint texel);

bool rigcoat_detail_is_within(vec3 v, float limit) {
    uvec3 size = floatBitsToUint(v) & 0x7FFFFFFFu;
    return max(max(size.x, size.y), size.z) < floatBitsToUint(limit);
}

ivec3 rigcoat_detail_cut_direction(vec3 v) {
    if (!rigcoat_detail_is_within(v, 2.0)) return ivec3(0);
    return ivec3(v * 4096.0);
}

// Height and depth, which are 0 beside the map.
uint rigcoat_detail_top_at(rigcoat_shelter_map map, ivec2 texel) {
    uvec2 at = uvec2(texel);
    if (max(at.x, at.y) >= map.size) return 0u;
    return rigcoat_load_shelter_top(map.first_texel + at.y * map.size + at.x);
}

int rigcoat_detail_is_above(rigcoat_shelter_map map, ivec2 texel, int height) {
    return int(rigcoat_detail_top_at(map, texel) & 0xFFFFu) > height ? 1 : 0;
}

// 256 * length / width, for lengths from 0. A width is 5 times a power of two, which saves the division.
ivec2 rigcoat_detail_over_width(rigcoat_shelter_map map, ivec2 lengths) {
    return ivec2(((uvec2(lengths) << 4) >> ((map.level & 3u) + (map.size == 128u ? 1u : 0u))) / 5u);
}

// The share, in 1/65536, of the four texels round a point that lie above it. Spec: SHELTER-21.
int rigcoat_detail_cover_at(rigcoat_shelter_map map, vec2 slant, ivec3 p) {
    int width = int(rigcoat_shelter_texel_width(map));
    int origin = rigcoat_detail_origin_height(map);
    int height = max(p.z + origin, 0);
    if (height >= 65535) return 0;
    ivec2 drift = (rigcoat_detail_cut_direction(vec3(slant, 0.0)).xy * (height - origin - 8192)) >> 12;
    ivec2 from_border = p.xy + drift + width * (int(map.size) / 2 + 1);
    if (min(from_border.x, from_border.y) < 0) return 0;

    ivec2 at = rigcoat_detail_over_width(map, from_border) - 384;
    ivec2 texel = at >> 8;
    ivec2 share = at & 255;
    int lower = rigcoat_detail_is_above(map, texel, height) * (256 - share.x) +
        rigcoat_detail_is_above(map, texel + ivec2(1, 0), height) * share.x;
    int upper = rigcoat_detail_is_above(map, texel + ivec2(0, 1), height) * (256 - share.x) +
        rigcoat_detail_is_above(map, texel + ivec2(1, 1), height) * share.x;
    return lower * (256 - share.y) + upper * share.y;
}

wetness_job job;

uint rigcoat_load_shelter_top(uint texel) {
    return state[texel].x;
}

int apply_row(ivec3 row, ivec3 v) {
    return (row.x * v.x + row.y * v.y + row.z * v.z + 2048) >> 12;
}

// The same with the row's offset, for 28 bits. The low 12 are taken apart, so that no product overflows.
int apply_wide_row(ivec4 row, ivec3 v) {
    ivec3 high = v >> 12;
    return row.x * high.x + row.y * high.y + row.z * high.z + row.w + apply_row(row.xyz, v & 4095);
}

float power_of_two(int exponent) {
    return uintBitsToFloat(uint(127 + exponent) << 23);
}

// In map space, with a w of 0 if it is not usable. Spec: WETNESS-4.
ivec4 point_at(uint at) {
    vec3 position = vec3(positions[at], positions[at + 1u], positions[at + 2u]);
    if (!rigcoat_detail_is_within(position, power_of_two(28 - job.fraction_bits))) return ivec4(0);
    ivec3 q = ivec3(position * power_of_two(job.fraction_bits));
    ivec3 p = ivec3(apply_wide_row(job.row_u, q), apply_wide_row(job.row_v, q), apply_wide_row(job.row_h, q));
    return ivec4(p, max(max(abs(p.x), abs(p.y)), abs(p.z)) < 262144 ? 1 : 0);
}

ivec3 normal_at(uint at) {
    ivec3 n = rigcoat_detail_cut_direction(vec3(normals[at], normals[at + 1u], normals[at + 2u]));
    return clamp(ivec3(apply_row(job.normal_rows_0.xyz, n), apply_row(ivec3(job.normal_rows_0.w, job.normal_rows_4.xy),
                           n), apply_row(ivec3(job.normal_rows_4.zw, job.normal_rows_8), n)), -4096, 4096);
}

uint snow_lies(uint slot, int height, int width) {
    int surface = int(slot & 0xFFFFu);
    return surface != 0 && slot > 0xFFFFu && abs(surface - height) <= 2 * width ? 1u : 0u;
}

// The word's top byte. Spec: WETNESS-9.
uint read_map(ivec3 p, ivec3 normal) {
    int width = int(rigcoat_shelter_texel_width(job.map));
    ivec3 lifted = p + ((normal * width) >> 14) + ivec3(0, 0, width / 2);
    uint cover = uint(rigcoat_detail_cover_at(job.map, job.slant, lifted) + 1024) >> 11;
    ivec2 from_border = max(p.xy + width * int(job.map.size / 2u + 1u), 0);
    ivec2 texel = (rigcoat_detail_over_width(job.map, from_border) >> 8) - 1;
    if (!rigcoat_is_on_shelter_map(job.map, texel)) return cover;
    uvec2 slots = state[rigcoat_shelter_texel_index(job.map, texel)];
    int height = p.z + rigcoat_detail_origin_height(job.map);
    return cover | (snow_lies(slots.x, height, width) << 6) | (snow_lies(slots.y, height, width) << 7);
}

int amount(uint rate) {
    uint ticks = job.amounts.ticks;
    return int((ticks >> 8) * rate + ((((job.amounts.phase * rate) & 255u) + (ticks & 255u) * rate) >> 8));
}

int approach(int value, uint limit, int rise, int fall) {
    return max(min(value + rise, int(min(limit, FULL))), value - fall);
}

// Spec: WETNESS-10 to WETNESS-12.
uint weather_vertex(uint word, uint facing, uint level) {
    wetness_step s = job.amounts;
    uint cover = min((word >> 24) & 63u, 32u);
    uint open = 32u - cover;
    uint exposure = (open * facing) >> 5;
    int water = approach(int(word & FULL), 1024u * open, 0, int(s.guessed));
    int dust = approach(int((word >> 12) & FULL), 256u * open, 0, int(s.guessed));

    int dusted = approach(dust, s.fall != 0u ? 2u * exposure : 0u, amount((s.fall * exposure) >> 12),
                          amount((s.melt * open + s.under_melt * cover) >> 5));
    int from_top = (word & 0x40000000u) != 0u ? amount(s.melt) : 0;
    int from_buried = (word & 0x80000000u) != 0u ? amount(s.under_melt) : 0;
    int melted = min(max(max(from_top, from_buried), dust - dusted), int(FULL));

    int wetted = approach(water + 2 * melted, (exposure * s.rain) >> 5, amount((s.wetting * exposure) >> 12),
                          amount((s.level_drying * level + s.steep_drying * (4096u - level)) >> 12));
    return (word & 0xFF000000u) | (uint(dusted) << 12) | min(uint(wetted), FULL);
}

// Spec: WETNESS-8.
wetness_step limited(wetness_step s) {
    s.ticks = min(s.ticks, 65536u);
    s.phase &= 255u;
    s.guessed = s.samples != 0u ? min(s.guessed, FULL) : 0u;
    s.rain = min(s.rain, 256u);
    s.wetting = min(s.wetting, MAX_RATE);
    s.level_drying = min(s.level_drying, MAX_RATE);
    s.steep_drying = min(s.steep_drying, MAX_RATE);
    s.fall = min(s.fall, MAX_RATE);
    s.melt = min(s.melt, MAX_RATE);
    s.under_melt = min(s.under_melt, MAX_RATE);
    return s;
}

uint step_vertex(uint word, uint at, ivec2 slant) {
    if (job.amounts.clear > 1u) return 0u;
    ivec3 normal = normal_at(at);
    ivec4 point = ivec4(0);
    if ((job.amounts.samples | job.amounts.soak) != 0u) point = point_at(at);
    if (job.amounts.samples != 0u) {
        word &= 0xFFFFFFu;
        if (point.w != 0) word |= read_map(point.xyz, normal) << 24;
    }
    if (job.amounts.clear != 0u) word &= 0x3F000FFFu;

    int facing = clamp(normal.z - ((slant.x * normal.x + slant.y * normal.y) >> 12), 0, 4096);
    word = weather_vertex(word, uint(facing), uint(abs(normal.z)));
    bool soaked =
        job.amounts.soak != 0u && job.amounts.ticks != 0u && point.w != 0 && point.z <= job.amounts.water_level;
    return soaked ? (word & 0xFF000000u) | FULL : word;
}

void main() {
    uint number = gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y;
    if (number >= job_count) return;
    if (gl_GlobalInvocationID.x >= jobs[number].vertex_count) return;
    job = jobs[number];
    if ((job.amounts.ticks | job.amounts.samples | job.amounts.clear) == 0u) return;
    job.amounts = limited(job.amounts);
    uint first_input = job.first_input == 0xFFFFFFFFu ? job.first_vertex : job.first_input;
    ivec2 slant = rigcoat_detail_cut_direction(vec3(job.slant, 0.0)).xy;
    uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint i = gl_GlobalInvocationID.x; i < job.vertex_count; i += stride) {
        uint vertex = job.first_vertex + i;
        wetness[vertex] = step_vertex(wetness[vertex], 3u * (first_input + i), slant);
    }
}
