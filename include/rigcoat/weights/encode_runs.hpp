#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <glm/vec4.hpp>

#include "detail/masses.hpp"
#include "detail/run_builder.hpp"
#include "options.hpp"
#include "runs.hpp"

// Storing a mesh's weights by runs, at import.
namespace rigcoat::inline v1 {

struct encoded_runs {
    /// What to store, upload, and view as `weight_runs`.
    std::vector<std::uint32_t> words;
    /// The new place of each vertex, as meshoptimizer's remap tables give it. The words are in the new order,
    /// so pass every other stream of the mesh to `remap_vertices`, and its indices to `remap_indices`.
    std::vector<std::uint32_t> remap;
    weight_repairs repairs;  ///< `excess` is always 0
};

namespace detail {
/// Encodes vertices whose masses `read(masses, vertex)` gives, on joints that the map covers.
template <class Read>
result<encoded_runs> encode_runs(std::size_t vertices, std::size_t per_vertex, const run_options& options,
                                 Read read) {
    encoded_runs out;
    run_builder builder(vertices, per_vertex);
    std::array<influence, max_influences> masses;
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
        std::uint32_t repairs = read(masses.data(), vertex);
        builder.add(apportion({masses.data(), per_vertex}, options.skeleton, max_influences, repairs));
        count_repairs(out.repairs, repairs);
    }
    out.remap = options.keep_order ? builder.keep_order() : builder.sort();
    auto words = builder.words(out.remap);
    if (!words) return words.error();
    out.words = *std::move(words);
    return out;
}
}  // namespace detail

/// Sorts a mesh's vertices into runs that share their joints, and keeps all of up to 16 influences. Weights
/// are mended and quantised as for records. Fails if the sizes differ, a weighted joint is outside the
/// palette, or the mesh is too large. Spec: WEIGHTS-24, WEIGHTS-25.
template <class Joint, class Weight>
result<encoded_runs> encode_weight_runs(const influences<Joint, Weight>& in,
                                        const run_options& options = {}) {
    if (const status sizes = detail::check_influences(in, in.joints); !sizes) return sizes;
    if (in.joints.size() >= detail::run_limit) return detail::run_builder::too_large;
    if (const status fits = detail::check_joints(in, detail::run_palette_limit(options)); !fits) return fits;
    return detail::encode_runs(in.joints.size(), in.per_vertex, options,
                               [&](detail::influence* masses, std::size_t vertex) {
                                   return detail::read_masses(masses, in, vertex);
                               });
}

/// The common case: four 8-bit joints and four float weights a vertex.
inline result<encoded_runs> encode_weight_runs(strided<const std::array<std::uint8_t, 4>> joints,
                                               strided<const glm::vec4> weights,
                                               const run_options& options = {}) {
    return encode_weight_runs(detail::four_floats(joints, weights), options);
}

/// Any records as runs, with exactly their integer weights. Spec: WEIGHTS-26.
inline result<encoded_runs> encode_weight_runs(strided<const packed_weights> records,
                                               const run_options& options = {}) {
    if (records.size() >= detail::run_limit) return detail::run_builder::too_large;
    if (options.palette_size == 0) return detail::empty_palette;
    if (const status fits = detail::check_palette(records, detail::run_palette_limit(options)); !fits)
        return fits;
    return detail::encode_runs(records.size(), 4, options,
                               [&](detail::influence* masses, std::size_t vertex) {
                                   const packed_weights record = records[vertex];
                                   const auto q = integer_weights(record);
                                   for (std::size_t slot = 0; slot < 4; ++slot)
                                       masses[slot] = {record.joints[slot], q[slot]};
                                   return 0U;
                               });
}

/// Runs as records, in the runs' order and with exactly their integer weights. Fails, writing nothing, if the
/// sizes differ or a record cannot hold a vertex: one that weights over four joints, or lists a joint that
/// is outside the skeleton map or above 255. Spec: WEIGHTS-26.
inline status write_weight_records(strided<packed_weights> out, weight_runs in,
                                   skeleton_map map = {}) noexcept {
    if (const status whole = detail::check_run_table(in); !whole) return whole;
    if (const status same = detail::same_sizes(detail::weights_and_output_differ, in, out); !same)
        return same;
    if (const status fits = detail::check_runs(in, detail::palette_limit({.skeleton = map})); !fits)
        return fits;
    std::size_t wide = no_index;
    detail::for_each_vertex(in, [&](std::size_t i, const vertex_weights& vertex) {
        if (vertex.count > 4 && wide == no_index) wide = i;
    });
    if (wide != no_index)
        return {errc::out_of_range, "a vertex has more than a record's four influences", wide};
    detail::for_each_vertex(in, [&](std::size_t i, const vertex_weights& vertex) {
        out.set(i, detail::record_of(detail::heaviest_four(vertex, map)));
    });
    return {};
}

}  // namespace rigcoat::inline v1
