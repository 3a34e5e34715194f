#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "../plan.hpp"
#include "cpu_bodies.hpp"
#include "cpu_weather.hpp"

namespace rigcoat::inline v1::detail {

/// All that the passes keep besides the buffers.
struct cpu_kept {
    cpu_bodies bodies;
    cpu_weather weather;
};

/// Holds a planner's buffers and runs its commands, one after another, so barriers need nothing.
class cpu_machine {
public:
    using pass_runner = status (*)(std::string_view name, cpu_pass&, cpu_kept&, const crowd_method*);

    cpu_machine(cpu_parallel_for parallel_for, pass_runner runner)
        : parallel_for_(std::move(parallel_for)), runner_(runner) {}

    /// Empty if there is no such buffer.
    [[nodiscard]] std::span<std::byte> bytes(crowd_buffer number) const noexcept {
        if (number >= buffers_.size()) return {};
        return {buffers_[number].data.get(), buffers_[number].size};
    }

    [[nodiscard]] const snow_ledger& ledger() const noexcept { return kept_.weather.ledger; }

    status run(const crowd_plan& plan) {
        if (const status due = is_next(plan); !due) return due;
        unfinished_ = true;
        for (const crowd_allocation& made : plan.made) {
            if (made.buffer >= buffers_.size()) buffers_.resize(made.buffer + std::size_t{1});
            forget({made.buffer, 0, ~std::uint64_t{0}});
            buffers_[made.buffer] = {std::make_unique<std::byte[]>(made.size), made.size};
        }
        for (std::size_t i = 0; i < plan.commands.size(); ++i) {
            const crowd_command& command = plan.commands[i];
            if (command.what == kind::barrier) continue;
            const status done =
                command.what == kind::dispatch ? dispatch(command, plan.skinning) : transfer(command);
            if (!done) return {done.code, done.message, i};
        }
        for (const crowd_buffer freed : plan.freed) {
            forget({freed, 0, ~std::uint64_t{0}});
            if (freed < buffers_.size()) buffers_[freed] = {};
        }
        unfinished_ = false;
        number_ = plan.number;
        planner_ = plan.planner;
        return {};
    }

private:
    using kind = crowd_command::kind;

    struct buffer {
        std::unique_ptr<std::byte[]> data;
        std::size_t size = 0;
    };

    status is_next(const crowd_plan& plan) const noexcept {
        const auto refuse = [](const char* message) { return status{errc::invalid_option, message}; };
        if (unfinished_)
            return refuse("an earlier plan failed halfway, so the buffers are not what this one expects");
        if (plan.number == 0) return refuse("the plan is empty: give it to the planner first");
        if (number_ != 0 && plan.planner != planner_)
            return refuse("the plan is another planner's; each needs a crowd_cpu of its own");
        if (plan.number <= number_) return refuse("the plan has already been run");
        if (plan.number != number_ + 1) return refuse("a plan was skipped; run every one, in order");
        return {};
    }

    void forget(const cpu_range& written) noexcept {
        kept_.bodies.runs.forget(written);
        kept_.bodies.lists.forget(written);
    }

    status transfer(const crowd_command& c) noexcept {
        const auto holds = [&](std::span<const std::byte> all, std::size_t offset) {
            return c.size != 0 && offset <= all.size() && c.size <= all.size() - offset;
        };
        const std::span<const std::byte> source = c.what == kind::copy ? bytes(c.from) : c.data;
        if (!holds(bytes(c.to), c.to_offset) || (c.what != kind::clear && !holds(source, c.from_offset)))
            return {errc::index_out_of_range, "a transfer reaches past the end of a buffer"};
        forget({c.to, c.to_offset, c.to_offset + c.size});
        std::byte* const to = bytes(c.to).data() + c.to_offset;
        if (c.what == kind::clear) {
            std::memset(to, 0, c.size);
        } else {
            std::memmove(to, source.data() + c.from_offset, c.size);
        }
        return {};
    }

    status dispatch(const crowd_command& c, const crowd_method* method) {
        cpu_pass pass{.constant_bytes = c.data, .workgroups = c.workgroups, .parallel_for = &parallel_for_};
        for (std::size_t i = 0; i < (std::min)(c.bindings.size(), pass.bytes.size()); ++i) {
            pass.buffers[i] = c.bindings[i].buffer;
            pass.bytes[i] = bytes(c.bindings[i].buffer);
        }
        return runner_(c.pass, pass, kept_, method);
    }

    cpu_parallel_for parallel_for_;
    pass_runner runner_;
    std::vector<buffer> buffers_;
    cpu_kept kept_;
    std::uint64_t number_ = 0;
    std::uintptr_t planner_ = 0;
    bool unfinished_ = false;
};

inline namespace RIGCOAT_DETAIL_TARGET {

inline status run_cpu_pass(std::string_view name, cpu_pass& pass, cpu_kept& kept,
                           const crowd_method* method) {
    if (name == "preskin_runs") return run_preskin(pass, kept.bodies, nullptr);
    if (name == "cor_preskin_runs_sheared" && method != nullptr)
        return run_preskin(pass, kept.bodies, method);
    if (name == "weld_crowd") return run_weld_crowd(pass, kept.bodies);
    if (name == "shelter_raster")
        return run_shelter_raster(pass, kept.weather.snapped, kept.bodies.largest_mesh);
    if (name == "shelter_resolve") return run_shelter_resolve(pass);
    if (name == "snow_resample") return run_snow_resample(pass, kept.weather);
    if (name == "snow_cap" || name == "snow_carry") return {};
    if (name == "snow_settle") return run_snow_settle(pass, kept.weather);
    if (name == "snow_mesh_count") return run_snow_mesh_count(pass);
    if (name == "snow_mesh_write") return run_snow_mesh_write(pass);
    if (name == "snow_mesh_ride") return run_snow_mesh_ride(pass);
    if (name == "wetness_tick") return run_wetness_tick(pass);
    if (name == "wetness_carry") return run_wetness_carry(pass);
    return {errc::invalid_data, "the plan has a pass that no planner dispatches"};
}

}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace rigcoat::inline v1::detail
