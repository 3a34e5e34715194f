#pragma once

#include <memory>
#include <string_view>

#include <tiny_gltf.h>

namespace draco {
class Mesh;
}

namespace rigcoat::conformance::gltf {

/// A whole-number member of an extension, or 0.
std::size_t count_in(const tinygltf::Value& extension, const char* key);

/// The bytes of a buffer view that EXT_meshopt_compression describes.
std::string decode_meshopt(std::string_view packed, const tinygltf::Value& extension);

/// A primitive that KHR_draco_mesh_compression holds.
class draco_primitive {
public:
    /// The counts are those that the accessors declare, which the limits have covered.
    draco_primitive(std::string_view packed, std::size_t vertices, std::size_t most_triangles);

    [[nodiscard]] std::vector<double> indices() const;

    /// The attribute's numbers as they are stored, `width` for each vertex.
    [[nodiscard]] std::vector<double> attribute(std::size_t id, std::size_t width) const;

private:
    std::shared_ptr<const draco::Mesh> mesh_;
};

}  // namespace rigcoat::conformance::gltf
