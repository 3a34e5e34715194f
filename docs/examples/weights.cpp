// Packs an engine's own vertices at import, reads a record back, and makes one for a decimator's new vertex.
#include <array>
#include <cstdint>
#include <cstdio>

#include <rigcoat/weights.hpp>

namespace {

struct imported_vertex {
    std::array<std::uint8_t, 4> joints;
    glm::vec4 weights;
};

}  // namespace

int main() {
    using namespace rigcoat;

    // The second vertex names a joint twice, and its weights do not sum to 1.
    const std::array<imported_vertex, 2> vertices{
        {{{0, 1, 0, 0}, {0.5F, 0.5F, 0, 0}}, {{2, 1, 2, 0}, {0.3F, 0.2F, 0.3F, 0}}}};
    // The skeleton joint of each palette index. With it, every mesh of the avatar settles ties alike.
    const std::array<std::uint16_t, 3> skeleton{17, 16, 18};

    std::array<packed_weights, 2> packed;
    const auto repairs =
        encode_weights(packed, {&vertices[0].joints, vertices.size(), sizeof vertices[0]},
                       {&vertices[0].weights, vertices.size(), sizeof vertices[0]}, {.skeleton = skeleton});
    if (!repairs) {
        std::printf("vertex %zu: %s\n", repairs.error().index, repairs.error().message);
        return 1;
    }
    const glm::vec4 mended = decode_weights(packed[1]);
    std::printf("%zu bytes a vertex; %zu mended, to %.2f and %.2f\n", sizeof packed[0],
                std::size_t{repairs->vertices}, double{mended.x}, double{mended.y});

    // An edge collapses to its middle.
    const auto middle = blend_weights(packed, std::array{0.5F, 0.5F}, {.skeleton = skeleton});
    if (!middle) return 1;
    const auto q = integer_weights(*middle);
    std::printf("the middle has %u, %u and %u of %u\n", q[0], q[1], q[2], weight_total);

    // The first vertex's odd unit went to skeleton joint 16.
    return repairs->vertices == 1 && packed[0].joints[0] == 1 && q[2] == weight_total / 4 + 1 ? 0 : 1;
}
