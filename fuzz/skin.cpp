#include <rigcoat/skin.hpp>

#include "against_oracle.hpp"

// The batch path against the float64 oracle, on any weight bits, and against itself one vertex at a time.
namespace rigcoat::fuzz {
namespace {

/// Floats from −128 to 128, with exact zeros and cancellation likely.
std::vector<float> moderate_floats(input& bytes, std::size_t count) {
    std::vector<float> values(count);
    for (float& value : values) value = static_cast<float>(bytes.any<std::int16_t>()) / 256;
    return values;
}

void run(input bytes) {
    const std::size_t count = bytes.below(20), joints = bytes.below(6), streams = bytes.below(24);
    auto records = bytes.many<packed_weights>(count);
    for (packed_weights& record : records) {
        for (std::uint8_t& joint : record.joints)
            joint = joint < 250 && joints != 0 ? static_cast<std::uint8_t>(joint % joints) : joint;
    }
    conformance::buffers in{
        {"weights", records},
        {"palette", moderate_floats(bytes, 12 * joints)},
        {"positions", moderate_floats(bytes, 3 * count)},
        {"normals", moderate_floats(bytes, (streams & 1) != 0 ? 3 * count : 0)},
        {"tangents", moderate_floats(bytes, (streams & 2) != 0 ? 4 * count : 0)},
        {"previous_palette", moderate_floats(bytes, (streams & 4) != 0 ? 12 * joints : 0)},
        {"normal_rule", static_cast<std::uint32_t>(streams >> 3)}};
    const conformance::reply whole = against_oracle("skin.linear", in);
    in.set("corners", std::vector{bytes.below(21), bytes.below(21), bytes.below(21)});
    against_oracle("skin.triangle", in);
    if (whole.outcome != conformance::reply::kind::ok) return;
    std::vector<skin_batch> singles;
    for (std::uint32_t i = 0; i < count; ++i) singles.push_back({i, i, 1, 0});
    in.set("batches", singles);
    require(against_oracle("skin.crowd", in).outputs.get<float>("positions") ==
            whole.outputs.get<float>("positions"));
}

}  // namespace
}  // namespace rigcoat::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    rigcoat::fuzz::run({data, size});
    return 0;
}
