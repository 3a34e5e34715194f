#version 430
// Translated from passes/snow_carry.comp. Change that, and run scripts/shaders write.
//
// The second of a crowd's three snow passes: old snow moves to the landings. SNOW-9 to SNOW-13.

// From snow_rules.glsl:
// What all of snow's passes share. Each has its rules at binding 1. Spec: SNOW-1 to SNOW-5.

// From snow_update.glsl:
// The bindings that snow_cap, snow_carry and snow_settle share.
//
// Invocation (x, y) takes that texel in each quarter of job z's map. An avatar stands in the middle and
// seldom spans half the map, so an invocation can look at its four together, and most find work in one at
// most.

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    uint first_texel;
    uint size;
    uint level;
};

// Where the members of the C++ snow_rules lie, in words. Spec: SNOW-4.
const uint MATCH_HEIGHT = 3u;

struct snow_step {
    uint ticks;
    uint clear;
    uint deposit;
    uint melt;
    uint under_melt;
    uint creep;
    uint slide;
    uint shed;
};

struct snow_job {
    rigcoat_shelter_map map;
    uint rebase;
    uint first_motion;
    uint motion_count;
    snow_step amounts;
};

const uint REBASED = 4u;

layout(local_size_x = 16, local_size_y = 8, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Jobs { snow_job jobs[]; };
layout(std430, binding = 1) readonly buffer Rules { uint rules[]; };
layout(std430, binding = 2) readonly buffer Motions { uint motions[]; };
layout(std430, binding = 3) readonly buffer Scratch { uint scratch[]; };
layout(std430, binding = 4) readonly buffer State { uvec2 state[]; };
layout(std430, binding = 5) readonly buffer Support { uvec2 support[]; };
layout(std430, binding = 6) buffer Landings { uint landings[]; };
layout(std430, binding = 7) buffer Ledgers { uint ledgers[]; };

layout(std140, binding = 0) uniform Constants {
    uint keep_ledgers;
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

bool rigcoat_detail_heights_match(uint a, uint b, uint reach) {
    return a != 0u && b != 0u && max(a, b) - min(a, b) <= reach;
}

// The share, in 65536ths, that corner k of the four texels round a point in 256ths of a texel takes.
uint rigcoat_detail_corner_area(ivec2 point, int k) {
    ivec2 f = point & 255;
    return uint(((k & 1) != 0 ? f.x : 256 - f.x) * (k > 1 ? f.y : 256 - f.y));
}

// The k of a texel 80 * 2^k wide.
uint scale_of(rigcoat_shelter_map map) {
    return (map.level & 3u) + (map.size == 128u ? 1u : 0u);
}

snow_job job;

// Whether the invocation has any texels.
bool find_job() {
    job = jobs[gl_GlobalInvocationID.z];
    return max(gl_GlobalInvocationID.x, gl_GlobalInvocationID.y) < job.map.size / 2u &&
        (job.rebase | job.amounts.ticks | job.amounts.clear) != 0u;
}

ivec2 in_quarter(int quarter) {
    return ivec2(gl_GlobalInvocationID.xy) + ivec2(quarter & 1, quarter >> 1) * int(job.map.size / 2u);
}

uint texel_in_quarter(int quarter) {
    return rigcoat_shelter_texel_index(job.map, in_quarter(quarter));
}

// Where a job without a rebase keeps a copy of a texel's top slot, in the first third of its landings.
uint copy_of(uint texel) {
    return 2u * job.map.first_texel + texel;
}

// The workgroup's entries, each spread over 32 words so that neighbours do not wait for one another.
shared uint entries[6 * 32];

// Every invocation calls this, then a barrier, then any `book`, another barrier, and `close_ledger`.
void open_ledger() {
    for (uint k = gl_LocalInvocationIndex; k < 6u * 32u; k += 128u) entries[k] = 0u;
}

void book(uint entry, uint depth) {
    if (depth != 0u && keep_ledgers != 0u) atomicAdd(entries[32u * entry + gl_LocalInvocationIndex % 32u], depth);
}

void close_ledger() {
    uint entry = gl_LocalInvocationIndex;
    if (entry >= 6u || keep_ledgers == 0u) return;
    uint depth = 0u;
    for (uint k = 0u; k < 32u; ++k) depth += entries[32u * entry + (k + entry) % 32u];
    if (depth != 0u) atomicAdd(ledgers[6u * gl_WorkGroupID.z + entry], depth << (2u * scale_of(job.map)));
}

// It loads a texel of the map in any case, so that several loads can be under way together.
uint scratch_at(rigcoat_shelter_map map, ivec2 at) {
    uint word = scratch[rigcoat_shelter_texel_index(map, at & int(map.size - 1u))];
    return rigcoat_is_on_shelter_map(map, at) ? word : 0u;
}

uint object_of(uint tag) {
    if (tag >= job.motion_count) return tag;
    return motions[13u * (job.first_motion + tag) + 12u];
}

int rounded_shift(uvec4 row, uvec4 point, uint own, uint unit) {
    uint sum = row.x * point.x + row.y * point.y + row.z * point.z + row.w * point.w - own * 65536u;
    bool negative = (sum >> 31) != 0u;
    int rounded = int(((negative ? 0u - sum : sum) + unit / 2u) / unit);
    return negative ? -rounded : rounded;
}

// How far a motion's three rows, as bits, move a point: in 256ths of a texel, and height units. Spec:
// SNOW-10.
ivec3 shift_of(rigcoat_shelter_map map, uvec4 row_u, uvec4 row_v, uvec4 row_h, ivec2 at, uint height) {
    uint width = rigcoat_shelter_texel_width(map);
    uvec4 point =
        uvec4((2u * uvec2(at) + 1u - map.size) * (width / 2u), height - uint(rigcoat_detail_origin_height(map)), 8192u);
    return ivec3(rounded_shift(row_u, point, point.x, 256u * width), rounded_shift(row_v, point, point.y, 256u * width),
                 rounded_shift(row_h, point, point.z, 65536u));
}

// The weights of the four texels round a point. Spec: SNOW-11.
uvec4 corner_weights(rigcoat_shelter_map map, ivec2 point, uint height, uint object) {
    uvec4 weights = uvec4(0u);
    for (int k = 0; k < 4; ++k) {
        ivec2 at = (point >> 8) + ivec2(k & 1, k >> 1);
        // No load waits on a branch, so the four corners' are all under way together.
        bool on_map = rigcoat_is_on_shelter_map(map, at);
        uint texel = on_map ? rigcoat_shelter_texel_index(map, at) : map.first_texel;
        uint word = scratch[texel];
        uint weight = (rigcoat_detail_corner_area(point, k) * (support[texel].x >> 16) + 255u) >> 8;
        bool same_object = object_of(word & 0xFFFFu) == object;
        bool in_reach = rigcoat_detail_heights_match(word >> 16, height, rules[MATCH_HEIGHT]);
        weights[k] = on_map && same_object && in_reach ? weight : 0u;
    }
    return weights;
}

// Moves one slot's snow, and returns how much of it did not land on top. Spec: SNOW-10 to SNOW-13.
uint move_snow(rigcoat_shelter_map map, ivec2 at, ivec3 shift, uint old_height, uint depth, uint tag) {
    uint height = uint(int(old_height) + shift.z);
    if (old_height == 0u || height - 1u >= 65535u) return depth;
    ivec2 nearest = at + sign(shift.xy) * ((abs(shift.xy) + 128) >> 8);
    uint cover = scratch_at(map, nearest);
    bool covered = (cover >> 16) > height;
    uint object = object_of(tag);

    ivec2 point = at * 256 + shift.xy;
    uvec4 weights = corner_weights(map, point, height, object);
    uint total = weights.x + weights.y + weights.z + weights.w;
    if (total == 0u || (covered && object_of(cover & 0xFFFFu) != object)) {
        if (covered) {
            uint first = 3u * rigcoat_shelter_texel_index(map, nearest);
            atomicMax(landings[first + 1u], (height << 16) | depth);
            atomicMax(landings[first + 2u], (height << 16) | tag);
        }
        return depth;
    }

    uvec4 amounts = depth * weights / total;
    uint rest = depth - amounts.x - amounts.y - amounts.z - amounts.w;
    uint heaviest = max(max(weights.x, weights.y), max(weights.z, weights.w));
    uint ties = 0u;
    for (int k = 0; k < 4; ++k) ties += weights[k] == heaviest ? 1u : 0u;
    uint extra = rest / ties;
    for (int k = 0; k < 4; ++k) {
        uint amount = amounts[k] + (weights[k] == heaviest ? extra : 0u);
        if (amount != 0u) {
            atomicAdd(landings[3u * rigcoat_shelter_texel_index(map, (point >> 8) + ivec2(k & 1, k >> 1))], amount);
        }
    }
    return rest - extra * ties;
}

uvec4 motion_row(uint tag, uint row) {
    uint first = 13u * (job.first_motion + tag) + 4u * row;
    return uvec4(motions[first], motions[first + 1u], motions[first + 2u], motions[first + 3u]);
}

uint carry(ivec2 at, uint slot, uint tag) {
    if ((slot >> 16) == 0u) return 0u;
    ivec3 shift = ivec3(0);
    if (tag < job.motion_count) {
        shift = shift_of(job.map, motion_row(tag, 0u), motion_row(tag, 1u), motion_row(tag, 2u), at, slot & 0xFFFFu);
    }
    return move_snow(job.map, at, shift, slot & 0xFFFFu, slot >> 16, tag);
}

void carry_texels() {
    uint snowy = 0u;
    for (int quarter = 0; quarter < 4; ++quarter) {
        uvec2 old = state[texel_in_quarter(quarter)];
        snowy |= min((old.x | old.y) >> 16, 1u) << quarter;
    }
    for (; snowy != 0u; snowy &= snowy - 1u) {
        uint texel = texel_in_quarter(findLSB(snowy));
        uvec2 old = state[texel];
        uint tags = support[texel].y;
        // Covered snow is booked as lost here, and the last pass takes back what was kept of it.
        for (int layer = 0; layer < 2; ++layer) {
            book(REBASED,
                 carry(in_quarter(findLSB(snowy)), layer == 0 ? old.x : old.y, (tags >> (16 * layer)) & 0xFFFFu));
        }
    }
}

// The last pass overwrites the state, so its stencil reads this copy.
void copy_texels() {
    uvec4 slots = uvec4(0u);
    for (int quarter = 0; quarter < 4; ++quarter) slots[quarter] = state[texel_in_quarter(quarter)].x;
    for (int quarter = 0; quarter < 4; ++quarter) landings[copy_of(texel_in_quarter(quarter))] = slots[quarter];
}

void main() {
    bool has_texels = find_job();
    open_ledger();
    barrier();
    if (has_texels && job.rebase != 0u) carry_texels();
    if (has_texels && job.rebase == 0u) copy_texels();
    barrier();
    close_ledger();
}
