#include <array>
#include <utility>

#include "gpu/host/state.hpp"
#include "system/locations.hpp"

namespace rigcoat::conformance::vulkan {

void check(VkResult result, const char* call) {
    if (result == VK_SUCCESS) return;
    const bool memory = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
    const char* cause = memory                           ? " (out of memory)"
                        : result == VK_ERROR_DEVICE_LOST ? " (the device was lost)"
                                                         : "";
    throw std::runtime_error(std::string(call) + " failed with VkResult " + std::to_string(result) + cause);
}

device::device(const device_options& options) : state_(std::make_unique<state>()) {
    state_->gpu = open_context(options);
    state_->shader_folder = options.shaders.empty() ? shader_folder() : options.shaders;

    std::array<VkDescriptorSetLayoutBinding, max_bindings> bindings{};
    for (std::uint32_t i = 0; i < max_bindings; ++i) {
        bindings[i] = {i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, nullptr};
    }
    const VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .bindingCount = max_bindings,
                                              .pBindings = bindings.data()};
    check(vkCreateDescriptorSetLayout(handle(), &set, nullptr, &state_->set_layout),
          "vkCreateDescriptorSetLayout");
    const VkPushConstantRange constants{VK_SHADER_STAGE_ALL, 0, max_constant_bytes};
    const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                            .setLayoutCount = 1,
                                            .pSetLayouts = &state_->set_layout,
                                            .pushConstantRangeCount = 1,
                                            .pPushConstantRanges = &constants};
    check(vkCreatePipelineLayout(handle(), &layout, nullptr, &state_->pipeline_layout),
          "vkCreatePipelineLayout");

    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = state_->gpu.queue_family};
    check(vkCreateCommandPool(handle(), &pool, nullptr, &state_->command_pool), "vkCreateCommandPool");
    const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = state_->command_pool,
                                          .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(handle(), &one, &state_->command_buffer), "vkAllocateCommandBuffers");
    if (state_->gpu.timestamp_bits != 0) {
        const VkQueryPoolCreateInfo queries{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                            .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                            .queryCount = 2};
        check(vkCreateQueryPool(handle(), &queries, nullptr, &state_->timestamps), "vkCreateQueryPool");
    }
}

device::~device() = default;

device::state::~state() {
    if (gpu.handle == VK_NULL_HANDLE) return;
    vkDeviceWaitIdle(gpu.handle);
    vkDestroyCommandPool(gpu.handle, command_pool, nullptr);
    for (VkDescriptorPool pool : descriptor_pools) vkDestroyDescriptorPool(gpu.handle, pool, nullptr);
    for (const auto& entry : pipelines) vkDestroyPipeline(gpu.handle, entry.second, nullptr);
    for (const auto& entry : shaders) {
        vkDestroyShaderModule(gpu.handle, entry.second.module, nullptr);
        vkDestroyShaderModule(gpu.handle, entry.second.reversed, nullptr);
    }
    vkDestroyQueryPool(gpu.handle, timestamps, nullptr);
    vkDestroyPipelineLayout(gpu.handle, pipeline_layout, nullptr);
    vkDestroyDescriptorSetLayout(gpu.handle, set_layout, nullptr);
}

std::string device::name() const {
    return state_->gpu.properties.deviceName;
}

VkDevice device::handle() const {
    return state_->gpu.handle;
}

VkPhysicalDevice device::physical() const {
    return state_->gpu.physical;
}

const VkPhysicalDeviceLimits& device::limits() const {
    return state_->gpu.properties.limits;
}

bool device::can_draw_depth() const {
    return state_->gpu.can_draw_depth;
}

bool device::can_draw_layers() const {
    return state_->gpu.can_draw_layers;
}

VkPipelineLayout device::pipeline_layout() const {
    return state_->pipeline_layout;
}

void device::run(const std::function<void(compute::commands&)>& record) {
    submit(record);
}

double device::submit(const std::function<void(commands&)>& record) {
    state& s = *state_;
    check(vkResetCommandPool(handle(), s.command_pool, 0), "vkResetCommandPool");
    for (VkDescriptorPool pool : s.descriptor_pools) vkResetDescriptorPool(handle(), pool, 0);
    s.sets_used = 0;

    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(s.command_buffer, &begin), "vkBeginCommandBuffer");
    commands recording(*this, s.command_buffer);
    const bool timed = s.timestamps != VK_NULL_HANDLE;
    if (timed) vkCmdResetQueryPool(s.command_buffer, s.timestamps, 0, 2);
    recording.barrier(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    if (timed) vkCmdWriteTimestamp(s.command_buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, s.timestamps, 0);
    record(recording);
    if (timed) vkCmdWriteTimestamp(s.command_buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, s.timestamps, 1);
    check(vkEndCommandBuffer(s.command_buffer), "vkEndCommandBuffer");

    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &s.command_buffer};
    check(vkQueueSubmit(s.gpu.queue, 1, &info, VK_NULL_HANDLE), "vkQueueSubmit");
    check(vkQueueWaitIdle(s.gpu.queue), "vkQueueWaitIdle");
    s.in_use.clear();
    if (const std::scoped_lock hold(s.gpu.log->lock); !s.gpu.log->messages.empty()) {
        throw std::runtime_error("Vulkan validation: " + std::exchange(s.gpu.log->messages, ""));
    }
    if (!timed) return 0;

    std::array<std::uint64_t, 2> ticks{};
    check(vkGetQueryPoolResults(handle(), s.timestamps, 0, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "vkGetQueryPoolResults");
    const std::uint64_t elapsed = (ticks[1] - ticks[0]) & (~std::uint64_t{0} >> (64 - s.gpu.timestamp_bits));
    return static_cast<double>(elapsed) * s.gpu.properties.limits.timestampPeriod * 1e-9;
}

}  // namespace rigcoat::conformance::vulkan
