#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "detail/run_table.hpp"
#include "record.hpp"

// Reading a mesh's weights that are stored by runs. `encode_runs.hpp` makes them.
namespace rigcoat::inline v1 {

/// The most influences that an encoder takes for one vertex, and that runs keep.
inline constexpr std::size_t max_influences = 16;

/// The most joints that runs can address.
inline constexpr std::size_t max_run_palette_size = 65536;

/// One vertex's influences. The first `count` weights are above zero and sum to 65535, and the rest of both
/// arrays is zero.
struct vertex_weights {
    std::uint32_t count = 0;
    std::array<std::uint16_t, max_influences> joints{};   ///< palette indices
    std::array<std::uint16_t, max_influences> weights{};  ///< in units of 1/65535

    friend constexpr bool operator==(const vertex_weights&, const vertex_weights&) = default;
};

namespace detail {

/// Adds a slot, unless it has no weight.
constexpr void add_slot(vertex_weights& to, std::uint32_t joint, std::uint32_t weight) noexcept {
    if (weight == 0) return;
    to.joints[to.count] = static_cast<std::uint16_t>(joint);
    to.weights[to.count++] = static_cast<std::uint16_t>(weight);
}

/// Vertex `i` of a run that fits the words. Spec: WEIGHTS-23.
inline vertex_weights decode_run_vertex(run_words words, const weight_run& run, std::size_t i) noexcept {
    vertex_weights out;
    std::uint32_t left = weight_total;
    for (std::size_t k = 0; k < run.influences; ++k) {
        const std::uint32_t stored = k + 1 < run.influences ? run_value(words, run.weight_at(k, i)) : left;
        const std::uint32_t q = stored < left ? stored : left;
        add_slot(out, run_value(words, run.joint_at(k, i)), q);
        left -= q;
    }
    return out;
}

/// The slot with the greatest weight, or the first among equals.
constexpr std::size_t heaviest_slot(const vertex_weights& vertex) noexcept {
    std::size_t heaviest = 0;
    for (std::size_t k = 1; k < vertex.count; ++k)
        heaviest = vertex.weights[k] > vertex.weights[heaviest] ? k : heaviest;
    return heaviest;
}

/// A record's weighted slots, in its own order.
constexpr vertex_weights weights_of(const packed_weights& record) noexcept {
    vertex_weights out;
    const auto q = integer_weights(record);
    for (std::size_t slot = 0; slot < 4; ++slot) add_slot(out, record.joints[slot], q[slot]);
    return out;
}

}  // namespace detail

/// A view of one mesh's weights, stored by runs in 32-bit words. It owns nothing, and any words are safe:
/// a function that meets malformed ones fails with `invalid_data`. Spec: WEIGHTS-21 to WEIGHTS-23.
///
///     | R | first vertex, start and shape of run 0 | ... of run R - 1 | vertex count, end | the runs' values
///     |
///
/// A run is a range of vertices that follow the same n joints. It stores those once, and n - 1 weights for
/// each vertex. A loose run gathers vertices of rare sets, and stores each one's joints too.
class weight_runs {
public:
    constexpr weight_runs() noexcept = default;

    /// The whole mesh, from a vector, array or span of its words.
    template <class Range>
        requires std::is_constructible_v<detail::run_words, const Range&>
    weight_runs(const Range& words) noexcept
        : words_(words), size_(detail::has_run_table(words_) ? detail::run_vertex_count(words_) : 1) {}

    [[nodiscard]] std::span<const std::uint32_t> words() const noexcept { return words_; }

    /// The mesh's vertex that is the view's vertex 0.
    [[nodiscard]] std::size_t first() const noexcept { return first_; }

    /// How many vertices the view has. Words without a whole table count as one, so as not to pass for none.
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

    /// `count` vertices from `first`, for splitting a job. An empty view stays empty.
    [[nodiscard]] weight_runs subview(std::size_t first, std::size_t count) const noexcept {
        if (empty()) return {};
        assert(first <= size_ && count <= size_ - first);
        weight_runs part = *this;
        part.first_ += first;
        part.size_ = count;
        return part;
    }

    /// The influences of vertex `i`, by a binary search of the runs. Where the words are malformed, the
    /// vertex follows joint 0.
    [[nodiscard]] vertex_weights operator[](std::size_t i) const noexcept {
        assert(i < size_);
        if (detail::has_run_table(words_) && first_ + i < detail::run_vertex_count(words_)) {
            const detail::weight_run run = detail::run_at(words_, detail::find_run(words_, first_ + i));
            if (detail::run_fits(words_, run))
                return detail::decode_run_vertex(words_, run, first_ + i - run.first_vertex);
        }
        return {.count = 1, .weights = {weight_total}};
    }

private:
    detail::run_words words_;
    std::size_t first_ = 0, size_ = 0;
};

namespace detail {

/// Fails unless the words have a whole table. It comes before any comparison of sizes. Spec: WEIGHTS-22.
inline status check_run_table(weight_runs runs) noexcept {
    return has_run_table(runs.words()) ? status{} : status{errc::invalid_data, "the run table is not whole"};
}

/// Fails unless a mesh has one form of weights, and that form is whole.
inline status check_weight_form(std::size_t record_count, weight_runs runs) noexcept {
    if (record_count != 0 && !runs.empty()) return {errc::invalid_option, "a mesh has both records and runs"};
    return check_run_table(runs);
}

/// The part of a run that lies in a view, counted from the run's first vertex.
struct run_overlap {
    std::size_t begin, end;

    run_overlap(weight_runs runs, const weight_run& run) noexcept
        : begin(runs.first() > run.first_vertex ? runs.first() - run.first_vertex : 0),
          end(runs.first() + runs.size() - run.first_vertex) {
        if (end > run.vertex_count) end = run.vertex_count;
    }
};

/// The first vertex in the overlap that lists a joint outside the palette, or its end.
inline std::size_t first_outside(run_words words, const weight_run& run, run_overlap part,
                                 std::size_t palette_size) noexcept {
    std::size_t found = part.end;
    for (std::size_t k = 0; k < run.influences; ++k) {
        const std::size_t first = run.joint_at(k, part.begin), count = run.loose ? found - part.begin : 1;
        if (values_below(words, first, count, palette_size)) continue;
        for (found = part.begin; run_value(words, run.joint_at(k, found)) < palette_size;) ++found;
    }
    return found;
}

/// Checks the runs that the view touches, so that they can be read without further checks, and that every
/// joint which they list for it is inside the palette. Spec: WEIGHTS-22.
inline status check_runs(weight_runs runs, std::size_t palette_size) noexcept {
    if (const status whole = check_run_table(runs); !whole || runs.empty()) return whole;
    const run_words words = runs.words();
    // Even in a table that does not ascend, the search for a vertex between two ends between theirs.
    const std::size_t end = runs.first() + runs.size();
    const std::size_t first_run = runs.first() == 0 ? 0 : find_run(words, runs.first());
    const std::size_t last_run =
        end == run_vertex_count(words) ? run_count(words) - 1 : find_run(words, end - 1);
    for (std::size_t r = first_run; r <= last_run; ++r) {
        if (!run_fits(words, run_at(words, r)))
            return {errc::invalid_data, "a run has no vertices, or lies outside the mesh or its words"};
    }
    for (std::size_t r = first_run; r <= last_run && palette_size < max_run_palette_size; ++r) {
        const weight_run run = run_at(words, r);
        const run_overlap part(runs, run);
        if (const std::size_t i = first_outside(words, run, part, palette_size); i != part.end)
            return {errc::joint_out_of_range, joint_outside_palette, run.first_vertex + i - runs.first()};
    }
    return {};
}

/// One vertex of any words, checked.
inline result<vertex_weights> read_vertex(weight_runs runs, std::size_t i,
                                          std::size_t palette_size = max_run_palette_size) noexcept {
    if (const status whole = check_run_table(runs); !whole) return whole;
    if (i >= runs.size()) return status{errc::index_out_of_range, "the runs have no such vertex", i};
    if (const status fits = check_runs(runs.subview(i, 1), palette_size); !fits)
        return status{fits.code, fits.message, i};
    return runs[i];
}

/// Calls `visit(i, run, index_in_run)` for each vertex of a checked view, in order.
template <class Visit>
void for_each_run_vertex(weight_runs runs, Visit visit) {
    if (runs.empty()) return;
    for (std::size_t r = find_run(runs.words(), runs.first()), done = 0; done < runs.size(); ++r) {
        const weight_run run = run_at(runs.words(), r);
        const run_overlap part(runs, run);
        for (std::size_t i = part.begin; i < part.end; ++i) visit(done++, run, i);
    }
}

/// Calls `visit(i, weights)` likewise, with no search for each vertex.
template <class Visit>
void for_each_vertex(weight_runs runs, Visit visit) {
    for_each_run_vertex(runs, [&](std::size_t vertex, const weight_run& run, std::size_t i) {
        visit(vertex, decode_run_vertex(runs.words(), run, i));
    });
}

/// How many joints runs may address under a map.
[[nodiscard]] constexpr std::size_t run_joints_covered(skeleton_map map) noexcept {
    return map.empty() ? max_run_palette_size : map.size();
}

}  // namespace detail
}  // namespace rigcoat::inline v1
