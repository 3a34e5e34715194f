#pragma once

#include "operations/choices.hpp"
#include "operations/weights/runs_oracle.hpp"

// The random requests of the weights profile, and the parts that other profiles' requests are made of.
namespace rigcoat::conformance::weights_random {

/// The most vertices of a request. It is more than two run batches.
inline constexpr std::size_t most_vertices = 1300;

/// Any bits, often those of a zero, a subnormal, an infinity or a NaN.
float any_float(choices& draw);
/// A float, or one of the two on either side of it.
float nudged(choices& draw, float value);

/// Any weights, on joints below `joints`. A slot without weight may name any joint.
packed_weights any_record(choices& draw, std::uint32_t joints);
/// A map of this many joints, some of which may be equal.
std::vector<std::uint16_t> any_skeleton(choices& draw, std::size_t size);

/// Well-formed words of up to `most` vertices on joints below `joints`. Calls `each_vertex` once for each.
weights_oracle::words any_runs(choices& draw, std::uint32_t joints, std::size_t most,
                               const std::function<void()>& each_vertex);
/// Changes, adds or drops a word.
void damage_runs(choices& draw, weights_oracle::words& stored);

buffers records(choices& draw);
template <class Weight>
buffers encode(choices& draw);
buffers second_life_stream(choices& draw);
buffers second_life_floats(choices& draw);
buffers second_life_slots(choices& draw);
buffers second_life_records(choices& draw);
buffers distance(choices& draw);
buffers blend(choices& draw);
buffers validate(choices& draw);
buffers encode_runs(choices& draw);
buffers decode_runs(choices& draw);
buffers records_to_runs(choices& draw);
buffers runs_to_records(choices& draw);
buffers validate_runs(choices& draw);

}  // namespace rigcoat::conformance::weights_random
