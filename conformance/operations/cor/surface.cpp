#include "operations/cor/surface.hpp"

#include <cmath>
#include <numbers>

#include "system/append.hpp"

namespace rigcoat::conformance::cor {

namespace {

/// A request without the weights, in either form.
buffers surface_request(const std::vector<surface_part>& parts, bool shared_palette) {
    surface_part all;
    std::vector<part_counts> counts;
    std::vector<matrix_rows> transforms;
    for (const surface_part& part : parts) {
        counts.push_back({static_cast<std::uint32_t>(part.positions.size()),
                          static_cast<std::uint32_t>(part.indices.size()),
                          static_cast<std::uint32_t>(part.skeleton.size())});
        transforms.push_back(stored_transform(part.placement));
        append(all.positions, part.positions);
        append(all.indices, part.indices);
        append(all.skeleton, part.skeleton);
    }
    return {{"parts", counts},
            {"placement", transforms},
            {"positions", all.positions},
            {"indices", all.indices},
            {"skeleton", all.skeleton},
            {"shared_palette", std::uint32_t{shared_palette}}};
}

}  // namespace

buffers bake_request(const std::vector<surface_part>& parts, bool shared_palette) {
    std::vector<packed_weights> records;
    for (const surface_part& part : parts) append(records, part.weights);
    buffers request = surface_request(parts, shared_palette);
    request.set("weights", records);
    return request;
}

buffers bake_runs_request(const std::vector<surface_part>& parts, bool shared_palette) {
    std::vector<std::uint32_t> words, counts;
    for (const surface_part& part : parts) {
        append(words, part.runs);
        counts.push_back(static_cast<std::uint32_t>(part.runs.size()));
    }
    buffers request = surface_request(parts, shared_palette);
    request.set("runs", words);
    request.set("run_words", counts);
    return request;
}

std::vector<surface_part> sampled_triangles(std::vector<surface_part> parts) {
    std::size_t triangles = 0;
    for (const surface_part& part : parts) triangles += part.indices.size() / 3;
    const std::size_t stride = 3 * (triangles / 600 + 1);
    for (surface_part& part : parts) {
        surface_part thinned{.skeleton = part.skeleton, .placement = part.placement};
        for (std::size_t i = 0; i < part.indices.size(); ++i) {
            if (i % stride >= 3) continue;
            thinned.indices.push_back(static_cast<std::uint32_t>(thinned.positions.size()));
            thinned.positions.push_back(part.positions[part.indices[i]]);
            thinned.weights.push_back(part.weights[part.indices[i]]);
        }
        part = std::move(thinned);
    }
    return parts;
}

surface_part tube(std::uint32_t rings, std::uint32_t sides) {
    surface_part part;
    for (std::uint32_t ring = 0; ring < rings; ++ring) {
        for (std::uint32_t side = 0; side < sides; ++side) {
            // Whole micrometres hide the last bits of the platform's sine.
            const double angle = 2 * std::numbers::pi * side / sides;
            const glm::ivec2 around(glm::round(50000.0 * glm::dvec2(std::cos(angle), std::sin(angle))));
            part.positions.emplace_back(around.x * 1e-6, 0.4 * ring / (rings - 1), around.y * 1e-6);
            part.weights.push_back(two_joints(1, 0, static_cast<std::uint16_t>(65535 * ring / (rings - 1))));
            if (ring == 0) continue;
            const std::uint32_t here = ring * sides + side, next = ring * sides + (side + 1) % sides;
            append(part.indices, {here, next, here - sides, next, next - sides, here - sides});
        }
    }
    return part;
}

}  // namespace rigcoat::conformance::cor
