#pragma once

#include <filesystem>
#include <string>

// Where the suite's own files are, both in a build folder and once installed. An installation may be moved.
namespace rigcoat::conformance {

std::filesystem::path this_program();
/// The compiled reference shaders.
std::filesystem::path shader_folder();
/// The same as text, for the API "opengl", "webgpu" or "d3d12".
std::filesystem::path translated_shader_folder(const std::string& api);
/// The devices that run in processes of their own, a folder for each API.
std::filesystem::path device_folder();
/// The goldens.
std::filesystem::path vector_folder();
/// The specification's pages.
std::filesystem::path spec_folder();

}  // namespace rigcoat::conformance
