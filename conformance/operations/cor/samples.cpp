#include <cmath>

#include "operations/cor/cor.hpp"

namespace rigcoat::conformance::cor {

matrix_rows stored_transform(const glm::dmat4& transform) {
    matrix_rows stored;
    for (std::size_t i = 0; i < 12; ++i) {
        stored.rows[i / 4][i % 4] =
            static_cast<float>(transform[static_cast<int>(i % 4)][static_cast<int>(i / 4)]);
    }
    return stored;
}

glm::dvec4 any_rotation(generator& random) {
    const glm::dvec4 q{random.between(-99, 99), random.between(-99, 99), random.between(-99, 99),
                       random.between(5, 99)};
    return q / std::sqrt(glm::dot(q, q));
}

packed_weights two_joints(std::uint8_t a, std::uint8_t b, std::uint16_t first) {
    const auto second = static_cast<std::uint16_t>(65535 - first);
    if (first < second) return two_joints(b, a, second);
    return {{a, second != 0 ? b : a, a, a}, {first, second, 0}};
}

}  // namespace rigcoat::conformance::cor
