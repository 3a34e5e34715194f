#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "../weights/runs.hpp"
#include "passes.hpp"

// The host's side of the pre-skin passes from runs.
namespace rigcoat::inline v1 {

/// A mesh that one avatar wears, and its places in the crowd's shared buffers. Avatars that wear one mesh
/// share its words and its input.
struct worn_runs {
    weight_runs runs{};              ///< the whole mesh or a subview
    std::uint32_t first_word = 0;    ///< where `runs.words()` start in the buffer of runs
    std::uint32_t first_input = 0;   ///< of the view's first vertex, in the rest streams
    std::uint32_t first_output = 0;  ///< of that vertex, in the skinned streams
    std::uint32_t first_joint = 0;   ///< where the mesh's palette starts among a frame's palettes
    std::size_t palette_size =
        max_run_palette_size;  ///< give it, and the runs' joints are checked against it
};

namespace detail {
inline constexpr std::uint32_t run_batch_groups = 16, run_batch_runs = 15;
}  // namespace detail

/// A workgroup's share of a worn mesh: up to 512 vertices in up to 15 runs, laid out so that a shader finds a
/// vertex's weights without a search. Spec: SKIN-15.
struct run_batch {
    skin_batch vertices;
    /// For each 32 vertices, a bit for each at which another run starts, and how many started before them.
    std::array<std::array<std::uint32_t, 2>, detail::run_batch_groups> groups{};
    std::array<std::array<std::uint32_t, 4>, detail::run_batch_runs> runs{};
};
static_assert(sizeof(run_batch) == 384);

namespace detail {

/// The vertices of the batch that starts `done` vertices into a checked view.
inline weight_runs next_batch(weight_runs all, std::size_t done) noexcept {
    const std::size_t first = all.first() + done, most = std::size_t{32} * run_batch_groups;
    const std::size_t count = all.size() - done < most ? all.size() - done : most;
    const std::size_t too_far = find_run(all.words(), first) + run_batch_runs;
    if (too_far > find_run(all.words(), first + count - 1)) return all.subview(done, count);
    return all.subview(done, run_at(all.words(), too_far).first_vertex - first);
}

/// A run's entry in a batch that starts at vertex `first` of the mesh. Places wrap, as they do in a shader.
inline std::array<std::uint32_t, 4> batch_entry(const worn_runs& mesh, const weight_run& run,
                                                std::size_t first) noexcept {
    const std::size_t base = std::size_t{2} * mesh.first_word, i = first - run.first_vertex;
    std::array<std::uint32_t, 4> entry{
        static_cast<std::uint32_t>(base + run.weight_at(0, i)),
        run.vertex_count << run_start_shift | (run.loose ? run_is_loose : 0) | (run.influences - 1)};
    if (run.loose || run.influences > 4) {
        entry[2] = static_cast<std::uint32_t>(base + run.joint_at(0, i));
        return entry;
    }
    for (std::size_t k = 0; k < run.influences; ++k)
        entry[2 + k / 2] |= std::uint32_t{run_value(mesh.runs.words(), run.joint_at(k, 0))} << (k % 2 * 16);
    return entry;
}

inline run_batch make_run_batch(const worn_runs& mesh, weight_runs some) noexcept {
    const auto done = static_cast<std::uint32_t>(some.first() - mesh.runs.first());
    run_batch batch{{mesh.first_input + done, mesh.first_output + done,
                     static_cast<std::uint32_t>(some.size()), mesh.first_joint}};
    const std::size_t first_run = find_run(some.words(), some.first());
    for (std::size_t r = 0, start = 0; start < some.size(); ++r) {
        const weight_run run = run_at(some.words(), first_run + r);
        batch.runs[r] = batch_entry(mesh, run, some.first());
        if (r != 0) batch.groups[start / 32][0] |= 1U << start % 32;
        start = run.first_vertex + run.vertex_count - some.first();
    }
    std::uint32_t started = 0;
    for (auto& [starts, before] : batch.groups) {
        before = started;
        started += static_cast<std::uint32_t>(std::popcount(starts));
    }
    return batch;
}

}  // namespace detail

/// How many batches `write_run_batches` makes of these meshes. One whose runs are malformed has none.
[[nodiscard]] inline std::size_t run_batch_count(std::span<const worn_runs> meshes) noexcept {
    std::size_t count = 0;
    for (const worn_runs& mesh : meshes) {
        if (!detail::check_runs(mesh.runs, max_run_palette_size)) continue;
        for (std::size_t done = 0; done < mesh.runs.size(); ++count)
            done += detail::next_batch(mesh.runs, done).size();
    }
    return count;
}

/// Cuts worn meshes into batches. The table only changes when the crowd's meshes do. Fails, writing nothing
/// and naming the mesh as `part`, unless its runs are well formed and fit its palette, its vertices end by
/// 2^28 and its words by 2^30; and unless `out` holds `run_batch_count` entries.
inline status write_run_batches(std::span<run_batch> out, std::span<const worn_runs> meshes) noexcept {
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        const worn_runs& mesh = meshes[i];
        if (const status fits = detail::check_runs(mesh.runs, mesh.palette_size); !fits)
            return {fits.code, fits.message, fits.index, i};
        const std::uint64_t first =
            mesh.first_input > mesh.first_output ? mesh.first_input : mesh.first_output;
        if (first + mesh.runs.size() > 1U << 28 ||
            std::uint64_t{mesh.first_word} + mesh.runs.words().size() > 1U << 30)
            return {errc::out_of_range, "a mesh ends past vertex 2^28 or word 2^30", no_index, i};
    }
    if (out.size() != run_batch_count(meshes))
        return {errc::size_mismatch, "the table must hold run_batch_count entries"};
    std::size_t written = 0;
    for (const worn_runs& mesh : meshes) {
        for (std::size_t done = 0; done < mesh.runs.size(); done += out[written++].vertices.vertex_count)
            out[written] = detail::make_run_batch(mesh, detail::next_batch(mesh.runs, done));
    }
    return {};
}

/// The passes from runs take the constants of those from records. Spec: SKIN-16.
using preskin_runs_constants = preskin_constants;

/// A crowd's shared buffers. Leave out the outputs that `streams` does not ask for. Spec: SKIN-16.
template <class Buffer>
struct preskin_runs_buffers {
    Buffer batches{};   ///< from `write_run_batches`
    Buffer runs{};      ///< every mesh's words
    Buffer rest{};      ///< every mesh's rest vertices
    Buffer palettes{};  ///< from `write_matrix_rows`, for both frames
    Buffer positions{}, normals{}, tangents{}, previous_positions{};
};

namespace detail {
template <class Buffer>
result<pass_dispatch<Buffer>> preskin_runs_dispatch(const char* name, const preskin_runs_buffers<Buffer>& b,
                                                    const preskin_constants& constants) noexcept {
    const bool halves = (constants.streams & (preskin_tangents | preskin_previous_positions)) != 0;
    return preskin_dispatch<Buffer>(
        name,
        {b.batches, b.runs, b.rest, b.palettes, b.positions, b.normals, b.tangents, b.previous_positions},
        constants, halves ? 2 : 1);
}
}  // namespace detail

inline namespace RIGCOAT_DETAIL_TARGET {

/// Skins a whole crowd linearly, from runs. Given all of this frame's `palettes`, it takes a quicker way to
/// the same normals if no joint is stretched. Fails if the constants do not say where an input lies.
/// Spec: SKIN-16.
template <class Buffer>
result<pass_dispatch<Buffer>> preskin_runs_pass(const preskin_runs_buffers<Buffer>& buffers,
                                                preskin_runs_constants constants,
                                                matrix_palette palettes = {}) noexcept {
    constants.normals = detail::quickest_rule(constants.normals, palettes);
    return detail::preskin_runs_dispatch("preskin_runs", buffers, constants);
}

}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace rigcoat::inline v1
