#include "characters/gltf/primitives.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <glm/gtc/type_ptr.hpp>

#include "characters/gltf/compression.hpp"
#include "characters/mesh_streams.hpp"

namespace rigcoat::conformance::gltf {
namespace {

/// Quantised and morphed directions are not of unit length, and exporters leave zeros and NaNs in them.
glm::vec3 unit_or(const double* first, const glm::vec3& fallback) {
    const glm::dvec3 direction = glm::make_vec3(first);
    const double length = glm::length(direction);
    if (!std::isnormal(length)) return fallback;
    return std::abs(length - 1) < 1e-6 ? glm::vec3(direction) : glm::vec3(direction / length);
}

/// Only pictures show the colour, so a flawed material is as good as none.
glm::vec3 colour_of(const json& run) {
    glm::dvec4 factor(1.0);
    const auto read = [&] {
        run["material"].in("materials")["pbrMetallicRoughness"]["baseColorFactor"].numbers(
            {glm::value_ptr(factor), 4});
    };
    return run["material"] && flaw_in(read).empty() ? glm::vec3(glm::clamp(factor, 0.0, 1.0))
                                                    : primitive{}.colour;
}

class list_reader {
public:
    list_reader(accessor_reader& data, const vertex_list& list, geometry_budget& budget)
        : data_(data), list_(list), attributes_(list.runs[0]["attributes"]), count_(list.vertices) {
        const json packed = draco_of(list.runs[0]);
        if (!packed) return;
        // Draco splits and merges vertices, and some exporters give the accessors the counts from before.
        const std::string_view bytes = data.view(packed["bufferView"].in("bufferViews"));
        const auto grow_to = [&](std::size_t vertices) {
            budget.vertices.spend(vertices - std::min(vertices, count_));
            budget.listed.spend((vertices - std::min(vertices, count_)) * list.runs.size());
            count_ = std::max(vertices, count_);
        };
        const auto [vertices, triangles] = draco_counts(bytes);
        grow_to(vertices);
        budget.triangles.spend(std::max(triangles * list.runs.size(), list.triangles) - list.triangles);
        grow_to(draco_.emplace(bytes).vertex_count());
        count_ = draco_->vertex_count();
    }

    mesh read(std::size_t skin_joints) && {
        for (const json& run : list_.runs) {
            const std::size_t first = part_.indices.size();
            within("primitive " + std::to_string(run.index()), [&] { read_triangles(run); });
            part_.primitives.push_back(
                {run.index(), 0, 0, first, part_.indices.size() - first, colour_of(run)});
        }
        choose_vertices();
        within("primitive " + std::to_string(list_.runs[0].index()), [&] {
            read_geometry();
            for (std::size_t set = 0; set < list_.weight_sets; ++set) read_weight_set(set, skin_joints);
        });
        return std::move(part_);
    }

private:
    void read_triangles(const json& run) {
        std::vector<double> corners;
        if (draco_) {
            corners = draco_->indices();
        } else if (run["indices"]) {
            const json accessor = run["indices"].in("accessors");
            const std::size_t type = accessor["componentType"].count();
            if (type != uint8 && type != uint16 && type != uint32)
                refuse("its indices must be unsigned integers");
            corners = data_.stored(accessor, 1);
        } else {
            corners.resize(count_);
            std::iota(corners.begin(), corners.end(), 0.0);
        }
        const auto add = [&](std::initializer_list<std::size_t> triangle) {
            for (const std::size_t n : triangle) {
                const auto vertex = static_cast<std::uint32_t>(corners[n]);
                if (vertex >= count_) refuse("index ", n, " is ", vertex, ", past its ", count_, " vertices");
                part_.indices.push_back(vertex);
            }
        };
        const std::size_t mode = draco_ ? std::size_t{triangle_list} : run["mode"].count(triangle_list);
        if (mode == triangle_list && corners.size() % 3 != 0)
            refuse("its ", corners.size(), " corners do not make whole triangles");
        for (std::size_t n = 0; n + 2 < corners.size(); n += mode == triangle_list ? 3 : 1) {
            if (mode == triangle_list) add({n, n + 1, n + 2});
            if (mode == triangle_strip) add({n, n + 1 + n % 2, n + 2 - n % 2});
            if (mode == triangle_fan) add({n + 1, n + 2, 0});
        }
    }

    void choose_vertices() {
        used_.resize(count_);
        for (const std::uint32_t index : part_.indices) used_[index] = true;
        std::vector<std::uint32_t> renumbered(count_);
        for (std::uint32_t vertex = 0; vertex < count_; ++vertex) {
            renumbered[vertex] = static_cast<std::uint32_t>(kept_.size());
            if (used_[vertex] || !list_.trimmed) kept_.push_back(vertex);
        }
        for (std::uint32_t& index : part_.indices) index = renumbered[index];
        const auto share =
            kept_.size() == count_ ? nullptr : std::make_shared<const list_share>(list_share{count_, kept_});
        for (primitive& run : part_.primitives)
            std::tie(run.vertex_count, run.share) = std::pair(kept_.size(), share);
    }

    json accessor_for(const std::string& name, const json& index) const {
        json accessor = index.in("accessors");
        const std::size_t count = accessor["count"].count();
        if (count != count_) refuse(name, " has ", count, " elements, but POSITION has ", count_);
        return accessor;
    }

    /// An attribute of every vertex in the file's list. Joints and weights are wanted as they are stored.
    std::vector<double> attribute(const std::string& name, std::size_t width, bool as_stored = false) {
        const auto read = as_stored ? &accessor_reader::stored : &accessor_reader::values;
        const json id = draco_of(list_.runs[0])["attributes"][name];
        const json accessor = id ? attributes_[name].in("accessors") : accessor_for(name, attributes_[name]);
        return within(name, [&] {
            return (data_.*read)(accessor, width,
                                 id ? std::optional(draco_->attribute(id.count(), width)) : std::nullopt);
        });
    }

    /// The same with its morph targets added. Theirs always have three components.
    std::vector<double> morphed(const std::string& name, std::size_t width) {
        std::vector<double> numbers = attribute(name, width);
        for (const auto& [target, weight] : list_.morphs) {
            if (!target[name]) continue;
            const std::vector<double> shifts =
                data_.values(accessor_for("a morph target's " + name, target[name]), 3);
            for (std::size_t n = 0; n < shifts.size(); ++n)
                numbers[n / 3 * width + n % 3] += weight * shifts[n];
        }
        return numbers;
    }

    void read_geometry() {
        const std::vector<double> positions = morphed("POSITION", 3);
        for (const std::size_t vertex : kept_) {
            const glm::dvec3 position = glm::make_vec3(&positions[3 * vertex]);
            const bool finite = glm::all(
                glm::lessThanEqual(glm::abs(position), glm::dvec3(std::numeric_limits<float>::max())));
            if (!finite && used_[vertex]) refuse("the position of vertex ", vertex, " is not finite");
            part_.positions.emplace_back(finite ? position : glm::dvec3(0.0));
        }
        part_.normals.assign(kept_.size(), glm::vec3(0.0F));
        if (!attributes_["NORMAL"]) return;  // and then glTF says to ignore tangents

        part_.normals = smooth_normals(part_.positions, part_.indices);
        const std::vector<double> normals = morphed("NORMAL", 3);
        for (std::size_t n = 0; n < kept_.size(); ++n)
            part_.normals[n] = unit_or(&normals[3 * std::size_t{kept_[n]}], part_.normals[n]);

        std::vector<double> tangents;  // no figure depends on them, so flawed ones are as good as none
        if (!attributes_["TANGENT"] || !flaw_in([&] { tangents = morphed("TANGENT", 4); }).empty()) return;
        for (const std::size_t vertex : kept_)
            part_.tangents.emplace_back(unit_or(&tangents[4 * vertex], {1, 0, 0}),
                                        tangents[4 * vertex + 3] < 0 ? -1.0F : 1.0F);
    }

    void read_weight_set(std::size_t set, std::size_t skin_joints) {
        const std::string joints_name = "JOINTS_" + std::to_string(set),
                          weights_name = "WEIGHTS_" + std::to_string(set);
        for (const std::string& name : {joints_name, weights_name}) {
            if (!attributes_[name]) refuse("it is skinned, but has no ", name);
        }
        const std::vector<double> joints = attribute(joints_name, 4, true),
                                  weights = attribute(weights_name, 4, true);
        const std::size_t type = attributes_[weights_name].in("accessors")["componentType"].count();
        if (type != float32 && type != uint8 && type != uint16)
            refuse("weights must be floats, or unsigned integers of 8 or 16 bits");
        source_weights more;
        if (type != float32) more.format = type == uint8 ? weight_format::unorm8 : weight_format::unorm16;
        for (const std::size_t vertex : kept_) {
            for (std::size_t at = 4 * vertex; at < 4 * vertex + 4; ++at) {
                const bool fits =
                    type == float32 || (weights[at] >= 0 && weights[at] <= (type == uint8 ? 255 : 65535));
                if (!fits) refuse("vertex ", vertex, " has a weight that does not fit its accessor's type");
                more.values.push_back(static_cast<float>(weights[at]));
                const bool known = joints[at] >= 0 && joints[at] < static_cast<double>(skin_joints) &&
                                   joints[at] == std::floor(joints[at]);
                if (!known && has_weight(more.values.back()) && used_[vertex])
                    refuse("vertex ", vertex, " weighs joint ", joints[at], ", but the skin has ",
                           skin_joints, " joints");
                more.joints.push_back(known ? static_cast<std::uint16_t>(joints[at]) : std::uint16_t{0});
            }
        }
        append_influences(part_.source, std::move(more));
    }

    accessor_reader& data_;
    const vertex_list& list_;
    json attributes_;
    std::size_t count_;
    std::optional<draco_primitive> draco_;
    std::vector<bool> used_;           ///< whether a triangle has each of the file's vertices
    std::vector<std::uint32_t> kept_;  ///< the file's number for each of the mesh's vertices
    mesh part_;
};

}  // namespace

mesh read_vertex_list(accessor_reader& data, const vertex_list& list, std::size_t skin_joints,
                      geometry_budget& budget) {
    return list_reader(data, list, budget).read(skin_joints);
}

}  // namespace rigcoat::conformance::gltf
