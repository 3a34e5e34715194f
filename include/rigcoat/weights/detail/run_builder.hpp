#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "../../core/detail/number_table.hpp"
#include "../runs.hpp"

// From each vertex's influences to the order of the vertices and the words of their runs.
namespace rigcoat::inline v1::detail {

/// Fewer vertices than this are quicker to skin from a loose run than from one of their own.
inline constexpr std::uint32_t least_shared_run = 6;

class run_builder {
public:
    run_builder(std::size_t vertices, std::size_t per_vertex) : per_vertex_(per_vertex), table_(vertices, 2) {
        set_of_.reserve(vertices);
        weights_.reserve(vertices * per_vertex);
    }

    /// Takes the next vertex, whose joints ascend by key.
    void add(const vertex_weights& vertex) {
        const auto joints = std::span(vertex.joints).first(vertex.count);
        std::uint64_t hash = 0;
        for (const std::uint16_t joint : joints) hash = ((hash ^ hash >> 32) + joint + 1) * hash_factor;
        std::uint32_t& number = table_.slot(hash, [&](std::uint32_t other) {
            const auto known = joints_of(other);
            return std::equal(joints.begin(), joints.end(), known.begin(), known.end());
        });
        if (number == no_element) {
            number = static_cast<std::uint32_t>(sets_.size());
            sets_.push_back(
                {.first_joint = static_cast<std::uint32_t>(joints_.size()), .influences = vertex.count});
            joints_.insert(joints_.end(), joints.begin(), joints.end());
        }
        ++sets_[number].vertices;
        set_of_.push_back(number);
        weights_.insert(weights_.end(), vertex.weights.data(), vertex.weights.data() + per_vertex_);
    }

    /// Orders the vertices, and gives each one's new place. Spec: WEIGHTS-25.
    std::vector<std::uint32_t> sort() {
        // The shared runs of each count of influences, as their sets first appear; then the loose ones.
        std::vector<std::uint32_t> run_of_set(sets_.size());
        for (const bool loose : {false, true}) {
            for (std::uint32_t n = 1; n <= per_vertex_; ++n) {
                const std::size_t before = runs_.size();
                for (std::size_t s = 0; s < sets_.size(); ++s) {
                    if (sets_[s].influences != n || (sets_[s].vertices < least_shared_run) != loose) continue;
                    if (!loose || runs_.size() == before) open_run(n, loose);
                    runs_.back().vertex_count += sets_[s].vertices;
                    run_of_set[s] = static_cast<std::uint32_t>(runs_.size() - 1);
                }
            }
        }
        std::vector<std::uint32_t> placed(runs_.size()), remap;
        remap.reserve(set_of_.size());
        for (const std::uint32_t set : set_of_)
            remap.push_back(runs_[run_of_set[set]].first_vertex + placed[run_of_set[set]]++);
        return remap;
    }

    /// Leaves the vertices where they are. Spec: WEIGHTS-25.
    std::vector<std::uint32_t> keep_order() {
        for (std::size_t first = 0, end = 0; first < set_of_.size(); first = end) {
            while (end < set_of_.size() && set_of_[end] == set_of_[first]) ++end;
            const std::uint32_t n = sets_[set_of_[first]].influences;
            const bool loose = end - first < least_shared_run;
            if (!loose || runs_.empty() || !runs_.back().loose) open_run(n, loose);
            runs_.back().influences = (std::max)(runs_.back().influences, n);
            runs_.back().vertex_count += static_cast<std::uint32_t>(end - first);
        }
        std::vector<std::uint32_t> remap(set_of_.size());
        std::iota(remap.begin(), remap.end(), 0U);
        return remap;
    }

    /// The words, for the order that one of the two above gave. Spec: WEIGHTS-21.
    result<std::vector<std::uint32_t>> words(std::span<const std::uint32_t> remap) {
        std::uint64_t end = 2 * std::uint64_t{run_table_words(runs_.size())};
        std::vector<std::uint32_t> out{static_cast<std::uint32_t>(runs_.size())};
        for (weight_run& run : runs_) {
            run.first_value = static_cast<std::uint32_t>(end);
            end = run.end_value();
            if (end >= run_limit) return too_large;
            out.push_back(run.first_vertex);
            out.push_back(run.first_value << run_start_shift | (run.loose ? run_is_loose : 0) |
                          (run.influences - 1));
        }
        out.push_back(static_cast<std::uint32_t>(remap.size()));
        out.push_back(static_cast<std::uint32_t>(end) << run_start_shift);
        out.resize(static_cast<std::size_t>(end + 1) / 2);

        std::vector<std::uint32_t> source(remap.size());
        for (std::uint32_t vertex = 0; vertex < remap.size(); ++vertex) source[remap[vertex]] = vertex;
        const auto put = [&](std::size_t at, std::uint32_t value) { out[at / 2] |= value << (at % 2 * 16); };
        for (const weight_run& run : runs_) {
            for (std::size_t i = 0; i < run.vertex_count; ++i) {
                const std::size_t vertex = source[run.first_vertex + i];
                const auto joints = joints_of(set_of_[vertex]);
                for (std::size_t k = 0; k < run.influences; ++k) {
                    put(run.joint_at(k, i), k < joints.size() ? joints[k] : joints.back());
                    if (k + 1 < run.influences) put(run.weight_at(k, i), weights_[vertex * per_vertex_ + k]);
                }
            }
        }
        return out;
    }

    static constexpr status too_large{errc::out_of_range,
                                      "a mesh's runs hold under 2^27 vertices and 256 MiB"};

private:
    struct joint_set {
        std::uint32_t first_joint = 0, influences = 0, vertices = 0;
    };

    [[nodiscard]] std::span<const std::uint16_t> joints_of(std::size_t set) const noexcept {
        return std::span(joints_).subspan(sets_[set].first_joint, sets_[set].influences);
    }

    void open_run(std::uint32_t influences, bool loose) {
        const std::uint32_t first = runs_.empty() ? 0 : runs_.back().first_vertex + runs_.back().vertex_count;
        runs_.push_back({.first_vertex = first, .influences = influences, .loose = loose});
    }

    std::size_t per_vertex_;
    number_table<> table_;
    std::vector<joint_set> sets_;  ///< as they first appear
    std::vector<std::uint16_t> joints_, weights_;
    std::vector<std::uint32_t> set_of_;
    std::vector<weight_run> runs_;
};

}  // namespace rigcoat::inline v1::detail
