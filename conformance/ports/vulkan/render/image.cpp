#include "ports/vulkan/render/image.hpp"

#include <stdexcept>

#include <stb_image_write.h>

namespace rigcoat::conformance::render {

std::string to_png(const image& picture) {
    std::string file;
    const auto append = [](void* to, void* data, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
    };
    const auto width = static_cast<int>(picture.width), height = static_cast<int>(picture.height);
    if (stbi_write_png_to_func(append, &file, width, height, 3, picture.pixels.data(), 3 * width) == 0)
        throw std::runtime_error("there is not enough memory to encode a picture");
    return file;
}

image make_strip(const std::vector<image>& panels) {
    image strip;
    for (const image& panel : panels) {
        strip.width += panel.width / 2;
        strip.height = panel.height / 2;
    }
    for (std::size_t y = 0; y < strip.height; ++y) {
        for (const image& panel : panels) {
            const std::size_t row = std::size_t{3} * panel.width;
            for (std::size_t x = 0; x < panel.width / 2; ++x) {
                for (std::size_t channel = 0; channel < 3; ++channel) {
                    const std::uint8_t* at = &panel.pixels[2 * y * row + 6 * x + channel];
                    strip.pixels.push_back(
                        static_cast<std::uint8_t>((at[0] + at[3] + at[row] + at[row + 3] + 2) / 4));
                }
            }
        }
    }
    return strip;
}

}  // namespace rigcoat::conformance::render
