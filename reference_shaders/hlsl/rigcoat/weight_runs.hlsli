// Translated from rigcoat/weight_runs.glsl. Change that, and run scripts/shaders write.
//
// Reading weights that are stored by runs. Spec: docs/spec/weights.md.
//
// The shader that includes this defines rigcoat_load_run_word. Nothing here checks the words, so validate any
// that you did not encode.
//
//     rigcoat_run_vertex v = rigcoat_find_run_vertex(first_word, vertex);
//     uint joint;
//     float weight;
//     while (rigcoat_next_influence(v, joint, weight)) m = rigcoat_add_rows(m, weight, palette[joint]);
#ifndef RIGCOAT_WEIGHT_RUNS_HLSLI
#define RIGCOAT_WEIGHT_RUNS_HLSLI

#include "weights.hlsli"

// A word of the buffer that holds the meshes' runs.
uint rigcoat_load_run_word(uint index);

// The slots of a vertex that are still to be read. Its members are not public.
struct rigcoat_run_vertex {
    uint stored;  // how many of them have a stored weight
    uint left;  // the weight that they share
    uint joint_at;
    uint joint_step;
    uint weight_at;
    uint weight_step;
};

uint rigcoat_detail_run_value(uint at) {
    return (rigcoat_load_run_word(at >> 1) >> (16u * (at & 1u))) & 0xFFFFu;
}

// Vertex i of a run of `count`, whose joints and weights start at these values. WEIGHTS-21.
rigcoat_run_vertex rigcoat_detail_run_vertex(uint shape, uint count, uint joints, uint weights, uint i) {
    bool loose = (shape & 16u) != 0u;
    rigcoat_run_vertex v = (rigcoat_run_vertex)0;
    v.stored = shape & 15u;
    v.left = RIGCOAT_DETAIL_WEIGHT_TOTAL;
    v.joint_at = joints + (loose ? i : 0u);
    v.joint_step = loose ? count : 1u;
    v.weight_at = weights + i;
    v.weight_step = count;
    return v;
}

// A vertex of the mesh whose words start at `first_word`, by a binary search of its runs.
rigcoat_run_vertex rigcoat_find_run_vertex(uint first_word, uint vertex) {
    uint entry = first_word + 1u;
    for (uint runs = rigcoat_load_run_word(first_word); runs > 1u; runs -= runs >> 1) {
        uint middle = entry + (runs & ~1u);
        if (rigcoat_load_run_word(middle) <= vertex) entry = middle;
    }
    uint first = rigcoat_load_run_word(entry);
    uint shape = rigcoat_load_run_word(entry + 1u);
    uint count = rigcoat_load_run_word(entry + 2u) - first;
    uint joints = 2u * first_word + (shape >> 5);
    uint weights = joints + ((shape & 15u) + 1u) * ((shape & 16u) != 0u ? count : 1u);
    return rigcoat_detail_run_vertex(shape, count, joints, weights, vertex - first);
}

// The next slot, as its integer weight above its joint. Past the last, that joint comes again without weight.
// WEIGHTS-23.
uint rigcoat_detail_take_slot(inout rigcoat_run_vertex v) {
    bool last = v.stored == 0u;
    uint joint = rigcoat_detail_run_value(v.joint_at);
    uint stored = rigcoat_detail_run_value(last ? v.joint_at : v.weight_at);
    uint q = last ? v.left : min(stored, v.left);
    v.left -= q;
    v.stored -= last ? 0u : 1u;
    v.joint_at += last ? 0u : v.joint_step;
    v.weight_at += v.weight_step;
    return (q << 16) | joint;
}

// WEIGHTS-3.
float rigcoat_detail_slot_weight(uint slot) {
    return float(slot >> 16) * asfloat(0x37800080u);
}

// Gives the next palette index that has weight, and that weight, or false if there are no more.
bool rigcoat_next_influence(inout rigcoat_run_vertex v, out uint joint, out float weight) {
    uint slot = 0u;
    while (slot <= 0xFFFFu && v.left != 0u) slot = rigcoat_detail_take_slot(v);
    joint = slot & 0xFFFFu;
    weight = rigcoat_detail_slot_weight(slot);
    return slot > 0xFFFFu;
}

// The later slot if it is heavier, else the earlier.
uint rigcoat_detail_heavier_slot(uint earlier, uint later) {
    return later > (earlier | 0xFFFFu) ? later : earlier;
}

// The palette index of the heaviest slot, or of the first among equals: the leader of COR-28.
uint rigcoat_heaviest_joint(rigcoat_run_vertex v) {
    uint heaviest = 0u;
    while (v.left != 0u) heaviest = rigcoat_detail_heavier_slot(heaviest, rigcoat_detail_take_slot(v));
    return heaviest & 0xFFFFu;
}

#endif
