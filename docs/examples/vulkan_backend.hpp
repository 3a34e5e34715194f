// Runs a crowd's plans on your own VkDevice, in your own command buffers, with Vulkan 1.1 and no features.
// Copy it and change it as you like: `make_buffer` is the place for your allocator.
#pragma once

#include <array>
#include <cstring>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <vulkan/vulkan_core.h>

#include <rigcoat/crowd/plan.hpp>

namespace rigcoat::example {

/// Reads a pass from FOLDER/NAME.spv, which is reference_shaders/passes/NAME.comp compiled.
inline auto spirv_in(const std::string& folder) {
    return [folder](const std::string& pass) {
        std::ifstream file(folder + "/" + pass + ".spv", std::ios::binary);
        std::vector<std::uint32_t> words;
        for (std::uint32_t word = 0; file.read(reinterpret_cast<char*>(&word), 4);) words.push_back(word);
        return words;
    };
}

struct vulkan_backend_options {
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    std::function<std::vector<std::uint32_t>(const std::string& pass)> spirv{};  ///< such as `spirv_in`
    std::size_t frames_in_flight = 2;  ///< frame n - this must have finished before you record frame n
    bool ray_tracing = false;          ///< for acceleration structures' input; enable bufferDeviceAddress
    /// Where you read the results. Narrow it, and more of your other work can overlap the crowd's.
    VkPipelineStageFlags draw_stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
};

class vulkan_backend {
public:
    struct [[nodiscard]] outcome {
        VkResult result = VK_SUCCESS;
        std::string message{};
        explicit operator bool() const { return result == VK_SUCCESS; }
    };

    explicit vulkan_backend(vulkan_backend_options options)
        : options_(std::move(options)), device_(options_.device), frames_(options_.frames_in_flight) {}
    vulkan_backend(const vulkan_backend&) = delete;
    vulkan_backend& operator=(const vulkan_backend&) = delete;

    /// The device must have finished every frame.
    ~vulkan_backend() {
        for (frame& each : frames_) {
            for (allocation& old : each.retired) destroy(old);
            destroy(each.staging);
            vkDestroyDescriptorPool(device_, each.pool, nullptr);
        }
        for (allocation& each : buffers_) destroy(each);
        for (const auto& [pass, pipeline] : pipelines_) vkDestroyPipeline(device_, pipeline, nullptr);
        vkDestroyPipelineLayout(device_, layout_, nullptr);
        vkDestroyDescriptorSetLayout(device_, set_layout_, nullptr);
    }

    /// A buffer of the last plan, such as `plan.positions`, to draw from. Ask after each `record`.
    [[nodiscard]] VkBuffer buffer(crowd_buffer number) const { return at(number).buffer; }
    [[nodiscard]] VkDeviceSize size(crowd_buffer number) const { return at(number).size; }

    /// Records a plan and its barriers outside a render pass, and keeps no pointer into it. Submit every plan
    /// in order, to one queue. A failure has recorded nothing, so the plan can be given again.
    outcome record(VkCommandBuffer cmd, const crowd_plan& plan) {
        if (frames_.empty() || !options_.spirv) return {refused, "frames_in_flight or spirv is not set"};
        if (plan.number != last_.first + 1 || (last_.first != 0 && plan.planner != last_.second))
            return {refused, "a plan was skipped or repeated, or is another planner's"};
        frame& now = frames_[plan.number % frames_.size()];
        if (outcome ready = prepare(now, plan); !ready) return ready;
        VkDeviceSize staged = 0;
        const VkDescriptorSet* set = now.sets.data();
        std::uint32_t settled = 0;  // the uses that every later dispatch already waits for
        for (const crowd_command& c : plan.commands) {
            if (c.what != kind::dispatch && c.what != kind::barrier) settled &= crowd_use::draw;
            if (c.what == kind::upload) {
                std::memcpy(static_cast<std::byte*>(now.staging.mapped) + staged, c.data.data(), c.size);
                copy(cmd, now.staging.buffer, buffer(c.to), {staged, c.to_offset, c.size});
                staged += c.size;
            } else if (c.what == kind::copy) {
                copy(cmd, buffer(c.from), buffer(c.to), {c.from_offset, c.to_offset, c.size});
            } else {
                flush_copies(cmd);
                if (c.what == kind::clear) vkCmdFillBuffer(cmd, buffer(c.to), c.to_offset, c.size, 0);
                if (c.what == kind::dispatch) dispatch(cmd, c, *set++);
                if (c.what == kind::barrier) barrier(cmd, c.before, c.after, settled);
            }
        }
        flush_copies(cmd);
        for (const crowd_buffer old : plan.freed) now.retired.push_back(std::exchange(buffers_[old], {}));
        last_ = {plan.number, plan.planner};
        return {};
    }

    /// Makes a pass's pipeline. `record` does so at its first use, which can stall that frame.
    outcome load(const char* pass) {
        if (pipelines_.contains(pass)) return {};
        const std::vector<std::uint32_t> code = options_.spirv(pass);
        if (code.empty() || code[0] != 0x07230203) return {refused, std::string("no SPIR-V for ") + pass};
        const VkShaderModuleCreateInfo shader{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                              4 * code.size(), code.data()};
        auto info = blank<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
        info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
        info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
        info.stage.pName = "main";
        VkResult r = layout_ != VK_NULL_HANDLE ? VK_SUCCESS : make_layouts();
        info.layout = layout_;
        VkPipeline made = VK_NULL_HANDLE;
        if (r == VK_SUCCESS) r = vkCreateShaderModule(device_, &shader, nullptr, &info.stage.module);
        if (r == VK_SUCCESS) r = vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &made);
        vkDestroyShaderModule(device_, info.stage.module, nullptr);
        if (r != VK_SUCCESS) return {r, std::string("no pipeline for ") + pass};
        pipelines_.emplace(pass, made);
        return {};
    }

private:
    using kind = crowd_command::kind;
    static constexpr VkResult refused = VK_ERROR_INITIALIZATION_FAILED;
    static constexpr VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

    struct allocation {
        VkBuffer buffer = VK_NULL_HANDLE;
        VkDeviceMemory memory = VK_NULL_HANDLE;
        VkDeviceSize size = 0;
        void* mapped = nullptr;
    };
    struct frame {  // what must last until the device has finished one
        allocation staging;
        std::vector<allocation> retired;
        VkDescriptorPool pool = VK_NULL_HANDLE;
        std::vector<VkDescriptorSet> sets;
    };

    template <class Info>
    static Info blank(VkStructureType type) {
        Info info{};
        info.sType = type;
        return info;
    }

    outcome prepare(frame& now, const crowd_plan& plan) {  // all that can fail
        for (allocation& old : std::exchange(now.retired, {})) destroy(old);
        for (const crowd_allocation& made : plan.made) {
            if (made.buffer >= buffers_.size()) buffers_.resize(made.buffer + 1);
            if (const VkResult r = make_buffer(buffers_[made.buffer], made.size, false))
                return {r, std::string("no memory for ") + made.name};
        }
        // A frame that brings new meshes needs far more staging memory than others, so that is given back.
        const VkDeviceSize room = 2 * VkDeviceSize{plan.upload_bytes} + (1 << 20);
        if (now.staging.size < plan.upload_bytes || now.staging.size > 2 * room + (16 << 20)) {
            if (const VkResult r = make_buffer(now.staging, room, true)) return {r, "no memory for uploads"};
        }
        std::uint32_t dispatches = 0;
        for (const crowd_command& c : plan.commands) {
            if (outcome loaded = c.what == kind::dispatch ? load(c.pass) : outcome{}; !loaded) return loaded;
            dispatches += c.what == kind::dispatch ? 1 : 0;
        }
        const VkResult r = dispatches > now.sets.size() ? make_sets(now, dispatches + 16) : VK_SUCCESS;
        return r == VK_SUCCESS ? outcome{} : outcome{r, "no memory for descriptors"};
    }

    VkResult make_layouts() {  // a pass has up to 8 storage buffers and 128 bytes of constants
        std::array<VkDescriptorSetLayoutBinding, 8> all{};
        for (std::uint32_t i = 0; i < 8; ++i) all[i] = {i, storage, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
        const VkDescriptorSetLayoutCreateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                  nullptr, 0, 8, all.data()};
        vkDestroyDescriptorSetLayout(device_, std::exchange(set_layout_, {}), nullptr);
        if (const VkResult r = vkCreateDescriptorSetLayout(device_, &set, nullptr, &set_layout_)) return r;
        const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
        const VkPipelineLayoutCreateInfo info{
            VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout_, 1, &constants};
        return vkCreatePipelineLayout(device_, &info, nullptr, &layout_);
    }

    VkResult make_sets(frame& now, std::uint32_t count) {
        now.sets.clear();
        vkDestroyDescriptorPool(device_, std::exchange(now.pool, {}), nullptr);
        const VkDescriptorPoolSize room{storage, 8 * count};
        const VkDescriptorPoolCreateInfo pool{
            VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, count, 1, &room};
        VkResult r = vkCreateDescriptorPool(device_, &pool, nullptr, &now.pool);
        const VkDescriptorSetAllocateInfo one{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                              now.pool, 1, &set_layout_};
        for (VkDescriptorSet set{}; r == VK_SUCCESS && now.sets.size() < count;) {
            if ((r = vkAllocateDescriptorSets(device_, &one, &set)) == VK_SUCCESS) now.sets.push_back(set);
        }
        return r;
    }

    VkResult make_buffer(allocation& made, VkDeviceSize bytes, bool staging) {
        destroy(made);
        auto info = blank<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
        info.size = bytes;
        info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                     VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                     VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
        auto flags = blank<VkMemoryAllocateFlagsInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO);
        if (options_.ray_tracing && !staging) {
            info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                          VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
            flags.flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
        }
        if (const VkResult r = vkCreateBuffer(device_, &info, nullptr, &made.buffer)) return r;
        VkMemoryRequirements needs{};
        vkGetBufferMemoryRequirements(device_, made.buffer, &needs);
        VkPhysicalDeviceMemoryProperties offered{};
        vkGetPhysicalDeviceMemoryProperties(options_.physical, &offered);
        const VkFlags host = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        const VkFlags needed = staging ? host : 0;
        // The device's own memory comes first even for staging, so that the frame does not wait for the bus.
        VkResult r = VK_ERROR_OUT_OF_DEVICE_MEMORY;
        for (const VkFlags wanted : {needed | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, needed}) {
            for (std::uint32_t i = 0; r != VK_SUCCESS && i < offered.memoryTypeCount; ++i) {
                if ((needs.memoryTypeBits >> i & 1) == 0 || (~offered.memoryTypes[i].propertyFlags & wanted))
                    continue;
                const VkMemoryAllocateInfo ask{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, i};
                r = vkAllocateMemory(device_, &ask, nullptr, &made.memory);
            }
        }
        if (r == VK_SUCCESS) r = vkBindBufferMemory(device_, made.buffer, made.memory, 0);
        if (r == VK_SUCCESS && staging) r = vkMapMemory(device_, made.memory, 0, bytes, 0, &made.mapped);
        made.size = r == VK_SUCCESS ? bytes : 0;
        return r;
    }

    [[nodiscard]] allocation at(crowd_buffer n) const { return buffers_[n < buffers_.size() ? n : 0]; }
    void destroy(allocation& old) {
        vkDestroyBuffer(device_, old.buffer, nullptr);
        vkFreeMemory(device_, std::exchange(old, {}).memory, nullptr);
    }

    /// Neighbouring copies between the same two buffers are one call.
    void copy(VkCommandBuffer cmd, VkBuffer from, VkBuffer to, const VkBufferCopy& region) {
        if (ends_ != std::pair(from, to)) flush_copies(cmd);
        ends_ = {from, to};
        regions_.push_back(region);
    }

    void flush_copies(VkCommandBuffer cmd) {
        const auto count = static_cast<std::uint32_t>(regions_.size());
        if (count != 0) vkCmdCopyBuffer(cmd, ends_.first, ends_.second, count, regions_.data());
        regions_.clear();
    }

    void dispatch(VkCommandBuffer cmd, const crowd_command& c, VkDescriptorSet set) {
        std::array<VkDescriptorBufferInfo, 8> bound{};  // all, since lavapipe follows a stale one too
        for (std::size_t i = 0; i < 8; ++i)
            bound[i] = {buffer(c.bindings[i < c.bindings.size() ? i : 0].buffer), 0, VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write{
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 0, 0, 8, storage, {}, bound.data(), {}};
        vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
        vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines_.find(c.pass)->second);
        vkCmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set, 0, nullptr);
        const auto bytes = static_cast<std::uint32_t>(c.data.size());
        vkCmdPushConstants(cmd, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, bytes, c.data.data());
        vkCmdDispatch(cmd, c.workgroups[0], c.workgroups[1], c.workgroups[2]);
    }

    /// It covers all buffers, so the wait for draws and transfers is not repeated before each dispatch.
    void barrier(VkCommandBuffer cmd, VkFlags before, VkFlags after, std::uint32_t& settled) const {
        constexpr VkFlags compute = crowd_use::compute_read | crowd_use::compute_write;
        if ((after & ~compute) == 0) before = (before & ~settled) | compute;
        if ((after & compute) == compute) settled |= before;
        VkPipelineStageFlags from = 0, to = 0;
        auto memory = blank<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
        const auto add = [&](std::uint32_t use, VkPipelineStageFlags stages, VkFlags reads, VkFlags writes) {
            if (before & use) from |= stages, memory.srcAccessMask |= writes;
            if (after & use) to |= stages, memory.dstAccessMask |= reads | writes;
        };
        add(crowd_use::transfer_read, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT, 0);
        add(crowd_use::transfer_write, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, VK_ACCESS_TRANSFER_WRITE_BIT);
        add(crowd_use::compute_read, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT, 0);
        add(crowd_use::compute_write, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, VK_ACCESS_SHADER_WRITE_BIT);
        add(crowd_use::draw, options_.draw_stages, VK_ACCESS_MEMORY_READ_BIT, 0);
        vkCmdPipelineBarrier(cmd, from, to, 0, 1, &memory, 0, nullptr, 0, nullptr);
    }

    vulkan_backend_options options_;
    VkDevice device_;
    VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    std::map<std::string, VkPipeline, std::less<>> pipelines_;
    std::vector<allocation> buffers_{allocation{}};  ///< by the planner's numbers, of which 0 is none
    std::vector<frame> frames_;
    std::pair<VkBuffer, VkBuffer> ends_{};  ///< of the copies that wait in `regions_`
    std::vector<VkBufferCopy> regions_;
    std::pair<std::uint64_t, std::uintptr_t> last_{};  ///< the last plan's number, and its planner
};

}  // namespace rigcoat::example
