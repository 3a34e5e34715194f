#include <rigcoat/weights.hpp>

#include "against_oracle.hpp"

// Every encoder and every reader of the weight record, against the oracles and through round trips.
namespace rigcoat::fuzz {
namespace {

using conformance::buffers;

/// Whatever an encoder writes is valid, and encodes to itself once decoded.
void check_encoder(const std::string& name, const buffers& inputs) {
    const conformance::reply answer = against_oracle(name, inputs);
    if (answer.outcome != conformance::reply::kind::ok) return;
    const auto records = answer.outputs.get<packed_weights>("weights");
    const auto skeleton = inputs.get<std::uint16_t>("skeleton");
    require(validate_weights(records, {skeleton}).ok());
    std::vector<glm::vec4> floats(records.size());
    std::transform(records.begin(), records.end(), floats.begin(), decode_weights);
    std::vector<packed_weights> again(records.size());
    require(
        encode_weights(again, {records.data(), records.size(), sizeof(packed_weights)}, floats, {skeleton})
            .ok());
    require(again == records);
}

void run(input bytes) {
    const std::uint32_t path = bytes.below(12), each = 1 + bytes.below(17), count = bytes.below(9);
    buffers in{{"palette_size", bytes.below(300)}, {"skeleton", bytes.many<std::uint16_t>(bytes.below(12))}};
    if (path < 3) {
        const auto joints = bytes.many<std::uint8_t>(std::size_t{count} * each);
        in.set("joints", std::vector<std::uint16_t>(joints.begin(), joints.end()));
        in.set("values", bytes.many<std::uint8_t>(joints.size() << path));
        in.set("per_vertex", each);
        constexpr const char* names[] = {"weights.encode_unorm8", "weights.encode_unorm16", "weights.encode"};
        return check_encoder(names[path], in);
    }
    if (path == 3) {
        in.set("stream", conformance::bytes(bytes.rest().begin(), bytes.rest().end()));
        in.set("vertex_count", count);
        return check_encoder("weights.encode_second_life_stream", in);
    }
    if (path < 6) {
        in.set("values", bytes.many<float>(std::size_t{4} * count));
        return check_encoder(
            path == 4 ? "weights.encode_second_life_floats" : "weights.encode_second_life_slots", in);
    }
    const auto records = bytes.many<packed_weights>(count);
    in.set("weights", records);
    if (path == 6) {
        in.set("shares", bytes.many<float>(count));
        in.set("per_blend", std::max(count, 1U));
        return check_encoder("weights.blend", in);
    }
    if (path == 7) {
        against_oracle("weights.distance", {{"a", records},
                                            {"b", bytes.many<packed_weights>(count)},
                                            {"skeleton_a", in.raw("skeleton")},
                                            {"skeleton_b", bytes.many<std::uint16_t>(bytes.below(12))}});
        return;
    }
    constexpr const char* readers[] = {"weights.decode", "weights.validate", "weights.layouts",
                                       "weights.write_second_life_floats"};
    against_oracle(readers[path - 8], in);
}

}  // namespace
}  // namespace rigcoat::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    rigcoat::fuzz::run({data, size});
    return 0;
}
