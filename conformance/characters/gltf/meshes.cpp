#include "characters/gltf/meshes.hpp"

#include <cmath>
#include <utility>

#include <glm/gtc/type_ptr.hpp>

#include "characters/gltf/primitives.hpp"
#include "characters/mesh_streams.hpp"

namespace rigcoat::conformance::gltf {
namespace {

template <class Item>
void append(std::vector<Item>& list, const std::vector<Item>& more) {
    list.insert(list.end(), more.begin(), more.end());
}

mesh joined(std::vector<mesh> pieces) {
    mesh whole = std::move(pieces.front());
    for (mesh& piece : std::span(pieces).subspan(1)) {
        primitive run = piece.primitives.front();
        run.first_vertex = whole.positions.size();
        run.first_index = whole.indices.size();
        whole.primitives.push_back(run);
        for (const std::uint32_t index : piece.indices)
            whole.indices.push_back(index + static_cast<std::uint32_t>(run.first_vertex));
        append(whole.positions, piece.positions);
        append(whole.normals, piece.normals);
        append(whole.tangents, piece.tangents);

        share_format(whole.source, piece.source);
        widen(whole.source, piece.source.per_vertex);
        widen(piece.source, whole.source.per_vertex);
        append(whole.source.joints, piece.source.joints);
        append(whole.source.values, piece.source.values);
        piece = {};
    }
    if (whole.tangents.size() != whole.positions.size()) whole.tangents.clear();
    return whole;
}

/// The places in the skin's list that these meshes weigh, in order. A vertex without weight follows the
/// first.
std::vector<std::uint16_t> weighted_joints(std::span<const mesh> pieces, std::size_t skin_joints) {
    std::vector<bool> used(skin_joints);
    for (const mesh& piece : pieces) {
        const source_weights& source = piece.source;
        for (std::size_t first = 0; first < source.values.size(); first += source.per_vertex) {
            bool any = false;
            for (std::size_t at = first; at < first + source.per_vertex; ++at) {
                if (has_weight(source.values[at])) used[source.joints[at]] = any = true;
            }
            if (!any) used[0] = true;
        }
    }
    std::vector<std::uint16_t> joints;
    for (std::size_t joint = 0; joint < skin_joints; ++joint) {
        if (used[joint]) joints.push_back(static_cast<std::uint16_t>(joint));
    }
    return joints;
}

/// Keeps the items of the chosen vertices, in a list with `width` for each vertex.
template <class Item>
void keep_vertices(std::vector<Item>& list, const std::vector<bool>& chosen, std::size_t width = 1) {
    std::size_t kept = 0;
    for (std::size_t at = 0; at < list.size(); ++at) {
        if (chosen[at / width]) list[kept++] = list[at];
    }
    list.resize(kept);
}

/// Primitives may share all their vertices and differ only in their indices.
void drop_unused_vertices(mesh& piece) {
    std::vector<bool> used(piece.positions.size());
    for (const std::uint32_t index : piece.indices) used[index] = true;
    std::vector<std::uint32_t> renumbered(used.size());
    std::uint32_t count = 0;
    for (std::size_t vertex = 0; vertex < used.size(); ++vertex) {
        if (used[vertex]) renumbered[vertex] = count++;
    }
    if (count == used.size()) return;
    for (std::uint32_t& index : piece.indices) index = renumbered[index];
    keep_vertices(piece.positions, used);
    keep_vertices(piece.normals, used);
    keep_vertices(piece.tangents, used);
    keep_vertices(piece.source.joints, used, piece.source.per_vertex);
    keep_vertices(piece.source.values, used, piece.source.per_vertex);
    piece.primitives.front().vertex_count = count;
}

/// Joins skinned primitives into one mesh, unless they need more than one palette.
std::vector<mesh> fitted_to_palettes(std::vector<mesh> pieces, std::size_t skin_joints) {
    const auto fit = [&](std::span<const mesh> some) {
        return skin_joints <= max_palette_size ||
               weighted_joints(some, skin_joints).size() <= max_palette_size;
    };
    if (!pieces.empty() && fit(pieces)) {
        mesh whole = joined(std::exchange(pieces, {}));
        pieces.push_back(std::move(whole));
        return pieces;
    }
    for (mesh& piece : pieces) {
        if (!fit({&piece, 1})) drop_unused_vertices(piece);
    }
    return pieces;
}

std::vector<glm::dmat4> read_inverse_binds(accessor_reader& data, const tinygltf::Skin& skin) {
    if (skin.joints.empty()) refuse("it has no joints");
    std::vector<glm::dmat4> matrices(skin.joints.size(), glm::dmat4(1.0));
    if (skin.inverseBindMatrices < 0) return matrices;

    const std::size_t count = data.accessor(skin.inverseBindMatrices).count;
    if (count < matrices.size())
        refuse("it has ", matrices.size(), " joints, but ", count, " inverse bind matrices");
    const std::vector<double> numbers = data.values(skin.inverseBindMatrices, 16);
    for (std::size_t n = 0; n < 16 * matrices.size(); ++n) {
        const double expected = n % 16 == 15 ? 1 : 0;
        const bool last_row = n % 4 == 3;
        if (!std::isfinite(numbers[n]) || (last_row && std::abs(numbers[n] - expected) > 1e-3)) {
            refuse("inverse bind matrix ", n / 16, " is not a finite affine transform");
        }
        glm::value_ptr(matrices[n / 16])[n % 16] = last_row ? expected : numbers[n];
    }
    return matrices;
}

/// Gives a mesh the skin's joints as its palette, or only those that it weighs if there are too many.
void bind_to_skin(mesh& part, const tinygltf::Skin& skin, const std::vector<glm::dmat4>& inverse_binds) {
    part.compacted = skin.joints.size() > max_palette_size;
    std::vector<std::uint16_t> kept;
    if (part.compacted) {
        kept = weighted_joints({&part, 1}, skin.joints.size());
    } else {
        while (kept.size() < skin.joints.size()) kept.push_back(static_cast<std::uint16_t>(kept.size()));
    }
    if (kept.size() > max_palette_size) {
        refuse("primitive ", part.primitives.front().index, " weighs ", kept.size(),
               " joints, over the limit of ", max_palette_size, "; split it");
    }
    std::vector<std::uint16_t> slots(skin.joints.size());
    for (const std::uint16_t joint : kept) {
        slots[joint] = static_cast<std::uint16_t>(part.skeleton.size());
        part.skeleton.push_back(static_cast<std::uint16_t>(skin.joints[joint]));
        part.inverse_bind.push_back(inverse_binds[joint]);
    }
    for (std::uint16_t& joint : part.source.joints) joint = slots[joint];
    pack_weights(part);
}

}  // namespace

const std::vector<double>& morph_weights_of(const tinygltf::Model& model, const tinygltf::Node& holder) {
    return holder.weights.empty() ? item(model.meshes, holder.mesh).weights : holder.weights;
}

std::vector<mesh> read_meshes(accessor_reader& data, std::size_t node_index, const std::string& name) {
    const tinygltf::Model& model = data.model();
    const tinygltf::Node& holder = model.nodes[node_index];
    std::vector<glm::dmat4> inverse_binds;
    if (holder.skin >= 0) {
        inverse_binds = within("skin " + std::to_string(holder.skin),
                               [&] { return read_inverse_binds(data, item(model.skins, holder.skin)); });
    }

    std::vector<mesh> skinned;
    std::vector<mesh> rigid;
    const std::vector<tinygltf::Primitive>& runs = item(model.meshes, holder.mesh).primitives;
    for (std::size_t n = 0; n < runs.size(); ++n) {
        if (!is_surface(runs[n])) continue;
        const std::size_t joints = weight_sets(runs[n]) > 0 ? inverse_binds.size() : 0;
        mesh piece = within("primitive " + std::to_string(n), [&] {
            return read_primitive(data, runs[n], morph_weights_of(model, holder), joints);
        });
        piece.name = name;
        piece.primitives.front().index = n;
        if (!piece.indices.empty()) (joints > 0 ? skinned : rigid).push_back(std::move(piece));
    }
    std::vector<mesh> parts = fitted_to_palettes(std::move(skinned), inverse_binds.size());
    for (mesh& part : parts) {
        part.node = node_index;
        part.skin = holder.skin;
        bind_to_skin(part, item(model.skins, holder.skin), inverse_binds);
    }
    if (!rigid.empty()) bind_rigidly(parts.emplace_back(joined(std::move(rigid))), node_index);
    return parts;
}

}  // namespace rigcoat::conformance::gltf
