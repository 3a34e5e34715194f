#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "protocol/crowd.hpp"

namespace rigcoat::conformance {

/// Holds plans to CROWD-1 to CROWD-3, CROWD-5 and CROWD-6, from the spec alone. It throws at the first fault.
class hazard_checker {
public:
    /// `drawn` are the buffers that the engine may read after the plan, besides those that it reads back.
    void check(const story_plan& plan, const std::vector<crowd_buffer>& drawn = {}) {
        for (const auto& [buffer, size] : plan.made) {
            expect(buffer != 0 && size != 0 && size % 16 == 0, "is made with a bad number or size", buffer);
            expect(spells_.emplace(buffer, spell{size}).second, "is made twice", buffer);
        }
        for (const story_command& command : plan.commands) {
            if (command.kind == story_kind::barrier) {
                barrier(command);
            } else if (command.kind == story_kind::dispatch) {
                dispatch(command);
            } else {
                transfer(command);
            }
        }
        for (const crowd_buffer buffer : plan.freed)
            expect(spells_.erase(buffer) == 1, "is freed twice", buffer);
        for (const story_read& read : plan.reads) use(read.buffer, crowd_use::draw);
        for (const crowd_buffer buffer : drawn) {
            if (buffer != 0) use(buffer, crowd_use::draw);
        }
    }

    [[nodiscard]] std::size_t bytes() const {
        std::size_t sum = 0;
        for (const auto& entry : spells_) sum += entry.second.size;
        return sum;
    }

private:
    static constexpr std::uint32_t writes = crowd_use::transfer_write | crowd_use::compute_write;

    /// A buffer since the last barrier that listed it.
    struct spell {
        std::size_t size = 0;
        std::uint32_t allowed = 0;  ///< 0 before its first barrier
        std::uint32_t used = 0;
        std::vector<std::array<std::size_t, 2>> written{};
    };

    static void expect(bool holds, const std::string& fault, crowd_buffer buffer) {
        if (!holds) throw std::runtime_error("buffer " + std::to_string(buffer) + " " + fault);
    }

    spell& spell_of(crowd_buffer buffer) {
        expect(spells_.contains(buffer), "does not exist", buffer);
        return spells_.at(buffer);
    }

    spell& use(crowd_buffer buffer, std::uint32_t uses) {
        spell& now = spell_of(buffer);
        expect(now.allowed == 0 || (uses & ~now.allowed) == 0, "has a use that its last barrier did not name",
               buffer);
        const std::uint32_t all = now.used | uses;
        expect(now.used == 0 || (all & writes) == 0 || all == crowd_use::transfer_write,
               "is written and used with no barrier between", buffer);
        now.used = all;
        return now;
    }

    void transfer(const story_command& c) {
        const auto inside = [&](const spell& buffer, std::size_t offset) {
            return c.size != 0 && (offset | c.size) % 4 == 0 && offset + c.size <= buffer.size;
        };
        if (c.kind == story_kind::copy)
            expect(inside(use(c.from, crowd_use::transfer_read), c.from_offset), "has no such range", c.from);
        spell& to = use(c.to, crowd_use::transfer_write);
        expect(inside(to, c.to_offset), "has no such range", c.to);
        expect(4 * c.words.size() == (c.kind == story_kind::upload ? c.size : 0), "gets the wrong data",
               c.to);
        for (const auto& [first, end] : to.written)
            expect(end <= c.to_offset || c.to_offset + c.size <= first,
                   "is written twice with no barrier between", c.to);
        to.written.push_back({c.to_offset, std::size_t{c.to_offset} + c.size});
    }

    void dispatch(const story_command& c) {
        // The bindings that each pass writes, by its own page.
        static const std::map<std::string, std::set<std::size_t>> outputs{
            {"preskin_runs", {4, 5, 6, 7}},
            {"cor_preskin_runs_sheared", {4, 5, 6, 7}},
            {"weld_crowd", {2, 3, 5}},
            {"shelter_raster", {6}},
            {"shelter_resolve", {3}},
            {"snow_cap", {5, 6}},
            {"snow_carry", {6}},
            {"snow_settle", {4, 5}},
            {"snow_resample", {4, 5}},
            {"snow_mesh_count", {3, 4}},
            {"snow_mesh_write", {4, 5, 6, 7}},
            {"snow_mesh_ride", {6, 7}},
            {"wetness_tick", {4}},
            {"wetness_carry", {3}}};
        if (!outputs.contains(c.pass)) throw std::runtime_error("there is no pass " + c.pass);
        if (c.bindings.size() > 8) throw std::runtime_error(c.pass + " binds over 8 buffers");
        for (const std::uint32_t count : c.workgroups) {
            if (count == 0 || count > 65535)
                throw std::runtime_error(c.pass + " has a bad count of workgroups");
        }
        for (std::size_t i = 0; i < c.bindings.size(); ++i) {
            const auto [buffer, written, used] = c.bindings[i];
            expect(written || !used || !outputs.at(c.pass).contains(i), "is written by " + c.pass + " unsaid",
                   buffer);
            use(buffer, crowd_use::compute_read | (written ? crowd_use::compute_write : 0));
        }
    }

    void barrier(const story_command& c) {
        std::uint32_t all_before = 0, all_after = 0;
        for (const auto& [buffer, before, after] : c.protects) {
            spell& now = spell_of(buffer);
            expect(((now.used | now.allowed) & ~before) == 0,
                   "has had a use that its next barrier does not name", buffer);
            expect(after != 0, "is given no use", buffer);
            now = {now.size, after};
            all_before |= before;
            all_after |= after;
        }
        if (all_before == 0 || all_before != c.before || all_after != c.after)
            throw std::runtime_error("a barrier's uses are not the union of its buffers'");
    }

    std::map<crowd_buffer, spell> spells_;
};

}  // namespace rigcoat::conformance
