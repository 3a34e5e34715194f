#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <optional>

#include "gpu/host/state.hpp"

namespace rigcoat::conformance::vulkan {
namespace {

// Spelled out, since older headers lack the first two, and the third is only in vulkan_beta.h.
constexpr VkInstanceCreateFlags enumerate_portability = 1;
constexpr const char* portability_enumeration = "VK_KHR_portability_enumeration";
constexpr const char* portability_subset = "VK_KHR_portability_subset";

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::string lower_case(std::string text) {
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return text;
}

/// Calls one of Vulkan's count-then-fill queries.
template <class T, class Query, class... Arguments>
std::vector<T> enumerate(Query query, Arguments... arguments) {
    std::uint32_t count = 0;
    query(arguments..., &count, nullptr);
    std::vector<T> all(count);
    query(arguments..., &count, all.data());
    return all;
}

bool offers(const std::vector<VkExtensionProperties>& extensions, std::string_view name) {
    return std::ranges::any_of(extensions, [&](const auto& one) { return one.extensionName == name; });
}

VKAPI_ATTR VkBool32 VKAPI_CALL log_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                           VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                           const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) {
    auto& log = *static_cast<validation_log*>(user);
    const std::scoped_lock hold(log.lock);
    log.messages.append(data->pMessage).append("\n");
    return VK_FALSE;
}

template <class Function>
Function instance_function(VkInstance instance, const char* name) {
    return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
}

owner open_instance(bool validate, const std::shared_ptr<validation_log>& log, VkInstance& instance) {
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    std::vector<const char*> extensions;
    if (validate) extensions = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    // Unless it is asked, the loader hides drivers that lie over another API, such as MoltenVK.
    const bool portability =
        offers(enumerate<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr),
               portability_enumeration);
    if (portability) extensions.push_back(portability_enumeration);
    const auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                           .enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronisation};
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pApplicationName = "rigcoat",
                                        .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pNext = validate ? &features : nullptr,
                                    .flags = portability ? enumerate_portability : 0,
                                    .pApplicationInfo = &application,
                                    .enabledLayerCount = validate ? 1U : 0U,
                                    .ppEnabledLayerNames = &layer,
                                    .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                    .ppEnabledExtensionNames = extensions.data()};
    const VkResult created = vkCreateInstance(&info, nullptr, &instance);
    if (created == VK_ERROR_LAYER_NOT_PRESENT)
        throw std::runtime_error("the Vulkan validation layer is not installed");
    if (created == VK_ERROR_INCOMPATIBLE_DRIVER) {
        throw no_device("no Vulkan driver is installed; Mesa's lavapipe works without a GPU");
    }
    check(created, "vkCreateInstance");

    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    if (validate) {
        const VkDebugUtilsMessengerCreateInfoEXT listen{
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
            .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                               VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
            .pfnUserCallback = log_message,
            .pUserData = log.get()};
        const auto create =
            instance_function<PFN_vkCreateDebugUtilsMessengerEXT>(instance, "vkCreateDebugUtilsMessengerEXT");
        check(create(instance, &listen, nullptr, &messenger), "vkCreateDebugUtilsMessengerEXT");
    }
    return on_release([instance, messenger, log] {
        if (messenger != VK_NULL_HANDLE) {
            instance_function<PFN_vkDestroyDebugUtilsMessengerEXT>(
                instance, "vkDestroyDebugUtilsMessengerEXT")(instance, messenger, nullptr);
        }
        vkDestroyInstance(instance, nullptr);
    });
}

/// Fills in a context's physical side, or says why the device will not do.
std::string examine(VkPhysicalDevice physical, context& gpu) {
    gpu.physical = physical;
    vkGetPhysicalDeviceProperties(physical, &gpu.properties);
    if (gpu.properties.apiVersion < VK_API_VERSION_1_1) return " (needs Vulkan 1.1)";
    if (gpu.properties.limits.maxPerStageDescriptorStorageBuffers < device::max_bindings) {
        return " (needs 16 storage buffers a stage)";
    }
    const auto families =
        enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical);
    constexpr VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (gpu.queue_family = 0; gpu.queue_family < families.size(); ++gpu.queue_family) {
        gpu.timestamp_bits = families[gpu.queue_family].timestampValidBits;
        if ((families[gpu.queue_family].queueFlags & both) == both) return "";
    }
    return " (needs a graphics and compute queue)";
}

int preference(const context& gpu) {
    switch (gpu.properties.deviceType) {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
            return 2;
        case VK_PHYSICAL_DEVICE_TYPE_CPU:
            return 0;
        default:
            return 1;
    }
}

context choose_device(VkInstance instance, const std::string& name) {
    std::optional<context> best;
    std::string seen;
    for (VkPhysicalDevice physical : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
        context gpu;
        const std::string lacks = examine(physical, gpu);
        std::string known_as = lower_case(gpu.properties.deviceName);
        if (known_as.starts_with("llvmpipe")) known_as += " lavapipe";
        seen += (seen.empty() ? "" : ", ") + (gpu.properties.deviceName + lacks);
        if (!lacks.empty() || known_as.find(lower_case(name)) == std::string::npos) continue;
        if (!best || preference(gpu) > preference(*best)) best = gpu;
    }
    if (best) return *best;
    if (seen.empty()) throw no_device("there is no Vulkan device; Mesa's lavapipe works without a GPU");
    throw no_device("no usable Vulkan device" + (name.empty() ? "" : " has \"" + name + "\" in its name") +
                    "; there are: " + seen);
}

}  // namespace

context open_context(const device_options& options) {
    const auto log = std::make_shared<validation_log>();
    VkInstance instance = VK_NULL_HANDLE;
    const owner instance_lifetime =
        open_instance(options.validate || environment("RIGCOAT_VALIDATE") == "1", log, instance);
    context gpu =
        choose_device(instance, options.name.empty() ? environment("RIGCOAT_DEVICE") : options.name);
    gpu.log = log;

    VkFormatProperties depth{};
    vkGetPhysicalDeviceFormatProperties(gpu.physical, VK_FORMAT_D32_SFLOAT, &depth);
    gpu.can_draw_depth = (depth.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0;

    // The layered draw is the only thing that needs more than core Vulkan 1.1.
    const char* const layer_extension = VK_EXT_SHADER_VIEWPORT_INDEX_LAYER_EXTENSION_NAME;
    const auto extensions =
        enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, gpu.physical, nullptr);
    VkPhysicalDeviceFeatures offered{};
    vkGetPhysicalDeviceFeatures(gpu.physical, &offered);
    gpu.can_draw_layers = gpu.can_draw_depth && offered.multiDrawIndirect != 0 &&
                          offered.drawIndirectFirstInstance != 0 && offers(extensions, layer_extension);
    std::vector<const char*> enabled;
    if (gpu.can_draw_layers) enabled.push_back(layer_extension);
    // A device that offers this must have it enabled. None of its optional features is used.
    if (offers(extensions, portability_subset)) enabled.push_back(portability_subset);
    const std::uint32_t layered = gpu.can_draw_layers ? 1 : 0;
    const VkPhysicalDeviceFeatures wanted{.fullDrawIndexUint32 = offered.fullDrawIndexUint32,
                                          .multiDrawIndirect = layered,
                                          .drawIndirectFirstInstance = layered};

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = gpu.queue_family,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = static_cast<std::uint32_t>(enabled.size()),
                                  .ppEnabledExtensionNames = enabled.data(),
                                  .pEnabledFeatures = &wanted};
    check(vkCreateDevice(gpu.physical, &info, nullptr, &gpu.handle), "vkCreateDevice");
    gpu.lifetime = on_release([handle = gpu.handle, instance_lifetime] { vkDestroyDevice(handle, nullptr); });
    vkGetDeviceQueue(gpu.handle, gpu.queue_family, 0, &gpu.queue);
    return gpu;
}

}  // namespace rigcoat::conformance::vulkan
