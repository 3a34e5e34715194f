#include <algorithm>

#include "gpu/host/state.hpp"
#include "system/files.hpp"

namespace rigcoat::conformance::vulkan {
namespace {

bool fits(extent workgroup, const VkPhysicalDeviceLimits& limits) {
    const auto& most = limits.maxComputeWorkGroupSize;
    return workgroup.x <= most[0] && workgroup.y <= most[1] && workgroup.z <= most[2] &&
           std::uint64_t{workgroup.x} * workgroup.y * workgroup.z <= limits.maxComputeWorkGroupInvocations;
}

}  // namespace

shader describe_module(std::span<const std::uint32_t> words) {
    // From the SPIR-V specification.
    constexpr std::uint32_t magic = 0x07230203, version_1_3 = 0x00010300, header_words = 5,
                            op_entry_point = 15, op_execution_mode = 16, model_compute = 5,
                            mode_local_size = 17;
    if (words.size() < header_words || words[0] != magic) throw std::runtime_error("it is not SPIR-V");
    if (words[1] > version_1_3)
        throw std::runtime_error("it is newer than SPIR-V 1.3; compile it for Vulkan 1.1");
    shader found;
    std::size_t entry_points = 0;
    bool needs_size = false;
    for (auto rest = words.subspan(header_words); !rest.empty();) {
        const std::size_t length = rest[0] >> 16;
        if (length == 0 || length > rest.size()) throw std::runtime_error("it ends inside an instruction");
        const std::uint32_t opcode = rest[0] & 0xFFFFU;
        if (opcode == op_entry_point && length > 3) {
            const auto* text = reinterpret_cast<const char*>(&rest[3]);
            found.entry_point.assign(text, std::find(text, text + 4 * (length - 3), '\0'));
            needs_size = rest[1] == model_compute;
            ++entry_points;
        } else if (opcode == op_execution_mode && length == 6 && rest[2] == mode_local_size) {
            found.workgroup = {rest[3], rest[4], rest[5]};
            needs_size = rest[3] == 0 || rest[4] == 0 || rest[5] == 0;
        }
        rest = rest.subspan(length);
    }
    if (entry_points != 1) throw std::runtime_error("it must have exactly one entry point");
    if (needs_size) throw std::runtime_error("it gives no LocalSize");
    return found;
}

const shader& device::load_shader(const std::string& name) {
    if (const auto known = state_->shaders.find(name); known != state_->shaders.end()) return known->second;
    const auto file = state_->shader_folder / (name + ".spv");
    const std::string contents = read_file(file, std::size_t{64} << 20);
    std::vector<std::uint32_t> words(contents.size() / 4);
    std::copy_n(contents.data(), 4 * words.size(), reinterpret_cast<char*>(words.data()));
    try {
        shader loaded = describe_module(words);
        if (!fits(loaded.workgroup, limits()))
            throw std::runtime_error("its workgroup is too large for this device");
        const auto create = [this](const std::vector<std::uint32_t>& code, VkShaderModule& module) {
            const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                .codeSize = 4 * code.size(),
                                                .pCode = code.data()};
            if (!code.empty())
                check(vkCreateShaderModule(handle(), &info, nullptr, &module), "vkCreateShaderModule");
        };
        create(words, loaded.module);
        create(with_invocations_reversed(words, loaded.workgroup), loaded.reversed);
        return state_->shaders[name] = loaded;
    } catch (const std::runtime_error& error) {
        throw std::runtime_error("cannot use " + file.string() + ": " + error.what());
    }
}

}  // namespace rigcoat::conformance::vulkan
