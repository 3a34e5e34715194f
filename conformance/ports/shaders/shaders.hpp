#pragma once

#include "gpu/compute.hpp"
#include "protocol/port.hpp"

// The shaders as a port, on any API. The handlers keep a reference to the device.
namespace rigcoat::conformance {

handlers weights_shaders(compute::device& gpu);
handlers skin_shaders(compute::device& gpu);
handlers cor_shaders(compute::device& gpu);
handlers weld_shaders(compute::device& gpu);
handlers shelter_shaders(compute::device& gpu);
handlers snow_shaders(compute::device& gpu);
handlers wetness_shaders(compute::device& gpu);
handlers crowd_shaders(compute::device& gpu);

/// Every operation that a shader does.
inline handlers shader_port(compute::device& gpu) {
    handlers all;
    all.merge(weights_shaders(gpu));
    all.merge(skin_shaders(gpu));
    all.merge(cor_shaders(gpu));
    all.merge(weld_shaders(gpu));
    all.merge(shelter_shaders(gpu));
    all.merge(snow_shaders(gpu));
    all.merge(wetness_shaders(gpu));
    all.merge(crowd_shaders(gpu));
    return all;
}

}  // namespace rigcoat::conformance
