// The README's example, in a program that runs it.
#include <cstdio>
#include <vector>

#include <glm/ext/matrix_transform.hpp>

#include <rigcoat/rigcoat.hpp>

int main() {
    const std::vector<std::array<std::uint8_t, 4>> joints{{0, 1, 0, 0}};
    const std::vector<glm::vec4> weights{{0.5F, 0.5F, 0, 0}};
    const std::vector<glm::vec3> positions{{0, 0, 0}}, normals{{0, 1, 0}};
    const std::vector<glm::mat4> palette{glm::mat4(1), glm::translate(glm::mat4(1), {2, 0, 0})};

    // At import: four joints and four floats become 10 bytes. Bad weights are mended and counted.
    std::vector<rigcoat::packed_weights> packed(positions.size());
    const auto mended = rigcoat::encode_weights(packed, joints, weights);
    if (!mended) std::printf("vertex %zu: %s\n", mended.error().index, mended.error().message);

    // Each frame: skin straight from the packed stream, into buffers that you own.
    std::vector<glm::vec3> posed(positions.size()), posed_normals(positions.size());
    const rigcoat::skin_input rest{.weights = packed, .positions = positions, .normals = normals};
    const auto done = rigcoat::skin_linear({.positions = posed, .normals = posed_normals}, rest, palette);

    return done && glm::distance(posed[0], {1, 0, 0}) < 1e-4F ? 0 : 1;
}
