#include <algorithm>
#include <cmath>

#include <glm/glm.hpp>

#include "operations/skin/oracle.hpp"
#include "operations/weights/oracle.hpp"
#include "operations/weld/oracle.hpp"

namespace rigcoat::conformance::weld_oracle {
namespace {

template <class T>
struct integer_bands {
    double limit;
    std::vector<T> low{}, high{};

    void add(double value, double slack) {
        low.push_back(static_cast<T>(std::clamp(std::ceil(value - 0.5 - slack), -limit, limit)));
        high.push_back(static_cast<T>(std::clamp(std::floor(value + 0.5 + slack), -limit, limit)));
    }
};

}  // namespace

std::int64_t fixed(float x, int fraction_bits) {
    constexpr double limit = 2147483647;
    const auto bits = std::bit_cast<std::uint32_t>(x);
    if ((bits >> 23 & 255) == 255) return static_cast<std::int64_t>(bits >> 31 != 0 ? -limit : limit);
    return std::llround(std::clamp(std::ldexp(double{x}, fraction_bits), -limit, limit));
}

expectation snap(const buffers& inputs) {
    const auto positions = inputs.get<float>("positions"), normals = inputs.get<float>("normals");
    std::vector<weld_vertex> vertices(positions.size() / 3);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        vertices[i / 3].position[i % 3] = static_cast<std::int32_t>(fixed(positions[i], 20));
        vertices[i / 3].normal[i % 3] =
            static_cast<std::int16_t>(std::clamp<std::int64_t>(fixed(normals.at(i), 14), -16384, 16384));
    }
    return expectation().exact("vertices", vertices);
}

expectation rest(const buffers& inputs) {
    const auto records = inputs.get<packed_weights>("weights");
    const auto positions = inputs.get<glm::vec3>("positions"), normals = inputs.get<glm::vec3>("normals");
    const auto palette = inputs.get<matrix_rows>("palette");
    if (positions.size() != records.size() || (!normals.empty() && normals.size() != records.size()))
        return errc::size_mismatch;
    for (const packed_weights& record : records) {
        if (!weights_oracle::fits(record, palette.size())) return errc::joint_out_of_range;
    }

    integer_bands<std::int32_t> places{2147483647};
    integer_bands<std::int16_t> aims{16384};
    for (std::size_t v = 0; v < records.size(); ++v) {
        const skin_oracle::blended m = skin_oracle::blend(records[v], palette);
        const glm::dvec4 stored(positions[v], 1);
        const glm::dvec3 p = m.value * stored, p_size = m.size * glm::abs(stored);
        for (int k = 0; k < 3; ++k) places.add(0x1p20 * p[k], 0x1p20 * 32 * float_unit * p_size[k]);
        skin_oracle::bounds normal;
        skin_oracle::add_normal(normal, m, normals.empty() ? glm::dvec3(0.0) : glm::dvec3(normals[v]), true);
        for (const auto& [value, tolerance] : normal) aims.add(0x1p14 * value, 0x1p14 * tolerance);
    }
    return expectation().either("positions", places.low, places.high).either("normals", aims.low, aims.high);
}

std::string rest_invariant(const buffers& inputs, const buffers& outputs) {
    const auto records = inputs.get<std::array<std::uint8_t, 10>>("weights");
    const auto stored = inputs.get<std::array<std::uint32_t, 3>>("positions");
    const auto placed = outputs.get<weld_position>("positions");
    std::map<std::pair<std::array<std::uint8_t, 10>, std::array<std::uint32_t, 3>>, std::size_t> first;
    for (std::size_t v = 0; v < records.size(); ++v) {
        const std::size_t original = first.try_emplace({records[v], stored[v]}, v).first->second;
        if (placed[v] != placed[original])
            return "WELD-2: vertex " + std::to_string(v) + " is a copy of " + std::to_string(original) +
                   " but has another rest position";
    }
    return {};
}

}  // namespace rigcoat::conformance::weld_oracle
