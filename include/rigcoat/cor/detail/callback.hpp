#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <type_traits>

#include "../../core/version.hpp"

namespace rigcoat::inline v1 {
namespace detail {

template <class Signature>
class callback;

/// Holds a copy of a function pointer, or of a lambda that captures up to eight references or numbers. Wrap
/// anything larger in a lambda that refers to it. It stands in for std::function, whose header is slow to
/// compile. A null function pointer leaves it empty.
template <class Result, class... Arguments>
class callback<Result(Arguments...)> {
public:
    callback() noexcept = default;

    template <class Callable>
        requires std::is_invocable_r_v<Result, const Callable&, Arguments...>
    callback(Callable callable) noexcept
        : call_([](const void* held, Arguments... arguments) {
              return static_cast<Result>((*static_cast<const Callable*>(held))(arguments...));
          }) {
        static_assert(
            std::is_trivially_copy_constructible_v<Callable> && std::is_trivially_destructible_v<Callable> &&
                sizeof callable <= sizeof held_ && alignof(Callable) <= alignof(std::max_align_t),
            "a callback holds only small, plain callables: capture this one by reference in a lambda");
        ::new (held_.data()) Callable(callable);
        if constexpr (std::is_pointer_v<Callable>) {
            if (callable == nullptr) call_ = nullptr;
        }
    }

    explicit operator bool() const noexcept { return call_ != nullptr; }
    Result operator()(Arguments... arguments) const { return call_(held_.data(), arguments...); }

private:
    alignas(std::max_align_t) std::array<std::byte, 64> held_{};
    Result (*call_)(const void*, Arguments...) = nullptr;
};

}  // namespace detail
}  // namespace rigcoat::inline v1
