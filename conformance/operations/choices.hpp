#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <vector>

#include "system/generator.hpp"

namespace rigcoat::conformance {

/// The decisions that make one random request. They are drawn from a seed and recorded, or replayed from a
/// record. Any record is valid and zeros give the simplest request, so the judge shrinks a failure by cutting
/// and lowering its record.
///
/// A request must be the same on every machine. Take each choice in a statement of its own or inside braces,
/// and of <cmath> use only what is exact, such as `sqrt`, `floor` and `ldexp`.
class choices {
public:
    /// Where the record holds one turn of a `repeat`.
    struct stretch {
        std::size_t begin = 0, end = 0;
    };

    /// Fresh choices. No `repeat` takes more than `size` turns beyond its least.
    choices(std::uint32_t seed, std::uint32_t size) : fresh_(generator(seed)), size_(size) {}
    /// Replays a record. Past its end every choice is the simplest.
    explicit choices(std::vector<std::uint32_t> record) : replayed_(std::move(record)) {}

    /// Any 32 bits.
    std::uint32_t bits();
    /// From 0 to `count` − 1, evenly. It is 0 if `count` is.
    std::uint32_t below(std::size_t count);
    /// From `low` to `high`, evenly. The simplest is the nearest to 0.
    std::int32_t between(std::int32_t low, std::int32_t high);
    /// From `low` to `high`, favouring both ends and the powers of two, and with every length in bits as
    /// likely.
    std::uint32_t wide(std::uint32_t low, std::uint32_t high);
    /// From `low` to `high`, evenly. The simplest is the nearest to 0.
    float real(double low, double high);
    /// True once in so many times. The simplest is false.
    bool one_in(std::uint32_t times);

    /// The simplest is the first.
    template <class T>
    T pick(std::initializer_list<T> from) {
        return from.begin()[below(from.size())];
    }
    template <class T>
    T pick(const std::vector<T>& from) {
        return from[below(from.size())];
    }

    /// Calls `turn` from `least` to `most` times. Shrinking drops whole turns, so make all that belongs to
    /// one vertex or one frame in one turn.
    void repeat(std::size_t least, std::size_t most, const std::function<void()>& turn);

    /// What `make` returns in each turn of a `repeat`.
    template <class Make>
    auto list(std::size_t least, std::size_t most, Make make) {
        std::vector<decltype(make())> made;
        repeat(least, most, [&] { made.push_back(make()); });
        return made;
    }

    [[nodiscard]] const std::vector<std::uint32_t>& record() const { return record_; }
    [[nodiscard]] const std::vector<stretch>& turns() const { return turns_; }

private:
    /// Records `fresh`, or what is replayed, brought within 0 to `most`.
    std::uint32_t take(std::uint32_t fresh, std::uint32_t most);
    /// From 0 to `most`, and not recorded.
    std::uint32_t roll(std::uint32_t most);

    std::optional<generator> fresh_;
    std::uint32_t size_ = 0;
    std::vector<std::uint32_t> replayed_, record_;
    std::vector<stretch> turns_;
};

}  // namespace rigcoat::conformance
