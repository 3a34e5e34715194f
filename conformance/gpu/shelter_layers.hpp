#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <rigcoat/shelter/passes.hpp>

#include "gpu/host/graphics.hpp"

// Makes the Vulkan objects that shelter's hardware raster asks for.
namespace rigcoat::conformance::vulkan {

/// The hardware path, for a device that `can_draw_layers`.
class shelter_layers {
public:
    shelter_layers(device& gpu, const shelter_layers_pass<buffer>& pass, std::span<const shelter_draw> draws,
                   std::uint32_t caster_mask = ~0U)
        : pass_(pass),
          target_(gpu, {.size = std::bit_cast<extent>(pass.target())}),
          pipeline_(gpu, target_,
                    {.vertex = std::string(pass.name()) + ".vert",
                     .depth_test = VK_COMPARE_OP_GREATER,
                     .viewport = std::bit_cast<VkViewport>(pass.viewport)}),
          depths_(gpu.create_buffer(sizeof(float) * pass.target()[0] * pass.target()[1] * pass.target()[2])),
          draw_count_(static_cast<std::uint32_t>(draws.size())) {
        std::vector<std::array<std::uint32_t, 4>> all;
        for (std::uint32_t n = 0; n < draw_count_; ++n) all.push_back(pass.command(draws, n, caster_mask));
        indirect_ = gpu.upload(all);
    }

    void record_draw(commands& list) const {
        target_.render(list, {.depth = 0}, [&] {
            pipeline_.bind(list);
            const std::array bindings = pass_.bindings();
            list.bind_graphics({bindings.begin(), bindings.end()}, 0U);
            constexpr std::uint32_t most = 65535;  // the least maxDrawIndirectCount
            constexpr std::uint32_t stride = sizeof(VkDrawIndirectCommand);
            for (std::uint32_t done = 0; done < draw_count_; done += most) {
                vkCmdDrawIndirect(list.handle(), handle_of(indirect_), VkDeviceSize{stride} * done,
                                  std::min(most, draw_count_ - done), stride);
            }
        });
    }

    void record_resolve(commands& list) const {
        target_.copy_depth(list, depths_);
        list.barrier(VK_PIPELINE_STAGE_TRANSFER_BIT);
        list.dispatch(pass_.resolve(depths_));
    }

private:
    shelter_layers_pass<buffer> pass_;
    render_target target_;
    graphics_pipeline pipeline_;
    buffer depths_, indirect_;
    std::uint32_t draw_count_;
};

}  // namespace rigcoat::conformance::vulkan
