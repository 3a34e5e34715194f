#include <cmath>

#include <algorithm>

#include "operations/cor/surface.hpp"
#include "operations/weights/run_samples.hpp"

namespace rigcoat::conformance::cor {
namespace {

using weights_oracle::slots;

/// A part with these weights, which ascend by joint, and its vertices in the order of their runs.
surface_part by_runs(surface_part part, const std::vector<slots>& vertices) {
    const weights_oracle::ordered_mesh ordered = weights_oracle::order_into_runs(vertices, false);
    const std::vector<glm::vec3> before = part.positions;
    for (std::size_t v = 0; v < before.size(); ++v) part.positions[ordered.remap[v]] = before[v];
    for (std::uint32_t& index : part.indices) index = ordered.remap[index];
    part.runs = ordered.stored;
    return part;
}

/// A right triangle whose corners are weighted alike. Its centroid is (x + 0.125, 0.125, 0).
surface_part triangle_of(const slots& weights, float x, std::vector<std::uint16_t> skeleton = {}) {
    return by_runs({.positions = {{x, 0, 0}, {x + 0.375F, 0, 0}, {x, 0.375F, 0}},
                    .indices = {0, 1, 2},
                    .skeleton = std::move(skeleton)},
                   {weights, weights, weights});
}

surface_part vertex_of(const slots& weights) {
    return by_runs({.positions = {{0.25F, 0, 0.125F}}}, {weights});
}

/// A bumpy sheet of 5 by 5 vertices, each with up to `most` of `joints` joints.
surface_part wide_sheet(std::uint32_t sets, std::uint32_t most, std::uint32_t joints) {
    generator random(304);
    std::vector<slots> vertices = random_vertices(random, sets, 50 / sets + 1, most, joints);
    vertices.resize(25, vertices.front());
    surface_part part;
    for (std::uint32_t i = 0; i < 25; ++i) {
        const std::uint32_t column = i % 5, row = i / 5;
        part.positions.emplace_back(column / 16.0, row / 16.0, random.real(0, 0.05));
        if (column > 0 && row > 0)
            part.indices.insert(part.indices.end(), {i, i - 1, i - 5, i - 1, i - 6, i - 5});
    }
    return by_runs(std::move(part), vertices);
}

}  // namespace

std::vector<test_case> bake_run_cases() {
    const auto request = [](const std::vector<surface_part>& parts) {
        return bake_runs_request(parts, true);
    };
    const auto centres = [](std::size_t count) {
        return buffers{{"centres", std::vector(count, glm::vec3(0.125F, 0.125F, 0))}};
    };
    slots sixteen;
    for (std::uint32_t k = 0; k < 16; ++k) sixteen.push_back({k, k < 14 ? 4500U : k == 14 ? 1268U : 1267U});
    const slots pair{{0, 40000}, {1, 25535}};

    surface_part cut_short = triangle_of(pair, 0), extra_position = cut_short, outside = cut_short,
                 spare_words = cut_short;
    spare_words.runs.resize(65539);
    cut_short.runs.resize(3);
    extra_position.positions.emplace_back(0.0F);
    outside.runs[2] += 64 << 5;
    const auto broken = [&](void (*change)(surface_part&)) {
        surface_part part = triangle_of(pair, 0);
        change(part);
        return request({part});
    };
    return {
        {"lightest-two-of-sixteen",
         {"COR-30"},
         request({triangle_of({{14, 32768}, {15, 32767}}, 0), vertex_of(sixteen)}),
         centres(4)},
        {"sixteen-on-the-surface",
         {"COR-30", "COR-9"},
         request({triangle_of(sixteen, 0), vertex_of({{14, 32768}, {15, 32767}})}),
         centres(4)},
        {"joints-past-a-byte",
         {"COR-30"},
         request({triangle_of(pair, 0), triangle_of({{256, 40000}, {257, 25535}}, 1),
                  triangle_of({{32768, 40000}, {65535, 25535}}, 2)})},
        {"joints-by-skeleton",
         {"COR-30", "COR-12"},
         bake_runs_request({triangle_of(pair, 0, {700, 300}),
                            triangle_of({{0, 10000}, {1, 40000}, {2, 15535}}, 1, {300, 700, 300})},
                           false)},
        {"shared-runs", {"COR-10", "COR-30"}, request({wide_sheet(3, 12, 14)})},
        {"loose-runs", {"COR-10", "COR-30"}, request({wide_sheet(25, 16, 24)})},
        {"words-past-16-bits",
         {"COR-30"},
         request({spare_words, triangle_of({{0, 38000}, {1, 27535}}, 1)}),
         {},
         true},
        {"table-cut-short", {"COR-30"}, request({cut_short})},
        {"run-outside-the-words", {"COR-30"}, request({outside})},
        {"half-a-triangle", {"COR-13"}, broken([](surface_part& p) { p.indices.push_back(0); })},
        {"position-not-finite", {"COR-13"}, broken([](surface_part& p) { p.positions[2].z = INFINITY; })},
        {"transform-without-inverse", {"COR-13"}, broken([](surface_part& p) { p.placement[1].y = 0; })},
        {"index-past-its-part", {"COR-13"}, broken([](surface_part& p) { p.indices[1] = 3; })},
        {"offset-too-large", {"COR-13"}, broken([](surface_part& p) { p.positions[1].x = 1e5F; })},
        {"more-positions-than-vertices", {"COR-13"}, request({extra_position})},
        {"joint-outside-the-map", {"COR-13"}, request({triangle_of(pair, 0, {7})})},
    };
}

std::vector<test_case> bake_run_model_cases(const character& who) {
    // The oracle's cost is vertices times triangles times pairs of joints.
    const std::size_t stride = 3 * (skinned_triangles(who) / 200 + 1);
    std::vector<surface_part> parts;
    for (const mesh& part : who.meshes) {
        if (!part.skinned) continue;
        surface_part thinned{.skeleton = part.skeleton, .placement = bind_transform(who, part)};
        std::vector<slots> vertices;
        for (std::size_t i = 0; i < part.indices.size(); ++i) {
            if (i % stride >= 3) continue;
            thinned.indices.push_back(static_cast<std::uint32_t>(vertices.size()));
            thinned.positions.push_back(part.positions[part.indices[i]]);
            vertices.push_back(slots_of(part, part.indices[i]));
        }
        parts.push_back(by_runs(std::move(thinned), vertices));
    }
    return {{"sampled-triangles", {"COR-10", "COR-30"}, bake_runs_request(parts, false)}};
}

}  // namespace rigcoat::conformance::cor
