// Draws straight from the buffers that a plan wrote.
#pragma once

#include "crowd/story.hpp"
#include "gpu/crowd_backend.hpp"
#include "gpu/render/renderer.hpp"

namespace rigcoat::conformance {

class crowd_drawing {
public:
    crowd_drawing(vulkan::device& gpu, const crowd_story& story);

    /// Goes after the frame's plan, in the same command buffer.
    void record(vulkan::commands& list, int frame, const crowd_plan& plan,
                const example::vulkan_backend& backend);
    /// The picture, once that has run.
    render::image read() { return renderer_.read(); }

private:
    const crowd_story& story_;
    render::renderer renderer_;
    render::draw ground_, flakes_, drops_;
};

}  // namespace rigcoat::conformance
