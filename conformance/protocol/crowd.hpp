#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <rigcoat/crowd/plan.hpp>

#include "protocol/port.hpp"

// A story: some plans in a row, and what to read back after each. Spec: CROWD-9.
namespace rigcoat::conformance {

/// Every operation of the profile takes a story. They differ in the passes that it may dispatch.
inline constexpr std::array story_operations{"crowd.transfers", "crowd.weld", "crowd.bodies",
                                             "crowd.cor_bodies", "crowd.weather"};

using story_kind = crowd_command::kind;

/// A `crowd_command` that owns its lists.
struct story_command {
    story_kind kind = story_kind::barrier;
    std::uint32_t to = 0, to_offset = 0, size = 0, from = 0, from_offset = 0;
    std::vector<std::uint32_t> words{};  ///< what an upload writes, or a dispatch's constants
    std::string pass{};
    std::vector<crowd_binding> bindings{};
    std::array<std::uint32_t, 3> workgroups{};
    std::uint32_t before = 0, after = 0;
    std::vector<crowd_hazard> protects{};

    [[nodiscard]] crowd_buffer buffer_at(std::size_t binding) const { return bindings.at(binding).buffer; }
};

struct story_allocation {
    std::uint32_t buffer = 0, size = 0;
};

struct story_read {
    std::uint32_t buffer = 0, offset = 0, size = 0;
    std::uint32_t floats = 0;  ///< 1 if it goes to the output `floats`, and 0 if to `words`
};

struct story_plan {
    std::vector<story_allocation> made{};
    std::vector<story_command> commands{};
    std::vector<crowd_buffer> freed{};
    std::vector<story_read> reads{};
};

using story = std::vector<story_plan>;

/// Deals out a request's buffer from its start.
template <class T>
class story_list {
public:
    story_list(const buffers& in, const char* name) : all_(in.get<T>(name)) {}

    std::vector<T> take(std::size_t count) {
        if (count > all_.size() - used_) throw std::runtime_error("a story's list ends early");
        const auto part = std::span(all_).subspan(std::exchange(used_, used_ + count), count);
        return {part.begin(), part.end()};
    }

private:
    std::vector<T> all_;
    std::size_t used_ = 0;
};

inline story read_story(const buffers& in) {
    story_list<story_allocation> made(in, "made");
    story_list<std::array<std::uint32_t, 6>> commands(in, "commands");
    story_list<std::uint32_t> data(in, "data"), freed(in, "freed");
    story_list<char> passes(in, "passes");
    story_list<std::array<std::uint32_t, 3>> bindings(in, "bindings");
    story_list<crowd_hazard> hazards(in, "hazards");
    story_list<story_read> reads(in, "reads");
    story all;
    for (const auto& counts : in.get<std::array<std::uint32_t, 4>>("plans")) {
        all.push_back({made.take(counts[0]), {}, freed.take(counts[2]), reads.take(counts[3])});
        for (const auto& [kind, a, b, c, d, e] : commands.take(counts[1])) {
            if (kind > 4) throw std::runtime_error("a story has an unknown command");
            story_command command{static_cast<story_kind>(kind)};
            if (command.kind == story_kind::barrier) {
                command = {.before = b, .after = c, .protects = hazards.take(a)};
            } else if (command.kind == story_kind::dispatch) {
                for (const auto& [buffer, written, used] : bindings.take(a))
                    command.bindings.push_back({buffer, written != 0, used != 0});
                for (char next = 0; (next = passes.take(1)[0]) != 0;) command.pass += next;
                command.words = data.take(b / 4);
                command.workgroups = {c, d, e};
            } else {
                command = {command.kind, a, b, c, d, e, data.take(kind == 0 ? c / 4 : 0)};
            }
            all.back().commands.push_back(std::move(command));
        }
    }
    return all;
}

/// The records of a plan as a back end takes them from the planner. They point into `from`.
inline crowd_plan records_of(const story_plan& from) {
    crowd_plan plan;
    for (const auto& [buffer, size] : from.made) plan.made.push_back({buffer, size, "story"});
    for (const story_command& c : from.commands) {
        plan.commands.push_back({c.kind, c.to, c.from, c.to_offset, c.from_offset, c.size,
                                 std::as_bytes(std::span(c.words)), c.pass.c_str(), c.bindings, c.workgroups,
                                 c.before, c.after, c.protects});
        if (c.kind == story_kind::upload) plan.upload_bytes += c.size;
    }
    plan.freed = from.freed;
    return plan;
}

/// An engine's back end, as the judge drives it. Each request gets a new one, with no buffers.
struct story_player {
    /// Makes the plan's buffers and runs its commands.
    std::function<void(crowd_plan& plan)> run;
    /// Waits for the last plan, and fills `out` from a buffer that it left for the engine's draws.
    std::function<void(crowd_buffer buffer, std::size_t offset, std::span<std::byte> out)> read;
};

inline reply play_story(const buffers& in, const story_player& player) {
    std::array<bytes, 2> outputs;
    std::uint64_t number = 0;
    const story all = read_story(in);
    for (const story_plan& each : all) {
        crowd_plan plan = records_of(each);
        plan.number = ++number;
        player.run(plan);
        for (const story_read& read : each.reads) {
            bytes& to = outputs.at(read.floats);
            to.resize(to.size() + read.size);
            player.read(read.buffer, read.offset, std::as_writable_bytes(std::span(to).last(read.size)));
        }
    }
    return buffers{{"words", outputs[0]}, {"floats", outputs[1]}};
}

/// The whole profile, from one way to answer a story.
inline handlers story_handlers(const std::function<reply(const buffers&)>& answer) {
    handlers all;
    for (const char* name : story_operations) all[name] = answer;
    return all;
}

}  // namespace rigcoat::conformance
