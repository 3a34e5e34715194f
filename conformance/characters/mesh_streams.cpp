#include "characters/mesh_streams.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <glm/geometric.hpp>

#include "system/append.hpp"

namespace rigcoat::conformance {
namespace {

template <class Weight>
result<weight_repairs> pack_as(mesh& part) {
    const source_weights& source = part.source;
    std::vector<Weight> values;
    values.reserve(source.values.size());
    for (const float value : source.values) values.push_back(static_cast<Weight>(value));

    const std::size_t count = part.weights.size();
    const influences<std::uint16_t, Weight> in{
        .joints = {source.joints.data(), count, source.per_vertex * sizeof(std::uint16_t)},
        .weights = {values.data(), count, source.per_vertex * sizeof(Weight)},
        .per_vertex = source.per_vertex};
    return encode_weights(part.weights, in, {.skeleton = part.skeleton});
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
    std::vector<glm::dvec3> sums(positions.size(), glm::dvec3(0.0));
    for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
        const auto corner = [&](std::size_t n) { return glm::dvec3(positions[indices[first + n]]); };
        const glm::dvec3 area = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        for (std::size_t n = 0; n < 3; ++n) sums[indices[first + n]] += area;
    }
    std::vector<glm::vec3> normals;
    normals.reserve(sums.size());
    for (const glm::dvec3& sum : sums) {
        normals.emplace_back(glm::length(sum) > 0 ? glm::normalize(sum) : glm::dvec3(0, 1, 0));
    }
    return normals;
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
    part.weights.resize(part.source.values.size() / part.source.per_vertex);
    const auto repairs =
        part.source.format == weight_format::f32 ? pack_as<float>(part) : pack_as<std::uint16_t>(part);
    if (!repairs) {
        const status failure = repairs.error();
        const std::string place =
            failure.index == no_index ? "" : " at vertex " + std::to_string(failure.index);
        throw std::runtime_error(failure.message + place);
    }
    part.repairs = *repairs;
    part.weighted = weighted_indices(part);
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
    part.repairs = {};
    part.weighted = {true};
}

}  // namespace rigcoat::conformance
