#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <vulkan/vulkan_core.h>

#include "gpu/compute.hpp"

// A small headless Vulkan host: one queue, storage buffers and compute passes. Failures throw.
namespace rigcoat::conformance::vulkan {

/// Throws, naming `call`, unless the result is VK_SUCCESS.
void check(VkResult result, const char* call);

using compute::buffer, compute::device_options, compute::extent, compute::no_device, compute::on_release,
    compute::owner;

/// Buffers are device-local, and fit for any use: storage, vertex, index, indirect and transfers.
inline VkBuffer handle_of(const buffer& memory) {
    return std::bit_cast<VkBuffer>(memory.id);
}

/// A SPIR-V module, with what a pipeline needs to know read from it.
struct shader {
    VkShaderModule module = VK_NULL_HANDLE;
    std::string entry_point;
    extent workgroup;
    /// The same with its invocations numbered backwards, if their order could matter.
    VkShaderModule reversed = VK_NULL_HANDLE;
};

class commands;

class device final : public compute::device {
public:
    /// How many storage buffers a pass may bind.
    static constexpr std::uint32_t max_bindings = 16;
    static constexpr std::uint32_t max_constant_bytes = 128;

    explicit device(const device_options& options = {});
    ~device() override;
    device(const device&) = delete;
    device& operator=(const device&) = delete;

    [[nodiscard]] std::string name() const override;
    extent workgroup_of(const std::string& pass) override { return load_shader(pass).workgroup; }
    void reverse_invocations(bool reversed) override { reversed_ = reversed; }
    [[nodiscard]] VkDevice handle() const;
    [[nodiscard]] VkPhysicalDevice physical() const;
    [[nodiscard]] const VkPhysicalDeviceLimits& limits() const;
    /// Whether D32_SFLOAT can be drawn to. Vulkan promises that or a 24-bit format, but not both.
    [[nodiscard]] bool can_draw_depth() const;
    /// Whether, besides, a vertex shader may write gl_Layer and draws may be multiple and indirect, with a
    /// first instance.
    [[nodiscard]] bool can_draw_layers() const;

    /// The layout of every pipeline: storage buffers from binding 0 of set 0 and 128 bytes of push constants,
    /// all visible to every stage.
    [[nodiscard]] VkPipelineLayout pipeline_layout() const;
    /// Loads NAME.spv once. Compute shaders go by their stem ("weld_apply"), others add their stage
    /// ("x.vert").
    const shader& load_shader(const std::string& name);
    /// Allocates memory with these properties. The owner frees it.
    owner allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags, VkDeviceMemory& memory);

    /// Records one command buffer, runs it and waits. Earlier submissions' writes are visible to it. Returns
    /// the device's own time for it in seconds, from timestamps, or 0 if its queue has none.
    double submit(const std::function<void(commands&)>& record);

private:
    buffer make(std::size_t size) override;
    void write(const buffer& to, const bytes& contents) override;
    bytes read_whole(const buffer& from) override;
    void run(const std::function<void(compute::commands&)>& record) override;

    friend class commands;
    struct state;
    std::unique_ptr<state> state_;
    bool reversed_ = false;
};

/// A command buffer being recorded.
class commands final : public compute::commands {
public:
    [[nodiscard]] VkCommandBuffer handle() const { return handle_; }
    /// The compute passes that have been dispatched, in order, with a "barrier" for each barrier.
    [[nodiscard]] const std::vector<std::string>& passes() const { return passes_; }

    /// Binds buffers and push constants for a draw.
    void bind_graphics(const std::vector<buffer>& bindings, const buffer_value& constants);

    using compute::commands::barrier;
    /// A barrier between any of Vulkan's stages.
    void barrier(VkPipelineStageFlags before,
                 VkPipelineStageFlags after = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);

private:
    friend class device;
    commands(device& gpu, VkCommandBuffer handle) : compute::commands(gpu), gpu_(gpu), handle_(handle) {}
    void bind(VkPipelineBindPoint point, const std::vector<buffer>& bindings,
              std::span<const std::byte> constants);

    void add_dispatch(const std::string& pass, std::span<const compute::binding> bindings,
                      std::span<const std::byte> constants, extent workgroups) override;
    void add_fill(const buffer& to, std::size_t offset, std::size_t size, std::uint32_t word) override;
    void add_copy(const buffer& to, std::size_t to_offset, const buffer& from, std::size_t from_offset,
                  std::size_t size) override;
    void add_update(const buffer& to, std::size_t offset, const bytes& contents) override;
    void add_barrier(compute::stage before, compute::stage after) override;

    device& gpu_;
    VkCommandBuffer handle_;
    std::vector<std::string> passes_;
};

}  // namespace rigcoat::conformance::vulkan
