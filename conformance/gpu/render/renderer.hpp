#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gpu/host/graphics.hpp"
#include "gpu/render/image.hpp"
#include "gpu/render/scene.hpp"

namespace rigcoat::conformance::render {

/// Triangles on the device. A buffer without a handle is not used.
struct draw {
    style look{};
    vulkan::buffer positions{}, normals{};  ///< three floats a vertex
    vulkan::buffer indices{};
    vulkan::buffer colours{};          ///< from `pack_colour`, by vertex number
    vulkan::buffer wetness{}, tags{};  ///< by vertex number too: a word each, and 16 bits each
    std::uint32_t wetness_shift = 0;   ///< added to the vertex number for `wetness`, modulo 2^32
    std::uint32_t first_index = 0, index_count = 0;
    std::int32_t first_vertex = 0;
    /// Holds a VkDrawIndexedIndirectCommand at this byte, which takes the place of the three above.
    vulkan::buffer indirect{};
    std::size_t indirect_offset = 0;

    /// To skin in the vertex stage, which reads the padded weights and the offsets as attributes.
    skinning method = skinning::none;
    vulkan::buffer weights{}, offsets{}, bones{};
    std::uint32_t first_joint = 0;

    [[nodiscard]] std::vector<vulkan::buffer> vertex_buffers() const;
};

/// The buffers that hold the draws' maps. Only maps with motions need the last two.
struct shelters {
    vulkan::buffer state{}, scratch{}, motions{};
};

/// The layout of `draw::vertex_buffers`, as render_skinning.glsl declares it.
std::vector<vulkan::vertex_attribute> vertex_attributes(bool skinned);

/// Puts a shape on the device: a draw for each of its runs.
std::vector<draw> upload(vulkan::device& gpu, const shape& what);

/// Draws lit, shadowed and anti-aliased pictures of one size through the reference shaders.
class renderer {
public:
    renderer(vulkan::device& gpu, std::uint32_t width, std::uint32_t height);

    /// Records a picture. The caller makes earlier writes visible to VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, and
    /// keeps the draws' buffers until they have run.
    void record(vulkan::commands& list, const view& camera, std::span<const draw> draws,
                const shelters& maps = {});

    /// The picture that was last recorded and submitted.
    image read();

    /// Uploads, draws and reads a scene.
    image paint(const scene& what);

private:
    void record_draw(vulkan::commands& list, const draw& one, up_axis up, const shelters& maps,
                     bool for_shadow);

    vulkan::device& gpu_;
    vulkan::render_target picture_, shadow_;
    vulkan::buffer frame_, shadow_depths_, pixels_;
    /// By their shaders. Each is compiled when first needed.
    std::map<std::pair<std::string, std::string>, vulkan::graphics_pipeline> pipelines_;
};

}  // namespace rigcoat::conformance::render
