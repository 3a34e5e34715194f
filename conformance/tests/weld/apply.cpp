#include "tests/weld/tubes.hpp"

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

TEST_CASE("pins, followers and carried vertices are the same by either loop",
          "[weld][WELD-43][WELD-44][WELD-46]") {
    std::vector tubes{tube(24, {{-50}, {-3}, {0}}, 0, 30000),
                      tube(16, {{0}, {3}, {50}, {70}, {85, 38}}, 0, 36000),
                      tube(20, {{60}, {150}}, 0.3F, 36000)};
    for (tube& one : tubes) one.rest_palette[1][3].z = 0.01F;
    const weld_seams seams = seams_of_tubes(tubes);
    REQUIRE(seams.pins > 0);
    REQUIRE(detail::sections_of(seams.list).extras.size() > seams.pins);
    weld_list list = seams.list;
    REQUIRE(list.append(seams.list).ok());
    CHECK(*decode_weld_list(encode_weld_list(list)) == list);

    generator random(4);
    weld_frame fast = frame_for(random, {}, {list.meshes().begin(), list.meshes().end()});
    fast.tangents.clear();
    for (const glm::vec3& p : fast.positions) fast.tangents.emplace_back(p, -1);
    fast.slots[GENERATE(0U, 1U, 5U)].hidden = 1;
    weld_frame plain = fast;
    REQUIRE(apply_weld(targets_of(fast), list).ok());
    for (std::size_t g = 0; g < list.groups().size(); ++g) detail::apply_group(targets_of(plain), list, g);
    for (std::size_t v = 0; v < fast.positions.size(); ++v) {
        CHECK(glm::distance(fast.positions[v], plain.positions[v]) < 1e-5F);
        CHECK(glm::distance(fast.previous_positions[v], plain.previous_positions[v]) < 1e-5F);
        CHECK(glm::distance(fast.normals[v], plain.normals[v]) < 1e-5F);
        CHECK(glm::distance(fast.tangents[v], plain.tangents[v]) < 1e-4F);
    }
}

TEST_CASE("a tangent ends perpendicular to its welded normal, and keeps its hand", "[weld][WELD-44]") {
    const glm::vec3 x(1, 0, 0), z(0, 0, 1);
    std::vector<glm::vec3> a(1), b(1), a_normals{x}, b_normals{z};
    std::vector<glm::vec4> a_tangents{{z, -1}}, b_tangents{{x + z, 1}};
    const weld_list list =
        *decode_weld_list(std::vector<std::uint32_t>{1, 2, 0, 0x30002, 0, 1, 0, 1, 0, 0, 1, 0});
    std::array targets{weld_target{{a, a_normals, a_tangents}}, weld_target{{b, b_normals, b_tangents}}};
    REQUIRE(apply_weld(targets, list).ok());
    CHECK(glm::distance(a_tangents[0], glm::vec4(glm::normalize(z - x), -1)) < 1e-6F);
    CHECK(b_tangents[0] == glm::vec4(x + z, 1));  // it lies along the normal

    b_tangents.resize(2);
    targets[1].vertices.tangents = b_tangents;
    CHECK(apply_weld(targets, list).code == errc::size_mismatch);
    const std::array slots{weld_slot{0, 1}, weld_slot{1, 1}};
    CHECK_THAT(weld_apply_pass<int>({}, list, slots, 2, preskin_normals | preskin_tangents).error().message,
               says("tangents"));
}

TEST_CASE("a stored pin or carried vertex that could race or stray is refused", "[weld][WELD-15]") {
    // A group that carries vertex 4 of mesh 0, and a pin of mesh 1's vertex 1 on that mesh's vertices 1 to 3.
    const std::vector<std::uint32_t> sound{2, 2, 0, 0x130002, 3, 0x1C0004,   0,     5,    0,
                                           2, 0, 0, 1,        0, 0x80000000, 4,     0,    1,
                                           0, 2, 0, 3,        1, 1,          30000, 30000};
    REQUIRE(decode_weld_list(sound).ok());
    const auto with = [&](std::size_t at, std::uint32_t word) {
        std::vector<std::uint32_t> words = sound;
        words[at] = word;
        return decode_weld_list(words).error().code;
    };
    CHECK(with(14, 2) == errc::index_out_of_range);
    CHECK(with(15, 5) == errc::index_out_of_range);
    CHECK(with(15, 0) == errc::invalid_data);
    CHECK(with(15, 3) == errc::invalid_data);
    CHECK(with(17, 0) == errc::invalid_data);
    CHECK(with(23, 0) == errc::invalid_data);
    CHECK(with(16, 1) == errc::invalid_data);
    CHECK(with(24, 35537) == errc::invalid_data);
    CHECK(with(3, 0x120002) == errc::invalid_data);
    CHECK(with(5, 0x2C0004) == errc::index_out_of_range);
    CHECK(with(24, 35536) == errc::ok);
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
