#include <algorithm>
#include <array>

#include "ports/shaders/shaders.hpp"
#include "ports/shaders/trial.hpp"
#include "protocol/wetness.hpp"

namespace rigcoat::conformance {
namespace trials::wetness_port {
namespace {

/// The vertices of the decoys. The first needs several workgroups, and the last lies past the job count.
constexpr std::array<std::size_t, 3> decoy_counts{1100, 33, 9};

words any_words(generator& random, std::size_t count, u32 mask = ~0U) {
    words all(count);
    for (u32& word : all) word = random.next() & mask;
    return all;
}

/// Lists the counted jobs in the trial's order, and then the other. They come in rows along y, in columns
/// along z, or in a block with a workgroup to spare. Empty jobs before them widen the columns.
template <class Job, class Describe>
dispatch over_jobs(const trial& t, const std::vector<Job>& jobs, u32 empty, buffer& table,
                   Describe describe) {
    std::vector<Job> listed = t.listed(std::vector(jobs.begin(), jobs.end() - 1));
    listed.push_back(jobs.back());
    Job nothing = jobs.back();
    nothing.vertex_count = 0;
    listed.insert(listed.begin(), empty, nothing);
    table = t.gpu.upload(listed);
    dispatch pass = t.looping(describe(std::span<const Job>(listed).first(empty + 3)));
    pass.workgroups.y = t.by_way(pass.workgroups.y, 1 + (empty + 2) / 3, 2U);
    pass.workgroups.z = t.by_way(pass.workgroups.z, 3U, 2U);
    return pass;
}

reply unpack(device& gpu, const buffers& in) {
    const u32 count = count_of(in, "wetness", 4);
    return in_one_way(gpu, in, "WETNESS-1")
        .kernel("wetness_unpack", {gpu.upload(in.raw("wetness"))}, count, count, {{"shares", 8}});
}

void tick_vertices(trial& t, const buffers& in) {
    const wetness_vertices own(in, "vertices");
    const std::vector<std::size_t> counts{own.positions.size(), decoy_counts[0], decoy_counts[1],
                                          decoy_counts[2]};
    // Either each mesh's vertices lie where its words do, or they have places of their own.
    const bool apart = t.by_way(false, true, t.same.below(2) == 0);
    const layout vertices = t.place_far(24, counts);
    layout inputs = apart ? t.place_far(24, counts) : vertices;
    // A first input of 0 is a place like any other.
    const u32 lead = t.is(way::starved) ? std::ranges::min(inputs.first) : 0;
    for (u32& first : inputs.first) first -= lead;
    const auto grid = in.one<shelter_grid>("grid");
    const layout texels = t.place_far(24, {grid.texel_count(), 16384}, 4);
    std::vector<buffer_value> positions{own.positions}, normals{own.normals}, before{in.raw("wetness")};
    for (const std::size_t count : decoy_counts) {
        std::vector<float> cloud(3 * count);
        for (float& x : cloud) x = t.same.real(-1, 1);
        positions.emplace_back(cloud);
        normals.emplace_back(negated(to_bytes(cloud)));
        before.emplace_back(any_words(t.same, count));
    }
    const shared_buffer wetness(t, "the wetness", vertices, 4, before);
    wetness_buffers<buffer> memory{
        .positions = shared_buffer(t, "positions", inputs, 12, positions),
        .normals = shared_buffer(t, "normals", inputs, 12, normals),
        .state = shared_buffer(t, "the state", texels, 8,
                               {shelter_ops::whole_state(in), any_words(t.same, 32768, 0x3FFF3FFF)}, ~0U),
        .wetness = wetness};

    constexpr wetness_transform turned{{{{0, 4096, 0, 9}, {-4096, 0, 0, 8}, {0, 0, 4096, 7}}},
                                       {{{0, 4096, 0}, {-4096, 0, 0}, {0, 0, 4096}}},
                                       13};
    constexpr wetness_step sleet{3, 254, 1, 0, 70, 90, 5000, 700, 2300, 9000, 0, 2100, 1, -7000};
    std::vector<dispatch> passes;
    for (const wetness_step& step : in.get<wetness_step>("steps")) {
        std::vector<wetness_job> jobs;
        for (std::size_t job = 0; job < 4; ++job) {
            jobs.push_back({vertices.first[job],
                            vertices.count[job],
                            apart ? inputs.first[job] : ~0U,
                            {texels.first[1], {128, 0}},
                            {0.25F, -0.5F},
                            turned,
                            sleet});
        }
        jobs[0].map =
            step.sample != 0 || t.is(way::described) ? shelter_map{texels.first[0], grid} : wetness_job{}.map;
        jobs[0].slant = in.one<std::array<float, 2>>("slant");
        jobs[0].transform = own.transform;
        jobs[0].step = step;
        passes.push_back(over_jobs(t, jobs, t.empty_jobs(48), memory.jobs,
                                   [&](auto counted) { return wetness_pass(memory, counted); }));
    }
    t.run(passes);
    t.answer_each("wetness", wetness.read(3));
}

reply tick(device& gpu, const buffers& in) {
    return in_every_way(gpu, in, "WETNESS-16", [&](trial& t) { tick_vertices(t, in); });
}

void carry_words(trial& t, const buffers& in) {
    words own = in.get<u32>("sources"), old = in.get<u32>("wetness");
    // A large mesh is made far larger, so that its sources use all 24 bits of a number.
    if (t.is(way::starved) && old.size() > 65536 && old.size() < 1U << 22) {
        const u32 lead = (1U << 23) - static_cast<u32>(old.size() / 2);
        old.insert(old.begin(), lead, poison);
        for (u32& source : own) source += lead;
    }
    const std::vector<std::size_t> counts{own.size() / 3, decoy_counts[0], decoy_counts[1], decoy_counts[2]};
    const layout vertices = t.place_far(2, counts), sources = t.place_far(2, counts),
                 olds = t.place_far(2, {old.size(), 256});
    std::vector<buffer_value> contents{own};
    std::vector<wetness_carry_job> jobs;
    for (std::size_t job = 0; job < 4; ++job) {
        if (job != 0) contents.emplace_back(any_words(t.same, 3 * counts[job], 0xFF0000FF));
        jobs.push_back(
            {vertices.first[job], vertices.count[job], olds.first[job == 0 ? 0 : 1], sources.first[job]});
    }
    const shared_buffer wetness(t, "the wetness", vertices, 4);
    wetness_buffers<buffer> memory{
        .wetness = wetness,
        .sources = shared_buffer(t, "sources", sources, 12, contents),
        .old_wetness = shared_buffer(t, "the old wetness", olds, 4, {old, any_words(t.same, 256)})};
    t.run({over_jobs(t, jobs, t.empty_jobs(2), memory.carry_jobs,
                     [&](auto counted) { return wetness_carry_pass(memory, counted); })});
    t.answer_each("wetness", wetness.read(3));
}

reply carry(device& gpu, const buffers& in) {
    return in_every_way(gpu, in, "WETNESS-17", [&](trial& t) { carry_words(t, in); });
}

}  // namespace
}  // namespace trials::wetness_port

handlers wetness_shaders(compute::device& gpu) {
    namespace port = trials::wetness_port;
    return trials::on_device(
        gpu,
        {{"wetness.unpack", port::unpack}, {"wetness.tick", port::tick}, {"wetness.carry", port::carry}});
}

}  // namespace rigcoat::conformance
