#include <algorithm>
#include <array>

#include "gpu/host/state.hpp"

namespace rigcoat::conformance::vulkan {
namespace {

constexpr std::uint32_t sets_per_pool = 256;
constexpr std::uint32_t max_workgroups = 65535;

std::uint32_t workgroups_for(std::uint32_t invocations, std::uint32_t size) {
    return invocations / size + (invocations % size != 0 ? 1 : 0);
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
                    const buffer_value& constants) {
    if (bindings.size() > device::max_bindings || constants.data.size() > device::max_constant_bytes) {
        throw std::logic_error("a pass has too many bindings or push constants");
    }
    auto& s = *device_.state_;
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
        const VkDeviceSize range =
            std::min<VkDeviceSize>(bound.size + guard_bytes, s.gpu.properties.limits.maxStorageBufferRange);
        const VkDescriptorBufferInfo whole{bound.handle, 0, range};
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
    std::array<std::uint8_t, device::max_constant_bytes> padded{};
    std::copy(constants.data.begin(), constants.data.end(), padded.begin());
    vkCmdPushConstants(handle_, s.pipeline_layout, VK_SHADER_STAGE_ALL, 0, device::max_constant_bytes,
                       padded.data());
}

void commands::bind_graphics(const std::vector<buffer>& bindings, const buffer_value& constants) {
    bind(VK_PIPELINE_BIND_POINT_GRAPHICS, bindings, constants);
}

void commands::dispatch(const pass_dispatch<buffer>& pass) {
    std::vector<buffer> bindings;
    for (const auto& binding : pass.bindings()) bindings.push_back(binding.buffer);
    const extent size = device_.load_shader(pass.name()).workgroup;
    const auto [x, y, z] = pass.workgroups({size.x, size.y, size.z});
    dispatch_groups(pass.name(), bindings, std::vector(pass.constants().begin(), pass.constants().end()),
                    {x, y, z});
}

void commands::dispatch(const std::string& pass, const std::vector<buffer>& bindings,
                        const buffer_value& constants, extent invocations) {
    const extent size = device_.load_shader(pass).workgroup;
    dispatch_groups(pass, bindings, constants,
                    {workgroups_for(invocations.x, size.x), workgroups_for(invocations.y, size.y),
                     workgroups_for(invocations.z, size.z)});
}

void commands::dispatch_groups(const std::string& pass, const std::vector<buffer>& bindings,
                               const buffer_value& constants, extent workgroups) {
    if (workgroups.x == 0 || workgroups.y == 0 || workgroups.z == 0) return;
    if (std::max(workgroups.y, workgroups.z) > max_workgroups)
        throw std::runtime_error(pass + " needs more than 65535 workgroups along y or z");
    VkPipeline& pipeline = device_.state_->pipelines[pass];
    if (pipeline == VK_NULL_HANDLE) {
        const shader& code = device_.load_shader(pass);
        const VkComputePipelineCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
            .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                      .module = code.module,
                      .pName = code.entry_point.c_str()},
            .layout = device_.pipeline_layout()};
        check(vkCreateComputePipelines(device_.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
              "vkCreateComputePipelines");
    }
    vkCmdBindPipeline(handle_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    bind(VK_PIPELINE_BIND_POINT_COMPUTE, bindings, constants);
    passes_.push_back(pass);
    vkCmdDispatch(handle_, std::min(workgroups.x, max_workgroups), workgroups.y, workgroups.z);
}

void commands::fill(const buffer& to, std::uint32_t word, std::size_t offset, std::size_t size) {
    if (size == VK_WHOLE_SIZE) size = to.size - offset;
    if (size != 0) vkCmdFillBuffer(handle_, to.handle, offset, size, word);
    device_.state_->in_use.push_back(to.memory);
}

void commands::copy(const buffer& to, const buffer& from, std::size_t size, std::size_t to_offset,
                    std::size_t from_offset) {
    const VkBufferCopy region{from_offset, to_offset, size};
    if (size != 0) vkCmdCopyBuffer(handle_, from.handle, to.handle, 1, &region);
    device_.state_->in_use.insert(device_.state_->in_use.end(), {to.memory, from.memory});
}

void commands::update(const buffer& to, const buffer_value& contents, std::size_t offset) {
    constexpr std::size_t most = 65536;  // vkCmdUpdateBuffer's limit
    const bytes& data = contents.data;
    if (offset + data.size() > to.size) throw std::logic_error("an update is larger than its buffer");
    for (std::size_t done = 0; done < data.size(); done += most) {
        vkCmdUpdateBuffer(handle_, to.handle, offset + done, std::min(most, data.size() - done), &data[done]);
    }
    device_.state_->in_use.push_back(to.memory);
}

void commands::barrier(VkPipelineStageFlags before, VkPipelineStageFlags after) {
    const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                 .srcAccessMask = accesses_of(before, false),
                                 .dstAccessMask = accesses_of(after, true)};
    passes_.emplace_back("barrier");
    vkCmdPipelineBarrier(handle_, before, after, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

}  // namespace rigcoat::conformance::vulkan
