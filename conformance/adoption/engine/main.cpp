// A stand-in for an engine, which scripts/packaging builds against rigcoat in every supported way.
#include <rigcoat/rigcoat.hpp>

int main() {
    const std::array<std::array<std::uint8_t, 4>, 1> joints{{{5, 2, 0, 0}}};
    const std::array<glm::vec4, 1> weights{glm::vec4(0.25F, 0.75F, 0.0F, 0.0F)};
    std::array<rigcoat::packed_weights, 1> records;
    if (!rigcoat::encode_weights(records, joints, weights)) return 1;
    return records[0].joints[0] == 2 && records[0].weights[0] == 49151 ? 0 : 1;
}
