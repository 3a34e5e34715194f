#include "system/locations.hpp"

#include <array>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "build_config.hpp"

#ifdef _WIN32
#include <windows.h>
#elif !defined(__linux__)
#include <dlfcn.h>
#include <unistd.h>
#endif

namespace rigcoat::conformance {
namespace {

/// `installed` in the installation's data folder if this program is part of one, else `built`.
std::filesystem::path locate(const char* installed, const std::filesystem::path& built) {
    const auto data = (this_program().parent_path() / RIGCOAT_BIN_TO_DATA).lexically_normal();
    return std::filesystem::is_directory(data / "vectors") ? data / installed : built;
}

}  // namespace

std::filesystem::path this_program() {
#ifdef _WIN32
    std::array<wchar_t, 32768> name{};
    GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size()));
    return name.data();
#elif defined(__linux__)
    return std::filesystem::read_symlink("/proc/self/exe");
#else
    // The loader's name for the program. Some loaders give only the word that started it.
    Dl_info image{};
    if (dladdr(reinterpret_cast<void*>(&this_program), &image) == 0)
        throw std::runtime_error("cannot find this program's own file");
    const std::filesystem::path name = image.dli_fname;
    const char* search_path = std::getenv("PATH");
    std::istringstream folders(name.has_parent_path() || search_path == nullptr ? "" : search_path);
    for (std::string folder; std::getline(folders, folder, ':');) {
        const std::filesystem::path file = folder / name;
        if (access(file.c_str(), X_OK) == 0 && is_regular_file(file)) return canonical(file);
    }
    return canonical(name);
#endif
}

std::filesystem::path shader_folder() {
    return locate("spirv", RIGCOAT_BUILD_DIR "/reference_shaders");
}

std::filesystem::path translated_shader_folder(const std::string& api) {
    return locate("", RIGCOAT_BUILD_DIR "/reference_shaders") / (api + "-shaders");
}

std::filesystem::path device_folder() {
    return locate("devices", RIGCOAT_SOURCE_DIR "/conformance/gpu");
}

std::filesystem::path vector_folder() {
    return locate("vectors", RIGCOAT_SOURCE_DIR "/conformance/vectors");
}

std::filesystem::path spec_folder() {
    return locate("spec", RIGCOAT_SOURCE_DIR "/docs/spec");
}

}  // namespace rigcoat::conformance
