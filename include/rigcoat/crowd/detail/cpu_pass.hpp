#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <glm/vec3.hpp>

#include "../../core/status.hpp"
#include "../../core/strided.hpp"

// What the passes share on a CPU: their buffers, their tasks, and what they remember of the buffers.
namespace rigcoat::inline v1::detail {

using cpu_parallel_for = std::function<void(std::size_t count, const std::function<void(std::size_t)>& task)>;

/// The whole elements in some bytes, which `new` has aligned.
template <class T>
std::span<T> elements_of(std::span<std::byte> bytes) noexcept {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

/// One dispatch, with its buffers found. Each task has a copy, which remembers whether it was asked for a
/// range that a buffer lacks. Such a range is empty.
struct cpu_pass {
    std::array<std::span<std::byte>, 8> bytes{};
    std::array<std::uint32_t, 8> buffers{};  ///< their numbers
    std::span<const std::byte> constant_bytes{};
    std::array<std::uint32_t, 3> workgroups{};
    const cpu_parallel_for* parallel_for = nullptr;
    status inside{};

    template <class T>
    [[nodiscard]] T constants() const noexcept {
        T all{};
        std::memcpy(static_cast<void*>(&all), constant_bytes.data(),
                    (std::min)(sizeof all, constant_bytes.size()));
        return all;
    }

    template <class T>
    [[nodiscard]] std::span<T> all(std::size_t binding) const noexcept {
        return elements_of<T>(bytes[binding]);
    }

    template <class T>
    std::span<T> part(std::size_t binding, std::uint64_t first, std::uint64_t count) noexcept {
        if (!holds(binding, (first + count) * sizeof(T))) return {};
        return all<T>(binding).subspan(static_cast<std::size_t>(first), static_cast<std::size_t>(count));
    }

    /// Vectors, whose size in a buffer is not always that of their type.
    template <class T = glm::vec3>
    strided<T> stream(std::size_t binding, std::uint64_t first, std::uint64_t count,
                      std::size_t stride = stored_size<T>, std::size_t first_byte = 0) noexcept {
        const std::uint64_t start = first_byte + first * stride;
        if (count == 0 || !holds(binding, start + (count - 1) * stride + stored_size<T>)) return {};
        return {bytes[binding].data() + start, static_cast<std::size_t>(count), stride};
    }

    /// Calls `task(copy_of_this, i)` for each i below `count`, and returns one of their failures if any.
    template <class Task>
    status for_each(std::size_t count, const Task& task) const {
        if (!inside) return inside;
        std::atomic<bool> failed = false;
        status failure;
        const auto one = [&](std::size_t i) {
            cpu_pass own = *this;
            const status done = task(own, i);
            if ((!own.inside || !done) && !failed.exchange(true)) failure = own.inside ? done : own.inside;
        };
        if (*parallel_for && count > 1) {
            (*parallel_for)(count, std::cref(one));  // a reference, so that nothing is allocated
        } else {
            for (std::size_t i = 0; i < count; ++i) one(i);
        }
        return failure;
    }

    /// Calls `task(copy_of_this, job)` for the first jobs in binding 0.
    template <class Job, class Task>
    status for_jobs(std::size_t count, const Task& task) {
        const std::span<const Job> jobs = part<const Job>(0, 0, count);
        return for_each(count, [&](cpu_pass& own, std::size_t i) { return task(own, jobs[i]); });
    }

private:
    bool holds(std::size_t binding, std::uint64_t end) noexcept {
        if (end <= bytes[binding].size()) return true;
        inside = {errc::index_out_of_range, "a pass reaches past the end of a buffer"};
        return false;
    }
};

/// Bytes of one buffer.
struct cpu_range {
    std::uint32_t buffer = 0;
    std::uint64_t first = 0, end = 0;
};

/// What was worked out from parts of the buffers, kept until a command writes there.
template <class T>
class cpu_notes {
public:
    struct note {
        cpu_range from;
        T value;
    };

    /// The value for a place in a buffer. If there is none, `make()` gives a `result<note>`. The pointer
    /// lasts until a note is added or forgotten.
    template <class Make>
    result<const T*> at(std::uint32_t buffer, std::uint32_t place, const Make& make) {
        const std::uint64_t key = std::uint64_t{buffer} << 32 | place;
        auto found = std::partition_point(notes_.begin(), notes_.end(),
                                          [key](const auto& each) { return each.first < key; });
        if (found == notes_.end() || found->first != key) {
            result<note> made = make();
            if (!made) return made.error();
            found = notes_.insert(found, {key, *std::move(made)});
        }
        return &found->second.value;
    }

    void forget(const cpu_range& written) noexcept {
        const auto in_buffer = [&](const auto& each) { return each.first >> 32 < written.buffer; };
        const auto first = std::partition_point(notes_.begin(), notes_.end(), in_buffer);
        if (first == notes_.end() || first->second.from.buffer != written.buffer) return;
        std::erase_if(notes_, [&](const auto& each) {
            const cpu_range& from = each.second.from;
            return from.buffer == written.buffer && from.first < written.end && written.first < from.end;
        });
    }

private:
    std::vector<std::pair<std::uint64_t, note>> notes_;
};

}  // namespace rigcoat::inline v1::detail
