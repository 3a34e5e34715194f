// The cache with a real worker thread, for ThreadSanitizer. The frame's thread changes outfits, frees the old
// meshes and welds while jobs run.
#include <chrono>
#include <cstdio>
#include <future>
#include <memory>
#include <vector>

#include <rigcoat/weld.hpp>

namespace {

using mesh_pointer = std::shared_ptr<const rigcoat::weld_mesh>;
using cache_type = rigcoat::weld_cache<mesh_pointer>;

/// A strip of quads from x = slot to slot + 1, with `rows` vertices down each side.
mesh_pointer make_strip(std::size_t slot, std::uint32_t rows) {
    struct storage {
        std::vector<glm::vec3> positions;
        std::vector<rigcoat::packed_weights> weights;
        std::vector<std::uint32_t> indices;
        std::vector<glm::mat4> palette{glm::mat4(1.0F)};
        rigcoat::weld_mesh view;
    };
    const auto strip = std::make_shared<storage>();
    for (std::uint32_t v = 0; v < 2 * rows; ++v) {
        strip->positions.emplace_back(slot + v % 2, v / 2, 0);
        if (v >= 2) strip->indices.insert(strip->indices.end(), {v - 2, v - 1, v});
    }
    strip->weights.resize(strip->positions.size());
    strip->view = {{strip->weights, strip->positions}, strip->palette, {}, strip->indices};
    return {strip, &strip->view};
}

bool weld_frame(const cache_type& cache, const std::array<std::uint32_t, 2>& rows) {
    std::vector<glm::vec3> left(2 * std::size_t{rows[0]}), right(2 * std::size_t{rows[1]});
    const std::array targets{rigcoat::weld_target{{left}, cache.generation(0)},
                             rigcoat::weld_target{{right}, cache.generation(1)}};
    return rigcoat::apply_weld(targets, cache.seams().list).ok();
}

}  // namespace

int main() {
    cache_type cache(2);
    std::array<std::uint32_t, 2> rows{};
    int faults = 0;
    const auto wear = [&](std::size_t slot, std::uint32_t count) {
        rows[slot] = count;
        faults += cache.set_mesh(slot, make_strip(slot, count)) ? 0 : 1;
    };
    wear(1, 100);

    constexpr std::uint32_t rounds = 40;
    for (std::uint32_t round = 0; round < rounds; ++round) {
        wear(round % 2, 50 + 7 * round % 90);
        auto worker = std::async(std::launch::async, [job = cache.take_job()]() mutable {
            job.run();
            return std::move(job);
        });
        const bool overtaken = round % 4 == 0;
        if (overtaken) wear(0, 20 + round);
        do {
            faults += weld_frame(cache, rows) ? 0 : 1;
        } while (worker.wait_for(std::chrono::microseconds(200)) != std::future_status::ready);

        const bool applied = *cache.finish(worker.get()) == rigcoat::weld_job_outcome::applied;
        faults += applied == overtaken ? 1 : 0;
        if (!overtaken && cache.seams().position_groups != std::min(rows[0], rows[1])) ++faults;
    }
    std::printf("%zu results taken, %zu discarded, %d faults\n", cache.counters().recomputes,
                cache.counters().discarded, faults);
    return faults == 0 && cache.counters().discarded == rounds / 4 ? 0 : 1;
}
