#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "recorder.hpp"
#include "sizes.hpp"
#include "state.hpp"

namespace rigcoat::inline v1::detail {

/// Gives meshes and bodies their places in the device's buffers, sizes those, and fills them. What has a
/// place keeps it, until the gaps are so large that everything is *repacked*.
class crowd_memory {
    using pool = crowd_pool;

public:
    crowd_format format;
    /// The most that everything can take without gaps. The planner keeps it within the limits.
    crowd_counts needs{};
    std::array<crowd_buffer, crowd_store::count> buffers{};
    bool dirty = false;  ///< something has come, gone or changed since the last `lay_out`

    [[nodiscard]] std::uint32_t vertex_capacity() const noexcept {
        return static_cast<std::uint32_t>(capacity_[pool::vertices]);
    }
    [[nodiscard]] std::size_t bytes() const noexcept {
        return static_cast<std::size_t>(format.bytes(capacity_));
    }

    void release(crowd_part& part) {
        ranges_[pool::vertices].release(part.vertices);
        ranges_[pool::rest].release(part.own_vertices);
    }

    void release(crowd_avatar_state& avatar) {
        for (crowd_part& part : avatar.parts) release(part);
        ranges_[pool::batches].release(avatar.batches);
        ranges_[pool::joints].release(avatar.palette);
    }

    void release(crowd_mesh_state& mesh) {
        for (crowd_lod& lod : mesh.lods) {
            ranges_[pool::words].release(lod.words);
            ranges_[pool::indices].release(lod.indices);
            ranges_[pool::rest].release(lod.rest->vertices);
        }
        mesh.placed = false;
    }

    /// Puts the seams that an avatar wants to use, once they are ready and there is room for them.
    void take_seams(crowd_avatar_state& avatar, const crowd_options& options) {
        const std::shared_ptr<crowd_seams>& wanted = avatar.wanted_seams.front();
        if (wanted == avatar.seams || (wanted && !wanted->done())) return;
        if (wanted && std::find(lists_.begin(), lists_.end(), wanted) == lists_.end()) {
            crowd_counts more = needs;
            more[pool::entries] += wanted->words.size() / 2;
            if (!format.fits(more, options)) return;
            needs = more;
            lists_.push_back(wanted);
        }
        avatar.seams = wanted;
        avatar.changed = true;
    }

    void lay_out(crowd_recorder& record, std::span<crowd_mesh_state* const> meshes,
                 std::span<crowd_avatar_state* const> avatars, const crowd_options& options) {
        release_unused(avatars);
        const crowd_counts held = ends_;
        bool repack = std::exchange(rest_bytes_, format.rest_bytes()) != format.rest_bytes();
        if (!repack) {
            place(meshes, avatars);
            repack = !format.fits(ends_, options) || is_wasteful();
        }
        if (repack) {
            forget_places(meshes, avatars);
            place(meshes, avatars);
        }
        resize(record, repack ? crowd_counts{} : held, options);
        fill(record, meshes, avatars);
        dirty = false;
    }

    [[nodiscard]] std::array<rest_stream, 4> rest_streams() const noexcept {
        return format.rest_streams(capacity_[pool::rest]);
    }

    /// Uploads one stream of a part's own rest vertices. Unless `all`, only if it was given that stream.
    void write_own(crowd_recorder& record, const crowd_part& part, std::size_t stream, bool all) const {
        const auto [first_byte, stride] = rest_streams()[stream];
        const crowd_range range = part.own_vertices;
        strided<const std::byte> values = stream_of(*part.own_rest(), {}, stream);
        if (values.empty() && !all) return;
        if (values.empty()) values = stream_of(*part.rest(), stream);
        pack(record.upload<std::byte>(buffers[crowd_store::rest],
                                      first_byte + std::size_t{range.first} * stride,
                                      std::size_t{range.count} * stride),
             values, stride);
    }

private:
    /// Lets go of the outfits' rest vertices and lists that nobody uses, and of what will be placed again.
    void release_unused(std::span<crowd_avatar_state* const> avatars) {
        std::vector<const void*> used;
        for (crowd_avatar_state* avatar : avatars) {
            used.push_back(avatar->seams.get());
            for (crowd_part& part : avatar->parts) {
                if (!part.baked.empty() && part.own_rest() == nullptr) used.push_back(part.rest().get());
                if (part.own_rest() == nullptr) ranges_[pool::rest].release(part.own_vertices);
            }
            if (!avatar->changed) continue;
            ranges_[pool::batches].release(avatar->batches);
            ranges_[pool::joints].release(avatar->palette);
        }
        std::sort(used.begin(), used.end(), std::less<>());
        const auto unused = [&](const void* each) {
            return !std::binary_search(used.begin(), used.end(), each, std::less<>());
        };
        for (const auto& rest : rests_) {
            if (unused(rest.get())) ranges_[pool::rest].release(rest->vertices);
        }
        for (const auto& list : lists_) {
            if (!unused(list.get())) continue;
            ranges_[pool::entries].release(list->entries);
            needs[pool::entries] -= list->words.size() / 2;
        }
        std::erase_if(rests_, [&](const auto& rest) { return unused(rest.get()); });
        std::erase_if(lists_, [&](const auto& list) { return unused(list.get()); });
    }

    void forget_places(std::span<crowd_mesh_state* const> meshes,
                       std::span<crowd_avatar_state* const> avatars) {
        for (crowd_mesh_state* mesh : meshes) {
            for (crowd_lod& lod : mesh->lods) lod.words = lod.indices = lod.rest->vertices = {};
            mesh->placed = false;
        }
        for (crowd_avatar_state* avatar : avatars) {
            for (crowd_part& part : avatar->parts) part.vertices = part.own_vertices = {};
            avatar->batches = avatar->palette = {};
            avatar->changed = avatar->redrawn = true;
        }
        for (const auto& rest : rests_) rest->vertices = {};
        for (const auto& list : lists_) list->entries = {};
        rests_.clear();
        new_rests_.clear();
        new_lists_.clear();
        ranges_ = {};
    }

    /// Whether the range had no place and now has one.
    bool take(std::size_t from, crowd_range& range, std::size_t count) noexcept {
        if (range.count != 0 || count == 0) return false;
        range = ranges_[from].take(static_cast<std::uint32_t>(count));
        return true;
    }

    void place(std::span<crowd_mesh_state* const> meshes, std::span<crowd_avatar_state* const> avatars) {
        for (crowd_mesh_state* mesh : meshes) {
            for (crowd_lod& lod : mesh->lods) {
                take(pool::words, lod.words, lod.geometry->words.size());
                take(pool::indices, lod.indices, lod.geometry->indices.size());
                if (take(pool::rest, lod.rest->vertices, lod.geometry->vertex_count()))
                    new_rests_.push_back(lod.rest.get());
            }
        }
        for (const auto& list : lists_) {
            if (take(pool::entries, list->entries, list->words.size() / 2)) new_lists_.push_back(list);
        }
        for (crowd_avatar_state* avatar : avatars) {
            if (avatar->changed) place(*avatar);
        }
        for (std::size_t i = 0; i < ends_.size(); ++i) ends_[i] = ranges_[i].end();
        ends_[pool::slots] = needs[pool::slots];
        ends_[pool::jobs] = needs[pool::jobs];
    }

    void place(crowd_avatar_state& avatar) {
        std::size_t batches = 0, joints = 0;
        avatar.binds.clear();
        for (crowd_part& part : avatar.parts) {
            const crowd_geometry& mesh = part.geometry();
            take(pool::vertices, part.vertices, room_for_vertices(mesh.vertex_count()));
            if (part.own_rest() != nullptr) {
                take(pool::rest, part.own_vertices, mesh.vertex_count());
            } else if (take(pool::rest, part.rest()->vertices, mesh.vertex_count())) {
                rests_.push_back(part.rest());
                new_rests_.push_back(part.rest().get());
            }
            if (!part.shown()) continue;
            batches += mesh.batch_count;
            if (std::find(avatar.binds.begin(), avatar.binds.end(), mesh.bind.get()) != avatar.binds.end())
                continue;
            avatar.binds.push_back(mesh.bind.get());
            joints += mesh.bind->skeleton.size();
        }
        take(pool::batches, avatar.batches, batches);
        take(pool::joints, avatar.palette, joints);
    }

    /// Repacking skins everyone, so it waits until it would halve the buffers and save a megabyte.
    [[nodiscard]] bool is_wasteful() const noexcept {
        crowd_counts used{};
        for (std::size_t i = 0; i < used.size(); ++i) used[i] = ranges_[i].used();
        return format.bytes(ends_) > 2 * format.bytes(used) + (1U << 20);
    }

    /// A buffer gets a quarter more than it needs, where the limits allow.
    void resize(crowd_recorder& record, const crowd_counts& held, const crowd_options& options) {
        const auto old_streams = rest_streams();
        const crowd_buffer old_rest = buffers[crowd_store::rest];
        for (std::size_t i = 0; i < capacity_.size(); ++i) {
            if (ends_[i] > capacity_[i] || ends_[i] < (capacity_[i] + 2) / 3)
                capacity_[i] = ends_[i] + ends_[i] / 16 * 4;
        }
        if (!format.fits(capacity_, options)) capacity_ = ends_;
        const auto all = format.buffers();
        for (std::size_t i = 0; i < all.size(); ++i) {
            const auto bytes = [&](const crowd_counts& counts) {
                return static_cast<std::size_t>(counts[all[i].pool] * all[i].element_bytes);
            };
            record.resize(buffers[i], all[i].name, bytes(capacity_), all[i].kept ? bytes(held) : 0);
        }
        // Each stream has a new start, since a buffer of another capacity has another size.
        const std::uint64_t kept = (std::min)(held[pool::rest], capacity_[pool::rest]);
        for (std::size_t i = 0; i < old_streams.size() && old_rest != buffers[crowd_store::rest]; ++i) {
            record.copy(buffers[crowd_store::rest], rest_streams()[i].first_byte, old_rest,
                        old_streams[i].first_byte,
                        static_cast<std::size_t>(kept * old_streams[i].stride_bytes));
        }
    }

    void fill(crowd_recorder& record, std::span<crowd_mesh_state* const> meshes,
              std::span<crowd_avatar_state* const> avatars) {
        const auto upload = [&](std::size_t to, std::size_t offset, const auto& values, const auto& owner) {
            record.upload(buffers[to], offset, std::as_bytes(std::span(values)), owner);
        };
        for (crowd_mesh_state* mesh : meshes) {
            if (std::exchange(mesh->placed, true)) continue;
            for (const crowd_lod& lod : mesh->lods) {
                upload(crowd_store::runs, std::size_t{4} * lod.words.first, lod.geometry->words,
                       lod.geometry);
                upload(crowd_store::indices, std::size_t{4} * lod.indices.first, lod.geometry->indices,
                       lod.geometry);
            }
        }
        for (std::size_t stream = 0; stream < 4; ++stream) {
            const auto [first_byte, stride] = rest_streams()[stream];
            for (const crowd_rest* rest : new_rests_) {
                const auto packed =
                    std::make_shared<std::vector<std::byte>>(std::size_t{rest->vertices.count} * stride);
                pack(*packed, stream_of(*rest, stream), stride);
                upload(crowd_store::rest, first_byte + std::size_t{rest->vertices.first} * stride, *packed,
                       packed);
            }
        }
        new_rests_.clear();
        for (const auto& list : std::exchange(new_lists_, {}))
            upload(crowd_store::lists, std::size_t{8} * list->entries.first, list->words, list);
        for (crowd_avatar_state* avatar : avatars) {
            if (!avatar->changed) continue;
            avatar->layout = ++layouts_;
            const auto batches = std::make_shared<std::vector<run_batch>>(batches_of(*avatar));
            upload(crowd_store::all_batches, sizeof(run_batch) * avatar->batches.first, *batches, batches);
        }
    }

    static std::vector<run_batch> batches_of(const crowd_avatar_state& avatar) {
        std::vector<worn_runs> worn;
        for (const crowd_part& part : avatar.parts) {
            if (!part.shown()) continue;
            std::size_t first_joint = avatar.palette.first;
            for (auto bind = avatar.binds.begin(); *bind != part.geometry().bind.get(); ++bind)
                first_joint += (*bind)->skeleton.size();
            const crowd_range input = part.own_rest() != nullptr ? part.own_vertices : part.rest()->vertices;
            worn.push_back({part.geometry().words, part.mesh->lods[part.lod].words.first, input.first,
                            part.vertices.first, static_cast<std::uint32_t>(first_joint)});
        }
        std::vector<run_batch> batches(avatar.batches.count);
        [[maybe_unused]] const status written = write_run_batches(batches, worn);
        assert(written);
        return batches;
    }

    static strided<const std::byte> stream_of(const crowd_vertices& vertices,
                                              std::span<const std::uint32_t> offsets,
                                              std::size_t stream) noexcept {
        const auto view = [](const auto& values) {
            return strided<const std::byte>(values.data(), values.size(), sizeof(*values.data()));
        };
        return std::array{view(vertices.positions), view(vertices.normals), view(vertices.tangents),
                          view(offsets)}[stream];
    }

    static strided<const std::byte> stream_of(const crowd_rest& rest, std::size_t stream) noexcept {
        return stream_of(rest.geometry->vertices,
                         rest.offsets.empty() ? rest.geometry->offsets : rest.offsets, stream);
    }

    /// A stream that a mesh lacks is zeros.
    static void pack(std::span<std::byte> out, strided<const std::byte> values, std::size_t stride) noexcept {
        if (out.empty()) return;
        if (values.empty()) {
            std::memset(out.data(), 0, out.size());
        } else if (values.stride() == stride) {
            std::memcpy(out.data(), values.data(), out.size());
        } else {
            for (std::size_t i = 0; i < values.size(); ++i)
                std::memcpy(&out[i * stride], values.data(i), stride);
        }
    }

    std::array<crowd_ranges, pool::count> ranges_{};
    crowd_counts ends_{}, capacity_{};
    std::uint32_t rest_bytes_ = 0;
    std::uint64_t layouts_ = 0;
    /// The outfits' rest vertices and lists that the device holds, and all that it has yet to be sent.
    std::vector<std::shared_ptr<crowd_rest>> rests_;
    std::vector<std::shared_ptr<crowd_seams>> lists_, new_lists_;
    std::vector<const crowd_rest*> new_rests_;
};

}  // namespace rigcoat::inline v1::detail
