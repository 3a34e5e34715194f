// Translated from passes/wetness_carry.comp. Change that, and run scripts/shaders write.
//
// Gives meshes the weather of those that they replace. Spec: WETNESS-15, WETNESS-17.

struct wetness_carry_job {
    first_vertex: u32,
    vertex_count: u32,
    first_old: u32,
    first_source: u32,
}

@group(0) @binding(0) var<storage, read> jobs: array<wetness_carry_job>;
@group(0) @binding(1) var<storage, read> sources: array<u32>;
@group(0) @binding(2) var<storage, read> old_wetness: array<u32>;
@group(0) @binding(3) var<storage, read_write> wetness: array<u32>;

struct Constants {
    job_count: u32,
}
@group(0) @binding(8) var<uniform> constants: Constants;

const workgroup_size = vec3u(128, 1, 1);

fn blend(words: vec3u, weights: vec3u, shift: u32) -> u32 {
    let parts: vec3u = ((words >> vec3u(shift)) & vec3u(4095u)) * weights;
    return ((parts.x + parts.y + parts.z + 128u) >> 8) << shift;
}

@compute @workgroup_size(128, 1, 1)
fn main(@builtin(global_invocation_id) global_invocation_id: vec3u, @builtin(workgroup_id) workgroup_id: vec3u,
        @builtin(num_workgroups) num_workgroups: vec3u) {
    let number: u32 = workgroup_id.z * num_workgroups.y + workgroup_id.y;
    if number >= constants.job_count { return; }
    let job: wetness_carry_job = jobs[number];
    let stride: u32 = num_workgroups.x * workgroup_size.x;
    for (var i: u32 = global_invocation_id.x; i < job.vertex_count; i += stride) {
        let at: u32 = 3u * (job.first_source + i);
        let source = vec3u(sources[at], sources[at + 1u], sources[at + 2u]);
        let from_: vec3u = job.first_old + (source & vec3u(0xFFFFFFu));
        let words = vec3u(old_wetness[from_.x], old_wetness[from_.y], old_wetness[from_.z]);
        let others: vec2u = min(source.yz >> vec2u(24u), vec2u(128u));
        let weights = vec3u(256u - others.x - others.y, others);
        wetness[job.first_vertex + i] =
            (words.x & 0xFF000000u) | blend(words, weights, 12u) | blend(words, weights, 0u);
    }
}
