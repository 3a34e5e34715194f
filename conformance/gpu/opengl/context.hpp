#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// As much of OpenGL as the compute passes need. It is declared here and loaded when asked for, so that the
// suite builds without OpenGL's headers and libraries.
namespace rigcoat::conformance::opengl {

// The values are the OpenGL registry's.
inline constexpr std::uint32_t renderer = 0x1F01, version = 0x1F02, out_of_memory = 0x0505,
                               stream_draw = 0x88E0, dynamic_copy = 0x88EA, uniform_buffer = 0x8A11,
                               link_status = 0x8B82, info_log_length = 0x8B84, copy_read_buffer = 0x8F36,
                               copy_write_buffer = 0x8F37, shader_storage_buffer = 0x90D2,
                               max_shader_storage_block_size = 0x90DE, compute_shader = 0x91B9,
                               compute_work_group_size = 0x8267, debug_output_synchronous = 0x8242,
                               debug_type_performance = 0x8250, debug_type_other = 0x8251,
                               debug_source_shader_compiler = 0x8248, buffer_update_barrier_bit = 0x200,
                               shader_storage_barrier_bit = 0x2000;

/// An EGL or OpenGL function by name, as a pointer of whatever type it is given to. Throws if there is none.
class entry_point {
public:
    explicit entry_point(const char* name);
    template <class Function>
    operator Function*() const {
        return reinterpret_cast<Function*>(address_);
    }

private:
    void* address_;
};

struct functions {
    using word = std::uint32_t;
    using size = std::ptrdiff_t;
    using listener = void(word source, word type, word id, word severity, int length, const char* text,
                          void* user);

    word (*get_error)() = entry_point("glGetError");
    const char* (*get_string)(word) = entry_point("glGetString");
    void (*get_integer64)(word, std::int64_t*) = entry_point("glGetInteger64v");
    void (*enable)(word) = entry_point("glEnable");
    void (*debug_message_callback)(listener*, void*) = entry_point("glDebugMessageCallback");

    void (*gen_buffers)(int, word*) = entry_point("glGenBuffers");
    void (*delete_buffers)(int, const word*) = entry_point("glDeleteBuffers");
    void (*bind_buffer)(word, word) = entry_point("glBindBuffer");
    void (*bind_buffer_base)(word, word, word) = entry_point("glBindBufferBase");
    void (*buffer_data)(word, size, const void*, word) = entry_point("glBufferData");
    void (*get_buffer_sub_data)(word, size, size, void*) = entry_point("glGetBufferSubData");
    void (*copy_buffer_sub_data)(word, word, size, size, size) = entry_point("glCopyBufferSubData");

    word (*create_shader_program)(word, int, const char* const*) = entry_point("glCreateShaderProgramv");
    void (*get_program)(word, word, int*) = entry_point("glGetProgramiv");
    void (*get_program_info_log)(word, int, int*, char*) = entry_point("glGetProgramInfoLog");
    void (*use_program)(word) = entry_point("glUseProgram");
    void (*dispatch_compute)(word, word, word) = entry_point("glDispatchCompute");
    void (*memory_barrier)(word) = entry_point("glMemoryBarrier");
};

/// Makes an OpenGL 4.3 core context current on this thread, with no window, for the rest of the process.
/// `name` is part of the renderer's name. If it is empty, hardware is preferred. Returns the renderer's name
/// and version.
std::string open_context(const std::string& name, bool debug);

}  // namespace rigcoat::conformance::opengl
