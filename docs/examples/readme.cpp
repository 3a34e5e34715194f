// The README's example, in a program that runs it.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <glm/ext/matrix_transform.hpp>

#include <rigcoat/rigcoat.hpp>

static int report(const rigcoat::status& error) {
    std::printf("%s, at %zu\n", error.message, error.index);
    return 1;
}

static void run_on_a_worker(const rigcoat::crowd_job& job) {
    if (const rigcoat::status done = job.run(); !done) std::exit(report(done));
}

int main() {
    std::vector<glm::vec3> positions{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, normals(3, {0, 1, 0});
    std::vector<std::uint32_t> indices{0, 1, 2};
    const std::vector<std::array<std::uint8_t, 4>> influences(3, {0, 1, 0, 0});
    const std::vector<glm::vec4> weights{{0.5F, 0.5F, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}};
    const auto encoded = rigcoat::encode_weight_runs(influences, weights);
    if (!encoded) return report(encoded.error());
    if (!rigcoat::remap_vertices(positions, encoded->remap) ||
        !rigcoat::remap_vertices(normals, encoded->remap) || !rigcoat::remap_indices(indices, encoded->remap))
        return 1;
    const std::vector<std::uint32_t>& words = encoded->words;
    const std::vector<std::uint16_t> skeleton{0, 1};
    const std::vector<glm::mat4> inverse_bind(2, glm::mat4(1)), rest_joints(2, glm::mat4(1));
    const std::vector<glm::mat4> joints{glm::mat4(1), glm::translate(glm::mat4(1), {2, 0, 0})};
    const glm::mat4 to_world(1);
    const std::uint64_t microseconds = 0;

    // Once: register meshes, with their weights by runs, and the avatars who wear them.
    auto crowd = rigcoat::make_crowd_planner({.up = rigcoat::up_axis::y});
    const auto body =
        crowd->add_mesh({.vertices = {.positions = positions, .normals = normals, .runs = words},
                         .indices = indices,
                         .skeleton = skeleton,
                         .inverse_bind = inverse_bind});
    if (!body) return report(body.error());
    const auto avatar = crowd->add_avatar(rest_joints, std::array{*body});
    if (!avatar) return report(avatar.error());
    rigcoat::crowd_plan plan;
    rigcoat::crowd_cpu cpu = rigcoat::make_crowd_cpu();

    // Each frame: give the joints and the weather, and get the skinning, weld, shelter, snow and wetness.
    while (const auto job = crowd->take_job()) run_on_a_worker(job);
    if (!crowd->pose(*avatar, joints, {.placement = to_world, .pixels = 600})) return 1;
    if (!crowd->plan(plan, microseconds, {.snowfall = 1})) return 1;

    // A plan is plain records, barriers included. Run it with your graphics API, or like this on the CPU.
    if (!cpu.run(plan)) return 1;
    const auto posed = cpu.positions(plan.find(*avatar)->draws[0]);

    return glm::distance(posed[indices[0]], {1, 0, 0}) < 1e-4F ? 0 : 1;
}
