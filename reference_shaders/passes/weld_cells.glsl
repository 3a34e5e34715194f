// The hash table of cells that weld_bin fills and weld_search reads. WELD-10.
#ifndef RIGCOAT_WELD_CELLS_GLSL
#define RIGCOAT_WELD_CELLS_GLSL

#include "../rigcoat/weld.glsl"

// Points are named by their id plus one, so that a zeroed table is empty.
struct weld_cell {
    uint owner;  // the point that claimed the entry, whose cell is the key
    uint count;
    uint head;
};

// clang-format off
layout(std430, binding = 0) readonly buffer Points { rigcoat_detail_weld_point points[]; };
layout(std430, binding = 1) buffer Cells { weld_cell cells[]; };
layout(std430, binding = 2) buffer Links { uint links[]; };
// clang-format on

layout(push_constant) uniform Constants {
    rigcoat_detail_weld_rule rule;
    uint point_count;
    uint cell_count;
    uint pair_capacity;
};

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

#endif
