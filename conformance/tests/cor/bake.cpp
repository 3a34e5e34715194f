#include <algorithm>
#include <atomic>
#include <thread>

#include <rigcoat/cor/bake.hpp>

#include "characters/mannequin.hpp"
#include "characters/scenes/cor.hpp"
#include "characters/scenes/cor_tubes.hpp"
#include "operations/cor/surface.hpp"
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

TEST_CASE("a hook may be a null function pointer, or own what it captures") {
    const std::vector surface{cor::tube(3, 4)};
    bool (*const none)(float) = nullptr;
    CHECK(bake_cor_offsets(cor::bake_parts(surface), {.progress = none}).ok());
    const auto stop = [reason = std::string("enough")](float) { return reason.empty(); };
    CHECK(bake_cor_field(cor::bake_parts(surface), {.progress = stop}).error().code == errc::cancelled);
}

TEST_CASE("threads that share a field get the centres that one thread gets", "[COR-12]") {
    const std::vector body{cor::stiff_body(20)};
    const cor::surface_part coat = cor::loose_coat(4);
    const cor_field shared = *bake_cor_field(cor::bake_parts(body)),
                    alone = *bake_cor_field(cor::bake_parts(body));
    std::vector<std::optional<glm::dvec3>> centres(coat.weights.size());
    on_three_threads(centres.size(), [&](std::size_t i) {
        centres[i] = shared.centre(*to_skeleton_weights(coat.weights[i]));
    });
    REQUIRE(centres[0].has_value());
    for (std::size_t i = 0; i < centres.size(); ++i)
        CHECK((centres[i] == alone.centre(*to_skeleton_weights(coat.weights[i]))));
}

TEST_CASE("16-bit indices give the same offsets, and are checked alike", "[COR-9][COR-13]") {
    const cor::surface_part limb = cor::tube(5, 6);
    std::vector<std::uint16_t> narrow(limb.indices.begin(), limb.indices.end());
    const cor_part wide[] = {{.weights = limb.weights, .positions = limb.positions, .indices = limb.indices}};
    cor_part parts[] = {{.weights = limb.weights, .positions = limb.positions, .indices16 = narrow}};
    REQUIRE(bake_cor_offsets(wide)->statistics.nonzero > 0);
    CHECK(bake_cor_offsets(parts)->offsets == bake_cor_offsets(wide)->offsets);
    CHECK(bake_cor_offsets(*bake_cor_field(parts), wide)->offsets == bake_cor_offsets(wide)->offsets);
    narrow[7] = 30;
    CHECK(bake_cor_offsets(parts).error().code == errc::index_out_of_range);
    CHECK(bake_cor_offsets(parts).error().index == 7);
    parts[0].indices16 = parts[0].indices16.first(4);
    CHECK(bake_cor_offsets(parts).error().code == errc::truncated);
}

/// Checks that a bake was refused with a message that names the remedy.
template <class T>
void check_refused(const result<T>& baked, const std::string& remedy, std::size_t part) {
    CHECK(baked.error().code == errc::invalid_option);
    CHECK_THAT(baked.error().message, says(remedy));
    CHECK(baked.error().part == part);
}

TEST_CASE("meshes are not baked together until it is known how their joints match", "[COR-13]") {
    const std::vector surface{cor::tube(5, 6), cor::tube(3, 4)};
    const std::vector<std::uint16_t> identity{0, 1};
    const cor_bake_options shared{.shared_palette = true};
    const auto bare = cor::bake_parts(surface);
    auto mapped = bare;
    for (cor_part& part : mapped) part.skeleton = identity;
    const auto only = [](const cor_part& part) { return std::span(&part, 1); };

    SECTION("in one bake") {
        check_refused(bake_cor_offsets(bare), "shared_palette", 1);
        check_refused(bake_cor_field(bare), "shared_palette", 1);
        CHECK(bake_cor_offsets(bare, shared)->offsets == bake_cor_offsets(mapped)->offsets);
        check_refused(bake_cor_offsets(std::array{mapped[0], bare[1]}, shared), "skeleton", 1);
        check_refused(bake_cor_offsets(std::array{bare[0], mapped[1]}, shared), "skeleton", 1);
        CHECK(bake_cor_offsets(std::array{cor_part{}, bare[0]}).ok());
    }
    SECTION("against a field") {
        const cor_field without = *bake_cor_field(only(bare[0])), with = *bake_cor_field(only(mapped[0]));
        check_refused(bake_cor_offsets(without, only(bare[1])), "shared_palette", 0);
        check_refused(bake_cor_offsets(without, only(mapped[1]), shared), "skeleton", 0);
        check_refused(bake_cor_offsets(with, only(bare[1]), shared), "skeleton", 0);
        CHECK(bake_cor_offsets(without, only(bare[1]), shared)->offsets ==
              bake_cor_offsets(with, only(mapped[1]))->offsets);
        // One mesh agrees with itself, but its mirror image may have other joints under the same records.
        CHECK(bake_cor_offsets(without, only(bare[0]))->offsets == bake_cor_offsets(only(bare[0]))->offsets);
        std::vector mirrored{surface[0]};
        for (glm::vec3& position : mirrored[0].positions) position.x = -position.x;
        check_refused(bake_cor_offsets(without, cor::bake_parts(mirrored)), "shared_palette", 0);
    }
}

TEST_CASE("a bake with nothing to take centres from is refused", "[COR-13]") {
    std::vector surface{cor::tube(3, 4)};
    surface[0].indices.clear();
    const auto parts = cor::bake_parts(surface);
    check_refused(bake_cor_offsets(parts), "indices", no_index);
    check_refused(bake_cor_field(parts), "indices", no_index);
    check_refused(bake_cor_offsets(cor_field(), parts), "bake_cor_field", no_index);
    check_refused(bake_cor_offsets(*bake_cor_field({}), parts), "bake_cor_field", no_index);
}

TEST_CASE("a placement that is left out or transposed is refused where that shows", "[COR-13]") {
    std::vector surface{cor::tube(3, 4), cor::tube(3, 4)};
    surface[0].skeleton = {0, 1};
    surface[1].skeleton = {1, 2};
    for (cor::surface_part& part : surface) {
        for (glm::vec3& position : part.positions)
            position = (position - glm::vec3(0, 0.2, 0)) * glm::vec3(10, 2.5, 10);
    }
    auto parts = cor::bake_parts(surface);
    check_refused(bake_cor_offsets(parts), "placement", 1);
    check_refused(bake_cor_offsets(*bake_cor_field({&parts[0], 1}), {&parts[1], 1}), "placement", 0);
    parts[1].placement[3].y = 1;
    CHECK(bake_cor_offsets(parts).ok());
    parts[1].placement = glm::transpose(parts[1].placement);
    check_refused(bake_cor_offsets(parts), "transpose", 1);
}

TEST_CASE("the statistics count the vertices that find no similar surface", "[COR-11]") {
    const std::vector body{cor::stiff_body(2)};
    std::vector<cor::surface_part> coat{
        {.weights = {cor::two_joints(0, 1, 60000), cor::two_joints(0, 1, 9000), cor::two_joints(0, 1, 65535)},
         .positions = std::vector(3, glm::vec3(0.0F)),
         .skeleton = {0, 1}}};
    const cor_statistics totals =
        bake_cor_offsets(*bake_cor_field(cor::bake_parts(body)), cor::bake_parts(coat))->statistics;
    CHECK(totals.nonzero == 1);
    CHECK(totals.unmatched == 1);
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
    const auto baked = bake_cor_offsets(field, cor::bake_parts(coarse), {.shared_palette = true});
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
    for (cor::surface_part& part : surface) part.skeleton = {0, 1};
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

}  // namespace
}  // namespace rigcoat::conformance
