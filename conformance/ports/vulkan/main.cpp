#include <iostream>

#include "ports/shaders/shaders.hpp"
#include "ports/vulkan/layers.hpp"
#include "protocol/protocol.hpp"

// The Vulkan port, which the judge starts as `rigcoat-vulkan DEVICE SHADER_FOLDER VALIDATE`. Any may be
// empty.
int main(int argc, char** argv) {
    using namespace rigcoat::conformance;
    try {
        const auto argument = [&](int i) { return std::string(i < argc ? argv[i] : ""); };
        vulkan::device gpu({.name = argument(1), .shaders = argument(2), .validate = !argument(3).empty()});
        handlers operations = shader_port(gpu);
        operations["shelter.raster_layers"] = [&](const buffers& in) { return raster_layers(gpu, in); };
        serve("shaders/" + gpu.name(), operations, true);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "rigcoat-vulkan: " << error.what() << '\n';
        return 2;
    }
}
