#include <cmath>

#include "operations/cor/cor.hpp"
#include "operations/weights/oracle.hpp"

namespace rigcoat::conformance {

profile cor_profile() {
    profile out{"cor", cor::offset_operations()};
    out.operations.push_back(cor::bake_operation());
    for (const auto& more : {cor::bone_operations(), cor::skin_operations()}) {
        out.operations.insert(out.operations.end(), more.begin(), more.end());
    }
    return out;
}

namespace cor {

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

std::array<double, 4> exact_weights(const packed_weights& record) {
    const auto q = weights_oracle::integers(record);
    return {q[0] / 65535.0, q[1] / 65535.0, q[2] / 65535.0, q[3] / 65535.0};
}

}  // namespace cor
}  // namespace rigcoat::conformance
