#include <algorithm>

#include "gpu/host/state.hpp"

namespace rigcoat::conformance::vulkan {
namespace {

/// A NaN, a huge index and no likely result, so that an output left unwritten fails.
constexpr std::uint32_t poison_word = 0x7FDEADBE;

constexpr std::size_t visible_size(std::size_t size) {
    return (std::max<std::size_t>(size, 1) + 15) / 16 * 16;
}

bool is_poison(const std::uint8_t* data, std::size_t from, std::size_t to) {
    for (std::size_t i = from; i < to; ++i) {
        if (data[i] != static_cast<std::uint8_t>(poison_word >> (8 * (i % 4)))) return false;
    }
    return true;
}

}  // namespace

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
    buffer made{.size = visible_size(size), .memory = {}};
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = made.size + guard_bytes,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    check(vkCreateBuffer(gpu.handle, &info, nullptr, &made.handle), "vkCreateBuffer");
    const auto backing = std::make_shared<owner>();
    made.memory = on_release(
        [backing, doomed = made.handle, handle = gpu.handle] { vkDestroyBuffer(handle, doomed, nullptr); });
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(gpu.handle, made.handle, &needs);
    *backing = allocate(needs, flags, memory);
    check(vkBindBufferMemory(gpu.handle, made.handle, memory, 0), "vkBindBufferMemory");
    return made;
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

buffer device::create_buffer(std::size_t size) {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    buffer made = state_->make_buffer(size, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, memory);
    submit([&](commands& record) { record.fill(made, poison_word, 0, made.size + guard_bytes); });
    return made;
}

buffer device::upload(const buffer_value& contents) {
    buffer made = create_buffer(contents.data.size());
    std::uint8_t* staged = state_->stage(made.size);
    std::fill(std::copy(contents.data.begin(), contents.data.end(), staged), staged + made.size, 0);
    submit([&](commands& record) { record.copy(made, state_->staging, made.size); });
    return made;
}

bytes device::download(const buffer& from, std::size_t size) {
    if (size > from.size) throw std::logic_error("a download is larger than its buffer");
    const std::size_t whole = from.size + guard_bytes;
    const std::uint8_t* staged = state_->stage(whole);
    submit([&](commands& record) {
        record.copy(state_->staging, from, whole);
        record.barrier(VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT);
    });
    if (!is_poison(staged, from.size, whole))
        throw std::runtime_error("a shader wrote past the end of a buffer");
    return {staged, staged + size};
}

}  // namespace rigcoat::conformance::vulkan
