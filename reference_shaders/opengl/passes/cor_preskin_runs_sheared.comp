#version 430
// Translated from passes/cor_preskin_runs_sheared.comp. Change that, and run scripts/shaders write.
//
// Skins a whole crowd about its centres of rotation, from runs and with sheared bones. COR-29.

// From preskin_common.glsl:
// How a crowd's vertices are laid out, for every pass that skins them. SKIN-9.

// From preskin_streams.glsl:
// What every pre-skin pass shares, whether it reads records or runs: the vertex streams and the constants.
// Bindings 0, 1 and 3 belong to the pass that includes this. SKIN-10.

// From preskin_runs_streams.glsl:
// What the pre-skin passes from runs share. Binding 3 belongs to the pass that includes this. SKIN-15,
// SKIN-16.

// From cor_preskin_runs_main.glsl:
// The body of both passes that skin about centres from runs, which first name their form of bone. COR-29.

// From preskin_runs_main.glsl:
// The body of every pre-skin pass from runs: batches in, skinned streams out. SKIN-15, SKIN-16.
//
// The pass that includes this first defines:
//
//     uint load_offset(uint vertex)
//     rigcoat_matrix_rows transform(rest_vertex v, uint first_joint, uint rule, inout vec3 normal)
//                                       which also skins the normal

#define RIGCOAT_DETAIL_WEIGHT_TOTAL 65535u

// How a normal follows one transform. SKIN-3, SKIN-4.
#define RIGCOAT_NORMAL_RULE_BLENDED 0u

// An affine transform: three rows, each ending in its translation. CONV-4.
struct rigcoat_matrix_rows {
    vec4 x;
    vec4 y;
    vec4 z;
};

// Any bone: the stretch's rows each end in the translation. COR-16.
struct rigcoat_cor_sheared_bone {
    vec4 rotation;
    rigcoat_matrix_rows stretch;
};

// A vertex's bones, added up one at a time. Its members are not public. COR-21, COR-22.
struct rigcoat_cor_sum {
    vec4 leader;  // the first bone's quaternion
    float side;  // the sign of the first bone's p22
    float least;  // above 0 while the bones are all ordinary or all mirrored
    vec4 rotation;
    vec3 moved;  // the centre under linear skinning
    rigcoat_matrix_rows stretch;
};

// The slots of a vertex that are still to be read. Its members are not public.
struct rigcoat_run_vertex {
    uint stored;  // how many of them have a stored weight
    uint left;  // the weight that they share
    uint joint_at;
    uint joint_step;
    uint weight_at;
    uint weight_step;
};

// A vec3 without padding. With three indices into an array of floats, each would need its own address.
struct packed_vec3 {
    float x;
    float y;
    float z;
};

// The streams to write besides positions.
#define RIGCOAT_PRESKIN_NORMALS 1u
#define RIGCOAT_PRESKIN_TANGENTS 2u
#define RIGCOAT_PRESKIN_PREVIOUS_POSITIONS 4u

// The third normal rule, which needs the joints and so is not one of rigcoat_skin_normal's. SKIN-11.
#define RIGCOAT_NORMAL_RULE_PER_JOINT 2u

// A batch is so many pairs of words: two of its own, one for each 32 vertices, and two for each run.
#define BATCH_GROUPS 16u
#define BATCH_PAIRS (2u + BATCH_GROUPS + 2u * 15u)

// What a vertex's transform depends on.
struct rest_vertex {
    uint number;  // in its batch
    uvec4 slots;  // the first four, each an integer weight above a joint
    bool wide;  // it has weight past those, so only all_slots will do
    vec3 position;
    uint offset;
};

// What a vertex asks of memory, all before any of it is used. On an H100 the linear pass takes 6% longer
// if fetching and unpacking are one step.
struct fetched_vertex {
    uvec4 run;
    uvec3 words;  // those that hold its first three weights
    vec3 position;
    vec3 normal;
    uint offset;
};

layout(local_size_x = 128, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer Batches { uvec2 batches[]; };
layout(std430, binding = 1) readonly buffer Runs { uint run_words[]; };
layout(std430, binding = 2) readonly buffer Rest { uint rest_words[]; };
layout(std430, binding = 3) readonly buffer Bones { rigcoat_cor_sheared_bone bones[]; };
layout(std430, binding = 4) buffer Positions { packed_vec3 positions[]; };
layout(std430, binding = 5) buffer Normals { packed_vec3 normals[]; };
layout(std430, binding = 6) buffer Tangents { vec4 tangents[]; };
layout(std430, binding = 7) buffer PreviousPositions { packed_vec3 previous_positions[]; };

layout(std140, binding = 0) uniform Constants {
    uint batch_count;
    uint streams;
    uint normal_rule;
    uint palettes_start;
    uint previous_palettes_start;
    uint position_byte;
    uint position_stride;
    uint normal_byte;
    uint normal_stride;
    uint tangent_byte;
    uint tangent_stride;
    uint offset_byte;
    uint offset_stride;
};

// Where a sum of any number of influences starts.
rigcoat_matrix_rows rigcoat_zero_rows() {
    rigcoat_matrix_rows m;
    m.x = vec4(0.0);
    m.y = vec4(0.0);
    m.z = vec4(0.0);
    return m;
}

// sum + weight m, for a caller that skips the fetch of slots without weight.
rigcoat_matrix_rows rigcoat_add_rows(rigcoat_matrix_rows sum, float weight, rigcoat_matrix_rows m) {
    sum.x += weight * m.x;
    sum.y += weight * m.y;
    sum.z += weight * m.z;
    return sum;
}

// SKIN-2.
vec3 rigcoat_skin_position(rigcoat_matrix_rows m, vec3 position) {
    vec4 p = vec4(position, 1.0);
    return vec3(dot(m.x, p), dot(m.y, p), dot(m.z, p));
}

// The vector at unit length, or zero if its squared length is below 2^-120. One that is below 2^-88 is
// scaled up first, since its squares may be flushed to zero. SKIN-6.
vec3 rigcoat_detail_unit(vec3 v) {
    float faint = uintBitsToFloat(0x13800000u);
    float squared = dot(v, v);
    float scale = inversesqrt(squared);
    if (squared < faint) {
        v *= 65536.0;
        squared = dot(v, v);
        scale = squared >= faint ? inversesqrt(squared) : 0.0;
    }
    return v * scale;
}

vec3 rigcoat_detail_turn(rigcoat_matrix_rows m, vec3 v) {
    return vec3(dot(m.x.xyz, v), dot(m.y.xyz, v), dot(m.z.xyz, v));
}

// -1 if the transform mirrors, else +1.
float rigcoat_detail_handedness(rigcoat_matrix_rows m) {
    return dot(m.x.xyz, cross(m.y.xyz, m.z.xyz)) < 0.0 ? -1.0 : 1.0;
}

// The cofactor matrix times n.
vec3 rigcoat_detail_cofactors(rigcoat_matrix_rows m, vec3 n) {
    vec3 across = cross(n, m.x.xyz);
    return vec3(dot(cross(m.y.xyz, m.z.xyz), n), -dot(m.z.xyz, across), dot(m.y.xyz, across));
}

// The normal under one transform. Any rule but BLENDED takes its inverse transpose. SKIN-3, SKIN-4.
vec3 rigcoat_skin_normal(rigcoat_matrix_rows m, vec3 normal, uint rule) {
    if (rule == RIGCOAT_NORMAL_RULE_BLENDED) {
        normal = rigcoat_detail_unit(rigcoat_detail_turn(m, normal));
    } else {
        normal = rigcoat_detail_unit(rigcoat_detail_cofactors(m, normal)) * rigcoat_detail_handedness(m);
    }
    return normal;
}

// SKIN-5.
vec4 rigcoat_skin_tangent(rigcoat_matrix_rows m, vec4 tangent) {
    return vec4(rigcoat_detail_unit(rigcoat_detail_turn(m, tangent.xyz)), tangent.w * rigcoat_detail_handedness(m));
}

// The offset in a word, as an R32_UINT attribute or a storage buffer gives it. COR-2.
vec3 rigcoat_decode_cor_offset(uint offset) {
    // The table less 65536, two entries a word; selecting keeps it in registers.
    uint low = (offset & 0x02000000u) != 0u ? 0x4BFE3070u : 0x172C0000u;
    uint high = (offset & 0x02000000u) != 0u ? 0xD582AE8Au : 0x8ACE6A0Au;
    uint pair = (offset & 0x04000000u) != 0u ? high : low;
    uint mantissa = (offset & 0x01000000u) != 0u ? pair >> 16 : pair & 0xFFFFu;
    float unit = uintBitsToFloat((((offset >> 27) + 102u) << 23) | (mantissa << 7));
    return vec3(ivec3(uvec3(offset << 24, offset << 16, offset << 8)) >> 24) * unit;
}

vec3 rigcoat_detail_rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// The rotation of q, where `two` is 2 divided by its squared length.
rigcoat_matrix_rows rigcoat_detail_rotation_rows(vec4 q, float two) {
    vec3 a = q.xyz * two;
    rigcoat_matrix_rows r;
    r.x = vec4(1.0 - a.y * q.y - a.z * q.z, a.x * q.y - a.z * q.w, a.x * q.z + a.y * q.w, 0.0);
    r.y = vec4(a.x * q.y + a.z * q.w, 1.0 - a.x * q.x - a.z * q.z, a.y * q.z - a.x * q.w, 0.0);
    r.z = vec4(a.x * q.z - a.y * q.w, a.y * q.z + a.x * q.w, 1.0 - a.x * q.x - a.y * q.y, 0.0);
    return r;
}

// The rotation r after the stretch p, then p's translation.
rigcoat_matrix_rows rigcoat_detail_stretched(rigcoat_matrix_rows r, rigcoat_matrix_rows p) {
    r.x = vec4(r.x.x * p.x.xyz + r.x.y * p.y.xyz + r.x.z * p.z.xyz, p.x.w);
    r.y = vec4(r.y.x * p.x.xyz + r.y.y * p.y.xyz + r.y.z * p.z.xyz, p.y.w);
    r.z = vec4(r.z.x * p.x.xyz + r.z.y * p.y.xyz + r.z.z * p.z.xyz, p.z.w);
    return r;
}

rigcoat_matrix_rows rigcoat_cor_sheared_bone_matrix(rigcoat_cor_sheared_bone bone) {
    return rigcoat_detail_stretched(rigcoat_detail_rotation_rows(bone.rotation, 2.0), bone.stretch);
}

rigcoat_cor_sum rigcoat_detail_empty_sum(vec4 leader, float p22) {
    rigcoat_cor_sum sum;
    sum.leader = leader;
    sum.side = sign(p22);
    sum.least = 1.0;
    sum.rotation = vec4(0.0);
    sum.moved = vec3(0.0);
    sum.stretch.x = vec4(0.0);
    sum.stretch.y = vec4(0.0);
    sum.stretch.z = vec4(0.0);
    return sum;
}

// What both forms add: the bone's kind, its rotation q, and where it takes the centre once that is stretched.
rigcoat_cor_sum rigcoat_detail_add_turn(rigcoat_cor_sum sum, float weight, vec4 q, vec3 diagonal, vec3 stretched,
                                        vec3 translation) {
    sum.least = min(min(sum.least, diagonal.x), min(diagonal.y, diagonal.z * sum.side));
    sum.rotation += (dot(sum.leader, q) < 0.0 ? -weight : weight) * q;
    sum.moved += weight * (rigcoat_detail_rotate(q, stretched) + translation);
    return sum;
}

rigcoat_cor_sum rigcoat_cor_sheared_add(rigcoat_cor_sum sum, float weight, vec3 centre, rigcoat_cor_sheared_bone bone) {
    rigcoat_matrix_rows p = bone.stretch;
    sum.stretch = rigcoat_add_rows(sum.stretch, weight, p);
    return rigcoat_detail_add_turn(sum, weight, bone.rotation, vec3(p.x.x, p.y.y, p.z.z),
                                   rigcoat_detail_turn(p, centre), vec3(p.x.w, p.y.w, p.z.w));
}

rigcoat_cor_sum rigcoat_cor_sheared_start(float weight, vec3 centre, rigcoat_cor_sheared_bone bone) {
    return rigcoat_cor_sheared_add(rigcoat_detail_empty_sum(bone.rotation, bone.stretch.z.z), weight, centre, bone);
}

// Whether the vertex must instead blend its bones' matrices, as linear skinning does. COR-24.
bool rigcoat_cor_stays_linear(rigcoat_cor_sum sum) {
    return !(sum.least > 0.0);
}

// Moves m so that it takes `from` to `to`.
rigcoat_matrix_rows rigcoat_detail_pinned(rigcoat_matrix_rows m, vec3 from, vec3 to) {
    m.x.w = to.x - dot(m.x.xyz, from);
    m.y.w = to.y - dot(m.y.xyz, from);
    m.z.w = to.z - dot(m.z.xyz, from);
    return m;
}

rigcoat_matrix_rows rigcoat_detail_blended_rotation(rigcoat_cor_sum sum) {
    return rigcoat_detail_rotation_rows(sum.rotation, 2.0 / dot(sum.rotation, sum.rotation));
}

rigcoat_matrix_rows rigcoat_cor_sheared_finish(rigcoat_cor_sum sum, vec3 centre) {
    rigcoat_matrix_rows a = rigcoat_detail_stretched(rigcoat_detail_blended_rotation(sum), sum.stretch);
    return rigcoat_detail_pinned(a, centre, sum.moved);
}

// A word of the buffer that holds the meshes' runs.
uint rigcoat_load_run_word(uint index);

uint rigcoat_detail_run_value(uint at) {
    return (rigcoat_load_run_word(at >> 1) >> (16u * (at & 1u))) & 0xFFFFu;
}

// Vertex i of a run of `count`, whose joints and weights start at these values. WEIGHTS-21.
rigcoat_run_vertex rigcoat_detail_run_vertex(uint shape, uint count, uint joints, uint weights, uint i) {
    bool loose = (shape & 16u) != 0u;
    rigcoat_run_vertex v;
    v.stored = shape & 15u;
    v.left = RIGCOAT_DETAIL_WEIGHT_TOTAL;
    v.joint_at = joints + (loose ? i : 0u);
    v.joint_step = loose ? count : 1u;
    v.weight_at = weights + i;
    v.weight_step = count;
    return v;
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

uint rest_word(uint first_byte, uint stride, uint vertex) {
    return (first_byte >> 2) + (stride >> 2) * vertex;
}

vec3 rest_vec3(uint at) {
    return uintBitsToFloat(uvec3(rest_words[at], rest_words[at + 1u], rest_words[at + 2u]));
}

vec4 rest_tangent(uint vertex) {
    uint at = rest_word(tangent_byte, tangent_stride, vertex);
    return vec4(rest_vec3(at), uintBitsToFloat(rest_words[at + 3u]));
}

// The workgroup's batch, which one trip to memory fetches whole.
shared uvec2 batch[BATCH_PAIRS];

uint rigcoat_load_run_word(uint index) {
    return run_words[index];
}

// The batch's entry for the run of its vertex i.
uvec4 run_of(uint i) {
    uvec2 group = batch[2u + (i >> 5)];
    uint at = 2u + BATCH_GROUPS + 2u * (group.y + uint(bitCount(group.x << (~i & 31u))));
    return uvec4(batch[at], batch[at + 1u]);
}

// For a run that is loose or has over four slots.
rigcoat_run_vertex all_slots(uvec4 run, uint i) {
    return rigcoat_detail_run_vertex(run.y, run.y >> 5, run.z, run.x, i);
}

void fetch_weights(inout fetched_vertex f, uint i) {
    uint at = f.run.x + i;
    uint count = f.run.y >> 5;
    uint stored = f.run.y & 15u;
    f.words = uvec3(0xFFFFFFFFu);
    if (stored > 0u) f.words.x = run_words[at >> 1];
    if (stored > 1u) f.words.y = run_words[(at + count) >> 1];
    if (stored > 2u) f.words.z = run_words[(at + 2u * count) >> 1];
}

// The usual run has its joints in the batch, so its matrices need not wait for the words.
rest_vertex unpack(fetched_vertex f, uint i) {
    rest_vertex v;
    v.number = i;
    v.position = f.position;
    v.offset = f.offset;
    v.wide = false;
    uint even = ((f.run.x + i) << 4) & 16u;
    uint odd = even ^ ((f.run.y >> 1) & 16u);
    uvec3 q = (f.words >> uvec3(even, odd, even)) & 0xFFFFu;
    uint left = RIGCOAT_DETAIL_WEIGHT_TOTAL - q.x;
    q.y = min(q.y, left);
    left -= q.y;
    q.z = min(q.z, left);
    left -= q.z;

    uvec4 joints = uvec4(f.run.z & 0xFFFFu, f.run.z >> 16, f.run.w & 0xFFFFu, f.run.w >> 16);
    if ((f.run.y & 28u) != 0u) {
        rigcoat_run_vertex s = all_slots(f.run, i);
        joints.x = rigcoat_detail_run_value(s.joint_at);
        joints.y = rigcoat_detail_run_value(s.joint_at + min(s.stored, 1u) * s.joint_step);
        joints.z = rigcoat_detail_run_value(s.joint_at + min(s.stored, 2u) * s.joint_step);
        joints.w = rigcoat_detail_run_value(s.joint_at + min(s.stored, 3u) * s.joint_step);
        if (s.stored > 3u) v.wide = rigcoat_detail_run_value(s.weight_at + 3u * s.weight_step) < left;
    }
    v.slots = (uvec4(q, left) << 16) | joints;
    return v;
}

uint load_offset(uint vertex) {
    return rest_words[rest_word(offset_byte, offset_stride, vertex)];
}

rigcoat_cor_sum add_slot(rigcoat_cor_sum sum, uint slot, vec3 centre, uint first_joint) {
    if (slot > 0xFFFFu) {
        sum = rigcoat_cor_sheared_add(sum, rigcoat_detail_slot_weight(slot), centre,
                                      bones[first_joint + (slot & 0xFFFFu)]);
    }
    return sum;
}

// This fetches the bones again, in a loop that cannot be unrolled, which spares every other vertex's
// registers.
rigcoat_matrix_rows blend_matrices(rest_vertex v, uint first_joint) {
    rigcoat_matrix_rows m = rigcoat_zero_rows();
    rigcoat_run_vertex slots = all_slots(run_of(v.number), v.number);
    for (uint left = RIGCOAT_DETAIL_WEIGHT_TOTAL; left != 0u; v.slots = v.slots.yzww) {
        uint slot = v.slots.x;
        if (v.wide) slot = rigcoat_detail_take_slot(slots);
        m = rigcoat_add_rows(m, rigcoat_detail_slot_weight(slot),
                             rigcoat_cor_sheared_bone_matrix(bones[first_joint + (slot & 0xFFFFu)]));
        left -= slot >> 16;
    }
    return m;
}

rigcoat_matrix_rows transform(rest_vertex v, uint first_joint, uint rule, inout vec3 normal) {
    vec3 centre = v.position + rigcoat_decode_cor_offset(v.offset);
    rigcoat_cor_sum sum;
    if (v.wide) {
        rigcoat_run_vertex slots = all_slots(run_of(v.number), v.number);
        uint leader = first_joint + rigcoat_heaviest_joint(slots);
        sum = rigcoat_cor_sheared_start(0.0, centre, bones[leader]);
        uint joint;
        float weight;
        while (rigcoat_next_influence(slots, joint, weight)) {
            sum = rigcoat_cor_sheared_add(sum, weight, centre, bones[first_joint + joint]);
        }
    } else {
        // The leader, and then the other three in their order.
        uint leader = rigcoat_detail_heavier_slot(rigcoat_detail_heavier_slot(v.slots.x, v.slots.y),
                                                  rigcoat_detail_heavier_slot(v.slots.z, v.slots.w));
        sum = rigcoat_cor_sheared_start(rigcoat_detail_slot_weight(leader), centre,
                                        bones[first_joint + (leader & 0xFFFFu)]);
        bool a = v.slots.x == leader;
        bool b = a || v.slots.y == leader;
        bool c = b || v.slots.z == leader;
        sum = add_slot(sum, a ? v.slots.y : v.slots.x, centre, first_joint);
        sum = add_slot(sum, b ? v.slots.z : v.slots.y, centre, first_joint);
        sum = add_slot(sum, c ? v.slots.w : v.slots.z, centre, first_joint);
    }
    rigcoat_matrix_rows m = rigcoat_cor_sheared_finish(sum, centre);
    if (rigcoat_cor_stays_linear(sum)) m = blend_matrices(v, first_joint);
    normal = rigcoat_skin_normal(m, normal, rule);
    return m;
}

void fetch_rest(inout fetched_vertex f, uint from, uint wanted) {
    f.normal = vec3(0.0);
    f.position = rest_vec3(rest_word(position_byte, position_stride, from));
    if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u) f.normal = rest_vec3(rest_word(normal_byte, normal_stride, from));
    f.offset = load_offset(from);
}

// Skins a batch from its vertex `first`. `places` are its first input, first output, end and first joint.
void skin(uvec4 places, uint first, uint wanted, uint rule) {
    uint i = first + gl_LocalInvocationID.x;
    if (i >= places.z) return;
    fetched_vertex f;
    for (; i < places.z; i += gl_WorkGroupSize.x) {
        uint from = places.x + i;
        fetch_rest(f, from, wanted);
        f.run = run_of(i);
        fetch_weights(f, i);
        vec3 normal = f.normal;
        rest_vertex v = unpack(f, i);

        uint to = places.y + i;
        rigcoat_matrix_rows m = transform(v, palettes_start + places.w, rule, normal);
        vec3 position = rigcoat_skin_position(m, v.position);
        positions[to].x = position.x;
        positions[to].y = position.y;
        positions[to].z = position.z;
        if ((wanted & RIGCOAT_PRESKIN_NORMALS) != 0u) {
            normals[to].x = normal.x;
            normals[to].y = normal.y;
            normals[to].z = normal.z;
        }
        if ((wanted & RIGCOAT_PRESKIN_TANGENTS) != 0u) tangents[to] = rigcoat_skin_tangent(m, rest_tangent(from));
        if ((wanted & RIGCOAT_PRESKIN_PREVIOUS_POSITIONS) != 0u) {
            m = transform(v, previous_palettes_start + places.w, RIGCOAT_NORMAL_RULE_BLENDED, normal);
            vec3 previous = rigcoat_skin_position(m, v.position);
            previous_positions[to].x = previous.x;
            previous_positions[to].y = previous.y;
            previous_positions[to].z = previous.z;
        }
    }
}

void main() {
    // With more to write than normals, a workgroup takes half a batch.
    uint halves = streams > RIGCOAT_PRESKIN_NORMALS ? 1u : 0u;
    for (uint item = gl_WorkGroupID.x; item < (batch_count << halves); item += gl_NumWorkGroups.x) {
        uint b = item >> halves;
        barrier();
        uint own = gl_LocalInvocationID.x;
        if (own < BATCH_PAIRS) batch[own] = batches[BATCH_PAIRS * b + own];
        barrier();
        uvec4 places = uvec4(batch[0], batch[1]);

        // The usual cases get loops of their own, without branches.
        if (streams == RIGCOAT_PRESKIN_NORMALS && normal_rule == RIGCOAT_NORMAL_RULE_PER_JOINT) {
            skin(places, 0u, RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_PER_JOINT);
        } else if (streams == RIGCOAT_PRESKIN_NORMALS && normal_rule == RIGCOAT_NORMAL_RULE_BLENDED) {
            skin(places, 0u, RIGCOAT_PRESKIN_NORMALS, RIGCOAT_NORMAL_RULE_BLENDED);
        } else {
            uint first = (item & ((1u << halves) - 1u)) * (512u >> halves);
            places.z = min(places.z, first + (512u >> halves));
            skin(places, first, streams, normal_rule);
        }
    }
}
