#include <utility>

#include "gpu/opengl/context.hpp"
#include "gpu/translated.hpp"

// The passes on OpenGL 4.3. Buffer n of a pass is storage binding n, and its constants are uniform block 0.
namespace rigcoat::conformance {
namespace opengl {
namespace {

using compute::buffer;
using word = functions::word;

functions::size signed_size(std::size_t size) {
    return static_cast<functions::size>(size);
}

class gl_device final : public compute::translated_device {
public:
    explicit gl_device(const compute::device_options& options)
        : translated_device(options, "opengl", ".comp"), name_(open_context(options.name, options.validate)) {
        if (options.validate) {
            gl_.enable(debug_output_synchronous);
            gl_.debug_message_callback(log_message, &messages_);
        }
        gl_.get_integer64(max_shader_storage_block_size, &largest_buffer_);
        word constants = 0;
        gl_.gen_buffers(1, &constants);
        gl_.bind_buffer_base(uniform_buffer, 0, constants);
        make_spares();
    }
    ~gl_device() override { gl_.debug_message_callback(nullptr, nullptr); }

    [[nodiscard]] std::string name() const override { return name_; }

private:
    class gl_commands;

    static void log_message(word source, word type, word /*id*/, word /*severity*/, int /*length*/,
                            const char* text, void* log) {
        if (source != debug_source_shader_compiler && type != debug_type_performance &&
            type != debug_type_other)
            static_cast<std::string*>(log)->append(text).append("\n");
    }

    void throw_any_error() {
        const word code = gl_.get_error();
        if (!messages_.empty())
            throw std::runtime_error("OpenGL validation: " + std::exchange(messages_, ""));
        if (code == out_of_memory) throw std::runtime_error("OpenGL is out of memory");
        if (code != 0)
            throw std::runtime_error("OpenGL error " + std::to_string(code) + "; --validate says more");
    }

    program compile(const std::string& text) override {
        const char* source = text.c_str();
        program made{gl_.create_shader_program(compute_shader, 1, &source)};
        int linked = 0, length = 0;
        gl_.get_program(made.id, link_status, &linked);
        if (linked == 0) {
            gl_.get_program(made.id, info_log_length, &length);
            made.errors.resize(static_cast<std::size_t>(length));
            gl_.get_program_info_log(made.id, length, &length, made.errors.data());
            made.errors.resize(static_cast<std::size_t>(length));
            if (made.errors.empty()) made.errors = "the driver gives no reason";
            return made;
        }
        std::array<int, 3> size{};
        gl_.get_program(made.id, compute_work_group_size, size.data());
        throw_any_error();
        made.workgroup = {static_cast<word>(size[0]), static_cast<word>(size[1]), static_cast<word>(size[2])};
        return made;
    }

    buffer make(std::size_t size) override {
        if (signed_size(size + compute::guard_bytes) > largest_buffer_)
            throw std::runtime_error(
                "a buffer is larger than this device's GL_MAX_SHADER_STORAGE_BLOCK_SIZE");
        word id = 0;
        gl_.gen_buffers(1, &id);
        gl_.bind_buffer(copy_write_buffer, id);
        gl_.buffer_data(copy_write_buffer, signed_size(size + compute::guard_bytes), nullptr, dynamic_copy);
        return {id, size, compute::on_release([id, remove = gl_.delete_buffers] { remove(1, &id); })};
    }

    bytes read_whole(const buffer& from) override {
        bytes all(from.size + compute::guard_bytes);
        gl_.memory_barrier(buffer_update_barrier_bit);
        gl_.bind_buffer(copy_read_buffer, static_cast<word>(from.id));
        gl_.get_buffer_sub_data(copy_read_buffer, 0, signed_size(all.size()), all.data());
        throw_any_error();
        return all;
    }

    void run(const std::function<void(compute::commands&)>& record) override;

    std::string name_, messages_;
    functions gl_;
    std::int64_t largest_buffer_ = 0;
};

class gl_device::gl_commands final : public compute::commands {
public:
    explicit gl_commands(gl_device& gpu) : commands(gpu), gpu_(gpu), gl_(gpu.gl_) {}

private:
    void add_dispatch(const std::string& pass, std::span<const compute::binding> bindings,
                      std::span<const std::byte> constants, compute::extent workgroups) override {
        gl_.use_program(gpu_.program_of(pass).id);
        word slot = 0;
        for (const buffer& each : gpu_.slots_of(pass, bindings))
            gl_.bind_buffer_base(shader_storage_buffer, slot++, static_cast<word>(each.id));
        const bytes block = padded(pass, constants);
        gl_.buffer_data(uniform_buffer, signed_size(block.size()), block.data(), stream_draw);
        gl_.dispatch_compute(workgroups.x, workgroups.y, workgroups.z);
    }

    void add_copy(const buffer& to, std::size_t to_offset, const buffer& from, std::size_t from_offset,
                  std::size_t size) override {
        gl_.bind_buffer(copy_read_buffer, static_cast<word>(from.id));
        gl_.bind_buffer(copy_write_buffer, static_cast<word>(to.id));
        gl_.copy_buffer_sub_data(copy_read_buffer, copy_write_buffer, signed_size(from_offset),
                                 signed_size(to_offset), signed_size(size));
    }

    /// Through a staging buffer. With NVIDIA's driver 580, glBufferSubData can overtake the passes and clears
    /// before it, whatever barrier lies between them. A fill is left to this too.
    void add_update(const buffer& to, std::size_t offset, const bytes& contents) override {
        word staging = 0;
        gl_.gen_buffers(1, &staging);
        gl_.bind_buffer(copy_read_buffer, staging);
        gl_.buffer_data(copy_read_buffer, signed_size(contents.size()), contents.data(), stream_draw);
        add_copy(to, offset, {staging, contents.size(), {}}, 0, contents.size());
        gl_.delete_buffers(1, &staging);
    }

    /// OpenGL's barrier names only who comes next, and barriers do not chain through a transfer as Vulkan's
    /// do: after a pass and a copy of its output, the next pass still needs the storage bit. So each has both
    /// bits.
    void add_barrier(compute::stage /*before*/, compute::stage /*after*/) override {
        gl_.memory_barrier(shader_storage_barrier_bit | buffer_update_barrier_bit);
    }

    gl_device& gpu_;
    const functions& gl_;
};

void gl_device::run(const std::function<void(compute::commands&)>& record) {
    gl_commands list(*this);
    list.barrier(compute::stage::both, compute::stage::both);
    record(list);
    throw_any_error();
}

}  // namespace
}  // namespace opengl

std::unique_ptr<compute::device> compute::open_opengl(const device_options& options) {
    return std::make_unique<opengl::gl_device>(options);
}

}  // namespace rigcoat::conformance
