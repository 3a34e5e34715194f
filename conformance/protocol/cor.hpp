#pragma once

#include <array>
#include <vector>

#include <rigcoat/cor/parts.hpp>
#include <rigcoat/skin/palette.hpp>
#include <rigcoat/weights/record.hpp>

#include "protocol/buffers.hpp"

// Reading a `cor.bake` or `cor.bake_runs` request.
namespace rigcoat::conformance::cor {

/// One part of a request.
struct surface_part {
    std::vector<packed_weights> weights{};
    std::vector<glm::vec3> positions{};
    std::vector<std::uint32_t> indices{};
    std::vector<std::uint16_t> skeleton{};
    glm::mat4 placement{1.0F};
    std::vector<std::uint32_t> runs{};  ///< in place of `weights`
};

/// Vertices, indices and skeleton map entries.
using part_counts = std::array<std::uint32_t, 3>;

inline glm::dmat4 read_transform(const matrix_rows& stored) {
    glm::dmat4 m(1.0);
    for (std::size_t i = 0; i < 12; ++i)
        m[static_cast<glm::length_t>(i % 4)][static_cast<glm::length_t>(i / 4)] = stored.rows[i / 4][i % 4];
    return m;
}

template <class T>
std::vector<T> take_front(std::vector<T>& all, std::size_t count) {
    if (count > all.size()) throw std::runtime_error("the parts' counts exceed their buffers");
    std::vector<T> front(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(count));
    all.erase(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(count));
    return front;
}

inline std::vector<surface_part> read_parts(const buffers& request) {
    surface_part all{.positions = request.get<glm::vec3>("positions"),
                     .indices = request.get<std::uint32_t>("indices"),
                     .skeleton = request.get<std::uint16_t>("skeleton")};
    auto transforms = request.get<matrix_rows>("placement");
    std::vector<surface_part> parts;
    for (const auto& [vertices, indices, joints] : request.get<part_counts>("parts")) {
        parts.push_back({{},
                         take_front(all.positions, vertices),
                         take_front(all.indices, indices),
                         take_front(all.skeleton, joints),
                         glm::mat4(read_transform(take_front(transforms, 1)[0]))});
    }
    if (request.has("weights")) {
        all.weights = request.get<packed_weights>("weights");
        for (surface_part& part : parts) part.weights = take_front(all.weights, part.positions.size());
    } else {
        all.runs = request.get<std::uint32_t>("runs");
        auto counts = request.get<std::uint32_t>("run_words");
        for (surface_part& part : parts) part.runs = take_front(all.runs, take_front(counts, 1)[0]);
    }
    return parts;
}

inline bool shares_palette(const buffers& request) {
    return request.one<std::uint32_t>("shared_palette") != 0;
}

/// Views for the library's bake. They point into their argument.
inline std::vector<cor_part> bake_parts(const std::vector<surface_part>& surface) {
    std::vector<cor_part> parts;
    for (const surface_part& part : surface) {
        parts.push_back({part.weights, part.positions, part.indices, part.skeleton, part.placement});
        parts.back().runs = part.runs;
    }
    return parts;
}

}  // namespace rigcoat::conformance::cor
