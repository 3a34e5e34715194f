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
static const uint MATCH_HEIGHT = 3u;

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

static const uint REBASED = 4u;

StructuredBuffer<snow_job> jobs : register(t0);
StructuredBuffer<uint> rules : register(t1);
StructuredBuffer<uint> motions : register(t2);
StructuredBuffer<uint> scratch : register(t3);
StructuredBuffer<uint2> state : register(t4);
StructuredBuffer<uint2> support : register(t5);
RWStructuredBuffer<uint> landings : register(u6);
RWStructuredBuffer<uint> ledgers : register(u7);

cbuffer Constants : register(b0) {
    uint keep_ledgers;
};

static uint3 global_invocation_id;
static uint3 workgroup_id;
static uint local_invocation_index;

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

bool rigcoat_detail_heights_match(uint a, uint b, uint reach) {
    return a != 0u && b != 0u && max(a, b) - min(a, b) <= reach;
}

// The share, in 65536ths, that corner k of the four texels round a point in 256ths of a texel takes.
uint rigcoat_detail_corner_area(int2 point_, int k) {
    int2 f = point_ & 255;
    return uint(((k & 1) != 0 ? f.x : 256 - f.x) * (k > 1 ? f.y : 256 - f.y));
}

// The k of a texel 80 * 2^k wide.
uint scale_of(rigcoat_shelter_map map) {
    return (map.level & 3u) + (map.size == 128u ? 1u : 0u);
}

static snow_job job;

// Whether the invocation has any texels.
bool find_job() {
    job = jobs[global_invocation_id.z];
    return max(global_invocation_id.x, global_invocation_id.y) < job.map.size / 2u &&
        (job.rebase | job.amounts.ticks | job.amounts.clear) != 0u;
}

int2 in_quarter(int quarter) {
    return int2(global_invocation_id.xy) + int2(quarter & 1, quarter >> 1) * int(job.map.size / 2u);
}

uint texel_in_quarter(int quarter) {
    return rigcoat_shelter_texel_index(job.map, in_quarter(quarter));
}

// Where a job without a rebase keeps a copy of a texel's top slot, in the first third of its landings.
uint copy_of(uint texel) {
    return 2u * job.map.first_texel + texel;
}

// The workgroup's entries, each spread over 32 words so that neighbours do not wait for one another.
groupshared uint entries[6 * 32];

// Every invocation calls this, then a barrier, then any `book`, another barrier, and `close_ledger`.
void open_ledger() {
    for (uint k = local_invocation_index; k < 6u * 32u; k += 128u) entries[k] = 0u;
}

void book(uint entry, uint depth) {
    if (depth != 0u && keep_ledgers != 0u) InterlockedAdd(entries[32u * entry + local_invocation_index % 32u], depth);
}

void close_ledger() {
    uint entry = local_invocation_index;
    if (entry >= 6u || keep_ledgers == 0u) return;
    uint depth = 0u;
    for (uint k = 0u; k < 32u; ++k) depth += entries[32u * entry + (k + entry) % 32u];
    if (depth != 0u) InterlockedAdd(ledgers[6u * workgroup_id.z + entry], depth << (2u * scale_of(job.map)));
}

// It loads a texel of the map in any case, so that several loads can be under way together.
uint scratch_at(rigcoat_shelter_map map, int2 at) {
    uint word = scratch[rigcoat_shelter_texel_index(map, at & int(map.size - 1u))];
    return rigcoat_is_on_shelter_map(map, at) ? word : 0u;
}

uint object_of(uint tag) {
    if (tag >= job.motion_count) return tag;
    return motions[13u * (job.first_motion + tag) + 12u];
}

int rounded_shift(uint4 row, uint4 point_, uint own, uint unit) {
    uint sum = row.x * point_.x + row.y * point_.y + row.z * point_.z + row.w * point_.w - own * 65536u;
    bool negative = (sum >> 31) != 0u;
    int rounded = int(((negative ? 0u - sum : sum) + unit / 2u) / unit);
    return negative ? -rounded : rounded;
}

// How far a motion's three rows, as bits, move a point: in 256ths of a texel, and height units. Spec:
// SNOW-10.
int3 shift_of(rigcoat_shelter_map map, uint4 row_u, uint4 row_v, uint4 row_h, int2 at, uint height) {
    uint width = rigcoat_shelter_texel_width(map);
    uint4 point_ =
        uint4((2u * uint2(at) + 1u - map.size) * (width / 2u), height - uint(rigcoat_detail_origin_height(map)), 8192u);
    return int3(rounded_shift(row_u, point_, point_.x, 256u * width),
                rounded_shift(row_v, point_, point_.y, 256u * width), rounded_shift(row_h, point_, point_.z, 65536u));
}

// The weights of the four texels round a point. Spec: SNOW-11.
uint4 corner_weights(rigcoat_shelter_map map, int2 point_, uint height, uint object) {
    uint4 weights = (uint4)0u;
    [unroll]
    for (int k = 0; k < 4; ++k) {
        int2 at = (point_ >> 8) + int2(k & 1, k >> 1);
        // No load waits on a branch, so the four corners' are all under way together.
        bool on_map = rigcoat_is_on_shelter_map(map, at);
        uint texel = on_map ? rigcoat_shelter_texel_index(map, at) : map.first_texel;
        uint word = scratch[texel];
        uint weight = (rigcoat_detail_corner_area(point_, k) * (support[texel].x >> 16) + 255u) >> 8;
        bool same_object = object_of(word & 0xFFFFu) == object;
        bool in_reach = rigcoat_detail_heights_match(word >> 16, height, rules[MATCH_HEIGHT]);
        weights[k] = on_map && same_object && in_reach ? weight : 0u;
    }
    return weights;
}

// Moves one slot's snow, and returns how much of it did not land on top. Spec: SNOW-10 to SNOW-13.
uint move_snow(rigcoat_shelter_map map, int2 at, int3 shift, uint old_height, uint depth, uint tag) {
    uint height = uint(int(old_height) + shift.z);
    if (old_height == 0u || height - 1u >= 65535u) return depth;
    int2 nearest = at + sign(shift.xy) * ((abs(shift.xy) + 128) >> 8);
    uint cover = scratch_at(map, nearest);
    bool covered = (cover >> 16) > height;
    uint object = object_of(tag);

    int2 point_ = at * 256 + shift.xy;
    uint4 weights = corner_weights(map, point_, height, object);
    uint total = weights.x + weights.y + weights.z + weights.w;
    if (total == 0u || (covered && object_of(cover & 0xFFFFu) != object)) {
        if (covered) {
            uint first = 3u * rigcoat_shelter_texel_index(map, nearest);
            InterlockedMax(landings[first + 1u], (height << 16) | depth);
            InterlockedMax(landings[first + 2u], (height << 16) | tag);
        }
        return depth;
    }

    uint4 amounts = depth * weights / total;
    uint rest = depth - amounts.x - amounts.y - amounts.z - amounts.w;
    uint heaviest = max(max(weights.x, weights.y), max(weights.z, weights.w));
    uint ties = 0u;
    for (int k = 0; k < 4; ++k) ties += weights[k] == heaviest ? 1u : 0u;
    uint extra = rest / ties;
    for (int k2 = 0; k2 < 4; ++k2) {
        uint amount = amounts[k2] + (weights[k2] == heaviest ? extra : 0u);
        if (amount != 0u) {
            InterlockedAdd(landings[3u * rigcoat_shelter_texel_index(map, (point_ >> 8) + int2(k2 & 1, k2 >> 1))],
                           amount);
        }
    }
    return rest - extra * ties;
}

uint4 motion_row(uint tag, uint row) {
    uint first = 13u * (job.first_motion + tag) + 4u * row;
    return uint4(motions[first], motions[first + 1u], motions[first + 2u], motions[first + 3u]);
}

uint carry(int2 at, uint slot, uint tag) {
    if ((slot >> 16) == 0u) return 0u;
    int3 shift = (int3)0;
    if (tag < job.motion_count) {
        shift = shift_of(job.map, motion_row(tag, 0u), motion_row(tag, 1u), motion_row(tag, 2u), at, slot & 0xFFFFu);
    }
    return move_snow(job.map, at, shift, slot & 0xFFFFu, slot >> 16, tag);
}

void carry_texels() {
    uint snowy = 0u;
    for (int quarter = 0; quarter < 4; ++quarter) {
        uint2 old = state[texel_in_quarter(quarter)];
        snowy |= min((old.x | old.y) >> 16, 1u) << quarter;
    }
    for (; snowy != 0u; snowy &= snowy - 1u) {
        uint texel = texel_in_quarter(asint(firstbitlow(snowy)));
        uint2 old = state[texel];
        uint tags = support[texel].y;
        // Covered snow is booked as lost here, and the last pass takes back what was kept of it.
        for (int layer = 0; layer < 2; ++layer) {
            book(REBASED, carry(in_quarter(asint(firstbitlow(snowy))), layer == 0 ? old.x : old.y,
                                (tags >> (16 * layer)) & 0xFFFFu));
        }
    }
}

// The last pass overwrites the state, so its stencil reads this copy.
void copy_texels() {
    uint4 slots = (uint4)0u;
    [unroll]
    for (int quarter = 0; quarter < 4; ++quarter) slots[quarter] = state[texel_in_quarter(quarter)].x;
    for (int quarter2 = 0; quarter2 < 4; ++quarter2) landings[copy_of(texel_in_quarter(quarter2))] = slots[quarter2];
}

[numthreads(16, 8, 1)]
void main(uint3 global_invocation_id_in : SV_DispatchThreadID, uint3 workgroup_id_in : SV_GroupID,
          uint local_invocation_index_in : SV_GroupIndex) {
    global_invocation_id = global_invocation_id_in;
    workgroup_id = workgroup_id_in;
    local_invocation_index = local_invocation_index_in;
    bool has_texels = find_job();
    open_ledger();
    GroupMemoryBarrierWithGroupSync();
    if (has_texels && job.rebase != 0u) carry_texels();
    if (has_texels && job.rebase == 0u) copy_texels();
    GroupMemoryBarrierWithGroupSync();
    close_ledger();
}
