#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "detail/masses.hpp"

namespace rigcoat::inline v1 {

/// Blends one to four records of one mesh into a valid one, for a vertex that a decimator or a cut makes. The
/// shares are normalised and mended like float weights; if none is above zero, the first record is taken.
/// Fails if the sizes are not allowed or a weighted joint is outside the palette. Spec: WEIGHTS-19.
inline result<packed_weights> blend_weights(std::span<const packed_weights> records,
                                            std::span<const float> shares,
                                            const weight_options& options = {}) noexcept {
    if (records.size() != shares.size() || records.empty() || records.size() > 4) {
        return detail::sizes_differ("a blend takes one to four records, and a share for each", records.size(),
                                    shares.size());
    }
    if (const status fits = detail::check_palette(records, detail::palette_limit(options)); !fits)
        return fits;

    // The shares become a record of their own, so that the products below sum to 65535^2 and fit 32 bits.
    std::array<detail::influence, max_influences> masses{};
    for (std::uint32_t n = 0; n < shares.size(); ++n) masses[n] = {n, detail::bits_of(shares[n])};
    const auto share_masses = std::span(masses).first(shares.size());
    std::uint32_t repairs = detail::float_masses(share_masses);
    const packed_weights mix = detail::quantise(share_masses, {}, repairs);

    const auto parts = integer_weights(mix);
    for (std::size_t n = 0; n < 4; ++n) {
        const packed_weights& record = records[mix.joints[n]];
        const auto q = integer_weights(record);
        for (std::size_t slot = 0; slot < 4; ++slot)
            masses[4 * n + slot] = {record.joints[slot], parts[n] * q[slot]};
    }
    return detail::quantise(masses, options.skeleton, repairs);
}

}  // namespace rigcoat::inline v1
