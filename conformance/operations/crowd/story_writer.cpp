#include "operations/crowd/story_writer.hpp"

#include "system/append.hpp"

namespace rigcoat::conformance {
namespace {

std::uint32_t story_word(std::size_t value) {
    return static_cast<std::uint32_t>(value);
}

std::vector<std::uint32_t> story_words(std::span<const std::byte> data) {
    std::vector<std::uint32_t> all(data.size() / 4);
    if (!all.empty()) std::memcpy(all.data(), data.data(), 4 * all.size());
    return all;
}

}  // namespace

buffers story_request(const story& plans) {
    std::vector<std::uint32_t> counts, commands, data, bindings, freed;
    std::vector<story_allocation> made;
    std::vector<crowd_hazard> hazards;
    std::vector<story_read> reads;
    std::vector<char> passes;
    for (const story_plan& plan : plans) {
        for (const std::size_t count :
             {plan.made.size(), plan.commands.size(), plan.freed.size(), plan.reads.size()})
            counts.push_back(story_word(count));
        append(made, plan.made);
        append(freed, plan.freed);
        append(reads, plan.reads);
        for (const story_command& c : plan.commands) {
            commands.push_back(static_cast<std::uint32_t>(c.kind));
            append(data, c.words);
            if (c.kind == story_kind::barrier) {
                append(commands, {story_word(c.protects.size()), c.before, c.after, 0, 0});
                append(hazards, c.protects);
            } else if (c.kind == story_kind::dispatch) {
                const auto [x, y, z] = c.workgroups;
                append(commands, {story_word(c.bindings.size()), story_word(4 * c.words.size()), x, y, z});
                for (const auto& [buffer, written, used] : c.bindings)
                    append(bindings, {buffer, written ? 1U : 0U, used ? 1U : 0U});
                passes.insert(passes.end(), c.pass.begin(), c.pass.end());
                passes.push_back(0);
            } else {
                append(commands, {c.to, c.to_offset, c.size, c.from, c.from_offset});
            }
        }
    }
    return {{"plans", counts},    {"made", made},     {"commands", commands},
            {"data", data},       {"passes", passes}, {"bindings", bindings},
            {"hazards", hazards}, {"freed", freed},   {"reads", reads}};
}

story_plan story_plan_of(const crowd_plan& plan) {
    story_plan copy{.freed = plan.freed};
    for (const crowd_allocation& each : plan.made) copy.made.push_back({each.buffer, story_word(each.size)});
    for (const crowd_command& c : plan.commands) {
        copy.commands.push_back({c.what,
                                 c.to,
                                 story_word(c.to_offset),
                                 story_word(c.size),
                                 c.from,
                                 story_word(c.from_offset),
                                 story_words(c.data),
                                 c.pass,
                                 {c.bindings.begin(), c.bindings.end()},
                                 c.workgroups,
                                 c.before,
                                 c.after,
                                 {c.protects.begin(), c.protects.end()}});
    }
    return copy;
}

crowd_buffer story_writer::make(std::size_t size) {
    crowd_buffer number = 1;
    while (spells_.contains(number)) ++number;
    spells_[number].size = (std::max<std::size_t>(size, 1) + 15) / 16 * 16;
    plans_.back().made.push_back({number, story_word(spells_[number].size)});
    return number;
}

crowd_buffer story_writer::make_with(const buffer_value& contents) {
    const crowd_buffer made = make(contents.data.size());
    upload(made, 0, contents);
    return made;
}

crowd_buffer story_writer::make_zeros(std::size_t size) {
    const crowd_buffer made = make(size);
    clear(made, 0, size);
    return made;
}

void story_writer::free(crowd_buffer buffer) {
    plans_.back().freed.push_back(buffer);
}

void story_writer::upload(crowd_buffer to, std::size_t offset, const buffer_value& contents) {
    add({story_kind::upload, to, story_word(offset), story_word(contents.data.size()), 0, 0,
         from_bytes<std::uint32_t>(contents.data)},
        {{to, crowd_use::transfer_write}});
}

void story_writer::clear(crowd_buffer to, std::size_t offset, std::size_t size) {
    add({story_kind::clear, to, story_word(offset), story_word(size)}, {{to, crowd_use::transfer_write}});
}

void story_writer::copy(crowd_buffer to, std::size_t to_offset, crowd_buffer from, std::size_t from_offset,
                        std::size_t size) {
    add({story_kind::copy, to, story_word(to_offset), story_word(size), from, story_word(from_offset)},
        {{to, crowd_use::transfer_write}, {from, crowd_use::transfer_read}});
}

story_command& story_writer::dispatch(const pass_dispatch<crowd_buffer>& pass) {
    story_command command{.kind = story_kind::dispatch,
                          .words = story_words(pass.constants()),
                          .pass = pass.name(),
                          .workgroups = pass.workgroups()};
    std::map<crowd_buffer, std::uint32_t> uses;
    for (const auto& [buffer, written, used] : pass.bindings()) {
        crowd_binding binding{buffer, written};
        if (!used || buffer == 0) {
            crowd_buffer& spare = spares_[command.bindings.size()];
            if (spare == 0) spare = make(256);
            binding = {spare, true, false};
        }
        command.bindings.push_back(binding);
        uses[binding.buffer] = crowd_use::compute_read | (binding.written ? crowd_use::compute_write : 0);
    }
    add(std::move(command), uses);
    return plans_.back().commands.back();
}

void story_writer::read_words(crowd_buffer from, std::size_t offset, std::size_t size) {
    plans_.back().reads.push_back({from, story_word(offset), story_word(size), 0});
}

void story_writer::read_floats(crowd_buffer from, std::size_t offset, std::size_t size) {
    plans_.back().reads.push_back({from, story_word(offset), story_word(size), 1});
}

void story_writer::end_plan() {
    std::map<crowd_buffer, std::uint32_t> uses;
    for (const story_read& read : plans_.back().reads) uses[read.buffer] = crowd_use::draw;
    order(uses);
    for (const crowd_buffer buffer : plans_.back().freed) spells_.erase(buffer);
    plans_.emplace_back();
}

buffers story_writer::request() {
    end_plan();
    return story_request({plans_.begin(), plans_.end() - 1});
}

void story_writer::add(story_command command, const std::map<crowd_buffer, std::uint32_t>& uses) {
    if (command.kind != story_kind::dispatch && command.size == 0) return;
    order(uses);
    plans_.back().commands.push_back(std::move(command));
}

void story_writer::order(const std::map<crowd_buffer, std::uint32_t>& uses) {
    story_command barrier;
    for (const auto& [buffer, after] : uses) {
        const std::uint32_t before = std::exchange(spells_.at(buffer).uses, after);
        const bool writes = (after & (crowd_use::transfer_write | crowd_use::compute_write)) != 0;
        if (before == 0 || (before == after && !writes)) continue;
        barrier.protects.push_back({buffer, before, after});
        barrier.before |= before;
        barrier.after |= after;
    }
    if (!barrier.protects.empty()) plans_.back().commands.push_back(std::move(barrier));
}

}  // namespace rigcoat::conformance
