#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rigcoat::conformance::render {

/// Three sRGB bytes a pixel, top row first.
struct image {
    std::uint32_t width = 0, height = 0;
    std::vector<std::uint8_t> pixels{};
};

/// The bytes of a PNG file.
std::string to_png(const image& picture);

/// Pictures of one size, side by side at half of it, with dark lines between them.
image make_strip(const std::vector<image>& panels);

}  // namespace rigcoat::conformance::render
