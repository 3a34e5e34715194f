#include <rigcoat/skin/passes.hpp>

#include "operations/skin/cases.hpp"
#include "operations/skin/oracle.hpp"
#include "operations/weights/oracle.hpp"

// The operations of docs/spec/skin.md: their buffers and what each must answer.
namespace rigcoat::conformance {
namespace skin_oracle {
namespace {

expectation expect_batches(const buffers& in, const std::vector<skin_batch>& batches) {
    const auto records = in.get<packed_weights>("weights");
    const auto positions = in.get<glm::vec3>("positions"), normals = in.get<glm::vec3>("normals");
    const auto tangents = in.get<glm::vec4>("tangents");
    const auto palette = in.get<matrix_rows>("palette"), previous = in.get<matrix_rows>("previous_palette");
    const bool inverse_transpose = in.one<std::uint32_t>("normal_rule") == 1;
    const auto optional_fits = [](std::size_t size, std::size_t wanted) {
        return size == 0 || size == wanted;
    };
    if (positions.size() != records.size() || !optional_fits(normals.size(), records.size()) ||
        !optional_fits(tangents.size(), records.size()) || !optional_fits(previous.size(), palette.size())) {
        return errc::size_mismatch;
    }

    std::map<std::size_t, std::pair<std::size_t, std::size_t>> sources;
    for (const skin_batch& batch : batches) {
        for (std::size_t i = 0; i < batch.vertex_count; ++i)
            sources[batch.first_output + i] = {batch.first_input + i, batch.first_joint};
    }
    bounds out_positions, out_normals, out_tangents, out_previous;
    for (const auto& entry : sources) {
        const auto [i, first_joint] = entry.second;
        if (!weights_oracle::fits(records.at(i), palette.size() - first_joint))
            return errc::joint_out_of_range;
        const blended m = blend(records[i], palette, first_joint);
        add_position(out_positions, m, positions[i]);
        if (!normals.empty()) add_normal(out_normals, m, normals[i], inverse_transpose);
        if (!tangents.empty()) add_tangent(out_tangents, m, tangents[i]);
        if (!previous.empty())
            add_position(out_previous, blend(records[i], previous, first_joint), positions[i]);
    }
    return expectation()
        .bounded("positions", out_positions)
        .bounded("normals", out_normals)
        .bounded("tangents", out_tangents)
        .bounded("previous_positions", out_previous);
}

expectation expect_linear(const buffers& in) {
    return expect_batches(
        in, {{.vertex_count = static_cast<std::uint32_t>(in.get<packed_weights>("weights").size())}});
}

expectation expect_crowd(const buffers& in) {
    return expect_batches(in, in.get<skin_batch>("batches"));
}

expectation expect_triangle(const buffers& in) {
    const auto records = in.get<packed_weights>("weights");
    const auto positions = in.get<glm::vec3>("positions");
    const auto palette = in.get<matrix_rows>("palette");
    bounds corners;
    for (const std::uint32_t i : in.get<std::uint32_t>("corners")) {
        if (i >= records.size()) return errc::index_out_of_range;
        if (!weights_oracle::fits(records[i], palette.size())) return errc::joint_out_of_range;
        add_position(corners, blend(records[i], palette), positions.at(i));
    }
    return expectation().bounded("positions", corners);
}

}  // namespace
}  // namespace skin_oracle

profile skin_profile() {
    using namespace skin_oracle;
    const field weights{"weights", "u8x4 u16x3"}, positions{"positions", "f32x3"},
        normals{"normals", "f32x3"}, tangents{"tangents", "f32x4"}, palette{"palette", "f32x12"};
    const std::vector<field> inputs{weights,
                                    positions,
                                    normals,
                                    tangents,
                                    palette,
                                    {"previous_palette", "f32x12"},
                                    {"normal_rule", "u32"}};
    const std::vector<field> outputs{positions, normals, tangents, {"previous_positions", "f32x3"}};
    std::vector<field> crowd_inputs = inputs;
    crowd_inputs.push_back({"batches", "u32x4"});
    return {"skin",
            {
                {"skin.linear", inputs, outputs, expect_linear, skin_cases::linear, skin_cases::linear_model},
                {"skin.crowd", crowd_inputs, outputs, expect_crowd, skin_cases::crowd},
                {.name = "skin.triangle",
                 .inputs = {weights, positions, palette, {"corners", "u32x3"}},
                 .outputs = {positions},
                 .oracle = expect_triangle,
                 .cases = skin_cases::triangle,
                 .host_only = true},
            }};
}

}  // namespace rigcoat::conformance
