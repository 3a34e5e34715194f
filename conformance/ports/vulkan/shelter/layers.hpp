#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "gpu/host/graphics.hpp"
#include "ports/vulkan/shelter/passes.hpp"

namespace rigcoat::conformance::vulkan {

/// One indirect command a draw. The instance number tells the vertex shader which draw it is in.
inline std::vector<VkDrawIndirectCommand> shelter_indirect_commands(std::span<const shelter_draw> draws,
                                                                    std::uint32_t caster_mask) {
    std::vector<VkDrawIndirectCommand> out;
    for (const shelter_draw& draw : draws) {
        out.push_back({3 * draw.triangle_count, (draw.casters & caster_mask) != 0 ? 1U : 0U, 0,
                       static_cast<std::uint32_t>(out.size())});
    }
    return out;
}

/// The hardware path, for a device that `can_draw_layers`: a depth array with a 256² layer a map. A 128² map
/// uses its layer's first quarter.
class shelter_layers {
public:
    shelter_layers(device& gpu, std::uint32_t maps)
        : target_(gpu, {.size = {256, 256, maps}}),
          pipeline_(gpu, target_,
                    {.vertex = "shelter_layers.vert",
                     .depth_test = VK_COMPARE_OP_GREATER,
                     .viewport = VkViewport{-2048, -2048, 4096, 4096, 0, 1}}),
          depths_(gpu.create_buffer(sizeof(float) * 256 * 256 * maps)) {}

    /// The one depth-only indirect draw.
    void record_draw(commands& list, const shelter_scene& scene, const buffer& indirect) const {
        target_.render(list, {.depth = 0}, [&] {
            pipeline_.bind(list);
            list.bind_graphics({scene.draws, scene.positions, scene.indices}, 0U);
            constexpr std::uint32_t most = 65535;  // the least maxDrawIndirectCount
            constexpr std::uint32_t stride = sizeof(VkDrawIndirectCommand);
            for (std::uint32_t done = 0; done < scene.draw_count; done += most) {
                vkCmdDrawIndirect(list.handle(), indirect.handle, VkDeviceSize{stride} * done,
                                  std::min(most, scene.draw_count - done), stride);
            }
        });
    }

    /// Turns the layers into scratch words with tag 0. The scene has one map a layer.
    void record_resolve(commands& list, const shelter_scene& scene, const buffer& scratch) const {
        target_.copy_depth(list, depths_);
        list.barrier(VK_PIPELINE_STAGE_TRANSFER_BIT);
        list.dispatch("shelter_layers_resolve", {scene.maps, depths_, scratch}, 0U,
                      {256 * 256, scene.map_count, 1});
    }

private:
    render_target target_;
    graphics_pipeline pipeline_;
    buffer depths_;
};

}  // namespace rigcoat::conformance::vulkan
