#include <glm/gtc/matrix_transform.hpp>

#include <rigcoat/cor/bones.hpp>

#include "operations/cor/cor.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// How far apart two transforms are, relative to the second's size.
double relative_miss(const glm::mat4& a, const glm::mat4& b) {
    const glm::dmat3 wanted{glm::mat3(b)};
    return a[3] != b[3]
               ? 1
               : cor::frobenius(glm::dmat3(glm::mat3(a)) - wanted) / (cor::frobenius(wanted) + 0x1p-8);
}

TEST_CASE("bones give their matrices back, and three rows say when they do not", "[COR-18][COR-19][COR-20]") {
    holds([] {
        generator random(draw_bits());
        std::vector<glm::mat4> palette(draw<std::size_t>(0, 30));
        cor_bone_losses sheared;
        for (std::size_t i = 0; i < palette.size(); ++i) {
            glm::dmat3 m = cor::rotation_matrix(cor::any_rotation(random));
            if (random.below(8) == 0) {
                m[1] += m[0] * double{random.real(0.01, 2)};
                sheared = {sheared.count + 1, std::min(sheared.first, i)};
            } else {
                for (int c = 0; c < 3; ++c) m[c] *= std::ldexp(random.between(-5, 5), random.between(-6, 6));
            }
            palette[i] = glm::mat3(m);
            palette[i][3] = {random.real(-9, 9), random.real(-9, 9), random.real(-9, 9), 1};
        }
        std::vector<cor_bone> three(palette.size());
        std::vector<cor_sheared_bone> four(palette.size());
        const auto lost = write_cor_bones(three, palette);
        RC_ASSERT(lost->count == sheared.count && lost->first == sheared.first);
        RC_ASSERT(write_cor_bones(four, palette)->count == 0U);
        std::size_t missed = 0;
        for (std::size_t i = 0; i < palette.size(); ++i) {
            RC_ASSERT(relative_miss(cor_bone_matrix(four[i]), palette[i]) < 1e-6);
            RC_ASSERT(relative_miss(cor_bone_matrix(three[i]), cor_bone_matrix(detail::to_bone(palette[i]))) <
                      2e-6);
            RC_ASSERT(detail::bone_kind(detail::widened(three[i])) == detail::bone_kind(four[i]));
            missed += relative_miss(cor_bone_matrix(three[i]), palette[i]) > 2e-6 ? 1U : 0U;
        }
        RC_ASSERT(missed == sheared.count);
    });
}

TEST_CASE("any bits give a unit quaternion", "[COR-20]") {
    holds(
        [] {
            std::vector palette(9, glm::mat4(1.0F));
            const std::size_t at = draw<std::size_t>(0, 9);
            for (int i = draw(1, 12); i > 0; --i) palette[at][draw(0, 4)][draw(0, 3)] = draw_float_bits();
            std::vector<cor_bone> three(9);
            std::vector<cor_sheared_bone> four(9);
            RC_ASSERT(write_cor_bones(three, palette)->count ==
                      (detail::fits_three_rows(palette[at]) ? 0U : 1U));
            RC_ASSERT(write_cor_bones(four, palette)->count == (detail::is_finite(palette[at]) ? 0U : 1U));
            for (const cor_sheared_bone& bone : {detail::widened(three[at]), four[at]}) {
                RC_ASSERT(std::abs(glm::length(detail::rotation_of(bone)) - 1) < 1e-6F);
            }
        },
        2000);
}

TEST_CASE("an exporter's rounding is not shear", "[COR-20]") {
    const glm::mat4 noisy =
        glm::scale(glm::mat4(1.0F), {1, 1.0003F, 0.9997F}) * glm::rotate(glm::mat4(1.0F), 0.8F, {1, 0, 0});
    const glm::mat4 slider = glm::scale(glm::mat4(1.0F), {1, 1.003F, 1}) * noisy;
    cor_bone_history<cor_bone> three_rows(1);
    CHECK(three_rows.advance(std::vector{noisy})->count == 0);
    CHECK(three_rows.advance(std::vector{slider})->count == 1);
}

TEST_CASE("a matrix gives the same bone beside any others", "[COR-18]") {
    generator random(7);
    std::vector<glm::mat4> palette;
    for (int i = 0; i < 19; ++i) {
        glm::dmat3 m = cor::rotation_matrix(cor::any_rotation(random));
        m[1] += m[0] * double{random.real(0, i % 4)};
        palette.emplace_back(glm::mat3(m));
    }
    std::vector<cor_sheared_bone> together(palette.size()), alone(1);
    REQUIRE(write_cor_bones(together, palette));
    for (std::size_t i = 0; i < palette.size(); ++i) {
        REQUIRE(write_cor_bones(alone, {&palette[i], 1}));
        CHECK(
            (alone[0].rotation == together[i].rotation && alone[0].stretch.rows == together[i].stretch.rows));
    }
}

// A shader reads one form of bone, so only a history that names its form gives out bytes.
template <class History>
constexpr bool can_upload = requires(History history) { history.current().data(); };
static_assert(!can_upload<cor_bone_history<>> && can_upload<cor_bone_history<cor_sheared_bone>>);

TEST_CASE("the history keeps the last frame's bones, without allocating", "[COR-26]") {
    const auto at = [](float x) {
        std::vector palette(5, glm::mat4(1.0F));
        palette[4][3].x = x;
        return palette;
    };
    cor_bone_history history(5);
    const auto shown = [&] {
        return std::pair(cor_bone_matrix(history.previous()[4])[3].x,
                         cor_bone_matrix(history.current()[4])[3].x);
    };
    CHECK(history.current().size() + history.previous().size() == 0);
    REQUIRE(history.advance(at(1)).ok());
    CHECK(shown() == std::pair(1.0F, 1.0F));
    const auto second = at(2);
    CHECK(count_allocations([&] { (void)history.advance(second); }).calls == 0);
    CHECK(shown() == std::pair(1.0F, 2.0F));
    CHECK(history.advance({}).error().code == errc::size_mismatch);
    CHECK(shown() == std::pair(1.0F, 2.0F));
    REQUIRE(history.advance(at(3)).ok());
    CHECK(shown() == std::pair(2.0F, 3.0F));
    history.reset();
    REQUIRE(history.advance(at(9)).ok());
    CHECK(shown() == std::pair(9.0F, 9.0F));
    CHECK(cor_bone_history<cor_sheared_bone>(4).advance(second).error().code == errc::size_mismatch);
}

}  // namespace
}  // namespace rigcoat::conformance
