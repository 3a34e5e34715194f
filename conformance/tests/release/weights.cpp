#include "pinned.hpp"

namespace release {

TEST_CASE("1.0: weight records") {
    static_assert(weight_total == 65535 && max_palette_size == 256 && max_influences == 16);
    const packed_weights record{.joints = {2, 1, 2, 2}, .weights = {49151, 16384, 0}};
    CHECK(stored<u8>(record) == bytes{2, 1, 2, 2, 0xFF, 0xBF, 0, 0x40, 0, 0});
    CHECK(integer_weights(record) == std::array<u32, 4>{49151, 16384, 0, 0});
    CHECK(decode_weights(record).y == 16384 * std::bit_cast<float>(0x37800080U));

    const std::array<u16, 3> ids{30, 20, 10};
    const skeleton_map map = ids;
    const skeleton_weights by_joint{.joints = {10, 20}, .weights = {49151, 16384}};
    CHECK((*to_skeleton_weights(record, map) == by_joint));
    CHECK(weight_distance(by_joint, *to_skeleton_weights(record)) == 65535);
    std::array<u16, 1> tag{};
    CHECK((write_heaviest_joints(tag, std::span(&record, 1), map) && tag[0] == 10));

    CHECK((find_weight_faults(record, {.skeleton = map, .palette_size = 2}) ==
           weight_faults{.saturated = false,
                         .out_of_palette = true,
                         .duplicate = false,
                         .unsorted = false,
                         .stray_joint = false}));
    CHECK(validate_weights(std::span(&record, 1), weight_options{}));

    CHECK(packed_weights_bytes(3) == 32);
    CHECK(stored<u16>(to_padded_weights(record)) ==
          stored<u16>(padded_weights{.record = record, .fourth_weight = 0}));
    std::array<std::array<u8, 4>, 1> joints{};
    std::array<std::array<u16, 2>, 1> first_two{};
    std::array<u16, 1> third{};
    std::array<packed_weights, 1> back{};
    CHECK(write_planar_weights(planar_weights{.joints = joints, .first_two = first_two, .third = third},
                               std::span(&record, 1)));
    CHECK((read_planar_weights(back, joints, first_two, third) && back[0] == record));
}

TEST_CASE("1.0: weight encoders") {
    const packed_weights expected{{2, 1, 2, 2}, {49151, 16384, 0}};
    const weight_repairs none{.vertices = 0,
                              .invalid = 0,
                              .duplicate = 0,
                              .excess = 0,
                              .unweighted = 0,
                              .clamped = 0,
                              .damaged = 0};
    std::array<packed_weights, 1> out{};
    const auto gives_expected = [&](const result<weight_repairs>& done) {
        return done && *done == none && std::exchange(out[0], {}) == expected;
    };
    const std::array<std::array<u8, 4>, 1> joints{{{1, 2, 0, 0}}};
    std::array<glm::vec4, 1> floats{{{0.25F, 0.75F, 0, 0}}};
    CHECK(gives_expected(encode_weights(out, joints, floats)));
    const std::array<u16, 2> wide{1, 2}, shares{1, 3};
    CHECK(gives_expected(encode_weights(
        out, influences<u16, u16>{
                 .joints = {wide.data(), 1, 4}, .weights = {shares.data(), 1, 4}, .per_vertex = 2})));
    const std::array<packed_weights, 2> rigid{{{{1, 1, 1, 1}}, {{2, 2, 2, 2}}}};
    CHECK((*blend_weights(rigid, std::array{0.25F, 0.75F}) == expected));

    CHECK(gives_expected(encode_second_life_stream(out, bytes{1, 0, 0x10, 2, 0, 0x30, 0xFF})));
    CHECK(write_second_life_floats(floats, std::span(&expected, 1)));
    CHECK(gives_expected(encode_second_life_floats(out, floats)));
    CHECK(gives_expected(encode_second_life_slots(out, std::array{1.75F})));

    CHECK(stored(weights_encode_constants{
              .vertex_count = 1, .per_vertex = 2, .values_are_floats = 3, .skeleton_size = 4}) ==
          words{1, 2, 3, 4});
    CHECK(stored(weights_encode_constants{}) == words{0, 4, 1, 0});
    const weights_encode_buffers<int> buffers{
        .joints = 1, .values = 2, .skeleton = 3, .weights = 4, .repairs = 5};
    CHECK(weights_encode_pass(buffers, {.vertex_count = 129})->workgroups()[0] == 2);
}

TEST_CASE("weights by runs") {
    static_assert(max_run_palette_size == 65536);
    square mesh;
    const auto encoded =
        encode_weight_runs(mesh.weights, run_options{.skeleton = {}, .palette_size = 2, .keep_order = false});
    const encoded_runs& made = *encoded;
    CHECK(made.words == words{1, 0, 0x151, 4, 0x2C0, 0, 0, 0x10001, 0x10001, 0x63BF9C40, 0x9C4063BF});
    CHECK((made.remap == words{0, 1, 2, 3} && made.repairs.vertices == 0));
    CHECK((remap_vertices(mesh.positions, made.remap) && remap_indices(mesh.indices, made.remap)));
    CHECK(remap_vertices(mesh.normals.data(), 4, sizeof(glm::vec3), made.remap));
    CHECK(validate_weight_runs(made.words, {.palette_size = 2}));

    const weight_runs runs = made.words, some = runs.subview(1, 2);
    CHECK((runs.size() == 4 && !runs.empty() && runs.words().size() == 11 && some.first() == 1));
    CHECK((some[0] == vertex_weights{.count = 2, .joints = {0, 1}, .weights = {25535, 40000}}));
    std::vector<packed_weights> back(4);
    CHECK((write_weight_records(back, runs) && back == mesh.weights));
    std::array<u16, 2> tags{};
    CHECK((write_heaviest_joints(tags, some) && tags[0] == 1));
}

}  // namespace release
