#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "../job.hpp"
#include "../plan.hpp"
#include "geometry.hpp"
#include "ranges.hpp"

// What the planner knows of its meshes and avatars.
namespace rigcoat::inline v1::detail {

struct sky_mesh;

using crowd_joints = std::vector<glm::mat4>;

/// Rest vertices that the device can hold once for many avatars: a mesh's own, or an outfit's with its
/// centres.
struct crowd_rest {
    std::shared_ptr<const crowd_geometry> geometry;
    std::vector<std::uint32_t> offsets{};  ///< baked ones; if empty, the geometry's
    crowd_range vertices{};
};

struct crowd_lod {
    std::shared_ptr<const crowd_geometry> geometry;
    std::shared_ptr<crowd_rest> rest{};
    crowd_range words{}, indices{};
};

struct crowd_mesh_state {
    crowd_mesh handle{};
    std::uint64_t id = 0;  ///< no other has had it, and later meshes have greater ones
    std::vector<crowd_lod> lods{};
    std::size_t wearers = 0;
    bool placed = false;
    std::shared_ptr<sky_mesh> sky{};  ///< null if the weather is left out
};

/// Fails unless an avatar with so many joints can wear every LOD.
inline status check_crowd_wearer(const crowd_mesh_state& mesh, std::size_t joints) noexcept {
    for (const crowd_lod& lod : mesh.lods) {
        if (lod.geometry->joint_count != 0 && joints != lod.geometry->joint_count)
            return sizes_differ(
                "a mesh without a skeleton needs an inverse bind matrix for each of the avatar's joints",
                joints, lod.geometry->joint_count);
        if (joints < lod.geometry->least_joints)
            return {errc::joint_out_of_range, "a mesh weights a joint that the avatar does not have",
                    lod.geometry->least_joints - 1};
    }
    return {};
}

/// The seams of some meshes on one shape.
struct crowd_seams : crowd_task {
    std::shared_ptr<const crowd_joints> shape;
    std::vector<std::uint64_t> geometries;  ///< by the list's mesh number
    std::vector<std::uint32_t> words;       ///< the result: an encoded list, or nothing without groups
    crowd_range entries;
};

/// The centres of some meshes that are worn together.
struct crowd_centres : crowd_task {
    std::vector<std::uint64_t> meshes;
    std::vector<std::vector<std::shared_ptr<crowd_rest>>> rests;  ///< the result, by mesh and LOD
};

/// A mesh as one avatar wears it.
struct crowd_part {
    crowd_mesh_state* mesh = nullptr;
    std::uint64_t id = 0;  ///< the same for as long as this avatar wears this mesh, and never again
    std::uint32_t lod = 0;
    bool hidden = false;
    bool morphed = false;               ///< `own` has changed since the last plan
    std::vector<crowd_vertices> own{};  ///< by LOD, as far as any were given
    /// By LOD, from the latest bake of an outfit that had this mesh.
    std::vector<std::shared_ptr<crowd_rest>> baked{};

    /// A hidden part keeps its vertices, but they hold nothing. The count is rounded up to a multiple of 4.
    crowd_range vertices{};
    crowd_range own_vertices{};

    [[nodiscard]] const crowd_geometry& geometry() const noexcept { return *mesh->lods[lod].geometry; }
    [[nodiscard]] bool shown() const noexcept { return !hidden && geometry().vertex_count() != 0; }
    [[nodiscard]] const std::shared_ptr<crowd_rest>& rest() const noexcept {
        return baked.empty() ? mesh->lods[lod].rest : baked[lod];
    }
    /// Null if it has the mesh's.
    [[nodiscard]] const crowd_vertices* own_rest() const noexcept { return own_rest(lod); }
    [[nodiscard]] const crowd_vertices* own_rest(std::uint32_t level) const noexcept {
        if (level >= own.size()) return nullptr;
        const crowd_vertices& given = own[level];
        return given.positions.empty() && given.normals.empty() && given.tangents.empty() ? nullptr : &given;
    }
};

/// The kinds of element that the bodies' buffers hold.
struct crowd_pool {
    enum : std::uint8_t { words, indices, rest, entries, vertices, batches, joints, slots, jobs, count };
};
using crowd_counts = std::array<std::uint64_t, crowd_pool::count>;

struct crowd_avatar_state {
    crowd_avatar handle{};
    std::uint64_t id = 0;                         ///< no other has had it
    std::shared_ptr<const crowd_joints> shape{};  ///< its joints at rest; equal shapes are one object
    crowd_joints joints{};
    crowd_joints previous_joints{};  ///< the last plan's, while `posed`
    crowd_place place{};
    glm::mat4 previous_placement{1.0F};
    std::vector<crowd_part> parts{};
    std::uint32_t lod = 0;  ///< for the meshes that it puts on

    // Since the last plan.
    bool posed = false;    ///< `joints` have changed
    bool morphed = false;  ///< some part is
    bool changed = true;   ///< its parts, their places, its shape, its seams or its centres have
    bool redrawn = true;   ///< its parts or their places have
    bool cut = true;       ///< it is new, has teleported or has had its first pose, so it shows no motion

    bool ever_posed = false;
    bool in_motion = false;  ///< its positions and previous positions differ
    bool asked = false;      ///< the tasks below are those for what it now wears

    /// The first is the one that it needs, or null if it needs none. It may need the others soon.
    std::vector<std::shared_ptr<crowd_seams>> wanted_seams{};
    std::shared_ptr<crowd_seams> seams{};  ///< in use, perhaps from an earlier outfit
    std::shared_ptr<crowd_centres> centres{};
    bool has_centres = true;  ///< its parts have taken those

    crowd_counts needs{};
    std::uint64_t layout = 0;  ///< a new number whenever it has `changed`
    crowd_range batches{}, palette{};
    std::vector<const crowd_bind*> binds{};  ///< whose palettes follow each other in `palette`

    [[nodiscard]] bool moved() const noexcept { return posed || morphed || changed; }
    [[nodiscard]] bool settled() const noexcept { return has_centres && seams == wanted_seams.front(); }

    void end_frame() noexcept {
        for (std::size_t i = 0; morphed && i < parts.size(); ++i) parts[i].morphed = false;
        posed = morphed = changed = redrawn = cut = place.teleported = false;
        previous_placement = place.placement;
    }
};

/// Things by their handles.
template <class T>
class crowd_table {
public:
    /// Null if the handle is stale.
    [[nodiscard]] T* find(decltype(T::handle) handle) const noexcept {
        T* const found = handle.index < slots_.size() ? slots_[handle.index].get() : nullptr;
        return found != nullptr && found->handle == handle ? found : nullptr;
    }

    /// By ascending index.
    [[nodiscard]] std::span<T* const> all() const noexcept { return live_; }

    T& add(T value) {
        std::uint32_t index = 0;
        while (index < slots_.size() && slots_[index]) ++index;
        if (index == slots_.size()) slots_.emplace_back();
        generation_ = generation_ % 0xFFFFFFFFU + 1;
        value.handle = {index, generation_};
        slots_[index] = std::make_unique<T>(std::move(value));
        live_.insert(live_.begin() + static_cast<std::ptrdiff_t>(index), slots_[index].get());
        return *slots_[index];
    }

    void remove(const T& value) noexcept {
        std::erase(live_, &value);
        slots_[value.handle.index].reset();
    }

private:
    std::vector<std::unique_ptr<T>> slots_;
    std::vector<T*> live_;
    std::uint32_t generation_ = 0;
};

/// The one of some shared things that `matches`, or else the one that `make` gives.
template <class T, class Matches, class Make>
std::shared_ptr<T> share(std::vector<std::weak_ptr<T>>& known, Matches matches, Make make) {
    std::erase_if(known, [](const std::weak_ptr<T>& each) { return each.expired(); });
    for (const std::weak_ptr<T>& each : known) {
        if (auto found = each.lock(); found && matches(*found)) return found;
    }
    std::shared_ptr<T> made = make();
    known.push_back(made);
    return made;
}

}  // namespace rigcoat::inline v1::detail
