// Reading weights that are stored by runs. Spec: docs/spec/weights.md.
//
// The shader that includes this defines rigcoat_load_run_word. Nothing here checks the words, so validate any
// that you did not encode.
//
//     rigcoat_run_vertex v = rigcoat_find_run_vertex(first_word, vertex);
//     uint joint;
//     float weight;
//     while (rigcoat_next_influence(v, joint, weight)) m = rigcoat_add_rows(m, weight, palette[joint]);
#ifndef RIGCOAT_WEIGHT_RUNS_GLSL
#define RIGCOAT_WEIGHT_RUNS_GLSL

#include "weights.glsl"

// A word of the buffer that holds the meshes' runs.
uint rigcoat_load_run_word(uint index);

// The slots of a vertex that are still to be read. Its members are not public.
struct rigcoat_run_vertex {
    uint stored;  // how many of them have a stored weight
    uint left;    // the weight that they share
    uint joint_at;
    uint joint_step;
    uint weight_at;
    uint weight_step;
};

uint rigcoat_detail_run_value(uint at) {
    return (rigcoat_load_run_word(at >> 1) >> (16u * (at & 1u))) & 0xFFFFu;
}

// The run that holds a vertex, which is one of `count` from `run` on.
uint rigcoat_detail_find_run(uint first_word, uint vertex, uint run, uint count) {
    while (count > 1u) {
        uint lower = count >> 1;
        if (rigcoat_load_run_word(first_word + 1u + 2u * (run + lower)) <= vertex) run += lower;
        count -= lower;
    }
    return run;
}

// A run's first vertex, its start and shape, and the next run's first vertex. WEIGHTS-21.
uvec3 rigcoat_detail_run_entry(uint first_word, uint run) {
    uint at = first_word + 1u + 2u * run;
    return uvec3(rigcoat_load_run_word(at), rigcoat_load_run_word(at + 1u), rigcoat_load_run_word(at + 2u));
}

rigcoat_run_vertex rigcoat_detail_run_vertex(uint first_word, uvec3 entry, uint vertex) {
    uint start = 2u * first_word + (entry.y >> 5);
    bool loose = (entry.y & 16u) != 0u;
    rigcoat_run_vertex v;
    v.stored = entry.y & 15u;
    v.left = RIGCOAT_DETAIL_WEIGHT_TOTAL;
    v.weight_step = entry.z - entry.x;
    v.joint_step = loose ? v.weight_step : 1u;
    v.joint_at = start + (loose ? vertex - entry.x : 0u);
    v.weight_at = start + (v.stored + 1u) * v.joint_step + vertex - entry.x;
    return v;
}

// A vertex of the mesh whose words start at `first_word`, by a binary search of its runs.
rigcoat_run_vertex rigcoat_find_run_vertex(uint first_word, uint vertex) {
    uint run = rigcoat_detail_find_run(first_word, vertex, 0u, rigcoat_load_run_word(first_word));
    return rigcoat_detail_run_vertex(first_word, rigcoat_detail_run_entry(first_word, run), vertex);
}

// The next slot, as its integer weight above its joint. Past the last, that joint comes again without weight.
// It has no branch, so that the loads of several calls overlap. WEIGHTS-23.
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
    return float(slot >> 16) * uintBitsToFloat(0x37800080u);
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
