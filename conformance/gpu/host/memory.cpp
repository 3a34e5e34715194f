#include <algorithm>

#include "gpu/host/state.hpp"

namespace rigcoat::conformance::vulkan {

owner device::state::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags,
                              VkDeviceMemory& memory) const {
    if (*allocations >= gpu.properties.limits.maxMemoryAllocationCount)
        throw std::runtime_error("there are more buffers than this device's maxMemoryAllocationCount");
    VkPhysicalDeviceMemoryProperties offered{};
    vkGetPhysicalDeviceMemoryProperties(gpu.physical, &offered);
    // Cached memory is far quicker to read back, but Vulkan does not promise any.
    const VkMemoryPropertyFlags cached =
        (flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0 ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0;
    for (const VkMemoryPropertyFlags wanted : {flags | cached, flags}) {
        for (std::uint32_t type = 0; type < offered.memoryTypeCount; ++type) {
            const VkMemoryType& kind = offered.memoryTypes[type];
            if ((needs.memoryTypeBits >> type & 1U) == 0 || (kind.propertyFlags & wanted) != wanted ||
                offered.memoryHeaps[kind.heapIndex].size < needs.size)
                continue;
            const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                            .allocationSize = needs.size,
                                            .memoryTypeIndex = type};
            check(vkAllocateMemory(gpu.handle, &info, nullptr, &memory), "vkAllocateMemory");
            ++*allocations;
            return on_release([memory, handle = gpu.handle, alive = gpu.lifetime, count = allocations] {
                vkFreeMemory(handle, memory, nullptr);
                --*count;
            });
        }
    }
    throw std::runtime_error("the Vulkan device has no suitable memory for " + std::to_string(needs.size) +
                             " bytes");
}

buffer device::state::make_buffer(std::size_t size, VkMemoryPropertyFlags flags,
                                  VkDeviceMemory& memory) const {
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size + guard_bytes,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer made = VK_NULL_HANDLE;
    check(vkCreateBuffer(gpu.handle, &info, nullptr, &made), "vkCreateBuffer");
    const auto backing = std::make_shared<owner>();
    const owner lifetime =
        on_release([backing, made, handle = gpu.handle] { vkDestroyBuffer(handle, made, nullptr); });
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(gpu.handle, made, &needs);
    *backing = allocate(needs, flags, memory);
    check(vkBindBufferMemory(gpu.handle, made, memory, 0), "vkBindBufferMemory");
    return {std::bit_cast<std::uint64_t>(made), size, lifetime};
}

std::uint8_t* device::state::stage(std::size_t size) {
    if (staging.size < size) {
        VkDeviceMemory memory = VK_NULL_HANDLE;
        staging = make_buffer(
            size, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, memory);
        void* mapped = nullptr;
        check(vkMapMemory(gpu.handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "vkMapMemory");
        staged = static_cast<std::uint8_t*>(mapped);
    }
    return staged;
}

owner device::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags,
                       VkDeviceMemory& memory) {
    return state_->allocate(needs, flags, memory);
}

buffer device::make(std::size_t size) {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    return state_->make_buffer(size, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, memory);
}

void device::write(const buffer& to, const bytes& contents) {
    std::ranges::copy(contents, state_->stage(contents.size()));
    submit([&](commands& record) { record.copy(to, state_->staging, contents.size()); });
}

bytes device::read_whole(const buffer& from) {
    const std::size_t whole = from.size + guard_bytes;
    const std::uint8_t* staged = state_->stage(whole);
    submit([&](commands& record) {
        record.copy(state_->staging, from, whole);
        record.barrier(VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT);
    });
    return {staged, staged + whole};
}

}  // namespace rigcoat::conformance::vulkan
