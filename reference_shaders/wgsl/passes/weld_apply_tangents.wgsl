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
const RIGCOAT_DETAIL_WELD_GROUP_POSITIONS: u32 = 1u;
const RIGCOAT_DETAIL_WELD_GROUP_NORMALS: u32 = 2u;

// Where a mesh lies in the crowd's buffers this frame. WELD-18.
struct rigcoat_detail_weld_slot {
    first_vertex: u32,
    vertex_count: u32,
    generation: u32,
    hidden: u32,
}

const POSITIONS: u32 = 0u;
const NORMALS: u32 = 1u;
const PREVIOUS: u32 = 2u;
const NORMALS_BIT: u32 = 1u;
const PREVIOUS_BIT: u32 = 4u;

// The pass is bound by the latency of dependent loads, so members are looked up four at a time with no branch
// between them. Few groups have more. Past the group's end its last member repeats, which changes nothing.
struct four_members {
    meshes: vec4u,
    vertices: vec4u,
    shown: vec4<bool>,
    stale: bool,
}

@group(0) @binding(0) var<storage, read> list: array<vec2u>;
@group(0) @binding(1) var<storage, read> slots: array<rigcoat_detail_weld_slot>;
@group(0) @binding(2) var<storage, read_write> positions: array<f32>;
@group(0) @binding(3) var<storage, read_write> normals: array<f32>;
@group(0) @binding(4) var<storage, read_write> previous_positions: array<f32>;
@group(0) @binding(5) var<storage, read_write> tangents: array<vec4f>;

struct Constants {
    group_count: u32,
    mesh_count: u32,
    streams: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

const workgroup_size = vec3u(64, 1, 1);
var<private> global_invocation_id: vec3u;
var<private> workgroup_id: vec3u;
var<private> num_workgroups: vec3u;

// The normal for a sum of normals. False if they cancel, and must be left alone. WELD-17.
fn rigcoat_detail_weld_mean_normal(sum: vec3f, normal: ptr<function, vec3f>) -> bool {
    let squared: f32 = dot(sum, sum);
    *normal = sum * inverseSqrt(max(squared, 1.0 / 4096.0));
    return squared >= 1.0 / 4096.0;
}

// A tangent made perpendicular to a unit normal, or as it was if it lies along it. WELD-44.
fn rigcoat_detail_weld_tangent(tangent: vec4f, normal: vec3f) -> vec4f {
    var across: vec3f;
    if !rigcoat_detail_weld_mean_normal(tangent.xyz - normal * dot(normal, tangent.xyz), &across) { return tangent; }
    return vec4f(across, tangent.w);
}

fn load_vertex(stream: u32, v: u32) -> vec3f {
    let i: u32 = 3u * v;
    if stream == PREVIOUS {
        return vec3f(previous_positions[i], previous_positions[i + 1u], previous_positions[i + 2u]);
    }
    if stream == NORMALS { return vec3f(normals[i], normals[i + 1u], normals[i + 2u]); }
    return vec3f(positions[i], positions[i + 1u], positions[i + 2u]);
}

fn store_vertex(stream: u32, v: u32, value: vec3f) {
    for (var k: u32 = 0u; k < 3u; k++) {
        if stream == POSITIONS { positions[3u * v + k] = value[k]; }
        if stream == NORMALS { normals[3u * v + k] = value[k]; }
        if stream == PREVIOUS { previous_positions[3u * v + k] = value[k]; }
    }
}

fn look_up(job: vec4u, first: u32, last: u32) -> four_members {
    var found: four_members;
    var stale: u32 = 0u;
    for (var i: u32 = 0u; i < 4u; i++) {
        let member: vec2u = list[min(first + i, last)];
        let slot: rigcoat_detail_weld_slot = slots[job.w + member.x];
        let changed: u32 = slot.generation ^ list[job.x + 1u + job.y + member.x].x;
        found.meshes[i] = member.x;
        found.vertices[i] = slot.first_vertex + member.y;
        found.shown[i] = slot.hidden == 0u;
        stale |= select(0u, changed, slot.hidden == 0u);
    }
    found.stale = stale != 0u;
    return found;
}

fn store_four(stream: u32, vertices: vec4u, wanted: vec4<bool>, value: vec3f) {
    let turns: bool = stream == NORMALS && true;
    var old: array<vec4f, 4>;
    for (var i: u32 = 0u; i < 4u; i++) {
        if turns && wanted[i] { old[i] = tangents[vertices[i]]; }
    }
    for (var k: u32 = 0u; k < 4u; k++) {
        if turns && wanted[k] { tangents[vertices[k]] = rigcoat_detail_weld_tangent(old[k], value); }
    }
    for (var n: u32 = 0u; n < 4u; n++) {
        if wanted[n] { store_vertex(stream, vertices[n], value); }
    }
}

// Moves the vertices that a group carries, while its leaders are still where they were. Like members, they
// are looked up four at a time, and no value is used until all four are on their way. WELD-46.
fn carry(job: vec4u, stream: u32, first: u32, first_extra: u32, end: u32, mean: vec3f) {
    for (var at: u32 = first_extra; at < end; at += 4u) {
        var vertices: vec4u;
        var leaders: vec4u;
        var shares: vec4f;
        var wanted: vec4<bool>;
        for (var i: u32 = 0u; i < 4u; i++) {
            let extra: vec2u = list[min(at + i, end - 1u)];
            let leader: vec2u = list[first + (extra.x & 0xFFFFu)];
            let slot: rigcoat_detail_weld_slot = slots[job.w + leader.x];
            vertices[i] = slot.first_vertex + extra.y;
            leaders[i] = slot.first_vertex + leader.y;
            shares[i] = f32(extra.x >> 16) / 65536.0;
            wanted[i] = slot.hidden == 0u && at + i < end;
        }
        var own: array<vec3f, 4>;
        var led: array<vec3f, 4>;
        for (var k: u32 = 0u; k < 4u; k++) {
            own[k] = mean;
            led[k] = mean;
            if wanted[k] { own[k] = load_vertex(stream, vertices[k]); }
            if wanted[k] { led[k] = load_vertex(stream, leaders[k]); }
        }
        for (var n: u32 = 0u; n < 4u; n++) {
            if wanted[n] { store_vertex(stream, vertices[n], own[n] + (mean - led[n]) * shares[n]); }
        }
    }
}

fn weld(job: vec4u, stream: u32, number: u32) {
    let group: vec2u = list[job.x + 1u + number];
    let flags: u32 = (group.y >> 16) & 15u;
    let pin: bool = flags >= 4u;
    if (select(flags, flags >> 2, pin) &
        select(RIGCOAT_DETAIL_WELD_GROUP_POSITIONS, RIGCOAT_DETAIL_WELD_GROUP_NORMALS, stream == NORMALS)) == 0u {
        return;
    }
    let first: u32 = job.x + 1u + job.y + job.z + group.x;
    let last: u32 = first + (group.y & 0xFFFFu) - 1u;
    let extras: u32 = group.y >> 20;

    // A pin takes the same path as a group, with its triangle's corners for leaders. WELD-43.
    let pinned: vec2u = list[last + select(0u, 1u, pin)];
    var shares = vec4f(1.0, 1.0, 1.0, 1.0);
    if pin { shares = vec4f(f32(65536u - pinned.x - pinned.y), f32(pinned.x), f32(pinned.y), 0.0) / 65536.0; }

    var sum = vec3f(0.0, 0.0, 0.0);
    var meshes: u32 = 0u;
    var mesh: u32 = 0xFFFFFFFFu;
    var members: four_members;
    var at: u32 = first;
    for (;; at += 4u) {
        members = look_up(job, at, last);
        if members.stale { return; }
        var values: array<vec3f, 4>;
        for (var i: u32 = 0u; i < 4u; i++) {
            let leads: bool = members.shown[i] && members.meshes[i] != mesh;
            values[i] = vec3f(0.0, 0.0, 0.0);
            if select(leads, members.shown[i] && at + i < first + 3u, pin) {
                values[i] = load_vertex(stream, members.vertices[i]);
            }
            meshes += select(0u, 1u, leads);
            mesh = members.meshes[i];
        }
        for (var k: u32 = 0u; k < 4u; k++) { sum += values[k] * shares[k]; }
        if at + 4u > last { break; }
    }
    if meshes < 2u { return; }

    var mean: vec3f = select(sum / f32(meshes), sum, pin);
    if stream == NORMALS {
        if !rigcoat_detail_weld_mean_normal(sum, &mean) { return; }
    } else if !pin {
        carry(job, stream, first, last + 1u, last + 1u + extras, mean);
    }
    // Backwards, since the last four are still at hand.
    let first_written: u32 = select(first, first + 3u, pin);
    for (;; at -= 4u) {
        var wanted: vec4<bool>;
        for (var n: u32 = 0u; n < 4u; n++) {
            wanted[n] = members.shown[n] && at + n >= first_written && at + n <= last;
        }
        store_four(stream, members.vertices, wanted, mean);
        if at == first { break; }
        members = look_up(job, at - 4u, last);
    }
}

// Each call has a constant stream, so the choice of buffer folds away.
fn weld_groups(job: vec4u) {
    for (var g: u32 = global_invocation_id.x; g < job.y; g += num_workgroups.x * workgroup_size.x) {
        if workgroup_id.y == POSITIONS { weld(job, POSITIONS, g); }
        if workgroup_id.y == NORMALS && (constants.streams & NORMALS_BIT) != 0u { weld(job, NORMALS, g); }
        if workgroup_id.y == PREVIOUS && (constants.streams & PREVIOUS_BIT) != 0u { weld(job, PREVIOUS, g); }
    }
}

@compute @workgroup_size(64, 1, 1)
fn main(@builtin(global_invocation_id) global_invocation_id_in: vec3u, @builtin(workgroup_id) workgroup_id_in: vec3u,
        @builtin(num_workgroups) num_workgroups_in: vec3u) {
    global_invocation_id = global_invocation_id_in;
    workgroup_id = workgroup_id_in;
    num_workgroups = num_workgroups_in;
    weld_groups(vec4u(0u, constants.group_count, constants.mesh_count, 0u));
}
