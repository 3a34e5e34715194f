#include <array>

#include "ports/shaders/shaders.hpp"
#include "protocol/wetness.hpp"

namespace rigcoat::conformance {
namespace {

/// A request's vertices as three jobs of unequal size, each after some elements that belong to no job. So a
/// pass that forgets an offset, or runs past its count, fails.
struct spread_vertices {
    static constexpr std::uint32_t gap = 3, guard = 0x12345678;
    std::array<std::uint32_t, 4> cuts;

    explicit spread_vertices(std::size_t count)
        : cuts{0, static_cast<std::uint32_t>(count / 8), static_cast<std::uint32_t>(count / 2),
               static_cast<std::uint32_t>(count)} {}

    [[nodiscard]] std::uint32_t first(std::uint32_t job) const { return cuts.at(job) + gap * (job + 1); }
    [[nodiscard]] std::uint32_t count(std::uint32_t job) const { return cuts.at(job + 1) - cuts.at(job); }

    template <class T>
    [[nodiscard]] std::vector<T> spread(const std::vector<T>& all, const T& filler) const {
        std::vector<T> out(first(3), filler);
        for (std::uint32_t job = 0; job < 3; ++job)
            std::copy_n(all.begin() + cuts.at(job), count(job), out.begin() + first(job));
        return out;
    }

    [[nodiscard]] std::vector<std::uint32_t> gather(compute::device& gpu, const compute::buffer& from) const {
        const auto all = gpu.read<std::uint32_t>(from, first(3));
        std::vector<std::uint32_t> out;
        for (std::uint32_t job = 0; job < 3; ++job)
            out.insert(out.end(), all.begin() + first(job), all.begin() + first(job) + count(job));
        if (spread(out, guard) != all) throw std::runtime_error("the pass changed a word outside its jobs");
        return out;
    }
};

reply run_wetness_unpack(compute::device& gpu, const buffers& in) {
    const auto count = static_cast<std::uint32_t>(in.raw("wetness").size() / 4);
    const std::vector bindings{gpu.upload(in.raw("wetness")), gpu.create_buffer(std::size_t{8} * count)};
    gpu.submit([&](compute::commands& list) { list.dispatch("wetness_unpack", bindings, count, {count}); });
    return buffers{{"shares", gpu.read<glm::vec2>(bindings[1], count)}};
}

reply run_wetness_tick(compute::device& gpu, const buffers& in) {
    const wetness_vertices vertices(in, "vertices");
    const spread_vertices places(vertices.positions.size());
    // The second job finds its vertices at the end of the streams, as a shared attachment would.
    const auto stream = [&](const std::vector<glm::vec3>& all) {
        std::vector<glm::vec3> out = places.spread(all, glm::vec3(0.3F));
        std::fill_n(out.begin() + places.first(1), places.count(1), glm::vec3(0.3F));
        out.insert(out.end(), all.begin() + places.cuts[1], all.begin() + places.cuts[2]);
        return gpu.upload(out);
    };
    const shelter_map map{8, in.one<shelter_grid>("grid")};
    std::vector<shelter_texel> state = shelter_ops::whole_state(in);
    state.insert(state.begin(), map.first_texel, {60000, 9000, 9000, 9000});
    wetness_buffers<compute::buffer> crowd{
        .positions = stream(vertices.positions),
        .normals = stream(vertices.normals),
        .state = gpu.upload(state),
        .wetness = gpu.upload(places.spread(in.get<std::uint32_t>("wetness"), spread_vertices::guard))};
    for (const wetness_step& step : in.get<wetness_step>("steps")) {
        std::vector<wetness_job> jobs;
        for (const std::uint32_t job : {2U, 0U, 1U}) {
            jobs.push_back({places.first(job), places.count(job), job == 1 ? places.first(3) : ~0U, map,
                            in.one<std::array<float, 2>>("slant"), vertices.transform, step});
        }
        crowd.jobs = gpu.upload(jobs);
        gpu.submit([&](compute::commands& list) { list.dispatch(wetness_pass(crowd, jobs)); });
    }
    return buffers{{"wetness", places.gather(gpu, crowd.wetness)}};
}

reply run_wetness_carry(compute::device& gpu, const buffers& in) {
    auto sources = in.get<wetness_source>("sources");
    const spread_vertices places(sources.size());
    sources.insert(sources.begin(), wetness_source{});
    // Each job has its own copy of the old words.
    const auto old = in.get<std::uint32_t>("wetness");
    std::vector<std::uint32_t> copies;
    std::vector<wetness_carry_job> jobs;
    for (const std::uint32_t job : {2U, 0U, 1U}) {
        copies.insert(copies.end(), spread_vertices::gap, spread_vertices::guard);
        jobs.push_back({places.first(job), places.count(job), static_cast<std::uint32_t>(copies.size()),
                        1 + places.cuts.at(job)});
        copies.insert(copies.end(), old.begin(), old.end());
    }
    const wetness_buffers<compute::buffer> crowd{
        .wetness = gpu.upload(std::vector(places.first(3), spread_vertices::guard)),
        .carry_jobs = gpu.upload(jobs),
        .sources = gpu.upload(sources),
        .old_wetness = gpu.upload(copies)};
    gpu.submit([&](compute::commands& list) { list.dispatch(wetness_carry_pass(crowd, jobs)); });
    return buffers{{"wetness", places.gather(gpu, crowd.wetness)}};
}

}  // namespace

handlers wetness_shaders(compute::device& gpu) {
    return {{"wetness.unpack", [&gpu](const buffers& in) { return run_wetness_unpack(gpu, in); }},
            {"wetness.tick", [&gpu](const buffers& in) { return run_wetness_tick(gpu, in); }},
            {"wetness.carry", [&gpu](const buffers& in) { return run_wetness_carry(gpu, in); }}};
}

}  // namespace rigcoat::conformance
