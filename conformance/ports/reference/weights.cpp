#include <rigcoat/weights.hpp>

#include "ports/reference/reference.hpp"

namespace rigcoat::conformance {
namespace {

std::vector<std::uint32_t> repair_counts(const weight_repairs& mended, std::size_t kinds) {
    std::vector<std::uint32_t> counts;
    for (const std::size_t count : {mended.vertices, mended.invalid, mended.duplicate, mended.excess,
                                    mended.unweighted, mended.clamped, mended.damaged}) {
        counts.push_back(static_cast<std::uint32_t>(count));
    }
    counts.resize(kinds);
    return counts;
}

/// Runs an encoder with the request's palette.
template <class Encoder>
reply answer_encoder(const buffers& in, std::size_t vertex_count, Encoder encoder,
                     std::size_t repair_kinds = 5) {
    const auto skeleton = in.get<std::uint16_t>("skeleton");
    std::vector<packed_weights> records(vertex_count);
    const auto mended = encoder(records, weight_options{skeleton, in.one<std::uint32_t>("palette_size")});
    if (!mended) return mended.error();
    return buffers{{"weights", records}, {"repairs", repair_counts(*mended, repair_kinds)}};
}

/// A view of a request's `joints` and `values`.
template <class Weight>
influences<std::uint16_t, Weight> read_influences(const buffers& in) {
    const std::size_t each = in.one<std::uint32_t>("per_vertex");
    const auto rows = [&]<class T>(const bytes& data, T) {
        return strided<const T>(data.data(), each == 0 ? 0 : data.size() / sizeof(T) / each,
                                each * sizeof(T));
    };
    return {rows(in.raw("joints"), std::uint16_t{}), rows(in.raw("values"), Weight{}), each};
}

template <class Weight>
reply answer_encode(const buffers& in) {
    const auto source = read_influences<Weight>(in);
    return answer_encoder(in, source.joints.size(), [&](auto& out, const auto& options) {
        return encode_weights(out, source, options);
    });
}

reply answer_stream(const buffers& in) {
    return answer_encoder(
        in, in.one<std::uint32_t>("vertex_count"),
        [&](auto& out, const auto& options) {
            return encode_second_life_stream(out, in.raw("stream"), options);
        },
        7);
}

reply answer_floats(const buffers& in) {
    const auto values = in.get<glm::vec4>("values");
    return answer_encoder(
        in, values.size(),
        [&](auto& out, const auto& options) { return encode_second_life_floats(out, values, options); }, 7);
}

reply answer_slots(const buffers& in) {
    const auto values = in.get<float>("values");
    return answer_encoder(in, values.size(), [&](auto& out, const auto& options) {
        return encode_second_life_slots(out, values, options);
    });
}

reply answer_to_floats(const buffers& in) {
    const auto records = in.get<packed_weights>("weights");
    std::vector<glm::vec4> values(records.size());
    if (const status done = write_second_life_floats(values, records); !done) return done;
    return buffers{{"values", values}};
}

reply answer_decode(const buffers& in) {
    std::vector<std::uint32_t> joints;
    std::vector<std::array<std::uint32_t, 4>> integers;
    std::vector<glm::vec4> floats;
    for (const packed_weights& record : in.get<packed_weights>("weights")) {
        joints.insert(joints.end(), record.joints.begin(), record.joints.end());
        integers.push_back(integer_weights(record));
        floats.push_back(decode_weights(record));
    }
    return buffers{{"joints", joints}, {"integers", integers}, {"floats", floats}};
}

reply answer_layouts(const buffers& in) {
    const auto records = in.get<packed_weights>("weights");
    std::vector<std::array<std::uint8_t, 4>> joints(records.size());
    std::vector<std::array<std::uint16_t, 2>> first_two(records.size());
    std::vector<std::uint16_t> third(records.size());
    std::vector<packed_weights> joined(records.size());
    if (const status done = write_planar_weights({joints, first_two, third}, records); !done) return done;
    if (const status done = read_planar_weights(joined, joints, first_two, third); !done) return done;
    bytes packed = to_bytes(joined);
    packed.resize(packed_weights_bytes(records.size()));
    std::vector<padded_weights> padded(records.size());
    std::transform(records.begin(), records.end(), padded.begin(), to_padded_weights);
    return buffers{{"packed", packed},
                   {"joints", joints},
                   {"first_two", first_two},
                   {"third", third},
                   {"padded", padded}};
}

reply answer_distance(const buffers& in) {
    const auto a = in.get<packed_weights>("a"), b = in.get<packed_weights>("b");
    const auto map_a = in.get<std::uint16_t>("skeleton_a"), map_b = in.get<std::uint16_t>("skeleton_b");
    std::vector<std::uint32_t> distances;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const auto left = to_skeleton_weights(a[i], map_a), right = to_skeleton_weights(b.at(i), map_b);
        if (!left || !right) return (left ? right : left).error();
        distances.push_back(weight_distance(*left, *right));
    }
    return buffers{{"distances", distances}};
}

reply answer_blend(const buffers& in) {
    const auto sources = in.get<packed_weights>("weights");
    const auto shares = in.get<float>("shares");
    const auto skeleton = in.get<std::uint16_t>("skeleton");
    const std::size_t each = in.one<std::uint32_t>("per_blend");
    if (each == 0 || each > 4 || sources.size() % each != 0 || shares.size() != sources.size())
        return status{errc::size_mismatch};
    std::vector<packed_weights> out;
    for (std::size_t first = 0; first < sources.size(); first += each) {
        const auto one = blend_weights({&sources[first], each}, {&shares[first], each},
                                       {skeleton, in.one<std::uint32_t>("palette_size")});
        if (!one) return one.error();
        out.push_back(*one);
    }
    return buffers{{"weights", out}};
}

reply answer_validate(const buffers& in) {
    const auto skeleton = in.get<std::uint16_t>("skeleton");
    const weight_options options{skeleton, in.one<std::uint32_t>("palette_size")};
    bytes faults;
    for (const packed_weights& record : in.get<packed_weights>("weights")) {
        const weight_faults f = find_weight_faults(record, options);
        faults.push_back(static_cast<std::uint8_t>((f.saturated ? 1 : 0) | (f.out_of_palette ? 2 : 0) |
                                                   (f.duplicate ? 4 : 0) | (f.unsorted ? 8 : 0) |
                                                   (f.stray_joint ? 16 : 0)));
    }
    return buffers{{"faults", faults}};
}

reply answer_to_runs(const buffers& in) {
    const auto skeleton = in.get<std::uint16_t>("skeleton");
    const run_options options{skeleton, in.one<std::uint32_t>("palette_size"),
                              in.one<std::uint32_t>("keep_order") != 0};
    const auto done = in.has("weights") ? encode_weight_runs(in.get<packed_weights>("weights"), options)
                                        : encode_weight_runs(read_influences<float>(in), options);
    if (!done) return done.error();
    return buffers{
        {"runs", done->words}, {"remap", done->remap}, {"repairs", repair_counts(done->repairs, 5)}};
}

reply answer_decode_runs(const buffers& in) {
    const auto words = in.get<std::uint32_t>("runs");
    const weight_runs runs = words;
    std::vector<std::uint16_t> heaviest(runs.size());
    if (const status done = write_heaviest_joints(heaviest, runs); !done) return done;
    std::vector<std::uint32_t> counts, listed;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const vertex_weights vertex = runs[i];
        counts.push_back(vertex.count);
        for (std::size_t k = 0; k < vertex.count; ++k)
            listed.insert(listed.end(), {vertex.joints[k], vertex.weights[k]});
    }
    return buffers{{"counts", counts},
                   {"influences", listed},
                   {"heaviest", std::vector<std::uint32_t>(heaviest.begin(), heaviest.end())}};
}

reply answer_to_records(const buffers& in) {
    const auto words = in.get<std::uint32_t>("runs");
    std::vector<packed_weights> records(weight_runs(words).size());
    if (const status done = write_weight_records(records, words, in.get<std::uint16_t>("skeleton")); !done)
        return done;
    return buffers{{"weights", records}};
}

reply answer_validate_runs(const buffers& in) {
    const auto words = in.get<std::uint32_t>("runs");
    const auto skeleton = in.get<std::uint16_t>("skeleton");
    if (const status valid = validate_weight_runs(words, {skeleton, in.one<std::uint32_t>("palette_size")});
        !valid)
        return valid;
    return buffers{{"vertex_count", static_cast<std::uint32_t>(weight_runs(words).size())}};
}

}  // namespace

handlers weights_reference() {
    return {{"weights.decode", answer_decode},
            {"weights.encode", answer_encode<float>},
            {"weights.encode_unorm8", answer_encode<std::uint8_t>},
            {"weights.encode_unorm16", answer_encode<std::uint16_t>},
            {"weights.encode_second_life_stream", answer_stream},
            {"weights.encode_second_life_floats", answer_floats},
            {"weights.encode_second_life_slots", answer_slots},
            {"weights.write_second_life_floats", answer_to_floats},
            {"weights.layouts", answer_layouts},
            {"weights.distance", answer_distance},
            {"weights.blend", answer_blend},
            {"weights.validate", answer_validate},
            {"weights.encode_runs", answer_to_runs},
            {"weights.decode_runs", answer_decode_runs},
            {"weights.records_to_runs", answer_to_runs},
            {"weights.runs_to_records", answer_to_records},
            {"weights.validate_runs", answer_validate_runs}};
}

}  // namespace rigcoat::conformance
