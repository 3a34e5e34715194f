#pragma once

#include <cstddef>
#include <cstdint>

#include "../../core/detail/simd.hpp"
#include "../streams.hpp"

// The checks before a kernel skins a mesh.
namespace rigcoat::inline v1::detail {

/// Checked work for a kernel, with one palette. Its previous positions are empty.
struct skin_job {
    skin_output out;
    skin_input in;
    skin_options options;
    strided<const std::uint32_t> offsets{};  ///< to the centres of rotation, if any
};

inline namespace RIGCOAT_DETAIL_TARGET {

/// Whether every slot, weighted or not, names a joint in the palette: so for all that an encoder writes. It
/// takes a fraction of a cycle a vertex, and spares `check_palette`.
inline bool all_joints_in_range(strided<const packed_weights> records, std::size_t palette_size) noexcept {
    using simd::u32x4;
    if (palette_size >= max_palette_size) return true;
    u32x4 even{}, odd{};
    // The 16 bytes from a tightly packed record hold the next one's joints too, at 10.
    const std::size_t quick = records.stride() == sizeof(packed_weights) ? records.size() / 4 * 4 : 0;
    for (std::size_t i = 0; i < quick; i += 4) {
        even = simd::greater_bytes(even, simd::load<u32x4>(records.data(i)));
        odd = simd::greater_bytes(odd, simd::load<u32x4>(records.data(i + 2)));
    }
    for (std::size_t i = quick; i < records.size(); ++i)
        even = simd::greater_bytes(even, u32x4{simd::load<std::uint32_t>(records.data(i)), 0, 0, 0});
    std::array<std::uint8_t, 16> most{};
    simd::store(most.data(), simd::greater_bytes(even, odd));
    for (std::size_t slot = 0; slot < 4; ++slot) {
        if (most[slot] >= palette_size || most[10 + slot] >= palette_size) return false;
    }
    return true;
}

/// Checks a job, then calls `run(out, is_previous)` for the frame and, if its positions are wanted, for the
/// previous one. Spec: SKIN-8, SKIN-14.
template <class Run>
status for_both_frames(const skin_output& out, const skin_input& in, std::size_t palette_size,
                       std::size_t previous_size, Run run) noexcept {
    if (const status sizes = check_streams(out, in); !sizes) return sizes;
    const bool wants_previous = !out.previous_positions.empty();
    if (wants_previous && previous_size != palette_size) {
        return {errc::size_mismatch, "previous positions need a previous palette of the same size"};
    }
    if (in.vertex_count() == 0) return {};
    const status fits = !in.runs.empty() ? check_runs(in.runs, palette_size)
                        : all_joints_in_range(in.weights, palette_size)
                            ? status{}
                            : check_palette(in.weights, palette_size);
    if (!fits) return fits;

    // Whichever output replaces the rest positions goes last.
    const bool previous_last = out.previous_positions.data() == in.positions.data();
    for (const bool is_previous : {!previous_last, previous_last}) {
        if (!is_previous) run(skin_output{out.positions, out.normals, out.tangents}, false);
        if (is_previous && wants_previous) run(skin_output{.positions = out.previous_positions}, true);
    }
    return {};
}

}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace rigcoat::inline v1::detail
