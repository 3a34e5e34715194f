#include "gpu/render/image.hpp"

#include <array>

namespace rigcoat::conformance::render {

image make_strip(const std::vector<image>& panels) {
    constexpr std::uint32_t gutter = 4;
    constexpr std::array<std::uint8_t, 3> gutter_colour{0x1B, 0x1F, 0x27};
    image strip;
    for (const image& panel : panels) {
        strip.width += panel.width / 2 + (strip.width == 0 ? 0 : gutter);
        strip.height = panel.height / 2;
    }
    for (std::size_t y = 0; y < strip.height; ++y) {
        for (const image& panel : panels) {
            for (std::size_t n = 0; n < 3 * std::size_t{gutter} && &panel != panels.data(); ++n)
                strip.pixels.push_back(gutter_colour[n % 3]);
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
