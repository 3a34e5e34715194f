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
//
// The code in this comment is GLSL. An out or inout argument is a pointer here.
//
// Put these before it, once in each shader: weights.wgsl.

// A word of the buffer that holds the meshes' runs.
// Your shader defines: fn rigcoat_load_run_word(index: u32) -> u32

// The slots of a vertex that are still to be read. Its members are not public.
struct rigcoat_run_vertex {
    stored: u32,  // how many of them have a stored weight
    left: u32,  // the weight that they share
    joint_at: u32,
    joint_step: u32,
    weight_at: u32,
    weight_step: u32,
}

fn rigcoat_detail_run_value(at: u32) -> u32 {
    return (rigcoat_load_run_word(at >> 1) >> (16u * (at & 1u))) & 0xFFFFu;
}

// Vertex i of a run of `count`, whose joints and weights start at these values. WEIGHTS-21.
fn rigcoat_detail_run_vertex(shape: u32, count: u32, joints: u32, weights: u32, i: u32) -> rigcoat_run_vertex {
    let loose: bool = (shape & 16u) != 0u;
    var v: rigcoat_run_vertex;
    v.stored = shape & 15u;
    v.left = RIGCOAT_DETAIL_WEIGHT_TOTAL;
    v.joint_at = joints + select(0u, i, loose);
    v.joint_step = select(1u, count, loose);
    v.weight_at = weights + i;
    v.weight_step = count;
    return v;
}

// A vertex of the mesh whose words start at `first_word`, by a binary search of its runs.
fn rigcoat_find_run_vertex(first_word: u32, vertex: u32) -> rigcoat_run_vertex {
    var entry: u32 = first_word + 1u;
    for (var runs: u32 = rigcoat_load_run_word(first_word); runs > 1u; runs -= runs >> 1) {
        let middle: u32 = entry + (runs & ~1u);
        if rigcoat_load_run_word(middle) <= vertex { entry = middle; }
    }
    let first: u32 = rigcoat_load_run_word(entry);
    let shape: u32 = rigcoat_load_run_word(entry + 1u);
    let count: u32 = rigcoat_load_run_word(entry + 2u) - first;
    let joints: u32 = 2u * first_word + (shape >> 5);
    let weights: u32 = joints + ((shape & 15u) + 1u) * select(1u, count, (shape & 16u) != 0u);
    return rigcoat_detail_run_vertex(shape, count, joints, weights, vertex - first);
}

// The next slot, as its integer weight above its joint. Past the last, that joint comes again without weight.
// WEIGHTS-23.
fn rigcoat_detail_take_slot(v: ptr<function, rigcoat_run_vertex>) -> u32 {
    let last: bool = (*v).stored == 0u;
    let joint: u32 = rigcoat_detail_run_value((*v).joint_at);
    let stored: u32 = rigcoat_detail_run_value(select((*v).weight_at, (*v).joint_at, last));
    let q: u32 = select(min(stored, (*v).left), (*v).left, last);
    (*v).left -= q;
    (*v).stored -= select(1u, 0u, last);
    (*v).joint_at += select((*v).joint_step, 0u, last);
    (*v).weight_at += (*v).weight_step;
    return (q << 16) | joint;
}

// WEIGHTS-3.
fn rigcoat_detail_slot_weight(slot: u32) -> f32 {
    return f32(slot >> 16) * bitcast<f32>(0x37800080u);
}

// Gives the next palette index that has weight, and that weight, or false if there are no more.
fn rigcoat_next_influence(v: ptr<function, rigcoat_run_vertex>, joint: ptr<function, u32>,
                          weight: ptr<function, f32>) -> bool {
    var slot: u32 = 0u;
    while slot <= 0xFFFFu && (*v).left != 0u { slot = rigcoat_detail_take_slot(v); }
    *joint = slot & 0xFFFFu;
    *weight = rigcoat_detail_slot_weight(slot);
    return slot > 0xFFFFu;
}

// The later slot if it is heavier, else the earlier.
fn rigcoat_detail_heavier_slot(earlier: u32, later: u32) -> u32 {
    return select(earlier, later, later > (earlier | 0xFFFFu));
}

// The palette index of the heaviest slot, or of the first among equals: the leader of COR-28.
fn rigcoat_heaviest_joint(v_in: rigcoat_run_vertex) -> u32 {
    var v = v_in;
    var heaviest: u32 = 0u;
    while v.left != 0u { heaviest = rigcoat_detail_heavier_slot(heaviest, rigcoat_detail_take_slot(&v)); }
    return heaviest & 0xFFFFu;
}
