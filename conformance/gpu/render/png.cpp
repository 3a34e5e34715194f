#include <stdexcept>

#include <stb_image_write.h>

#include "gpu/render/image.hpp"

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

}  // namespace rigcoat::conformance::render
