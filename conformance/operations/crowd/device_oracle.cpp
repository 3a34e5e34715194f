// A story's buffers and transfers, and what its reads may give.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "operations/crowd/oracle.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::crowd_oracle {
namespace {

std::string place_name(std::uint32_t buffer, std::size_t place) {
    return "byte " + std::to_string(4 * place) + " of buffer " + std::to_string(buffer);
}

bool is_loose(const cell& word) {
    return word.slack > 0 && word.slack < cell::open;
}

bool is_any(const cell& word) {
    return word.slack < 0 || word.slack >= cell::open;
}

double value_of(std::uint32_t bits) {
    return std::bit_cast<float>(bits);
}

std::size_t in_words(std::uint32_t byte_count) {
    if (byte_count % 4 != 0) throw std::runtime_error("a range is not whole words");
    return byte_count / 4;
}

/// The least float that is above x.
float above(double x) {
    return std::nextafter(static_cast<float>(x), cell::open);
}

}  // namespace

void loose_floats::append(const loose_floats& more) {
    conformance::append(values, more.values);
    conformance::append(slacks, more.slacks);
}

double loose_floats::greatest_slack() const {
    return slacks.empty() ? 0 : std::ranges::max(slacks);
}

const allowed& accepted(const expectation& expected, const std::string& name) {
    if (!expected.error.empty()) throw std::runtime_error("its inputs are refused with " + expected.error);
    return expected.outputs.at(name);
}

loose_floats bounds_of(const expectation& expected, const std::string& name) {
    const allowed& band = accepted(expected, name);
    const auto low = from_bytes<float>(band.low), high = from_bytes<float>(band.high);
    loose_floats all;
    for (std::size_t i = 0; i < low.size(); ++i) {
        const bool any = std::isinf(low[i]) || std::isinf(high[i]);
        const double middle = any ? 0 : static_cast<float>((double{low[i]} + high[i]) / 2);
        all.values.push_back(static_cast<float>(middle));
        all.slacks.push_back(any ? cell::open : above(std::max(high[i] - middle, middle - low[i])));
    }
    return all;
}

void widen_directions(loose_floats& results, double slack) {
    for (float& own : results.slacks)
        own = above(std::min<double>(std::max(own * (1 + slack / (4 * float_unit)), slack), cell::open));
}

const std::vector<cell>& device::cells(std::uint32_t buffer) const {
    const auto found = buffers_.find(buffer);
    if (found == buffers_.end()) throw std::runtime_error("there is no buffer " + std::to_string(buffer));
    return found->second;
}

void device::check_range(std::uint32_t buffer, std::size_t first, std::size_t count) const {
    if (count != 0 && first + count > cells(buffer).size())
        throw std::runtime_error(place_name(buffer, first + count - 1) + " is past its end");
}

const cell& device::defined(std::uint32_t buffer, std::size_t place) const {
    check_range(buffer, place, 1);
    const cell& word = cells(buffer)[place];
    if (word.slack < 0 && decided_) throw std::runtime_error(place_name(buffer, place) + " is undefined");
    return word;
}

words device::load(std::uint32_t buffer, std::size_t first, std::size_t count) const {
    if (count == 0) return {};
    check_range(buffer, first, count);
    const std::vector<cell>& all = cells(buffer);
    words out(count);
    for (std::size_t i = 0; i < count; ++i) {
        const cell& word = all[first + i];
        if (word.slack != 0 && is_loose(defined(buffer, first + i)))
            throw std::runtime_error(place_name(buffer, first + i) + " is not exact");
        out[i] = word.bits;
    }
    return out;
}

std::uint32_t device::half(std::uint32_t buffer, std::size_t i) const {
    return defined(buffer, i / 2).bits >> i % 2 * 16 & 0xFFFFU;
}

loose_floats device::load_floats(std::uint32_t buffer, std::size_t first, std::size_t count) const {
    loose_floats all;
    for (std::size_t place = first; place < first + count; ++place) {
        const cell& word = defined(buffer, place);
        all.values.push_back(std::bit_cast<float>(word.bits));
        all.slacks.push_back(word.slack);
    }
    return all;
}

std::vector<float> device::load_to_cut(std::uint32_t buffer, std::size_t first, std::size_t count,
                                       int fraction_bits) {
    const auto cut = [fraction_bits](double x) { return std::trunc(std::ldexp(x, fraction_bits)); };
    std::vector<float> all;
    for (std::size_t place = first; place < first + count; ++place) {
        const cell& word = defined(buffer, place);
        settle(buffer, place);
        const double x = value_of(word.bits);
        if (word.slack != 0 && cut(x - word.slack) != cut(x + word.slack)) decided_ = false;
        all.push_back(std::bit_cast<float>(word.bits));
    }
    return all;
}

void device::store_cell(std::uint32_t buffer, std::size_t place, cell value) {
    check_range(buffer, place, 1);
    buffers_[buffer][place] = value;
}

void device::store(std::uint32_t buffer, std::size_t first, const buffer_value& results) {
    const words all = from_bytes<std::uint32_t>(results.data);
    check_range(buffer, first, all.size());
    std::vector<cell>& to = buffers_.at(buffer);
    for (std::size_t i = 0; i < all.size(); ++i) to[first + i] = {all[i], decided_ ? 0 : cell::open};
}

void device::store_floats(std::uint32_t buffer, std::size_t first, const loose_floats& results) {
    for (std::size_t i = 0; i < results.values.size(); ++i)
        store_cell(buffer, first + i, {std::bit_cast<std::uint32_t>(results.values[i]), results.slacks[i]});
}

story_command device::follow(const story_command& pass, const char* before) {
    const std::uint32_t jobs = pass.bindings.at(0).buffer;
    begun_[{pass.pass, jobs}] = pass;
    if (before == nullptr) return {};
    const auto found = begun_.extract({before, jobs});
    if (!found) throw std::runtime_error(std::string("it does not follow ") + before);
    return found.mapped();
}

void device::settle(std::uint32_t buffer, std::size_t place) {
    const auto found = replied_.find(buffer);
    if (found == replied_.end() || !found->second[place]) return;
    const std::uint32_t got = *found->second[place];
    cell& word = buffers_[buffer][place];
    if (is_any(word)) return;
    const bool fits =
        is_loose(word) ? std::abs(value_of(got) - value_of(word.bits)) <= word.slack : got == word.bits;
    if (fits) word = {got, 0};
    if (fits || !fault_.empty()) return;
    const auto show = [&](std::uint32_t bits) {
        return is_loose(word) ? std::to_string(value_of(bits)) : std::to_string(bits);
    };
    fault_ = "CROWD-13: after plan " + std::to_string(plans_) + ", " + place_name(buffer, place) + " holds " +
             show(got) + " where the port's own floats give " + show(word.bits);
}

void device::run(const story_command& command) {
    const std::size_t first = in_words(command.to_offset), count = in_words(command.size);
    if (command.kind == story_kind::dispatch) {
        for (const crowd_binding& each : command.bindings) check_range(each.buffer, 0, 1);
        if (!run_body_pass(*this, command) && !run_map_pass(*this, command) && !run_snow_pass(*this, command))
            throw std::runtime_error("there is no such pass");
    } else if (command.kind != story_kind::barrier) {
        std::vector<cell> values(count, {0, 0});
        for (std::size_t i = 0; i < command.words.size(); ++i) values.at(i).bits = command.words[i];
        if (command.kind == story_kind::copy) {
            const std::size_t from = in_words(command.from_offset);
            check_range(command.from, from, count);
            std::ranges::copy(std::span(cells(command.from)).subspan(from, count), values.begin());
        }
        check_range(command.to, first, count);
        std::ranges::copy(values, std::span(buffers_.at(command.to)).subspan(first).begin());
    }
}

std::vector<cell> device::run(const story_plan& plan, const words* replied) {
    for (const auto& [buffer, size] : plan.made) {
        if (!buffers_.emplace(buffer, in_words(size)).second)
            throw std::runtime_error("buffer " + std::to_string(buffer) + " is made twice");
    }
    replied_.clear();
    std::size_t next = 0;
    for (const story_read& read : plan.reads) {
        check_range(read.buffer, in_words(read.offset), in_words(read.size));
        if (replied == nullptr) continue;
        auto& known = replied_[read.buffer];
        known.resize(cells(read.buffer).size());
        for (std::size_t i = 0; i < read.size / 4; ++i) known[read.offset / 4 + i] = replied->at(next++);
    }
    for (std::size_t n = 0; n < plan.commands.size(); ++n) {
        try {
            run(plan.commands[n]);
        } catch (const std::runtime_error& error) {
            throw std::runtime_error("plan " + std::to_string(plans_) + ", command " + std::to_string(n) +
                                     " " + plan.commands[n].pass + ": " + error.what());
        }
    }
    std::vector<cell> out;
    for (const story_read& read : plan.reads) {
        for (std::size_t place = read.offset / 4; place < (read.offset + read.size) / 4; ++place) {
            out.push_back(cells(read.buffer)[place]);
            settle(read.buffer, place);
        }
    }
    for (const std::uint32_t buffer : plan.freed) {
        check_range(buffer, 0, 1);
        buffers_.erase(buffer);
    }
    ++plans_;
    return out;
}

expectation expect_story(const buffers& in) {
    device memory;
    std::vector<bounded_value> floats;
    words low, high;
    for (const story_plan& plan : read_story(in)) {
        const std::vector<cell> cells = memory.run(plan);
        auto word = cells.begin();
        for (const story_read& read : plan.reads) {
            for (const auto end = word + read.size / 4; word != end; ++word) {
                if (read.floats == 0) {
                    low.push_back(word->slack == 0 ? word->bits : 0);
                    high.push_back(word->slack == 0 ? word->bits : ~0U);
                } else if (word->slack < 0) {
                    throw std::runtime_error("an undefined word is read as a float");
                } else {
                    floats.push_back({value_of(word->bits),
                                      is_any(*word) ? std::numeric_limits<double>::infinity() : word->slack});
                }
            }
        }
    }
    expectation expected;
    expected.bounded("floats", floats);
    return low == high ? expected.exact("words", low) : expected.either("words", low, high);
}

std::string follows_its_own_floats(const buffers& in, const buffers& out) {
    const std::array outputs{out.get<std::uint32_t>("words"), out.get<std::uint32_t>("floats")};
    std::array<std::size_t, 2> used{};
    device memory;
    for (const story_plan& plan : read_story(in)) {
        words replied;
        for (const story_read& read : plan.reads) {
            for (std::size_t i = 0; i < read.size / 4; ++i)
                replied.push_back(outputs.at(read.floats).at(used.at(read.floats)++));
        }
        (void)memory.run(plan, &replied);
        if (!memory.fault().empty()) break;
    }
    return memory.fault();
}

}  // namespace rigcoat::conformance::crowd_oracle
