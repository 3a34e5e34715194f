// Translated from passes/weld_bin.comp. Change that, and run scripts/shaders write.
//
// Chains every border point of a crowd into its cell. WELD-10.

// From weld_cells.glsl:
// The hash table of cells that weld_bin fills and weld_search reads. WELD-10.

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
RWStructuredBuffer<weld_cell> cells : register(u1);
RWStructuredBuffer<uint> links : register(u2);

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

[numthreads(128, 1, 1)]
void main(uint3 global_invocation_id : SV_DispatchThreadID) {
    rule.max_distance = rule_max_distance;
    rule.max_weight_distance = rule_max_weight_distance;
    rule.dominant_margin = rule_dominant_margin;
    rule.layer_dot = rule_layer_dot;
    rule.smooth_dot = rule_smooth_dot;
    for (uint i = global_invocation_id.x; i < point_count; i += num_workgroups.x * workgroup_size.x) {
        int4 cell = rigcoat_detail_weld_cell(points[i], 0, rule);
        uint entry = first_entry(cell);
        for (;; entry = (entry + 1u) & (cell_count - 1u)) {
            uint owner;
            InterlockedCompareExchange(cells[entry].owner, 0u, i + 1u, owner);
            if (ends_probe(owner, cell)) break;
        }
        InterlockedAdd(cells[entry].count, 1u);
        {
            uint replaced;
            InterlockedExchange(cells[entry].head, i + 1u, replaced);
            links[i] = replaced;
        }
    }
}
