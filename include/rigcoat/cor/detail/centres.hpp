#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "centre_source.hpp"
#include "surface.hpp"
#include "tasks.hpp"

namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// Gives the centres of rotation of a surface, from its pairs' tables. Spec: COR-10 to COR-12.
///
/// A table depends on its pair alone, so it makes no difference to a centre when the table is made or whether
/// it is kept. It is made when first needed, and kept if its size is in proportion to the surface that it
/// stands for. The others are quick to make again, and a batch of weights makes each only once.
class cor_centres final : public cor_centre_source {
public:
    enum class use : std::uint8_t { one_batch, lasting };

    cor_centres(cor_surface surface, use how)
        : surface_(std::move(surface)), kept_(surface_.pairs.size()), lasting_(how == use::lasting) {}

    [[nodiscard]] std::size_t joint_pairs() const noexcept override { return surface_.pairs.size(); }

    [[nodiscard]] std::size_t kept_bytes() const noexcept override {
        std::size_t bytes = 0;
        for (const kept_tables& pair : kept_) {
            for (const cor_pair_table* table : pair.by_reach) bytes += table != nullptr ? table->bytes() : 0;
        }
        return bytes;
    }

    /// Makes the tables that most weights need, except for pairs that may not keep one of the usual 16 KB.
    status prepare(const cor_bake_options& options) const {
        return run_cor_tasks(options, 0, 1, joint_pairs(), [&](std::size_t pair) {
            if (allowance(pair) >= 16384)
                with_table(pair, cor_reach::peak, true, [](const cor_pair_table&) {});
        });
    }

    [[nodiscard]] std::optional<glm::dvec3> of(const cor_weights& weights) const override {
        std::array<term, (max_influences - 1) * max_influences / 2> room{};
        const std::span<term> terms(room.data(), write_terms(room.data(), weights));
        verdict found;
        for (const cor_reach reach : {cor_reach::peak, cor_reach::tail}) {
            if (reach == cor_reach::tail && !found.needs_tail) break;
            for (term& one : terms) {
                with_table(one.pair, reach, true,
                           [&](const cor_pair_table& table) { one.sum = table.integrate(one.a, one.b); });
            }
            found = combine(terms);
        }
        return found.centre;
    }

    /// The same for many weights, pair by pair.
    result<std::vector<std::optional<glm::dvec3>>> of(std::span<const cor_weights> weights,
                                                      const cor_bake_options& options) const override {
        std::vector<std::optional<glm::dvec3>> centres(weights.size());
        std::vector<std::size_t> open(weights.size());
        std::iota(open.begin(), open.end(), std::size_t{0});
        for (const cor_reach reach : {cor_reach::peak, cor_reach::tail}) {
            std::vector<term> terms;
            std::vector<std::size_t> starts{0};
            terms.reserve(6 * open.size());
            for (const std::size_t i : open) {
                write_terms(std::back_inserter(terms), weights[i]);
                starts.push_back(terms.size());
            }
            if (const status ran = integrate_by_pair(terms, reach, options); !ran) return ran;
            std::size_t left = 0;
            for (std::size_t n = 0; n < open.size(); ++n) {
                const verdict found = combine({terms.data() + starts[n], starts[n + 1] - starts[n]});
                centres[open[n]] = found.centre;
                if (found.needs_tail) open[left++] = open[n];
            }
            open.resize(left);
        }
        return centres;
    }

private:
    /// One pair of joints of one weight vector.
    struct term {
        std::uint32_t pair = 0;
        float a = 0, b = 0;
        kernel_sum sum{};
    };

    struct verdict {
        std::optional<glm::dvec3> centre{};
        bool needs_tail = false;  ///< sums that reach only the kernel's peak may have missed COR-10's bound
    };

    /// A pair's tables by reach, each set at most once.
    struct kept_tables {
        std::array<std::atomic<const cor_pair_table*>, 2> by_reach{};

        ~kept_tables() {
            for (const auto& table : by_reach) delete table.load();
        }
    };

    /// The most bytes that a table may keep: a few for each triangle, and an equal share of 32 MB.
    [[nodiscard]] std::size_t allowance(std::size_t pair) const noexcept {
        return 64 * surface_.pairs[pair].patches.size() + (std::size_t{32} << 20) / joint_pairs();
    }

    template <class Visit>
    void with_table(std::size_t pair, cor_reach reach, bool wanted_again, Visit visit) const {
        std::atomic<const cor_pair_table*>& kept = kept_[pair].by_reach[static_cast<std::size_t>(reach)];
        const cor_pair_table* known = kept.load();
        if (known != nullptr) return visit(*known);
        auto made = std::make_unique<const cor_pair_table>(surface_.pairs[pair], surface_.triangles, reach);
        const cor_pair_table& table = *made;
        // If another thread was quicker, its table is the same.
        if (wanted_again && table.bytes() <= allowance(pair) && kept.compare_exchange_strong(known, &table))
            (void)made.release();
        visit(table);
    }

    /// Writes a term for each pair of these joints that shares some surface, and returns their end.
    template <class Output>
    Output write_terms(Output next, const cor_weights& weights) const {
        for (std::size_t k = 1; weights.has_slot(k); ++k) {
            for (std::size_t j = 0; j < k; ++j) {
                const std::uint32_t pair = surface_.pair_numbers.find({weights.joints[j], weights.joints[k]});
                if (pair == no_element) continue;
                *next++ = term{pair, weights.weights[j] * weight_unit, weights.weights[k] * weight_unit};
            }
        }
        return next;
    }

    /// A task takes the terms of one pair, or a run of them if there are many.
    status integrate_by_pair(std::span<term> terms, cor_reach reach, const cor_bake_options& options) const {
        constexpr std::size_t longest_run = 4096;
        std::vector<std::size_t> next(joint_pairs()), run_starts;
        for (const term& one : terms) ++next[one.pair];
        std::size_t total = 0;
        for (std::size_t& count : next) {
            for (std::size_t done = 0; done < count; done += longest_run) run_starts.push_back(total + done);
            total += std::exchange(count, total);
        }
        run_starts.push_back(total);
        std::vector<term*> sorted(terms.size());
        for (term& one : terms) sorted[next[one.pair]++] = &one;

        const bool peak = reach == cor_reach::peak;
        return run_cor_tasks(
            options, peak ? 0 : 0.875F, peak ? 0.875F : 1, run_starts.size() - 1, [&](std::size_t run) {
                const std::size_t first = run_starts[run], end = run_starts[run + 1];
                const bool wanted_again = lasting_ || end - first == longest_run;
                with_table(sorted[first]->pair, reach, wanted_again, [&](const cor_pair_table& table) {
                    for (std::size_t i = first; i < end; ++i) {
                        if (i + 1 < end) simd::prefetch(sorted[i + 1]);
                        sorted[i]->sum = table.integrate(sorted[i]->a, sorted[i]->b);
                    }
                });
            });
    }

    /// It is never inlined, so that equal weights give equal bits under any compiler flags.
    [[nodiscard]] RIGCOAT_DETAIL_FLATTEN verdict combine(std::span<const term> terms) const noexcept {
        const auto mass_of = [&](const term& one) {
            return double{one.a * one.b} * surface_.pairs[one.pair].mass;
        };
        glm::dvec4 sum(0.0);
        double most = 0, squared_error = 0;
        for (const term& one : terms) {
            const auto& [x, y, z, similar] = one.sum.moments;
            sum += mass_of(one) * glm::dvec4(x, y, z, similar);
            squared_error += mass_of(one) * double{one.sum.tail};
            most += mass_of(one);
        }
        if (sum.w <= 0x1p-40 * most) return {};
        const glm::dvec3 centre = glm::dvec3(sum) / sum.w;

        // A kernel that is off by some share moves the centre by at most that share of the similar surface's
        // spread. So it may be off by a part in a thousand, or by more where all of the surface is close by.
        verdict found{.needs_tail = squared_error > 1e-3 * 1e-3 * sum.w};
        if (found.needs_tail && squared_error < 0.03 * 0.03 * sum.w) {
            double squared_shift = 0;
            for (const term& one : terms) {
                const cor_pair& pair = surface_.pairs[one.pair];
                double farthest = 0;
                for (std::size_t i = 0; i < 3; ++i) {
                    const double at = centre[static_cast<glm::length_t>(i)];
                    farthest = (std::max)(
                        {farthest, double{pair.high.lanes[i]} - at, at - double{pair.low.lanes[i]}});
                }
                squared_shift += mass_of(one) * double{one.sum.tail} * farthest * farthest;
            }
            found.needs_tail = squared_shift * surface_.size_m * surface_.size_m > 2e-4 * 2e-4 * sum.w;
        }
        if (sum.w > 0x1p-30 * most) found.centre = surface_.middle + centre * surface_.size_m;
        return found;
    }

    cor_surface surface_;
    mutable std::vector<kept_tables> kept_;  ///< by pair
    bool lasting_;
};

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
