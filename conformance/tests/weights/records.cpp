#include <algorithm>
#include <cmath>

#include <rigcoat/weights.hpp>

#include "operations/weights/samples.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

packed_weights draw_record(std::uint32_t palette_size = 256) {
    generator random(draw_bits());
    return raw_records(random, 1, palette_size)[0];
}

TEST_CASE("any record decodes to weights that sum to one", "[WEIGHTS-2][WEIGHTS-3]") {
    holds([] {
        const packed_weights record = draw_record();
        const auto q = integer_weights(record);
        RC_ASSERT(std::uint64_t{q[0]} + q[1] + q[2] + q[3] == 65535U);
        const glm::vec4 w = decode_weights(record);
        RC_ASSERT(std::abs(double{w.x} + w.y + w.z + w.w - 1) < 1e-7);
    });
}

TEST_CASE("the weight distance is a metric", "[WEIGHTS-18]") {
    holds(
        [] {
            const auto a = *to_skeleton_weights(draw_record(5)), b = *to_skeleton_weights(draw_record(5)),
                       c = *to_skeleton_weights(draw_record(5));
            RC_ASSERT(weight_distance(a, a) == 0U);
            RC_ASSERT(weight_distance(a, b) == weight_distance(b, a));
            RC_ASSERT((weight_distance(a, b) == 0) == (a == b));
            RC_ASSERT(weight_distance(a, c) <= weight_distance(a, b) + weight_distance(b, c));
        },
        1000);
}

TEST_CASE("a blend is valid and lies between its records", "[WEIGHTS-19]") {
    holds(
        [] {
            const std::array records{draw_record(4), draw_record(4)};
            const float share = static_cast<float>(draw(0, 1001)) / 1000;
            const auto mixed = blend_weights(records, std::array{1 - share, share});
            RC_ASSERT(mixed.ok() && find_weight_faults(*mixed) == weight_faults{});
            const auto a = *to_skeleton_weights(records[0]), b = *to_skeleton_weights(records[1]);
            RC_ASSERT(std::abs(weight_distance(a, *to_skeleton_weights(*mixed)) -
                               double{share} * weight_distance(a, b)) <= 2.5);
            RC_ASSERT(find_weight_faults(*blend_weights(
                          records, std::array{draw_float_bits(), draw_float_bits()})) == weight_faults{});
        },
        1000);
}

TEST_CASE("the validator names the first fault and its record", "[WEIGHTS-20]") {
    const auto verdict = [](const packed_weights& second) {
        const status checked = validate_weights(std::vector{packed_weights{}, second}, {.palette_size = 10});
        return std::to_string(checked.index) + " " + name_of(checked.code) + ": " + checked.message;
    };
    CHECK_THAT(verdict(record_of({10, 10, 10, 10}, {65535, 0, 0})), says("1 joint_out_of_range"));
    CHECK_THAT(verdict(record_of({1, 2, 1, 1}, {40000, 40000, 0})),
               says("1 invalid_data: the stored weights sum past"));
    CHECK_THAT(verdict(record_of({1, 1, 1, 1}, {40000, 25535, 0})), says("twice"));
    CHECK_THAT(verdict(record_of({1, 2, 1, 1}, {25535, 40000, 0})), says("heaviest first"));
    CHECK_THAT(verdict(record_of({1, 0, 0, 0}, {65535, 0, 0})), says("unused slot"));
}

TEST_CASE("layouts refuse planes of different sizes", "[WEIGHTS-15]") {
    std::vector<packed_weights> records(3);
    std::vector<std::array<std::uint8_t, 4>> joints(3, {7, 7, 7, 7});
    std::vector<std::array<std::uint16_t, 2>> first_two(3);
    std::vector<std::uint16_t> third(2);
    CHECK(write_planar_weights({joints, first_two, third}, records).index == 2);
    CHECK(read_planar_weights(records, joints, first_two, third).code == errc::size_mismatch);
    CHECK(write_second_life_floats({}, records).code == errc::size_mismatch);
    CHECK(joints[0][0] == 7);
    CHECK((records[0] == packed_weights{}));
}

TEST_CASE("the heaviest joint is found in any record, by skeleton joint") {
    const std::vector records{record_of({2, 1, 2, 2}, {40000, 25535, 0}),
                              record_of({9, 0, 1, 2}, {0, 100, 200}),
                              record_of({0, 1, 2, 0}, {1, 32767, 32767})};
    const std::vector<std::uint16_t> skeleton{300, 400, 500};
    std::vector<std::uint16_t> tags(3, 7);
    CHECK(write_heaviest_joints(tags, records, std::span(skeleton).first(2)).code ==
          errc::joint_out_of_range);
    CHECK(write_heaviest_joints(tags, std::span(records).first(2)).code == errc::size_mismatch);
    CHECK(tags == std::vector<std::uint16_t>{7, 7, 7});
    REQUIRE(write_heaviest_joints(tags, records));
    CHECK(tags == std::vector<std::uint16_t>{2, 2, 1});
    REQUIRE(write_heaviest_joints(tags, records, skeleton));
    CHECK(tags == std::vector<std::uint16_t>{500, 500, 400});
}

TEST_CASE("fixed-point conversion and the integer root are exact", "[NUM-2][NUM-3]") {
    holds(
        [] {
            const float x =
                draw(0, 2) == 0 ? draw_float_bits() : static_cast<float>(draw(-100000, 100000)) / 64;
            const int bits = draw(-4, 31);
            const double limited =
                std::isfinite(x) ? std::min(std::round(std::ldexp(std::abs(double{x}), bits)), 2147483647.0)
                                 : 2147483647.0;
            RC_ASSERT(detail::to_fixed(x, bits) == std::copysign(limited, x));

            const std::uint64_t root = draw_bits() >> draw(0, 32);
            RC_ASSERT(detail::isqrt(root * root) == root && detail::isqrt(root * root + 2 * root) == root);
        },
        3000);
}

}  // namespace
}  // namespace rigcoat::conformance
