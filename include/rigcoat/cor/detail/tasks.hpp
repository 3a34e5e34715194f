#pragma once

#include <cstddef>

#include "../parts.hpp"

namespace rigcoat::inline v1::detail {

/// Runs one stage of a bake, whose progress goes from `from` to `to`. With a listener the tasks go in waves,
/// so that it is called between them and needs no locks.
inline status run_cor_tasks(const cor_bake_options& options, float from, float to, std::size_t count,
                            const cor_task& task) {
    const std::size_t waves = options.progress ? 16 : 1;
    for (std::size_t wave = 0; wave < waves; ++wave) {
        const std::size_t first = count * wave / waves, size = count * (wave + 1) / waves - first;
        if (options.parallel_for && size > 1) {
            options.parallel_for(size, [&](std::size_t i) { task(first + i); });
        } else {
            for (std::size_t i = 0; i < size; ++i) task(first + i);
        }
        const float done =
            to - (to - from) * static_cast<float>(waves - 1 - wave) / static_cast<float>(waves);
        if (options.progress && !options.progress(done)) return {errc::cancelled, "the bake was cancelled"};
    }
    return {};
}

}  // namespace rigcoat::inline v1::detail
