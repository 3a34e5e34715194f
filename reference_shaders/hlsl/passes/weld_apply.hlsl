// Translated from passes/weld_apply.comp. Change that, and run scripts/shaders write.
//
// Closes a crowd's seams in place, where it has no tangents. WELD-16 to WELD-18.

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
    uint4 meshes;
    uint4 vertices_;
    bool4 shown;
    bool stale;
};

StructuredBuffer<uint2> list : register(t0);
StructuredBuffer<rigcoat_detail_weld_slot> slots : register(t1);
RWStructuredBuffer<float> positions : register(u2);
RWStructuredBuffer<float> normals : register(u3);
RWStructuredBuffer<float> previous_positions : register(u4);

cbuffer Constants : register(b0) {
    uint group_count;
    uint mesh_count;
    uint streams;
};

// The three counts that were given to Dispatch, which HLSL cannot ask for.
cbuffer Workgroups : register(b1) {
    uint3 num_workgroups;
};

static const uint3 workgroup_size = uint3(64, 1, 1);
static uint3 global_invocation_id;
static uint3 workgroup_id;

// The normal for a sum of normals. False if they cancel, and must be left alone. WELD-17.
bool rigcoat_detail_weld_mean_normal(float3 sum, out float3 normal) {
    float squared = dot(sum, sum);
    normal = sum * rsqrt(max(squared, 1.0f / 4096.0f));
    return squared >= 1.0f / 4096.0f;
}

float3 load_vertex(uint stream, uint v) {
    uint i = 3u * v;
    if (stream == PREVIOUS) {
        return float3(previous_positions[i], previous_positions[i + 1u], previous_positions[i + 2u]);
    }
    if (stream == NORMALS) return float3(normals[i], normals[i + 1u], normals[i + 2u]);
    return float3(positions[i], positions[i + 1u], positions[i + 2u]);
}

void store_vertex(uint stream, uint v, float3 value) {
    for (uint k = 0u; k < 3u; ++k) {
        if (stream == POSITIONS) positions[3u * v + k] = value[k];
        if (stream == NORMALS) normals[3u * v + k] = value[k];
        if (stream == PREVIOUS) previous_positions[3u * v + k] = value[k];
    }
}

four_members look_up(uint4 job, uint first, uint last) {
    four_members found = (four_members)0;
    uint stale = 0u;
    [unroll]
    for (uint i = 0u; i < 4u; ++i) {
        uint2 member = list[min(first + i, last)];
        rigcoat_detail_weld_slot slot = slots[job.w + member.x];
        uint changed = slot.generation ^ list[job.x + 1u + job.y + member.x].x;
        found.meshes[i] = member.x;
        found.vertices_[i] = slot.first_vertex + member.y;
        found.shown[i] = slot.hidden == 0u;
        stale |= slot.hidden == 0u ? changed : 0u;
    }
    found.stale = stale != 0u;
    return found;
}

void store_four(uint stream, uint4 vertices_, bool4 wanted, float3 value) {
    for (uint n = 0u; n < 4u; ++n) {
        if (wanted[n]) store_vertex(stream, vertices_[n], value);
    }
}

// Moves the vertices that a group carries, while its leaders are still where they were. Like members, they
// are looked up four at a time, and no value is used until all four are on their way. WELD-46.
void carry(uint4 job, uint stream, uint first, uint first_extra, uint end, float3 mean) {
    for (uint at = first_extra; at < end; at += 4u) {
        uint4 vertices_;
        uint4 leaders;
        float4 shares;
        bool4 wanted;
        [unroll]
        for (uint i = 0u; i < 4u; ++i) {
            uint2 extra = list[min(at + i, end - 1u)];
            uint2 leader = list[first + (extra.x & 0xFFFFu)];
            rigcoat_detail_weld_slot slot = slots[job.w + leader.x];
            vertices_[i] = slot.first_vertex + extra.y;
            leaders[i] = slot.first_vertex + leader.y;
            shares[i] = float(extra.x >> 16) / 65536.0f;
            wanted[i] = slot.hidden == 0u && at + i < end;
        }
        float3 own[4];
        float3 led[4];
        for (uint k = 0u; k < 4u; ++k) {
            own[k] = mean;
            led[k] = mean;
            if (wanted[k]) own[k] = load_vertex(stream, vertices_[k]);
            if (wanted[k]) led[k] = load_vertex(stream, leaders[k]);
        }
        for (uint n = 0u; n < 4u; ++n) {
            if (wanted[n]) store_vertex(stream, vertices_[n], own[n] + (mean - led[n]) * shares[n]);
        }
    }
}

void weld(uint4 job, uint stream, uint number) {
    uint2 group = list[job.x + 1u + number];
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
    uint2 pinned = list[last + (pin ? 1u : 0u)];
    float4 shares = float4(1.0f, 1.0f, 1.0f, 1.0f);
    if (pin) shares = float4(float(65536u - pinned.x - pinned.y), float(pinned.x), float(pinned.y), 0.0f) / 65536.0f;

    float3 sum = float3(0.0f, 0.0f, 0.0f);
    uint meshes = 0u;
    uint mesh = 0xFFFFFFFFu;
    four_members members = (four_members)0;
    uint at = first;
    for (;; at += 4u) {
        members = look_up(job, at, last);
        if (members.stale) return;
        float3 values[4];
        for (uint i = 0u; i < 4u; ++i) {
            bool leads = members.shown[i] && members.meshes[i] != mesh;
            values[i] = float3(0.0f, 0.0f, 0.0f);
            if (pin ? members.shown[i] && at + i < first + 3u : leads) {
                values[i] = load_vertex(stream, members.vertices_[i]);
            }
            meshes += leads ? 1u : 0u;
            mesh = members.meshes[i];
        }
        for (uint k = 0u; k < 4u; ++k) sum += values[k] * shares[k];
        if (at + 4u > last) break;
    }
    if (meshes < 2u) return;

    float3 mean = pin ? sum : sum / float(meshes);
    if (stream == NORMALS) {
        if (!rigcoat_detail_weld_mean_normal(sum, mean)) return;
    } else if (!pin) {
        carry(job, stream, first, last + 1u, last + 1u + extras, mean);
    }
    // Backwards, since the last four are still at hand.
    uint first_written = pin ? first + 3u : first;
    for (;; at -= 4u) {
        bool4 wanted;
        [unroll]
        for (uint n = 0u; n < 4u; ++n) wanted[n] = members.shown[n] && at + n >= first_written && at + n <= last;
        store_four(stream, members.vertices_, wanted, mean);
        if (at == first) break;
        members = look_up(job, at - 4u, last);
    }
}

// Each call has a constant stream, so the choice of buffer folds away.
void weld_groups(uint4 job) {
    for (uint g = global_invocation_id.x; g < job.y; g += num_workgroups.x * workgroup_size.x) {
        if (workgroup_id.y == POSITIONS) weld(job, POSITIONS, g);
        if (workgroup_id.y == NORMALS && (streams & NORMALS_BIT) != 0u) weld(job, NORMALS, g);
        if (workgroup_id.y == PREVIOUS && (streams & PREVIOUS_BIT) != 0u) weld(job, PREVIOUS, g);
    }
}

[numthreads(64, 1, 1)]
void main(uint3 global_invocation_id_in : SV_DispatchThreadID, uint3 workgroup_id_in : SV_GroupID) {
    global_invocation_id = global_invocation_id_in;
    workgroup_id = workgroup_id_in;
    weld_groups(uint4(0u, group_count, mesh_count, 0u));
}
