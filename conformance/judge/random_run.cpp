#include "judge/random_run.hpp"

#include <algorithm>
#include <chrono>

#include "judge/random_cases.hpp"
#include "judge/shrink.hpp"
#include "protocol/revisions.hpp"
#include "system/progress.hpp"

namespace rigcoat::conformance {
namespace {

/// How long shrinking may add to a run, for one failure and for all.
constexpr double most_seconds_a_shrink = 10, most_seconds_shrinking = 60;
/// An id must fit any shell's command line.
constexpr std::size_t longest_id = 6000;

double seconds_now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// One operation's part in a run.
struct random_stream {
    suite_case all;  ///< stands for all its cases, and has no inputs
    std::uint32_t made = 0, passed = 0;
    double seconds = 0;
    bool ended = false;
};

class random_examination {
public:
    random_examination(respondent& port, const random_plan& plan, const judge_options& options,
                       std::ostream& out)
        : plan_(plan), exam_(port, options, out), shaders_only_(port.hello().shaders_only) {
        for (const operation* op : plan.operations) {
            suite_case all{op->name + "/random", std::string(profile_of(op->name)), op, {}};
            if ((shaders_only_ && op->host_only) || exam_.skips(all)) continue;
            if (options.is_known_failure(all.id)) {
                exam_.record(all, {"not asked"});
            } else {
                streams_.push_back({std::move(all)});
            }
        }
    }

    port_result run() {
        progress_meter progress;
        while (random_stream* next = next_stream()) {
            progress.report(next->all.id, plan_.seconds > 0 ? seconds_ / plan_.seconds
                                                            : 1.0 * next->made / plan_.cases_each);
            try_one(*next);
        }
        for (const random_stream& stream : streams_) {
            if (stream.passed != 0)
                exam_.record(stream.all, {.fault = "", .seconds = stream.seconds}, stream.passed);
        }
        for (const profile& group : profiles()) {
            if (std::ranges::any_of(plan_.operations,
                                    [&](const operation* op) { return profile_of(op->name) == group.name; }))
                exam_.print_tally(group.name);
        }
        return exam_.finish();
    }

private:
    /// The one that is furthest behind. However short the time, each gets a case.
    random_stream* next_stream() {
        const bool timed = plan_.seconds > 0;
        random_stream* next = nullptr;
        for (random_stream& stream : streams_) {
            if (stream.ended ||
                (timed ? seconds_ >= plan_.seconds && stream.made != 0 : stream.made == plan_.cases_each))
                continue;
            if (next == nullptr || (timed ? stream.seconds < next->seconds : stream.made < next->made))
                next = &stream;
        }
        return next;
    }

    [[nodiscard]] bool is_asked(const suite_case& one) const { return !shaders_only_ || one.for_shaders(); }

    void try_one(random_stream& stream) {
        if ((stream.ended = exam_.skips(stream.all))) return;
        const double began = seconds_now();
        const std::uint32_t number = stream.made++;
        suite_case one = numbered_case(*stream.all.op, plan_.seed, number);
        const bool asked = is_asked(one);
        attempt made = asked ? exam_.ask(one) : attempt{};
        // An operation's first answer is free, since the port may compile its shaders for it.
        const double taken = stream.passed == 0 && asked ? 0 : seconds_now() - began;
        stream.seconds += taken;
        seconds_ += taken;
        if (made.fault.empty()) {
            stream.passed += asked ? 1 : 0;
            return;
        }
        stream.ended = true;
        if (!made.slipped || (made.slipped->how == slip::kind::restart && stream.passed != 0))
            simplify(one, made, number);
        exam_.record(one, made);
    }

    /// Replaces a failure with the simplest of its kind that can be found in the time.
    void simplify(suite_case& one, attempt& made, std::uint32_t number) {
        const std::string found = one.id;
        const auto cause = [](const attempt& of) { return of.slipped ? of.slipped->cause : ""; };
        const double began = seconds_now();
        const double limit = began + std::min(most_seconds_a_shrink, most_seconds_shrinking - shrinking_);
        const auto still_fails = [&](const suite_case& candidate) {
            if (!is_asked(candidate)) return false;
            attempt again = exam_.ask(candidate);
            if (again.fault.empty() || cause(again) != cause(made)) return false;
            if (candidate.id.size() <= longest_id) {
                one = candidate;
                made = std::move(again);
            }
            return true;
        };
        shrink(*one.op, numbered_choices(*one.op, plan_.seed, number), still_fails,
               [&] { return seconds_now() < limit; });
        shrinking_ += seconds_now() - began;
        if (one.id != found) made.fault += "\nshrunk   from " + found;
    }

    const random_plan& plan_;
    examination exam_;
    bool shaders_only_;
    std::vector<random_stream> streams_;
    double seconds_ = 0, shrinking_ = 0;
};

}  // namespace

std::vector<const operation*> random_operations(const selection& which) {
    std::vector<const operation*> chosen = operations_of(which.profiles);
    std::erase_if(chosen, [&](const operation* op) {
        const auto matches = [&](const std::string& glob) {
            return matches_glob(glob, op->name + "/random");
        };
        return !op->random || (!which.filters.empty() && std::ranges::none_of(which.filters, matches));
    });
    return chosen;
}

port_result judge_at_random(respondent& port, const random_plan& plan, const judge_options& options,
                            std::ostream& out) {
    return random_examination(port, plan, options, out).run();
}

}  // namespace rigcoat::conformance
