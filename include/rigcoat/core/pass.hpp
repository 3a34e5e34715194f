#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>

#include "version.hpp"

namespace rigcoat::inline v1 {

/// One dispatch of a reference compute pass, with no graphics API. `Buffer` is whatever names a storage
/// buffer in your engine, and need only be default-constructible and copyable. The functions in each
/// feature's `passes.hpp` make these.
template <class Buffer>
class pass_dispatch {
public:
    using counts = std::array<std::uint32_t, 3>;

    struct binding {
        Buffer buffer{};
        bool written = false;  ///< whether the pass writes it, so that a later reader needs a barrier
        /// If not, `buffer` is a stand-in that the pass never touches. WebGPU and Direct3D refuse a buffer
        /// that is bound twice with a write, so bind a small spare one there.
        bool used = true;
    };

    /// No work at all.
    pass_dispatch() = default;

    template <class Constants>
    pass_dispatch(const char* name, std::initializer_list<binding> bindings, const Constants& constants,
                  counts items, counts items_per_workgroup = {1, 1, 1}) noexcept
        : name_(name), constant_bytes_(sizeof constants), items_(items), per_workgroup_(items_per_workgroup) {
        static_assert(sizeof constants <= sizeof constants_);
        assert(bindings.size() <= bindings_.size());
        for (const binding& each : bindings) bindings_[binding_count_++] = each;
        std::memcpy(constants_.data(), &constants, sizeof constants);
    }

    /// The shader is `passes/NAME.comp`.
    [[nodiscard]] const char* name() const noexcept { return name_; }

    /// The storage buffers of set 0, from binding 0. Where the constants leave a binding unused, another of
    /// the pass's buffers stands in for it.
    [[nodiscard]] std::span<const binding> bindings() const noexcept {
        return {bindings_.data(), binding_count_};
    }

    /// The push constants, from offset 0.
    [[nodiscard]] std::span<const std::byte> constants() const noexcept {
        return {constants_.data(), constant_bytes_};
    }

    /// The workgroups to dispatch. Skip the pass if a count is 0. Passes loop along x, which therefore stops
    /// at the 65,535 that every API allows.
    [[nodiscard]] counts workgroups() const noexcept { return workgroups(per_workgroup_); }

    /// The same for your own version of the shader, with another `local_size`. A pass that gives each
    /// workgroup a whole batch or row ignores it.
    [[nodiscard]] counts workgroups(counts local_size) const noexcept {
        counts groups = items_;
        if (per_workgroup_ != counts{1, 1, 1}) {
            for (std::size_t i = 0; i < 3; ++i)
                groups[i] = items_[i] / local_size[i] + (items_[i] % local_size[i] != 0 ? 1U : 0U);
        }
        if (groups[0] > 65535) groups[0] = 65535;
        return groups;
    }

private:
    const char* name_ = "";
    std::array<binding, 9> bindings_{};
    std::size_t binding_count_ = 0;
    std::array<std::byte, 64> constants_{};
    std::size_t constant_bytes_ = 0;
    counts items_{}, per_workgroup_{1, 1, 1};
};

namespace detail {
/// A binding that a pass reads, or `stand_in` if it is not `used`.
template <class Buffer>
typename pass_dispatch<Buffer>::binding reads(const Buffer& buffer, bool used = true,
                                              const Buffer& stand_in = {}) noexcept {
    return {used ? buffer : stand_in, false, used};
}

/// A binding that a pass writes, and perhaps reads, or `stand_in` if it is not `used`.
template <class Buffer>
typename pass_dispatch<Buffer>::binding writes(const Buffer& buffer, bool used = true,
                                               const Buffer& stand_in = {}) noexcept {
    return {used ? buffer : stand_in, used, used};
}
}  // namespace detail

}  // namespace rigcoat::inline v1
