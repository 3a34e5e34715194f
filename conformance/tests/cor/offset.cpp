#include <rigcoat/cor/offset.hpp>

#include "operations/cor/cor.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

double relative_error(const glm::vec3& v, cor_encoder encoder) {
    return glm::distance(glm::dvec3(decode_cor_offset(*encode_cor_offset(v, encoder))), glm::dvec3(v)) /
           glm::length(glm::dvec3(v));
}

TEST_CASE("every scale and byte decodes exactly, close to the formula", "[COR-2]") {
    std::size_t inexact = 0;
    for (int scale = 0; scale < 256; ++scale) {
        for (int byte = -128; byte < 128; ++byte) {
            const cor_offset offset{static_cast<std::int8_t>(byte), 1, static_cast<std::int8_t>(~byte),
                                    static_cast<std::uint8_t>(scale)};
            inexact += glm::dvec3(decode_cor_offset(offset)) != cor::exact_offset(offset) ? 1U : 0U;
        }
        const double step = decode_cor_offset({1, 0, 0, static_cast<std::uint8_t>(scale)}).x;
        CHECK(std::abs(step / std::exp2((scale - 200) / 8.0) - 1) < 7e-6);
    }
    CHECK(inexact == 0);
}

TEST_CASE("everything that the canonical encoder can write encodes to itself", "[COR-3]") {
    std::size_t unstable = 0;
    for (int scale = 0; scale < 256; ++scale) {
        for (int largest = scale == 0 ? 0 : 117; largest < 128; ++largest) {
            for (int other = -largest; other <= largest; ++other) {
                const cor_offset offset{static_cast<std::int8_t>(other), static_cast<std::int8_t>(-largest),
                                        0, static_cast<std::uint8_t>(scale)};
                unstable += *encode_cor_offset(decode_cor_offset(offset)) != offset ? 1U : 0U;
            }
        }
    }
    CHECK(unstable == 0);
}

TEST_CASE("the canonical encoder is within 0.74%, and the refined one averages under 0.24%",
          "[COR-4][COR-5]") {
    generator random(1);
    constexpr int samples = 100000;
    double worst = 0, canonical_sum = 0, refined_sum = 0, refined_excess = 0;
    for (int i = 0; i < samples; ++i) {
        glm::vec3 v(1.0F);
        while (glm::length(v) > 1) v = {random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)};
        v *= std::exp2(random.real(-8, 8));
        const double canonical = relative_error(v, cor_encoder::canonical),
                     refined = relative_error(v, cor_encoder::refined);
        worst = std::max(worst, canonical);
        canonical_sum += canonical;
        refined_sum += refined;
        refined_excess = std::max(refined_excess, refined - canonical);
    }
    // The worst there can be: half a step off on every axis, just past the reach of the scale before.
    for (int scale = 1; scale < 256; ++scale) {
        const float step = decode_cor_offset({1, 0, 0, static_cast<std::uint8_t>(scale)}).x;
        worst = std::max(worst, relative_error(glm::vec3(117.5F, 0.5F, 0.5F) * step, cor_encoder::canonical));
    }
    CAPTURE(canonical_sum / samples);
    CHECK(worst <= 0.0074);
    CHECK(refined_sum / samples <= 0.0024);
    CHECK(refined_excess < 1e-6);
}

TEST_CASE("any three floats encode as the specification says, or are refused", "[COR-3][COR-5][COR-6]") {
    holds(
        [] {
            const glm::vec3 v{draw_float_bits(), std::ldexp(draw_float_bits(), -100),
                              std::ldexp(static_cast<float>(draw(-999, 999)), draw(-40, 8))};
            const bool refined = draw(0, 2) == 1;
            const auto packed = encode_cor_offset(v, refined ? cor_encoder::refined : cor_encoder::canonical);
            if (!detail::is_finite(v)) {
                RC_ASSERT(packed.error().code == errc::not_finite);
            } else if (std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}) >= 127.5 * 120194 / 1024) {
                RC_ASSERT(packed.error().code == errc::out_of_range);
            } else {
                RC_ASSERT(*packed == cor::exact_encoding(v, refined));
            }
        },
        3000);
}

TEST_CASE("a BGRA colour swaps x and z", "[COR-7]") {
    CHECK(cor_offset_to_bgra({1, 2, -3, 200}) == 0xC80102FD);
    CHECK(cor_offset_from_bgra(0xC80102FD) == cor_offset{1, 2, -3, 200});
}

}  // namespace
}  // namespace rigcoat::conformance
