#include <rigcoat/weights.hpp>

#include "gpu/host/device.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {

TEST_CASE("the encoding pass drops and counts a joint outside the palette", "[WEIGHTS-10]") {
    using words = std::vector<std::uint32_t>;
    vulkan::device gpu;
    const std::uint32_t skeleton_size = GENERATE(0U, 3U), outside = skeleton_size == 0 ? 257 : 3;
    const weights_encode_buffers<vulkan::buffer> memory{
        gpu.upload(words{2, outside, 2, outside}), gpu.upload(words{1, 9, 1, 0}), gpu.upload(words{7, 8, 9}),
        gpu.create_buffer(packed_weights_bytes(2)), gpu.upload(words(5))};
    gpu.submit(
        [&](vulkan::commands& cmd) { cmd.dispatch(*weights_encode_pass(memory, {2, 2, 0, skeleton_size})); });
    CHECK((gpu.read<packed_weights>(memory.weights, 2) == std::vector(2, packed_weights{{2, 2, 2, 2}})));
    CHECK(gpu.read<std::uint32_t>(memory.repairs, 5) == words{1, 1, 0, 0, 0});
    CHECK(weights_encode_pass(memory, {.per_vertex = 17}).error().code == errc::invalid_option);
}

}  // namespace rigcoat::conformance
