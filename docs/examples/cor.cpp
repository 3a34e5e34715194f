// Bakes centres of rotation for a forearm, then twists it by 170 degrees without the skin collapsing.
#include <cmath>
#include <cstdio>
#include <vector>

#include <glm/gtc/matrix_transform.hpp>

#include <rigcoat/cor.hpp>
#include <rigcoat/skin.hpp>

int main() {
    // A tube of radius 4 cm whose weight passes from joint 0 to joint 1.
    constexpr std::uint32_t rings = 9, sides = 12;
    std::vector<glm::vec3> rest;
    std::vector<rigcoat::packed_weights> weights;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t i = 0; i < rings * sides; ++i) {
        const std::uint32_t ring = i / sides, next = ring * sides + (i + 1) % sides;
        const float angle = glm::radians(360.0F / sides) * static_cast<float>(i % sides);
        rest.emplace_back(0.04F * std::cos(angle), 0.03F * static_cast<float>(ring), 0.04F * std::sin(angle));
        const auto share = static_cast<std::uint16_t>(65535 * ring / (rings - 1));
        const auto other = static_cast<std::uint16_t>(65535 - share);
        weights.push_back(share > other ? rigcoat::packed_weights{{1, 0, 1, 1}, {share, other, 0}}
                                        : rigcoat::packed_weights{{0, 1, 0, 0}, {other, share, 0}});
        if (ring > 0) indices.insert(indices.end(), {i, next, i - sides, next, next - sides, i - sides});
    }

    // At import: all of the avatar's parts together. Store the offsets with the mesh.
    const rigcoat::cor_part parts[] = {{.weights = weights, .positions = rest, .indices = indices}};
    const auto baked = rigcoat::bake_cor_offsets(parts);
    if (!baked) {
        std::printf("part %zu, element %zu: %s\n", baked.error().part, baked.error().index,
                    baked.error().message);
        return 1;
    }

    // Each frame: decompose the palette once, then skin.
    const glm::mat4 palette[] = {glm::mat4(1.0F),
                                 glm::rotate(glm::mat4(1.0F), glm::radians(170.0F), {0, 1, 0})};
    rigcoat::cor_bone_history bones(std::size(palette));
    std::vector<glm::vec3> posed(rest.size()), previous(rest.size()), linear(rest.size());
    if (!bones.advance(palette) ||
        !rigcoat::skin_cor({.positions = posed, .previous_positions = previous}, {weights, rest},
                           baked->offsets[0], bones.current(), bones.previous()) ||
        !rigcoat::skin_linear({.positions = linear}, {weights, rest}, palette)) {
        return 1;
    }

    const std::uint32_t middle = rings / 2 * sides;
    const float radius = std::hypot(posed[middle].x, posed[middle].z);
    std::printf("the middle's radius is %.1f mm; linear skinning leaves %.1f mm\n", 1000 * radius,
                1000 * std::hypot(linear[middle].x, linear[middle].z));
    return radius > 0.039F ? 0 : 1;
}
