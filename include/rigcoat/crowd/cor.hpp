#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include <glm/matrix.hpp>

#include "../cor/bake.hpp"
#include "../cor/bones.hpp"
#include "../cor/passes.hpp"
#include "../cor/skin.hpp"
#include "detail/method.hpp"

// Centres of rotation for a crowd. No other header of the planner includes that feature.
namespace rigcoat::inline v1 {
namespace detail::inline RIGCOAT_DETAIL_TARGET {

/// Places meshes in one bind shape. Where two weight a joint, their inverse bind matrices say how their
/// stored positions are related. Each mesh in turn is placed by the joint that it has most in common with the
/// others.
class crowd_placer {
public:
    explicit crowd_placer(std::span<const crowd_geometry* const> meshes)
        : meshes_(meshes), placements_(meshes.size()) {
        for (std::size_t m = 0; m < meshes.size(); ++m) {
            if (meshes[m]->placement) place(m, glm::dmat4(*meshes[m]->placement));
        }
        while (place_next()) {
        }
    }

    [[nodiscard]] glm::mat4 operator[](std::size_t mesh) const { return glm::mat4(*placements_[mesh]); }

private:
    struct bound_joint {
        std::uint64_t mass = 0;
        glm::dmat4 transform{1.0};
    };

    static bool has_inverse(const glm::mat4& m) noexcept { return glm::determinant(glm::dmat4(m)) != 0; }

    void place(std::size_t m, const glm::dmat4& placement) {
        placements_[m] = placement;
        const crowd_bind& bind = *meshes_[m]->bind;
        for (std::size_t j = 0; j < bind.skeleton.size(); ++j) {
            const std::uint64_t mass = meshes_[m]->masses[j] + 1;
            if (!has_inverse(bind.inverse_bind[j]) || joints_[bind.skeleton[j]].mass >= mass) continue;
            joints_[bind.skeleton[j]] = {mass, placement * glm::inverse(glm::dmat4(bind.inverse_bind[j]))};
        }
    }

    bool place_next() {
        std::optional<std::size_t> next;
        std::uint64_t most = 0;
        glm::dmat4 placement(1.0);
        for (std::size_t m = 0; m < meshes_.size(); ++m) {
            if (placements_[m]) continue;
            if (!next) next = m;
            const crowd_bind& bind = *meshes_[m]->bind;
            for (std::size_t j = 0; j < bind.skeleton.size(); ++j) {
                const auto known = joints_.find(bind.skeleton[j]);
                if (known == joints_.end()) continue;
                const std::uint64_t shared = (std::min)(known->second.mass, meshes_[m]->masses[j]);
                if (shared <= most || !has_inverse(bind.inverse_bind[j])) continue;
                most = shared;
                next = m;
                placement = known->second.transform * glm::dmat4(bind.inverse_bind[j]);
            }
        }
        if (next) place(*next, placement);
        return next.has_value();
    }

    std::span<const crowd_geometry* const> meshes_;
    std::vector<std::optional<glm::dmat4>> placements_;
    std::map<std::uint16_t, bound_joint> joints_;
};

/// The finest LODs are the surface, and the others take their centres from it.
inline status bake_crowd_centres(crowd_centres& outfit) {
    std::vector<crowd_rest*> rests;
    std::vector<const crowd_geometry*> meshes;
    std::vector<std::size_t> owners;
    for (const bool finest : {true, false}) {
        for (std::size_t m = 0; m < outfit.rests.size(); ++m) {
            for (const auto& rest :
                 finest ? std::span(outfit.rests[m]).first(1) : std::span(outfit.rests[m]).subspan(1)) {
                rests.push_back(rest.get());
                meshes.push_back(rest->geometry.get());
                owners.push_back(m);
            }
        }
    }
    const crowd_placer placements(meshes);
    std::vector<cor_part> parts;
    for (const crowd_geometry* mesh : meshes) {
        parts.push_back({.positions = mesh->vertices.positions,
                         .indices = mesh->indices,
                         .skeleton = mesh->bind->skeleton,
                         .placement = placements[parts.size()],
                         .runs = mesh->words});
    }
    const auto bake = [&]() -> result<baked_cor> {
        if (parts.size() == outfit.rests.size()) return bake_cor_offsets(parts);
        const auto field = bake_cor_field(std::span(parts).first(outfit.rests.size()));
        return field ? bake_cor_offsets(*field, parts) : field.error();
    };
    const auto baked = bake();
    if (status failure = baked.error(); !failure) {
        if (failure.part != no_index) failure.part = owners[failure.part];
        return failure;
    }
    for (std::size_t i = 0; i < rests.size(); ++i) {
        const std::vector<cor_offset>& offsets = baked->offsets[i];
        if (offsets.empty() || !meshes[i]->offsets.empty()) continue;
        rests[i]->offsets.resize(offsets.size());
        std::memcpy(rests[i]->offsets.data(), offsets.data(), sizeof(cor_offset) * offsets.size());
    }
    return {};
}

inline void write_crowd_bones(void* out, matrix_palette palette) noexcept {
    static_assert(sizeof(cor_sheared_bone) == crowd_method::bone_bytes);
    static_cast<void>(
        write_cor_bones(std::span(static_cast<cor_sheared_bone*>(out), palette.size()), palette));
}

inline void skin_with_crowd_bones(const skin_job& job, std::span<const std::byte> bones) noexcept {
    run_cor_kernel(job, std::span(reinterpret_cast<const cor_sheared_bone*>(bones.data()),
                                  bones.size() / sizeof(cor_sheared_bone)));
}

inline constexpr crowd_method cor_method{write_crowd_bones,
                                         cor_preskin_runs_pass<cor_sheared_bone, crowd_buffer>,
                                         bake_crowd_centres, skin_with_crowd_bones};

}  // namespace detail::inline RIGCOAT_DETAIL_TARGET

inline namespace RIGCOAT_DETAIL_TARGET {
/// For `crowd_options::skinning`: skin about centres of rotation, with bones that hold any shear.
inline constexpr const detail::crowd_method* cor_skinning = &detail::cor_method;
}  // namespace RIGCOAT_DETAIL_TARGET

}  // namespace rigcoat::inline v1
