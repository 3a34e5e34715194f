#pragma once

#include <cstddef>
#include <span>

#include "../bone.hpp"

namespace rigcoat::inline v1::detail {

/// Bones of either form, as rows of 16 bytes, so that one kernel serves both.
struct bone_span {
    const std::byte* first;
    std::size_t size, rows;

    template <class Bone>
    bone_span(std::span<const Bone> bones) noexcept
        : first(std::as_bytes(bones).data()), size(bones.size()), rows(sizeof(Bone) / 16) {}

    [[nodiscard]] const std::byte* row(std::size_t bone, std::size_t i) const noexcept {
        return first + 16 * (bone * rows + i);
    }
};

}  // namespace rigcoat::inline v1::detail
