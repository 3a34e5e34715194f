#pragma once

#include "../../docs/examples/vulkan_backend.hpp"
#include "gpu/host/device.hpp"
#include "system/locations.hpp"

// The example back end on the suite's device.
namespace rigcoat::conformance::vulkan {

inline example::vulkan_backend_options backend_options(const device& gpu) {
    return {gpu.physical(), gpu.handle(), example::spirv_in(shader_folder().string())};
}

/// Throws if the back end refuses the plan.
inline void record_plan(example::vulkan_backend& backend, const commands& list, const crowd_plan& plan) {
    if (const auto done = backend.record(list.handle(), plan); !done)
        throw std::runtime_error(done.message + " (VkResult " + std::to_string(done.result) + ")");
}

/// One of the back end's buffers, to draw or copy from until the next plan. It has no guard words.
inline buffer buffer_of(const example::vulkan_backend& backend, crowd_buffer number) {
    return {std::bit_cast<std::uint64_t>(backend.buffer(number)), backend.size(number), {}};
}

}  // namespace rigcoat::conformance::vulkan
