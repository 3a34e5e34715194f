#include "characters/mesh_streams.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <glm/geometric.hpp>

#include <rigcoat/core/detail/triangle_normals.hpp>

#include "system/append.hpp"

namespace rigcoat::conformance {
namespace {

/// Gives the source's influences to an encoder, and throws if that fails.
template <class Encode>
auto encoded(const source_weights& source, Encode encode) {
    const auto from = [&]<class Weight>(const std::vector<Weight>& values) {
        const std::size_t each = source.per_vertex, count = values.size() / each;
        return encode(influences<std::uint16_t, Weight>{
            .joints = {source.joints.data(), count, each * sizeof(std::uint16_t)},
            .weights = {values.data(), count, each * sizeof(Weight)},
            .per_vertex = each});
    };
    std::vector<std::uint16_t> integers(source.format == weight_format::f32 ? 0 : source.values.size());
    for (std::size_t at = 0; at < integers.size(); ++at)
        integers[at] = static_cast<std::uint16_t>(source.values[at]);
    auto made = source.format == weight_format::f32 ? from(source.values) : from(integers);
    if (made) return *std::move(made);
    const status failure = made.error();
    throw std::runtime_error(
        failure.message + (failure.index == no_index ? "" : " at vertex " + std::to_string(failure.index)));
}

encoded_runs runs_of(const mesh& part, bool keep_order) {
    return encoded(part.source, [&](const auto& in) {
        return encode_weight_runs(in, {.skeleton = part.skeleton, .keep_order = keep_order});
    });
}

/// Turns both into floats, if their formats differ.
void share_format(source_weights& a, source_weights& b) {
    if (a.format == b.format) return;
    for (source_weights* weights : {&a, &b}) {
        if (weights->format == weight_format::f32) continue;
        const float one = weights->format == weight_format::unorm8 ? 255.0F : 65535.0F;
        for (float& value : weights->values) value /= one;
        weights->format = weight_format::f32;
    }
}

/// Pads each vertex with empty influences until it has at least this many.
void widen(source_weights& weights, std::size_t per_vertex) {
    if (per_vertex <= weights.per_vertex) return;
    const std::size_t size = weights.values.size() / weights.per_vertex * per_vertex;
    source_weights wide{weights.format, per_vertex, std::vector<std::uint16_t>(size),
                        std::vector<float>(size)};
    for (std::size_t at = 0; at < weights.values.size(); ++at) {
        const std::size_t slot = at / weights.per_vertex * per_vertex + at % weights.per_vertex;
        wide.joints[slot] = weights.joints[at];
        wide.values[slot] = weights.values[at];
    }
    weights = std::move(wide);
}

}  // namespace

std::vector<glm::vec3> smooth_normals(std::span<const glm::vec3> positions,
                                      std::span<const std::uint32_t> indices) {
    return detail::normals_of_triangles(positions, indices, {0, 1, 0});
}

bool has_weight(float weight) {
    return std::isnormal(weight) && weight > 0;
}

std::vector<bool> weighted_indices(const mesh& part) {
    const source_weights& source = part.source;
    std::vector<bool> weighted(part.skeleton.size());
    for (const std::size_t vertex : part.indices) {
        for (std::size_t at = vertex * source.per_vertex; at < (vertex + 1) * source.per_vertex; ++at) {
            if (has_weight(source.values[at])) weighted[source.joints[at]] = true;
        }
    }
    if (!weighted.empty() && std::ranges::count(weighted, true) == 0) weighted[0] = true;
    return weighted;
}

void pack_weights(mesh& part) {
    const bool fits = part.skeleton.size() <= max_palette_size;
    part.weights.assign(fits ? part.source.values.size() / part.source.per_vertex : 0, {});
    part.runs.clear();
    if (fits) {
        part.repairs = encoded(part.source, [&](const auto& in) {
            return encode_weights(part.weights, in, {.skeleton = part.skeleton});
        });
    }
    if (!fits || part.repairs.excess != 0) {
        encoded_runs all = runs_of(part, true);
        part.runs = std::move(all.words);
        if (!fits) part.repairs = all.repairs;
    }
    part.weighted = weighted_indices(part);
}

encoded_runs sorted_runs(const mesh& part) {
    return runs_of(part, false);
}

vertex_weights influences_of(const mesh& part, std::size_t vertex) {
    return part.runs.empty() ? detail::weights_of(part.weights[vertex]) : weight_runs(part.runs)[vertex];
}

std::size_t heaviest_index(const mesh& part, std::size_t vertex) {
    const vertex_weights all = influences_of(part, vertex);
    return all.joints[detail::heaviest_slot(all)];
}

character with_records_only(character who) {
    std::erase_if(who.meshes, [](const mesh& part) { return part.weights.empty() && !part.runs.empty(); });
    for (mesh& part : who.meshes) part.runs.clear();
    return who;
}

void append_influences(source_weights& all, source_weights more) {
    if (all.values.empty()) {
        all = std::move(more);
        return;
    }
    const std::size_t first = all.per_vertex;
    share_format(all, more);
    widen(all, first + more.per_vertex);
    for (std::size_t at = 0; at < more.values.size(); ++at) {
        const std::size_t slot = at / more.per_vertex * all.per_vertex + first + at % more.per_vertex;
        all.joints[slot] = more.joints[at];
        all.values[slot] = more.values[at];
    }
}

mesh joined(std::vector<mesh> pieces) {
    mesh whole = std::move(pieces.front());
    for (mesh& piece : std::span(pieces).subspan(1)) {
        for (primitive run : piece.primitives) {
            run.first_vertex += whole.positions.size();
            run.first_index += whole.indices.size();
            whole.primitives.push_back(std::move(run));
        }
        for (const std::uint32_t index : piece.indices)
            whole.indices.push_back(index + static_cast<std::uint32_t>(whole.positions.size()));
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

void bind_rigidly(mesh& part, std::size_t node) {
    const std::size_t count = part.positions.size();
    part.node = node;
    part.skinned = part.compacted = false;
    part.skin = -1;
    part.skeleton = {static_cast<std::uint16_t>(node)};
    part.inverse_bind = {glm::dmat4(1.0)};
    part.source = {weight_format::f32, 4, std::vector<std::uint16_t>(4 * count),
                   std::vector<float>(4 * count)};
    for (std::size_t vertex = 0; vertex < count; ++vertex) part.source.values[4 * vertex] = 1;
    part.weights.assign(count, packed_weights{});
    part.runs.clear();
    part.repairs = {};
    part.weighted = {true};
}

}  // namespace rigcoat::conformance
