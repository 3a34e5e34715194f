#version 450
#extension GL_GOOGLE_include_directive : require
// Chains every border point of a crowd into its cell. WELD-10.

layout(local_size_x = 128) in;

#include "weld_cells.glsl"

void main() {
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
