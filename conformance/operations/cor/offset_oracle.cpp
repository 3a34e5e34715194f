#include <algorithm>
#include <cmath>

#include "operations/cor/oracle.hpp"

namespace rigcoat::conformance::cor {
namespace {

double largest_axis(const glm::vec3& v) {
    return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

/// COR-6.
errc encoding_fault(const std::vector<glm::vec3>& vectors) {
    for (const glm::vec3& v : vectors) {
        if (!all_finite(v)) return errc::not_finite;
        if (largest_axis(v) >= 127.5 * step_of(255)) return errc::out_of_range;
    }
    return errc::ok;
}

double encoding_bound(const glm::dvec3& v) {
    return 0.0075 * glm::length(v) + 0x1p-25;
}

}  // namespace

double step_of(int scale) {
    constexpr std::array<double, 8> table{65536, 71468, 77936, 84990, 92682, 101070, 110218, 120194};
    return std::ldexp(table[static_cast<std::size_t>(scale % 8)], scale / 8 - 41);
}

glm::dvec3 exact_offset(cor_offset offset) {
    return glm::dvec3(offset.x, offset.y, offset.z) * step_of(offset.scale);
}

cor_offset exact_encoding(const glm::vec3& vector, bool refined) {
    int first = 0;
    while (largest_axis(vector) >= 127.5 * step_of(first)) ++first;
    const double unit = std::ldexp(1.0, first / 8 - 42);
    cor_offset best;
    double least = -1;
    for (int scale = first; scale <= std::min(first + (refined ? 7 : 0), 255); ++scale) {
        const glm::dvec3 bytes = glm::round(glm::dvec3(vector) / step_of(scale));
        const glm::dvec3 miss =
            glm::floor(glm::abs(glm::dvec3(vector)) / unit) - glm::abs(bytes) * step_of(scale) / unit;
        if (least >= 0 && glm::dot(miss, miss) >= least) continue;
        least = glm::dot(miss, miss);
        best = {static_cast<std::int8_t>(bytes.x), static_cast<std::int8_t>(bytes.y),
                static_cast<std::int8_t>(bytes.z), static_cast<std::uint8_t>(scale)};
    }
    return best;
}

expectation expect_decoded(const buffers& in) {
    std::vector<glm::vec3> vectors, from_bgra;
    for (const cor_offset offset : in.get<cor_offset>("offsets")) {
        vectors.emplace_back(exact_offset(offset));
        from_bgra.emplace_back(exact_offset({offset.z, offset.y, offset.x, offset.scale}));
    }
    return expectation().exact("vectors", vectors).exact("from_bgra", from_bgra);
}

expectation expect_encoded(const buffers& in, bool refined) {
    const auto vectors = in.get<glm::vec3>("vectors");
    if (const errc fault = encoding_fault(vectors); fault != errc::ok) return fault;
    std::vector<cor_offset> offsets;
    for (const glm::vec3& v : vectors) offsets.push_back(exact_encoding(v, refined));
    return expectation().exact("offsets", offsets);
}

expectation expect_round_trip(const buffers& in) {
    const auto vectors = in.get<glm::vec3>("vectors");
    if (const errc fault = encoding_fault(vectors); fault != errc::ok) return fault;
    std::vector<bounded_value> decoded;
    for (const glm::vec3& v : vectors) {
        for (int i = 0; i < 3; ++i) decoded.push_back({v[i], encoding_bound(v)});
    }
    return expectation().bounded("decoded", decoded);
}

std::string round_trip_distances(const buffers& in, const buffers& out) {
    const auto vectors = in.get<glm::vec3>("vectors"), decoded = out.get<glm::vec3>("decoded");
    for (std::size_t i = 0; i < vectors.size(); ++i) {
        if (glm::distance(glm::dvec3(vectors[i]), glm::dvec3(decoded[i])) > encoding_bound(vectors[i])) {
            return "COR-4: vector " + std::to_string(i) + " came back more than 0.75% of its length away";
        }
    }
    return {};
}

}  // namespace rigcoat::conformance::cor
