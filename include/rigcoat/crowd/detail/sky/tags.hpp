#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <glm/geometric.hpp>

#include "../recorder.hpp"
#include "../sizes.hpp"
#include "../state.hpp"
#include "mesh.hpp"
#include "motions.hpp"
#include "space.hpp"
#include "swings.hpp"

namespace rigcoat::inline v1::detail {

/// One avatar's tags. The body and its clothes share one for each joint, and each attachment has its own. A
/// tag keeps its number for as long as it is worn or the avatar's map holds it.
class sky_tags {
public:
    /// A point that moves with the bulk of the body.
    struct trunk {
        std::uint32_t joint = 0;
        glm::vec3 point{0.0F};

        [[nodiscard]] glm::vec4 in(const crowd_joints& joints) const noexcept {
            return {glm::vec3(joints[joint] * glm::vec4(point, 1.0F)), 1.0F};
        }
    };

    /// With those that pad the list, or 0 if the avatar shows nothing.
    [[nodiscard]] std::uint32_t count() const noexcept { return static_cast<std::uint32_t>(joints_.size()); }
    [[nodiscard]] std::span<const std::uint32_t> joints() const noexcept { return joints_; }
    [[nodiscard]] const trunk& middle() const noexcept { return trunk_; }

    /// Follows a change in what the avatar shows.
    void dress(const crowd_avatar_state& avatar) {
        std::vector<std::size_t> body(avatar.joints.size(), no_index);
        for (std::size_t i = 0; i < tags_.size(); ++i) {
            tag& each = tags_[i];
            each = each.drawn ? tag{each.owner, each.joint, {}, true} : tag{};
            if (each.drawn && each.owner == 0) body[each.joint] = i;
        }
        of_patches_.clear();
        std::size_t spare = 0;
        for (const crowd_part& part : avatar.parts) {
            if (!part.shown()) continue;
            const std::uint64_t owner = part.mesh->sky->is_attachment() ? part.id : 0;
            for (const sky_mesh::patch& patch : part.mesh->sky->patches) {
                std::size_t i = owner == 0 ? body[patch.joint] : find(owner, patch.joint);
                if (i == no_index) i = take(spare, {owner, patch.joint});
                if (owner == 0) body[patch.joint] = i;
                tags_[i].box.add(patch.box);
                of_patches_.push_back(static_cast<std::uint16_t>(i));
            }
        }
        while (!tags_.empty() && !tags_.back().drawn && !tags_.back().worn()) tags_.pop_back();
        const std::size_t padded = (tags_.size() + sky_lanes - 1) / sky_lanes * sky_lanes;
        joints_.resize(of_patches_.empty() ? 0 : padded);
        boxes_.resize(6 * joints_.size());
        snapshot_.resize(12 * padded);
        choose_trunk(*avatar.shape);
        follow_morphs(avatar);
    }

    /// Widens the boxes to hold the avatar's own rest vertices.
    void follow_morphs(const crowd_avatar_state& avatar) noexcept {
        for_each_shown(avatar,
                       [&](const crowd_part& part, const sky_mesh::lod& lod, const std::uint16_t* tags) {
                           const crowd_vertices* const own = part.own_rest();
                           const crowd_geometry& mesh = part.geometry();
                           for (std::size_t v = 0; own != nullptr && v < own->positions.size(); ++v) {
                               if (own->positions[v] == mesh.vertices.positions[v]) continue;
                               const std::uint16_t index = lod.heaviest[v];
                               tags_[tags[lod.patches[index]]].box.add(
                                   box_of_vertex(mesh.bind->inverse_bind[index], own->positions[v]));
                           }
                       });
        // A tag that is not worn repeats one that is, and so adds nothing to the bounds.
        const std::size_t n = joints_.size();
        for (std::size_t i = 0; i < n; ++i) {
            const tag& each = tags_[i < tags_.size() && tags_[i].worn() ? i : of_patches_.front()];
            joints_[i] = each.joint;
            for (std::size_t k = 0; k < 3; ++k) {
                boxes_[k * n + i] = each.box.centre()[static_cast<glm::length_t>(k)];
                boxes_[(3 + k) * n + i] = each.box.half()[static_cast<glm::length_t>(k)];
            }
        }
    }

    /// Sends the tag of each vertex that the avatar shows.
    void upload(crowd_recorder& record, crowd_buffer to, const crowd_avatar_state& avatar) const {
        for_each_shown(avatar, [&](const crowd_part& part, const sky_mesh::lod& lod,
                                   const std::uint16_t* tags) {
            const auto out = record.upload<std::uint16_t>(to, std::size_t{2} * part.vertices.first,
                                                          room_for_vertices(part.geometry().vertex_count()));
            std::fill(out.end() - 4, out.end(), std::uint16_t{0});
            for (std::size_t v = 0; v < lod.heaviest.size(); ++v) out[v] = tags[lod.patches[lod.heaviest[v]]];
        });
    }

    /// In map space, cut to twice the reach of a map.
    [[nodiscard]] sky_box bounds(const sky_kernels& kernels, const crowd_joints& joints,
                                 const glm::mat4& to_map) const noexcept {
        const sky_box box = kernels.bounds({joints, joints_, to_map}, boxes_.data());
        if (!is_finite(box.low) || !is_finite(box.high) || box.empty())
            return {glm::vec3(0.0F), glm::vec3(0.0F)};
        return {2.0F * within_reach(0.5F * box.low), 2.0F * within_reach(0.5F * box.high)};
    }

    /// Notes that the map is drawn in this pose. `motions` is empty, or has room for every tag's since the
    /// last time.
    void draw(const sky_kernels& kernels, const crowd_joints& joints, const glm::mat4& to_map,
              std::span<snow_motion> motions) noexcept {
        kernels.raster({joints, joints_, to_map}, snapshot_.data(), std::as_writable_bytes(motions).data());
        for (std::size_t i = 0; i < motions.size(); ++i) {
            if (i < tags_.size() && tags_[i].worn()) {
                motions[i].object = static_cast<std::uint32_t>(tags_[i].owner);
            } else {
                motions[i] = gone;
            }
        }
        for (tag& each : tags_) each.drawn = each.worn();
    }

    /// Motions that take the snow off limbs, which swing more than the trunk, and leave the rest where it is.
    /// In the top third of the body only a wide swing counts, so a head that nods keeps its snow.
    void shake_limbs(const sky_swings& seen, const crowd_joints& joints, const glm::vec3& up,
                     std::span<snow_motion> motions) const noexcept {
        const auto height = [&](const tag& each) {
            return glm::dot(up, glm::vec3(trunk{each.joint, each.box.centre()}.in(joints)));
        };
        float low = 0x1p100F, high = -low;
        for (const tag& each : tags_) {
            if (!is_bulk(each)) continue;
            low = (std::min)(low, height(each));
            high = (std::max)(high, height(each));
        }
        const float sway = (std::max)(1.5F * seen.swing(trunk_.joint), 0.1F);
        std::fill(motions.begin(), motions.end(), gone);
        for (std::size_t i = 0; i < tags_.size(); ++i) {
            const tag& each = tags_[i];
            if (each.worn() &&
                seen.swing(each.joint) < (3 * height(each) > low + 2 * high ? 0.65F : 0.05F) + sway)
                motions[i] = {.object = static_cast<std::uint32_t>(each.owner)};
        }
    }

    /// Every tag's motion since the map was drawn.
    void since(const sky_kernels& kernels, const crowd_joints& joints, const glm::mat4& to_map,
               std::span<shelter_motion> motions) const noexcept {
        kernels.since({joints, joints_, to_map}, snapshot_.data(), std::as_writable_bytes(motions).data());
    }

private:
    /// Lifts snow to where it finds no surface.
    static constexpr snow_motion gone{{65536, 0, 0, 0, 0, 65536, 0, 0, 0, 0, 65536, 4 * 65536 - 8}, ~0U};

    struct tag {
        std::uint64_t owner = 0;  ///< an attachment's part, or 0
        std::uint32_t joint = 0;
        sky_box box{};
        bool drawn = false;

        [[nodiscard]] bool worn() const noexcept { return !box.empty(); }
    };

    template <class Visit>
    void for_each_shown(const crowd_avatar_state& avatar, Visit visit) const {
        const std::uint16_t* tags = of_patches_.data();
        for (const crowd_part& part : avatar.parts) {
            if (!part.shown()) continue;
            visit(part, part.mesh->sky->lods[part.lod], tags);
            tags += part.mesh->sky->patches.size();
        }
    }

    [[nodiscard]] std::size_t find(std::uint64_t owner, std::uint32_t joint) const noexcept {
        for (std::size_t i = 0; i < tags_.size(); ++i) {
            if (tags_[i].owner == owner && tags_[i].joint == joint) return i;
        }
        return no_index;
    }

    /// The first free number from `spare`. Past 16 bits, the rest share the last.
    std::size_t take(std::size_t& spare, const tag& wanted) {
        while (spare < tags_.size() && (tags_[spare].drawn || tags_[spare].worn())) ++spare;
        if (spare > 65535) return 65535;
        if (spare == tags_.size()) tags_.emplace_back();
        tags_[spare] = wanted;
        return spare;
    }

    /// Attachments count only where there is nothing else.
    [[nodiscard]] bool is_bulk(const tag& each) const noexcept {
        return each.worn() && (each.owner == 0 || !has_body_);
    }

    /// The large patch that is nearest to the middle of them all.
    void choose_trunk(const crowd_joints& rest) noexcept {
        has_body_ =
            std::any_of(tags_.begin(), tags_.end(), [](const tag& t) { return t.worn() && t.owner == 0; });
        const auto each_patch = [&](auto visit) {
            for (const tag& each : tags_) {
                if (!is_bulk(each)) continue;
                const trunk centre{each.joint, each.box.centre()};
                const glm::dvec3 half(each.box.half());
                visit(centre, glm::dvec3(centre.in(rest)), glm::dot(half, half) + 0x1p-100);
            }
        };
        glm::dvec3 sum(0.0);
        double total = 0, spread = 0x1p-100, best = 0;
        each_patch([&](const trunk&, const glm::dvec3& at, double size) { sum += size * at, total += size; });
        const auto square = [&](const glm::dvec3& at) {
            return glm::dot(at - sum / total, at - sum / total);
        };
        each_patch(
            [&](const trunk&, const glm::dvec3& at, double size) { spread += size * square(at) / total; });
        each_patch([&](const trunk& centre, const glm::dvec3& at, double size) {
            const double score = size / (square(at) + spread / 8);
            if (score > best) best = score, trunk_ = centre;
        });
    }

    std::vector<tag> tags_;
    std::vector<std::uint16_t> of_patches_;  ///< the tags of each shown part's patches, in turn
    std::vector<std::uint32_t> joints_;
    std::vector<float> boxes_, snapshot_;
    trunk trunk_;
    bool has_body_ = false;
};

}  // namespace rigcoat::inline v1::detail
