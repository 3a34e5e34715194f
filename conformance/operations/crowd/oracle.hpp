#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "operations/expectation.hpp"
#include "protocol/crowd.hpp"

// docs/spec/crowd.md: a device that runs a story by the other profiles' oracles, and knows of each word how
// well it is decided. A story that breaks the spec, as by reading a word that is undefined or outside its
// buffer, makes it throw.
namespace rigcoat::conformance::crowd_oracle {

expectation expect_story(const buffers& in);

/// Runs the story again from the floats that a port really gave, which leaves nothing else open.
std::string follows_its_own_floats(const buffers& in, const buffers& out);

using words = std::vector<std::uint32_t>;

/// What is known of a word.
struct cell {
    static constexpr float undefined = -1, open = 0x1p100F;

    std::uint32_t bits = 0;
    /// 0 if the bits are exact. Otherwise, how far a float may lie from them, or one of the two above.
    float slack = undefined;
};

/// Floats, each of which may be off by its slack.
struct loose_floats {
    std::vector<float> values, slacks;

    void append(const loose_floats& more);
    [[nodiscard]] double greatest_slack() const;
};

/// One of an oracle's bounded outputs.
loose_floats bounds_of(const expectation& expected, const std::string& name);

/// Throws if another profile's oracle refused what a pass was given.
const allowed& accepted(const expectation& expected, const std::string& name);

template <class T>
std::vector<T> exact_output(const expectation& expected, const std::string& name) {
    return from_bytes<T>(accepted(expected, name).low);
}

/// The buffers of a story. Places count words.
class device {
public:
    /// Runs one plan. `replied` is what a port gave for the plan's reads, if that is known. Returns what each
    /// of the words that they cover may be.
    std::vector<cell> run(const story_plan& plan, const words* replied = nullptr);

    /// Whether no decision so far has rested on a float's rounding.
    [[nodiscard]] bool decided() const { return decided_; }
    /// The first reply that was not allowed, or nothing.
    [[nodiscard]] const std::string& fault() const { return fault_; }

    [[nodiscard]] const std::vector<cell>& cells(std::uint32_t buffer) const;
    /// Defined words that are no bounded floats.
    [[nodiscard]] words load(std::uint32_t buffer, std::size_t first, std::size_t count) const;
    [[nodiscard]] loose_floats load_floats(std::uint32_t buffer, std::size_t first, std::size_t count) const;
    /// Floats of which a pass keeps `fraction_bits`, as `cut` does.
    std::vector<float> load_to_cut(std::uint32_t buffer, std::size_t first, std::size_t count,
                                   int fraction_bits);

    /// Elements of a buffer of T.
    template <class T>
    [[nodiscard]] std::vector<T> elements(std::uint32_t buffer, std::size_t first, std::size_t count) const {
        return from_bytes<T>(to_bytes(load(buffer, first * (sizeof(T) / 4), count * (sizeof(T) / 4))));
    }

    /// Value i of a buffer of u16.
    [[nodiscard]] std::uint32_t half(std::uint32_t buffer, std::size_t i) const;

    /// The results of the weather's passes, which are open once the story is not decided.
    void store(std::uint32_t buffer, std::size_t first, const buffer_value& results);
    void store_floats(std::uint32_t buffer, std::size_t first, const loose_floats& results);
    void store_cell(std::uint32_t buffer, std::size_t place, cell value);

    /// Begins or goes on with passes that only work in a row. Returns the one before.
    story_command follow(const story_command& pass, const char* before);

private:
    void check_range(std::uint32_t buffer, std::size_t first, std::size_t count) const;
    [[nodiscard]] const cell& defined(std::uint32_t buffer, std::size_t place) const;
    void run(const story_command& command);
    /// Holds a word to the reply, if there is one for it, and from then on takes that for exact.
    void settle(std::uint32_t buffer, std::size_t place);

    std::map<std::uint32_t, std::vector<cell>> buffers_;
    std::map<std::uint32_t, std::vector<std::optional<std::uint32_t>>> replied_;
    std::map<std::pair<std::string, std::uint32_t>, story_command> begun_;
    std::size_t plans_ = 0;
    bool decided_ = true;
    std::string fault_;
};

/// Each returns false if the pass is not one of its own.
bool run_body_pass(device& memory, const story_command& pass);
bool run_map_pass(device& memory, const story_command& pass);
bool run_snow_pass(device& memory, const story_command& pass);

/// The bound of a direction whose inputs were themselves only known within `slack`. Spec: CROWD-12.
void widen_directions(loose_floats& results, double slack);

}  // namespace rigcoat::conformance::crowd_oracle
