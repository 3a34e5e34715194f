#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <glm/vec4.hpp>

#include "detail/viewer.hpp"

// The three forms in which Second Life and its viewers hold weights.
namespace rigcoat::inline v1 {

/// Packs the `Weights` stream of a mesh asset, which must hold exactly `out.size()` vertices. Prefer it to
/// the floats, which have already lost bits. Spec: WEIGHTS-11. Fails, writing nothing, if the stream ends
/// early or goes on, or a joint is outside the palette.
inline result<weight_repairs> encode_second_life_stream(strided<packed_weights> out,
                                                        std::span<const std::uint8_t> stream,
                                                        const weight_options& options = {}) noexcept {
    std::array<detail::influence, 4> entries{};
    auto rest = stream;
    for (std::size_t vertex = 0; vertex < out.size(); ++vertex) {
        if (!detail::read_asset_vertex(rest, entries)) {
            return status{errc::truncated, "the weight stream ends before this vertex does", vertex};
        }
    }
    if (!rest.empty())
        return status{errc::size_mismatch, "the weight stream holds more vertices", out.size()};
    return detail::encode_all(out, 4, 255, options, [&](detail::influence* masses, std::size_t vertex) {
        if (vertex == 0) rest = stream;
        detail::read_asset_vertex(rest, entries);
        std::copy(entries.begin(), entries.end(), masses);
        return 0U;
    });
}

/// Packs the viewer's four floats a vertex, each a joint plus its weight. As in the viewer, joints are
/// clamped to the palette, and to 110. Any bit pattern is safe. Fails, writing nothing, if the sizes differ.
/// Spec: WEIGHTS-12.
inline result<weight_repairs> encode_second_life_floats(strided<packed_weights> out,
                                                        strided<const glm::vec4> in,
                                                        const weight_options& options = {}) noexcept {
    if (in.size() != out.size())
        return detail::sizes_differ(detail::weights_and_output_differ, in.size(), out.size());
    const auto last = static_cast<std::uint32_t>(
        (std::min)(detail::palette_limit(options), detail::second_life_max_joints) - 1);
    return detail::encode_all(out, 4, std::size_t{last} + 1, options,
                              [&](detail::influence* masses, std::size_t vertex) {
                                  const glm::vec4 values = in[vertex];
                                  for (glm::length_t n = 0; n < 4; ++n) {
                                      masses[n] = {0, detail::bits_of(values[n])};
                                      if (detail::weight_exponent(masses[n].mass) == 0) continue;
                                      const auto [joint, weight] = detail::split_float(values[n]);
                                      masses[n] = {(std::min)(joint, last), detail::bits_of(weight)};
                                  }
                                  return detail::float_masses({masses, 4});
                              });
}

/// Writes records as the viewer's floats. The fractions are q / 65536: exact, never 1, and the same weights
/// once the viewer has divided by their sum. Spec: WEIGHTS-12. Fails, writing nothing, if the sizes differ or
/// a weighted joint is 110 or more.
inline status write_second_life_floats(strided<glm::vec4> out, strided<const packed_weights> in) noexcept {
    if (in.size() != out.size())
        return detail::sizes_differ(detail::weights_and_output_differ, in.size(), out.size());
    if (const status fits = detail::check_palette(in, detail::second_life_max_joints); !fits) return fits;
    for (std::size_t vertex = 0; vertex < in.size(); ++vertex) {
        const packed_weights record = in[vertex];
        const auto q = integer_weights(record);
        const auto slot = [&](std::size_t n) {
            return q[n] == 0 ? 0.0F : static_cast<float>(record.joints[n] * 65536U + q[n]) * 0x1p-16F;
        };
        out.set(vertex, {slot(0), slot(1), slot(2), slot(3)});
    }
    return {};
}

/// Packs the system avatar's one float a vertex, i + f, which blends joints i and i + 1. Spec: WEIGHTS-13.
/// Fails, writing nothing, if the sizes differ or a weighted joint is outside the palette.
inline result<weight_repairs> encode_second_life_slots(strided<packed_weights> out, strided<const float> in,
                                                       const weight_options& options = {}) noexcept {
    if (in.size() != out.size())
        return detail::sizes_differ(detail::weights_and_output_differ, in.size(), out.size());
    return detail::encode_all(out, 2, SIZE_MAX, options, [&](detail::influence* masses, std::size_t vertex) {
        const std::uint32_t bits = detail::bits_of(in[vertex]);
        masses[0] = masses[1] = {0, 0};
        if (detail::is_invalid_weight(bits)) return detail::repair_invalid;
        const auto [joint, fraction] = detail::split_float(detail::float_of(bits & 0x7FFFFFFFU));
        const auto next = static_cast<std::uint32_t>(fraction * 0x1p24F);
        masses[0] = {joint, (1U << 24) - next};
        masses[1] = {joint + 1, next};
        return 0U;
    });
}

}  // namespace rigcoat::inline v1
