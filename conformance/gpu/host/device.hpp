#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <vulkan/vulkan_core.h>

#include <rigcoat/core/pass.hpp>

#include "protocol/buffers.hpp"

// A small headless Vulkan host: one queue, storage buffers and compute passes. Failures throw.
namespace rigcoat::conformance::vulkan {

/// Throws, naming `call`, unless the result is VK_SUCCESS.
void check(VkResult result, const char* call);

/// Owns Vulkan objects: the last copy to go runs the clean-up.
using owner = std::shared_ptr<void>;
owner on_release(std::function<void()> clean_up);

/// Thrown when there is no driver or no suitable device.
struct no_device : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct device_options {
    /// Part of the device's name, in any case. If empty, $RIGCOAT_DEVICE, else the most capable device.
    std::string name{};
    /// The folder of NAME.spv files. If empty, the reference shaders.
    std::filesystem::path shaders{};
    /// Run under the validation layer with synchronisation validation; any message makes `submit` throw.
    /// $RIGCOAT_VALIDATE=1 also turns it on.
    bool validate = false;
};

/// Device-local memory for any use: storage, vertex, index, indirect and transfers. Copies share it.
struct buffer {
    VkBuffer handle = VK_NULL_HANDLE;
    std::size_t size = 0;  ///< what shaders see: the bytes asked for, rounded up to 16 and never 0
    owner memory;
};

struct extent {
    std::uint32_t x = 1, y = 1, z = 1;
};

/// A SPIR-V module, with what a pipeline needs to know read from it.
struct shader {
    VkShaderModule module = VK_NULL_HANDLE;
    std::string entry_point;
    extent workgroup;
};

class commands;

class device {
public:
    /// How many storage buffers a pass may bind.
    static constexpr std::uint32_t max_bindings = 16;
    static constexpr std::uint32_t max_constant_bytes = 128;

    explicit device(const device_options& options = {});
    ~device();
    device(const device&) = delete;
    device& operator=(const device&) = delete;

    [[nodiscard]] std::string name() const;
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
    /// Loads NAME.spv once. Compute shaders go by their stem ("preskin"), others add their stage ("x.vert").
    const shader& load_shader(const std::string& name);
    /// Allocates memory with these properties. The owner frees it.
    owner allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags, VkDeviceMemory& memory);

    /// A buffer filled with a poison pattern and followed by guard words.
    buffer create_buffer(std::size_t size);
    /// A buffer that holds a vector or a value, padded with zeros.
    buffer upload(const buffer_value& contents);
    /// The first `size` bytes. Throws if a shader wrote past the buffer's end.
    bytes download(const buffer& from, std::size_t size);

    template <class T>
    std::vector<T> read(const buffer& from, std::size_t count) {
        return from_bytes<T>(download(from, count * detail::stored_size<T>));
    }

    /// Records one command buffer, runs it and waits. Earlier submissions' writes are visible to it. Returns
    /// the device's own time for it in seconds, from timestamps, or 0 if its queue has none.
    double submit(const std::function<void(commands&)>& record);

private:
    friend class commands;
    struct state;
    std::unique_ptr<state> state_;
};

/// A command buffer being recorded. Nothing here inserts a barrier by itself.
class commands {
public:
    [[nodiscard]] VkCommandBuffer handle() const { return handle_; }
    /// The compute passes that have been dispatched, in order, with a "barrier" for each barrier.
    [[nodiscard]] const std::vector<std::string>& passes() const { return passes_; }

    /// Runs one of the reference passes, as the headers describe it.
    void dispatch(const pass_dispatch<buffer>& pass);
    /// Runs at least `invocations` of a compute shader, in workgroups of the module's own size. Vulkan
    /// promises 65535 workgroups an axis: past that a shader must loop along x, and y or z throws. Does
    /// nothing if a count is 0.
    void dispatch(const std::string& pass, const std::vector<buffer>& bindings, const buffer_value& constants,
                  extent invocations);
    void dispatch_groups(const std::string& pass, const std::vector<buffer>& bindings,
                         const buffer_value& constants, extent workgroups);
    /// Binds buffers and push constants for a draw.
    void bind_graphics(const std::vector<buffer>& bindings, const buffer_value& constants);

    void fill(const buffer& to, std::uint32_t word, std::size_t offset = 0, std::size_t size = VK_WHOLE_SIZE);
    void copy(const buffer& to, const buffer& from, std::size_t size, std::size_t to_offset = 0,
              std::size_t from_offset = 0);
    /// Writes a multiple of 4 bytes as a transfer inside the command buffer.
    void update(const buffer& to, const buffer_value& contents, std::size_t offset = 0);

    /// Makes the writes of the `before` stages visible to the `after` stages, and orders them.
    void barrier(VkPipelineStageFlags before = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                 VkPipelineStageFlags after = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);

private:
    friend class device;
    commands(device& gpu, VkCommandBuffer handle) : device_(gpu), handle_(handle) {}
    void bind(VkPipelineBindPoint point, const std::vector<buffer>& bindings, const buffer_value& constants);

    device& device_;
    VkCommandBuffer handle_;
    std::vector<std::string> passes_;
};

}  // namespace rigcoat::conformance::vulkan
