#pragma once

#include <cstddef>
#include <cstdint>

#include "detail/masses.hpp"

namespace rigcoat::inline v1 {

/// The ways in which a record can differ from one that an encoder writes. Spec: WEIGHTS-20.
struct weight_faults {
    bool saturated = false;       ///< the three stored weights sum past 65535
    bool out_of_palette = false;  ///< a weighted joint is outside the palette or the skeleton map
    bool duplicate = false;       ///< two weighted slots name one joint
    bool unsorted = false;        ///< the slots are not in the encoder's order
    bool stray_joint = false;     ///< a slot without weight does not repeat slot 0's joint

    friend constexpr bool operator==(const weight_faults&, const weight_faults&) = default;
};

/// Looks at any record. Give the options that it was encoded with, since they settle the order of equal
/// weights.
[[nodiscard]] inline weight_faults find_weight_faults(const packed_weights& record,
                                                      const weight_options& options = {}) noexcept {
    const auto q = integer_weights(record);
    weight_faults faults;
    faults.saturated = q[1] != record.weights[1] || q[2] != record.weights[2];
    faults.out_of_palette = !detail::fits_palette(record, detail::palette_limit(options));
    const auto key = [&](std::size_t slot) {
        return detail::weight_key(options.skeleton, record.joints[slot]);
    };
    for (std::size_t slot = 1; slot < 4; ++slot) {
        if (q[slot] == 0) {
            faults.stray_joint |= record.joints[slot] != record.joints[0];
            continue;
        }
        for (std::size_t k = 0; k < slot; ++k)
            faults.duplicate |= q[k] != 0 && record.joints[k] == record.joints[slot];
        const bool tie = q[slot] == q[slot - 1] && !faults.out_of_palette;
        faults.unsorted |= q[slot] > q[slot - 1] || (tie && key(slot) < key(slot - 1));
    }
    return faults;
}

/// Names the first record with a fault, for checking stored data. Every decoder is safe without it.
inline status validate_weights(strided<const packed_weights> records,
                               const weight_options& options = {}) noexcept {
    for (std::size_t i = 0; i < records.size(); ++i) {
        const weight_faults faults = find_weight_faults(records[i], options);
        if (faults.out_of_palette) return {errc::joint_out_of_range, detail::joint_outside_palette, i};
        if (faults.saturated) return {errc::invalid_data, "the stored weights sum past 65535", i};
        if (faults.duplicate) return {errc::invalid_data, "a joint is weighted twice", i};
        if (faults.unsorted) return {errc::invalid_data, "the slots are not heaviest first", i};
        if (faults.stray_joint)
            return {errc::invalid_data, "an unused slot does not repeat slot 0's joint", i};
    }
    return {};
}

namespace detail {
/// What is wrong with vertex `i` of a checked run, or null.
inline const char* run_vertex_fault(run_words words, const weight_run& run, std::size_t i,
                                    skeleton_map map) noexcept {
    std::uint32_t left = weight_total, last_key = 0;
    for (std::size_t k = 0; k < run.influences; ++k) {
        const std::uint32_t q = k + 1 < run.influences ? run_value(words, run.weight_at(k, i)) : left;
        const std::uint32_t key = weight_key(map, run_value(words, run.joint_at(k, i)));
        if (q > left) return "the stored weights sum past 65535";
        if (q == 0 && (left != 0 || !run.loose || key != last_key))
            return "a slot without weight is not a loose run's padding";
        if (q != 0 && k != 0 && key <= last_key) return "the joints do not ascend by skeleton joint";
        left -= q;
        last_key = key;
    }
    return nullptr;
}

/// Whether the values of well-formed runs follow the table and one another, and end with the words.
inline bool runs_are_packed(run_words words) noexcept {
    if (words.empty()) return true;
    const std::size_t table = run_table_words(run_count(words));
    std::uint64_t end = 2 * std::uint64_t{table};
    for (std::size_t r = 0; r < run_count(words); ++r) {
        const weight_run run = run_at(words, r);
        if (run.first_value != end) return false;
        end = run.end_value();
    }
    return words[table - 1] == end << run_start_shift && words.size() == (end + 1) / 2 &&
           (end % 2 == 0 || words.back() >> 16 == 0);
}
}  // namespace detail

/// Checks a mesh's stored words, and names the first vertex with a fault if there is one to name. Give the
/// options that they were encoded with. Every function on the CPU is safe without it. Spec: WEIGHTS-27.
inline status validate_weight_runs(std::span<const std::uint32_t> words,
                                   const run_options& options = {}) noexcept {
    status found = detail::check_runs(words, detail::run_palette_limit(options));
    if (!found) return found;
    if (!detail::runs_are_packed(words))
        return {errc::invalid_data, "the runs' values do not fill the words in order"};
    detail::for_each_run_vertex(words, [&](std::size_t vertex, const detail::weight_run& run, std::size_t i) {
        const char* fault = detail::run_vertex_fault(words, run, i, options.skeleton);
        if (fault != nullptr && found) found = {errc::invalid_data, fault, vertex};
    });
    return found;
}

}  // namespace rigcoat::inline v1
