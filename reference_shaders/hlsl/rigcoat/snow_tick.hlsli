// Translated from snow_tick.glsl. Change that, and run scripts/hlsl write.
//
// One step of snowfall, melting, shedding and sliding. Spec: SNOW-18 to SNOW-22.
//
// The including shader defines rigcoat_load_snow_before: a texel's height | depth << 16 from before the step.
#ifndef RIGCOAT_SNOW_TICK_HLSLI
#define RIGCOAT_SNOW_TICK_HLSLI

#include "snow_field.hlsli"

uint rigcoat_load_snow_before(uint texel);

struct rigcoat_snow_step {
    uint ticks;
    uint clear;
    uint deposit;
    uint melt;
    uint under_melt;
    uint creep;
    uint slide;
    uint shed;
};

// One texel's entries, as depths.
struct rigcoat_snow_texel_ledger {
    uint deposited;
    uint melted;
    uint shed;
    uint spilled;
    uint rebased;
    uint cleared;
};

// What repose brings to a texel, less what it takes. Spec: SNOW-19.
int rigcoat_detail_snow_flow(rigcoat_shelter_map map, int2 at, uint height, int depth) {
    uint width = rigcoat_shelter_texel_width(map);
    uint2 lengths = uint2(width, rigcoat_detail_small_isqrt(2u * width * width));
    uint2 reach = lengths * rigcoat_load_snow_rule(RIGCOAT_SNOW_SLIDE_END_WORD) >> 8;
    int2 rise = (int2)(lengths * rigcoat_load_snow_rule(RIGCOAT_SNOW_REPOSE_WORD) >> 3);
    int flow = 0;
    for (int k = 0; k < 9; ++k) {
        int2 other_at = at + int2(k % 3 - 1, k / 3 - 1);
        if (k == 4 || !rigcoat_is_on_shelter_map(map, other_at)) continue;
        uint other = rigcoat_load_snow_before(rigcoat_shelter_texel_index(map, other_at));
        int diagonal = 1 - (k & 1);
        if (!rigcoat_snow_heights_match(height, other & 0xFFFFu, reach[diagonal])) continue;
        int other_depth = int(other >> 16);
        int above = 32 * (int(height) - int(other & 0xFFFFu)) + depth - other_depth;
        flow -= clamp(above - rise[diagonal], 0, depth) >> (3 + diagonal);
        flow += clamp(-above - rise[diagonal], 0, other_depth) >> (3 + diagonal);
    }
    return flow;
}

void rigcoat_detail_take(inout uint from, uint amount, inout uint entry) {
    entry += min(from, amount);
    from -= min(from, amount);
}

uint rigcoat_detail_over(uint a, uint b) {
    return a - min(a, b);
}

uint rigcoat_detail_share(uint amount, uint k) {
    return (amount * min(k, 65536u) + 65535u) >> 16;
}

// Steps one texel, and adds to the ledger.
void rigcoat_tick_snow_texel(rigcoat_shelter_map map, int2 at, rigcoat_snow_step amounts, uint stored_cap,
                             inout rigcoat_shelter_texel texel, inout rigcoat_snow_texel_ledger ledger) {
    if (amounts.clear != 0u) {
        ledger.cleared += texel.depth + texel.under_depth;
        texel.depth = 0u;
        texel.under_depth = 0u;
    }
    if (amounts.clear != 0u || amounts.ticks == 0u) return;

    uint depth = texel.depth;
    uint cap = 0u;
    if (texel.height != 0u) {
        depth += uint(rigcoat_detail_snow_flow(map, at, texel.height, int(depth)));
        cap = stored_cap;
    }
    rigcoat_detail_take(depth, rigcoat_detail_over(depth, 65535u), ledger.spilled);
    uint deposit = min(amounts.deposit, rigcoat_detail_over(cap, depth));
    depth += deposit;
    ledger.deposited += deposit;
    rigcoat_detail_take(depth, amounts.melt, ledger.melted);
    rigcoat_detail_take(texel.under_depth, amounts.under_melt, ledger.melted);
    rigcoat_detail_take(depth, rigcoat_detail_share(depth, amounts.shed), ledger.shed);
    rigcoat_detail_take(texel.under_depth, rigcoat_detail_share(texel.under_depth, amounts.shed),
                        ledger.shed);
    uint hold = cap + min(3u * cap, rigcoat_load_snow_rule(RIGCOAT_SNOW_CLING_WORD));
    uint sliding = rigcoat_detail_share(rigcoat_detail_over(depth, hold), amounts.slide);
    rigcoat_detail_take(depth, max(sliding, min(rigcoat_detail_over(depth, cap), amounts.creep)),
                        ledger.spilled);
    texel.depth = depth;
}

#endif
