// A story is one submission, so that only its own barriers order it. Its reads are copies that the plans'
// barriers cover as they would an engine's draws.
#include <map>

#include "ports/shaders/shaders.hpp"
#include "protocol/crowd.hpp"

namespace rigcoat::conformance {
namespace {

using live_buffers = std::map<crowd_buffer, compute::buffer>;

compute::stage stages_of(std::uint32_t uses) {
    const bool dispatches = (uses & (crowd_use::compute_read | crowd_use::compute_write)) != 0;
    const bool transfers =
        (uses & (crowd_use::transfer_read | crowd_use::transfer_write | crowd_use::draw)) != 0;
    if (dispatches && transfers) return compute::stage::both;
    return dispatches ? compute::stage::dispatches : compute::stage::transfers;
}

void record_command(compute::commands& cmd, const story_command& c, const live_buffers& live) {
    if (c.kind == story_kind::upload) cmd.update(live.at(c.to), c.words, c.to_offset);
    if (c.kind == story_kind::clear) cmd.fill(live.at(c.to), 0, c.to_offset, c.size);
    if (c.kind == story_kind::copy)
        cmd.copy(live.at(c.to), live.at(c.from), c.size, c.to_offset, c.from_offset);
    if (c.kind == story_kind::barrier) cmd.barrier(stages_of(c.before), stages_of(c.after));
    if (c.kind != story_kind::dispatch) return;
    std::vector<compute::binding> bindings;
    for (const auto& [buffer, written, used] : c.bindings)
        bindings.push_back({live.at(buffer), written, used});
    const auto [x, y, z] = c.workgroups;
    cmd.dispatch_bindings(c.pass, bindings, std::as_bytes(std::span(c.words)), {x, y, z});
}

reply shade_story(compute::device& gpu, const buffers& in) {
    const story plans = read_story(in);
    std::vector<compute::buffer> made;
    std::array<std::size_t, 2> sizes{};
    for (const story_plan& plan : plans) {
        for (const story_allocation& each : plan.made) made.push_back(gpu.create_buffer(each.size));
        for (const story_read& read : plan.reads) sizes.at(read.floats) += read.size;
    }
    const std::array outputs{gpu.create_buffer(sizes[0]), gpu.create_buffer(sizes[1])};
    gpu.submit([&](compute::commands& cmd) {
        live_buffers live;
        std::array<std::size_t, 2> filled{};
        auto next = made.begin();
        for (const story_plan& plan : plans) {
            for (const story_allocation& each : plan.made) live[each.buffer] = *next++;
            for (const story_command& command : plan.commands) record_command(cmd, command, live);
            for (const auto& [buffer, offset, size, floats] : plan.reads)
                cmd.copy(outputs.at(floats), live.at(buffer), size,
                         std::exchange(filled.at(floats), filled.at(floats) + size), offset);
        }
    });
    // This sees whether a pass wrote past a buffer's end.
    for (const compute::buffer& each : made) (void)gpu.download(each, 0);
    return buffers{{"words", gpu.download(outputs[0], sizes[0])},
                   {"floats", gpu.download(outputs[1], sizes[1])}};
}

}  // namespace

handlers crowd_shaders(compute::device& gpu) {
    return story_handlers([&gpu](const buffers& in) { return shade_story(gpu, in); });
}

}  // namespace rigcoat::conformance
