#pragma once

#include "operations/choices.hpp"
#include "protocol/buffers.hpp"

// The random requests of the cor profile.
namespace rigcoat::conformance::cor_random {

buffers offsets(choices& draw);
buffers vectors(choices& draw);
buffers bake(choices& draw, bool from_runs);
buffers palette(choices& draw);
buffers skinning(choices& draw, bool sheared, bool from_runs);

}  // namespace rigcoat::conformance::cor_random
