#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>

#include <rigcoat/core/vector_level.hpp>

namespace rigcoat::conformance {

inline constexpr std::array all_vector_levels{vector_level::baseline, vector_level::avx2,
                                              vector_level::avx512};

inline std::span<const vector_level> supported_vector_levels() {
    return std::span(all_vector_levels).first(static_cast<std::size_t>(supported_vector_level()) + 1);
}

inline const char* name_of(vector_level level) {
    return level == vector_level::baseline ? "baseline" : level == vector_level::avx2 ? "avx2" : "avx512";
}

/// Throws unless the level is one that this processor and this build run.
inline vector_level supported_level_named(const std::string& name) {
    std::string names;
    for (const vector_level level : supported_vector_levels()) {
        if (name == name_of(level)) return level;
        names.append(" ").append(name_of(level));
    }
    throw std::runtime_error("the vector levels that run here are:" + names);
}

}  // namespace rigcoat::conformance
