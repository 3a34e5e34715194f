#include "judge/shrink.hpp"

#include <algorithm>
#include <bit>

#include "judge/random_cases.hpp"

namespace rigcoat::conformance {
namespace {

using choice_record = std::vector<std::uint32_t>;

/// Fewer choices, or as many and the first that differs lower.
bool is_simpler(const choice_record& a, const choice_record& b) {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
}

struct shrinker {
    const operation& op;
    choices best;
    const std::function<bool(const suite_case&)>& still_fails;
    const std::function<bool()>& may_go_on;
    buffers best_inputs = op.random(best);

    bool try_record(choice_record record) {
        if (!may_go_on()) return false;
        choices draw(std::move(record));
        const suite_case candidate = chosen_case(op, draw);
        if (!is_simpler(draw.record(), best.record())) return false;
        if (candidate.source.inputs != best_inputs && !still_fails(candidate)) return false;
        best = std::move(draw);
        best_inputs = candidate.source.inputs;
        return true;
    }

    /// Replaces some choices with so many copies of a value.
    bool try_replacing(std::size_t begin, std::size_t end, std::size_t copies, std::uint32_t value) {
        choice_record record = best.record();
        const auto at = [&](std::size_t i) { return record.begin() + static_cast<std::ptrdiff_t>(i); };
        record.insert(record.erase(at(begin), at(end)), copies, value);
        return try_record(std::move(record));
    }

    /// The ends of the turns that follow one another from a place in the record.
    [[nodiscard]] std::vector<std::size_t> turn_ends_from(std::size_t begin) const {
        std::vector<std::size_t> ends;
        for (const choices::stretch& turn : best.turns()) {
            if (turn.begin == (ends.empty() ? begin : ends.back())) ends.push_back(turn.end);
        }
        return ends;
    }

    /// From each turn, cuts it and as many of the next as it can.
    void cut_turns() {
        for (std::size_t begin = 0; begin < best.record().size() && may_go_on(); ++begin) {
            if (best.record()[begin] > 1) continue;
            std::vector<std::size_t> ends = turn_ends_from(begin);
            for (std::size_t count = ends.size(); count != 0;) {
                if (try_replacing(begin, ends[count - 1], 0, 0)) {
                    ends = turn_ends_from(begin);
                    count = std::min(count, ends.size());
                } else {
                    count /= 2;
                }
            }
        }
    }

    /// Zeroes a stretch, or else each half of it.
    void clear(std::size_t begin, std::size_t end) {
        const choice_record& record = best.record();
        end = std::min(end, record.size());
        while (begin < end && record[begin] == 0) ++begin;
        if (begin >= end || !may_go_on() || try_replacing(begin, end, end - begin, 0) || end - begin == 1)
            return;
        clear(begin, (begin + end) / 2);
        clear((begin + end) / 2, end);
    }

    /// Makes each choice small, or else round.
    void lower_each() {
        for (std::size_t i = 0; i < best.record().size() && may_go_on(); ++i) {
            const std::uint32_t value = best.record()[i], top = std::bit_floor(value);
            std::uint32_t tried = 0;
            for (const std::uint32_t lower : {1U, top / 2, top, value & ~(top / 8 - 1), value - 1}) {
                if (lower <= tried || lower >= value || (lower == value - 1 && value > 64)) continue;
                if (try_replacing(i, i + 1, 1, tried = lower)) break;
            }
        }
    }
};

}  // namespace

void shrink(const operation& op, choices failing, const std::function<bool(const suite_case&)>& still_fails,
            const std::function<bool()>& may_go_on) {
    shrinker search{op, std::move(failing), still_fails, may_go_on};
    for (choice_record before; before != search.best.record() && may_go_on();) {
        before = search.best.record();
        search.cut_turns();
        search.clear(0, before.size());
        search.cut_turns();
        search.lower_each();
    }
}

}  // namespace rigcoat::conformance
