// An elbow bends: skins an interleaved vertex buffer with motion vectors, and picks a triangle from it.
#include <array>
#include <cstdio>

#include <glm/ext/matrix_transform.hpp>

#include <rigcoat/skin.hpp>

namespace {

struct stored_vertex {
    glm::vec3 position, normal;
    rigcoat::packed_weights weights;
};

}  // namespace

int main() {
    using namespace rigcoat;

    // On the upper arm, at the elbow and on the forearm.
    const std::array<stored_vertex, 3> mesh{
        {{{-0.3F, 0.05F, 0}, {0, 1, 0}, {{0, 0, 0, 0}, {65535, 0, 0}}},
         {{0, 0.05F, 0.05F}, {0, 1, 0}, {{0, 1, 0, 0}, {32768, 32767, 0}}},
         {{0.3F, 0, 0}, {0, 1, 0}, {{1, 1, 1, 1}, {65535, 0, 0}}}}};
    const skin_input in{.weights = {&mesh[0].weights, mesh.size(), sizeof mesh[0]},
                        .positions = {&mesh[0].position, mesh.size(), sizeof mesh[0]},
                        .normals = {&mesh[0].normal, mesh.size(), sizeof mesh[0]}};

    // Each matrix is a joint's transform in avatar space times its inverse bind matrix.
    const std::array previous{glm::mat4(1), glm::mat4(1)};
    const std::array palette{glm::mat4(1),
                             glm::rotate(glm::mat4(1), glm::radians(90.0F), glm::vec3(0, 0, 1))};

    std::array<glm::vec3, 3> positions{}, normals{}, before{};
    const skin_output out{.positions = positions, .normals = normals, .previous_positions = before};
    if (const status done = skin_linear(out, in, palette, previous); !done) {
        std::printf("vertex %zu: %s\n", done.index, done.message);
        return 1;
    }

    // Picking needs only the triangles near the ray.
    const auto picked = skin_linear_triangle({0, 1, 2}, in, palette);
    if (!picked) return 1;

    const glm::vec3 wrist = positions[2];
    std::printf("the wrist moved %.2f m, to a height of %.2f m\n", double{glm::distance(wrist, before[2])},
                double{wrist.y});
    return glm::distance(wrist, {0, 0.3F, 0}) < 1e-6F && glm::distance(wrist, (*picked)[2]) < 1e-6F ? 0 : 1;
}
