#pragma once

#include <cstring>
#include <filesystem>
#include <fstream>

#include <nlohmann/json.hpp>

#include "characters/gltf.hpp"
#include "characters/pose.hpp"
#include "tests/support/environment.hpp"

namespace rigcoat::conformance::testing {

/// A small glTF model to change and save: a ribbon 2 m tall of six vertices on the joints "base" and "tip".
/// The clip "bend" turns the tip, 1 m up, a quarter turn about z in one second.
class model_file {
public:
    /// The accessors that it starts with.
    enum : std::uint8_t { positions, normals, joints, weights, indices, inverse_binds, times, turns };

    nlohmann::json json = nlohmann::json::parse(R"({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "ribbon", "mesh": 0, "skin": 0}, {"name": "base", "children": [2]},
                  {"name": "tip", "translation": [0, 1, 0]}],
        "skins": [{"joints": [1, 2], "inverseBindMatrices": 5}],
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0, "NORMAL": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}, "indices": 4}]}],
        "animations": [{"name": "bend", "samplers": [{"input": 6, "output": 7}],
                        "channels": [{"sampler": 0, "target": {"node": 2, "path": "rotation"}}]}]})");
    std::string binary;

    model_file() {
        add<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0, 1, 2, 0});
        add("VEC3", repeated<float>({0, 0, 1}));
        add("VEC4", repeated<std::uint8_t>({0, 1, 0, 0}));
        add<float>("VEC4",
                   {1, 0, 0, 0, 1, 0, 0, 0, 0.6F, 0.4F, 0, 0, 0.6F, 0.4F, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0});
        add<std::uint16_t>("SCALAR", {0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4});
        add<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                            1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
        add<float>("SCALAR", {0, 1});
        add<float>("VEC4", {0, 0, 0, 1, 0, 0, 0.70710678F, 0.70710678F});
    }

    template <class Number>
    static std::vector<Number> repeated(const std::vector<Number>& element, std::size_t count = 6) {
        std::vector<Number> all;
        while (all.size() < count * element.size()) all.insert(all.end(), element.begin(), element.end());
        return all;
    }

    template <class Number>
    std::size_t add_view(const std::vector<Number>& numbers) {
        const std::size_t offset = binary.size();
        const std::size_t length = numbers.size() * sizeof(Number);
        binary.resize((offset + length + 3) / 4 * 4);
        std::memcpy(&binary[offset], numbers.data(), length);
        json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", offset}, {"byteLength", length}});
        json["buffers"][0]["byteLength"] = binary.size();
        return json["bufferViews"].size() - 1;
    }

    /// Adds an accessor with a view of its own.
    template <class Number>
    std::size_t add(const std::string& type, const std::vector<Number>& numbers, bool normalised = false) {
        const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : std::stoul(type.substr(3));
        const int integer =
            5120 + 2 * static_cast<int>(sizeof(Number) / 2) + (std::is_signed_v<Number> ? 0 : 1);
        const std::size_t view = add_view(numbers);
        json["accessors"].push_back({{"bufferView", view},
                                     {"type", type},
                                     {"count", numbers.size() / width},
                                     {"componentType", std::is_same_v<Number, float> ? 5126 : integer},
                                     {"normalized", normalised}});
        return json["accessors"].size() - 1;
    }

    nlohmann::json& primitive() { return json["meshes"][0]["primitives"][0]; }
    nlohmann::json& attribute(const char* name) { return primitive()["attributes"][name]; }
    nlohmann::json& accessor(std::size_t index) { return json["accessors"][index]; }

    /// Adds a node below another, or at the top of the scene, and returns its index.
    std::size_t add_node(const nlohmann::json& entry, int parent = -1) {
        const std::size_t index = json["nodes"].size();
        json["nodes"].push_back(entry);
        (parent < 0 ? json["scenes"][0]["nodes"]
                    : json["nodes"][static_cast<std::size_t>(parent)]["children"])
            .push_back(index);
        return index;
    }

    /// Adds a channel to a clip, which may be the next one.
    void animate(std::size_t clip, std::size_t node, const std::string& path,
                 const std::vector<float>& seconds, const std::vector<float>& keys) {
        const nlohmann::json sampler{{"input", add("SCALAR", seconds)},
                                     {"output", add(path == "rotation" ? "VEC4" : "VEC3", keys)}};
        nlohmann::json& motion = json["animations"][clip];
        motion["channels"].push_back(
            {{"sampler", motion["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
        motion["samplers"].push_back(sampler);
    }

    /// Replaces one member of the JSON.
    model_file& with(const std::string& pointer, const nlohmann::json& value) {
        json[nlohmann::json::json_pointer(pointer)] = value;
        return *this;
    }

    [[nodiscard]] std::string glb() const {
        const auto word = [](std::size_t value) {
            return std::string{static_cast<char>(value), static_cast<char>(value >> 8),
                               static_cast<char>(value >> 16), static_cast<char>(value >> 24)};
        };
        std::string text = json.dump();
        text.resize((text.size() + 3) / 4 * 4, ' ');
        return "glTF" + word(2) + word(28 + text.size() + binary.size()) + word(text.size()) + "JSON" + text +
               word(binary.size()) + std::string("BIN\0", 4) + binary;
    }

    /// The text of a .gltf file whose buffer has this URI.
    [[nodiscard]] std::string gltf(const std::string& uri) const {
        nlohmann::json copy = json;
        copy["buffers"][0]["uri"] = uri;
        return copy.dump(1);
    }

    [[nodiscard]] character load(const load_options& options = {}) const {
        return parse_character(glb(), options);
    }
};

/// A scratch folder whose files have UTF-8 names.
class model_folder {
public:
    [[nodiscard]] std::filesystem::path path(const std::string& name) const {
        return root_.path() / std::u8string(name.begin(), name.end());
    }

    std::filesystem::path save(const std::string& name, const std::string& bytes) {
        std::filesystem::create_directories(path(name).parent_path());
        std::ofstream(path(name), std::ios::binary) << bytes;
        return path(name);
    }

private:
    scratch_folder root_;
};

}  // namespace rigcoat::conformance::testing
