// Lists and slots, damaged or arbitrary: refused as the oracle says, or welded as it says and stored
// unchanged.
#include "against_oracle.hpp"
#include "operations/weld/tubes.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rigcoat;
    fuzz::input in(data, size);
    conformance::generator random(in.any<std::uint16_t>());
    const std::uint32_t meshes = 2 + in.below(9);
    conformance::weld_frame frame =
        conformance::weld_shapes::random_frame(random, meshes, static_cast<int>(in.below(24)));
    if (in.below(2) == 1) {
        // Discovery's own lists have pins, followers and carried vertices.
        const weld_list found = conformance::seams_of(conformance::weld_shapes::tube_pile(random, 3))->list;
        frame =
            conformance::weld_shapes::frame_for(random, {}, {found.meshes().begin(), found.meshes().end()});
        frame.list = encode_weld_list(found);
    }
    const std::size_t slots = frame.slots.size();

    for (std::uint32_t edits = in.below(5); edits > 0; --edits) {
        const std::uint32_t kind = in.below(8), at = in.any<std::uint16_t>();
        if (kind < 3 && !frame.list.empty()) {
            frame.list[at % frame.list.size()] = kind == 0 ? in.any<std::uint32_t>() : in.below(12);
        } else if (kind == 3) {
            frame.list = in.many<std::uint32_t>(at % 32);
        } else if (kind == 4) {
            frame.list.resize(at % (frame.list.size() + 4));
        } else if (kind == 5) {
            // Either past the buffers or where it was, since meshes must not overlap.
            frame.slots[at % slots].first_vertex |= in.any<std::uint32_t>() & 0xFFFF0000U;
        } else if (kind == 6) {
            frame.slots[at % slots].vertex_count =
                in.any<std::uint32_t>() % (frame.slots[at % slots].vertex_count + 1);
        } else {
            (at % 2 == 0 ? frame.normals : frame.previous_positions).clear();
        }
    }
    fuzz::against_oracle("weld.apply", apply_request(frame));
    if (const auto list = decode_weld_list(frame.list)) fuzz::require(encode_weld_list(*list) == frame.list);
    return 0;
}
