#include <stdexcept>

#include "gpu/render/painter.hpp"

// What a build without Vulkan has in the renderer's place.
namespace rigcoat::conformance::render {

constexpr const char* built_without_vulkan = "this program was built without Vulkan";

painter open_painter(const std::string& /*device*/, std::uint32_t /*width*/, std::uint32_t /*height*/) {
    throw std::runtime_error(built_without_vulkan);
}

std::string to_png(const image& /*picture*/) {
    throw std::runtime_error(built_without_vulkan);
}

}  // namespace rigcoat::conformance::render
