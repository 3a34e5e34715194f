#version 430
// Translated from passes/preskin_runs.comp. Change that, and run scripts/shaders write.
//
// Linear skinning for a whole crowd, from runs. SKIN-15, SKIN-16.

// From preskin_common.glsl:
// How a crowd's vertices are laid out, for every pass that skins them. SKIN-9.

// From preskin_streams.glsl:
// What every pre-skin pass shares, whether it reads records or runs: the vertex streams and the constants.
// Bindings 0, 1 and 3 belong to the pass that includes this. SKIN-10.

// From preskin_runs_streams.glsl:
// What the pre-skin passes from runs share. Binding 3 belongs to the pass that includes this. SKIN-15,
// SKIN-16.

// From preskin_runs_main.glsl:
// The body of every pre-skin pass from runs: batches in, skinned streams out. SKIN-15, SKIN-16.
//
// The pass that includes this first defines:
//
//     uint load_offset(uint vertex)
//     rigcoat_matrix_rows transform(rest_vertex v, uint first_joint, uint rule, inout vec3 normal)
//                                       which also skins the normal

#define RIGCOAT_DETAIL_WEIGHT_TOTAL 65535u

// The slots of a vertex that are still to be read. Its members are not public.
struct rigcoat_run_vertex {
    uint stored;  // how many of them have a stored weight
    uint left;  // the weight that they share
    uint joint_at;
    uint joint_step;
    uint weight_at;
    uint weight_step;
};

// How a normal follows one transform. SKIN-3, SKIN-4.
#define RIGCOAT_NORMAL_RULE_BLENDED 0u

// An affine transform: three rows, each ending in its translation. CONV-4.
struct rigcoat_matrix_rows {
    vec4 x;
    vec4 y;
    vec4 z;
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
layout(std430, binding = 3) readonly buffer Palettes { rigcoat_matrix_rows palettes[]; };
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

// One joint's term of SKIN-11.
vec3 rigcoat_detail_joint_normal(float weight, vec3 normal, rigcoat_matrix_rows m) {
    float volume = dot(m.x.xyz, cross(m.y.xyz, m.z.xyz));
    float squared = dot(m.x.xyz, m.x.xyz) + dot(m.y.xyz, m.y.xyz) + dot(m.z.xyz, m.z.xyz);
    // The floors, 2^-100 and 2^-52, keep log2 and inversesqrt from zero. The second also keeps the size from
    // 2^-30 up.
    float scale = min(exp2(log2(max(abs(volume), uintBitsToFloat(0x0D800000u))) * (-1.0 / 3.0)),
                      16.0 * inversesqrt(max(squared, uintBitsToFloat(0x25800000u))));
    return rigcoat_detail_cofactors(m, normal) * (volume < 0.0 ? -weight * scale : weight * scale);
}

// The same for any number of influences: add each to a sum that starts at zero, and then finish it.
vec3 rigcoat_add_normal(vec3 sum, float weight, vec3 normal, rigcoat_matrix_rows m) {
    return sum + rigcoat_detail_joint_normal(weight, normal, m);
}

vec3 rigcoat_finish_normal(vec3 sum) {
    return rigcoat_detail_unit(sum);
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
    return 0u;
}

void add_joint(inout rigcoat_matrix_rows m, inout vec3 turned, float weight, uint joint, uint rule, vec3 normal) {
    rigcoat_matrix_rows rows = palettes[joint];
    m = rigcoat_add_rows(m, weight, rows);
    if (rule == RIGCOAT_NORMAL_RULE_PER_JOINT) turned = rigcoat_add_normal(turned, weight, normal, rows);
}

rigcoat_matrix_rows transform(rest_vertex v, uint first_joint, uint rule, inout vec3 normal) {
    rigcoat_matrix_rows m = rigcoat_zero_rows();
    // The other rules ignore this, but FXC would warn of scaling a zero to unit length.
    vec3 turned = rule == RIGCOAT_NORMAL_RULE_PER_JOINT ? vec3(0.0) : normal;
    if (v.wide) {
        rigcoat_run_vertex slots = all_slots(run_of(v.number), v.number);
        uint joint;
        float weight;
        while (rigcoat_next_influence(slots, joint, weight)) {
            add_joint(m, turned, weight, first_joint + joint, rule, normal);
        }
    } else {
        add_joint(m, turned, rigcoat_detail_slot_weight(v.slots.x), first_joint + (v.slots.x & 0xFFFFu), rule, normal);
        if (v.slots.y > 0xFFFFu) {
            add_joint(m, turned, rigcoat_detail_slot_weight(v.slots.y), first_joint + (v.slots.y & 0xFFFFu), rule,
                      normal);
        }
        if (v.slots.z > 0xFFFFu) {
            add_joint(m, turned, rigcoat_detail_slot_weight(v.slots.z), first_joint + (v.slots.z & 0xFFFFu), rule,
                      normal);
        }
        if (v.slots.w > 0xFFFFu) {
            add_joint(m, turned, rigcoat_detail_slot_weight(v.slots.w), first_joint + (v.slots.w & 0xFFFFu), rule,
                      normal);
        }
    }
    normal =
        rule == RIGCOAT_NORMAL_RULE_PER_JOINT ? rigcoat_finish_normal(turned) : rigcoat_skin_normal(m, normal, rule);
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
