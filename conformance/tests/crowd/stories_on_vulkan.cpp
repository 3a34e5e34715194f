// Stories on a Vulkan device under synchronisation validation: by the shader port, and by the example back
// end.
#include "gpu/crowd_backend.hpp"
#include "judge/verdict.hpp"
#include "operations/crowd/director.hpp"
#include "operations/crowd/planned_story.hpp"
#include "ports/reference/reference.hpp"
#include "ports/shaders/shaders.hpp"
#include "tests/crowd/profile_cases.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// Up to three plans share a command buffer, as do the last of them and the first read after it.
reply play_on_example(vulkan::device& gpu, const buffers& in) {
    example::vulkan_backend_options options = vulkan::backend_options(gpu);
    options.frames_in_flight = 3;
    example::vulkan_backend backend(options);
    std::vector<crowd_plan> waiting;
    std::map<crowd_buffer, bytes> fetched;
    const auto submit = [&](const std::function<void(vulkan::commands&)>& then) {
        gpu.submit([&](vulkan::commands& list) {
            for (const crowd_plan& plan : waiting) vulkan::record_plan(backend, list, plan);
            then(list);
        });
        waiting.clear();
    };
    std::map<crowd_buffer, std::size_t> sizes;
    const auto run = [&](crowd_plan& plan) {
        if (waiting.size() == options.frames_in_flight) submit([](vulkan::commands&) {});
        for (const crowd_allocation& made : plan.made) sizes[made.buffer] = made.size;
        waiting.push_back(std::move(plan));
        fetched.clear();
    };
    const auto read = [&](crowd_buffer buffer, std::size_t offset, std::span<std::byte> out) {
        if (!fetched.contains(buffer)) {
            const vulkan::buffer copy = gpu.create_buffer(sizes.at(buffer));
            submit([&](vulkan::commands& list) {
                list.copy(copy, vulkan::buffer_of(backend, buffer), copy.size);
            });
            fetched[buffer] = gpu.download(copy, copy.size);
        }
        std::memcpy(out.data(), &fetched[buffer][offset], out.size());
    };
    return play_story(in, {run, read});
}

TEST_CASE("the example back end passes the crowd profile", "[stories]") {
    vulkan::device gpu({.validate = true});
    for (const suite_case& one : crowd_profile_cases()) {
        INFO(one.id);
        const std::string fault =
            find_fault(*one.op, one.source.inputs, one.expected(), play_on_example(gpu, one.source.inputs));
        CHECK(fault == "");
    }
}

/// The greatest difference between two replies' floats.
float float_gap(const reply& a, const reply& b) {
    const auto first = a.outputs.get<float>("floats"), second = b.outputs.get<float>("floats");
    float gap = 0;
    for (std::size_t i = 0; i < first.size(); ++i) gap = std::max(gap, std::abs(first[i] - second.at(i)));
    return gap;
}

TEST_CASE("the CPU and Vulkan agree on random stories, with only the plans' own barriers",
          "[stories][CROWD-5][CROWD-6]") {
    vulkan::device gpu({.validate = true});
    const operation& op = *find_operation("crowd.weather");
    for (std::uint32_t seed = 100; seed < 112; ++seed) {
        INFO("seed " << seed);
        choices draw(seed, 0);
        director engine(random_setting(draw, seed % 2 == 1, seed % 4 < 3), draw);
        planned_story told;
        crowd_plan plan;
        for (int frame = 0; frame < 16; ++frame) {
            for (std::uint32_t events = draw.below(4); events > 0; --events) engine.event();
            engine.plan(plan);
            told.add(plan);
        }
        const buffers request = told.request();
        const expectation expected = op.oracle(request);
        const reply on_cpu = crowd_reference().at(op.name)(request),
                    on_gpu = crowd_shaders(gpu).at(op.name)(request);
        CHECK(float_gap(on_cpu, on_gpu) < 1e-3F);
        // Each one's weather is exactly that of its own floats.
        for (const reply* each : {&on_cpu, &on_gpu}) CHECK(find_fault(op, request, expected, *each) == "");
    }
}

TEST_CASE("validation sees a story that has lost its barriers", "[stories]") {
    vulkan::device gpu({.validate = true});
    story plans = read_story(crowd_case("crowd.transfers/frames-in-flight").source.inputs);
    // This one stands between two plans.
    REQUIRE(plans.at(1).commands.front().kind == story_kind::barrier);
    plans[1].commands.erase(plans[1].commands.begin());
    CHECK_THROWS_WITH(crowd_shaders(gpu).at("crowd.transfers")(story_request(plans)), says("SYNC-HAZARD"));
}

}  // namespace
}  // namespace rigcoat::conformance
