#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "memory.hpp"
#include "weld_pass.hpp"

namespace rigcoat::inline v1::detail {

/// Plans the skinning and the weld of the avatars that have moved.
///
/// The two buffers of positions change places every frame, so last frame's positions are this frame's
/// previous ones. Only an avatar that has just stopped, or whose vertices are new, needs more.
class crowd_skinner {
    using store = crowd_store;

public:
    /// After the memory has been laid out.
    void reset(std::span<crowd_avatar_state* const> avatars, const crowd_memory& memory) {
        // In this order, neighbours' palettes are one upload.
        order_.assign(avatars.begin(), avatars.end());
        std::erase_if(order_, [](const crowd_avatar_state* each) { return each->batches.count == 0; });
        std::sort(order_.begin(), order_.end(), [](const crowd_avatar_state* a, const crowd_avatar_state* b) {
            return a->palette.first < b->palette.first;
        });
        chosen_.reserve(order_.size());
        in_tables_.clear();
        in_tables_.reserve(order_.size());

        const crowd_counts& needs = memory.needs;
        most_bytes_ = static_cast<std::size_t>(needs[crowd_pool::joints] * memory.format.joint_bytes() +
                                               16 * (needs[crowd_pool::slots] + needs[crowd_pool::jobs]));
        most_commands_ = 8;
        own_.clear();
        for (const crowd_avatar_state* avatar : order_) {
            most_commands_ += 4 + avatar->parts.size();
            for (const crowd_part& part : avatar->parts) {
                if (part.shown() && part.own_vertices.count != 0) own_.emplace_back(avatar, &part);
            }
        }
        std::sort(own_.begin(), own_.end(), [](const auto& a, const auto& b) {
            return a.second->own_vertices.first < b.second->own_vertices.first;
        });
        for (const auto& [avatar, part] : own_) {
            most_bytes_ += std::size_t{part->own_vertices.count} * memory.format.rest_bytes();
            most_commands_ += 3;
        }
    }

    void plan(crowd_recorder& record, crowd_memory& memory, const crowd_options& options) {
        record.foresee(most_bytes_, most_commands_);
        for (std::size_t stream = 0; stream < 4; ++stream) {
            for (const auto& [avatar, part] : own_) {
                if (avatar->changed || part->morphed)
                    memory.write_own(record, *part, stream, avatar->changed);
            }
        }
        crowd_buffer &now = memory.buffers[store::positions],
                     &before = memory.buffers[store::previous_positions];
        const auto has_past = [](const crowd_avatar_state& each) {
            return !each.cut && (each.posed || !each.changed);
        };
        if (options.motion_vectors) {
            std::swap(now, before);
            for (const crowd_avatar_state* avatar : order_) {
                if (avatar->in_motion && !avatar->moved()) copy_positions(record, now, before, *avatar);
            }
            choose([&](const crowd_avatar_state& each) { return each.changed && has_past(each); });
            skin(record, memory, options, true);
        }
        choose([](const crowd_avatar_state& each) { return each.moved(); });
        skin(record, memory, options, false);
        for (crowd_avatar_state* avatar : order_) {
            avatar->in_motion = options.motion_vectors && avatar->moved() && has_past(*avatar);
            if (options.motion_vectors && avatar->moved() && !avatar->in_motion)
                copy_positions(record, before, now, *avatar);
        }
    }

private:
    template <class Wanted>
    void choose(Wanted wanted) {
        chosen_.clear();
        for (const crowd_avatar_state* avatar : order_) {
            if (wanted(*avatar)) chosen_.push_back(avatar);
        }
    }

    static void copy_positions(crowd_recorder& record, crowd_buffer to, crowd_buffer from,
                               const crowd_avatar_state& avatar) {
        for (const crowd_part& part : avatar.parts) {
            const std::size_t offset = std::size_t{12} * part.vertices.first;
            if (part.shown()) record.copy(to, offset, from, offset, std::size_t{12} * part.vertices.count);
        }
    }

    /// Skins and welds the chosen avatars, either as they are or into their previous positions.
    void skin(crowd_recorder& record, const crowd_memory& memory, const crowd_options& options,
              bool previous) {
        if (chosen_.empty()) return;
        const auto& b = memory.buffers;
        const auto same = [](const crowd_avatar_state* avatar, std::uint64_t layout) {
            return avatar->layout == layout;
        };
        if (!std::equal(chosen_.begin(), chosen_.end(), in_tables_.begin(), in_tables_.end(), same))
            write_tables(record, memory);
        for (const crowd_avatar_state* avatar : chosen_) {
            const std::size_t size = memory.format.joint_bytes();
            void* const palette = record
                                      .upload<std::uint32_t>(b[store::palettes], size * avatar->palette.first,
                                                             size / 4 * avatar->palette.count)
                                      .data();
            write_palette(static_cast<std::byte*>(palette), *avatar,
                          previous ? avatar->previous_joints : avatar->joints, options.skinning);
        }

        const auto rest = memory.rest_streams();
        const preskin_runs_constants constants{
            .batch_count = batch_count_,
            .streams = previous ? 0 : preskin_normals | (memory.format.tangents ? preskin_tangents : 0),
            .normals = options.normals,
            .rest_positions = rest[0],
            .rest_normals = rest[1],
            .rest_tangents = rest[2],
            .rest_offsets = rest[3]};
        const crowd_buffer positions = b[previous ? store::previous_positions : store::positions];
        const preskin_runs_buffers<crowd_buffer> streams{
            b[store::batches], b[store::runs],    b[store::rest],    b[store::palettes],
            positions,         b[store::normals], b[store::tangents]};
        record.dispatch(options.skinning != nullptr
                            ? *options.skinning->pass(streams, constants)
                            : *preskin_runs_dispatch("preskin_runs", streams, constants));
        record.dispatch(weld_crowd_pass<crowd_buffer>({b[store::lists], b[store::slots], positions,
                                                       b[store::normals], b[store::jobs], b[store::tangents]},
                                                      {job_count_, constants.streams}, most_groups_));
    }

    static bool has_seams(const crowd_avatar_state* avatar) noexcept {
        return avatar->seams && !avatar->seams->words.empty();
    }

    void write_tables(crowd_recorder& record, const crowd_memory& memory) {
        const auto& b = memory.buffers;
        in_tables_.clear();
        batch_count_ = job_count_ = most_groups_ = 0;
        for (const crowd_avatar_state* avatar : chosen_) {
            in_tables_.push_back(avatar->layout);
            record.copy(b[store::batches], sizeof(run_batch) * batch_count_, b[store::all_batches],
                        sizeof(run_batch) * avatar->batches.first, sizeof(run_batch) * avatar->batches.count);
            batch_count_ += avatar->batches.count;
        }
        std::uint32_t slots = 0;
        for (const crowd_avatar_state* avatar : chosen_) {
            if (!has_seams(avatar)) continue;
            const crowd_seams& seams = *avatar->seams;
            record.upload<weld_crowd_job>(b[store::jobs], sizeof(weld_crowd_job) * job_count_++, 1)[0] = {
                seams.entries.first, seams.words[0], seams.words[1], slots};
            most_groups_ = (std::max)(most_groups_, seams.words[0]);
            slots += seams.words[1];
        }
        slots = 0;
        for (const crowd_avatar_state* avatar : chosen_) {
            if (!has_seams(avatar)) continue;
            const std::vector<std::uint64_t>& listed = avatar->seams->geometries;
            const auto room =
                record.upload<weld_slot>(b[store::slots], sizeof(weld_slot) * slots, listed.size());
            for (std::size_t m = 0; m < listed.size(); ++m) room[m] = slot_of(*avatar, listed[m]);
            slots += static_cast<std::uint32_t>(listed.size());
        }
    }

    /// A list from an earlier outfit goes on welding the meshes that are still shown.
    static weld_slot slot_of(const crowd_avatar_state& avatar, std::uint64_t geometry) noexcept {
        for (const crowd_part& part : avatar.parts) {
            if (part.geometry().id == geometry && part.shown())
                return {part.vertices.first, part.geometry().vertex_count()};
        }
        return {.hidden = 1};
    }

    void write_palette(std::byte* out, const crowd_avatar_state& avatar, std::span<const glm::mat4> joints,
                       const crowd_method* method) noexcept {
        for (const crowd_bind* bind : avatar.binds) {
            const std::size_t size = bind->skeleton.size();
            if (method == nullptr) {
                bind->write_rows(out, joints);
                out += size * sizeof(matrix_rows);
                continue;
            }
            for (std::size_t first = 0; first < size; first += matrices_.size()) {
                const std::size_t count = (std::min)(matrices_.size(), size - first);
                for (std::size_t j = 0; j < count; ++j) matrices_[j] = bind->matrix(first + j, joints);
                method->write_bones(out, {matrices_.data(), count});
                out += count * crowd_method::bone_bytes;
            }
        }
    }

    std::vector<crowd_avatar_state*> order_;  ///< those that show anything
    std::vector<const crowd_avatar_state*> chosen_;
    std::vector<std::pair<const crowd_avatar_state*, const crowd_part*>>
        own_;                               ///< with their own rest vertices
    std::vector<std::uint64_t> in_tables_;  ///< the layouts that the device's batches, jobs and slots are for
    std::uint32_t batch_count_ = 0, job_count_ = 0, most_groups_ = 0;
    std::size_t most_bytes_ = 0, most_commands_ = 0;
    std::array<glm::mat4, 64> matrices_{};
};

}  // namespace rigcoat::inline v1::detail
