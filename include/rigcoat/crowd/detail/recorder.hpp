#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "../../core/pass.hpp"
#include "../plan.hpp"

namespace rigcoat::inline v1::detail {

/// What a buffer of so many bytes takes.
[[nodiscard]] constexpr std::uint64_t crowd_buffer_bytes(std::uint64_t bytes) noexcept {
    return (bytes + 15) / 16 * 16;
}

/// Writes plans. It takes commands in the order in which they should seem to run, and gives each the earliest
/// *level* that is after everything that it conflicts with. One barrier lies between levels. Two commands
/// conflict on a buffer unless both only read it, or both are transfers to ranges that do not overlap.
class crowd_recorder {
    using kind = crowd_command::kind;
    static constexpr std::size_t max_bindings = 8, spare_size = 256;

public:
    /// The most that the spares for unused bindings take.
    static constexpr std::size_t spare_bytes = max_bindings * spare_size;

    void begin(crowd_plan& plan) {
        plan_ = &plan;
        plan.made.clear();
        plan.freed.clear();
        plan.owners_.clear();
        plan.upload_bytes = 0;
        steps_.clear();
        data_used_ = data_foreseen_ = steps_foreseen_ = levels_ = 0;
        for (buffer_state& buffer : buffers_) buffer.group = {};
    }

    /// Adds to the room that is kept for frames like this one, so that their busiest allocates nothing.
    void foresee(std::size_t upload_bytes, std::size_t commands) noexcept {
        data_foreseen_ += upload_bytes + commands * 64;
        steps_foreseen_ += commands;
    }

    /// 0 for no buffer.
    [[nodiscard]] std::size_t size(crowd_buffer buffer) const noexcept { return buffers_[buffer].size; }

    /// Makes, replaces or with a size of 0 frees a buffer, and keeps its first bytes as far as they fit. Does
    /// nothing if it has that size. Commands that have been recorded keep the old buffer.
    void resize(crowd_buffer& buffer, const char* name, std::size_t bytes, std::size_t keep = 0) {
        bytes = static_cast<std::size_t>(crowd_buffer_bytes(bytes));
        if (bytes == size(buffer)) return;
        const crowd_buffer old = std::exchange(buffer, bytes == 0 ? 0 : make(name, bytes));
        copy(buffer, 0, old, 0, (std::min)({keep, bytes, size(old)}));
        if (old != 0) plan_->freed.push_back(old);
    }

    void free_spares() {
        for (crowd_buffer& spare : spares_) resize(spare, "", 0);
    }

    /// Room for an upload, to be filled in full before the next call.
    template <class T>
    [[nodiscard]] std::span<T> upload(crowd_buffer to, std::size_t offset, std::size_t count) {
        if (count == 0) return {};
        step next{{.what = kind::upload, .to = to, .to_offset = offset, .size = count * sizeof(T)}};
        next.data_at = take_data(next.command.size, alignof(T));
        add_transfer(next);
        return {static_cast<T*>(static_cast<void*>(plan_->data_.data() + next.data_at)), count};
    }

    template <class T>
    void upload(crowd_buffer to, std::size_t offset, const std::vector<T>& values) {
        const std::span<T> room = upload<T>(to, offset, values.size());
        std::copy(values.begin(), values.end(), room.begin());
    }

    /// An upload that is too large and rare to be copied into the plan, which shares its owner instead.
    void upload(crowd_buffer to, std::size_t offset, std::span<const std::byte> data,
                std::shared_ptr<const void> owner) {
        plan_->owners_.push_back(std::move(owner));
        add_transfer(
            {{.what = kind::upload, .to = to, .to_offset = offset, .size = data.size(), .data = data}});
    }

    void clear(crowd_buffer to, std::size_t offset, std::size_t bytes) {
        add_transfer({{.what = kind::clear, .to = to, .to_offset = offset, .size = bytes}});
    }

    void copy(crowd_buffer to, std::size_t to_offset, crowd_buffer from, std::size_t from_offset,
              std::size_t bytes) {
        assert(bytes == 0 || (to != from && from_offset % 4 == 0 && from_offset + bytes <= size(from)));
        add_transfer({{kind::copy, to, from, to_offset, from_offset, bytes}});
    }

    /// Does nothing without workgroups. A binding that is unused, or is 0, gets a spare.
    void dispatch(const pass_dispatch<crowd_buffer>& pass) {
        const auto groups = pass.workgroups();
        if (groups[0] == 0 || groups[1] == 0 || groups[2] == 0) return;
        assert(pass.bindings().size() <= max_bindings);
        // All at once, so that a pass which is seldom due makes no buffer in a steady frame.
        for (crowd_buffer& spare : spares_) resize(spare, "spare", spare_size);
        step next{{.what = kind::dispatch,
                   .size = pass.constants().size(),
                   .pass = pass.name(),
                   .workgroups = groups}};
        next.data_at = take_data(pass.constants().size(), 4);
        std::memcpy(plan_->data_.data() + next.data_at, pass.constants().data(), pass.constants().size());
        for (const auto& [buffer, written, used] : pass.bindings()) {
            const std::size_t number = next.binding_count++;
            next.bindings[number] = {buffer, written};
            if (used && buffer != 0) continue;
            // Validation layers go by what the shader declares, so a spare counts as written.
            next.bindings[number] = {spares_[number], true, false};
        }
        add(next);
    }

    /// Says that the engine reads a buffer after this plan, and returns it.
    crowd_buffer show(crowd_buffer buffer) noexcept {
        buffers_[buffer].group.shown = buffer != 0;
        return buffer;
    }

    void end() {
        crowd_plan& plan = *plan_;
        keep_room();
        for (std::uint32_t level = 0; level < levels_; ++level) {
            for (const step& each : steps_) {
                if (each.level == level)
                    for_each_use(each, [&](crowd_buffer b, std::uint32_t use) { buffers_[b].next |= use; });
            }
            write_barrier();
            for (const step& each : steps_) {
                if (each.level == level) write_command(each);
            }
        }
        for (const crowd_buffer buffer : plan.freed) buffers_[buffer] = {};
        plan.bytes = 0;
        for (buffer_state& buffer : buffers_) {
            if (buffer.group.shown) buffer.next = crowd_use::draw;
            plan.bytes += buffer.size;
        }
        write_barrier();
    }

private:
    static constexpr std::uint32_t writes = crowd_use::transfer_write | crowd_use::compute_write;

    struct step {
        crowd_command command;
        std::size_t data_at = 0, binding_count = 0;
        std::array<crowd_binding, max_bindings> bindings{};
        std::uint32_t level = 0;
    };

    /// A buffer's latest commands in this frame, which do not conflict with each other.
    struct use_group {
        std::uint32_t use = 0;
        std::uint32_t floor = 0, ceiling = 0;  ///< the first level that they may have, and that after them
        std::size_t first_step = 0, end = 0;  ///< for transfers to it: the first, and the end of their ranges
        bool shown = false;
    };

    struct buffer_state {
        std::size_t size = 0;              ///< 0 while the number is free
        std::uint32_t last = 0, next = 0;  ///< its uses on each side of the barrier in hand
        use_group group{};
    };

    crowd_buffer make(const char* name, std::size_t bytes) {
        crowd_buffer number = 1;
        while (number < buffers_.size() && buffers_[number].size != 0) ++number;
        if (number == buffers_.size()) buffers_.emplace_back();
        buffers_[number].size = bytes;
        plan_->made.push_back({number, bytes, name});
        return number;
    }

    std::size_t take_data(std::size_t bytes, std::size_t alignment) {
        const std::size_t at = (data_used_ + alignment - 1) / alignment * alignment;
        data_used_ = at + bytes;
        if (data_used_ > plan_->data_.size()) plan_->data_.resize(data_used_);
        return at;
    }

    template <class Visit>
    static void for_each_use(const step& each, Visit visit) {
        if (each.command.to != 0) visit(each.command.to, crowd_use::transfer_write);
        if (each.command.from != 0) visit(each.command.from, crowd_use::transfer_read);
        for (std::size_t i = 0; i < each.binding_count; ++i) {
            visit(each.bindings[i].buffer,
                  crowd_use::compute_read | (each.bindings[i].written ? crowd_use::compute_write : 0));
        }
    }

    [[nodiscard]] bool can_join(const use_group& group, std::uint32_t use,
                                const crowd_command& next) const noexcept {
        if (group.use == 0) return false;
        if (((group.use | use) & writes) == 0) return true;
        if ((group.use | use) != crowd_use::transfer_write) return false;
        for (std::size_t i = group.first_step; next.to_offset < group.end && i < steps_.size(); ++i) {
            const crowd_command& other = steps_[i].command;
            if (other.to == next.to && other.to_offset < next.to_offset + next.size &&
                next.to_offset < other.to_offset + other.size)
                return false;
        }
        return true;
    }

    void add(step next) {
        for_each_use(next, [&](crowd_buffer buffer, std::uint32_t use) {
            use_group& group = buffers_[buffer].group;
            if (!can_join(group, use, next.command))
                group = {0, group.ceiling, group.ceiling, steps_.size(), 0, group.shown};
            group.use |= use;
            group.end = (std::max)(group.end, next.command.to_offset + next.command.size);
            next.level = (std::max)(next.level, group.floor);
        });
        for_each_use(next, [&](crowd_buffer buffer, std::uint32_t) {
            std::uint32_t& ceiling = buffers_[buffer].group.ceiling;
            ceiling = (std::max)(ceiling, next.level + 1);
        });
        levels_ = (std::max)(levels_, next.level + 1);
        if (!steps_.empty() && continues(steps_.back(), next)) {
            steps_.back().command.size += next.command.size;
        } else {
            steps_.push_back(next);
        }
    }

    void add_transfer(const step& next) {
        const crowd_command& c = next.command;
        if (c.size == 0) return;
        assert((c.to_offset | c.size) % 4 == 0 && c.to_offset + c.size <= size(c.to));
        if (c.what == kind::upload) plan_->upload_bytes += c.size;
        add(next);
    }

    /// Whether two transfers are as good as one longer one.
    static bool continues(const step& first, const step& second) noexcept {
        const crowd_command &a = first.command, &b = second.command;
        if (a.what != b.what || a.to != b.to || a.from != b.from || first.level != second.level) return false;
        if (a.what == kind::dispatch || a.to_offset + a.size != b.to_offset) return false;
        if (a.what == kind::copy) return a.from_offset + a.size == b.from_offset;
        return a.what == kind::clear ||
               (a.data.empty() && b.data.empty() && first.data_at + a.size == second.data_at);
    }

    /// From here on nothing in the plan moves, so its records can point into it.
    void keep_room() {
        crowd_plan& plan = *plan_;
        const std::size_t steps = (std::max)(steps_.size(), steps_foreseen_), levels = levels_ + 16;
        std::size_t bindings = 0;
        for (const step& each : steps_) bindings += each.binding_count;
        const auto renew = [](auto& records, std::size_t most) {
            records.clear();
            if (records.capacity() < most) records.reserve(2 * most);
        };
        renew(plan.commands, steps + levels);
        renew(plan.bindings_, bindings + 16 * max_bindings);
        renew(plan.hazards_, levels * buffers_.size());
        steps_.reserve(steps);
        if (plan.data_.size() < data_foreseen_) plan.data_.resize(data_foreseen_);
    }

    void write_barrier() {
        std::vector<crowd_hazard>& hazards = plan_->hazards_;
        const std::size_t first = hazards.size();
        crowd_command barrier;
        for (crowd_buffer number = 1; number < buffers_.size(); ++number) {
            const std::uint32_t after = std::exchange(buffers_[number].next, 0);
            if (after == 0) continue;
            const std::uint32_t before = std::exchange(buffers_[number].last, after);
            if (before == 0 || (before == after && (after & writes) == 0)) continue;
            hazards.push_back({number, before, after});
            barrier.before |= before;
            barrier.after |= after;
        }
        barrier.protects = std::span(hazards).subspan(first);
        if (!barrier.protects.empty()) plan_->commands.push_back(barrier);
    }

    void write_command(const step& each) {
        crowd_plan& plan = *plan_;
        crowd_command& command = plan.commands.emplace_back(each.command);
        if (command.data.empty() && (command.what == kind::upload || command.what == kind::dispatch))
            command.data = {plan.data_.data() + each.data_at, command.size};
        if (command.what != kind::dispatch) return;
        command.size = 0;
        for (std::size_t i = 0; i < each.binding_count; ++i) plan.bindings_.push_back(each.bindings[i]);
        command.bindings = std::span(plan.bindings_).last(each.binding_count);
    }

    crowd_plan* plan_ = nullptr;
    std::vector<buffer_state> buffers_{1};
    std::array<crowd_buffer, max_bindings> spares_{};
    std::vector<step> steps_;
    std::size_t data_used_ = 0, data_foreseen_ = 0, steps_foreseen_ = 0;
    std::uint32_t levels_ = 0;
};

}  // namespace rigcoat::inline v1::detail
