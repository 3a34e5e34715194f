#include "characters/gltf/primitives.hpp"

#include <algorithm>
#include <cmath>

#include "characters/gltf/compression.hpp"
#include "characters/mesh_streams.hpp"

namespace rigcoat::conformance::gltf {
namespace {

/// A primitive's attributes and indices, from its accessors or its Draco data.
class primitive_source {
public:
    primitive_source(accessor_reader& data, const tinygltf::Primitive& run)
        : data_(data), run_(run), vertices_(format("POSITION").count) {
        const auto compressed = run.extensions.find(draco_key);
        if (compressed == run.extensions.end()) return;
        draco_.emplace(data.view(static_cast<int>(count_in(compressed->second, "bufferView"))), vertices_,
                       most_triangles(data.model(), run));
        if (compressed->second.Has("attributes")) draco_ids_ = compressed->second.Get("attributes");
    }

    [[nodiscard]] std::size_t vertex_count() const { return vertices_; }
    [[nodiscard]] bool has(const std::string& name) const { return run_.attributes.contains(name); }
    [[nodiscard]] const tinygltf::Accessor& format(const std::string& name) const {
        return data_.accessor(run_.attributes.at(name));
    }

    std::vector<double> stored(const std::string& name, std::size_t width) {
        check_count(name, run_.attributes.at(name));
        return within(name, [&] {
            const int index = run_.attributes.at(name);
            if (!draco_ || !draco_ids_.Has(name)) return data_.stored(index, width);
            return data_.with_sparse(index, draco_->attribute(count_in(draco_ids_, name.c_str()), width),
                                     width);
        });
    }

    /// An attribute with its morph targets added. Theirs always have three components.
    std::vector<double> morphed(const std::string& name, std::size_t width,
                                const std::vector<double>& weights) {
        std::vector<double> numbers = stored(name, width);
        normalise(numbers, format(name));
        for (std::size_t target = 0; target < std::min(weights.size(), run_.targets.size()); ++target) {
            const auto found = run_.targets[target].find(name);
            if (weights[target] == 0 || found == run_.targets[target].end()) continue;
            check_count("a morph target's " + name, found->second);
            const std::vector<double> shifts = data_.values(found->second, 3);
            for (std::size_t n = 0; n < shifts.size(); ++n)
                numbers[n / 3 * width + n % 3] += weights[target] * shifts[n];
        }
        return numbers;
    }

    std::vector<std::uint32_t> triangles() {
        std::vector<std::uint32_t> corners = corner_list();
        if (draco_ || run_.mode == TINYGLTF_MODE_TRIANGLES) {
            if (corners.size() % 3 != 0)
                refuse("its ", corners.size(), " corners do not make whole triangles");
            return corners;
        }
        std::vector<std::uint32_t> list;
        for (std::size_t n = 0; n + 2 < corners.size(); ++n) {
            if (run_.mode == TINYGLTF_MODE_TRIANGLE_FAN) {
                list.insert(list.end(), {corners[n + 1], corners[n + 2], corners[0]});
            } else {
                list.insert(list.end(), {corners[n], corners[n + 1 + n % 2], corners[n + 2 - n % 2]});
            }
        }
        return list;
    }

private:
    void check_count(const std::string& name, int index) const {
        const std::size_t count = data_.accessor(index).count;
        if (count != vertices_) refuse(name, " has ", count, " elements, but POSITION has ", vertices_);
    }

    std::vector<std::uint32_t> corner_list() {
        std::vector<std::uint32_t> corners;
        if (!draco_ && run_.indices < 0) {
            for (std::uint32_t vertex = 0; vertex < vertices_; ++vertex) corners.push_back(vertex);
            return corners;
        }
        if (!draco_ && !is_unsigned(data_.accessor(run_.indices)))
            refuse("its indices must be unsigned integers");
        for (const double index : draco_ ? draco_->indices() : data_.stored(run_.indices, 1)) {
            corners.push_back(static_cast<std::uint32_t>(index));
            if (corners.back() >= vertices_) {
                refuse("index ", corners.size() - 1, " is ", corners.back(), ", past its ", vertices_,
                       " vertices");
            }
        }
        return corners;
    }

    accessor_reader& data_;
    const tinygltf::Primitive& run_;
    std::size_t vertices_;
    std::optional<draco_primitive> draco_;
    tinygltf::Value draco_ids_{tinygltf::Value::Object{}};
};

glm::dvec3 three_from(const double* first) {
    return {first[0], first[1], first[2]};
}

/// Quantised and morphed directions are not of unit length, and exporters leave zeros and NaNs in them.
glm::vec3 unit_or(const glm::dvec3& direction, const glm::vec3& fallback) {
    const double length = glm::length(direction);
    if (!std::isnormal(length)) return fallback;
    return std::abs(length - 1) < 1e-6 ? glm::vec3(direction) : glm::vec3(direction / length);
}

void read_geometry(mesh& part, primitive_source& source, const std::vector<double>& morph_weights) {
    const std::size_t count = source.vertex_count();
    const std::vector<double> positions = source.morphed("POSITION", 3, morph_weights);
    for (std::size_t n = 0; n < positions.size(); ++n) {
        const bool usable = std::abs(positions[n]) <= static_cast<double>(std::numeric_limits<float>::max());
        if (!usable) refuse("the position of vertex ", n / 3, " is not finite");
    }
    for (std::size_t vertex = 0; vertex < count; ++vertex)
        part.positions.emplace_back(three_from(&positions[3 * vertex]));
    part.indices = source.triangles();

    part.normals = smooth_normals(part.positions, part.indices);
    if (!source.has("NORMAL")) return;  // and then glTF says to ignore tangents
    const std::vector<double> normals = source.morphed("NORMAL", 3, morph_weights);
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        part.normals[vertex] = unit_or(three_from(&normals[3 * vertex]), part.normals[vertex]);
    }
    if (!source.has("TANGENT")) return;
    const std::vector<double> tangents = source.morphed("TANGENT", 4, morph_weights);
    for (std::size_t at = 0; at < tangents.size(); at += 4) {
        part.tangents.emplace_back(unit_or(three_from(&tangents[at]), {1, 0, 0}),
                                   tangents[at + 3] < 0 ? -1.0F : 1.0F);
    }
}

weight_format weight_format_of(const tinygltf::Accessor& format) {
    if (format.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE) return weight_format::unorm8;
    if (format.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT) return weight_format::unorm16;
    if (format.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT) return weight_format::f32;
    refuse("weights must be floats, or unsigned integers of 8 or 16 bits");
}

/// One JOINTS_n and WEIGHTS_n pair.
source_weights read_weight_set(primitive_source& source, const std::string& n, std::size_t skin_joints) {
    for (const std::string& name : {"JOINTS_" + n, "WEIGHTS_" + n}) {
        if (!source.has(name)) refuse("it is skinned, but has no ", name);
    }
    const std::vector<double> joints = source.stored("JOINTS_" + n, 4);
    const std::vector<double> weights = source.stored("WEIGHTS_" + n, 4);
    source_weights set;
    set.format = weight_format_of(source.format("WEIGHTS_" + n));
    const double largest = set.format == weight_format::unorm8 ? 255 : 65535;
    for (std::size_t at = 0; at < joints.size(); ++at) {
        const bool fits = set.format == weight_format::f32 || (weights[at] >= 0 && weights[at] <= largest);
        if (!fits) refuse("vertex ", at / 4, " has a weight that does not fit its accessor's type");
        set.values.push_back(static_cast<float>(weights[at]));
        const bool known = joints[at] >= 0 && joints[at] < static_cast<double>(skin_joints) &&
                           joints[at] == std::floor(joints[at]);
        if (!known && has_weight(set.values.back())) {
            refuse("vertex ", at / 4, " weighs joint ", joints[at], ", but the skin has ", skin_joints,
                   " joints");
        }
        set.joints.push_back(known ? static_cast<std::uint16_t>(joints[at]) : std::uint16_t{0});
    }
    return set;
}

source_weights read_weights(primitive_source& source, std::size_t sets, std::size_t skin_joints) {
    source_weights all = read_weight_set(source, "0", skin_joints);
    for (std::size_t set = 1; set < sets; ++set) {
        source_weights more = read_weight_set(source, std::to_string(set), skin_joints);
        share_format(all, more);
        widen(all, all.per_vertex + 4);
        for (std::size_t at = 0; at < more.values.size(); ++at) {
            const std::size_t slot = at / 4 * all.per_vertex + 4 * set + at % 4;
            all.joints[slot] = more.joints[at];
            all.values[slot] = more.values[at];
        }
    }
    return all;
}

}  // namespace

bool is_surface(const tinygltf::Primitive& run) {
    if (run.mode > TINYGLTF_MODE_TRIANGLE_FAN) refuse("glTF has no primitive mode ", run.mode);
    return run.mode >= TINYGLTF_MODE_TRIANGLES && run.attributes.contains("POSITION");
}

std::size_t most_triangles(const tinygltf::Model& model, const tinygltf::Primitive& run) {
    const std::size_t corners =
        item(model.accessors, run.indices < 0 ? run.attributes.at("POSITION") : run.indices).count;
    return run.mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : corners;
}

std::size_t weight_sets(const tinygltf::Primitive& run) {
    const auto has_set = [&](const std::string& n) {
        return run.attributes.contains("JOINTS_" + n) || run.attributes.contains("WEIGHTS_" + n);
    };
    std::size_t sets = 0;
    while (has_set(std::to_string(sets))) ++sets;
    return sets;
}

bool has_weight(float weight) {
    return std::isnormal(weight) && weight > 0;
}

mesh read_primitive(accessor_reader& data, const tinygltf::Primitive& run,
                    const std::vector<double>& morph_weights, std::size_t skin_joints) {
    primitive_source source(data, run);
    mesh part;
    read_geometry(part, source, morph_weights);
    if (skin_joints > 0) part.source = read_weights(source, weight_sets(run), skin_joints);

    primitive whole{.vertex_count = part.positions.size(), .index_count = part.indices.size()};
    if (run.material >= 0) {
        const std::vector<double>& factor =
            item(data.model().materials, run.material).pbrMetallicRoughness.baseColorFactor;
        if (factor.size() == 4) whole.colour = glm::clamp(three_from(factor.data()), 0.0, 1.0);
    }
    part.primitives = {whole};
    return part;
}

}  // namespace rigcoat::conformance::gltf
