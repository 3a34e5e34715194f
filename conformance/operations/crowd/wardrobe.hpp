#pragma once

#include <vector>

#include <rigcoat/cor/offset.hpp>
#include <rigcoat/crowd/inputs.hpp>

#include "operations/weights/oracle.hpp"

// The meshes of a small modular figure, whose seams and weights are known by construction.
namespace rigcoat::conformance {

/// One LOD of a garment.
struct garment_mesh {
    std::vector<glm::vec3> positions, normals;
    std::vector<glm::vec4> tangents;
    std::vector<weights_oracle::slots> influences;  ///< by palette index, the heaviest first
    std::vector<int> seams;  ///< the same number for the vertices that two garments share, and otherwise -1
    std::vector<cor_offset> offsets;
    std::vector<std::uint32_t> indices;
    // The same weights and indices in the forms that this garment gives them.
    std::vector<packed_weights> records;
    std::vector<std::uint32_t> runs;
    std::vector<std::uint16_t> indices16;
};

struct garment {
    std::vector<garment_mesh> lods{};
    std::vector<std::uint16_t> skeleton{};
    std::vector<glm::mat4> inverse_bind{};
    bool rigid = false, weld = true;
    bool gives_skeleton = true;

    /// Without offsets, the planner bakes them.
    [[nodiscard]] std::vector<crowd_mesh_input> inputs(bool with_offsets) const;
};

struct wardrobe {
    /// An outfit has the torso or the shirt, never both. The robe needs several batches.
    enum : std::uint8_t { legs, torso, shirt, head, hat, cape, robe, count };
    static constexpr std::size_t joint_count = 6;

    up_axis up;
    std::vector<garment> garments;

    explicit wardrobe(up_axis upwards);

    /// A vector from its parts along the ground and upwards.
    [[nodiscard]] glm::vec3 along(double u, double v, double h) const;
    /// The joints of a figure that is so many times the size that it was bound at.
    [[nodiscard]] std::vector<glm::mat4> rest_joints(float size) const;
};

}  // namespace rigcoat::conformance
