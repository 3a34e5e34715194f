#pragma once

#include <map>
#include <mutex>

#include "gpu/host/device.hpp"

namespace rigcoat::conformance::vulkan {

using compute::guard_bytes;

/// What the validation layer has said since it was last asked.
struct validation_log {
    std::mutex lock;
    std::string messages;
};

/// A logical device and what it was made from. Whatever is made on it holds `lifetime`.
struct context {
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties{};
    VkDevice handle = VK_NULL_HANDLE;
    VkQueue queue = VK_NULL_HANDLE;
    std::uint32_t queue_family = 0;
    std::uint32_t timestamp_bits = 0;
    bool can_draw_depth = false, can_draw_layers = false;
    std::shared_ptr<validation_log> log;
    owner lifetime;
};

context open_context(const device_options& options);

/// The entry point and workgroup size of a SPIR-V module. Throws if it is not one.
shader describe_module(std::span<const std::uint32_t> words);

/// A module that `describe_module` took, with its invocations numbered backwards. It is empty if they share
/// no memory and have no barrier, or if the module uses subgroups or reads their numbers in an unusual way.
std::vector<std::uint32_t> with_invocations_reversed(std::span<const std::uint32_t> words, extent workgroup);

struct device::state {
    context gpu;
    std::filesystem::path shader_folder;
    VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
    VkPipelineLayout pipeline_layout = VK_NULL_HANDLE;
    VkCommandPool command_pool = VK_NULL_HANDLE;
    VkCommandBuffer command_buffer = VK_NULL_HANDLE;
    VkQueryPool timestamps = VK_NULL_HANDLE;
    std::map<std::string, shader> shaders;
    std::map<VkShaderModule, VkPipeline> pipelines;

    /// How many allocations are alive. They may outlive this.
    std::shared_ptr<std::uint32_t> allocations = std::make_shared<std::uint32_t>(0);

    /// Host-visible memory that transfers pass through.
    buffer staging;
    std::uint8_t* staged = nullptr;

    /// For the submission being recorded: its descriptor pools, and the buffers that it uses.
    std::vector<VkDescriptorPool> descriptor_pools;
    std::size_t sets_used = 0;
    std::vector<owner> in_use;

    state() = default;
    state(const state&) = delete;
    state& operator=(const state&) = delete;
    ~state();

    owner allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags,
                   VkDeviceMemory& memory) const;
    buffer make_buffer(std::size_t size, VkMemoryPropertyFlags flags, VkDeviceMemory& memory) const;
    std::uint8_t* stage(std::size_t size);
};

}  // namespace rigcoat::conformance::vulkan
