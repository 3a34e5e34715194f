#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <rigcoat/core/pass.hpp>

#include "protocol/buffers.hpp"

// Storage buffers and compute passes on any graphics API. Each API's device fills in the private functions.
// Failures throw.
namespace rigcoat::conformance::compute {

/// Owns an API's objects: the last copy to go runs the clean-up.
using owner = std::shared_ptr<void>;
owner on_release(std::function<void()> clean_up);

/// Thrown when there is no runtime, no driver or no suitable device.
struct no_device : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct device_options {
    /// Part of the device's name, in any case. If empty, $RIGCOAT_DEVICE, else the most capable device.
    std::string name{};
    /// The folder of the shaders, in this API's language. If empty, the reference shaders.
    std::filesystem::path shaders{};
    /// Run under the API's validation, if it has any; a message makes `submit` throw. For Vulkan that
    /// includes synchronisation, and $RIGCOAT_VALIDATE=1 also turns it on.
    bool validate = false;
};

/// How much poison follows every buffer.
inline constexpr std::size_t guard_bytes = 256;

/// Memory on the device. Copies share it.
struct buffer {
    std::uint64_t id = 0;  ///< the API's name for it, or 0 for none
    std::size_t size = 0;  ///< what shaders see: the bytes asked for, rounded up to 16 and never 0
    owner memory;
};

using binding = pass_dispatch<buffer>::binding;

struct extent {
    std::uint32_t x = 1, y = 1, z = 1;
};

/// What a barrier orders: dispatches, transfers (`fill`, `copy` and `update`), or both.
enum class stage : std::uint8_t { dispatches = 1, transfers = 2, both = 3 };

class commands;

class device {
public:
    device() = default;
    virtual ~device() = default;
    device(const device&) = delete;
    device& operator=(const device&) = delete;

    [[nodiscard]] virtual std::string name() const = 0;
    /// The size that a compute shader declares. This loads it, and throws if it cannot be used.
    virtual extent workgroup_of(const std::string& pass) = 0;
    /// Whether later dispatches number each workgroup's invocations backwards, where the API allows. A right
    /// shader cannot tell, and one that lacks a barrier then loses the races that it used to win.
    virtual void reverse_invocations(bool /*reversed*/) {}

    /// A buffer filled with a poison pattern and followed by guard words. Like `upload` and `download`, it
    /// cannot be called from inside `submit`.
    buffer create_buffer(std::size_t size);
    /// A buffer that holds a vector or a value, padded with zeros.
    buffer upload(const buffer_value& contents);
    /// The first `size` bytes. Throws if a shader wrote past the buffer's end.
    bytes download(const buffer& from, std::size_t size);

    template <class T>
    std::vector<T> read(const buffer& from, std::size_t count) {
        return from_bytes<T>(download(from, count * detail::stored_size<T>));
    }

    /// Records some commands and runs them. They see what earlier submissions wrote.
    void submit(const std::function<void(commands&)>& record) { run(record); }

private:
    /// A buffer of `size` bytes, with `guard_bytes` more after it. Shaders are bound to both.
    virtual buffer make(std::size_t size) = 0;
    /// Replaces the start of a buffer. The default does it with `commands::update`.
    virtual void write(const buffer& to, const bytes& contents);
    /// The whole of a buffer and its guard, once every submission has run.
    virtual bytes read_whole(const buffer& from) = 0;
    virtual void run(const std::function<void(commands&)>& record) = 0;
};

/// Commands being recorded. Nothing here inserts a barrier by itself. Transfers take multiples of 4 bytes.
class commands {
public:
    static constexpr std::size_t the_rest = ~std::size_t{0};

    virtual ~commands() = default;
    commands(const commands&) = delete;
    commands& operator=(const commands&) = delete;

    /// Runs one of the reference passes, as the headers describe it.
    void dispatch(const pass_dispatch<buffer>& pass);
    /// The same for a pass that names its buffers in some other way, which `find` turns into a `buffer`.
    template <class Name, class Find>
    void dispatch(const pass_dispatch<Name>& pass, Find&& find) {
        std::vector<binding> bindings;
        for (const auto& each : pass.bindings())
            bindings.push_back({find(each.buffer), each.written, each.used});
        const extent size = device_.workgroup_of(pass.name());
        const auto [x, y, z] = pass.workgroups({size.x, size.y, size.z});
        dispatch_bindings(pass.name(), bindings, pass.constants(), {x, y, z});
    }
    /// Runs at least `invocations` of a compute shader, in workgroups of its own size. Every API promises
    /// 65535 workgroups an axis: past that a shader must loop along x, and y or z throws. Does nothing if a
    /// count is 0. A buffer that the shader writes may be bound only once.
    void dispatch(const std::string& pass, const std::vector<buffer>& bindings, const buffer_value& constants,
                  extent invocations);
    void dispatch_groups(const std::string& pass, const std::vector<buffer>& bindings,
                         const buffer_value& constants, extent workgroups);
    /// The general form, which tells stand-ins from the buffers that are used.
    void dispatch_bindings(const std::string& pass, std::span<const binding> bindings,
                           std::span<const std::byte> constants, extent workgroups);

    void fill(const buffer& to, std::uint32_t word, std::size_t offset = 0, std::size_t size = the_rest);
    /// WebGPU and Direct3D cannot copy within one buffer.
    void copy(const buffer& to, const buffer& from, std::size_t size, std::size_t to_offset = 0,
              std::size_t from_offset = 0);
    /// Writes some bytes, in order with the other commands.
    void update(const buffer& to, const buffer_value& contents, std::size_t offset = 0);

    /// Makes the writes of the `before` stages visible to the `after` stages, and orders them.
    void barrier(stage before = stage::dispatches, stage after = stage::dispatches) {
        add_barrier(before, after);
    }

protected:
    explicit commands(device& gpu) : device_(gpu) {}

private:
    // None of these is asked to do nothing, or to leave a buffer and its guard.
    virtual void add_dispatch(const std::string& pass, std::span<const binding> bindings,
                              std::span<const std::byte> constants, extent workgroups) = 0;
    /// The default does it with `add_update`.
    virtual void add_fill(const buffer& to, std::size_t offset, std::size_t size, std::uint32_t word);
    virtual void add_copy(const buffer& to, std::size_t to_offset, const buffer& from,
                          std::size_t from_offset, std::size_t size) = 0;
    virtual void add_update(const buffer& to, std::size_t offset, const bytes& contents) = 0;
    virtual void add_barrier(stage before, stage after) = 0;

    device& device_;
};

}  // namespace rigcoat::conformance::compute
