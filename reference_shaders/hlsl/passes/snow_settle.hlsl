// Translated from passes/snow_settle.comp. Change that, and run scripts/shaders write.
//
// The last of a crowd's three snow passes: the landings become the state, and the step is applied.
// SNOW-14, SNOW-18 to SNOW-22.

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

// One texel of the state, which is stored as a uint2.
struct rigcoat_shelter_texel {
    uint height;
    uint depth;
    uint under_height;
    uint under_depth;
};

// Where the members of the C++ snow_rules lie, in words. Spec: SNOW-4.
static const uint MAX_DEPTH = 0u;
static const uint CLING = 4u;
static const uint SLIDE_END = 17u;
static const uint REPOSE = 18u;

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

static const uint DEPOSITED = 0u;
static const uint MELTED = 1u;
static const uint SHED = 2u;
static const uint SPILLED = 3u;
static const uint REBASED = 4u;
static const uint CLEARED = 5u;

// One texel's entries, as depths.
struct texel_ledger {
    uint deposited;
    uint melted;
    uint shed;
    uint spilled;
    uint rebased;
    uint cleared;
};

StructuredBuffer<snow_job> jobs : register(t0);
StructuredBuffer<uint> rules : register(t1);
StructuredBuffer<uint> motions : register(t2);
StructuredBuffer<uint> scratch : register(t3);
RWStructuredBuffer<uint2> state : register(u4);
RWStructuredBuffer<uint2> support : register(u5);
StructuredBuffer<uint> landings : register(t6);
RWStructuredBuffer<uint> ledgers : register(u7);

cbuffer Constants : register(b0) {
    uint keep_ledgers;
};

static uint3 global_invocation_id;
static uint3 workgroup_id;
static uint local_invocation_index;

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

rigcoat_shelter_texel rigcoat_unpack_shelter_texel(uint2 words) {
    rigcoat_shelter_texel texel = (rigcoat_shelter_texel)0;
    texel.height = words.x & 0xFFFFu;
    texel.depth = words.x >> 16;
    texel.under_height = words.y & 0xFFFFu;
    texel.under_depth = words.y >> 16;
    return texel;
}

bool rigcoat_detail_heights_match(uint a, uint b, uint reach) {
    return a != 0u && b != 0u && max(a, b) - min(a, b) <= reach;
}

// The k of a texel 80 * 2^k wide.
uint scale_of(rigcoat_shelter_map map) {
    return (map.level & 3u) + (map.size == 128u ? 1u : 0u);
}

// isqrt below 2^26. Any root that Vulkan allows is less than 1/2 out there, so the guess is right or 1 short.
uint small_isqrt(uint n) {
    uint root = uint(sqrt(float(max(n, 1u))) - 0.5f);
    return (root + 1u) * (root + 1u) <= n ? root + 1u : root;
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

// The depth that a texel keeps of what landed on it. Spec: SNOW-14.
uint settled(uint landed) {
    return min(landed, min(2u * rules[MAX_DEPTH], 65535u));
}

// The height | depth << 16 from before the step, of a texel and the eight round it, row by row. One off the
// map is read as the texel itself, which nothing flows to. No load waits on another.
static uint others[9];

void load_others(int2 at) {
    uint texels[9];
    for (int k = 0; k < 9; ++k) {
        int2 other = at + int2(rigcoat_detail_remainder(k, 3) - 1, rigcoat_detail_quotient(k, 3) - 1);
        texels[k] = rigcoat_shelter_texel_index(job.map, rigcoat_is_on_shelter_map(job.map, other) ? other : at);
    }
    if (job.rebase == 0u) {
        for (int k2 = 0; k2 < 9; ++k2) others[k2] = landings[copy_of(texels[k2])];
    } else {
        for (int k3 = 0; k3 < 9; ++k3) {
            others[k3] = (scratch[texels[k3]] >> 16) | (settled(landings[3u * texels[k3]]) << 16);
        }
    }
}

// What repose brings to a texel, less what it takes. Spec: SNOW-19.
int net_flow(rigcoat_shelter_map map, uint height, int depth) {
    uint width = rigcoat_shelter_texel_width(map);
    uint2 lengths = uint2(width, small_isqrt(2u * width * width));
    uint2 reach = (lengths * rules[SLIDE_END]) >> 8;
    int2 rise = int2((lengths * rules[REPOSE]) >> 3);
    int flow = 0;
    for (int k = 0; k < 9; ++k) {
        if (k == 4) continue;
        uint other = others[k];
        int diagonal = 1 - (k & 1);
        if (!rigcoat_detail_heights_match(height, other & 0xFFFFu, reach[diagonal])) continue;
        int other_depth = int(other >> 16);
        int above = 32 * (int(height) - int(other & 0xFFFFu)) + depth - other_depth;
        flow -= clamp(above - rise[diagonal], 0, depth) >> (3 + diagonal);
        flow += clamp(-above - rise[diagonal], 0, other_depth) >> (3 + diagonal);
    }
    return flow;
}

void take(inout uint from, uint amount, inout uint entry) {
    entry += min(from, amount);
    from -= min(from, amount);
}

uint over(uint a, uint b) {
    return a - min(a, b);
}

uint share(uint amount, uint k) {
    return (amount * min(k, 65536u) + 65535u) >> 16;
}

// Steps one texel, and adds to the ledger.
void tick_texel(rigcoat_shelter_map map, snow_step amounts, uint stored_cap, inout rigcoat_shelter_texel texel,
                inout texel_ledger ledger) {
    if (amounts.clear != 0u) {
        ledger.cleared += texel.depth + texel.under_depth;
        texel.depth = 0u;
        texel.under_depth = 0u;
    }
    if (amounts.clear != 0u || amounts.ticks == 0u) return;

    uint depth = texel.depth;
    uint cap = 0u;
    if (texel.height != 0u) {
        depth += uint(net_flow(map, texel.height, int(depth)));
        cap = stored_cap;
    }
    take(depth, over(depth, 65535u), ledger.spilled);
    uint deposit = min(amounts.deposit, over(cap, depth));
    depth += deposit;
    ledger.deposited += deposit;
    take(depth, amounts.melt, ledger.melted);
    take(texel.under_depth, amounts.under_melt, ledger.melted);
    take(depth, share(depth, amounts.shed), ledger.shed);
    take(texel.under_depth, share(texel.under_depth, amounts.shed), ledger.shed);
    uint hold = cap + min(3u * cap, rules[CLING]);
    uint sliding = share(over(depth, hold), amounts.slide);
    take(depth, max(sliding, min(over(depth, cap), amounts.creep)), ledger.spilled);
    texel.depth = depth;
}

void settle_texel(int2 at) {
    uint texel = rigcoat_shelter_texel_index(job.map, at);
    uint cap = support[texel].x & 0xFFFFu;
    uint3 landed = uint3(landings[3u * texel], landings[3u * texel + 1u], landings[3u * texel + 2u]);
    load_others(at);
    texel_ledger ledger = (texel_ledger)0;
    ledger.deposited = 0u;
    ledger.melted = 0u;
    ledger.shed = 0u;
    ledger.spilled = 0u;
    ledger.rebased = 0u;
    ledger.cleared = 0u;
    rigcoat_shelter_texel now = (rigcoat_shelter_texel)0;
    if (job.rebase == 0u) {
        now = rigcoat_unpack_shelter_texel(state[texel]);
    } else {
        uint word = scratch[texel];
        if ((word >> 16) == 0u) {
            state[texel] = (uint2)0u;
            support[texel] = (uint2)0u;
            return;
        }
        now.height = word >> 16;
        now.depth = settled(landed.x);
        now.under_height = landed.y >> 16;
        now.under_depth = landed.y & 0xFFFFu;
        support[texel].y = (word & 0xFFFFu) | (landed.z << 16);
        ledger.rebased = landed.x - now.depth - now.under_depth;
    }

    tick_texel(job.map, job.amounts, cap, now, ledger);
    state[texel] = uint2(now.height | (now.depth << 16), now.under_height | (now.under_depth << 16));
    book(DEPOSITED, ledger.deposited);
    book(MELTED, ledger.melted);
    book(SHED, ledger.shed);
    book(SPILLED, ledger.spilled);
    book(REBASED, ledger.rebased);
    book(CLEARED, ledger.cleared);
}

// A bit for each quarter whose texel has a surface, or anything that a rebase must clear.
uint busy_quarters() {
    uint4 held = (uint4)0u;
    [unroll]
    for (int quarter = 0; quarter < 4; ++quarter) {
        uint2 words = state[texel_in_quarter(quarter)];
        held[quarter] = words.x | words.y;
    }
    if (job.rebase != 0u) {
        [unroll]
        for (int quarter2 = 0; quarter2 < 4; ++quarter2) {
            uint2 words = support[texel_in_quarter(quarter2)];
            held[quarter2] |= words.x | words.y | scratch[texel_in_quarter(quarter2)];
        }
    }
    held = min(held, 1u);
    return held.x | (held.y << 1) | (held.z << 2) | (held.w << 3);
}

[numthreads(16, 8, 1)]
void main(uint3 global_invocation_id_in : SV_DispatchThreadID, uint3 workgroup_id_in : SV_GroupID,
          uint local_invocation_index_in : SV_GroupIndex) {
    global_invocation_id = global_invocation_id_in;
    workgroup_id = workgroup_id_in;
    local_invocation_index = local_invocation_index_in;
    uint busy = 0u;
    if (find_job()) busy = busy_quarters();
    open_ledger();
    GroupMemoryBarrierWithGroupSync();
    for (; busy != 0u; busy &= busy - 1u) settle_texel(in_quarter(asint(firstbitlow(busy))));
    GroupMemoryBarrierWithGroupSync();
    close_ledger();
}
