// Translated from passes/snow_mesh_ride.comp. Change that, and run scripts/shaders write.
//
// Moves the built snow meshes to where the body is now: x runs over the vertices of job y. SNOW-33, SNOW-35.

// From snow_mesh_job.glsl:
// The C++ snow_mesh_job. Spec: SNOW-34.

const RIGCOAT_UP_AXIS_Z: u32 = 1u;

// Where one map lies in a crowd's buffers. Its texel (i, j) is element first_texel + j * size + i.
struct rigcoat_shelter_map {
    first_texel: u32,
    size: u32,
    level: u32,
}

// Affine transforms of map space, row by row, in 65536ths. It has the bytes of the C++ shelter_motion.
struct rigcoat_shelter_motion {
    forward: array<vec4i, 3>,
    back: array<vec4i, 3>,
}

struct mesh_job {
    map: rigcoat_shelter_map,
    up: u32,
    first_vertex: u32,
    max_vertices: u32,
    first_index: u32,
    max_indices: u32,
    layer: u32,
}

struct ride_job {
    mesh: mesh_job,
    first_motion: u32,
    motion_count: u32,
}

@group(0) @binding(0) var<storage, read> jobs: array<ride_job>;
@group(0) @binding(1) var<storage, read> draws: array<u32>;
@group(0) @binding(2) var<storage, read> support: array<vec2u>;
@group(0) @binding(3) var<storage, read> motions: array<rigcoat_shelter_motion>;
@group(0) @binding(4) var<storage, read> built_positions: array<f32>;
@group(0) @binding(5) var<storage, read> built_normals: array<f32>;
@group(0) @binding(6) var<storage, read_write> positions: array<f32>;
@group(0) @binding(7) var<storage, read_write> normals: array<f32>;

struct Constants {
    unused: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

// A texel's element in a crowd's buffers.
fn rigcoat_shelter_texel_index(map: rigcoat_shelter_map, at: vec2i) -> u32 {
    return map.first_texel + u32(at.y) * map.size + u32(at.x);
}

// A texel's width in height units.
fn rigcoat_shelter_texel_width(map: rigcoat_shelter_map) -> u32 {
    return select(80u, 160u, map.size == 128u) << (map.level & 3u);
}

fn rigcoat_to_map_axes(v: vec3f, up: u32) -> vec3f {
    return select(vec3f(v.x, -v.z, v.y), v, up == RIGCOAT_UP_AXIS_Z);
}

fn rigcoat_from_map_axes(v: vec3f, up: u32) -> vec3f {
    return select(vec3f(v.x, v.z, -v.y), v, up == RIGCOAT_UP_AXIS_Z);
}

// The element of the texel that gave a built vertex. Its support holds the tag that the vertex follows.
fn rigcoat_snow_vertex_texel(map: rigcoat_shelter_map, position: vec3f) -> u32 {
    let side: u32 = 32u * rigcoat_shelter_texel_width(map);
    let from_centre = vec2i(clamp(position.xy, vec2f(-32.0), vec2f(32.0)) * 262144.0);
    let units = vec2u(max(from_centre + i32((map.size / 2u + 2u) * side), vec2i(0)));
    // A side is 5 times a power of two.
    let halves: vec2u = (units >> vec2u((map.level & 3u) + select(8u, 9u, map.size == 128u))) / 5u;
    // An odd coordinate has strayed over the nearer of its texel's two borders.
    let at: vec2i = vec2i(halves >> vec2u(1u)) - 2 + vec2i(units & vec2u(1u)) * (2 * vec2i(halves & vec2u(1u)) - 1);
    return rigcoat_shelter_texel_index(map, clamp(at, vec2i(0), vec2i(i32(map.size) - 1)));
}

// Moves a built vertex by its tag's motion since the raster.
fn rigcoat_ride_snow_vertex(motion: rigcoat_shelter_motion, position: ptr<function, vec3f>,
                            normal: ptr<function, vec3f>) {
    let u: vec4f = vec4f(motion.forward[0]) * (1.0 / 65536.0);
    let v: vec4f = vec4f(motion.forward[1]) * (1.0 / 65536.0);
    let h: vec4f = vec4f(motion.forward[2]) * (1.0 / 65536.0);
    *position = vec3f(dot(u.xyz, *position) + u.w, dot(v.xyz, *position) + v.w, dot(h.xyz, *position) + h.w);
    // Scaled up, so that a square which the device flushes to zero is too small to matter.
    let lifted: vec3f = *normal * 4096.0;
    let turned =
        vec3f(dot(cross(v.xyz, h.xyz), lifted), dot(cross(h.xyz, u.xyz), lifted), dot(cross(u.xyz, v.xyz), lifted));
    let square: f32 = dot(turned, turned);
    if square >= bitcast<f32>(0x0F800000u) {
        *normal = turned * inverseSqrt(square);  // 4096^2 * 2^-120
    }
}

fn ride(job: ride_job, position: ptr<function, vec3f>, normal: ptr<function, vec3f>) {
    var point: vec3f = rigcoat_to_map_axes(*position, job.mesh.up);
    let tags: u32 = support[rigcoat_snow_vertex_texel(job.mesh.map, point)].y;
    let tag: u32 = select(tags >> 16, tags & 0xFFFFu, job.mesh.layer == 0u);
    if tag >= job.motion_count { return; }
    var direction: vec3f = rigcoat_to_map_axes(*normal, job.mesh.up);
    rigcoat_ride_snow_vertex(motions[job.first_motion + tag], &point, &direction);
    *position = rigcoat_from_map_axes(point, job.mesh.up);
    *normal = rigcoat_from_map_axes(direction, job.mesh.up);
}

@compute @workgroup_size(128, 1, 1)
fn main(@builtin(global_invocation_id) global_invocation_id: vec3u, @builtin(workgroup_id) workgroup_id: vec3u,
        @builtin(num_workgroups) num_workgroups: vec3u) {
    _ = &constants;  // keeps its binding in an automatic layout
    let job: ride_job = jobs[workgroup_id.y];
    let draw: u32 = 7u * workgroup_id.y;
    // A mesh that did not fit has no indices, and was not written.
    let count: u32 = select(min(draws[draw + 5u], job.mesh.max_vertices), 0u, draws[draw] == 0u);
    for (var vertex: u32 = global_invocation_id.x; vertex < count; vertex += num_workgroups.x * 128u) {
        let at: u32 = 3u * (job.mesh.first_vertex + vertex);
        var position = vec3f(built_positions[at], built_positions[at + 1u], built_positions[at + 2u]);
        var normal = vec3f(built_normals[at], built_normals[at + 1u], built_normals[at + 2u]);
        if job.motion_count != 0u { ride(job, &position, &normal); }
        for (var k: u32 = 0u; k < 3u; k++) {
            positions[at + k] = position[k];
            normals[at + k] = normal[k];
        }
    }
}
