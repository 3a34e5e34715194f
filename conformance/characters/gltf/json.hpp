#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>

#include "characters/gltf.hpp"

namespace rigcoat::conformance::gltf {

/// A model's JSON, parsed where it lies, so that a data URI of any size costs no memory.
struct json_tree {
    /// The text must outlive the tree, and the byte after it is overwritten. Refuses it as soon as it passes
    /// a limit.
    json_tree(std::span<char> in_place, const model_limits& limits);

    /// Makes it an error to read an object that has one of these extensions. Returns those that none has.
    std::set<std::string_view> bar_extensions(const std::set<std::string_view>& names);

    enum class kind : std::uint8_t { null, flag, number, string, list, object };
    struct extent {
        std::uint32_t first = 0, size = 0;
    };
    struct entry {
        kind is = kind::null;
        extent key{};
        extent value{};  ///< of the text, or of `entries` for a list or an object; a flag is its size
    };

    [[nodiscard]] std::string_view text_of(extent part) const { return {text + part.first, part.size}; }
    [[nodiscard]] const entry* find(const entry& object, std::string_view key) const;

    const char* text;
    std::deque<entry> entries;  ///< an object's are sorted by key, and the root is last
    std::map<const entry*, std::string_view> barred;
};

/// A value in that tree, which may be missing. Its type is checked when it is read and no sooner, so a flaw
/// in what is never read does no harm. A refusal names its place, such as "accessors[0].count".
class json {
public:
    explicit json(const json_tree& tree) : tree_(&tree), entry_(&tree.entries.back()) {}

    /// False if it is missing or null, or -1, which exporters write for an index to nothing.
    explicit operator bool() const;

    json operator[](std::string_view key) const;
    json operator[](std::size_t index) const;
    /// A list's length, or 0 if it is missing.
    [[nodiscard]] std::size_t size() const;

    /// The element of a top-level list that this is the index of.
    [[nodiscard]] json in(std::string_view list) const;
    /// This element's index in its list.
    [[nodiscard]] std::size_t index() const { return index_; }

    /// Without an `otherwise`, a missing value is refused.
    [[nodiscard]] std::string_view text(std::optional<std::string_view> otherwise = {}) const;
    [[nodiscard]] std::size_t count(std::optional<std::size_t> otherwise = {}) const;
    [[nodiscard]] double number() const;
    [[nodiscard]] bool flag(bool otherwise) const;
    /// Fills `out` from a list of just as many numbers, or leaves it if the list is missing.
    void numbers(std::span<double> out) const;

    /// This object's name if it has one in UTF-8, or else the other.
    [[nodiscard]] std::string name_or(const std::string& otherwise) const;

private:
    json(const json_tree* tree, const json_tree::entry* found, std::string place, std::size_t index);
    /// Whether it is there at all, in which case it must be of this kind.
    [[nodiscard]] bool holds(json_tree::kind wanted, bool required = false) const;

    const json_tree* tree_;
    const json_tree::entry* entry_;
    std::string place_;
    std::size_t index_ = 0;
};

}  // namespace rigcoat::conformance::gltf
