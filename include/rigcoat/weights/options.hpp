#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "record.hpp"
#include "runs.hpp"

// What the encoders take and report.
namespace rigcoat::inline v1 {

struct weight_options {
    /// Settles ties by skeleton joint, so that equal weights encode equally in meshes that order their joints
    /// differently. Give it whenever an avatar has more than one mesh.
    skeleton_map skeleton{};
    /// Weighted joints must lie below this, and inside the skeleton map if there is one.
    std::size_t palette_size = max_palette_size;
};

/// The same for runs.
struct run_options {
    skeleton_map skeleton{};
    std::size_t palette_size = max_run_palette_size;
    /// Leaves the vertices in their order, for an engine that cannot change it. Only neighbours then share a
    /// run, so the words are larger and slower to skin.
    bool keep_order = false;
};

namespace detail {
template <class T>
concept joint_type = std::is_same_v<T, std::uint8_t> || std::is_same_v<T, std::uint16_t>;
template <class T>
concept weight_type = joint_type<T> || std::is_same_v<T, float>;
}  // namespace detail

/// A mesh's unpacked weights: `per_vertex` joints and as many weights in a row for each vertex. The views
/// point at each vertex's first one. Joints are 8 or 16 bits, and weights are floats, unorm8 or unorm16.
template <detail::joint_type Joint, detail::weight_type Weight>
struct influences {
    strided<const Joint> joints{};
    strided<const Weight> weights{};
    std::size_t per_vertex = 4;
};

/// How many vertices needed each kind of mending. Weights that do not sum to 1 need none. Spec: WEIGHTS-9.
struct weight_repairs {
    std::size_t vertices = 0;    ///< needed any of the following
    std::size_t invalid = 0;     ///< had a NaN, infinite or negative weight, which counted as 0
    std::size_t duplicate = 0;   ///< weighted a joint twice; the weights were added
    std::size_t excess = 0;      ///< weighted more than four joints; the four heaviest were kept
    std::size_t unweighted = 0;  ///< had no weight at all, and now follow joint 0
    std::size_t clamped =
        0;  ///< Second Life: weighted a joint outside the palette, and now the nearest inside
    std::size_t damaged =
        0;  ///< Second Life: were cut short by the stream's end, or had spare bytes after them

    friend constexpr bool operator==(const weight_repairs&, const weight_repairs&) = default;
};

}  // namespace rigcoat::inline v1
