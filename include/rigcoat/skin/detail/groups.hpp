#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "../../core/detail/lanes.hpp"
#include "../vertex.hpp"

// What the batch paths share. A group is as many vertices as a wide vector has lanes.
namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET {

/// Whether every slot, weighted or not, names a joint in the palette: so for all that an encoder writes. It
/// takes a fraction of a cycle a vertex, and spares `check_palette`.
inline bool all_joints_in_range(strided<const packed_weights> records, std::size_t palette_size) noexcept {
    if (palette_size >= max_palette_size) return true;
    using bytes = simd::vec<std::uint8_t, 16>;
    std::array<bytes, 2> most{};
    // The 16 bytes from a tightly packed record hold the next one's joints too, at 10.
    const std::size_t pairs = records.stride() == sizeof(packed_weights) ? records.size() / 4 * 2 : 0;
    for (std::size_t pair = 0; pair < pairs; pair += 2) {
        most[0] = simd::greater(most[0], simd::load<bytes>(records.data(2 * pair)));
        most[1] = simd::greater(most[1], simd::load<bytes>(records.data(2 * pair + 2)));
    }
    for (std::size_t i = 2 * pairs; i < records.size(); ++i) {
        const simd::u32x4 joints{simd::load<std::uint32_t>(records.data(i)), 0, 0, 0};
        most[0] = simd::greater(most[0], std::bit_cast<bytes>(joints));
    }
    const bytes both = simd::greater(most[0], most[1]);
    for (std::size_t slot = 0; slot < 4; ++slot) {
        if (both[slot] >= palette_size || both[10 + slot] >= palette_size) return false;
    }
    return true;
}

/// A group's four integer weights, in floats, which hold them exactly. Spec: WEIGHTS-2.
RIGCOAT_DETAIL_INLINE std::array<simd::f32xn, 4> load_weights(const std::byte* records,
                                                              std::size_t stride) noexcept {
    using simd::f32xn;
    const auto words = simd::load_pairs(records + 2, stride);
    const auto first = std::bit_cast<simd::u32xn>(words[0]), last = std::bit_cast<simd::u32xn>(words[1]);
    const auto units = [](simd::u32xn q) RIGCOAT_DETAIL_LAMBDA {
        return simd::convert<f32xn>(std::bit_cast<simd::i32xn>(q));
    };
    const f32xn q0 = units(first >> 16), rest = float{weight_total} - q0;
    const f32xn q1 = simd::lesser(units(last & 0xFFFFU), rest), left = rest - q1;
    const f32xn q2 = simd::lesser(units(last >> 16), left);
    return {q0, q1, q2, left - q2};
}

/// Writes a group's normals and tangents under the linear part `a`. Spec: SKIN-3 to SKIN-6.
RIGCOAT_DETAIL_INLINE void write_directions(const skin_output& out, const skin_input& in, std::size_t first,
                                            const simd::mat3xn& a, normal_rule rule) noexcept {
    using simd::vec3xn;
    const auto handed = [&a](simd::f32xn v) {
        return simd::negated_where(dot(a.x, cross(a.y, a.z)) < 0.0F, v);
    };
    if (!out.normals.empty()) {
        const vec3xn n = simd::load_vec3(in.normals.data(first), in.normals.stride());
        const vec3xn turned =
            rule == normal_rule::blended ? a * n : cofactors(a) * n * handed(simd::splat<simd::f32xn>(1.0F));
        simd::store_vec3(out.normals.data(first), out.normals.stride(), simd::unit(turned));
    }
    if (!out.tangents.empty()) {
        const auto t = simd::gather_transposed([&](std::size_t i) { return in.tangents.data(first + i); });
        const vec3xn turned = simd::unit(a * vec3xn{t[0], t[1], t[2]});
        simd::scatter_transposed(
            {turned.x, turned.y, turned.z, handed(t[3])},
            [&](std::size_t i, simd::f32x4 v) { simd::store(out.tangents.data(first + i), v); });
    }
}

/// The elements of a stream from `first` on, tightly packed, with the last repeated to fill a group.
template <class T>
class last_group {
public:
    last_group(strided<const T> all, std::size_t first) noexcept {
        for (std::size_t i = 0; i < simd::width && first < all.size(); ++i)
            view().set(i, all[first + i < all.size() ? first + i : all.size() - 1]);
    }

    [[nodiscard]] strided<T> view() noexcept { return {bytes_.data(), simd::width, stored_size<T>}; }
    /// The same, or nothing if `wanted` is empty.
    [[nodiscard]] strided<T> view_for(strided<T> wanted) noexcept { return wanted.empty() ? wanted : view(); }

    void copy_to(strided<T> all, std::size_t first) noexcept {
        for (std::size_t i = first; i < all.size(); ++i) all.set(i, view()[i - first]);
    }

private:
    std::array<std::byte, simd::width * stored_size<T>> bytes_{};
};

/// Calls `run(out, in, first, count)` for the whole groups, then for a copy of the vertices that are left.
/// They go through the same code, so that a vertex's bits do not depend on where in a mesh it is, and
/// duplicates along a seam cannot part.
template <class Run>
void in_groups(const skin_output& out, const skin_input& in, Run run) noexcept {
    const std::size_t whole = in.positions.size() / simd::width * simd::width;
    if (whole != 0) run(out, in, 0, whole);
    if (whole == in.positions.size()) return;
    last_group<packed_weights> weights(in.weights, whole);
    last_group<glm::vec3> positions(in.positions, whole), normals(in.normals, whole);
    last_group<glm::vec4> tangents(in.tangents, whole);
    run(skin_output{positions.view(), normals.view_for(out.normals), tangents.view_for(out.tangents)},
        skin_input{weights.view(), positions.view(), normals.view(), tangents.view()}, whole, simd::width);
    positions.copy_to(out.positions, whole);
    normals.copy_to(out.normals, whole);
    tangents.copy_to(out.tangents, whole);
}

/// Skins checked runs a vertex at a time, with `skin(i, rest, weights)`.
template <class Skin>
void skin_each_vertex(const skin_output& out, const skin_input& in, Skin skin) noexcept {
    for_each_vertex(in.runs, [&](std::size_t i, const vertex_weights& weights) {
        const skin_vertex posed =
            *skin(i,
                  {in.positions[i], out.normals.empty() ? glm::vec3(0.0F) : in.normals[i],
                   out.tangents.empty() ? glm::vec4(0.0F) : in.tangents[i]},
                  weights);
        out.positions.set(i, posed.position);
        if (!out.normals.empty()) out.normals.set(i, posed.normal);
        if (!out.tangents.empty()) out.tangents.set(i, posed.tangent);
    });
}

/// Checks a job, then calls `run(out, is_previous, joints_in_range)` for the frame and, if its positions are
/// wanted, for the previous one. Spec: SKIN-8.
template <class Run>
status for_both_frames(const skin_output& out, const skin_input& in, std::size_t palette_size,
                       std::size_t previous_size, Run run) noexcept {
    if (const status sizes = check_streams(out, in); !sizes) return sizes;
    const bool wants_previous = !out.previous_positions.empty();
    if (wants_previous && previous_size != palette_size) {
        return {errc::size_mismatch, "previous positions need a previous palette of the same size"};
    }
    if (const status fits = in.runs.empty() ? status{} : check_runs(in.runs, palette_size); !fits)
        return fits;
    const bool in_range = all_joints_in_range(in.weights, palette_size);
    if (const status fits = in_range ? status{} : check_palette(in.weights, palette_size); !fits) return fits;

    // Whichever output replaces the rest positions goes last.
    const bool previous_last = out.previous_positions.data() == in.positions.data();
    for (const bool is_previous : {!previous_last, previous_last}) {
        if (is_previous && !wants_previous) continue;
        run(is_previous ? skin_output{.positions = out.previous_positions} : out, is_previous, in_range);
    }
    return {};
}

}  // namespace rigcoat::inline v1::detail::inline RIGCOAT_DETAIL_TARGET
