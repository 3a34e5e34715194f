#include <iostream>

#include "gpu/translated.hpp"
#include "ports/shaders/shaders.hpp"
#include "protocol/protocol.hpp"

// The shader port on the APIs other than Vulkan, which the judge starts as
// `rigcoat-shaders DEVICE SHADER_FOLDER VALIDATE API`. The first three may be empty.
int main(int argc, char** argv) {
    using namespace rigcoat::conformance;
    try {
        const std::map<std::string, decltype(&compute::open_opengl)> apis{{"opengl", compute::open_opengl},
                                                                          {"webgpu", compute::open_webgpu},
                                                                          {"d3d12", compute::open_d3d12}};
        if (argc != 5 || !apis.contains(argv[4]))
            throw std::runtime_error("this is a port, which `rigcoat conform --api NAME` starts");
        const auto gpu =
            apis.at(argv[4])({.name = argv[1], .shaders = argv[2], .validate = *argv[3] != '\0'});
        serve(argv[4] + ("/" + gpu->name()), shader_port(*gpu), true);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "rigcoat-shaders: " << error.what() << '\n';
        return 2;
    }
}
