#include "system/locations.hpp"

#include <array>

#include "build_config.hpp"

#ifdef _WIN32
#include <windows.h>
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
#else
    return std::filesystem::read_symlink("/proc/self/exe");
#endif
}

std::filesystem::path shader_folder() {
    return locate("spirv", RIGCOAT_BUILD_DIR "/reference_shaders");
}

std::filesystem::path vector_folder() {
    return locate("vectors", RIGCOAT_SOURCE_DIR "/conformance/vectors");
}

std::filesystem::path spec_folder() {
    return locate("spec", RIGCOAT_SOURCE_DIR "/docs/spec");
}

}  // namespace rigcoat::conformance
