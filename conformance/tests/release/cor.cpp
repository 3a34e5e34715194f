#include "pinned.hpp"

namespace release {

TEST_CASE("1.0: offsets and the bake") {
    const cor_offset offset{.x = 1, .y = 2, .z = 96, .scale = 200};
    CHECK(stored<u8>(offset) == bytes{1, 2, 96, 200});
    CHECK(decode_cor_offset(offset).z == 96);
    CHECK(encode_cor_offset({0, 0, 127}, cor_encoder::canonical)->scale == 200);
    CHECK(close(decode_cor_offset(*encode_cor_offset({0, 0, 0.1F}, cor_encoder::refined)), {0, 0, 0.1F}));
    CHECK((cor_offset_to_bgra(offset) == 0xC8010260 && cor_offset_from_bgra(0xC8010260) == offset));

    const square mesh;
    const std::array parts{cor_part{.weights = mesh.weights,
                                    .positions = mesh.positions,
                                    .indices = mesh.indices,
                                    .skeleton = {},
                                    .placement = glm::mat4(1.0F),
                                    .repairs = {.excess = 1},
                                    .indices16 = {},
                                    .runs = {}}};
    float done = 0;
    const auto in_turn = [](std::size_t count, const cor_task& task) {
        for (std::size_t i = 0; i < count; ++i) task(i);
    };
    const auto listen = [&done](float share) { return (done = share) <= 1; };
    const result<baked_cor> baked =
        bake_cor_offsets(parts, cor_bake_options{.parallel_for = in_turn, .progress = listen});
    REQUIRE((baked && done == 1));
    const cor_statistics& s = baked->statistics;
    CHECK(
        (s.vertices == 4 && s.nonzero == 4 && s.reduced == 1 && s.weight_groups == 2 && s.joint_pairs == 1));
    CHECK((s.mean_offset_m > 0.5 && s.max_offset_m < 0.7));

    const cor_field field = *bake_cor_field(parts);
    CHECK(!field.centre(*to_skeleton_weights({})));
    CHECK(!*field.centre(vertex_weights{.count = 1, .weights = {65535}}, skeleton_map{}));
    CHECK((bake_cor_offsets(field, parts)->offsets == baked->offsets));
}

TEST_CASE("1.0: bones and skinning about centres") {
    using floats = std::vector<float>;
    CHECK(stored<float>(cor_bone{.rotation = {1}, .translation = {2}, .scale = {3}}) ==
          floats{1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0});
    CHECK(stored<float>(cor_sheared_bone{.rotation = {1}, .stretch = {{{{2}, {3}, {4}}}}}) ==
          floats{1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0});

    std::vector<cor_bone> bones(2);
    std::vector<cor_sheared_bone> sheared(2);
    const cor_bone_losses losses = *write_cor_bones(bones, lifted(1));
    CHECK((losses.count == 0 && losses.first == no_index && write_cor_bones(sheared, lifted(3))));
    CHECK((cor_bone_matrix(bones[0])[3].y == 1 && cor_bone_matrix(sheared[0])[3].y == 3));

    const square mesh;
    const skin_input in{mesh.weights, mesh.positions};
    const std::vector<cor_offset> offsets(4, {0, 64, 0, 150});
    CHECK(close(skin_cor_vertex({}, mesh.weights[0], offsets[0], bones)->position, {0, 1, 0}));
    CHECK(close(skin_cor_vertex({}, mesh.weights[0], offsets[0], sheared)->position, {0, 3, 0}));

    cor_bone_history<cor_bone> history(2);
    history.reset();
    REQUIRE((history.advance(lifted(1)) && history.advance(lifted(2))));
    std::vector<glm::vec3> now(4), before(4);
    REQUIRE(skin_cor({now, {}, {}, before}, in, offsets, history.current(), history.previous()));
    CHECK(close(now[0] - before[0], {0, 1, 0}));
    REQUIRE(skin_cor({now, {}, {}, before}, in, offsets, sheared, sheared));
    CHECK(close(now[0], before[0]));
    REQUIRE(
        (skin_cor({now}, in, offsets, sheared, skin_options{}) && skin_cor({before}, in, offsets, bones)));
    CHECK(close(now[0] - before[0], {0, 2, 0}));
}

}  // namespace release
