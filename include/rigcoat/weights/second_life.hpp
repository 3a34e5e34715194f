#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <glm/vec4.hpp>

#include "detail/viewer.hpp"

// The three forms in which Second Life and its viewers hold weights.
namespace rigcoat::inline v1 {

/// Packs the `Weights` stream of a mesh asset's face, which has `out.size()` vertices, to within one unit of
/// what the viewer draws. Any bytes are safe: as in the viewer, spare ones are ignored, a vertex ends where
/// the stream does, and joints are clamped to the palette and to 110. The result counts those repairs. Fails
/// only if `palette_size` is 0. Spec: WEIGHTS-11.
inline result<weight_repairs> encode_second_life_stream(strided<packed_weights> out,
                                                        std::span<const std::uint8_t> stream,
                                                        const weight_options& options = {}) noexcept {
    if (options.palette_size == 0) return detail::empty_palette;
    const std::uint32_t last = detail::last_viewer_joint(options);
    const auto read = [&](std::size_t number) {
        detail::asset_vertex vertex = detail::read_asset_vertex(stream, last);
        if (number + 1 == out.size() && !stream.empty()) vertex.repairs |= detail::repair_damaged;
        return vertex;
    };
    // The stored ratios are the same in every palette's order, which the viewer's rounding is not.
    const auto settle = [&](const packed_weights& record, detail::asset_vertex& vertex) {
        return detail::matches_masses(record, vertex.drawn)
                   ? record
                   : detail::quantise(vertex.drawn, options.skeleton, vertex.repairs);
    };
    return detail::encode_masses(out, options.skeleton, read, settle);
}

/// Packs the viewer's four floats a vertex, each a joint plus its weight. As in the viewer, joints are
/// clamped to the palette and to 110, which the result counts. Any bit pattern is safe. Fails, writing
/// nothing, if the sizes differ. Spec: WEIGHTS-12.
inline result<weight_repairs> encode_second_life_floats(strided<packed_weights> out,
                                                        strided<const glm::vec4> in,
                                                        const weight_options& options = {}) noexcept {
    if (in.size() != out.size())
        return detail::sizes_differ(detail::weights_and_output_differ, in.size(), out.size());
    if (options.palette_size == 0) return detail::empty_palette;
    const std::uint32_t last = detail::last_viewer_joint(options);
    return detail::encode_masses(out, options.skeleton, [&](std::size_t number) {
        detail::four_masses vertex;
        vertex.repairs = detail::read_viewer_floats(vertex.masses.data(), in[number], last);
        return vertex;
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
    if (options.palette_size == 0) return detail::empty_palette;
    const auto read = [&](std::size_t vertex) {
        const std::uint32_t bits = detail::bits_of(in[vertex]);
        if (detail::is_invalid_weight(bits)) return detail::four_masses{.repairs = detail::repair_invalid};
        const auto [joint, fraction] = detail::split_float(detail::float_of(bits & 0x7FFFFFFFU));
        const auto next = static_cast<std::uint32_t>(fraction * 0x1p24F);
        return detail::four_masses{{{{joint, (1U << 24) - next}, {joint + 1, next}}}};
    };
    for (std::size_t vertex = 0; vertex < in.size(); ++vertex) {
        if (const status fits =
                detail::check_masses(read(vertex).masses, detail::palette_limit(options), vertex);
            !fits)
            return fits;
    }
    return detail::encode_masses(out, options.skeleton, read);
}

}  // namespace rigcoat::inline v1
