// The README's example, in a program that runs it.
#include <cstdio>
#include <vector>

#include <glm/ext/matrix_transform.hpp>

#include <rigcoat/rigcoat.hpp>

static int report(const rigcoat::status& error) {
    std::printf("vertex %zu: %s\n", error.index, error.message);
    return 1;
}

int main() {
    const std::vector<std::array<std::uint8_t, 4>> joints(3, {0, 1, 0, 0});
    const std::vector<glm::vec4> weights{{0.5F, 0.5F, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}};
    std::vector<glm::vec3> positions{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, normals(3, {0, 1, 0});
    std::vector<std::uint32_t> indices{0, 1, 2};
    const std::vector<glm::mat4> palette{glm::mat4(1), glm::translate(glm::mat4(1), {2, 0, 0})};

    // At import: sort the vertices by the joints that they follow. Bad weights are mended and counted.
    const auto encoded = rigcoat::encode_weight_runs(joints, weights);
    if (!encoded) return report(encoded.error());
    if (!rigcoat::remap_vertices(positions, encoded->remap) ||
        !rigcoat::remap_vertices(normals, encoded->remap) || !rigcoat::remap_indices(indices, encoded->remap))
        return 1;

    // Each frame: skin straight from the stored words, into buffers that you own.
    std::vector<glm::vec3> posed(positions.size()), posed_normals(positions.size());
    const rigcoat::skin_input rest{.positions = positions, .normals = normals, .runs = encoded->words};
    const auto done = rigcoat::skin_linear({.positions = posed, .normals = posed_normals}, rest, palette);

    return done && glm::distance(posed[indices[0]], {1, 0, 0}) < 1e-4F ? 0 : 1;
}
