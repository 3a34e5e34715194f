#include "ports/shaders/trial.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace rigcoat::conformance::trials {
namespace {

constexpr std::string_view decoy_prefix = "decoy ";

/// From the ends of each input, so that a case is run alike wherever it comes in the suite.
u32 seed_of(const buffers& request) {
    u32 seed = 0;
    for (const auto& [name, data] : request) {
        seed = seed * 31 + static_cast<u32>(data.size());
        for (std::size_t k = 0; k < std::min<std::size_t>(data.size(), 256); ++k)
            seed = (seed ^ data[k]) * 16777619U + data[data.size() - 1 - k];
    }
    return seed;
}

/// Where runs differ, each component of a vector takes the greatest value or the least, by its bit of
/// `sides`. Those vary with the request, so an error cannot hide on one side. A NaN always wins.
void keep_extremes(bytes& kept, const bytes& other, u32 sides) {
    if (kept == other) return;
    words all = from_bytes<u32>(kept);
    const words others = from_bytes<u32>(other);
    const auto is_nan = [](u32 bits) { return (bits & 0x7FFFFFFFU) > 0x7F800000U; };
    const auto rank = [](u32 bits) { return bits >> 31 != 0 ? ~bits : bits | 0x80000000U; };
    for (std::size_t k = 0; k < all.size(); ++k) {
        const bool further = (rank(others[k]) > rank(all[k])) == ((sides >> k % 3 & 1) != 0);
        if (is_nan(others[k]) || (further && !is_nan(all[k]))) all[k] = others[k];
    }
    kept = to_bytes(all);
}

}  // namespace

trial::trial(device& on, const buffers& request, const char* rule, way how)
    : gpu(on),
      same(seed_of(request)),
      rule_(rule),
      how_(how),
      own_(same.next() + static_cast<u32>(how)),
      rarity_(generator(seed_of(request) + 2).next()) {
    gpu.reverse_invocations(is(way::starved));
}

trial::~trial() {
    gpu.reverse_invocations(false);
}

layout trial::place(const std::vector<std::size_t>& counts, u32 multiple) {
    layout places{words(counts.size()), words(counts.size())};
    places.end = 37 * placed_++ + (is(way::lavish) && own_.below(3) == 0 ? 65536 : 0);
    // The order in memory is the opposite of that in the list.
    const std::vector<std::size_t> jobs = order(counts.size());
    for (auto job = jobs.rbegin(); job != jobs.rend(); ++job) {
        u32 first = places.end + 1 + own_.below(16);
        // Records and 16-bit indices share words, so the request starts at both parities.
        if (*job == 0 && first % 2 != by_way(1U, 0U, first % 2)) ++first;
        if (*job == 0 && is(way::starved) && one_request_in(4)) first = 0;
        places.first[*job] = (first + multiple - 1) / multiple * multiple;
        places.count[*job] = static_cast<u32>(counts[*job]);
        places.end = places.first[*job] + places.count[*job];
    }
    places.end += 8;
    return places;
}

layout trial::place_far(u32 times, const std::vector<std::size_t>& counts, u32 multiple) {
    layout places = place(counts, multiple);
    places.unwatched = is(way::lavish) && one_request_in(times) ? 1U << 20 : 0;
    for (u32& first : places.first) first += places.unwatched;
    places.end += places.unwatched;
    return places;
}

std::vector<std::size_t> trial::order(std::size_t jobs) const {
    std::vector<std::size_t> all(jobs);
    std::iota(all.begin(), all.end(), 0);
    if (jobs != 0)
        std::rotate(all.begin(), all.begin() + by_way<std::ptrdiff_t>((std::ssize(all) + 1) / 2, 1, 0),
                    all.end());
    return all;
}

u32 trial::any_count(u32 described) const {
    // Only a lone workgroup shows a stride that is a little too long. Software devices limit its turns.
    const bool lone = described <= 8 && generator(own_).below(2) == 0;
    return by_way(described, lone ? std::min(described, 1U) : (described + 2) / 3,
                  described + described / 2 + 2);
}

dispatch trial::describe(const pass_dispatch<buffer>& pass) const {
    const compute::extent size = gpu.workgroup_of(pass.name());
    const auto [x, y, z] = pass.workgroups({size.x, size.y, size.z});
    words constants(pass.constants().size() / 4);
    std::memcpy(constants.data(), pass.constants().data(), 4 * constants.size());
    return {pass.name(), {pass.bindings().begin(), pass.bindings().end()}, constants, {x, y, z}};
}

dispatch trial::looping(const pass_dispatch<buffer>& pass) const {
    dispatch made = describe(pass);
    made.workgroups.x = any_count(made.workgroups.x);
    return made;
}

void trial::run(std::vector<dispatch> passes) {
    std::vector<shared_buffer> unused;
    for (dispatch& pass : passes) {
        // Large enough for a stray write to land in it, and not be dropped as out of range.
        std::size_t size = 0;
        for (const compute::binding& each : pass.bindings)
            size = std::max(size, each.written ? each.buffer.size : 0);
        // That is not worth its time where the jobs lie far off.
        size = std::min(size, std::size_t{1} << 22);
        for (std::size_t slot = 0; slot < pass.bindings.size() && !is(way::described); ++slot) {
            if (pass.bindings[slot].used) continue;
            const std::string name =
                "binding " + std::to_string(slot) + " of " + pass.name + ", which is not in use,";
            pass.bindings[slot].buffer = unused.emplace_back(*this, name, packed(1, size / 3 + 1), 4);
        }
    }
    gpu.submit([&](compute::commands& list) {
        for (const dispatch& pass : passes) {
            if (&pass != passes.data()) list.barrier();
            list.dispatch_bindings(pass.name, pass.bindings, std::as_bytes(std::span(pass.constants)),
                                   pass.workgroups);
        }
    });
    for (const shared_buffer& each : unused) each.require_untouched();
}

buffers trial::kernel(const std::string& name, std::vector<buffer> inputs, const buffer_value& constants,
                      std::size_t count, const std::vector<std::pair<std::string, std::size_t>>& outputs) {
    std::vector<shared_buffer> written;
    for (const auto& [output, element_bytes] : outputs)
        inputs.push_back(written.emplace_back(*this, output, packed(1, count), element_bytes));
    const u32 size = gpu.workgroup_of(name).x,
              workgroups = any_count((static_cast<u32>(count) + size - 1) / size);
    gpu.submit([&](compute::commands& list) { list.dispatch_groups(name, inputs, constants, {workgroups}); });
    buffers results;
    for (std::size_t k = 0; k < outputs.size(); ++k) results.set(outputs[k].first, written[k].read()[0]);
    return results;
}

void trial::answer(const std::string& name, buffer_value value, std::size_t job) {
    answers_.emplace_back(job == 0 ? name : std::string(decoy_prefix) + std::to_string(job) + "'s " + name,
                          std::move(value.data));
}

void trial::answer_each(const std::string& name, const std::vector<bytes>& jobs) {
    for (std::size_t job = 0; job < jobs.size(); ++job) answer(name, jobs[job], job);
}

void trial::require(bool holds, const std::string& what) const {
    if (holds) return;
    throw std::runtime_error(
        std::string(rule_) + ": " + what + ", with " +
        by_way(
            "the workgroups that passes.hpp gives and the case among other jobs",
            "few workgroups, their invocations in the opposite order and the case as the last job",
            "spare workgroups, 16-bit indices where they fit, large offsets and the case as the first job"));
}

buffers in_ways(const std::vector<way>& ways, device& gpu, const buffers& request, const char* rule,
                const std::function<void(trial&)>& run, const std::vector<std::string>& bounded) {
    std::map<std::string, bytes> agreed;
    for (const way how : ways) {
        trial one(gpu, request, rule, how);
        run(one);
        for (const auto& [name, data] : one.answers_) {
            bytes& kept = agreed.try_emplace(name, data).first->second;
            if (kept.size() == data.size() && std::ranges::count(bounded, name) != 0) {
                keep_extremes(kept, data, generator(seed_of(request) + 3).below(8));
            } else if (kept != data) {
                const auto byte = std::ranges::mismatch(kept, data).in1 - kept.begin();
                one.require(false, "results must not depend on offsets, workgroups or other jobs, but " +
                                       name + " differs from the first run's at byte " +
                                       std::to_string(byte));
            }
        }
    }
    buffers results;
    for (const auto& [name, data] : agreed) {
        if (!name.starts_with(decoy_prefix)) results.set(name, data);
    }
    return results;
}

way way_of(const buffers& request) {
    return static_cast<way>(generator(seed_of(request) + 1).below(3));
}

trial in_one_way(device& gpu, const buffers& request, const char* rule) {
    return {gpu, request, rule, way_of(request)};
}

shared_buffer::shared_buffer(const trial& owner, std::string name, layout places, std::size_t element_bytes,
                             const std::vector<buffer_value>& contents, u32 filler)
    : owner_(owner),
      name_(std::move(name)),
      places_(std::move(places)),
      element_bytes_(element_bytes),
      before_(((places_.end - places_.unwatched) * element_bytes + 31) / 16 * 16) {
    if (filler == poison) filler += 1 + std::accumulate(name_.begin(), name_.end(), 0U) % 251;
    std::memcpy(before_.data(), &filler, 4);
    for (std::size_t done = 4; done < before_.size(); done *= 2)
        std::memcpy(&before_[done], before_.data(), std::min(done, before_.size() - done));
    for (std::size_t job = 0; job < contents.size(); ++job) {
        const bytes& data = contents[job].data;
        if (data.size() > places_.count.at(job) * element_bytes)
            throw std::runtime_error(name_ + " is too long");
        std::ranges::copy(data, &before_[(places_.first[job] - places_.unwatched) * element_bytes]);
    }
    memory_ = owner.gpu.upload(before_);
    if (places_.unwatched == 0) return;
    const std::size_t skipped = places_.unwatched * element_bytes;
    watched_ = std::exchange(memory_, owner.gpu.create_buffer(skipped + before_.size()));
    owner.gpu.submit([&](compute::commands& list) { list.copy(memory_, watched_, before_.size(), skipped); });
}

std::vector<bytes> shared_buffer::read(std::size_t jobs) const {
    std::vector<std::size_t> first(jobs);
    std::iota(first.begin(), first.end(), 0);
    return read(first);
}

std::vector<bytes> shared_buffer::read(const std::vector<std::size_t>& jobs) const {
    const std::size_t skipped = places_.unwatched * element_bytes_;
    if (skipped != 0)
        owner_.gpu.submit(
            [&](compute::commands& list) { list.copy(watched_, memory_, before_.size(), 0, skipped); });
    bytes now = owner_.gpu.download(skipped != 0 ? watched_ : memory_, before_.size());
    std::vector<bytes> parts;
    for (const std::size_t job : jobs) {
        const std::size_t first = places_.first[job] * element_bytes_ - skipped,
                          size = places_.count[job] * element_bytes_;
        parts.emplace_back(&now[first], &now[first + size]);
        std::copy_n(&before_[first], size, &now[first]);
    }
    if (now == before_) return parts;
    const auto byte = static_cast<std::size_t>(std::ranges::mismatch(now, before_).in1 - now.begin());
    owner_.require(false, "a write to " + name_ + " lies outside every job that may make it, at element " +
                              std::to_string((skipped + byte) / element_bytes_));
    return parts;
}

layout packed(std::size_t jobs, std::size_t count_each) {
    layout places{{}, words(jobs, static_cast<u32>(count_each)), static_cast<u32>(jobs * count_each) + 2};
    for (std::size_t job = 0; job < jobs; ++job) places.first.push_back(static_cast<u32>(job * count_each));
    return places;
}

std::vector<shelter_map> unwatched_maps(const layout& texels) {
    std::vector<shelter_map> maps;
    for (u32 first = 0; first < texels.unwatched; first += 16384) maps.push_back({first, {128, 0}});
    return maps;
}

bytes negated(bytes floats) {
    for (std::size_t k = 3; k < floats.size(); k += 4) floats[k] ^= 0x80;
    return floats;
}

}  // namespace rigcoat::conformance::trials
