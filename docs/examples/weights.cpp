// Stores an engine's own mesh by runs at import, and reads a vertex back. Then packs the same weights as
// records, and makes one for a decimator's new vertex.
#include <array>
#include <cstdint>
#include <cstdio>
#include <vector>

#include <rigcoat/weights.hpp>

namespace {

using namespace rigcoat;

struct imported_vertex {
    float height;
    std::array<std::uint8_t, 4> joints;
    glm::vec4 weights;
};

// The skeleton joint of each palette index. With it, every mesh of the avatar settles ties alike.
constexpr std::array<std::uint16_t, 3> skeleton{17, 16, 18};

/// A strip that follows joint 0 along one edge, and passes from joint 1 to joint 2 along the other.
std::vector<imported_vertex> strip() {
    std::vector<imported_vertex> vertices;
    for (int row = 1; row < 100; ++row) {
        const float height = static_cast<float>(row) / 100;
        vertices.push_back({height, {0, 0, 0, 0}, {1, 0, 0, 0}});
        vertices.push_back({height, {1, 2, 0, 0}, {1 - height, height, 0, 0}});
    }
    return vertices;
}

bool store_by_runs(std::vector<imported_vertex> vertices) {
    std::vector<std::uint16_t> indices{98, 99, 100};
    const auto encoded = encode_weight_runs({&vertices[0].joints, vertices.size(), sizeof vertices[0]},
                                            {&vertices[0].weights, vertices.size(), sizeof vertices[0]},
                                            {.skeleton = skeleton});
    if (!encoded) {
        std::printf("vertex %zu: %s\n", encoded.error().index, encoded.error().message);
        return false;
    }
    // The runs have an order of their own, which the rest of the mesh must take.
    if (!remap_vertices(vertices, encoded->remap) || !remap_indices(indices, encoded->remap)) return false;

    const weight_runs runs = encoded->words;
    const vertex_weights middle = runs[indices[1]];
    std::printf("%zu bytes for %zu vertices; half way up, %u and %u of %u\n", runs.words().size_bytes(),
                runs.size(), unsigned{middle.weights[0]}, unsigned{middle.weights[1]}, weight_total);
    // The odd unit went to skeleton joint 16.
    return vertices[indices[1]].height == 0.5F && middle.joints[0] == 1 && middle.weights[0] == 32768;
}

bool pack_as_records(const std::vector<imported_vertex>& vertices) {
    std::vector<packed_weights> records(vertices.size());
    if (!encode_weights(records, {&vertices[0].joints, vertices.size(), sizeof vertices[0]},
                        {&vertices[0].weights, vertices.size(), sizeof vertices[0]}, {.skeleton = skeleton}))
        return false;

    // An edge collapses to its middle.
    const auto middle = blend_weights({&records[98], 2}, std::array{0.5F, 0.5F}, {.skeleton = skeleton});
    if (!middle) return false;
    const glm::vec4 weights = decode_weights(*middle);
    std::printf("the middle has %.2f, %.2f and %.2f\n", double{weights.x}, double{weights.y},
                double{weights.z});
    return integer_weights(*middle)[1] == 16384;
}

}  // namespace

int main() {
    return store_by_runs(strip()) && pack_as_records(strip()) ? 0 : 1;
}
