#include "gpu/opengl/context.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>

#include "gpu/translated.hpp"

namespace rigcoat::conformance::opengl {
namespace {

using compute::no_device;

constexpr const char* remedy =
    "`./run conform --api opengl` installs Mesa's, which works without a GPU (libegl1, libegl-mesa0 and "
    "libgl1-mesa-dri on Debian)";

// The values are the EGL registry's.
constexpr int egl_none = 0x3038, egl_extensions = 0x3055, egl_major_version = 0x3098,
              egl_minor_version = 0x30FB, egl_debug = 0x31B0;
constexpr unsigned egl_opengl_api = 0x30A2, egl_platform_device = 0x313F;

struct egl_functions {
    unsigned (*query_devices)(int, void**, int*) = entry_point("eglQueryDevicesEXT");
    const char* (*query_device_string)(void*, int) = entry_point("eglQueryDeviceStringEXT");
    void* (*get_platform_display)(unsigned, void*, const int*) = entry_point("eglGetPlatformDisplayEXT");
    unsigned (*initialize)(void*, int*, int*) = entry_point("eglInitialize");
    unsigned (*terminate)(void*) = entry_point("eglTerminate");
    unsigned (*bind_api)(unsigned) = entry_point("eglBindAPI");
    void* (*create_context)(void*, void*, void*, const int*) = entry_point("eglCreateContext");
    unsigned (*make_current)(void*, void*, void*, void*) = entry_point("eglMakeCurrent");
};

}  // namespace

entry_point::entry_point(const char* name) {
    static void* const library = dlopen("libEGL.so.1", RTLD_NOW);
    void* const loader = library != nullptr ? dlsym(library, "eglGetProcAddress") : nullptr;
    if (loader == nullptr) throw no_device(std::string("EGL is not installed; ") + remedy);
    address_ = reinterpret_cast<void* (*)(const char*)>(loader)(name);
    if (address_ == nullptr) throw no_device(std::string("no EGL driver has ") + name + "; " + remedy);
}

std::string open_context(const std::string& name, bool debug) {
    const egl_functions egl;
    std::vector<void*> devices(32);
    int count = 0;
    egl.query_devices(static_cast<int>(devices.size()), devices.data(), &count);
    devices.resize(static_cast<std::size_t>(count));
    std::ranges::stable_partition(devices, [&](void* each) {
        const char* extensions = egl.query_device_string(each, egl_extensions);
        return extensions == nullptr || !compute::name_holds(extensions, "EGL_MESA_device_software");
    });

    // A context is of the core profile unless it asks otherwise, and needs no configuration or surface.
    const std::array attributes{egl_major_version, 4,       egl_minor_version, 3, egl_debug,
                                debug ? 1 : 0,     egl_none};
    std::string seen;
    for (void* each : devices) {
        void* display = egl.get_platform_display(egl_platform_device, each, nullptr);
        if (display == nullptr || egl.initialize(display, nullptr, nullptr) == 0) continue;
        egl.bind_api(egl_opengl_api);
        void* context = egl.create_context(display, nullptr, nullptr, attributes.data());
        if (context != nullptr && egl.make_current(display, nullptr, nullptr, context) != 0) {
            const functions gl;
            const std::string found = gl.get_string(renderer);
            if (compute::name_holds(found, name)) return found + "/" + gl.get_string(version);
            seen += (seen.empty() ? "" : ", ") + found;
            egl.make_current(display, nullptr, nullptr, nullptr);
        }
        egl.terminate(display);
    }
    if (seen.empty()) throw no_device(std::string("no EGL driver offers OpenGL 4.3; ") + remedy);
    throw no_device("no usable OpenGL device has \"" + name + "\" in its name; there are: " + seen);
}

}  // namespace rigcoat::conformance::opengl
