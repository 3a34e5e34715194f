// A sleeve and a glove meet at a wrist with slightly different weights. The weld keeps them joined.
#include <array>
#include <cstdint>
#include <cstdio>
#include <utility>

#include <glm/ext/matrix_transform.hpp>

#include <rigcoat/skin/linear.hpp>
#include <rigcoat/weld.hpp>

namespace {

/// One triangle whose vertices 0 and 1 lie on the wrist.
struct part {
    std::array<glm::vec3, 3> positions;
    std::array<rigcoat::packed_weights, 3> weights;
    std::array<glm::vec3, 3> skinned{};
};

part make_part(float reach, std::uint16_t forearm_weight) {
    const rigcoat::packed_weights w{{0, 1, 0, 1}, {forearm_weight, 0, 0}};  // the rest goes to the hand
    return {{{{0, 0, 0}, {0, 0.05F, 0}, {reach, 0.025F, 0}}}, {w, w, w}};
}

}  // namespace

int main() {
    std::array parts{make_part(-0.2F, 34000), make_part(0.1F, 31000)};
    const std::array<std::uint32_t, 3> triangle{0, 1, 2};
    const std::array rest{glm::mat4(1), glm::mat4(1)};

    // When the outfit changes: tell the cache. The meshes must outlive its jobs.
    std::array<rigcoat::weld_mesh, 2> meshes;
    rigcoat::weld_cache<> cache(meshes.size());
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        meshes[i] = {
            .vertices = {parts[i].weights, parts[i].positions}, .rest_palette = rest, .indices = triangle};
        if (!cache.set_mesh(i, &meshes[i])) return 1;
    }

    // Each frame: start a job if there is one. An engine runs it on a worker, and finishes it frames later.
    if (auto job = cache.take_job()) {
        job.run();
        if (const auto taken = cache.finish(std::move(job)); !taken) {
            std::printf("mesh %zu: %s\n", taken.error().part, taken.error().message);
            return 1;
        }
    }

    // Each frame: skin, then weld.
    const std::array palette{glm::mat4(1), glm::rotate(glm::mat4(1), 1.0F, glm::vec3(0, 0, 1))};
    std::array<rigcoat::weld_target, 2> targets;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        targets[i] = {.vertices = {parts[i].skinned}, .generation = cache.generation(i)};
        if (!rigcoat::skin_linear(targets[i].vertices, meshes[i].vertices, palette)) return 1;
    }
    const auto gap_mm = [&] { return 1000.0 * glm::distance(parts[0].skinned[1], parts[1].skinned[1]); };
    const double before = gap_mm();
    if (!rigcoat::apply_weld(targets, cache.seams().list)) return 1;

    std::printf("%zu groups; the gap went from %.2f mm to %.2f mm\n", cache.seams().position_groups, before,
                gap_mm());
    return before > 1 && gap_mm() == 0 ? 0 : 1;
}
