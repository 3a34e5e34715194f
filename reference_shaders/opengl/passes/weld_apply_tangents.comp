#version 430
// Translated from passes/weld_apply_tangents.comp. Change that, and run scripts/shaders write.
//
// Closes a crowd's seams in place, and makes its tangents perpendicular to the new normals. WELD-44.

// From weld_apply_main.glsl:
// Both forms of the weld_apply pass.

// From weld_groups.glsl:
// What the passes that close seams share. One invocation owns one group in one stream, which the dispatch's y
// chooses, so nothing races. A `job` is a list's first entry, its groups, its meshes and its first slot.
//
// The pass that includes this first defines WITH_TANGENTS and WITH_PREVIOUS as 0 or 1, and declares those
// buffers and the constant `streams`.
// With tangents, TURNS_TANGENTS says whether this dispatch has any.

// What a group welds. WELD-14.
#define RIGCOAT_DETAIL_WELD_GROUP_POSITIONS 1u
#define RIGCOAT_DETAIL_WELD_GROUP_NORMALS 2u

// Where a mesh lies in the crowd's buffers this frame. WELD-18.
struct rigcoat_detail_weld_slot {
    uint first_vertex;
    uint vertex_count;
    uint generation;
    uint hidden;
};

#define POSITIONS 0u
#define NORMALS 1u
#define PREVIOUS 2u
#define NORMALS_BIT 1u
#define PREVIOUS_BIT 4u

// The pass is bound by the latency of dependent loads, so members are looked up four at a time with no branch
// between them. Few groups have more. Past the group's end its last member repeats, which changes nothing.
struct four_members {
    uvec4 meshes;
    uvec4 vertices;
    bvec4 shown;
    bool stale;
};

layout(local_size_x = 64, local_size_y = 1, local_size_z = 1) in;

layout(std430, binding = 0) readonly buffer List { uvec2 list[]; };
layout(std430, binding = 1) readonly buffer Slots { rigcoat_detail_weld_slot slots[]; };
layout(std430, binding = 2) buffer Positions { float positions[]; };
layout(std430, binding = 3) buffer Normals { float normals[]; };
layout(std430, binding = 4) buffer PreviousPositions { float previous_positions[]; };
layout(std430, binding = 5) buffer Tangents { vec4 tangents[]; };

layout(std140, binding = 0) uniform Constants {
    uint group_count;
    uint mesh_count;
    uint streams;
};

// The normal for a sum of normals. False if they cancel, and must be left alone. WELD-17.
bool rigcoat_detail_weld_mean_normal(vec3 sum, out vec3 normal) {
    float squared = dot(sum, sum);
    normal = sum * inversesqrt(max(squared, 1.0 / 4096.0));
    return squared >= 1.0 / 4096.0;
}

// A tangent made perpendicular to a unit normal, or as it was if it lies along it. WELD-44.
vec4 rigcoat_detail_weld_tangent(vec4 tangent, vec3 normal) {
    vec3 across;
    if (!rigcoat_detail_weld_mean_normal(tangent.xyz - normal * dot(normal, tangent.xyz), across)) return tangent;
    return vec4(across, tangent.w);
}

vec3 load_vertex(uint stream, uint v) {
    uint i = 3u * v;
    if (stream == PREVIOUS) return vec3(previous_positions[i], previous_positions[i + 1u], previous_positions[i + 2u]);
    if (stream == NORMALS) return vec3(normals[i], normals[i + 1u], normals[i + 2u]);
    return vec3(positions[i], positions[i + 1u], positions[i + 2u]);
}

void store_vertex(uint stream, uint v, vec3 value) {
    for (uint k = 0u; k < 3u; ++k) {
        if (stream == POSITIONS) positions[3u * v + k] = value[k];
        if (stream == NORMALS) normals[3u * v + k] = value[k];
        if (stream == PREVIOUS) previous_positions[3u * v + k] = value[k];
    }
}

four_members look_up(uvec4 job, uint first, uint last) {
    four_members found;
    uint stale = 0u;
    for (uint i = 0u; i < 4u; ++i) {
        uvec2 member = list[min(first + i, last)];
        rigcoat_detail_weld_slot slot = slots[job.w + member.x];
        uint changed = slot.generation ^ list[job.x + 1u + job.y + member.x].x;
        found.meshes[i] = member.x;
        found.vertices[i] = slot.first_vertex + member.y;
        found.shown[i] = slot.hidden == 0u;
        stale |= slot.hidden == 0u ? changed : 0u;
    }
    found.stale = stale != 0u;
    return found;
}

void store_four(uint stream, uvec4 vertices, bvec4 wanted, vec3 value) {
    bool turns = stream == NORMALS && true;
    vec4 old[4];
    for (uint i = 0u; i < 4u; ++i) {
        if (turns && wanted[i]) old[i] = tangents[vertices[i]];
    }
    for (uint k = 0u; k < 4u; ++k) {
        if (turns && wanted[k]) tangents[vertices[k]] = rigcoat_detail_weld_tangent(old[k], value);
    }
    for (uint n = 0u; n < 4u; ++n) {
        if (wanted[n]) store_vertex(stream, vertices[n], value);
    }
}

// Moves the vertices that a group carries, while its leaders are still where they were. Like members, they
// are looked up four at a time, and no value is used until all four are on their way. WELD-46.
void carry(uvec4 job, uint stream, uint first, uint first_extra, uint end, vec3 mean) {
    for (uint at = first_extra; at < end; at += 4u) {
        uvec4 vertices;
        uvec4 leaders;
        vec4 shares;
        bvec4 wanted;
        for (uint i = 0u; i < 4u; ++i) {
            uvec2 extra = list[min(at + i, end - 1u)];
            uvec2 leader = list[first + (extra.x & 0xFFFFu)];
            rigcoat_detail_weld_slot slot = slots[job.w + leader.x];
            vertices[i] = slot.first_vertex + extra.y;
            leaders[i] = slot.first_vertex + leader.y;
            shares[i] = float(extra.x >> 16) / 65536.0;
            wanted[i] = slot.hidden == 0u && at + i < end;
        }
        vec3 own[4];
        vec3 led[4];
        for (uint k = 0u; k < 4u; ++k) {
            own[k] = mean;
            led[k] = mean;
            if (wanted[k]) own[k] = load_vertex(stream, vertices[k]);
            if (wanted[k]) led[k] = load_vertex(stream, leaders[k]);
        }
        for (uint n = 0u; n < 4u; ++n) {
            if (wanted[n]) store_vertex(stream, vertices[n], own[n] + (mean - led[n]) * shares[n]);
        }
    }
}

void weld(uvec4 job, uint stream, uint number) {
    uvec2 group = list[job.x + 1u + number];
    uint flags = (group.y >> 16) & 15u;
    bool pin = flags >= 4u;
    if (((pin ? flags >> 2 : flags) &
         (stream == NORMALS ? RIGCOAT_DETAIL_WELD_GROUP_NORMALS : RIGCOAT_DETAIL_WELD_GROUP_POSITIONS)) == 0u) {
        return;
    }
    uint first = job.x + 1u + job.y + job.z + group.x;
    uint last = first + (group.y & 0xFFFFu) - 1u;
    uint extras = group.y >> 20;

    // A pin takes the same path as a group, with its triangle's corners for leaders. WELD-43.
    uvec2 pinned = list[last + (pin ? 1u : 0u)];
    vec4 shares = vec4(1.0, 1.0, 1.0, 1.0);
    if (pin) shares = vec4(float(65536u - pinned.x - pinned.y), float(pinned.x), float(pinned.y), 0.0) / 65536.0;

    vec3 sum = vec3(0.0, 0.0, 0.0);
    uint meshes = 0u;
    uint mesh = 0xFFFFFFFFu;
    four_members members;
    uint at = first;
    for (;; at += 4u) {
        members = look_up(job, at, last);
        if (members.stale) return;
        vec3 values[4];
        for (uint i = 0u; i < 4u; ++i) {
            bool leads = members.shown[i] && members.meshes[i] != mesh;
            values[i] = vec3(0.0, 0.0, 0.0);
            if (pin ? members.shown[i] && at + i < first + 3u : leads) {
                values[i] = load_vertex(stream, members.vertices[i]);
            }
            meshes += leads ? 1u : 0u;
            mesh = members.meshes[i];
        }
        for (uint k = 0u; k < 4u; ++k) sum += values[k] * shares[k];
        if (at + 4u > last) break;
    }
    if (meshes < 2u) return;

    vec3 mean = pin ? sum : sum / float(meshes);
    if (stream == NORMALS) {
        if (!rigcoat_detail_weld_mean_normal(sum, mean)) return;
    } else if (!pin) {
        carry(job, stream, first, last + 1u, last + 1u + extras, mean);
    }
    // Backwards, since the last four are still at hand.
    uint first_written = pin ? first + 3u : first;
    for (;; at -= 4u) {
        bvec4 wanted;
        for (uint n = 0u; n < 4u; ++n) wanted[n] = members.shown[n] && at + n >= first_written && at + n <= last;
        store_four(stream, members.vertices, wanted, mean);
        if (at == first) break;
        members = look_up(job, at - 4u, last);
    }
}

// Each call has a constant stream, so the choice of buffer folds away.
void weld_groups(uvec4 job) {
    for (uint g = gl_GlobalInvocationID.x; g < job.y; g += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        if (gl_WorkGroupID.y == POSITIONS) weld(job, POSITIONS, g);
        if (gl_WorkGroupID.y == NORMALS && (streams & NORMALS_BIT) != 0u) weld(job, NORMALS, g);
        if (gl_WorkGroupID.y == PREVIOUS && (streams & PREVIOUS_BIT) != 0u) weld(job, PREVIOUS, g);
    }
}

void main() {
    weld_groups(uvec4(0u, group_count, mesh_count, 0u));
}
