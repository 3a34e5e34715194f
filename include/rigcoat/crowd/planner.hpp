#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "detail/outfits.hpp"
#include "detail/registry.hpp"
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

public:
    crowd_planner(crowd_planner&&) noexcept = default;
    crowd_planner& operator=(crowd_planner&&) noexcept = default;

    /// Registers a mesh for any number of avatars to wear, from its LODs, finest first. A failure's `part` is
    /// the LOD.
    result<crowd_mesh> add_mesh(std::span<const crowd_mesh_input> lods) { return crowd_.add_mesh(lods); }

    /// The same for a mesh with one LOD.
    result<crowd_mesh> add_mesh(const crowd_mesh_input& mesh) { return add_mesh(std::span(&mesh, 1)); }

    /// Fails while an avatar wears it.
    status remove_mesh(crowd_mesh mesh) { return crowd_.remove_mesh(mesh); }

    /// `rest_joints` are its joints in avatar space, with its shape and no animation. It stands so until it
    /// is posed. Fails as `dress` does.
    result<crowd_avatar> add_avatar(std::span<const glm::mat4> rest_joints,
                                    std::span<const crowd_mesh> outfit = {}) {
        return crowd_.add_avatar(rest_joints, outfit);
    }

    status remove_avatar(crowd_avatar avatar) { return crowd_.remove_avatar(avatar); }

    /// Says all that an avatar wears. A mesh that it keeps on keeps its state, and a new one starts at the
    /// avatar's LOD. Fails if a mesh is listed twice or does not suit the avatar's joints; `part` is its
    /// place.
    status dress(crowd_avatar avatar, std::span<const crowd_mesh> outfit) {
        return crowd_.dress(avatar, outfit);
    }

    /// Gives new rest joints, after a slider has moved. The old seams are welded until the new are ready.
    status set_shape(crowd_avatar avatar, std::span<const glm::mat4> rest_joints) {
        return crowd_.set_shape(avatar, rest_joints);
    }

    /// Chooses the LOD of all that an avatar wears, and will wear. A mesh with fewer shows its last.
    status set_lod(crowd_avatar avatar, std::uint32_t lod) { return crowd_.set_lod(avatar, lod); }

    /// The same for one mesh that it wears.
    status set_lod(crowd_avatar avatar, crowd_mesh mesh, std::uint32_t lod) {
        return crowd_.set_lod(avatar, mesh, lod);
    }

    /// A hidden mesh is not skinned, welded or drawn, and shelters nothing.
    status set_hidden(crowd_avatar avatar, crowd_mesh mesh, bool hidden) {
        return crowd_.set_hidden(avatar, mesh, hidden);
    }

    /// Gives an avatar its own rest vertices for a mesh, or with none the mesh's again. It copies them, and
    /// they hold until the next call. Seams and centres stay those of the mesh.
    status set_rest(crowd_avatar avatar, crowd_mesh mesh, const crowd_rest_input& rest) {
        return crowd_.set_rest(avatar, mesh, rest);
    }

    /// Gives an avatar's joints in avatar space, and its place. Both hold until the next call, and joints
    /// that have not changed cost no skinning. Allocates nothing.
    status pose(crowd_avatar avatar, std::span<const glm::mat4> joints,
                const crowd_place& place = {}) noexcept {
        if (const status sound = sky_.accepts(place); !sound) return sound;
        return crowd_.pose(avatar, joints, place);
    }

    /// Changes `budget_bytes`. The weather makes do with what is left. Fails if the meshes and bodies need
    /// more.
    status set_budget(std::size_t bytes) noexcept { return crowd_.set_budget(bytes); }

    /// The next piece of slow work, or an empty job. Take them all each frame. Until an outfit's jobs have
    /// run, its new seams are open and its new meshes are skinned as if linearly.
    [[nodiscard]] crowd_job take_job() {
        for (avatar_state* avatar : crowd_.avatars.all()) outfits_.ask(*avatar, crowd_.options, queue_);
        return queue_.take();
    }

    /// Plans a frame, at a time on the engine's own clock. It never waits, and once `out` has held a frame
    /// like this one it allocates nothing.
    status plan(crowd_plan& out, std::uint64_t microseconds, const crowd_weather& weather = {}) {
        if (const status sound = sky_.accepts(weather); !sound) return sound;
        const std::span<avatar_state* const> avatars = crowd_.avatars.all();
        for (avatar_state* avatar : avatars) {
            outfits_.ask(*avatar, crowd_.options, queue_);
            detail::crowd_outfits::take_centres(*avatar);
            crowd_.memory.take_seams(*avatar, crowd_.options);
            crowd_.memory.dirty = crowd_.memory.dirty || avatar->changed;
        }
        queue_.tidy();

        record_.begin(out);
        const bool laid_out = crowd_.memory.dirty;
        if (laid_out) {
            crowd_.memory.lay_out(record_, crowd_.meshes.all(), avatars, crowd_.options);
            skinner_.reset(avatars, crowd_.memory);
        }
        skinner_.plan(record_, crowd_.memory, crowd_.options);
        describe_bodies(out);
        const std::size_t budget = crowd_.options.budget_bytes, bodies = crowd_.memory.bytes();
        const std::size_t left = budget == 0 ? ~std::size_t{0} : budget - bodies;
        const std::size_t sky = sky_.plan(record_, queue_,
                                          {crowd_.options, crowd_.meshes.all(), avatars, out.draws_, laid_out,
                                           crowd_.memory.vertex_capacity(), left},
                                          microseconds, weather, out);
        if (avatars.empty()) record_.free_spares();
        record_.end();
        out.budget_bytes = budget == 0 ? bodies + sky : budget;
        out.number = ++*frames_;
        out.planner = reinterpret_cast<std::uintptr_t>(frames_.get());
        out.skinning = crowd_.options.skinning;
        for (avatar_state* avatar : avatars) avatar->end_frame();
        return {};
    }

    /// The time is whole microseconds. A float is most likely seconds, which would stop the weather.
    template <std::floating_point Seconds>
    status plan(crowd_plan& out, Seconds not_microseconds, const crowd_weather& weather = {}) = delete;

private:
    friend result<crowd_planner>;
    friend result<crowd_planner> RIGCOAT_DETAIL_TARGET::make_crowd_planner(const crowd_options&);
    crowd_planner() = default;

    void describe_bodies(crowd_plan& out) {
        using store = detail::crowd_store;
        out.positions = record_.show(crowd_.memory.buffers[store::positions]);
        out.previous_positions = record_.show(crowd_.memory.buffers[store::previous_positions]);
        out.normals = record_.show(crowd_.memory.buffers[store::normals]);
        out.tangents = record_.show(crowd_.memory.buffers[store::tangents]);
        out.indices = record_.show(crowd_.memory.buffers[store::indices]);
        out.weather = {};
        std::size_t parts = 0;
        for (const avatar_state* avatar : crowd_.avatars.all()) parts += avatar->parts.size();
        out.draws_.clear();
        out.draws_.reserve(parts);
        out.bodies.clear();
        for (const avatar_state* avatar : crowd_.avatars.all()) {
            const std::size_t first = out.draws_.size();
            for (const detail::crowd_part& worn : avatar->parts) {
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

    detail::crowd_registry crowd_;
    detail::crowd_queue queue_;
    detail::crowd_outfits outfits_;
    detail::crowd_skinner skinner_;
    detail::crowd_sky sky_;
    detail::crowd_recorder record_;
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
    planner.crowd_.options = options;
    planner.crowd_.options.snow = options.snow && options.shelter;
    planner.crowd_.options.max_buffer_bytes = (std::min)(options.max_buffer_bytes, std::size_t{0xFFFFFFF0U});
    planner.crowd_.memory.format = {.centres = options.skinning != nullptr,
                                    .motion_vectors = options.motion_vectors};
    if (const status room = planner.crowd_.memory.format.fits({}, options); !room)
        return status{errc::invalid_option, "budget_bytes is too small to hold anything"};
    if (const status sound = planner.sky_.start(planner.crowd_.options, detail::make_sky_kernels()); !sound)
        return sound;
    return planner;
}

}  // namespace rigcoat::inline v1
