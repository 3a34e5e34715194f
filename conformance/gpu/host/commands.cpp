#include <algorithm>
#include <array>

#include "gpu/host/state.hpp"

namespace rigcoat::conformance::vulkan {
namespace {

constexpr std::uint32_t sets_per_pool = 256;

VkPipelineStageFlags flags_of(compute::stage stages) {
    VkPipelineStageFlags flags = 0;
    if (stages != compute::stage::transfers) flags |= VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    if (stages != compute::stage::dispatches) flags |= VK_PIPELINE_STAGE_TRANSFER_BIT;
    return flags;
}

/// What these stages can write, and perhaps read. Naming all of memory instead costs an H100 3 us a barrier.
VkAccessFlags accesses_of(VkPipelineStageFlags stages, bool with_reads) {
    VkAccessFlags accesses = 0;
    const auto add = [&](VkPipelineStageFlags among, VkAccessFlags writes, VkAccessFlags reads) {
        if ((stages & among) != 0) accesses |= writes | (with_reads ? reads : 0);
        stages &= ~among;
    };
    add(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_SHADER_READ_BIT);
    add(VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_TRANSFER_READ_BIT);
    add(stages, VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_MEMORY_READ_BIT);
    return accesses;
}

}  // namespace

void commands::bind(VkPipelineBindPoint point, const std::vector<buffer>& bindings,
                    std::span<const std::byte> constants) {
    if (bindings.size() > device::max_bindings || constants.size() > device::max_constant_bytes) {
        throw std::logic_error("a pass has too many bindings or push constants");
    }
    auto& s = *gpu_.state_;
    if (s.sets_used == s.descriptor_pools.size() * sets_per_pool) {
        const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                        sets_per_pool * device::max_bindings};
        const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              .maxSets = sets_per_pool,
                                              .poolSizeCount = 1,
                                              .pPoolSizes = &size};
        VkDescriptorPool pool = VK_NULL_HANDLE;
        check(vkCreateDescriptorPool(s.gpu.handle, &info, nullptr, &pool), "vkCreateDescriptorPool");
        s.descriptor_pools.push_back(pool);
    }
    const VkDescriptorSetAllocateInfo request{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = s.descriptor_pools[s.sets_used++ / sets_per_pool],
        .descriptorSetCount = 1,
        .pSetLayouts = &s.set_layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(vkAllocateDescriptorSets(s.gpu.handle, &request, &set), "vkAllocateDescriptorSets");

    for (std::uint32_t i = 0; i < bindings.size(); ++i) {
        const buffer& bound = bindings[i];
        if (bound.size > s.gpu.properties.limits.maxStorageBufferRange) {
            throw std::runtime_error("a buffer is larger than this device's maxStorageBufferRange");
        }
        // The range takes in the guard words, so that a stray write lands on them even on a device that
        // clamps.
        const bool all_fits = bound.size + guard_bytes <= s.gpu.properties.limits.maxStorageBufferRange;
        const VkDeviceSize range = all_fits ? VK_WHOLE_SIZE : bound.size;
        const VkDescriptorBufferInfo whole{handle_of(bound), 0, range};
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = set,
                                         .dstBinding = i,
                                         .descriptorCount = 1,
                                         .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                         .pBufferInfo = &whole};
        vkUpdateDescriptorSets(s.gpu.handle, 1, &write, 0, nullptr);
        s.in_use.push_back(bound.memory);
    }
    vkCmdBindDescriptorSets(handle_, point, s.pipeline_layout, 0, 1, &set, 0, nullptr);
    std::array<std::byte, device::max_constant_bytes> padded{};
    std::ranges::copy(constants, padded.begin());
    vkCmdPushConstants(handle_, s.pipeline_layout, VK_SHADER_STAGE_ALL, 0, device::max_constant_bytes,
                       padded.data());
}

void commands::bind_graphics(const std::vector<buffer>& bindings, const buffer_value& constants) {
    bind(VK_PIPELINE_BIND_POINT_GRAPHICS, bindings, std::as_bytes(std::span(constants.data)));
}

void commands::add_dispatch(const std::string& pass, std::span<const compute::binding> bindings,
                            std::span<const std::byte> constants, extent workgroups) {
    const shader& code = gpu_.load_shader(pass);
    VkShaderModule module = gpu_.reversed_ && code.reversed != VK_NULL_HANDLE ? code.reversed : code.module;
    VkPipeline& pipeline = gpu_.state_->pipelines[module];
    if (pipeline == VK_NULL_HANDLE) {
        const VkComputePipelineCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
            .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                      .module = module,
                      .pName = code.entry_point.c_str()},
            .layout = gpu_.pipeline_layout()};
        check(vkCreateComputePipelines(gpu_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
              "vkCreateComputePipelines");
    }
    vkCmdBindPipeline(handle_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    std::vector<buffer> bound(bindings.size());
    std::ranges::transform(bindings, bound.begin(), &compute::binding::buffer);
    bind(VK_PIPELINE_BIND_POINT_COMPUTE, bound, constants);
    passes_.push_back(pass);
    vkCmdDispatch(handle_, workgroups.x, workgroups.y, workgroups.z);
}

void commands::add_fill(const buffer& to, std::size_t offset, std::size_t size, std::uint32_t word) {
    vkCmdFillBuffer(handle_, handle_of(to), offset, size, word);
    gpu_.state_->in_use.push_back(to.memory);
}

void commands::add_copy(const buffer& to, std::size_t to_offset, const buffer& from, std::size_t from_offset,
                        std::size_t size) {
    const VkBufferCopy region{from_offset, to_offset, size};
    vkCmdCopyBuffer(handle_, handle_of(from), handle_of(to), 1, &region);
    gpu_.state_->in_use.insert(gpu_.state_->in_use.end(), {to.memory, from.memory});
}

void commands::add_update(const buffer& to, std::size_t offset, const bytes& contents) {
    constexpr std::size_t most = 65536;  // vkCmdUpdateBuffer's limit
    for (std::size_t done = 0; done < contents.size(); done += most) {
        vkCmdUpdateBuffer(handle_, handle_of(to), offset + done, std::min(most, contents.size() - done),
                          &contents[done]);
    }
    gpu_.state_->in_use.push_back(to.memory);
}

void commands::add_barrier(compute::stage before, compute::stage after) {
    barrier(flags_of(before), flags_of(after));
}

void commands::barrier(VkPipelineStageFlags before, VkPipelineStageFlags after) {
    const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                 .srcAccessMask = accesses_of(before, false),
                                 .dstAccessMask = accesses_of(after, true)};
    passes_.emplace_back("barrier");
    vkCmdPipelineBarrier(handle_, before, after, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

}  // namespace rigcoat::conformance::vulkan
