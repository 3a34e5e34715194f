#include "characters/gltf/json.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <utility>

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "characters/gltf/refusal.hpp"

namespace rigcoat::conformance::gltf {
namespace {

using kind = json_tree::kind;

/// Gathers what RapidJSON's reader finds. Its own tree is not used, as current compilers reject that header.
class tree_builder : public rapidjson::BaseReaderHandler<> {
public:
    tree_builder(json_tree& tree, const model_limits& limits)
        : tree_(tree), max_depth_(limits.json_depth), values_(limits.json_values, "JSON values") {}

    bool Null() { return add(kind::null); }
    bool Bool(bool value) { return add(kind::flag, {0, value ? 1U : 0U}); }
    bool RawNumber(const char* at, unsigned size, bool) { return add(kind::number, extent_of(at, size)); }
    bool String(const char* at, unsigned size, bool) { return add(kind::string, extent_of(at, size)); }
    bool Key(const char* at, unsigned size, bool) {
        key_ = extent_of(at, size);
        return true;
    }
    bool StartObject() { return open(kind::object); }
    bool StartArray() { return open(kind::list); }
    bool EndObject(unsigned) { return close(); }
    bool EndArray(unsigned) { return close(); }

    std::deque<json_tree::entry> pending;  ///< the open lists and objects, each followed by its values so far

private:
    json_tree::extent extent_of(const char* at, unsigned size) const {
        return {static_cast<std::uint32_t>(at - tree_.text), size};
    }

    bool add(kind is, json_tree::extent value = {}) {
        if (!starts_.empty()) values_.spend(1);
        if (starts_.size() == 2 && pending.size() - starts_[1] == max_nodes) {
            const std::string_view list = tree_.text_of(pending[starts_[1] - 1].key);
            for (const char* name :
                 {"nodes", "meshes", "skins", "materials", "scenes", "animations", "buffers"})
                if (list == name) allowance(max_nodes, name).spend(max_nodes + 1);
        }
        pending.push_back({is, std::exchange(key_, {}), value});
        return true;
    }

    bool open(kind is) {
        if (starts_.size() == max_depth_) refuse("the JSON nests deeper than the limit of ", max_depth_);
        add(is);
        starts_.push_back(pending.size());
        return true;
    }

    bool close() {
        const auto first = pending.begin() + static_cast<std::ptrdiff_t>(starts_.back());
        starts_.pop_back();
        if (first[-1].is == kind::object)
            std::ranges::stable_sort(first, pending.end(), {},
                                     [&](auto& one) { return tree_.text_of(one.key); });
        first[-1].value = {static_cast<std::uint32_t>(tree_.entries.size()),
                           static_cast<std::uint32_t>(pending.end() - first)};
        tree_.entries.insert(tree_.entries.end(), first, pending.end());
        pending.erase(first, pending.end());
        return true;
    }

    json_tree& tree_;
    std::size_t max_depth_;
    allowance values_;
    json_tree::extent key_;
    std::vector<std::size_t> starts_;
};

}  // namespace

json_tree::json_tree(std::span<char> in_place, const model_limits& limits) : text(in_place.data()) {
    using namespace rapidjson;
    in_place.data()[in_place.size()] = '\0';
    InsituStringStream stream(in_place.data());
    tree_builder builder(*this, limits);
    // Python writes NaN into the bounds of an accessor that holds one.
    const ParseResult parsed = Reader().Parse < kParseInsituFlag | kParseNumbersAsStringsFlag |
                               kParseNanAndInfFlag > (stream, builder);
    if (parsed.IsError() && stream.Tell() >= in_place.size())
        refuse("the file is truncated: its JSON stops short");
    if (parsed.IsError()) {
        refuse("the JSON is broken in line ", 1 + std::count(text, text + parsed.Offset(), '\n'),
               ", at byte ", parsed.Offset(), ": ", GetParseError_En(parsed.Code()));
    }
    entries.push_back(builder.pending.back());
    if (entries.back().is != kind::object) refuse("it is JSON but not glTF: it is not an object");
}

const json_tree::entry* json_tree::find(const entry& object, std::string_view key) const {
    if (object.is != kind::object) return nullptr;
    const auto first = entries.begin() + object.value.first;
    const auto same = std::ranges::equal_range(first, first + object.value.size, key, {},
                                               [&](const entry& one) { return text_of(one.key); });
    return same.empty() || same.back().is == kind::null ? nullptr : &same.back();
}

std::set<std::string_view> json_tree::bar_extensions(const std::set<std::string_view>& names) {
    std::set<std::string_view> nowhere = names;
    for (std::size_t at = 0; at < entries.size() && !names.empty(); ++at) {
        const entry* own = find(entries[at], "extensions");
        for (std::size_t n = 0; own != nullptr && own->is == kind::object && n < own->value.size; ++n) {
            const std::string_view name = text_of(entries[own->value.first + n].key);
            if (names.contains(name)) nowhere.erase(barred[&entries[at]] = name);
        }
    }
    return nowhere;
}

json::json(const json_tree* tree, const json_tree::entry* found, std::string place, std::size_t index)
    : tree_(tree),
      entry_(found != nullptr && found->is != kind::null ? found : nullptr),
      place_(std::move(place)),
      index_(index) {}

bool json::holds(kind wanted, bool required) const {
    constexpr std::array words{"null", "true or false", "a number", "a string", "a list", "an object"};
    if (entry_ == nullptr && required) refuse(place_, " is missing");
    if (entry_ != nullptr && entry_->is != wanted)
        refuse(place_, " must be ", words.at(static_cast<std::size_t>(wanted)));
    return entry_ != nullptr;
}

json::operator bool() const {
    return entry_ != nullptr && (entry_->is != kind::number || tree_->text_of(entry_->value) != "-1");
}

json json::operator[](std::string_view key) const {
    if (const auto found = tree_->barred.find(entry_); found != tree_->barred.end())
        refuse_extension(found->second);
    return {tree_, holds(kind::object) ? tree_->find(*entry_, key) : nullptr,
            place_ + (place_.empty() ? "" : ".") + std::string(key), 0};
}

json json::operator[](std::size_t index) const {
    return {tree_, index < size() ? &tree_->entries[entry_->value.first + index] : nullptr,
            place_ + '[' + std::to_string(index) + ']', index};
}

std::size_t json::size() const {
    return holds(kind::list) ? entry_->value.size : 0;
}

json json::in(std::string_view list) const {
    const json all = json(*tree_)[list];
    if (count() >= all.size()) refuse(place_, " is ", count(), ", but the file has ", all.size(), " ", list);
    return all[count()];
}

std::string_view json::text(std::optional<std::string_view> otherwise) const {
    return holds(kind::string, !otherwise) ? tree_->text_of(entry_->value) : *otherwise;
}

double json::number() const {
    const double value =
        holds(kind::number, true) ? std::strtod(tree_->text + entry_->value.first, nullptr) : 0;
    if (!std::isfinite(value)) refuse(place_, " is not finite");
    return value;
}

std::size_t json::count(std::optional<std::size_t> otherwise) const {
    if (entry_ == nullptr && otherwise) return *otherwise;
    const double value = number();
    if (value < 0 || value > INT_MAX || value != std::floor(value))
        refuse(place_, " is ", value, ", not a whole number from 0 to the limit of ", INT_MAX);
    return static_cast<std::size_t>(value);
}

bool json::flag(bool otherwise) const {
    return holds(kind::flag) ? entry_->value.size != 0 : otherwise;
}

void json::numbers(std::span<double> out) const {
    if (!holds(kind::list)) return;
    if (size() != out.size()) refuse(place_, " must hold ", out.size(), " numbers");
    for (std::size_t n = 0; n < out.size(); ++n) out[n] = (*this)[n].number();
}

std::string json::name_or(const std::string& otherwise) const {
    std::string name;
    if (!flaw_in([&] { name = (*this)["name"].text(""); }).empty() || name.empty()) return otherwise;
    rapidjson::MemoryStream letters(name.data(), name.size());
    for (unsigned letter = 0; letters.Tell() < name.size();)
        if (!rapidjson::UTF8<>::Decode(letters, &letter)) return otherwise;
    return name;
}

}  // namespace rigcoat::conformance::gltf
