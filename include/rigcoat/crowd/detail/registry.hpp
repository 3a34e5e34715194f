#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "memory.hpp"
#include "sky/mesh.hpp"
#include "state.hpp"

namespace rigcoat::inline v1::detail {

/// Takes what an engine says between two plans. Each call checks everything, and sets aside the memory that
/// it needs, before it changes anything. The contracts are `crowd_planner`'s.
class crowd_registry {
    using avatar_state = crowd_avatar_state;
    using part = crowd_part;
    using choice = crowd_part_choice;

public:
    crowd_options options{.up = up_axis::y};
    crowd_table<crowd_mesh_state> meshes;
    crowd_table<avatar_state> avatars;
    crowd_memory memory;

    result<crowd_mesh> add_mesh(std::span<const crowd_mesh_input> lods) {
        if (lods.empty()) return status{errc::size_mismatch, "a mesh needs at least one LOD", 0};
        std::uint64_t ids = ids_;  // they reach the plans, so a failure must use none up
        crowd_mesh_state mesh{.id = ++ids};
        crowd_format format = memory.format;
        for (const crowd_mesh_input& lod : lods) {
            auto read = read_crowd_geometry(lod);
            if (!read)
                return status{read.error().code, read.error().message, read.error().index, mesh.lods.size()};
            read->id = ++ids;
            read->bind = share(
                binds_,
                [&](const crowd_bind& each) { return each == *read->bind || move_to_palette(*read, each); },
                [&] { return read->bind; });
            format.tangents = format.tangents || (options.tangents && !lod.vertices.tangents.empty());
            const auto geometry = std::make_shared<const crowd_geometry>(*std::move(read));
            mesh.lods.push_back({geometry, std::make_shared<crowd_rest>(crowd_rest{geometry})});
        }
        const crowd_counts needs = exchanged(memory.needs, {}, needs_of(mesh));
        if (const status room = format.fits(needs, options); !room) return room;
        ids_ = ids;
        memory.format = format;
        memory.needs = needs;
        memory.dirty = true;
        mesh.sky = make_sky_mesh(mesh, options);
        return meshes.add(std::move(mesh)).handle;
    }

    status remove_mesh(crowd_mesh handle) {
        crowd_mesh_state* const mesh = meshes.find(handle);
        if (mesh == nullptr) return stale(handle);
        if (mesh->wearers != 0) return {errc::invalid_option, "an avatar still wears the mesh", handle.index};
        memory.needs = exchanged(memory.needs, needs_of(*mesh), {});
        memory.release(*mesh);
        memory.dirty = true;
        meshes.remove(*mesh);
        return {};
    }

    result<crowd_avatar> add_avatar(std::span<const glm::mat4> rest_joints,
                                    std::span<const crowd_mesh> outfit) {
        if (rest_joints.empty() || rest_joints.size() > max_run_palette_size)
            return status{errc::out_of_range, "an avatar has from 1 to 65,536 joints"};
        if (const status sound = check_joints(rest_joints, rest_joints.size()); !sound) return sound;
        avatar_state avatar{.shape = shape_of(rest_joints)};
        avatar.joints = avatar.previous_joints = *avatar.shape;
        if (const status dressed = dress(avatar, outfit); !dressed) return dressed;
        avatar.id = ++ids_;
        memory.dirty = true;
        return avatars.add(std::move(avatar)).handle;
    }

    status remove_avatar(crowd_avatar handle) {
        avatar_state* const avatar = avatars.find(handle);
        if (avatar == nullptr) return stale(handle);
        for (const part& worn : avatar->parts) --worn.mesh->wearers;
        memory.needs = exchanged(memory.needs, avatar->needs, {});
        memory.release(*avatar);
        memory.dirty = true;
        avatars.remove(*avatar);
        return {};
    }

    status dress(crowd_avatar handle, std::span<const crowd_mesh> outfit) {
        avatar_state* const avatar = avatars.find(handle);
        return avatar != nullptr ? dress(*avatar, outfit) : stale(handle);
    }

    status set_shape(crowd_avatar handle, std::span<const glm::mat4> rest_joints) {
        avatar_state* const avatar = avatars.find(handle);
        if (avatar == nullptr) return stale(handle);
        if (same(*avatar->shape, rest_joints)) return {};
        if (const status sound = check_joints(rest_joints, avatar->joints.size()); !sound) return sound;
        avatar->shape = shape_of(rest_joints);
        avatar->changed = true;
        avatar->asked = false;
        if (!avatar->ever_posed) move(*avatar, rest_joints);
        return {};
    }

    status set_lod(crowd_avatar handle, std::uint32_t lod) {
        avatar_state* const avatar = avatars.find(handle);
        if (avatar == nullptr) return stale(handle);
        if (const status changed = set_lod(*avatar, nullptr, lod); !changed) return changed;
        avatar->lod = lod;
        return {};
    }

    status set_lod(crowd_avatar handle, crowd_mesh mesh, std::uint32_t lod) {
        const auto found = find_part(handle, mesh);
        return found ? set_lod(*found->first, found->second, lod) : found.error();
    }

    status set_hidden(crowd_avatar handle, crowd_mesh mesh, bool hidden) {
        const auto found = find_part(handle, mesh);
        if (found && std::exchange(found->second->hidden, hidden) != hidden) redraw(*found->first);
        return found.error();
    }

    status set_rest(crowd_avatar handle, crowd_mesh mesh, const crowd_rest_input& rest) {
        const auto found = find_part(handle, mesh);
        if (!found) return found.error();
        avatar_state& avatar = *found->first;
        part& worn = *found->second;
        if (rest.lod >= worn.mesh->lods.size())
            return {errc::index_out_of_range, "the mesh has no such LOD", rest.lod};
        const crowd_geometry& geometry = *worn.mesh->lods[rest.lod].geometry;
        if (const status sound = check_crowd_vertices(rest, geometry.vertex_count()); !sound) return sound;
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
        const crowd_vertices& old = worn.own[rest.lod];
        if (shown && (old.positions.size() > rest.positions.size() ||
                      old.normals.size() > rest.normals.size() || old.tangents.size() > rest.tangents.size()))
            avatar.changed = true;
        if (copy_crowd_vertices(worn.own[rest.lod], rest) && shown && !worn.hidden)
            worn.morphed = avatar.morphed = true;
        return {};
    }

    status pose(crowd_avatar handle, std::span<const glm::mat4> joints, const crowd_place& place) noexcept {
        avatar_state* const avatar = avatars.find(handle);
        if (avatar == nullptr) return stale(handle);
        if (!is_finite(place.placement)) return {errc::not_finite, "the placement is not finite"};
        const status upright = check_not_transposed(
            {&place.placement, 1}, "the placement is transposed: the translation belongs in matrix[3]");
        if (!upright) return upright;
        if (!same(avatar->joints, joints) && !move_if_sound(*avatar, joints)) {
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

    status set_budget(std::size_t bytes) noexcept {
        crowd_options wanted = options;
        wanted.budget_bytes = bytes;
        if (const status room = memory.format.fits(memory.needs, wanted); !room) return room;
        memory.dirty = memory.dirty || options.budget_bytes != bytes;
        options.budget_bytes = bytes;
        return {};
    }

private:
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
            return sizes_differ("the joint count is not the one that the avatar was added with",
                                joints.size(), count);
        for (std::size_t i = 0; i < count; ++i) {
            if (!is_finite(joints[i])) return {errc::not_finite, "a joint is not finite", i};
        }
        return check_not_transposed(joints,
                                    "the joints are transposed: the translation belongs in matrix[3]");
    }

    std::shared_ptr<const crowd_joints> shape_of(std::span<const glm::mat4> joints) {
        return share(
            shapes_, [&](const crowd_joints& each) { return same(each, joints); },
            [&] { return std::make_shared<const crowd_joints>(joints.begin(), joints.end()); });
    }

    static void move(avatar_state& avatar, std::span<const glm::mat4> joints) noexcept {
        if (!std::exchange(avatar.posed, true)) avatar.joints.swap(avatar.previous_joints);
        std::copy(joints.begin(), joints.end(), avatar.joints.begin());
    }

    /// The usual `move`, the first since a plan, checks the joints as it copies them into the spare ones.
    static bool move_if_sound(avatar_state& avatar, std::span<const glm::mat4> joints) noexcept {
        if (avatar.posed || joints.size() != avatar.joints.size() || !check_not_transposed(joints, "") ||
            !copy_joints(avatar.previous_joints, joints))
            return false;
        avatar.joints.swap(avatar.previous_joints);
        return avatar.posed = true;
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
        const crowd_counts own = needs_of(parts, avatar.seams.get(), options, choose);
        const crowd_counts all = exchanged(memory.needs, avatar.needs, own);
        if (const status room = memory.format.fits(all, options); !room) return room;
        avatar.needs = own;
        memory.needs = all;
        return {};
    }

    static part* find_part(std::vector<part>& parts, crowd_mesh mesh) noexcept {
        const auto found = std::find_if(parts.begin(), parts.end(),
                                        [&](const part& each) { return each.mesh->handle == mesh; });
        return found != parts.end() ? &*found : nullptr;
    }

    result<std::pair<avatar_state*, part*>> find_part(crowd_avatar handle, crowd_mesh mesh) const noexcept {
        avatar_state* const avatar = avatars.find(handle);
        if (avatar == nullptr) return stale(handle);
        if (meshes.find(mesh) == nullptr) return stale(mesh);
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
            crowd_mesh_state* const mesh = meshes.find(handle);
            status suits = mesh != nullptr ? check_crowd_wearer(*mesh, avatar.joints.size()) : stale(handle);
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
            memory.release(old);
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
            memory.release(worn);
        }
        redraw(avatar);
        return {};
    }

    std::vector<std::weak_ptr<const crowd_bind>> binds_;
    std::vector<std::weak_ptr<const crowd_joints>> shapes_;
    std::uint64_t ids_ = 0;
};

}  // namespace rigcoat::inline v1::detail
