// Translated from rigcoat/weld.glsl. Change that, and run scripts/shaders write.
//
// The inside of the weld's passes. Spec: docs/spec/weld.md.
#ifndef RIGCOAT_WELD_HLSLI
#define RIGCOAT_WELD_HLSLI

#include "weights.hlsli"

// Verdicts. WELD-9, WELD-10.
#define RIGCOAT_DETAIL_WELD_SIMILAR 0u
#define RIGCOAT_DETAIL_WELD_OTHER_AVATAR 1u
#define RIGCOAT_DETAIL_WELD_SAME_MESH 2u
#define RIGCOAT_DETAIL_WELD_TOO_FAR 3u
#define RIGCOAT_DETAIL_WELD_WEIGHTS_DIFFER 4u
#define RIGCOAT_DETAIL_WELD_DOMINANT_DIFFERS 5u
#define RIGCOAT_DETAIL_WELD_LAYERED 6u
#define RIGCOAT_DETAIL_WELD_CROWDED 7u

#define RIGCOAT_DETAIL_MAX_WELD_CELL_POINTS 32u

// What a group welds. WELD-14.
#define RIGCOAT_DETAIL_WELD_GROUP_POSITIONS 1u
#define RIGCOAT_DETAIL_WELD_GROUP_NORMALS 2u

// A rest vertex as stored, in 20 bytes. WELD-1.
struct rigcoat_detail_weld_vertex {
    int x;
    int y;
    int z;
    uint normal_xy;
    uint normal_z;
};

// A border point as stored, in 40 bytes. WELD-7.
struct rigcoat_detail_weld_point {
    int x;
    int y;
    int z;
    uint outward_xy;
    uint outward_z;
    uint joints_01;
    uint joints_23;
    uint weights_01;
    uint weights_23;
    uint mesh_and_avatar;
};

// The options as integers. WELD-8.
struct rigcoat_detail_weld_rule {
    int max_distance;
    int max_weight_distance;
    int dominant_margin;
    int layer_dot;
    int smooth_dot;
};

// Where a mesh lies in the crowd's buffers this frame. WELD-18.
struct rigcoat_detail_weld_slot {
    uint first_vertex;
    uint vertex_count;
    uint generation;
    uint hidden;
};

// fixed(x, fraction_bits), from the float's bits. NUM-3.
int rigcoat_detail_weld_fixed(float x, int fraction_bits) {
    uint bits = asuint(x);
    uint significand = (bits & 0x7FFFFFu) | 0x800000u;
    int shift = int((bits >> 23) & 0xFFu) - 150 + fraction_bits;
    uint magnitude = 0u;
    if (shift >= 8) {
        magnitude = 0x7FFFFFFFu;
    } else if (shift >= 0) {
        magnitude = significand << uint(shift);
    } else if (shift >= -24) {
        magnitude = (significand + (1u << uint(-shift - 1))) >> uint(-shift);
    }
    return (bits >> 31) != 0u ? -int(magnitude) : int(magnitude);
}

uint rigcoat_detail_weld_aim(float x) {
    return uint(clamp(rigcoat_detail_weld_fixed(x, 14), -16384, 16384)) & 0xFFFFu;
}

// Puts a position in avatar space and its unit normal on the grid. WELD-1.
rigcoat_detail_weld_vertex rigcoat_detail_snap_weld_vertex(float3 position, float3 normal) {
    rigcoat_detail_weld_vertex v = (rigcoat_detail_weld_vertex)0;
    v.x = rigcoat_detail_weld_fixed(position.x, 20);
    v.y = rigcoat_detail_weld_fixed(position.y, 20);
    v.z = rigcoat_detail_weld_fixed(position.z, 20);
    v.normal_xy = rigcoat_detail_weld_aim(normal.x) | (rigcoat_detail_weld_aim(normal.y) << 16);
    v.normal_z = rigcoat_detail_weld_aim(normal.z);
    return v;
}

uint4 rigcoat_detail_weld_halves(uint low, uint high) {
    return uint4(low & 0xFFFFu, low >> 16, high & 0xFFFFu, high >> 16);
}

int3 rigcoat_detail_weld_outward(rigcoat_detail_weld_point p) {
    int3 v = int3(int(p.outward_xy << 16), int(p.outward_xy), int(p.outward_z << 16)) >> 16;
    return clamp(v, -16384, 16384);
}

// |a - b|, limited so that three squares fit 32 bits. The unsigned difference cannot overflow.
uint rigcoat_detail_weld_gap(int a, int b) {
    return min(uint(max(a, b)) - uint(min(a, b)), 32768u);
}

// The least weight of a dominant joint. It is at least 1, since unused slots name joint 0.
uint rigcoat_detail_dominant_floor(uint4 w, int margin) {
    return uint(max(int(max(max(w.x, w.y), max(w.z, w.w))) - margin, 1));
}

// The similarity rule. WELD-9.
uint rigcoat_detail_compare_weld_points(rigcoat_detail_weld_point a, rigcoat_detail_weld_point b,
                                        rigcoat_detail_weld_rule rule) {
    if ((a.mesh_and_avatar >> 16) != (b.mesh_and_avatar >> 16)) return RIGCOAT_DETAIL_WELD_OTHER_AVATAR;
    if (a.mesh_and_avatar == b.mesh_and_avatar) return RIGCOAT_DETAIL_WELD_SAME_MESH;

    uint3 gap =
        uint3(rigcoat_detail_weld_gap(a.x, b.x), rigcoat_detail_weld_gap(a.y, b.y), rigcoat_detail_weld_gap(a.z, b.z));
    if (gap.x * gap.x + gap.y * gap.y + gap.z * gap.z > uint(rule.max_distance * rule.max_distance)) {
        return RIGCOAT_DETAIL_WELD_TOO_FAR;
    }

    uint4 joints_a = rigcoat_detail_weld_halves(a.joints_01, a.joints_23);
    uint4 joints_b = rigcoat_detail_weld_halves(b.joints_01, b.joints_23);
    uint4 weights_a = rigcoat_detail_weld_halves(a.weights_01, a.weights_23);
    uint4 weights_b = rigcoat_detail_weld_halves(b.weights_01, b.weights_23);
    if (rigcoat_detail_weight_distance(joints_a, weights_a, joints_b, weights_b) > uint(rule.max_weight_distance)) {
        return RIGCOAT_DETAIL_WELD_WEIGHTS_DIFFER;
    }

    uint floor_a = rigcoat_detail_dominant_floor(weights_a, rule.dominant_margin);
    uint floor_b = rigcoat_detail_dominant_floor(weights_b, rule.dominant_margin);
    bool dominant = false;
    for (int i = 0; i < 4; ++i) {
        for (int k = 0; k < 4; ++k) {
            if (joints_a[i] == joints_b[k] && weights_a[i] >= floor_a && weights_b[k] >= floor_b) dominant = true;
        }
    }
    if (!dominant) return RIGCOAT_DETAIL_WELD_DOMINANT_DIFFERS;

    int3 products = rigcoat_detail_weld_outward(a) * rigcoat_detail_weld_outward(b);
    return products.x + products.y + products.z >= rule.layer_dot ?
        RIGCOAT_DETAIL_WELD_LAYERED : RIGCOAT_DETAIL_WELD_SIMILAR;
}

// The cell of a point moved by `offset` along every axis, with its avatar in w. WELD-10.
int4 rigcoat_detail_weld_cell(rigcoat_detail_weld_point p, int offset, rigcoat_detail_weld_rule rule) {
    int shift = rule.max_distance <= 256 ? 8 : asint(firstbithigh(rule.max_distance - 1)) + 1;
    int3 position = int3(p.x, p.y, p.z);
    int3 cell = (position >> shift) + (((position & ((int(1) << shift) - 1)) + offset) >> shift);
    return int4(cell, int(p.mesh_and_avatar >> 16));
}

// The normal for a sum of normals. False if they cancel, and must be left alone. WELD-17.
bool rigcoat_detail_weld_mean_normal(float3 sum, out float3 normal) {
    float squared = dot(sum, sum);
    normal = sum * rsqrt(max(squared, 1.0f / 4096.0f));
    return squared >= 1.0f / 4096.0f;
}

// A tangent made perpendicular to a unit normal, or as it was if it lies along it. WELD-44.
float4 rigcoat_detail_weld_tangent(float4 tangent, float3 normal) {
    float3 across;
    if (!rigcoat_detail_weld_mean_normal(tangent.xyz - normal * dot(normal, tangent.xyz), across)) return tangent;
    return float4(across, tangent.w);
}

#endif
