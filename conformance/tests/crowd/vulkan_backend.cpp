#include "gpu/crowd_backend.hpp"
#include "tests/crowd/troupe.hpp"

namespace rigcoat::conformance {

TEST_CASE("the example back end keeps apart the frames that are in flight") {
    vulkan::device gpu;
    troupe cast;
    crowd_cpu cpu = make_crowd_cpu();
    example::vulkan_backend_options options = vulkan::backend_options(gpu);
    options.frames_in_flight = 3;
    example::vulkan_backend backend(options);

    // Three frames are recorded before any runs. The crowd grows, so each frees buffers that the last used.
    constexpr std::size_t vertices = 64;
    const vulkan::buffer captured = gpu.create_buffer(3 * 12 * vertices);
    for (int round = 0; round < 2; ++round) {
        std::vector<glm::vec3> expected;
        gpu.submit([&](vulkan::commands& list) {
            for (std::size_t frame = 0; frame < 3; ++frame) {
                const crowd_avatar who = cast.join();
                throw_if_failed(cast.crowd.pose(who, walking(0.1 * who.index)));
                cast.run_jobs();
                vulkan::record_plan(backend, list, cast.frame());
                throw_if_failed(cpu.run(cast.plan));
                const crowd_draw& draw = cast.plan.find(who)->draws[0];
                list.copy(captured, vulkan::buffer_of(backend, cast.plan.positions), 12 * vertices,
                          12 * vertices * frame, std::size_t{12} * draw.first_vertex);
                for (std::size_t v = 0; v < vertices; ++v) expected.push_back(cpu.positions(draw)[v]);
            }
        });
        const auto found = gpu.read<glm::vec3>(captured, expected.size());
        const auto agree = [](glm::vec3 a, glm::vec3 b) { return glm::distance(a, b) < 1e-5F; };
        CHECK(std::ranges::equal(found, expected, agree));
    }
}

TEST_CASE("the example back end says why it records nothing, and takes the plan again") {
    vulkan::device gpu;
    troupe cast;
    cast.join();
    bool installed = false;
    example::vulkan_backend_options options = vulkan::backend_options(gpu);
    options.spirv = [&, read = options.spirv](const std::string& pass) {
        return read(installed ? pass : "none");
    };
    example::vulkan_backend backend(options);
    gpu.submit([&](vulkan::commands& list) {
        CHECK_THAT(backend.record(list.handle(), cast.frame()).message, says("no SPIR-V for preskin_runs"));
        CHECK(backend.buffer(cast.plan.positions + 1000) == VK_NULL_HANDLE);
        installed = true;
        CHECK(backend.record(list.handle(), cast.plan).result == VK_SUCCESS);
        CHECK_THAT(backend.record(list.handle(), cast.plan).message, says("repeated"));
    });
}

}  // namespace rigcoat::conformance
