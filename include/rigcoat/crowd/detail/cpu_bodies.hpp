#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "../../skin/linear.hpp"
#include "../../skin/run_passes.hpp"
#include "../../weld/apply.hpp"
#include "../../weld/stored.hpp"
#include "cpu_pass.hpp"
#include "method.hpp"
#include "weld_pass.hpp"

// Skinning and the weld on a CPU. A task takes a whole mesh or a whole avatar, so the results have the bits
// that `skin_linear`, `skin_cor` and `apply_weld` give.
namespace rigcoat::inline v1::detail {

/// A mesh's checked words in the buffer of runs.
struct cpu_runs {
    weight_runs runs{};
    std::uint32_t batch_count = 0, palette_size = 0;
};

/// What the two passes keep from frame to frame.
struct cpu_bodies {
    struct worn_mesh {
        skin_batch first;
        cpu_runs weights;
        std::size_t first_matrix = 0;
    };

    cpu_notes<cpu_runs> runs;
    cpu_notes<weld_list> lists;
    std::size_t largest_mesh = 0;
    // Working memory.
    std::vector<worn_mesh> worn;
    std::vector<glm::mat4> matrices;
    std::vector<const weld_list*> welded;
    std::vector<weld_target> targets;
};

inline constexpr status not_whole_meshes{errc::invalid_data, "the batches are not those of whole meshes"};

/// Where the values of a batch's first run start, if the batch starts with it. Spec: SKIN-15.
constexpr std::uint32_t first_value_of(const run_batch& batch) noexcept {
    const auto& [weights, shape, joints, more_joints] = batch.runs[0];
    const std::uint32_t influences = (shape & 15U) + 1;
    return (shape & run_is_loose) != 0 || influences > 4 ? joints : weights - influences;
}

/// The mesh whose values start at a word. Its table lies just before them, and only its first run starts at
/// vertex 0. Spec: WEIGHTS-21.
inline result<cpu_notes<cpu_runs>::note> find_runs(run_words all, std::uint32_t buffer, std::size_t values) {
    if (values < run_table_words(1) || values > all.size()) return not_whole_meshes;
    std::size_t first = values - run_table_words(1);
    while (first >= 2 && all[first + 1] != 0) first -= 2;
    const std::size_t size = ((all[values - 1] >> run_start_shift) + 1) / 2;
    if (first + run_table_words(all[first]) != values || first + size > all.size()) return not_whole_meshes;

    const run_words words = all.subspan(first, size);
    const worn_runs whole{words};
    cpu_runs found{whole.runs, static_cast<std::uint32_t>(run_batch_count({&whole, 1}))};
    if (found.batch_count == 0) return not_whole_meshes;
    for (std::size_t r = 0; r < run_count(words); ++r) {
        const weight_run run = run_at(words, r);
        for (std::size_t at = run.first_value; at < run.weight_at(0, 0); ++at)
            found.palette_size = (std::max)(found.palette_size, run_value(words, at) + 1U);
    }
    return cpu_notes<cpu_runs>::note{{buffer, 4 * std::uint64_t{first}, 4 * std::uint64_t{first + size}},
                                     found};
}

/// Puts a pass's batches together again as meshes.
inline status find_worn_meshes(cpu_pass& pass, cpu_bodies& kept) {
    auto batches = pass.part<const run_batch>(0, 0, pass.constants<preskin_runs_constants>().batch_count);
    kept.worn.clear();
    for (std::size_t matrices = 0; !batches.empty();) {
        const std::uint32_t values = first_value_of(batches[0]) / 2, buffer = pass.buffers[1];
        const auto found = kept.runs.at(
            buffer, values, [&] { return find_runs(pass.all<const std::uint32_t>(1), buffer, values); });
        if (!found) return found.error();
        const cpu_runs& mesh = **found;
        if (mesh.batch_count > batches.size()) return not_whole_meshes;
        const skin_batch &first = batches[0].vertices, &last = batches[mesh.batch_count - 1].vertices;
        if (last.first_output + last.vertex_count - first.first_output != mesh.runs.size())
            return not_whole_meshes;
        kept.worn.push_back({first, mesh, std::exchange(matrices, matrices + mesh.palette_size)});
        kept.largest_mesh = (std::max)(kept.largest_mesh, mesh.runs.size());
        batches = batches.subspan(mesh.batch_count);
    }
    return pass.inside;
}

inline skin_job skin_job_for(cpu_pass& pass, const cpu_bodies::worn_mesh& mesh, bool about_centres) noexcept {
    const auto constants = pass.constants<preskin_runs_constants>();
    const std::size_t count = mesh.weights.runs.size();
    skin_job job{{}, {.runs = mesh.weights.runs}, {constants.normals}};
    const auto read = [&]<class T>(strided<const T>& view, rest_stream from) {
        view = pass.stream<T>(2, mesh.first.first_input, count, from.stride_bytes, from.first_byte);
    };
    read(job.in.positions, constants.rest_positions);
    job.out.positions = pass.stream(4, mesh.first.first_output, count);
    if ((constants.streams & preskin_normals) != 0) {
        read(job.in.normals, constants.rest_normals);
        job.out.normals = pass.stream(5, mesh.first.first_output, count);
    }
    if ((constants.streams & preskin_tangents) != 0) {
        read(job.in.tangents, constants.rest_tangents);
        job.out.tangents = pass.stream<glm::vec4>(6, mesh.first.first_output, count);
    }
    if (about_centres) read(job.offsets, constants.rest_offsets);
    return job;
}

inline glm::mat4 matrix_of(const matrix_rows& m) noexcept {
    const auto& [x, y, z] = m.rows;
    return {x[0], y[0], z[0], 0.0F, x[1], y[1], z[1], 0.0F, x[2], y[2], z[2], 0.0F, x[3], y[3], z[3], 1.0F};
}

/// The list that starts at an entry of the buffer. Its last group says where it ends. Spec: WELD-14.
inline result<cpu_notes<weld_list>::note> find_list(cpu_pass& pass, const weld_crowd_job& job) {
    const std::uint64_t first = std::uint64_t{2} * job.first_entry;
    const auto last = pass.part<const std::uint32_t>(0, first + std::uint64_t{2} * job.group_count, 2);
    if (!pass.inside) return pass.inside;
    const std::uint64_t size = 2 * (std::uint64_t{1} + job.group_count + job.mesh_count + last[0] +
                                    (last[1] & 0xFFFFU) + (last[1] >> 20));
    result<weld_list> list = decode_weld_list(pass.part<const std::uint32_t>(0, first, size));
    if (!list) return list.error();
    return cpu_notes<weld_list>::note{{pass.buffers[0], 4 * first, 4 * (first + size)}, *std::move(list)};
}

inline namespace RIGCOAT_DETAIL_TARGET {

/// Skins linearly, or with a method about centres.
inline status run_preskin(cpu_pass& pass, cpu_bodies& kept, const crowd_method* method) {
    if (const status found = find_worn_meshes(pass, kept); !found) return found;
    if (method == nullptr && !kept.worn.empty()) {
        const std::size_t matrices = kept.worn.back().first_matrix + kept.worn.back().weights.palette_size;
        if (kept.matrices.size() < matrices) kept.matrices.resize(matrices);
    }
    return pass.for_each(kept.worn.size(), [&](cpu_pass& own, std::size_t i) {
        const cpu_bodies::worn_mesh& mesh = kept.worn[i];
        const skin_job job = skin_job_for(own, mesh, method != nullptr);
        const std::uint64_t size = mesh.weights.palette_size,
                            first = std::uint64_t{own.constants<preskin_runs_constants>().palettes_start} +
                                    mesh.first.first_joint;
        if (method != nullptr) {
            constexpr std::size_t bone = crowd_method::bone_bytes;
            const auto bones = own.part<const std::byte>(3, first * bone, size * bone);
            if (own.inside) method->skin(job, bones);
        } else {
            const auto rows = own.part<const matrix_rows>(3, first, size);
            const auto palette = std::span(kept.matrices).subspan(mesh.first_matrix, rows.size());
            std::transform(rows.begin(), rows.end(), palette.begin(), matrix_of);
            if (own.inside) run_linear_kernel(job, palette);
        }
        return status{};
    });
}

inline status run_weld_crowd(cpu_pass& pass, cpu_bodies& kept) {
    const auto constants = pass.constants<weld_crowd_constants>();
    const auto jobs = pass.part<const weld_crowd_job>(4, 0, constants.job_count);
    const auto list_of = [&](const weld_crowd_job& job) {
        return kept.lists.at(pass.buffers[0], job.first_entry, [&] { return find_list(pass, job); });
    };
    // A new list moves the others, so all are read before any is pointed at.
    for (const weld_crowd_job& job : jobs) {
        if (const auto list = list_of(job); !list) return list.error();
    }
    kept.welded.clear();
    for (const weld_crowd_job& job : jobs) kept.welded.push_back(*list_of(job));
    kept.targets.resize(pass.all<weld_slot>(1).size());

    return pass.for_each(jobs.size(), [&](cpu_pass& own, std::size_t i) {
        const auto slots = own.part<const weld_slot>(1, jobs[i].first_slot, jobs[i].mesh_count);
        if (!own.inside) return status{};
        const auto targets = std::span(kept.targets).subspan(jobs[i].first_slot, slots.size());
        for (std::size_t m = 0; m < slots.size(); ++m) {
            const auto [first, count, generation, hidden] = slots[m];
            targets[m] = {{own.stream(2, first, count)}, generation, hidden != 0};
            if ((constants.streams & preskin_normals) == 0) continue;
            targets[m].vertices.normals = own.stream(3, first, count);
            if ((constants.streams & preskin_tangents) != 0)
                targets[m].vertices.tangents = own.stream<glm::vec4>(5, first, count);
        }
        return apply_weld(targets, *kept.welded[i]);
    });
}

}  // namespace RIGCOAT_DETAIL_TARGET
}  // namespace rigcoat::inline v1::detail
