#include <numeric>

#include <rigcoat/weights.hpp>

#include "against_oracle.hpp"

// The encoders of runs, and then every reader on what they wrote with some bytes changed, or on any words.
namespace rigcoat::fuzz {
namespace {

using conformance::buffers;
using word_list = std::vector<std::uint32_t>;

word_list encoded_words(input& bytes, buffers& in) {
    const std::uint32_t each = 1 + bytes.below(17), count = bytes.below(24),
                        joint_count = 1 + bytes.below(20);
    in.set("keep_order", bytes.below(2));
    const bool from_records = each == 17;
    if (from_records) {
        in.set("weights", bytes.many<packed_weights>(count));
    } else {
        std::vector<std::uint16_t> joints(std::size_t{count} * each);
        for (std::uint16_t& joint : joints) joint = static_cast<std::uint16_t>(bytes.below(joint_count));
        in.set("joints", joints);
        in.set("values", bytes.many<float>(joints.size()));
        in.set("per_vertex", each);
    }
    const conformance::reply answer =
        against_oracle(from_records ? "weights.records_to_runs" : "weights.encode_runs", in);
    if (answer.outcome != conformance::reply::kind::ok) return {};
    in.set("runs", answer.outputs.raw("runs"));
    require(against_oracle("weights.validate_runs", in).outcome == conformance::reply::kind::ok);
    return in.get<std::uint32_t>("runs");
}

/// Skins the words, which reads them in the widest lanes that the processor has.
void skin_words(const word_list& words) {
    std::vector<float> positions(3 * weight_runs(words).size()), palette(std::size_t{12} * 24);
    std::iota(positions.begin(), positions.end(), 1.0F);
    std::iota(palette.begin(), palette.end(), -100.0F);
    const conformance::bytes none;
    against_oracle("skin.linear_runs", {{"runs", words},
                                        {"meshes", none},
                                        {"positions", positions},
                                        {"normals", positions},
                                        {"tangents", none},
                                        {"palette", palette},
                                        {"previous_palette", none},
                                        {"normal_rule", 0U}});
}

void run(input bytes) {
    buffers in{{"palette_size", 300 - bytes.below(256) * 300 / 255},
               {"skeleton", bytes.many<std::uint16_t>(bytes.below(24))}};
    const auto changes = bytes.many<std::array<std::uint8_t, 2>>(bytes.below(4));
    word_list words =
        bytes.below(4) == 3 ? bytes.many<std::uint32_t>(bytes.below(40)) : encoded_words(bytes, in);
    for (const auto& [at, flipped] : changes) {
        if (at / 4U < words.size()) words[at / 4U] ^= std::uint32_t{flipped} << (at % 4U * 8);
    }

    const weight_runs runs = words;
    for (std::size_t v = 0; v < runs.size(); v += 1 + runs.size() / 50) {
        const vertex_weights vertex = runs[v];
        require(std::accumulate(vertex.weights.begin(), vertex.weights.end(), 0U) == weight_total);
    }
    // A few words can hold millions of vertices that follow one joint, which only makes the oracles slow.
    if (runs.size() > 300) return;
    in.set("runs", words);
    for (const char* reader : {"weights.decode_runs", "weights.runs_to_records", "weights.validate_runs"})
        against_oracle(reader, in);
    skin_words(words);
}

}  // namespace
}  // namespace rigcoat::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    rigcoat::fuzz::run({data, size});
    return 0;
}
