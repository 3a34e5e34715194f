#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gpu/host/device.hpp"

// Off-screen drawing on the headless host. Failures throw.
namespace rigcoat::conformance::vulkan {

struct target_options {
    extent size{};                          ///< width, height and layers
    VkFormat colour = VK_FORMAT_UNDEFINED;  ///< left undefined, the target is depth only
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
};

/// A 32-bit float depth image and an optional colour image, with their render pass. Copies share them.
class render_target {
public:
    render_target(device& gpu, const target_options& options);

    struct clear_values {
        std::array<float, 4> colour{};
        float depth = 1;
    };

    /// Clears the images and runs `draws` inside the render pass. Multisampled colour is then resolved. The
    /// pass waits for earlier copies out of the images, and later ones wait for it.
    void render(commands& list, const clear_values& clear, const std::function<void()>& draws) const;

    /// Copy every layer to a buffer, tightly packed, top row first. These are transfers. Depth can be copied
    /// only from a target with one sample.
    void copy_colour(commands& list, const buffer& to) const;
    void copy_depth(commands& list, const buffer& to) const;

    [[nodiscard]] const target_options& options() const { return options_; }
    [[nodiscard]] VkRenderPass render_pass() const { return pass_; }

private:
    VkImageView add_image(device& gpu, VkFormat format, VkSampleCountFlagBits samples, VkImage& image);
    void copy(commands& list, VkImage image, VkImageAspectFlags aspect, const buffer& to) const;

    target_options options_;
    VkImage colour_ = VK_NULL_HANDLE, depth_ = VK_NULL_HANDLE;
    VkRenderPass pass_ = VK_NULL_HANDLE;
    VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
    std::vector<owner> objects_;
};

/// The attribute at location n comes from vertex buffer n.
struct vertex_attribute {
    VkFormat format = VK_FORMAT_R32G32B32_SFLOAT;
    std::uint32_t stride = 12, offset = 0;
};

struct pipeline_options {
    std::string vertex;      ///< as `load_shader` takes it, such as "x.vert"
    std::string fragment{};  ///< none for a depth-only draw
    std::vector<vertex_attribute> attributes{};
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    VkCullModeFlags cull = VK_CULL_MODE_NONE;  ///< fronts are counter-clockwise in the picture
    VkCompareOp depth_test = VK_COMPARE_OP_LESS;
    bool depth_write = true;
    bool blend = false;                    ///< over the target, by the fragment's alpha
    std::optional<VkViewport> viewport{};  ///< the whole target if absent
};

/// A graphics pipeline with the device's one layout, for any target with the same options.
class graphics_pipeline {
public:
    graphics_pipeline(device& gpu, const render_target& target, const pipeline_options& options);

    /// Binds the pipeline, its vertex buffers and any 32-bit indices. `commands::bind_graphics` binds storage
    /// buffers and constants, and the caller then draws with a vkCmdDraw call.
    void bind(commands& list, const std::vector<buffer>& vertices = {}, const buffer& indices = {}) const;

private:
    VkPipeline handle_ = VK_NULL_HANDLE;
    owner object_;
};

}  // namespace rigcoat::conformance::vulkan
