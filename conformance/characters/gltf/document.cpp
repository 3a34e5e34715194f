// tinygltf takes a member of the wrong type for a missing one, trusts indices, and opens whatever files a
// model names. So it is given only a checked copy of the members that are needed.

#include "characters/gltf/document.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include <nlohmann/json.hpp>

#include "characters/gltf/refusal.hpp"
#include "characters/hierarchy.hpp"

namespace rigcoat::conformance::gltf {
namespace {

using json = nlohmann::json;

// "key!" is required, "*" is every key, "@list" is an index into that list, and 3 is three numbers.
constexpr const char* needed_members = R"({
  "asset!": {"version!": "text"},
  "extensionsRequired": ["text"],
  "scene": "@scenes",
  "scenes": [{"nodes": ["@nodes"]}],
  "nodes": [{"name": "text", "children": ["@nodes"], "mesh": "@meshes", "skin": "@skins", "weights": ["number"],
             "matrix": 16, "translation": 3, "rotation": 4, "scale": 3}],
  "skins": [{"joints!": ["@nodes"], "inverseBindMatrices": "@accessors"}],
  "materials": [{"pbrMetallicRoughness": {"baseColorFactor": 4}}],
  "meshes": [{"name": "text", "weights": ["number"], "primitives!": [{
    "attributes!": {"*": "@accessors"}, "indices": "@accessors", "material": "@materials", "mode": "count",
    "targets": [{"*": "@accessors"}],
    "extensions": {"KHR_draco_mesh_compression": {"bufferView!": "@bufferViews", "attributes!": {"*": "count"}}}}]}],
  "animations": [{"name": "text",
    "channels!": [{"sampler!": "count", "target!": {"node": "@nodes", "path!": "text"}}],
    "samplers!": [{"input!": "@accessors", "output!": "@accessors", "interpolation": "text"}]}],
  "accessors": [{"bufferView": "@bufferViews", "byteOffset": "count", "componentType!": "count", "count!": "count",
    "type!": "text", "normalized": "flag", "sparse": {"count!": "count",
      "indices!": {"bufferView!": "@bufferViews", "byteOffset": "count", "componentType!": "count"},
      "values!": {"bufferView!": "@bufferViews", "byteOffset": "count"}}}],
  "bufferViews": [{"buffer!": "@buffers", "byteOffset": "count", "byteLength!": "count", "byteStride": "count",
    "extensions": {"EXT_meshopt_compression": {"buffer!": "@buffers", "byteOffset": "count", "byteLength!": "count",
      "byteStride!": "count", "count!": "count", "mode!": "text", "filter": "text"}}}],
  "buffers": [{"uri": "text", "byteLength!": "count"}]
})";

/// Where the string that opens at `at` ends, or the text does. It leaps, as data URIs run to many megabytes.
std::size_t closing_quote(std::string_view text, std::size_t at) {
    while ((at = text.find('"', at + 1)) != std::string_view::npos) {
        const std::size_t backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
        if (backslashes % 2 == 0) return at;
    }
    return text.size();
}

/// Measures the text without building anything, since its tree takes many times its size.
void check_json_size(std::string_view text, const model_limits& limits) {
    allowance values(limits.json_values, "JSON values");
    std::size_t depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"') {
            at = closing_quote(text, at);
        } else if (letter == '{' || letter == '[') {
            if (++depth > limits.json_depth)
                refuse("the JSON nests deeper than the limit of ", limits.json_depth);
            values.spend(1);
        } else if (letter == ',') {
            values.spend(1);
        } else if ((letter == '}' || letter == ']') && depth > 0) {
            --depth;
        }
    }
}

json parse_json(std::string_view text) {
    try {
        return json::parse(text);
    } catch (const json::exception& failure) {
        const auto* syntax = dynamic_cast<const json::parse_error*>(&failure);
        if (syntax != nullptr && syntax->byte > text.size())
            refuse("the file is truncated: its JSON stops short");
        const std::string_view said = failure.what();
        // What follows the cause is the file's own text, of any length and encoding.
        const std::string_view cause = said.substr(0, std::min(said.find("; last read"), std::size_t{200}));
        refuse("the JSON is broken: ", cause.substr(cause.find(' ') + 1));
    }
}

/// Moves the members that a shape lists out of a file's tree, checking each.
class member_sieve {
public:
    explicit member_sieve(const json& root) {
        for (const auto& [key, list] : root.items()) sizes_[key] = list.is_array() ? list.size() : 0;
        for (const char* list :
             {"nodes", "meshes", "skins", "materials", "scenes", "animations", "buffers"}) {
            allowance(max_nodes, list).spend(sizes_[list]);
        }
    }

    json sift(json& value, const json& shape, const std::string& path) {
        if (shape.is_object()) return sift_object(value, shape, path);
        if (shape.is_string()) return sift_scalar(value, shape.get_ref<const std::string&>(), path);
        if (!value.is_array()) refuse(path, " must be a list");
        if (shape.is_number() && shape != value.size()) refuse(path, " must hold ", shape, " numbers");
        json kept = json::array();
        for (json& element : value) {
            const std::string place = path + '[' + std::to_string(kept.size()) + ']';
            kept.push_back(shape.is_number() ? sift_scalar(element, "number", place)
                                             : sift(element, shape[0], place));
        }
        return kept;
    }

private:
    json sift_object(json& value, const json& shape, const std::string& path) {
        if (!value.is_object()) refuse(path, " must be an object");
        const std::string prefix = path.empty() ? "" : path + '.';
        json kept = json::object();
        if (shape.contains("*")) {
            for (const auto& [key, member] : value.items())
                kept[key] = sift(member, shape["*"], prefix + in_quotes(key));
            return kept;
        }
        for (const auto& [marked, inner] : shape.items()) {
            const std::string key = marked.substr(0, marked.find('!'));
            const auto member = value.find(key);
            if (member != value.end() && !member->is_null()) {
                kept[key] = sift(*member, inner, prefix + key);
            } else if (key != marked) {
                refuse(prefix, key, " is missing");
            }
        }
        return kept;
    }

    json sift_scalar(json& value, const std::string& kind, const std::string& path) {
        if (kind == "text" || kind == "flag") {
            if (kind == "text" && !value.is_string()) refuse(path, " must be a string");
            if (kind == "flag" && !value.is_boolean()) refuse(path, " must be true or false");
            return std::move(value);
        }
        if (!value.is_number()) refuse(path, " must be a number");
        const auto number = value.get<double>();
        if (kind == "number") return number;
        if (number < 0 || number > INT_MAX || number != std::floor(number)) {
            refuse(path, " is ", value, ", not a whole number from 0 to the limit of ", INT_MAX);
        }
        const auto whole = static_cast<std::size_t>(number);
        if (kind[0] == '@' && whole >= sizes_[kind.substr(1)]) {
            refuse(path, " is ", whole, ", but the file has ", sizes_[kind.substr(1)], " ", kind.substr(1));
        }
        return whole;
    }

    std::map<std::string, std::size_t> sizes_;
};

void check_version(const json& root) {
    const json::json_pointer place("/asset/version");
    if (!root.contains(place)) refuse("it is JSON but not glTF: asset.version is missing");
    const json& version = root[place];
    if (version.is_string() && !version.get<std::string>().starts_with("2.")) {
        refuse("it is glTF ", in_quotes(version), "; only glTF 2 is read");
    }
}

/// Whether an extension is read here, or only changes how the model looks.
bool can_honour(const std::string& extension) {
    return std::ranges::any_of(
        std::array{"KHR_mesh_quantization", "KHR_draco_mesh_compression", "EXT_meshopt_compression",
                   "texture", "material", "image", "light", "technique", "xmp", "VRM"},
        [&](const char* word) { return extension.find(word) != std::string::npos; });
}

/// tinygltf demands a view of every index accessor, which compressed and sparse ones rightly lack. Lends them
/// one, and says which they are.
std::vector<std::size_t> adapt_primitives(json& root) {
    std::vector<std::size_t> viewless;
    for (json& shape : root["meshes"]) {
        for (json& run : shape["primitives"]) {
            json& extensions = run["extensions"];
            if (extensions.contains("KHR_draco_mesh_compression")) {
                extensions = json{{draco_key, extensions["KHR_draco_mesh_compression"]}};
            }
            if (!run.contains("indices")) continue;
            const auto index = run["indices"].get<std::size_t>();
            if (root["accessors"][index].emplace("bufferView", 0).second) viewless.push_back(index);
        }
    }
    if (root["bufferViews"].empty()) root["bufferViews"].push_back({{"buffer", 0}, {"byteLength", 0}});
    return viewless;
}

}  // namespace

document parse_document(std::string_view json_text, const model_limits& limits) {
    check_json_size(json_text, limits);
    json root = parse_json(json_text);
    if (!root.is_object()) refuse("it is JSON but not glTF: it is not an object");
    check_version(root);
    static const json shape = json::parse(needed_members);
    root = member_sieve(root).sift(root, shape, "");
    for (const json& extension : root["extensionsRequired"]) {
        if (!can_honour(extension))
            refuse("it requires the extension ", in_quotes(extension), ", which is not supported");
    }

    document parsed;
    for (json& buffer : root["buffers"]) {
        parsed.buffers.push_back({buffer.value("uri", ""), buffer["byteLength"].get<std::size_t>()});
    }
    root.erase("buffers");
    const std::vector<std::size_t> viewless = adapt_primitives(root);
    const std::string text = root.dump();
    root = nullptr;

    std::string error;
    std::string warning;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&parsed.model, &error, &warning, text.data(),
                                                  static_cast<unsigned>(text.size()), "")) {
        error.erase(error.find_last_not_of('\n') + 1);
        refuse("the glTF is invalid: ", in_quotes(error.substr(error.rfind('\n') + 1)));
    }
    for (const std::size_t index : viewless) parsed.model.accessors[index].bufferView = -1;
    return parsed;
}

}  // namespace rigcoat::conformance::gltf
