#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "detail/memory.hpp"
#include "detail/outfits.hpp"
#include "detail/skinner.hpp"
#include "detail/sky.hpp"
#include "inputs.hpp"
#include "job.hpp"
#include "plan.hpp"

namespace rigcoat::inline v1 {

class crowd_planner;
inline namespace RIGCOAT_DETAIL_TARGET {
/// Fails, naming the first option that is out of range.
inline result<crowd_planner> make_crowd_planner(const crowd_options& options);
}  // namespace RIGCOAT_DETAIL_TARGET

/// Skins, welds and weathers a crowd: tell it what has changed, and it gives each frame's work as plain
/// records. Call it from one thread at a time. A call that fails has changed nothing. A stale handle is
/// `index_out_of_range`, and a change that would pass `budget_bytes` or `max_buffer_bytes` is `out_of_range`.
class crowd_planner {
    using avatar_state = detail::crowd_avatar_state;
    using part = detail::crowd_part;

public:
    crowd_planner(crowd_planner&&) noexcept = default;
    crowd_planner& operator=(crowd_planner&&) noexcept = default;

    /// Registers a mesh for any number of avatars to wear, from its LODs, finest first. A failure's `part` is
    /// the LOD.
    result<crowd_mesh> add_mesh(std::span<const crowd_mesh_input> lods) {
        if (lods.empty()) return status{errc::size_mismatch, "a mesh needs at least one LOD", 0};
        detail::crowd_mesh_state mesh{.id = ++ids_};
        detail::crowd_format format = memory_.format;
        for (const crowd_mesh_input& lod : lods) {
            auto read = detail::read_crowd_geometry(lod);
            if (!read)
                return status{read.error().code, read.error().message, read.error().index, mesh.lods.size()};
            read->id = ++ids_;
            read->bind = detail::share(
                binds_, [&](const detail::crowd_bind& each) { return each == *read->bind; },
                [&] { return read->bind; });
            format.tangents = format.tangents || (options_.tangents && !lod.vertices.tangents.empty());
            const auto geometry = std::make_shared<const detail::crowd_geometry>(*std::move(read));
            mesh.lods.push_back(
                {geometry, std::make_shared<detail::crowd_rest>(detail::crowd_rest{geometry})});
        }
        const detail::crowd_counts needs = detail::exchanged(memory_.needs, {}, needs_of(mesh));
        if (const status room = format.fits(needs, options_); !room) return room;
        memory_.format = format;
        memory_.needs = needs;
        memory_.dirty = true;
        return meshes_.add(std::move(mesh)).handle;
    }

    /// The same for a mesh with one LOD.
    result<crowd_mesh> add_mesh(const crowd_mesh_input& mesh) { return add_mesh(std::span(&mesh, 1)); }

    /// Fails while an avatar wears it.
    status remove_mesh(crowd_mesh handle) {
        detail::crowd_mesh_state* const mesh = meshes_.find(handle);
        if (mesh == nullptr) return stale(handle);
        if (mesh->wearers != 0) return {errc::invalid_option, "an avatar still wears the mesh", handle.index};
        memory_.needs = detail::exchanged(memory_.needs, needs_of(*mesh), {});
        memory_.release(*mesh);
        memory_.dirty = true;
        meshes_.remove(*mesh);
        return {};
    }

    /// `rest_joints` are its joints in avatar space, with its shape and no animation. It stands so until it
    /// is posed. Fails as `dress` does.
    result<crowd_avatar> add_avatar(std::span<const glm::mat4> rest_joints,
                                    std::span<const crowd_mesh> outfit = {}) {
        if (rest_joints.empty() || rest_joints.size() > max_run_palette_size)
            return status{errc::out_of_range, "an avatar has from 1 to 65,536 joints"};
        if (const status sound = check_joints(rest_joints, rest_joints.size()); !sound) return sound;
        avatar_state avatar{.id = ++ids_, .shape = shape_of(rest_joints)};
        avatar.joints = avatar.previous_joints = *avatar.shape;
        if (const status dressed = dress(avatar, outfit); !dressed) return dressed;
        memory_.dirty = true;
        return avatars_.add(std::move(avatar)).handle;
    }

    status remove_avatar(crowd_avatar handle) {
        avatar_state* const avatar = avatars_.find(handle);
        if (avatar == nullptr) return stale(handle);
        for (const part& worn : avatar->parts) --worn.mesh->wearers;
        memory_.needs = detail::exchanged(memory_.needs, avatar->needs, {});
        memory_.release(*avatar);
        memory_.dirty = true;
        avatars_.remove(*avatar);
        return {};
    }

    /// Says all that an avatar wears. A mesh that it keeps on keeps its state, and a new one starts at the
    /// avatar's LOD. Fails if a mesh is listed twice or does not suit the avatar's joints; `part` is its
    /// place.
    status dress(crowd_avatar handle, std::span<const crowd_mesh> outfit) {
        avatar_state* const avatar = avatars_.find(handle);
        return avatar != nullptr ? dress(*avatar, outfit) : stale(handle);
    }

    /// Gives new rest joints, after a slider has moved. The old seams are welded until the new are ready.
    status set_shape(crowd_avatar handle, std::span<const glm::mat4> rest_joints) {
        avatar_state* const avatar = avatars_.find(handle);
        if (avatar == nullptr) return stale(handle);
        if (same(*avatar->shape, rest_joints)) return {};
        if (const status sound = check_joints(rest_joints, avatar->joints.size()); !sound) return sound;
        avatar->shape = shape_of(rest_joints);
        avatar->changed = true;
        avatar->asked = false;
        if (!avatar->ever_posed) move(*avatar, rest_joints);
        return {};
    }

    /// Chooses the LOD of all that an avatar wears, and will wear. A mesh with fewer shows its last.
    status set_lod(crowd_avatar handle, std::uint32_t lod) {
        avatar_state* const avatar = avatars_.find(handle);
        if (avatar == nullptr) return stale(handle);
        if (const status changed = set_lod(*avatar, nullptr, lod); !changed) return changed;
        avatar->lod = lod;
        return {};
    }

    /// The same for one mesh that it wears.
    status set_lod(crowd_avatar handle, crowd_mesh mesh, std::uint32_t lod) {
        const auto found = find_part(handle, mesh);
        return found ? set_lod(*found->first, found->second, lod) : found.error();
    }

    /// A hidden mesh is not skinned, welded or drawn, and shelters nothing.
    status set_hidden(crowd_avatar handle, crowd_mesh mesh, bool hidden) {
        const auto found = find_part(handle, mesh);
        if (found && std::exchange(found->second->hidden, hidden) != hidden) redraw(*found->first);
        return found.error();
    }

    /// Gives an avatar its own rest vertices for a mesh, or with none the mesh's again. It copies them, and
    /// they hold until the next call. Seams and centres stay those of the mesh.
    status set_rest(crowd_avatar handle, crowd_mesh mesh, const crowd_rest_input& rest) {
        const auto found = find_part(handle, mesh);
        if (!found) return found.error();
        avatar_state& avatar = *found->first;
        part& worn = *found->second;
        if (rest.lod >= worn.mesh->lods.size())
            return {errc::index_out_of_range, "the mesh has no such LOD", rest.lod};
        const detail::crowd_geometry& geometry = *worn.mesh->lods[rest.lod].geometry;
        if (const status sound = detail::check_crowd_vertices(rest, geometry.vertex_count()); !sound)
            return sound;
        if (!rest.tangents.empty() && geometry.vertices.tangents.empty())
            return {errc::invalid_option, "the mesh was registered without tangents"};
        const bool own = !rest.positions.empty() || !rest.normals.empty() || !rest.tangents.empty();
        const bool shown = rest.lod == worn.lod, had = worn.own_rest(rest.lod) != nullptr;
        if (shown && own != had) {
            const auto choose = [&](const part& each) {
                return &each == &worn ? choice{each.lod, own} : as_it_is(each);
            };
            if (const status room = admit(avatar, avatar.parts, choose); !room) return room;
            avatar.changed = true;
        }
        if (!own && !had) return {};
        worn.own.resize(worn.mesh->lods.size());
        // A stream that is no longer given must be sent again, from the mesh.
        const detail::crowd_vertices& old = worn.own[rest.lod];
        if (shown && (old.positions.size() > rest.positions.size() ||
                      old.normals.size() > rest.normals.size() || old.tangents.size() > rest.tangents.size()))
            avatar.changed = true;
        if (detail::copy_crowd_vertices(worn.own[rest.lod], rest) && shown && !worn.hidden)
            worn.morphed = avatar.morphed = true;
        return {};
    }

    /// Gives an avatar's joints in avatar space, and its place. Both hold until the next call, and joints
    /// that have not changed cost no skinning. Allocates nothing.
    status pose(crowd_avatar handle, std::span<const glm::mat4> joints,
                const crowd_place& place = {}) noexcept {
        avatar_state* const avatar = avatars_.find(handle);
        if (avatar == nullptr) return stale(handle);
        if (!detail::is_finite(place.placement)) return {errc::not_finite, "the placement is not finite"};
        if (const status sound = sky_.accepts(place); !sound) return sound;
        if (!same(avatar->joints, joints)) {
            if (const status sound = check_joints(joints, avatar->joints.size()); !sound) return sound;
            move(*avatar, joints);
        }
        // The step from where it stood before its first pose is no motion.
        avatar->cut = avatar->cut || place.teleported || !avatar->ever_posed;
        avatar->ever_posed = true;
        const bool teleported = avatar->place.teleported || place.teleported;
        avatar->place = place;
        avatar->place.teleported = teleported;
        return {};
    }

    /// Changes `budget_bytes`. The weather makes do with what is left. Fails if the meshes and bodies need
    /// more.
    status set_budget(std::size_t bytes) noexcept {
        crowd_options wanted = options_;
        wanted.budget_bytes = bytes;
        if (const status room = memory_.format.fits(memory_.needs, wanted); !room) return room;
        memory_.dirty = memory_.dirty || options_.budget_bytes != bytes;
        options_.budget_bytes = bytes;
        return {};
    }

    /// The next piece of slow work, or an empty job. Take them all each frame. Until an outfit's jobs have
    /// run, its new seams are open and its new meshes are skinned as if linearly.
    [[nodiscard]] crowd_job take_job() {
        for (avatar_state* avatar : avatars_.all()) outfits_.ask(*avatar, options_, queue_);
        return queue_.take();
    }

    /// Plans a frame, at a time on the engine's own clock. It never waits, and once `out` has held a frame
    /// like this one it allocates nothing.
    status plan(crowd_plan& out, std::uint64_t microseconds, const crowd_weather& weather = {}) {
        if (const status sound = sky_.accepts(weather); !sound) return sound;
        const std::span<avatar_state* const> avatars = avatars_.all();
        for (avatar_state* avatar : avatars) {
            outfits_.ask(*avatar, options_, queue_);
            detail::crowd_outfits::take_centres(*avatar);
            memory_.take_seams(*avatar, options_);
            memory_.dirty = memory_.dirty || avatar->changed;
        }
        queue_.tidy();

        record_.begin(out);
        const bool laid_out = memory_.dirty;
        if (laid_out) {
            memory_.lay_out(record_, meshes_.all(), avatars, options_);
            skinner_.reset(avatars, memory_);
        }
        skinner_.plan(record_, memory_, options_);
        describe_bodies(out);
        const std::size_t budget = options_.budget_bytes, bodies = memory_.bytes();
        const std::size_t left = budget == 0 ? ~std::size_t{0} : budget - bodies;
        const std::size_t sky = sky_.plan(
            record_, queue_,
            {options_, meshes_.all(), avatars, out.draws_, laid_out, memory_.vertex_capacity(), left},
            microseconds, weather, out);
        if (avatars.empty()) record_.free_spares();
        record_.end();
        out.budget_bytes = budget == 0 ? bodies + sky : budget;
        out.number = ++*frames_;
        out.planner = reinterpret_cast<std::uintptr_t>(frames_.get());
        out.skinning = options_.skinning;
        for (avatar_state* avatar : avatars) avatar->end_frame();
        return {};
    }

private:
    using choice = detail::crowd_part_choice;
    friend result<crowd_planner>;
    friend result<crowd_planner> RIGCOAT_DETAIL_TARGET::make_crowd_planner(const crowd_options&);
    crowd_planner() = default;

    static constexpr status stale(crowd_mesh handle) noexcept {
        return {errc::index_out_of_range, "the mesh handle is stale: it was removed, or never added",
                handle.index};
    }
    static constexpr status stale(crowd_avatar handle) noexcept {
        return {errc::index_out_of_range, "the avatar handle is stale: it was removed, or never added",
                handle.index};
    }

    static bool same(std::span<const glm::mat4> a, std::span<const glm::mat4> b) noexcept {
        return a.size() == b.size() &&
               std::memcmp(std::as_bytes(a).data(), std::as_bytes(b).data(), a.size_bytes()) == 0;
    }

    static status check_joints(std::span<const glm::mat4> joints, std::size_t count) noexcept {
        if (joints.size() != count)
            return detail::sizes_differ("the joint count is not the one that the avatar was added with",
                                        joints.size(), count);
        const std::size_t first = detail::first_not_finite(joints);
        return first == no_index ? status{} : status{errc::not_finite, "a joint is not finite", first};
    }

    std::shared_ptr<const detail::crowd_joints> shape_of(std::span<const glm::mat4> joints) {
        return detail::share(
            shapes_, [&](const detail::crowd_joints& each) { return same(each, joints); },
            [&] { return std::make_shared<const detail::crowd_joints>(joints.begin(), joints.end()); });
    }

    static void move(avatar_state& avatar, std::span<const glm::mat4> joints) noexcept {
        if (!std::exchange(avatar.posed, true)) avatar.joints.swap(avatar.previous_joints);
        std::copy(joints.begin(), joints.end(), avatar.joints.begin());
    }

    static void redraw(avatar_state& avatar) noexcept {
        avatar.changed = avatar.redrawn = true;
        avatar.asked = false;
    }

    static choice as_it_is(const part& worn) noexcept { return at_lod(worn, worn.lod); }
    static choice at_lod(const part& worn, std::uint32_t lod) noexcept {
        lod = (std::min)(lod, static_cast<std::uint32_t>(worn.mesh->lods.size() - 1));
        return {lod, worn.own_rest(lod) != nullptr};
    }

    /// Sets aside the memory for an avatar as it is about to be.
    template <class Choose>
    status admit(avatar_state& avatar, const std::vector<part>& parts, Choose choose) {
        const detail::crowd_counts own = needs_of(parts, avatar.seams.get(), options_, choose);
        const detail::crowd_counts all = detail::exchanged(memory_.needs, avatar.needs, own);
        if (const status room = memory_.format.fits(all, options_); !room) return room;
        avatar.needs = own;
        memory_.needs = all;
        return {};
    }

    static part* find_part(std::vector<part>& parts, crowd_mesh mesh) noexcept {
        const auto found = std::find_if(parts.begin(), parts.end(),
                                        [&](const part& each) { return each.mesh->handle == mesh; });
        return found != parts.end() ? &*found : nullptr;
    }

    result<std::pair<avatar_state*, part*>> find_part(crowd_avatar handle, crowd_mesh mesh) const noexcept {
        avatar_state* const avatar = avatars_.find(handle);
        if (avatar == nullptr) return stale(handle);
        if (meshes_.find(mesh) == nullptr) return stale(mesh);
        part* const worn = find_part(avatar->parts, mesh);
        if (worn == nullptr)
            return status{errc::invalid_option, "the avatar does not wear the mesh", mesh.index};
        return std::pair(avatar, worn);
    }

    status dress(avatar_state& avatar, std::span<const crowd_mesh> outfit) {
        const auto is = [](const part& worn, crowd_mesh mesh) { return worn.mesh->handle == mesh; };
        if (std::equal(avatar.parts.begin(), avatar.parts.end(), outfit.begin(), outfit.end(), is)) return {};
        std::vector<part> parts;
        for (const crowd_mesh handle : outfit) {
            detail::crowd_mesh_state* const mesh = meshes_.find(handle);
            status suits =
                mesh != nullptr ? detail::check_crowd_wearer(*mesh, avatar.joints.size()) : stale(handle);
            if (find_part(parts, handle) != nullptr)
                suits = {errc::invalid_option, "the outfit lists a mesh twice", handle.index};
            if (!suits) return {suits.code, suits.message, suits.index, parts.size()};
            parts.push_back({.mesh = mesh});
            parts.back().lod = at_lod(parts.back(), avatar.lod).lod;
        }
        const auto choose = [&](const part& each) {
            const part* const kept = find_part(avatar.parts, each.mesh->handle);
            return as_it_is(kept != nullptr ? *kept : each);
        };
        if (const status room = admit(avatar, parts, choose); !room) return room;
        for (part& worn : parts) {
            worn.id = ++ids_;
            ++worn.mesh->wearers;
            if (part* const kept = find_part(avatar.parts, worn.mesh->handle)) std::swap(worn, *kept);
        }
        for (part& old : std::exchange(avatar.parts, std::move(parts))) {
            --old.mesh->wearers;
            memory_.release(old);
        }
        redraw(avatar);
        return {};
    }

    /// Of one part, or with null of all.
    status set_lod(avatar_state& avatar, const part* only, std::uint32_t lod) {
        const auto choose = [&](const part& each) {
            return at_lod(each, only == nullptr || only == &each ? lod : each.lod);
        };
        const auto stays = [&](const part& each) { return choose(each).lod == each.lod; };
        if (std::all_of(avatar.parts.begin(), avatar.parts.end(), stays)) return {};
        if (const status room = admit(avatar, avatar.parts, choose); !room) return room;
        for (part& worn : avatar.parts) {
            if (stays(worn)) continue;
            worn.lod = choose(worn).lod;
            memory_.release(worn);
        }
        redraw(avatar);
        return {};
    }

    void describe_bodies(crowd_plan& out) {
        using store = detail::crowd_store;
        out.positions = record_.show(memory_.buffers[store::positions]);
        out.previous_positions = record_.show(memory_.buffers[store::previous_positions]);
        out.normals = record_.show(memory_.buffers[store::normals]);
        out.tangents = record_.show(memory_.buffers[store::tangents]);
        out.indices = record_.show(memory_.buffers[store::indices]);
        out.weather = {};
        std::size_t parts = 0;
        for (const avatar_state* avatar : avatars_.all()) parts += avatar->parts.size();
        out.draws_.clear();
        out.draws_.reserve(parts);
        out.bodies.clear();
        for (const avatar_state* avatar : avatars_.all()) {
            const std::size_t first = out.draws_.size();
            for (const part& worn : avatar->parts) {
                if (!worn.shown()) continue;
                const detail::crowd_range indices = worn.mesh->lods[worn.lod].indices;
                out.draws_.push_back({worn.mesh->handle, worn.lod, worn.vertices.first,
                                      worn.geometry().vertex_count(), indices.first, indices.count});
            }
            const glm::mat4& placement = avatar->place.placement;
            out.bodies.push_back({avatar->handle, std::span(out.draws_).subspan(first), placement,
                                  avatar->cut ? placement : avatar->previous_placement, avatar->moved(),
                                  avatar->redrawn, avatar->settled()});
        }
    }

    crowd_options options_{.up = up_axis::y};
    detail::crowd_table<detail::crowd_mesh_state> meshes_;
    detail::crowd_table<avatar_state> avatars_;
    std::vector<std::weak_ptr<const detail::crowd_bind>> binds_;
    std::vector<std::weak_ptr<const detail::crowd_joints>> shapes_;
    detail::crowd_queue queue_;
    detail::crowd_outfits outfits_;
    detail::crowd_memory memory_;
    detail::crowd_skinner skinner_;
    detail::crowd_sky sky_;
    detail::crowd_recorder record_;
    std::uint64_t ids_ = 0;
    std::unique_ptr<std::uint64_t> frames_;  ///< its address names the planner, wherever that moves
};

inline result<crowd_planner> RIGCOAT_DETAIL_TARGET::make_crowd_planner(const crowd_options& options) {
    const up_axis up = options.up;
    if (up != up_axis::y && up != up_axis::z) return status{errc::invalid_option, "up must be y or z"};
    if (options.normals > normal_rule::per_joint)
        return status{errc::invalid_option, "normals is not a normal_rule"};
    if (const auto rule = detail::make_weld_rule(options.seams); !rule) return rule.error();
    if (options.max_buffer_bytes < 1024)
        return status{errc::invalid_option, "max_buffer_bytes must be 1,024 or more"};
    crowd_planner planner;
    planner.frames_ = std::make_unique<std::uint64_t>();
    planner.options_ = options;
    planner.options_.max_buffer_bytes = (std::min)(options.max_buffer_bytes, std::size_t{0xFFFFFFF0U});
    planner.memory_.format = {.centres = options.skinning != nullptr,
                              .motion_vectors = options.motion_vectors};
    if (const status room = planner.memory_.format.fits({}, options); !room)
        return status{errc::invalid_option, "budget_bytes is too small to hold anything"};
    if (const status sound = planner.sky_.start(planner.options_); !sound) return sound;
    return planner;
}

}  // namespace rigcoat::inline v1
