#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "characters/mannequin.hpp"
#include "characters/modular_body.hpp"
#include "characters/scenes/weld.hpp"
#include "support/subjects.hpp"
#include "system/or_throw.hpp"

namespace rigcoat::conformance::weld_bench {

/// 62 avatars have about 43,000 seam vertices between them.
inline constexpr std::size_t usual_avatars = 62;
inline constexpr std::size_t boundary_per_avatar = 694;

/// A boundary vertex as a per-frame search knows it.
struct boundary_vertex {
    std::uint32_t vertex;  ///< in the shared buffers
    std::uint16_t mesh, avatar;
};

/// Cuts the largest mesh into bands of height, as avatars' bodies are cut so that parts can be hidden.
inline character cut_into_bands(character who, std::size_t bands) {
    const auto largest =
        std::ranges::max_element(who.meshes, {}, [](const mesh& m) { return m.positions.size(); });
    const mesh whole = std::move(*largest);
    who.meshes.erase(largest);
    const std::vector<glm::dvec3> placed = exact_positions(whole, node_pose(who));
    const auto [low, high] = std::ranges::minmax(placed, {}, [](const glm::dvec3& p) { return p.y; });
    const auto band_of = [&, bottom = low.y, top = high.y](std::uint32_t v) {
        return std::min(
            static_cast<std::size_t>((placed[v].y - bottom) / (top - bottom) * static_cast<double>(bands)),
            bands - 1);
    };
    for (std::size_t band = 0; band < bands; ++band) {
        mesh part;
        part.skeleton = whole.skeleton;
        part.inverse_bind = whole.inverse_bind;
        for (std::size_t i = 0; i < whole.indices.size(); ++i) {
            if (band_of(whole.indices[i - i % 3]) == band) part.indices.push_back(whole.indices[i]);
        }
        std::vector<std::uint32_t> used = part.indices;
        std::ranges::sort(used);
        used.erase(std::unique(used.begin(), used.end()), used.end());
        for (std::uint32_t& index : part.indices)
            index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
        for (const std::uint32_t v : used) {
            part.positions.push_back(whole.positions[v]);
            part.normals.push_back(whole.normals[v]);
            part.weights.push_back(whole.weights[v]);
        }
        who.meshes.push_back(std::move(part));
    }
    return who;
}

/// An avatar's meshes as the weld takes them.
struct rest_meshes {
    std::vector<std::vector<glm::mat4>> palettes;
    std::vector<weld_mesh> views;
    std::size_t vertices = 0;

    explicit rest_meshes(const character& who) {
        const pose rest = node_pose(who);
        for (const mesh& part : who.meshes) {
            views.push_back(
                {part.input(), palettes.emplace_back(palette(part, rest)), part.skeleton, part.indices});
            vertices += part.positions.size();
        }
    }
    rest_meshes(const rest_meshes&) = delete;
    rest_meshes& operator=(const rest_meshes&) = delete;

    [[nodiscard]] std::vector<weld_boundary> boundaries() const {
        std::vector<weld_boundary> all;
        for (const weld_mesh& view : views) all.push_back(value_or_throw(find_weld_boundary(view)));
        return all;
    }
};

struct outfit {
    std::vector<weld_boundary> boundaries;
    weld_seams seams;
    weld_frame skinned;

    explicit outfit(const character& who)
        : boundaries(rest_meshes(who).boundaries()),
          seams(value_or_throw(discover_weld_seams(boundaries))),
          skinned(skinned_frame(who, node_pose(who), node_pose(who))) {}
};

enum class seams_of_crowd : std::uint8_t {
    every_kind,  ///< flanges, overlaps, T-junctions, unequal rings, caps and three-way corners, under sliders
    matched,     ///< point for point and with no sliders, so that a search by position finds them too
};

/// Skinned avatars in shared buffers, standing at rest. They are generated even with a corpus.
struct crowd {
    std::vector<outfit> outfits;
    std::vector<const outfit*> worn;
    weld_frame frame;
    weld_list list;
    std::vector<boundary_vertex> boundary;

    explicit crowd(std::size_t avatars, seams_of_crowd kind = seams_of_crowd::every_kind) {
        if (kind == seams_of_crowd::matched) {
            add_matched(avatars);
            return;
        }
        using enum seam_kind;
        for (modular_options options :
             {mixed_seams(),
              modular_options{.neck = overlap, .wrists = capped, .ankles = staggered, .sliders = -0.5},
              modular_options{.neck = unequal,
                              .waist = unequal,
                              .midline = matched,
                              .other_segments = 4,
                              .sliders = 1}}) {
            options.segments = 5;
            outfits.emplace_back(make_modular_body(options).who);
        }
        while (worn.size() < avatars) add(outfits[worn.size() % outfits.size()]);
    }

    /// The members of the list, as vertices of the shared buffers.
    [[nodiscard]] std::vector<std::uint32_t> seam_vertices() const {
        std::vector<std::uint32_t> all;
        for (const auto [mesh, vertex] : list.members())
            all.push_back(frame.slots[mesh].first_vertex + vertex);
        std::ranges::sort(all);
        all.erase(std::unique(all.begin(), all.end()), all.end());
        return all;
    }

    [[nodiscard]] std::vector<weld_point> points() const {
        std::vector<weld_point> all;
        for (std::size_t avatar = 0; avatar < worn.size(); ++avatar) {
            for (const weld_point& point :
                 *gather_weld_points(worn[avatar]->boundaries, static_cast<std::uint16_t>(avatar)))
                all.push_back(point);
        }
        return all;
    }

private:
    void add_matched(std::size_t avatars) {
        const character model = make_mannequin({.hat = false});
        do {
            outfits.emplace_back(cut_into_bands(model, outfits.size() + 1));
        } while (outfits.back().seams.boundary_vertices < boundary_per_avatar);
        // The last two cuts lie either side of the wanted count, so a mix of them meets it.
        const outfit &more = outfits.back(),
                     &fewer = outfits[outfits.size() - std::min<std::size_t>(outfits.size(), 2)];
        while (worn.size() < avatars)
            add(boundary.size() <= worn.size() * boundary_per_avatar ? more : fewer);
    }

    void add(const outfit& next) {
        const weld_frame& skinned = next.skinned;
        for (std::size_t m = 0; m < skinned.slots.size(); ++m) {
            weld_slot& slot = frame.slots.emplace_back(skinned.slots[m]);
            slot.first_vertex += static_cast<std::uint32_t>(frame.positions.size());
            for (const weld_boundary::copy& copy : next.boundaries[m].copies)
                boundary.push_back({slot.first_vertex + copy.vertex, static_cast<std::uint16_t>(m),
                                    static_cast<std::uint16_t>(worn.size())});
        }
        frame.positions.insert(frame.positions.end(), skinned.positions.begin(), skinned.positions.end());
        frame.normals.insert(frame.normals.end(), skinned.normals.begin(), skinned.normals.end());
        throw_if_failed(list.append(next.seams.list));
        worn.push_back(&next);
    }
};

}  // namespace rigcoat::conformance::weld_bench
