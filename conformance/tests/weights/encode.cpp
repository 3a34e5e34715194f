#include <algorithm>
#include <cmath>
#include <numeric>

#include <rigcoat/weights.hpp>

#include "operations/weights/oracle.hpp"
#include "operations/weights/samples.hpp"
#include "protocol/buffers.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

struct float_vertex {
    std::vector<std::uint16_t> joints;
    std::vector<float> weights;

    [[nodiscard]] packed_weights encoded(skeleton_map map = {}) const {
        std::array<packed_weights, 1> out{};
        const influences<std::uint16_t, float> in{
            {joints.data(), 1, 0}, {weights.data(), 1, 0}, joints.size()};
        RC_ASSERT(encode_weights(out, in, {.skeleton = map}).ok());
        return out[0];
    }
};

/// Raw bits; half of the time with exponents close together, so that several weights survive.
float_vertex draw_vertex(std::size_t most_influences) {
    float_vertex drawn;
    const bool close = draw(0, 2) == 0;
    const std::uint32_t exponent = draw(0U, 250U);
    for (std::size_t n = draw<std::size_t>(1, most_influences + 1); n > 0; --n) {
        drawn.joints.push_back(draw<std::uint16_t>(0, 12));
        const std::uint32_t nearby =
            (exponent + draw(0U, 5U)) << 23 | (draw_bits() & (draw(0, 2) == 0 ? 0x7FFFFFU : 0x400000U));
        drawn.weights.push_back(close ? std::bit_cast<float>(nearby) : draw_float_bits());
    }
    return drawn;
}

TEST_CASE("any float bits encode to the oracle's valid record", "[WEIGHTS-4][WEIGHTS-7]") {
    holds(
        [] {
            const float_vertex in = draw_vertex(16);
            const std::array record{in.encoded()};
            RC_ASSERT(record[0].weights[0] + record[0].weights[1] + record[0].weights[2] <= 65535);
            RC_ASSERT(validate_weights(record).ok());
            const auto masses = weights_oracle::from_floats({in.joints.begin(), in.joints.end()}, in.weights);
            RC_ASSERT(record[0] == weights_oracle::encode(masses, {}).record);
        },
        3000);
}

TEST_CASE("a mesh of up to four influences encodes as the plain function does, vertex by vertex",
          "[WEIGHTS-7]") {
    holds([] {
        generator random(draw_bits());
        const std::size_t each = 1 + random.below(4), count = random.below(200);
        const std::uint32_t fraction = std::array{0U, 3U, 0x600000U, 0x7FFFFFU}[random.below(4)];
        auto map = shuffled_skeleton(random, 12);
        map[3] = map[7];
        std::vector<std::uint16_t> joints;
        std::vector<std::uint32_t> bits;
        while (joints.size() < each * count) {
            const std::uint32_t exponent = random.below(260), spread = random.below(2) == 0 ? 2 : 30;
            for (std::size_t n = 0; n < each; ++n) {
                joints.push_back(static_cast<std::uint16_t>(random.below(12)));
                bits.push_back((exponent + random.below(spread)) << 23);
                bits.back() = random.below(5) == 0 ? 0 : bits.back() | (random.next() & fraction);
            }
        }
        const influences<std::uint16_t, float> in{
            {joints.data(), count, 2 * each}, {bits.data(), count, 4 * each}, each};
        std::vector<packed_weights> out(count);
        const weight_repairs counted = *encode_weights(out, in, {.skeleton = map});
        weight_repairs plain;
        for (std::size_t v = 0; v < count; ++v) RC_ASSERT(out[v] == detail::encode_vertex(in, v, map, plain));
        RC_ASSERT(counted == plain);
    });
}

TEST_CASE("four float weights land within 0.8 units of their exact ratios", "[WEIGHTS-7]") {
    holds(
        [] {
            const float_vertex in = draw_vertex(4);
            std::array<double, 12> error{};
            for (std::size_t n = 0; n < in.joints.size(); ++n) {
                if (std::isnormal(in.weights[n]) && in.weights[n] > 0) error[in.joints[n]] += in.weights[n];
            }
            const double total = std::accumulate(error.begin(), error.end(), 0.0);
            RC_PRE(total > 0);
            for (double& share : error) share *= 65535 / total;
            const packed_weights record = in.encoded();
            for (std::size_t slot = 0; slot < 4; ++slot)
                error[record.joints[slot]] -= integer_weights(record)[slot];
            for (const double units : error) RC_ASSERT(std::abs(units) <= 0.8);
        },
        3000);
}

TEST_CASE("a record depends on neither the input's order nor the palette's", "[WEIGHTS-6][CONV-6]") {
    holds(
        [] {
            const float_vertex in = draw_vertex(16);
            generator random(draw_bits());
            float_vertex shuffled = in;
            for (std::uint32_t n = 1; n < in.joints.size(); ++n) {
                const std::uint32_t other = random.below(n + 1);
                std::swap(shuffled.joints[n], shuffled.joints[other]);
                std::swap(shuffled.weights[n], shuffled.weights[other]);
            }
            RC_ASSERT(shuffled.encoded() == in.encoded());

            // A vertex without weight follows palette index 0, whichever joint that is.
            if (std::none_of(in.weights.begin(), in.weights.end(),
                             [](float w) { return std::isnormal(w) && w > 0; }))
                return;
            const auto first = shuffled_skeleton(random, 12), second = shuffled_skeleton(random, 12);
            for (auto& joint : shuffled.joints) {
                joint = static_cast<std::uint16_t>(std::find(second.begin(), second.end(), first[joint]) -
                                                   second.begin());
            }
            const packed_weights a = in.encoded(first), b = shuffled.encoded(second);
            RC_ASSERT(a.weights == b.weights);
            for (std::size_t slot = 0; slot < 4; ++slot)
                RC_ASSERT(first[a.joints[slot]] == second[b.joints[slot]]);
        },
        2000);
}

TEST_CASE("every two-joint split survives every route", "[WEIGHTS-5][WEIGHTS-3][WEIGHTS-12]") {
    std::vector<std::array<std::uint16_t, 2>> splits;
    std::vector<packed_weights> expected;
    for (std::uint32_t q = 0; q <= 65535; ++q) {
        const auto a = static_cast<std::uint16_t>(q), b = static_cast<std::uint16_t>(65535 - q);
        splits.push_back({a, b});
        const std::uint8_t heavy = a > b ? 3 : 109, light = std::min(a, b) == 0 ? heavy : a > b ? 109 : 3;
        expected.push_back(record_of({heavy, light, heavy, heavy}, {std::max(a, b), std::min(a, b), 0}));
    }
    const std::array<std::uint8_t, 2> pair{3, 109};
    std::vector<packed_weights> out(splits.size());
    REQUIRE(encode_weights(out, influences<std::uint8_t, std::uint16_t>{
                                    {pair.data(), out.size(), 0}, {splits.data(), out.size(), 4}, 2}));
    CHECK((out == expected));

    std::vector<glm::vec4> floats(out.size());
    std::transform(expected.begin(), expected.end(), floats.begin(), decode_weights);
    std::vector<packed_weights> again(out.size());
    REQUIRE(encode_weights(again, {expected.data(), expected.size(), sizeof(packed_weights)}, floats));
    CHECK((again == expected));

    std::vector<packed_weights> through_viewer(out.size());
    REQUIRE(write_second_life_floats(floats, expected));
    REQUIRE(encode_second_life_floats(through_viewer, floats));
    CHECK((through_viewer == expected));
}

TEST_CASE("bad weights are mended and counted", "[WEIGHTS-9]") {
    const std::vector<std::array<std::uint8_t, 4>> joints{
        {1, 2, 3, 4}, {1, 2, 3, 4}, {1, 2, 3, 4}, {1, 1, 3, 4}, {1, 2, 3, 4}};
    const std::vector<glm::vec4> weights{
        {0, 0, 0, 0}, {NAN, 1, 0, 0}, {-1, 0, 0, 0}, {0.5, 0.5, 0, 0}, {0.1, 0.08, 0, 0}};
    std::vector<packed_weights> out(5);
    const auto mended = encode_weights(out, joints, weights);
    REQUIRE(mended);
    CHECK(*mended ==
          weight_repairs{.vertices = 4, .invalid = 2, .duplicate = 1, .excess = 0, .unweighted = 2});
    CHECK(validate_weights(out));
    CHECK(packed_weights_bytes(1000) * 1000 / (16 * 1000) == 625);
}

TEST_CASE("an encoder that fails names the vertex and writes nothing", "[WEIGHTS-10][CONV-7]") {
    const std::vector<packed_weights> before(3, record_of({9, 9, 9, 9}, {1, 2, 3}));
    std::vector<packed_weights> out = before;
    const auto refuses = [&](const result<weight_repairs>& done, errc code, std::size_t index) {
        CHECK(done.error().code == code);
        CHECK(done.error().index == index);
        CHECK((out == before));
    };
    const std::vector<std::array<std::uint8_t, 4>> joints{{0, 9, 0, 0}, {1, 0, 0, 0}, {5, 0, 0, 0}};
    const std::vector<glm::vec4> weights(3, {1, 0, 0, 0});
    refuses(encode_weights(out, joints, weights, {.palette_size = 5}), errc::joint_out_of_range, 2);
    refuses(encode_weights(out, joints, std::span(weights).first(2)), errc::size_mismatch, 2);
    refuses(encode_second_life_stream(out, bytes{255}, {.palette_size = 0}), errc::invalid_option, no_index);
    refuses(encode_second_life_floats(out, std::span(weights).first(1)), errc::size_mismatch, 1);
    refuses(encode_second_life_slots(out, std::vector<float>{0, 255.5F, 1}), errc::joint_out_of_range, 1);
    refuses(encode_second_life_slots(out, std::vector<float>{0}), errc::size_mismatch, 1);
}

}  // namespace
}  // namespace rigcoat::conformance
