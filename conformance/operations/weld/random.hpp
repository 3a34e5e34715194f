#pragma once

#include "operations/choices.hpp"
#include "protocol/buffers.hpp"

// The random requests of the weld profile.
namespace rigcoat::conformance::weld_random {

buffers snap(choices& draw);
buffers rest(choices& draw);
buffers compare(choices& draw);
buffers boundary(choices& draw);
buffers pairs(choices& draw);
buffers discover(choices& draw);
buffers apply(choices& draw);

}  // namespace rigcoat::conformance::weld_random
