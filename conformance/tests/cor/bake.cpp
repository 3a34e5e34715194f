#include <algorithm>
#include <atomic>
#include <thread>

#include <rigcoat/cor/bake.hpp>

#include "characters/mannequin.hpp"
#include "characters/scenes/cor.hpp"
#include "operations/cor/bake_oracle.hpp"
#include "operations/cor/surface.hpp"
#include "operations/weights/samples.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

void on_three_threads(std::size_t count, const cor_task& task) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t i = next++; i < count; i = next++) task(i);
    };
    std::thread first(work), second(work);
    work();
    first.join();
    second.join();
}

TEST_CASE("the bake gives the same bytes however it is split", "[COR-12]") {
    const character who = make_mannequin({.detail = 1});
    const auto parts = cor::bake_parts(who);
    const auto alone = bake_cor_offsets(parts);
    REQUIRE(alone->statistics.nonzero > 1000);
    const auto backwards = [](std::size_t count, const cor_task& task) {
        while (count > 0) task(--count);
    };
    CHECK(bake_cor_offsets(parts, {.parallel_for = backwards})->offsets == alone->offsets);
    CHECK(bake_cor_offsets(parts, {on_three_threads, [](float) { return true; }})->offsets == alone->offsets);
    CHECK(bake_cor_offsets(*bake_cor_field(parts), parts)->offsets == alone->offsets);
}

TEST_CASE("a null function pointer is no hook") {
    bool (*hook)(float) = nullptr;
    CHECK_FALSE(static_cast<bool>(cor_bake_options{.progress = hook}.progress));
    hook = [](float done) { return done < 1; };
    const cor_bake_options options{.progress = hook};
    REQUIRE(static_cast<bool>(options.progress));
    CHECK(options.progress(0.5F));
}

TEST_CASE("the bake reports rising progress, and stops at any point when told to") {
    const std::vector surface{cor::tube(9, 8)};
    const auto parts = cor::bake_parts(surface);
    std::vector<float> told;
    REQUIRE(
        bake_cor_offsets(parts, {.progress = [&](float done) { return told.push_back(done), true; }}).ok());
    CHECK(std::is_sorted(told.begin(), told.end()));
    CHECK(told.front() < 0.1F);
    CHECK(told.back() == 1);
    for (std::size_t stop = 1; stop <= told.size(); ++stop) {
        std::size_t calls = 0;
        const auto stopped = bake_cor_offsets(parts, {.progress = [&](float) { return ++calls < stop; }});
        CHECK(stopped.error().code == errc::cancelled);
        CHECK(calls == stop);
    }
}

TEST_CASE("a LOD takes its centres from the reference surface, which may be gone", "[COR-12]") {
    const cor_field field = [] {
        const std::vector fine{cor::tube(33, 16)};
        return *bake_cor_field(cor::bake_parts(fine));
    }();
    // Its own surface is one triangle on one side, which would give centres far from the axis.
    std::vector coarse{cor::tube(5, 3)};
    coarse[0].indices.resize(3);
    const auto baked = bake_cor_offsets(field, cor::bake_parts(coarse));
    const glm::vec3 centre = coarse[0].positions[6] + decode_cor_offset(baked->offsets[0][6]);
    CHECK(glm::distance(centre, glm::vec3(0, 0.2, 0)) < 0.0004F);
    CHECK_FALSE(cor_field().centre(*to_skeleton_weights(coarse[0].weights[6])));
}

TEST_CASE("the statistics describe the offsets in avatar space") {
    std::vector surface{cor::tube(3, 8)};
    surface[0].placement = glm::mat3(2.0F);
    auto parts = cor::bake_parts(surface);
    parts[0].repairs.excess = 5;
    const cor_statistics totals = bake_cor_offsets(parts)->statistics;
    CHECK(totals.vertices == 24);
    CHECK(totals.nonzero == 8);
    CHECK(totals.reduced == 5);
    CHECK(totals.weight_groups == 3);
    CHECK(totals.joint_pairs == 1);
    CHECK(totals.mean_offset_m == Approx(0.1).epsilon(0.005));
    CHECK(totals.max_offset_m == Approx(0.1).epsilon(0.0075));
}

TEST_CASE("a failed bake names the part and the vertex", "[COR-13]") {
    std::vector surface{cor::tube(3, 4), cor::tube(3, 4)};
    const cor_field field = *bake_cor_field(cor::bake_parts(surface));
    const auto fails = [&](errc code, std::size_t index) {
        const auto parts = cor::bake_parts(surface);
        for (const status& failure :
             {bake_cor_offsets(parts).error(), bake_cor_offsets(field, parts).error()}) {
            CHECK(failure.code == code);
            CHECK(failure.part == 1);
            CHECK(failure.index == index);
        }
        CHECK(bake_cor_field(parts).ok() == (code == errc::out_of_range));
    };
    SECTION("a position") {
        surface[1].positions[7].y = std::numeric_limits<float>::infinity();
        fails(errc::not_finite, 7);
    }
    SECTION("an index") {
        surface[1].indices[10] = 12;
        fails(errc::index_out_of_range, 10);
    }
    SECTION("an offset") {
        surface[1].indices.clear();
        surface[1].positions[5].x = 3e38F;
        fails(errc::out_of_range, 5);
    }
    SECTION("sizes") {
        surface[1].positions.pop_back();
        fails(errc::size_mismatch, 11);
    }
}

TEST_CASE("the centres of any weights on any small surface are within the bound", "[COR-10][COR-11]") {
    holds([] {
        generator random(draw_bits());
        std::vector<cor::surface_part> surface(1);
        cor::surface_part& part = surface[0];
        part.weights = draw(0, 2) == 0 ? valid_records(random, 12, draw(2U, 7U)) : raw_records(random, 12, 4);
        for (int i = 0; i < 12; ++i)
            part.positions.push_back({random.real(0, 0.3), random.real(0, 0.3), random.real(0, 0.3)});
        for (int i = 3 * draw(1, 6); i > 0; --i) part.indices.push_back(random.below(9));
        const cor::exact_surface exact(surface);
        const auto field = bake_cor_field(cor::bake_parts(surface));
        for (std::size_t i = 0; i < 12; ++i) {
            const auto wanted = exact.integrate(cor::weights_of(part, i));
            const auto centre = field->centre(*to_skeleton_weights(part.weights[i]));
            if (wanted.similar <= 0x1p-32 * wanted.shared) RC_ASSERT(!centre);
            if (wanted.similar > 0x1p-28 * wanted.shared)
                RC_ASSERT(glm::distance(centre.value(), wanted.centre) < 0.0002);
        }
    });
}

}  // namespace
}  // namespace rigcoat::conformance
