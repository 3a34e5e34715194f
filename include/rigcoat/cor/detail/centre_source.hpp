#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "part_weights.hpp"

namespace rigcoat::inline v1::detail {

/// What a `cor_field` asks for its centres. A field keeps the code of the file that baked it, so it gives the
/// same bits to files with other vector flags.
class cor_centre_source {
public:
    virtual ~cor_centre_source() = default;

    [[nodiscard]] virtual std::size_t joint_pairs() const noexcept = 0;
    /// What the tables that are being kept take.
    [[nodiscard]] virtual std::size_t kept_bytes() const noexcept = 0;
    [[nodiscard]] virtual std::optional<glm::dvec3> of(const cor_weights& weights) const = 0;
    virtual result<std::vector<std::optional<glm::dvec3>>> of(std::span<const cor_weights> weights,
                                                              const cor_bake_options& options) const = 0;
};

}  // namespace rigcoat::inline v1::detail
