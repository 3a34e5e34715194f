#pragma once

#include <array>
#include <map>

#include "gpu/compute.hpp"

// The devices that compile the translated shaders from their text.
namespace rigcoat::conformance::compute {

/// OpenGL 4.3 through EGL, which is loaded only now.
std::unique_ptr<device> open_opengl(const device_options& options);
/// WebGPU with its default limits: Dawn, in a Node process.
std::unique_ptr<device> open_webgpu(const device_options& options);
/// Direct3D 12 and FXC, in a Windows process under Wine.
std::unique_ptr<device> open_d3d12(const device_options& options);

/// What those share: a folder of shaders, each compiled once, and eight slots for storage buffers.
class translated_device : public device {
public:
    static constexpr std::size_t slot_count = 8;
    /// The most that a `pass_dispatch` holds.
    static constexpr std::size_t constant_bytes = 64;

    struct program {
        std::uint32_t id = 0;
        extent workgroup{};
        std::string errors{};  ///< the compiler's words, if it refused the shader
    };

    /// The shader of a pass is NAME and this suffix, in `options.shaders` or else among the reference shaders
    /// for this API.
    translated_device(const device_options& options, const std::string& api, std::string suffix);

    extent workgroup_of(const std::string& pass) final { return program_of(pass).workgroup; }
    /// Throws if the shader is missing or does not compile. The first time, the compiler's whole log goes to
    /// standard error.
    const program& program_of(const std::string& pass);

    /// The buffer for each slot. A stand-in that is also in another slot gives way to a spare buffer, and so
    /// does every slot past the last binding.
    [[nodiscard]] std::array<buffer, slot_count> slots_of(const std::string& pass,
                                                          std::span<const binding> bindings) const;
    /// The constants of a pass, padded with zeros.
    static bytes padded(const std::string& pass, std::span<const std::byte> constants);

protected:
    /// To be called once the device can make buffers.
    void make_spares();

private:
    virtual program compile(const std::string& text) = 0;

    std::filesystem::path folder_;
    std::string suffix_;
    std::map<std::string, program> programs_;
    std::array<buffer, slot_count> spares_;
};

/// Whether `part` is in `name`, in any case.
bool name_holds(std::string name, std::string part);

}  // namespace rigcoat::conformance::compute
