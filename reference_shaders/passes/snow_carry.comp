#version 450
#extension GL_GOOGLE_include_directive : require
// The second of a crowd's three snow passes: old snow moves to the landings. SNOW-9 to SNOW-13.

#include "snow_update.glsl"

uint object_of(uint tag) {
    if (tag >= job.motion_count) return tag;
    return motions[13u * (job.first_motion + tag) + 12u];
}

int rounded_shift(uvec4 row, uvec4 point, uint own, uint unit) {
    uint sum = row.x * point.x + row.y * point.y + row.z * point.z + row.w * point.w - own * 65536u;
    bool negative = sum >> 31 != 0u;
    int rounded = int(((negative ? 0u - sum : sum) + unit / 2u) / unit);
    return negative ? -rounded : rounded;
}

// How far a motion's three rows, as bits, move a point: in 256ths of a texel, and height units. Spec:
// SNOW-10.
ivec3 shift_of(rigcoat_shelter_map map, uvec4 row_u, uvec4 row_v, uvec4 row_h, ivec2 at, uint height) {
    uint width = rigcoat_shelter_texel_width(map);
    uvec4 point = uvec4((2u * uvec2(at) + 1u - map.size) * (width / 2u),
                        height - uint(rigcoat_detail_origin_height(map)), 8192u);
    return ivec3(rounded_shift(row_u, point, point.x, 256u * width),
                 rounded_shift(row_v, point, point.y, 256u * width),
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
    bool covered = cover >> 16 > height;
    uint object = object_of(tag);

    ivec2 point = at * 256 + shift.xy;
    uvec4 weights = corner_weights(map, point, height, object);
    uint total = weights.x + weights.y + weights.z + weights.w;
    if (total == 0u || (covered && object_of(cover & 0xFFFFu) != object)) {
        if (covered) {
            uint first = 3u * rigcoat_shelter_texel_index(map, nearest);
            atomicMax(landings[first + 1u], height << 16 | depth);
            atomicMax(landings[first + 2u], height << 16 | tag);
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
        if (amount != 0u)
            atomicAdd(landings[3u * rigcoat_shelter_texel_index(map, (point >> 8) + ivec2(k & 1, k >> 1))],
                      amount);
    }
    return rest - extra * ties;
}

uvec4 motion_row(uint tag, uint row) {
    uint first = 13u * (job.first_motion + tag) + 4u * row;
    return uvec4(motions[first], motions[first + 1u], motions[first + 2u], motions[first + 3u]);
}

uint carry(ivec2 at, uint slot, uint tag) {
    if (slot >> 16 == 0u) return 0u;
    ivec3 shift = ivec3(0);
    if (tag < job.motion_count) {
        shift = shift_of(job.map, motion_row(tag, 0u), motion_row(tag, 1u), motion_row(tag, 2u), at,
                         slot & 0xFFFFu);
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
        for (int layer = 0; layer < 2; ++layer)
            book(REBASED,
                 carry(in_quarter(findLSB(snowy)), layer == 0 ? old.x : old.y, tags >> 16 * layer & 0xFFFFu));
    }
}

// The last pass overwrites the state, so its stencil reads this copy.
void copy_texels() {
    uvec4 slots = uvec4(0u);
    for (int quarter = 0; quarter < 4; ++quarter) slots[quarter] = state[texel_in_quarter(quarter)].x;
    for (int quarter = 0; quarter < 4; ++quarter)
        landings[copy_of(texel_in_quarter(quarter))] = slots[quarter];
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
