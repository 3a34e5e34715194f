#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "../../core/version.hpp"

// Where things lie in the words of a mesh's runs. Spec: WEIGHTS-21, WEIGHTS-22.
namespace rigcoat::inline v1::detail {

using run_words = std::span<const std::uint32_t>;

inline constexpr std::uint32_t run_is_loose = 16, run_start_shift = 5;

/// A mesh's vertices, and its 16-bit values, number less than this.
inline constexpr std::size_t run_limit = std::size_t{1} << 27;

/// An entry of the table, unpacked. Places count 16-bit values from the start of the words.
struct weight_run {
    std::uint32_t first_vertex = 0, vertex_count = 0, first_value = 0, influences = 1;
    bool loose = false;

    [[nodiscard]] constexpr std::size_t joint_at(std::size_t k, std::size_t i) const noexcept {
        return first_value + (loose ? k * vertex_count + i : k);
    }
    [[nodiscard]] constexpr std::size_t weight_at(std::size_t k, std::size_t i) const noexcept {
        return joint_at(influences, 0) + k * vertex_count + i;
    }
    [[nodiscard]] constexpr std::uint64_t end_value() const noexcept {
        const std::uint64_t count = vertex_count;
        return first_value + influences * (loose ? count : 1) + (influences - 1) * count;
    }
};

[[nodiscard]] constexpr std::size_t run_table_words(std::size_t runs) noexcept {
    return 2 * runs + 3;
}

[[nodiscard]] constexpr std::size_t run_count(run_words words) noexcept {
    return words.empty() ? 0 : words[0];
}

/// Of words whose table is long enough.
[[nodiscard]] constexpr std::size_t run_vertex_count(run_words words) noexcept {
    return words.empty() ? 0 : words[1 + 2 * run_count(words)];
}

/// Whether the table is whole. The functions below need that.
[[nodiscard]] constexpr bool has_run_table(run_words words) noexcept {
    if (words.empty()) return true;
    const std::size_t runs = run_count(words);
    return runs < run_limit && run_table_words(runs) <= words.size() && words[1] == 0 &&
           runs <= run_vertex_count(words) && run_vertex_count(words) < run_limit;
}

[[nodiscard]] constexpr weight_run run_at(run_words words, std::size_t r) noexcept {
    const std::uint32_t first = words[1 + 2 * r], shape = words[2 + 2 * r];
    return {first, words[3 + 2 * r] - first, shape >> run_start_shift, (shape & 15U) + 1,
            (shape & run_is_loose) != 0};
}

/// Whether a run has vertices, all in the mesh, and its values are all in the words.
[[nodiscard]] constexpr bool run_fits(run_words words, const weight_run& run) noexcept {
    return run.vertex_count != 0 &&
           std::uint64_t{run.first_vertex} + run.vertex_count <= run_vertex_count(words) &&
           run.end_value() <= 2 * std::uint64_t{words.size()};
}

/// A run that holds one of the mesh's vertices, whether or not the table ascends.
[[nodiscard]] constexpr std::size_t find_run(run_words words, std::size_t vertex) noexcept {
    std::size_t low = 0;
    for (std::size_t high = run_count(words); high - low > 1;) {
        const std::size_t middle = (low + high) / 2;
        const bool reached = words[1 + 2 * middle] <= vertex;
        low = reached ? middle : low;
        high = reached ? high : middle;
    }
    return low;
}

[[nodiscard]] inline std::uint16_t run_value(run_words words, std::size_t at) noexcept {
    std::uint16_t value = 0;
    std::memcpy(&value, std::as_bytes(words).data() + 2 * at, sizeof value);
    return value;
}

/// Whether `count` values from `first` are all below the limit.
[[nodiscard]] inline bool values_below(run_words words, std::size_t first, std::size_t count,
                                       std::size_t limit) noexcept {
    std::uint16_t most = 0;
    std::size_t at = 0;
    const auto take = [&](std::size_t i) {
        const std::uint16_t value = run_value(words, first + i);
        most = value > most ? value : most;
    };
    for (; at + 32 <= count; at += 32) {
        for (std::size_t i = 0; i < 32; ++i) take(at + i);  // a fixed length, so that it is vectorised
    }
    for (; at < count; ++at) take(at);
    return count == 0 || most < limit;
}

}  // namespace rigcoat::inline v1::detail
