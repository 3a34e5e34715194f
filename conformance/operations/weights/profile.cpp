#include "operations/weights/cases.hpp"
#include "operations/weights/runs_oracle.hpp"

// The operations of docs/spec/weights.md and their buffers.
namespace rigcoat::conformance {
profile weights_profile() {
    using namespace weights_oracle;
    namespace cases = weights_cases;
    const field record{"weights", "u8x4 u16x3"}, map{"skeleton", "u16"}, palette_size{"palette_size", "u32"};
    const std::vector<field> encoder_outputs{record, {"repairs", "u32x5"}},
        viewer_outputs{record, {"repairs", "u32x7"}};
    const field runs{"runs", "u32"}, keep_order{"keep_order", "u32"};
    const std::vector<field> run_outputs{runs, {"remap", "u32"}, {"repairs", "u32x5"}};
    const auto encoder = [&](const char* name, const char* type, auto oracle, auto listed,
                             weight_format format) {
        return operation{name,
                         {{"joints", "u16"}, {"values", type}, {"per_vertex", "u32"}, map, palette_size},
                         encoder_outputs,
                         oracle,
                         listed,
                         [format](const character& who) { return cases::encode_model(who, format); }};
    };
    const auto on_host = [](operation op) {
        op.host_only = true;
        return op;
    };
    const auto whole_models = [](operation op) {
        op.every_influence = true;
        return op;
    };
    return {
        "weights",
        {
            {"weights.decode",
             {record},
             {{"joints", "u32x4"}, {"integers", "u32x4"}, {"floats", "f32x4"}},
             expect_decode,
             cases::decode,
             cases::decode_model},
            encoder("weights.encode", "f32", expect_encode<float>, cases::encode, weight_format::f32),
            encoder("weights.encode_unorm8", "u8", expect_encode<std::uint8_t>, cases::encode_unorm8,
                    weight_format::unorm8),
            encoder("weights.encode_unorm16", "u16", expect_encode<std::uint16_t>, cases::encode_unorm16,
                    weight_format::unorm16),
            on_host({"weights.encode_second_life_stream",
                     {{"stream", "u8"}, {"vertex_count", "u32"}, map, palette_size},
                     viewer_outputs,
                     expect_stream,
                     cases::second_life_stream}),
            on_host({"weights.encode_second_life_floats",
                     {{"values", "f32x4"}, map, palette_size},
                     viewer_outputs,
                     expect_floats,
                     cases::second_life_floats}),
            on_host({"weights.encode_second_life_slots",
                     {{"values", "f32"}, map, palette_size},
                     encoder_outputs,
                     expect_slots,
                     cases::second_life_slots}),
            on_host({"weights.write_second_life_floats",
                     {record},
                     {{"values", "f32x4"}},
                     expect_to_floats,
                     cases::write_second_life_floats}),
            on_host({"weights.layouts",
                     {record},
                     {{"packed", "u8"},
                      {"joints", "u8x4"},
                      {"first_two", "u16x2"},
                      {"third", "u16"},
                      {"padded", "u8x4 u16x4"}},
                     expect_layouts,
                     cases::layouts}),
            {"weights.distance",
             {{"a", record.layout}, {"b", record.layout}, {"skeleton_a", "u16"}, {"skeleton_b", "u16"}},
             {{"distances", "u32"}},
             expect_distance,
             cases::distance},
            on_host({"weights.blend",
                     {record, {"shares", "f32"}, {"per_blend", "u32"}, map, palette_size},
                     {record},
                     expect_blend,
                     cases::blend}),
            on_host({"weights.validate",
                     {record, map, palette_size},
                     {{"faults", "u8"}},
                     expect_faults,
                     cases::validate}),
            on_host(whole_models(
                {"weights.encode_runs",
                 {{"joints", "u16"}, {"values", "f32"}, {"per_vertex", "u32"}, keep_order, map, palette_size},
                 run_outputs,
                 expect_encode_runs,
                 cases::encode_runs,
                 cases::encode_runs_model})),
            whole_models({"weights.decode_runs",
                          {runs},
                          {{"counts", "u32"}, {"influences", "u32x2"}, {"heaviest", "u32"}},
                          expect_decode_runs,
                          cases::decode_runs,
                          cases::decode_runs_model}),
            on_host({"weights.records_to_runs",
                     {record, keep_order, map, palette_size},
                     run_outputs,
                     expect_records_to_runs,
                     cases::records_to_runs}),
            on_host({"weights.runs_to_records",
                     {runs, map},
                     {record},
                     expect_runs_to_records,
                     cases::runs_to_records}),
            on_host({"weights.validate_runs",
                     {runs, map, palette_size},
                     {{"vertex_count", "u32"}},
                     expect_valid_runs,
                     cases::validate_runs}),
        }};
}

}  // namespace rigcoat::conformance
