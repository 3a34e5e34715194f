#version 450
#extension GL_GOOGLE_include_directive : require
// The last of a crowd's three snow passes: the landings become the state, and the step is applied.
// SNOW-14, SNOW-18 to SNOW-22.

#include "snow_update.glsl"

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
        texels[k] =
            rigcoat_shelter_texel_index(job.map, rigcoat_is_on_shelter_map(job.map, other) ? other : at);
    }
    if (job.rebase == 0u) {
        for (int k = 0; k < 9; ++k) others[k] = landings[copy_of(texels[k])];
    } else {
        for (int k = 0; k < 9; ++k)
            others[k] = scratch[texels[k]] >> 16 | settled(landings[3u * texels[k]]) << 16;
    }
}

// One texel's entries, as depths.
struct texel_ledger {
    uint deposited;
    uint melted;
    uint shed;
    uint spilled;
    uint rebased;
    uint cleared;
};

// What repose brings to a texel, less what it takes. Spec: SNOW-19.
int net_flow(rigcoat_shelter_map map, uint height, int depth) {
    uint width = rigcoat_shelter_texel_width(map);
    uvec2 lengths = uvec2(width, small_isqrt(2u * width * width));
    uvec2 reach = lengths * rules[SLIDE_END] >> 8;
    ivec2 rise = ivec2(lengths * rules[REPOSE] >> 3);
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
void tick_texel(rigcoat_shelter_map map, snow_step amounts, uint stored_cap,
                inout rigcoat_shelter_texel texel, inout texel_ledger ledger) {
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
        if (word >> 16 == 0u) {
            state[texel] = uvec2(0u);
            support[texel] = uvec2(0u);
            return;
        }
        now.height = word >> 16;
        now.depth = settled(landed.x);
        now.under_height = landed.y >> 16;
        now.under_depth = landed.y & 0xFFFFu;
        support[texel].y = (word & 0xFFFFu) | landed.z << 16;
        ledger.rebased = landed.x - now.depth - now.under_depth;
    }

    tick_texel(job.map, job.amounts, cap, now, ledger);
    state[texel] = uvec2(now.height | now.depth << 16, now.under_height | now.under_depth << 16);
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
    return held.x | held.y << 1 | held.z << 2 | held.w << 3;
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
