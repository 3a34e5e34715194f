#include <rigcoat/crowd/cor.hpp>
#include <rigcoat/crowd/cpu.hpp>

#include "ports/reference/reference.hpp"
#include "protocol/crowd.hpp"

namespace rigcoat::conformance {

handlers crowd_reference() {
    return story_handlers([](const buffers& in) {
        crowd_cpu cpu = make_crowd_cpu();
        const auto run = [&](crowd_plan& plan) {
            plan.skinning = cor_skinning;
            if (const status done = cpu.run(plan); !done) throw std::runtime_error(done.message);
        };
        const auto read = [&](crowd_buffer buffer, std::size_t offset, std::span<std::byte> out) {
            const std::span<const std::byte> all = cpu.bytes(buffer);
            if (offset + out.size() > all.size()) throw std::runtime_error("a read leaves its buffer");
            std::ranges::copy(all.subspan(offset, out.size()), out.begin());
        };
        return play_story(in, {run, read});
    });
}

}  // namespace rigcoat::conformance
