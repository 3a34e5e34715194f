// Draws straight from the buffers that the frame's passes wrote.
#pragma once

#include "gpu/render/renderer.hpp"
#include "wetness.hpp"

namespace rigcoat::example {

namespace render = conformance::render;

class drawing {
public:
    drawing(vulkan::device& gpu, const render::view& camera, std::uint32_t width, std::uint32_t height);

    /// Goes after `record_frame`, in the same command buffer.
    void record(vulkan::commands& cmd, const world& now, const bodies& skinned, const weather& sky,
                const wetness& wet);
    /// The picture, once that has run.
    render::image read() { return renderer_.read(); }

private:
    render::view camera_;
    render::renderer renderer_;
    render::draw ground_, flakes_, drops_;
};

}  // namespace rigcoat::example
