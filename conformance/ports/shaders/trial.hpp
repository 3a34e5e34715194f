#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <rigcoat/shelter/map.hpp>

#include "gpu/compute.hpp"
#include "protocol/port.hpp"
#include "system/generator.hpp"

// Runs a request as a crowd would: as one job among decoys, in shared buffers that are poison wherever no job
// lies. Job 0 is always the request's. A broken rule throws, with its id at the start of the message.
namespace rigcoat::conformance::trials {

using compute::buffer, compute::device;
using u32 = std::uint32_t;
using words = std::vector<u32>;

/// As a float it is a NaN, and as an index it is huge.
inline constexpr u32 poison = 0x7FDEADBE;

/// Where each job's elements lie in some buffers that are indexed alike.
struct layout {
    words first, count;
    u32 end = 0;
    /// The elements before this one are no job's, and are neither uploaded nor read back.
    u32 unwatched = 0;
};

/// A pass as it will be dispatched, which a trial may change within what the pass promises.
struct dispatch {
    std::string name;
    std::vector<compute::binding> bindings;
    words constants;
    compute::extent workgroups;
};

/// The three ways in which a request is run.
enum class way : std::uint8_t {
    /// The workgroups and stand-ins that `passes.hpp` gives, with the request's job in the middle.
    described,
    /// Too few workgroups, their invocations in the opposite order, and the request's job last.
    starved,
    /// Too many workgroups, 16-bit indices, some offsets past 2^16, and the request's job first.
    lavish
};

class trial {
public:
    trial(device& on, const buffers& request, const char* rule, way how);
    ~trial();
    trial(const trial&) = delete;
    trial& operator=(const trial&) = delete;

    device& gpu;
    /// Numbers that depend on the request alone, and so are the same in each of its trials.
    generator same;

    [[nodiscard]] bool is(way how) const { return how_ == how; }
    template <class T>
    [[nodiscard]] T by_way(T described, T starved, T lavish) const {
        return is(way::described) ? described : is(way::starved) ? starved : lavish;
    }

    /// Gives each job a place, at an offset that is not 0 and that no other buffer of the trial has. But 0 is
    /// a place like any other, so for one request in four the starved way has job 0 there.
    layout place(const std::vector<std::size_t>& counts, u32 multiple = 1);
    /// The same for what a large crowd has millions of. For one request in so many `times`, the lavish way
    /// starts it past element 2^20.
    layout place_far(u32 times, const std::vector<std::size_t>& counts, u32 multiple = 1);
    /// True for one request in so many `times`, for what is too slow to do with each.
    [[nodiscard]] bool one_request_in(u32 times) const { return rarity_ <= ~0U / times; }
    /// How many empty jobs to list before the others, as a large crowd would have real ones. There are none
    /// but in the starved way, for one request in so many `times`.
    [[nodiscard]] u32 empty_jobs(u32 times) const {
        return is(way::starved) && one_request_in(times) ? 4100 : 0;
    }
    /// The order in which to list so many jobs.
    [[nodiscard]] std::vector<std::size_t> order(std::size_t jobs) const;
    template <class Job>
    [[nodiscard]] std::vector<Job> listed(const std::vector<Job>& jobs) const {
        std::vector<Job> all;
        for (const std::size_t job : order(jobs.size())) all.push_back(jobs[job]);
        return all;
    }

    /// The workgroups along an axis over which a pass loops, and along one where it ignores spare ones.
    [[nodiscard]] u32 any_count(u32 described) const;
    [[nodiscard]] u32 at_least(u32 described) const { return is(way::lavish) ? described + 1 : described; }

    [[nodiscard]] dispatch describe(const pass_dispatch<buffer>& pass) const;
    /// The same, for a pass that loops along x.
    [[nodiscard]] dispatch looping(const pass_dispatch<buffer>& pass) const;
    /// Dispatches with a barrier between any two. Bindings that are not used get poison, which must stay.
    void run(std::vector<dispatch> passes);
    /// Runs one of the suite's own kernels over `count` elements, and answers with the outputs that follow
    /// its inputs. Each is named, with its bytes for one element.
    buffers kernel(const std::string& name, std::vector<buffer> inputs, const buffer_value& constants,
                   std::size_t count, const std::vector<std::pair<std::string, std::size_t>>& outputs);

    /// Gives one result of a job. Every trial that gives it must agree, and job 0's is part of the reply.
    void answer(const std::string& name, buffer_value value, std::size_t job = 0);
    /// The same for each job in turn.
    void answer_each(const std::string& name, const std::vector<bytes>& jobs);

    /// Throws "RULE: what, when ...", which says how the trial was run.
    void require(bool holds, const std::string& what) const;

private:
    friend buffers in_ways(const std::vector<way>&, device&, const buffers&, const char*,
                           const std::function<void(trial&)>&, const std::vector<std::string>&);
    const char* rule_;
    way how_;
    generator own_;
    u32 rarity_;
    u32 placed_ = 0;
    std::vector<std::pair<std::string, bytes>> answers_;
};

/// Runs a request in each of these ways, and gives the results that they agree on. The `bounded` outputs are
/// floats on which right shaders may differ. Each of those is the greatest or the least of its values, for
/// the judge to hold against the bound.
buffers in_ways(const std::vector<way>& ways, device& gpu, const buffers& request, const char* rule,
                const std::function<void(trial&)>& run, const std::vector<std::string>& bounded = {});

inline const std::vector<way> every_way{way::described, way::starved, way::lavish};

inline buffers in_every_way(device& gpu, const buffers& request, const char* rule,
                            const std::function<void(trial&)>& run,
                            const std::vector<std::string>& bounded = {}) {
    return in_ways(every_way, gpu, request, rule, run, bounded);
}

/// One of the ways, which the request chooses.
way way_of(const buffers& request);

/// A trial in that way, for a kernel that only wraps a function.
trial in_one_way(device& gpu, const buffers& request, const char* rule);

/// A buffer that holds each job's contents at its place, and poison everywhere else. The poison differs a
/// little with the buffer's name, so that a stray copy from one buffer to another shows.
class shared_buffer {
public:
    /// A job with too few bytes, or none, keeps poison in the rest of its place.
    shared_buffer(const trial& owner, std::string name, layout places, std::size_t element_bytes,
                  const std::vector<buffer_value>& contents = {}, u32 filler = poison);

    operator const buffer&() const { return memory_; }

    /// What some jobs now hold. Nothing else may have changed.
    [[nodiscard]] std::vector<bytes> read(const std::vector<std::size_t>& jobs) const;
    /// The same for the first so many jobs, and for all.
    [[nodiscard]] std::vector<bytes> read(std::size_t jobs) const;
    [[nodiscard]] std::vector<bytes> read() const { return read(places_.first.size()); }
    void require_untouched() const { static_cast<void>(read(0)); }
    /// For working memory.
    void require_kept_within_jobs() const { static_cast<void>(read()); }

private:
    const trial& owner_;
    std::string name_;
    layout places_;
    std::size_t element_bytes_;
    bytes before_;
    buffer memory_;
    /// A copy of the part after the unwatched elements, if there are any.
    buffer watched_;
};

/// Jobs that lie one after another from element 0, as in a list that a pass indexes by its job's number.
layout packed(std::size_t jobs, std::size_t count_each = 1);

/// The 64 small maps that fill the unwatched texels, if there are any. Listed first, they give the other jobs
/// numbers that no scheduler's slot has.
std::vector<shelter_map> unwatched_maps(const layout& texels);

/// The same floats with the other sign, for a decoy.
bytes negated(bytes floats);

/// How many elements of this size an input has.
inline u32 count_of(const buffers& in, const std::string& name, std::size_t element_bytes) {
    return static_cast<u32>(in.raw(name).size() / element_bytes);
}

/// Binds each answer to a device.
inline handlers on_device(device& gpu,
                          const std::map<std::string, reply (*)(device&, const buffers&)>& answers) {
    handlers all;
    for (const auto& [name, answer] : answers) all[name] = std::bind_front(answer, std::ref(gpu));
    return all;
}

}  // namespace rigcoat::conformance::trials
