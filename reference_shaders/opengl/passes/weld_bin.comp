#version 430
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

layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Points { rigcoat_detail_weld_point points[]; };
layout(std430, binding = 1) buffer Cells { weld_cell cells[]; };
layout(std430, binding = 2) buffer Links { uint links[]; };

layout(std140, binding = 0) uniform Constants {
    int rule_max_distance;
    int rule_max_weight_distance;
    int rule_dominant_margin;
    int rule_layer_dot;
    int rule_smooth_dot;
    uint point_count;
    uint cell_count;
    uint pair_capacity;
};

// The cell of a point moved by `offset` along every axis, with its avatar in w. WELD-10.
ivec4 rigcoat_detail_weld_cell(rigcoat_detail_weld_point p, int offset, rigcoat_detail_weld_rule rule) {
    int shift = rule.max_distance <= 256 ? 8 : findMSB(rule.max_distance - 1) + 1;
    ivec3 position = ivec3(p.x, p.y, p.z);
    ivec3 cell = (position >> shift) + (((position & ((1 << shift) - 1)) + offset) >> shift);
    return ivec4(cell, int(p.mesh_and_avatar >> 16));
}

rigcoat_detail_weld_rule rule;

uint first_entry(ivec4 cell) {
    uvec4 terms = uvec4(cell) * uvec4(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du, 0x27D4EB2Fu);
    uint hash = terms.x + terms.y + terms.z + terms.w;
    hash = (hash ^ (hash >> 15)) * 0x2C1B3C6Du;
    return (hash ^ (hash >> 13)) & (cell_count - 1u);
}

// Whether the search for a cell ends at an entry with this owner.
bool ends_probe(uint owner, ivec4 cell) {
    if (owner == 0u) return true;
    return all(equal(rigcoat_detail_weld_cell(points[owner - 1u], 0, rule), cell));
}

void main() {
    rule.max_distance = rule_max_distance;
    rule.max_weight_distance = rule_max_weight_distance;
    rule.dominant_margin = rule_dominant_margin;
    rule.layer_dot = rule_layer_dot;
    rule.smooth_dot = rule_smooth_dot;
    for (uint i = gl_GlobalInvocationID.x; i < point_count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        ivec4 cell = rigcoat_detail_weld_cell(points[i], 0, rule);
        uint entry = first_entry(cell);
        for (;; entry = (entry + 1u) & (cell_count - 1u)) {
            uint owner = atomicCompSwap(cells[entry].owner, 0u, i + 1u);
            if (ends_probe(owner, cell)) break;
        }
        atomicAdd(cells[entry].count, 1u);
        links[i] = atomicExchange(cells[entry].head, i + 1u);
    }
}
