#include "tests/weld/scenes.hpp"

namespace rigcoat::conformance::weld_tests {

TEST_CASE("the seam loop equals the plain one", "[weld][WELD-16][WELD-17][WELD-18]") {
    holds([] {
        generator random(draw_bits());
        weld_frame fast = random_frame(random, 10, 60);
        if (draw(0, 3) == 0) fast.normals.clear();
        if (draw(0, 3) == 0) fast.previous_positions.clear();
        weld_frame plain = fast;
        const weld_list list = *decode_weld_list(fast.list);
        RC_ASSERT(apply_weld(targets_of(fast), list).ok());
        for (std::size_t g = 0; g < list.groups().size(); ++g)
            detail::apply_group(targets_of(plain), list, g);

        RC_ASSERT(to_bytes(fast.positions) == to_bytes(plain.positions));
        RC_ASSERT(to_bytes(fast.previous_positions) == to_bytes(plain.previous_positions));
        for (std::size_t v = 0; v < fast.normals.size(); ++v)
            RC_ASSERT(glm::distance(fast.normals[v], plain.normals[v]) < 1e-6F);
    });
}

TEST_CASE("a hard edge stays hard while its positions close", "[weld][WELD-13][WELD-17]") {
    const int degrees = GENERATE(13, 29, 31, 44, 155);
    stored_mesh left(strip({}, -9000, 2)), right(strip({}, 9000, 2, {}, tilted(degrees)));
    const weld_seams seams = seams_between({left.grid, right.grid});
    const glm::vec3 tilt = right.normals[0];
    right.positions[0].z = 0.01F;
    REQUIRE(apply_weld(std::array{weld_target{{left.positions, left.normals}},
                                  weld_target{{right.positions, right.normals}}},
                       seams.list)
                .ok());
    CHECK(left.positions[0] == glm::vec3(0, 0, 0.005F));
    CHECK(right.positions[0] == left.positions[0]);
    CHECK((right.normals[0] == left.normals[0]) == (degrees < 30));
    CHECK((right.normals[0] == tilt) == (degrees > 30));
}

TEST_CASE("interleaved vertices keep the bytes between their streams", "[weld][WELD-16]") {
    using record = std::array<float, 8>;  // position, u, normal, v
    std::vector<record> a{{1, 1, 1, 7, 0, 0, 1, 8}}, b{{3, 3, 3, 5, 0, 0, 1, 6}};
    const auto target = [](std::vector<record>& v) {
        return weld_target{{{&v[0][0], 1, sizeof(record)}, {&v[0][4], 1, sizeof(record)}}};
    };
    REQUIRE(apply_weld(std::array{target(a), target(b)},
                       *detail::make_weld_list({{{0, 2, 3}}, {{0, 1}, {0, 1}}, {{0, 0}, {1, 0}}}))
                .ok());
    CHECK(a[0] == record{2, 2, 2, 7, 0, 0, 1, 8});
    CHECK(b[0] == record{2, 2, 2, 5, 0, 0, 1, 6});
}

TEST_CASE("a list that points outside its buffers is refused before anything is written", "[weld][WELD-19]") {
    generator random(1);
    weld_frame frame =
        frame_for(random, {{3, {{0, 0}, {1, 0}}}, {3, {{1, 1}, {2, 1}}}}, {{0, 1}, {0, 2}, {0, 2}});
    const buffers before = apply_request(frame);
    std::vector<weld_target> targets = targets_of(frame);
    errc expected = errc::index_out_of_range;
    SECTION("the last mesh is short") {
        targets[2].vertices = targets[2].vertices.subview(0, 1);
    }
    SECTION("the last mesh is missing") {
        targets.pop_back();
    }
    SECTION("the last mesh has no normals") {
        targets[2].vertices.normals = {};
        expected = errc::size_mismatch;
    }
    SECTION("its previous positions are short") {
        targets[2].vertices.previous_positions = targets[2].vertices.previous_positions.subview(0, 1);
        expected = errc::size_mismatch;
    }
    const status refused = apply_weld(targets, *decode_weld_list(frame.list));
    CHECK(refused.code == expected);
    CHECK(refused.part == 2);
    CHECK(apply_request(frame) == before);
}

TEST_CASE("a frame allocates nothing", "[weld]") {
    generator random(2);
    weld_frame frame = random_frame(random, 20, 200);
    const weld_list list = *decode_weld_list(frame.list);
    const std::vector<weld_target> targets = targets_of(frame);
    weld_cache<> idle(8);
    bool ok = false;
    CHECK(count_allocations([&] {
              ok = apply_weld(targets, list) && check_weld_slots(frame.slots, list, frame.positions.size()) &&
                   !idle.take_job();
          }).calls == 0);
    CHECK(ok);
}

TEST_CASE("a crowd's list welds each avatar as its own list does", "[weld][WELD-14]") {
    generator random(3);
    std::array alone{random_frame(random, 5, 30), random_frame(random, 9, 30), random_frame(random, 3, 30)};
    std::array together = alone;
    weld_list crowd;
    std::vector<weld_target> targets;
    for (std::size_t n = 0; n < alone.size(); ++n) {
        const weld_list list = *decode_weld_list(alone[n].list);
        REQUIRE(apply_weld(targets_of(alone[n]), list).ok());
        REQUIRE(crowd.append(list).ok());
        for (const weld_target& target : targets_of(together[n])) targets.push_back(target);
    }
    CHECK(*decode_weld_list(encode_weld_list(crowd)) == crowd);
    REQUIRE(apply_weld(targets, crowd).ok());
    for (std::size_t n = 0; n < alone.size(); ++n)
        CHECK(apply_request(together[n]) == apply_request(alone[n]));
}

}  // namespace rigcoat::conformance::weld_tests
