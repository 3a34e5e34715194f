#version 450
#extension GL_GOOGLE_include_directive : require
// The last of a crowd's three snow passes: the landings become the state, and the step is applied.
// SNOW-14, SNOW-18 to SNOW-22.

#include "snow_update.glsl"

uint rigcoat_load_snow_before(uint texel) {
    uint landed = landings[3u * texel];
    if (job.rebase == 0u) return landed;
    return scratch[texel] >> 16 | rigcoat_settled_snow(landed) << 16;
}

void main() {
    ivec2 at;
    uint texel;
    if (!find_texel(at, texel)) return;

    rigcoat_snow_texel_ledger ledger;
    ledger.deposited = ledger.melted = ledger.shed = ledger.spilled = ledger.rebased = ledger.cleared = 0u;
    rigcoat_shelter_texel now;
    if (job.rebase == 0u) {
        uvec2 words = state[texel];
        if ((words.x | words.y) == 0u) return;
        now = rigcoat_unpack_shelter_texel(words);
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
        now.depth = rigcoat_settled_snow(landed);
        now.under_height = under >> 16;
        now.under_depth = under & 0xFFFFu;
        support[texel].y = (word & 0xFFFFu) | landings[3u * texel + 2u] << 16;
        ledger.rebased = landed - now.depth - now.under_depth;
    }

    rigcoat_tick_snow_texel(job.map, at, job.amounts, support[texel].x & 0xFFFFu, now, ledger);
    state[texel] = rigcoat_pack_shelter_texel(now);
    book(DEPOSITED, ledger.deposited);
    book(MELTED, ledger.melted);
    book(SHED, ledger.shed);
    book(SPILLED, ledger.spilled);
    book(REBASED, ledger.rebased);
    book(CLEARED, ledger.cleared);
}
