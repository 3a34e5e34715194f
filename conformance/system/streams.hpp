#pragma once

// The standard streams of a program that may have been started without them, or on a full disk.
namespace rigcoat::conformance {

/// Call this first. It keeps a closed stream's descriptor from going to the next file that is opened. A
/// closed input is then empty, and a closed output stays unwritable.
void reserve_standard_streams();

/// Call this last. It throws if anything that was printed on standard output has been lost.
void finish_standard_output();

}  // namespace rigcoat::conformance
