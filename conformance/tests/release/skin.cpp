#include "pinned.hpp"

namespace release {

TEST_CASE("1.0: linear skinning") {
    const square mesh;
    square posed;
    std::vector<glm::vec3> previous(4);
    const auto now = lifted(1), before = lifted(2);
    const matrix_palette palette = now;
    const skin_input in{.weights = mesh.weights,
                        .positions = mesh.positions,
                        .normals = mesh.normals,
                        .tangents = mesh.tangents};
    const skin_output out{.positions = posed.positions,
                          .normals = posed.normals,
                          .tangents = posed.tangents,
                          .previous_positions = previous};
    CHECK(skin_options{}.normals == normal_rule::per_joint);
    CHECK(in.vertex_count() == 4);
    REQUIRE(skin_linear(out.subview(1, 2), in.subview(1, 2), palette, before,
                        {.normals = normal_rule::inverse_transpose}));
    CHECK((close(posed.positions[1], {0.5F, 3, -0.5F}) && close(previous[1], {0.5F, 4, -0.5F})));
    REQUIRE(skin_linear({posed.positions}, in, palette));
    CHECK(close((*skin_linear_triangle({0, 1, 3}, in, palette))[2], posed.positions[3]));
    const skin_vertex rest{.position = {0, 0, 0}, .normal = {0, 2, 0}, .tangent = {1, 0, 0, 1}};
    CHECK(close(skin_linear_vertex(rest, {}, palette)->normal, {0, 1, 0}));
}

TEST_CASE("1.0: what the pre-skin pass reads") {
    std::array<matrix_rows, 2> rows{};
    REQUIRE(write_matrix_rows(rows, lifted(5)));
    CHECK(stored<float>(rows[0]) == std::vector<float>{1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1, 0});
    CHECK(rows[1].rows == to_matrix_rows(lifted(5)[0]).rows);

    const std::array meshes{
        skin_batch{.first_input = 1, .first_output = 2, .vertex_count = 3, .first_joint = 4}};
    std::vector<skin_batch> batches(skin_batch_count(meshes));
    REQUIRE(write_skin_batches(batches, meshes));
    CHECK(stored(batches.at(0)) == words{1, 2, 3, 4});
    CHECK(words{preskin_normals, preskin_tangents, preskin_previous_positions} == words{1, 2, 4});
    const preskin_constants constants{.batch_count = 3,
                                      .streams = 0,
                                      .normals = normal_rule::inverse_transpose,
                                      .rest_positions = {4, 16},
                                      .rest_offsets = {0, 16}};
    CHECK(stored(constants) == words{3, 0, 1, 0, 0xFFFFFFFF, 4, 16, 0, 0, 0, 0, 0, 16});
    CHECK((preskin_constants{}.streams == 1 && stored(preskin_constants{}.normals) == words{2}));
    CHECK(stored(normal_rule::blended) == words{0});

    const preskin_buffers<int> buffers{.batches = 0,
                                       .weights = 1,
                                       .rest = 2,
                                       .palettes = 3,
                                       .positions = 4,
                                       .normals = 5,
                                       .tangents = 6,
                                       .previous_positions = 7};
    const pass_dispatch<int> pass = *preskin_pass(buffers, constants);
    CHECK((pass.name() == std::string("preskin_records") && pass.workgroups()[0] == 3 &&
           pass.constants().size() == 52));
    CHECK((pass.bindings()[4].buffer == 4 && pass.bindings()[4].written && !pass.bindings()[5].used));
    CHECK(cor_preskin_pass<cor_sheared_bone>(buffers, constants)->bindings()[3].buffer == 3);
}

TEST_CASE("what the pre-skin passes from runs read") {
    const words stored_runs{1, 0, 10 << 5, 600, 11 << 5, 1};
    const std::vector rest(600, glm::vec3(0.0F));
    auto points = rest;
    CHECK((skin_linear({points}, {.positions = rest, .runs = stored_runs}, lifted(1)) &&
           close(points[599], {0, 1, 0})));
    const std::array worn{worn_runs{.runs = stored_runs,
                                    .first_word = 0,
                                    .first_input = 1,
                                    .first_output = 2,
                                    .first_joint = 3,
                                    .palette_size = 2}};
    std::vector<run_batch> batches(run_batch_count(worn));
    REQUIRE(write_run_batches(batches, worn));
    CHECK(stored(batches.at(1).vertices) == words{513, 514, 88, 3});
    CHECK((batches[1].groups[15][1] == 0 && batches[1].runs[0][2] == 1));

    const preskin_runs_constants constants{.batch_count = 2,
                                           .streams = 7,
                                           .normals = normal_rule::blended,
                                           .palettes_start = 5,
                                           .previous_palettes_start = 6,
                                           .rest_positions = rest_stream{.first_byte = 0, .stride_bytes = 44},
                                           .rest_normals = {12, 44},
                                           .rest_tangents = {24, 44},
                                           .rest_offsets = {40, 44}};
    CHECK(stored(constants) == words{2, 7, 0, 5, 6, 0, 44, 12, 44, 24, 44, 40, 44});
    const preskin_runs_buffers<int> buffers{.batches = 0,
                                            .runs = 1,
                                            .rest = 2,
                                            .palettes = 3,
                                            .positions = 4,
                                            .normals = 5,
                                            .tangents = 6,
                                            .previous_positions = 7};
    CHECK(preskin_runs_pass(buffers, constants)->name() == std::string("preskin_runs"));
    CHECK(cor_preskin_runs_pass<cor_sheared_bone>(buffers, constants)->bindings()[7].buffer == 7);
}

TEST_CASE("skinning from runs, at a chosen vector level") {
    const square mesh;
    const auto runs = encode_weight_runs(mesh.weights, {.keep_order = true});
    REQUIRE(runs);
    const skin_input in{.positions = mesh.positions, .runs = runs->words};
    CHECK(skin_options{}.widest == vector_level::avx512);
    for (const vector_level level : {vector_level::baseline, vector_level::avx2, supported_vector_level()}) {
        square posed;
        REQUIRE(skin_linear({posed.positions}, in, lifted(1), {.widest = level}));
        CHECK(close(posed.positions[1], {0.5F, 3, -0.5F}));
    }
    CHECK(close(skin_linear_vertex({mesh.positions[1]}, in.runs[1], lifted(1))->position, {0.5F, 3, -0.5F}));
}

}  // namespace release
