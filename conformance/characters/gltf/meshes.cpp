#include "characters/gltf/meshes.hpp"

#include <algorithm>
#include <cmath>

#include <glm/gtc/type_ptr.hpp>

#include "characters/gltf/primitives.hpp"
#include "characters/mesh_streams.hpp"

namespace rigcoat::conformance::gltf {
namespace {

/// The places in the skin's list that these meshes need, in order: all, unless that is too many for
/// records.
std::vector<std::uint16_t> palette_of(std::span<const mesh> pieces, std::size_t skin_joints) {
    std::vector<bool> needed(skin_joints, skin_joints <= max_palette_size);
    for (const mesh& piece : pieces) {
        const source_weights& source = piece.source;
        for (std::size_t first = 0; first < source.values.size(); first += source.per_vertex) {
            bool any = false;
            for (std::size_t at = first; at < first + source.per_vertex; ++at) {
                if (has_weight(source.values[at])) needed[source.joints[at]] = any = true;
            }
            if (!any) needed[0] = true;  // a vertex without weight follows the first
        }
    }
    std::vector<std::uint16_t> joints;
    for (std::size_t joint = 0; joint < skin_joints; ++joint) {
        if (needed[joint]) joints.push_back(static_cast<std::uint16_t>(joint));
    }
    return joints;
}

glm::dmat4 inverse_bind_at(const std::vector<double>& numbers, std::size_t joint) {
    glm::dmat4 matrix = glm::make_mat4(&numbers[16 * joint]);
    for (int n = 0; n < 16; ++n) {
        double& number = matrix[n / 4][n % 4];
        const double last_row = n == 15 ? 1 : 0;
        const bool usable = n % 4 == 3 ? std::abs(number - last_row) <= 1e-3 : std::abs(number) < 1e30;
        if (!usable) refuse("inverse bind matrix ", joint, " is not a finite affine transform");
        if (n % 4 == 3) number = last_row;
    }
    return matrix;
}

/// `matrices` are the skin's inverse bind matrices, if it has any.
void bind_to_skin(mesh& part, const json& skin, const std::optional<std::vector<double>>& matrices) {
    const json joints = skin["joints"];
    const std::vector<std::uint16_t> kept = palette_of({&part, 1}, joints.size());
    std::vector<std::uint16_t> places(joints.size());
    for (std::size_t n = 0; n < kept.size(); ++n) places[kept[n]] = static_cast<std::uint16_t>(n);
    for (std::uint16_t& joint : part.source.joints) joint = places[joint];

    part.skin = static_cast<int>(skin.index());
    part.compacted = joints.size() > max_palette_size;
    part.skeleton.assign(kept.size(), static_cast<std::uint16_t>(part.node));
    part.inverse_bind.assign(kept.size(), glm::dmat4(1.0));
    const std::vector<bool> weighted = weighted_indices(part);
    for (std::size_t n = 0; n < kept.size(); ++n) {
        const std::string flaw = flaw_in([&] {
            part.skeleton[n] = static_cast<std::uint16_t>(joints[kept[n]].in("nodes").index());
            if (!matrices) return;
            if (kept[n] >= matrices->size() / 16)
                refuse("it has ", joints.size(), " joints, but ", matrices->size() / 16,
                       " inverse bind matrices");
            part.inverse_bind[n] = inverse_bind_at(*matrices, kept[n]);
        });
        if (weighted[n] && !flaw.empty()) refuse("skin ", part.skin, ": ", flaw);
    }
    pack_weights(part);
}

}  // namespace

std::vector<mesh> read_meshes(accessor_reader& data, const json& holder, std::span<const vertex_list> lists,
                              geometry_budget& budget) {
    std::optional<json> skin;
    std::optional<std::vector<double>> matrices;
    if (std::ranges::any_of(lists, [](const vertex_list& list) { return list.weight_sets > 0; })) {
        skin = holder["skin"].in("skins");
        within("skin " + std::to_string(skin->index()), [&] {
            if ((*skin)["joints"].size() == 0) refuse("it has no joints");
            if (const json index = (*skin)["inverseBindMatrices"])
                matrices = data.values(index.in("accessors"), 16);
        });
    }
    const std::size_t joints = skin ? (*skin)["joints"].size() : 0;
    const auto fit = [&](std::span<const mesh> some) {
        return joints <= max_palette_size || palette_of(some, joints).size() <= max_palette_size;
    };

    std::vector<mesh> parts, rigid;
    for (const vertex_list& list : lists) {
        const auto keep = [&](mesh piece) {
            if (!piece.indices.empty()) (list.weight_sets > 0 ? parts : rigid).push_back(std::move(piece));
        };
        if (mesh whole = read_vertex_list(data, list, joints, budget); fit({&whole, 1})) {
            keep(std::move(whole));
            continue;
        }
        vertex_list own = list;
        own.trimmed = true;
        for (const json& run : list.runs) {
            own.runs = {run};
            budget.morphed.spend(list.vertices * list.morphs.size());
            keep(read_vertex_list(data, own, joints, budget));
        }
    }
    if (parts.size() > 1 && fit(parts)) {
        mesh whole = joined(std::move(parts));
        parts.clear();
        parts.push_back(std::move(whole));
    }
    for (mesh& part : parts) {
        part.node = holder.index();
        bind_to_skin(part, *skin, matrices);
    }
    if (!rigid.empty()) bind_rigidly(parts.emplace_back(joined(std::move(rigid))), holder.index());
    return parts;
}

}  // namespace rigcoat::conformance::gltf
