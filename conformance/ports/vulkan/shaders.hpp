#pragma once

#include "gpu/host/device.hpp"
#include "protocol/port.hpp"

// The shaders as a port. The handlers keep a reference to the device.
namespace rigcoat::conformance {

handlers weights_shaders(vulkan::device& gpu);
handlers skin_shaders(vulkan::device& gpu);
handlers cor_shaders(vulkan::device& gpu);
handlers weld_shaders(vulkan::device& gpu);
handlers shelter_shaders(vulkan::device& gpu);
handlers snow_shaders(vulkan::device& gpu);
handlers wetness_shaders(vulkan::device& gpu);

/// Every operation that a shader does.
inline handlers shader_port(vulkan::device& gpu) {
    handlers all;
    all.merge(weights_shaders(gpu));
    all.merge(skin_shaders(gpu));
    all.merge(cor_shaders(gpu));
    all.merge(weld_shaders(gpu));
    all.merge(shelter_shaders(gpu));
    all.merge(snow_shaders(gpu));
    all.merge(wetness_shaders(gpu));
    return all;
}

}  // namespace rigcoat::conformance
