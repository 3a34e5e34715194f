#version 450
#extension GL_GOOGLE_include_directive : require
// Lists a crowd's near pairs and crowded points, in no order. WELD-11.

layout(local_size_x = 128) in;

#include "weld_cells.glsl"

// clang-format off
layout(std430, binding = 3) buffer Pairs { uint pairs[]; };  // a count, then three words a pair
// clang-format on

weld_cell find_cell(ivec4 cell) {
    uint entry = first_entry(cell);
    while (!ends_probe(cells[entry].owner, cell)) entry = (entry + 1u) & (cell_count - 1u);
    return cells[entry];
}

void report(uint first, uint second, uint verdict) {
    uint at = atomicAdd(pairs[0], 1u);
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
        if (verdict == RIGCOAT_DETAIL_WELD_SIMILAR || verdict > RIGCOAT_DETAIL_WELD_TOO_FAR)
            report(i, other, verdict);
    }
}

void search(uint i) {
    rigcoat_detail_weld_point own = points[i];
    if (find_cell(rigcoat_detail_weld_cell(own, 0, rule)).count > RIGCOAT_DETAIL_MAX_WELD_CELL_POINTS) {
        report(i, i, RIGCOAT_DETAIL_WELD_CROWDED);
        return;
    }
    ivec4 low = rigcoat_detail_weld_cell(own, -rule.max_distance, rule);
    ivec4 high = rigcoat_detail_weld_cell(own, rule.max_distance, rule);
    for (int z = low.z; z <= high.z; ++z) {
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) search_cell(i, own, find_cell(ivec4(x, y, z, low.w)));
        }
    }
}

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < point_count; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x)
        search(i);
}
