// tinygltf takes a member of the wrong type for a missing one, trusts indices, and opens whatever files a
// model names. So it is given only a checked copy of the members that are needed.

#include "characters/gltf/document.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include <nlohmann/json.hpp>

#include "characters/gltf/json_text.hpp"
#include "characters/gltf/refusal.hpp"
#include "characters/hierarchy.hpp"

namespace rigcoat::conformance::gltf {
namespace {

using json = nlohmann::json;

// "key!" is required, "*" is every key, "@list" is an index into that list, and 3 is three numbers.
// "key?" may be -1 for none.
constexpr const char* needed_members = R"({
  "asset!": {"version!": "text", "minVersion": "text"},
  "extensionsUsed": ["text"], "extensionsRequired": ["text"],
  "scene": "@scenes",
  "scenes": [{"nodes": ["@nodes"]}],
  "nodes": [{"name": "text", "children": ["@nodes"], "mesh": "@meshes", "skin": "@skins", "weights": ["number"],
             "matrix": 16, "translation": 3, "rotation": 4, "scale": 3}],
  "skins": [{"joints!": ["@nodes"], "inverseBindMatrices": "@accessors"}],
  "materials": [{"pbrMetallicRoughness": {"baseColorFactor": 4}}],
  "meshes": [{"name": "text", "weights": ["number"], "primitives!": [{
    "attributes!": {"*": "@accessors"}, "indices": "@accessors", "material": "@materials", "mode": "count",
    "targets": [{"POSITION?": "@accessors", "NORMAL?": "@accessors", "TANGENT?": "@accessors"}],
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

/// The way from the root to a value, which is spelt out only for a refusal.
struct json_place {
    const json_place* parent = nullptr;
    std::string_view key;  ///< empty for an element of a list
    std::size_t index = 0;
};

std::ostream& operator<<(std::ostream& out, const json_place& place) {
    if (place.parent == nullptr) return out;
    out << *place.parent;
    if (place.key.empty()) return out << '[' << place.index << ']';
    return out << (place.parent->parent == nullptr ? "" : ".") << place.key;
}

/// Cuts a file's tree down to the members that a shape lists, checking each.
class member_sieve {
public:
    explicit member_sieve(const json& root) {
        for (const auto& [key, list] : root.items()) sizes_[key] = list.is_array() ? list.size() : 0;
        for (const char* list : limited_lists) allowance(max_nodes, list).spend(sizes_[list]);
    }

    void sift(json& value, const json& shape, const json_place& place) {
        if (shape.is_object()) return sift_object(value, shape, place);
        if (shape.is_string()) return sift_scalar(value, shape.get_ref<const std::string&>(), place);
        if (!value.is_array()) refuse(place, " must be a list");
        if (shape.is_number() && shape != value.size()) refuse(place, " must hold ", shape, " numbers");
        for (std::size_t n = 0; n < value.size(); ++n) {
            if (shape.is_number()) {
                sift_scalar(value[n], "number", {&place, {}, n});
            } else {
                sift(value[n], shape[0], {&place, {}, n});
            }
        }
    }

private:
    void sift_object(json& value, const json& shape, const json_place& place) {
        if (!value.is_object()) refuse(place, " must be an object");
        auto& members = value.get_ref<json::object_t&>();
        json::object_t kept;
        for (const auto& [marked, inner] : shape.get_ref<const json::object_t&>()) {
            if (marked == "*") {
                for (auto& [key, member] : members) sift(member, inner, {&place, in_quotes(key)});
                return;
            }
            const char mark = marked.back();
            const std::string key = mark == '!' || mark == '?' ? marked.substr(0, marked.size() - 1) : marked;
            auto member = members.extract(key);
            if (member && !member.mapped().is_null() && !(mark == '?' && member.mapped() == -1)) {
                sift(member.mapped(), inner, {&place, key});
                kept.insert(std::move(member));
            } else if (mark == '!') {
                refuse(json_place{&place, key}, " is missing");
            }
        }
        members = std::move(kept);
    }

    void sift_scalar(json& value, std::string_view kind, const json_place& place) {
        if (kind == "text" || kind == "flag") {
            if (kind == "text" && !value.is_string()) refuse(place, " must be a string");
            if (kind == "flag" && !value.is_boolean()) refuse(place, " must be true or false");
            return;
        }
        if (!value.is_number()) refuse(place, " must be a number");
        const auto number = value.get<double>();
        if (kind == "number") return;
        if (number < 0 || number > INT_MAX || number != std::floor(number)) {
            refuse(place, " is ", value, ", not a whole number from 0 to the limit of ", INT_MAX);
        }
        const auto whole = static_cast<std::size_t>(number);
        if (kind[0] == '@') {
            const std::string list(kind.substr(1));
            if (whole >= sizes_[list])
                refuse(place, " is ", whole, ", but the file has ", sizes_[list], " ", list);
        }
        value = whole;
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
    return extension == "KHR_mesh_quantization" || extension == "KHR_draco_mesh_compression" ||
           extension == "EXT_meshopt_compression" || extension.starts_with("VRM") ||
           std::ranges::any_of(std::array{"texture", "material", "image", "_lights", "_lightmap",
                                          "_technique", "_xmp", "MSFT_packing_"},
                               [&](const char* word) { return extension.find(word) != std::string::npos; });
}

void check_demands(json& root) {
    if (const std::string least = root["asset"].value("minVersion", "2.0"); least > "2.0")
        refuse("it needs a reader of glTF ", in_quotes(least), "; export it as glTF 2.0");
    for (const json& extension : root["extensionsRequired"]) {
        if (!can_honour(extension))
            refuse("it requires the extension ", in_quotes(extension), ", which is not supported");
    }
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

std::string buffer_entry::whole_uri() const {
    if (embedded.empty()) return uri;
    if (embedded.find('\\') != std::string_view::npos) return parse_json(embedded).get<std::string>();
    return std::string(embedded.substr(1, embedded.size() - 2));
}

document parse_document(std::string_view json_text, const model_limits& limits) {
    const std::vector<std::string_view> data_uris = survey_json(json_text, limits);
    json root =
        data_uris.empty() ? parse_json(json_text) : parse_json(with_placeholders(json_text, data_uris));
    if (!root.is_object()) refuse("it is JSON but not glTF: it is not an object");
    check_version(root);
    static const json shape = json::parse(needed_members);
    member_sieve(root).sift(root, shape, {});
    check_demands(root);

    document parsed;
    for (json& buffer : root["buffers"]) {
        const std::string uri = buffer.value("uri", "");
        parsed.buffers.push_back(
            {uri, buffer["byteLength"].get<std::size_t>(), behind_placeholder(uri, data_uris)});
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
