#version 450
#extension GL_GOOGLE_include_directive : require
// The last of a crowd's three snow passes: the landings become the state, and the step is applied.
// SNOW-14, SNOW-18 to SNOW-22.

#include "snow_update.glsl"

// The depth that a texel keeps of what landed on it. Spec: SNOW-14.
uint settled(uint landed) {
    return min(landed, min(2u * rules[MAX_DEPTH], 65535u));
}

// A texel's height | depth << 16 from before the step.
uint before_step(uint texel) {
    uint landed = landings[job.rebase == 0u ? copy_of(texel) : 3u * texel];
    if (job.rebase == 0u) return landed;
    return scratch[texel] >> 16 | settled(landed) << 16;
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
int net_flow(rigcoat_shelter_map map, ivec2 at, uint height, int depth) {
    uint width = rigcoat_shelter_texel_width(map);
    uvec2 lengths = uvec2(width, small_isqrt(2u * width * width));
    uvec2 reach = lengths * rules[SLIDE_END] >> 8;
    ivec2 rise = ivec2(lengths * rules[REPOSE] >> 3);
    // A neighbour off the map is read as the texel itself, which nothing flows to.
    uint others[9];
    for (int k = 0; k < 9; ++k) {
        ivec2 other_at = at + ivec2(k % 3 - 1, k / 3 - 1);
        others[k] = before_step(rigcoat_shelter_texel_index(map, rigcoat_is_on_shelter_map(map, other_at) ? other_at : at));
    }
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
void tick_texel(rigcoat_shelter_map map, ivec2 at, snow_step amounts, uint stored_cap,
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
        depth += uint(net_flow(map, at, texel.height, int(depth)));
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
    texel_ledger ledger;
    ledger.deposited = ledger.melted = ledger.shed = ledger.spilled = ledger.rebased = ledger.cleared = 0u;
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
        uint landed = landings[3u * texel];
        uint under = landings[3u * texel + 1u];
        now.height = word >> 16;
        now.depth = settled(landed);
        now.under_height = under >> 16;
        now.under_depth = under & 0xFFFFu;
        support[texel].y = (word & 0xFFFFu) | landings[3u * texel + 2u] << 16;
        ledger.rebased = landed - now.depth - now.under_depth;
    }

    tick_texel(job.map, at, job.amounts, cap, now, ledger);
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
    uint busy = 0u;
    for (int quarter = 0; quarter < 4; ++quarter) {
        uint texel = texel_in_quarter(quarter);
        uvec2 held = state[texel];
        if (job.rebase != 0u) held |= support[texel] | scratch[texel];
        busy |= min(held.x | held.y, 1u) << quarter;
    }
    return busy;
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
