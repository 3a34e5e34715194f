#pragma once

#include <cstdint>

// What the port sends to a device in another process, as little-endian words on its standard input. A record
// is its kind, how many words follow and how many bytes follow those, and then the words and the bytes.
//
// The device answers when it has started, and each `compile` and `read`. An answer is 0 and a result, or 1
// and a message, each with its length in bytes first. The first result is the device's name. Whatever else
// fails is the answer to the next `read`.
namespace rigcoat::conformance::compute {

enum class record_kind : std::uint32_t {
    make,      ///< buffer, size
    release,   ///< buffer
    update,    ///< buffer, offset; the bytes
    fill,      ///< buffer, offset, size, word
    copy,      ///< to, its offset, from, its offset, size
    compile,   ///< shader; its text. The result is the three sizes of its workgroup.
    dispatch,  ///< shader, three workgroup counts, eight buffers; 64 bytes of constants
    barrier,   ///< nothing
    read,      ///< buffer, size. The result is its first bytes, once everything before has run.
};

}  // namespace rigcoat::conformance::compute
