#pragma once

// The files of this folder use every public name that the user docs show. If a change needs an edit to a line
// here, it breaks engines too, and needs an upgrade step in CHANGELOG.md.
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <rigcoat/rigcoat.hpp>

#include "tests/support/support.hpp"

namespace release {

using namespace rigcoat;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using words = std::vector<u32>;
using bytes = std::vector<u8>;

/// What a struct stores or hands to a shader.
template <class Unit = u32, class T>
std::vector<Unit> stored(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    const auto all = std::bit_cast<std::array<Unit, sizeof(T) / sizeof(Unit)>>(value);
    return {all.begin(), all.end()};
}

template <class... Enum>
words numbers(Enum... values) {
    return {static_cast<u32>(values)...};
}

/// A level square 2 m up, with y up, whose weights run from joint 0 to joint 1.
struct square {
    std::vector<glm::vec3> positions{{-0.5F, 2, -0.5F}, {0.5F, 2, -0.5F}, {0.5F, 2, 0.5F}, {-0.5F, 2, 0.5F}};
    std::vector<glm::vec3> normals{4, glm::vec3(0, 1, 0)};
    std::vector<glm::vec4> tangents{4, glm::vec4(1, 0, 0, 1)};
    std::vector<packed_weights> weights{{{0, 1, 0, 0}, {40000, 25535, 0}},
                                        {{1, 0, 1, 1}, {40000, 25535, 0}},
                                        {{1, 0, 1, 1}, {40000, 25535, 0}},
                                        {{0, 1, 0, 0}, {40000, 25535, 0}}};
    words indices{0, 2, 1, 0, 3, 2};
};

/// Two joints that both lift by this much.
inline std::vector<glm::mat4> lifted(float metres) {
    glm::mat4 m(1.0F);
    m[3].y = metres;
    return {m, m};
}

inline bool close(const glm::vec3& a, const glm::vec3& b) {
    return glm::distance(a, b) < 2e-3F;
}

}  // namespace release
