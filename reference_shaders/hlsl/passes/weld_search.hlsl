// Translated from passes/weld_search.comp. Change that, and run scripts/shaders write.
//
// Lists a crowd's near pairs and crowded points, in no order. WELD-11.

#include "../rigcoat/weld.hlsli"

// From weld_cells.glsl:
// The hash table of cells that weld_bin fills and weld_search reads. WELD-10.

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
