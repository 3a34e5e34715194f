#include "gpu/render/painter.hpp"

#include <memory>

#include "gpu/render/renderer.hpp"

namespace rigcoat::conformance::render {

painter open_painter(const std::string& device, std::uint32_t width, std::uint32_t height) {
    struct easel {
        easel(const std::string& name, std::uint32_t w, std::uint32_t h)
            : gpu({.name = name}), canvas(gpu, w, h) {}
        vulkan::device gpu;
        renderer canvas;
    };
    const auto held = std::make_shared<easel>(device, width, height);
    return {held->gpu.name(), [held](const scene& what) { return held->canvas.paint(what); }};
}

}  // namespace rigcoat::conformance::render
