#include <stdexcept>

#include "ports/vulkan/render/painter.hpp"

namespace rigcoat::conformance::render {

painter open_painter(const std::string& /*device*/, std::uint32_t /*width*/, std::uint32_t /*height*/) {
    throw std::runtime_error("this program was built without Vulkan");
}

}  // namespace rigcoat::conformance::render
