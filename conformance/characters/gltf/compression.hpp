#pragma once

#include <memory>

#include <meshoptimizer.h>

#include "characters/gltf/json.hpp"

namespace draco {
class Mesh;
}

namespace rigcoat::conformance::gltf {

/// Whether the linked library has all that KHR_meshopt_compression adds: a second vertex codec and a filter.
inline constexpr bool decodes_all_meshopt = MESHOPTIMIZER_VERSION >= 250;

/// The bytes of a buffer view that KHR_meshopt_compression or EXT_meshopt_compression describes.
std::string decode_meshopt(std::string_view packed, const json& extension);

/// The vertices and triangles that Draco data starts with. Its decoder sets memory aside for whatever they
/// are.
std::pair<std::size_t, std::size_t> draco_counts(std::string_view packed);

/// A primitive that KHR_draco_mesh_compression holds.
class draco_primitive {
public:
    explicit draco_primitive(std::string_view packed);

    [[nodiscard]] std::size_t vertex_count() const;
    [[nodiscard]] std::vector<double> indices() const;
    /// The attribute's numbers as they are stored, `width` for each vertex.
    [[nodiscard]] std::vector<double> attribute(std::size_t id, std::size_t width) const;

private:
    std::shared_ptr<const draco::Mesh> mesh_;
};

}  // namespace rigcoat::conformance::gltf
