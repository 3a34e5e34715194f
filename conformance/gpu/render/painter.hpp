#pragma once

#include <functional>
#include <string>

#include "gpu/render/image.hpp"
#include "gpu/render/scene.hpp"

namespace rigcoat::conformance::render {

/// The renderer, for code that must also build without Vulkan.
struct painter {
    std::string device;
    std::function<image(const scene&)> paint;
};

/// Throws an error that says why, if nothing can be drawn. `device` is part of a name, or empty for the best.
painter open_painter(const std::string& device, std::uint32_t width, std::uint32_t height);

}  // namespace rigcoat::conformance::render
