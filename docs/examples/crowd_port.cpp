// A crowd's back end as a port. docs/porting.md says how to build it and have it judged.
#include <algorithm>
#include <functional>
#include <map>
#include <vector>

#include "protocol/crowd.hpp"
#include "protocol/protocol.hpp"

namespace {

// Put yours here. This one has buffers and transfers, and no pass yet.
struct my_backend {
    std::map<rigcoat::crowd_buffer, std::vector<std::byte>> buffers;

    void run(const rigcoat::crowd_plan& plan) {
        using kind = rigcoat::crowd_command::kind;
        for (const auto& made : plan.made) buffers[made.buffer].resize(made.size);
        for (const rigcoat::crowd_command& c : plan.commands) {
            if (c.what == kind::upload) std::ranges::copy(c.data, &buffers[c.to][c.to_offset]);
            if (c.what == kind::clear) std::fill_n(&buffers[c.to][c.to_offset], c.size, std::byte{0});
            if (c.what == kind::copy)
                std::copy_n(&buffers[c.from][c.from_offset], c.size, &buffers[c.to][c.to_offset]);
        }
        for (const rigcoat::crowd_buffer freed : plan.freed) buffers.erase(freed);
    }

    void read(rigcoat::crowd_buffer buffer, std::size_t offset, std::span<std::byte> out) {
        std::copy_n(&buffers[buffer][offset], out.size(), out.begin());
    }
};

}  // namespace

int main() {
    namespace suite = rigcoat::conformance;
    const auto answer = [](const suite::buffers& story) {
        my_backend backend;
        return suite::play_story(story, {std::bind_front(&my_backend::run, &backend),
                                         std::bind_front(&my_backend::read, &backend)});
    };
    suite::serve("my-backend", suite::story_handlers(answer));
}
