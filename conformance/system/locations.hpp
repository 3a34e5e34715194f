#pragma once

#include <filesystem>

// Where the suite's own files are, both in a build folder and once installed. An installation may be moved.
namespace rigcoat::conformance {

std::filesystem::path this_program();
/// The compiled reference shaders.
std::filesystem::path shader_folder();
/// The goldens.
std::filesystem::path vector_folder();
/// The specification's pages.
std::filesystem::path spec_folder();

}  // namespace rigcoat::conformance
