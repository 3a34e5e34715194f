#pragma once

#include <rigcoat/skin/palette.hpp>
#include <rigcoat/skin/passes.hpp>

#include "operations/operation.hpp"
#include "operations/weights/samples.hpp"

// What the cases of linear skinning are made from.
namespace rigcoat::conformance::skin_cases {

using f32s = std::vector<float>;
using rows = std::vector<matrix_rows>;

struct scene {
    std::vector<packed_weights> weights{packed_weights{}};
    std::vector<glm::vec3> positions{{1, 2, 3}};
    std::vector<glm::vec3> normals{};
    std::vector<glm::vec4> tangents{};
    rows palette{};
    rows previous{};
    normal_rule rule = normal_rule::blended;

    [[nodiscard]] buffers inputs() const {
        return {{"weights", weights},
                {"positions", positions},
                {"normals", normals},
                {"tangents", tangents},
                {"palette", palette},
                {"previous_palette", previous},
                {"normal_rule", static_cast<std::uint32_t>(rule)}};
    }
};

inline matrix_rows transform(glm::vec3 scale, glm::vec3 move = glm::vec3(0)) {
    return {{{{scale.x, 0, 0, move.x}, {0, scale.y, 0, move.y}, {0, 0, scale.z, move.z}}}};
}

/// Sheared, some of them mirrored, and of about this scale.
inline rows random_palette(generator& random, std::size_t count, float scale) {
    rows palette(count);
    for (matrix_rows& joint : palette) {
        const float mirror = random.below(8) == 0 ? -1.0F : 1.0F;
        for (std::size_t r = 0; r < 3; ++r) {
            for (float& entry : joint.rows[r]) entry = scale * random.real(-0.4, 0.4);
            joint.rows[r][(r + 1) % 3] += scale * mirror;
        }
    }
    return palette;
}

inline scene random_scene(std::uint32_t seed, std::size_t count, normal_rule rule, float scale = 1,
                          std::uint32_t joints = 9) {
    generator random(seed);
    scene made{.weights = valid_records(random, count, joints), .positions = {}, .rule = rule};
    const auto point = [&] { return glm::vec3{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)}; };
    for (std::size_t i = 0; i < count; ++i) {
        made.positions.push_back(point());
        made.normals.push_back(point());
        made.tangents.emplace_back(point(), i % 3 == 0 ? -1.0F : 1.0F);
    }
    made.palette = random_palette(random, joints, scale);
    made.previous = random_palette(random, joints, scale);
    return made;
}

}  // namespace rigcoat::conformance::skin_cases
