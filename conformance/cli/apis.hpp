#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "system/locations.hpp"

namespace rigcoat::conformance {

/// How to start the shader port on one graphics API.
struct api_port {
    std::vector<std::string> command;
    std::string label;
};

inline api_port port_for_api(const conform_arguments& arguments) {
    const bool vulkan = arguments.api.empty() || arguments.api == "vulkan";
    auto program = this_program();
    program.replace_filename(vulkan ? "rigcoat-vulkan" : "rigcoat-shaders")
        .replace_extension(this_program().extension());
    const std::string name = vulkan                      ? "Vulkan"
                             : arguments.api == "webgpu" ? "WebGPU"
                             : arguments.api == "opengl" ? "OpenGL"
                                                         : "Direct3D 12";
    if (!std::filesystem::exists(program)) {
        throw std::runtime_error("this build has no " + name +
                                 " port; `rigcoat conform --port \"rigcoat serve\"` judges the C++ alone");
    }
    api_port port{{program.string(), arguments.device, arguments.shaders.value_or(""),
                   arguments.validate ? "validate" : ""},
                  "the " + name + " port"};
    if (!vulkan) port.command.push_back(arguments.api);
    return port;
}

}  // namespace rigcoat::conformance
