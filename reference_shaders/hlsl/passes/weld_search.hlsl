// Translated from passes/weld_search.comp. Change that, and run scripts/shaders write.
//
// Lists a crowd's near pairs and crowded points, in no order. WELD-11.

// From weld_cells.glsl:
// The hash table of cells that weld_bin fills and weld_search reads. WELD-10.

#define RIGCOAT_DETAIL_WEIGHT_TOTAL 65535u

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

// Points are named by their id plus one, so that a zeroed table is empty.
struct weld_cell {
    uint owner;  // the point that claimed the entry, whose cell is the key
    uint count;
    uint head;
};

StructuredBuffer<rigcoat_detail_weld_point> points : register(t0);
StructuredBuffer<weld_cell> cells : register(t1);
StructuredBuffer<uint> links : register(t2);
RWStructuredBuffer<uint> pairs : register(u3);  // a count, then three words a pair

cbuffer Constants : register(b0) {
    int rule_max_distance;
    int rule_max_weight_distance;
    int rule_dominant_margin;
    int rule_layer_dot;
    int rule_smooth_dot;
    uint point_count;
    uint cell_count;
    uint pair_capacity;
};

// The three counts that were given to Dispatch, which HLSL cannot ask for.
cbuffer Workgroups : register(b1) {
    uint3 num_workgroups;
};

static const uint3 workgroup_size = uint3(128, 1, 1);

// Half the L1 difference of two records, given each one's skeleton joints and integer weights. The slots may
// be in any order and may repeat a joint. WEIGHTS-18.
uint rigcoat_detail_weight_distance(uint4 joints_a, uint4 weights_a, uint4 joints_b, uint4 weights_b) {
    uint common_weight = 0u;
    for (int i = 0; i < 4; ++i) {
        uint left = weights_a[i];
        [unroll]
        for (int k = 0; k < 4; ++k) {
            uint matched = joints_a[i] == joints_b[k] ? min(left, weights_b[k]) : 0u;
            left -= matched;
            weights_b[k] -= matched;
            common_weight += matched;
        }
    }
    return RIGCOAT_DETAIL_WEIGHT_TOTAL - common_weight;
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

static rigcoat_detail_weld_rule rule;

uint first_entry(int4 cell) {
    uint4 terms = uint4(cell) * uint4(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du, 0x27D4EB2Fu);
    uint hash = terms.x + terms.y + terms.z + terms.w;
    hash = (hash ^ (hash >> 15)) * 0x2C1B3C6Du;
    return (hash ^ (hash >> 13)) & (cell_count - 1u);
}

// Whether the search for a cell ends at an entry with this owner.
bool ends_probe(uint owner, int4 cell) {
    if (owner == 0u) return true;
    return all((rigcoat_detail_weld_cell(points[owner - 1u], 0, rule) == cell));
}

weld_cell find_cell(int4 cell) {
    uint entry = first_entry(cell);
    while (!ends_probe(cells[entry].owner, cell)) entry = (entry + 1u) & (cell_count - 1u);
    return cells[entry];
}

void report(uint first, uint second, uint verdict) {
    uint at;
    InterlockedAdd(pairs[0], 1u, at);
    if (at >= pair_capacity) return;
    pairs[3u * at + 1u] = first;
    pairs[3u * at + 2u] = second;
    pairs[3u * at + 3u] = verdict;
}

void search_cell(uint i, rigcoat_detail_weld_point own, weld_cell cell) {
    if (cell.count > RIGCOAT_DETAIL_MAX_WELD_CELL_POINTS) return;
    for (uint link = cell.head; link != 0u; link = links[link - 1u]) {
        uint other = link - 1u;
        if (other <= i) continue;
        uint verdict = rigcoat_detail_compare_weld_points(own, points[other], rule);
        if (verdict == RIGCOAT_DETAIL_WELD_SIMILAR || verdict > RIGCOAT_DETAIL_WELD_TOO_FAR) report(i, other, verdict);
    }
}

void search(uint i) {
    rigcoat_detail_weld_point own = points[i];
    if (find_cell(rigcoat_detail_weld_cell(own, 0, rule)).count > RIGCOAT_DETAIL_MAX_WELD_CELL_POINTS) {
        report(i, i, RIGCOAT_DETAIL_WELD_CROWDED);
        return;
    }
    int4 low = rigcoat_detail_weld_cell(own, -rule.max_distance, rule);
    int4 high = rigcoat_detail_weld_cell(own, rule.max_distance, rule);
    for (int z = low.z; z <= high.z; ++z) {
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) search_cell(i, own, find_cell(int4(x, y, z, low.w)));
        }
    }
}

[numthreads(128, 1, 1)]
void main(uint3 global_invocation_id : SV_DispatchThreadID) {
    rule.max_distance = rule_max_distance;
    rule.max_weight_distance = rule_max_weight_distance;
    rule.dominant_margin = rule_dominant_margin;
    rule.layer_dot = rule_layer_dot;
    rule.smooth_dot = rule_smooth_dot;
    for (uint i = global_invocation_id.x; i < point_count; i += num_workgroups.x * workgroup_size.x) search(i);
}
