#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "../../weld/discover.hpp"
#include "../../weld/stored.hpp"
#include "method.hpp"
#include "state.hpp"

namespace rigcoat::inline v1::detail {

/// Asks for the slow work that avatars need, once for all who wear the same.
class crowd_outfits {
public:
    /// How many seams an avatar keeps beyond those of its LODs, for going back to what it has shown before.
    static constexpr std::size_t kept_seams = 4;

    void ask(crowd_avatar_state& avatar, const crowd_options& options, crowd_queue& queue) {
        if (std::exchange(avatar.asked, true)) return;
        // The order of an outfit makes no difference.
        std::vector<const crowd_part*> parts;
        for (const crowd_part& part : avatar.parts) parts.push_back(&part);
        std::sort(parts.begin(), parts.end(),
                  [](const crowd_part* a, const crowd_part* b) { return a->mesh->id < b->mesh->id; });
        if (options.weld) {
            ask_seams(avatar, parts, options.seams, queue);
        } else {
            avatar.wanted_seams = {nullptr};
        }
        if (options.skinning == nullptr) return;
        auto centres = centres_of(parts, *options.skinning, queue);
        // A mesh that was taken off and put on again since the last plan has lost its centres.
        avatar.has_centres = !centres || (avatar.has_centres && centres == avatar.centres &&
                                          std::all_of(parts.begin(), parts.end(), has_centres));
        avatar.centres = std::move(centres);
    }

    /// Gives an avatar's parts their centres, once those are ready. Until then each keeps what it had.
    static void take_centres(crowd_avatar_state& avatar) {
        if (avatar.has_centres || !avatar.centres->done()) return;
        const crowd_centres& centres = *avatar.centres;
        for (crowd_part& part : avatar.parts) {
            const auto found = std::find(centres.meshes.begin(), centres.meshes.end(), part.mesh->id);
            if (found != centres.meshes.end() && needs_bake(&part))
                part.baked = centres.rests[static_cast<std::size_t>(found - centres.meshes.begin())];
        }
        avatar.has_centres = avatar.changed = true;
    }

    static bool needs_bake(const crowd_part* part) noexcept {
        return std::any_of(part->mesh->lods.begin(), part->mesh->lods.end(), [](const crowd_lod& lod) {
            return lod.geometry->blended && lod.geometry->offsets.empty();
        });
    }

private:
    using part_list = std::vector<const crowd_part*>;
    struct owned_geometry {
        std::shared_ptr<const crowd_geometry> geometry;
        std::uint32_t mesh_index;
    };

    static bool has_centres(const crowd_part* part) noexcept {
        return !needs_bake(part) || !part->baked.empty();
    }

    /// The seams of what it shows, and then those of each LOD, so that a change of LOD opens none.
    void ask_seams(crowd_avatar_state& avatar, const part_list& parts, const weld_options& options,
                   crowd_queue& queue) {
        std::vector<std::shared_ptr<crowd_seams>> wanted;
        std::size_t levels = 0;
        for (const crowd_part* part : parts) levels = (std::max)(levels, part->mesh->lods.size());
        for (std::size_t level = 0; level <= levels; ++level) {
            std::vector<owned_geometry> meshes;
            for (const crowd_part* part : parts) {
                const std::vector<crowd_lod>& lods = part->mesh->lods;
                const auto& geometry =
                    lods[level == 0 ? part->lod : (std::min)(level, lods.size()) - 1].geometry;
                if (!part->hidden && geometry->welded) meshes.push_back({geometry, part->mesh->handle.index});
            }
            wanted.push_back(meshes.size() < 2 ? nullptr : seams_of(meshes, avatar.shape, options, queue));
        }
        if (wanted.front()) wanted.front()->urgent = true;
        for (std::shared_ptr<crowd_seams>& old : avatar.wanted_seams) {
            if (old && old->done() && old->shape == avatar.shape && wanted.size() <= levels + kept_seams &&
                std::find(wanted.begin(), wanted.end(), old) == wanted.end())
                wanted.push_back(std::move(old));
        }
        avatar.wanted_seams = std::move(wanted);
    }

    std::shared_ptr<crowd_seams> seams_of(const std::vector<owned_geometry>& meshes,
                                          const std::shared_ptr<const crowd_joints>& shape,
                                          const weld_options& options, crowd_queue& queue) {
        std::vector<std::uint64_t> ids;
        for (const owned_geometry& mesh : meshes) ids.push_back(mesh.geometry->id);
        const auto matches = [&](const crowd_seams& each) {
            return each.shape == shape && each.geometries == ids;
        };
        return share(seams_, matches, [&] {
            auto made = std::make_shared<crowd_seams>();
            made->shape = shape;
            made->geometries = ids;
            made->urgent = false;
            made->work = [&seams = *made, meshes, options] {
                status outcome = find_seams(seams, meshes, options);
                if (outcome.part != no_index) outcome.part = meshes[outcome.part].mesh_index;
                return outcome;
            };
            queue.add(made);
            return made;
        });
    }

    static status find_seams(crowd_seams& seams, const std::vector<owned_geometry>& meshes,
                             const weld_options& options) {
        std::vector<weld_boundary> borders;
        for (const owned_geometry& each : meshes) {
            const crowd_geometry& mesh = *each.geometry;
            crowd_joints palette(mesh.bind->skeleton.size());
            for (std::size_t j = 0; j < palette.size(); ++j) palette[j] = mesh.bind->matrix(j, *seams.shape);
            auto border = find_weld_boundary({mesh.input(), palette, mesh.bind->skeleton, mesh.indices});
            if (!border)
                return {border.error().code, border.error().message, border.error().index, borders.size()};
            borders.push_back(*std::move(border));
        }
        const auto found = discover_weld_seams(borders, options);
        if (found && !found->list.groups().empty()) seams.words = encode_weld_list(found->list);
        return found.error();
    }

    /// A mesh in which no vertex has several joints plays no part, so a hat costs no bake.
    std::shared_ptr<crowd_centres> centres_of(part_list parts, const crowd_method& method,
                                              crowd_queue& queue) {
        std::erase_if(parts, [](const crowd_part* part) {
            return std::none_of(part->mesh->lods.begin(), part->mesh->lods.end(),
                                [](const crowd_lod& lod) { return lod.geometry->blended; });
        });
        if (std::none_of(parts.begin(), parts.end(), needs_bake)) return nullptr;
        std::vector<std::uint64_t> ids;
        for (const crowd_part* part : parts) ids.push_back(part->mesh->id);
        const auto matches = [&](const crowd_centres& each) { return each.meshes == ids; };
        return share(centres_, matches, [&] {
            auto made = std::make_shared<crowd_centres>();
            made->meshes = ids;
            std::vector<std::uint32_t> indices;
            for (const crowd_part* part : parts) {
                indices.push_back(part->mesh->handle.index);
                auto& rests = made->rests.emplace_back();
                for (const crowd_lod& lod : part->mesh->lods)
                    rests.push_back(std::make_shared<crowd_rest>(crowd_rest{lod.geometry}));
            }
            made->work = [&centres = *made, &method, indices] {
                status outcome = method.bake(centres);
                if (outcome.part != no_index) outcome.part = indices[outcome.part];
                return outcome;
            };
            queue.add(made);
            return made;
        });
    }

    std::vector<std::weak_ptr<crowd_seams>> seams_;
    std::vector<std::weak_ptr<crowd_centres>> centres_;
};

}  // namespace rigcoat::inline v1::detail
