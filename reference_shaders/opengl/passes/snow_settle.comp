#version 430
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

// One texel of the state, which is stored as a uvec2.
struct rigcoat_shelter_texel {
    uint height;
    uint depth;
    uint under_height;
    uint under_depth;
};

// Where the members of the C++ snow_rules lie, in words. Spec: SNOW-4.
const uint MAX_DEPTH = 0u;
const uint CLING = 4u;
const uint SLIDE_END = 17u;
const uint REPOSE = 18u;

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

const uint DEPOSITED = 0u;
const uint MELTED = 1u;
const uint SHED = 2u;
const uint SPILLED = 3u;
const uint REBASED = 4u;
const uint CLEARED = 5u;

// One texel's entries, as depths.
struct texel_ledger {
    uint deposited;
    uint melted;
    uint shed;
    uint spilled;
    uint rebased;
    uint cleared;
};

layout(local_size_x = 16, local_size_y = 8, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Jobs { snow_job jobs[]; };
layout(std430, binding = 1) readonly buffer Rules { uint rules[]; };
layout(std430, binding = 2) readonly buffer Motions { uint motions[]; };
layout(std430, binding = 3) readonly buffer Scratch { uint scratch[]; };
layout(std430, binding = 4) buffer State { uvec2 state[]; };
layout(std430, binding = 5) buffer Support { uvec2 support[]; };
layout(std430, binding = 6) readonly buffer Landings { uint landings[]; };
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

rigcoat_shelter_texel rigcoat_unpack_shelter_texel(uvec2 words) {
    rigcoat_shelter_texel texel;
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
    uint root = uint(sqrt(float(max(n, 1u))) - 0.5);
    return (root + 1u) * (root + 1u) <= n ? root + 1u : root;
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

// The depth that a texel keeps of what landed on it. Spec: SNOW-14.
uint settled(uint landed) {
    return min(landed, min(2u * rules[MAX_DEPTH], 65535u));
}

// The height | depth << 16 from before the step, of a texel and the eight round it, row by row. One off the
// map is read as the texel itself, which nothing flows to. No load waits on another.
uint others[9];

void load_others(ivec2 at) {
    uint texels[9];
    for (int k = 0; k < 9; ++k) {
        ivec2 other = at + ivec2(k % 3 - 1, k / 3 - 1);
        texels[k] = rigcoat_shelter_texel_index(job.map, rigcoat_is_on_shelter_map(job.map, other) ? other : at);
    }
    if (job.rebase == 0u) {
        for (int k = 0; k < 9; ++k) others[k] = landings[copy_of(texels[k])];
    } else {
        for (int k = 0; k < 9; ++k) others[k] = (scratch[texels[k]] >> 16) | (settled(landings[3u * texels[k]]) << 16);
    }
}

// What repose brings to a texel, less what it takes. Spec: SNOW-19.
int net_flow(rigcoat_shelter_map map, uint height, int depth) {
    uint width = rigcoat_shelter_texel_width(map);
    uvec2 lengths = uvec2(width, small_isqrt(2u * width * width));
    uvec2 reach = (lengths * rules[SLIDE_END]) >> 8;
    ivec2 rise = ivec2((lengths * rules[REPOSE]) >> 3);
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

void settle_texel(ivec2 at) {
    uint texel = rigcoat_shelter_texel_index(job.map, at);
    uint cap = support[texel].x & 0xFFFFu;
    uvec3 landed = uvec3(landings[3u * texel], landings[3u * texel + 1u], landings[3u * texel + 2u]);
    load_others(at);
    texel_ledger ledger;
    ledger.deposited = 0u;
    ledger.melted = 0u;
    ledger.shed = 0u;
    ledger.spilled = 0u;
    ledger.rebased = 0u;
    ledger.cleared = 0u;
    rigcoat_shelter_texel now;
    if (job.rebase == 0u) {
        now = rigcoat_unpack_shelter_texel(state[texel]);
    } else {
        uint word = scratch[texel];
        if ((word >> 16) == 0u) {
            state[texel] = uvec2(0u);
            support[texel] = uvec2(0u);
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
    state[texel] = uvec2(now.height | (now.depth << 16), now.under_height | (now.under_depth << 16));
    book(DEPOSITED, ledger.deposited);
    book(MELTED, ledger.melted);
    book(SHED, ledger.shed);
    book(SPILLED, ledger.spilled);
    book(REBASED, ledger.rebased);
    book(CLEARED, ledger.cleared);
}

// A bit for each quarter whose texel has a surface, or anything that a rebase must clear.
uint busy_quarters() {
    uvec4 held = uvec4(0u);
    for (int quarter = 0; quarter < 4; ++quarter) {
        uvec2 words = state[texel_in_quarter(quarter)];
        held[quarter] = words.x | words.y;
    }
    if (job.rebase != 0u) {
        for (int quarter = 0; quarter < 4; ++quarter) {
            uvec2 words = support[texel_in_quarter(quarter)];
            held[quarter] |= words.x | words.y | scratch[texel_in_quarter(quarter)];
        }
    }
    held = min(held, 1u);
    return held.x | (held.y << 1) | (held.z << 2) | (held.w << 3);
}

void main() {
    uint busy = 0u;
    if (find_job()) busy = busy_quarters();
    open_ledger();
    barrier();
    for (; busy != 0u; busy &= busy - 1u) settle_texel(in_quarter(findLSB(busy)));
    barrier();
    close_ledger();
}
