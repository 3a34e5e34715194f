#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "method.hpp"
#include "outfits.hpp"
#include "recorder.hpp"
#include "state.hpp"
#include "weld_pass.hpp"

// How much of the device's memory meshes and bodies take.
namespace rigcoat::inline v1::detail {

/// The bodies' buffers.
struct crowd_store {
    enum : std::uint8_t {
        runs,
        indices,
        rest,
        lists,
        positions,
        previous_positions,
        normals,
        tangents,
        all_batches,  ///< every avatar's, from which those of the avatars that move are copied
        batches,
        palettes,
        slots,
        jobs,
        count
    };
};

/// What decides the size of each buffer's elements.
struct crowd_format {
    bool tangents = false, centres = false, motion_vectors = false;

    struct buffer {
        const char* name;
        std::uint8_t pool;
        std::size_t element_bytes;
        bool kept;  ///< whether a new buffer starts with the old one's bytes
    };

    /// The rest buffer holds all positions, then the normals, any tangents and any offsets, since a CPU skins
    /// such streams three times as fast as interleaved ones. These are the bytes of a vertex in each.
    [[nodiscard]] std::array<std::uint32_t, 4> rest_strides() const noexcept {
        return {12, 12, tangents ? 16U : 0U, centres ? 4U : 0U};
    }
    [[nodiscard]] std::uint32_t rest_bytes() const noexcept {
        return rest_streams(1)[3].first_byte + rest_strides()[3];
    }
    [[nodiscard]] std::array<rest_stream, 4> rest_streams(std::uint64_t capacity) const noexcept {
        std::array<rest_stream, 4> streams{};
        std::uint32_t before = 0;
        for (std::size_t i = 0; i < streams.size(); before += rest_strides()[i++])
            streams[i] = {static_cast<std::uint32_t>(before * capacity), rest_strides()[i]};
        return streams;
    }
    [[nodiscard]] std::size_t joint_bytes() const noexcept {
        return centres ? crowd_method::bone_bytes : sizeof(matrix_rows);
    }

    [[nodiscard]] std::array<buffer, crowd_store::count> buffers() const noexcept {
        using pool = crowd_pool;
        return {{{"runs", pool::words, 4, true},
                 {"indices", pool::indices, 4, true},
                 {"rest vertices", pool::rest, rest_bytes(), false},
                 {"weld lists", pool::entries, 8, true},
                 {"positions", pool::vertices, 12, true},
                 {"positions", pool::vertices, motion_vectors ? 12U : 0U, true},
                 {"normals", pool::vertices, 12, true},
                 {"tangents", pool::vertices, tangents ? 16U : 0U, true},
                 {"all batches", pool::batches, sizeof(run_batch), true},
                 {"batches", pool::batches, sizeof(run_batch), false},
                 {"palettes", pool::joints, joint_bytes(), false},
                 {"weld slots", pool::slots, sizeof(weld_slot), false},
                 {"weld jobs", pool::jobs, sizeof(weld_crowd_job), false}}};
    }

    /// With the spares.
    [[nodiscard]] std::uint64_t bytes(const crowd_counts& counts) const noexcept {
        std::uint64_t sum = crowd_recorder::spare_bytes;
        for (const buffer& each : buffers())
            sum += crowd_buffer_bytes(counts[each.pool] * each.element_bytes);
        return sum;
    }

    [[nodiscard]] status fits(const crowd_counts& counts, const crowd_options& options) const noexcept {
        for (const buffer& each : buffers()) {
            if (crowd_buffer_bytes(counts[each.pool] * each.element_bytes) > options.max_buffer_bytes)
                return {errc::out_of_range, "a buffer would be larger than max_buffer_bytes"};
        }
        if ((std::max)(counts[crowd_pool::vertices], counts[crowd_pool::rest]) > 1U << 28)
            return {errc::out_of_range, "the crowd would have over 2^28 vertices"};
        if (options.budget_bytes != 0 && bytes(counts) > options.budget_bytes)
            return {errc::out_of_range, "the meshes and bodies would need more than budget_bytes"};
        return {};
    }
};

/// `total`, with `after` in place of `before`.
[[nodiscard]] inline crowd_counts exchanged(crowd_counts total, const crowd_counts& before,
                                            const crowd_counts& after) noexcept {
    for (std::size_t i = 0; i < total.size(); ++i) total[i] += after[i] - before[i];
    return total;
}

[[nodiscard]] constexpr std::uint32_t room_for_vertices(std::uint32_t count) noexcept {
    return (count + 3) / 4 * 4;
}

[[nodiscard]] inline crowd_counts needs_of(const crowd_mesh_state& mesh) noexcept {
    crowd_counts needs{};
    for (const crowd_lod& lod : mesh.lods) {
        needs[crowd_pool::words] += lod.geometry->words.size();
        needs[crowd_pool::indices] += lod.geometry->indices.size();
        needs[crowd_pool::rest] += lod.geometry->vertex_count();
    }
    return needs;
}

/// What decides a part's needs, so that a change can be tried before it is made.
struct crowd_part_choice {
    std::uint32_t lod;
    bool own;
};

/// The most that an avatar takes, whatever it hides, and if nobody shares its centres. `choose` gives a
/// part's `crowd_part_choice`.
template <class Choose>
[[nodiscard]] crowd_counts needs_of(const std::vector<crowd_part>& parts, const crowd_seams* in_use,
                                    const crowd_options& options, Choose choose) {
    crowd_counts needs{};
    std::vector<const crowd_bind*> binds;
    std::uint64_t welded = 0;
    for (const crowd_part& part : parts) {
        const crowd_part_choice choice = choose(part);
        const crowd_geometry& mesh = *part.mesh->lods[choice.lod].geometry;
        needs[crowd_pool::vertices] += room_for_vertices(mesh.vertex_count());
        needs[crowd_pool::batches] += mesh.batch_count;
        if (choice.own || (options.skinning != nullptr && crowd_outfits::needs_bake(&part)))
            needs[crowd_pool::rest] += mesh.vertex_count();
        welded += options.weld && mesh.welded ? 1 : 0;
        if (std::find(binds.begin(), binds.end(), mesh.bind.get()) != binds.end()) continue;
        binds.push_back(mesh.bind.get());
        needs[crowd_pool::joints] += mesh.bind->skeleton.size();
    }
    if (in_use != nullptr) welded = (std::max)(welded, std::uint64_t{in_use->geometries.size()});
    needs[crowd_pool::slots] = welded < 2 ? 0 : welded;
    needs[crowd_pool::jobs] = welded < 2 ? 0 : 1;
    return needs;
}

}  // namespace rigcoat::inline v1::detail
