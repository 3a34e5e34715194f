#include <bit>

#include "characters/mannequin.hpp"
#include "operations/operation.hpp"
#include "tests/shelter/scene.hpp"
#include "tests/shelter/soup.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance::shelter_tests {
namespace {

using scratch_words = std::vector<std::uint32_t>;
constexpr shelter_grid little_grid{128, 0};

buffers draw_soup(const shelter_ops::raster_request& soup, bool fast) {
    std::vector<shelter_vertex> workspace(fast ? soup.positions.size() : 0);
    scratch_words top(little_grid.texel_count()), second(top.size());
    const shelter_mesh mesh{soup.positions, soup.indices, soup.tags};
    RC_ASSERT(raster_shelter(top, little_grid, mesh, shelter_ops::on_grid, {.workspace = workspace}).ok());
    RC_ASSERT(raster_shelter(second, little_grid, mesh, shelter_ops::on_grid,
                             {.workspace = workspace, .top_scratch = top})
                  .ok());
    return soup.outputs(top, second);
}

TEST_CASE("the fast and plain rasterisers match the oracle in any order",
          "[shelter][SHELTER-10][SHELTER-11][SHELTER-12][SHELTER-13]") {
    holds(
        [] {
            const std::uint32_t seed = draw_bits();
            shelter_ops::raster_request soup = triangle_soup(seed);
            const buffers plain = draw_soup(soup, false);
            const expectation wanted = find_operation("shelter.raster")->oracle(soup.inputs());
            for (const auto& [name, data] : plain) RC_ASSERT((data == wanted.outputs.at(name).low));

            shuffle_triangles(soup, seed);
            RC_ASSERT((draw_soup(soup, true) == plain));
        },
        100);
}

TEST_CASE("the fast rasteriser matches the plain one on a character", "[shelter][SHELTER-10]") {
    const character who = make_mannequin({.umbrella = true});
    const posed_casters avatar = pose_casters(who, node_pose(who));
    scratch_words scratch(65536);
    std::vector<shelter_texel> state(65536);
    REQUIRE(raster_shelter(scratch, {}, {avatar.positions, avatar.indices},
                           *make_shelter_transform({}, up_axis::y)));
    REQUIRE(resolve_shelter(state, scratch));
    CHECK((state == drawn_map(avatar, {}).state));
}

TEST_CASE("16-bit indices draw and fail as 32-bit ones do", "[shelter][SHELTER-15]") {
    holds(
        [] {
            const shelter_ops::raster_request soup = late_soup(draw_bits());
            std::vector<std::uint16_t> narrow(soup.indices.begin(), soup.indices.end());
            const shelter_mesh wide_mesh{soup.positions, soup.indices, soup.tags};
            const shelter_mesh mesh{.positions = soup.positions, .tags = soup.tags, .indices16 = narrow};
            std::vector<shelter_vertex> workspace(draw(0, 2) == 0 ? soup.positions.size() : 0);
            scratch_words wanted(little_grid.texel_count()), crowd(wanted), alone(wanted);
            RC_ASSERT(raster_shelter(wanted, {soup.maps, soup.draws, wide_mesh}).ok());
            RC_ASSERT(raster_shelter(crowd, {soup.maps, soup.draws, mesh}, {.workspace = workspace}).ok());
            RC_ASSERT((crowd == wanted));

            shelter_mesh whole = mesh;
            whole.indices16 = std::span(narrow).subspan(1);
            const auto draw_alone = [&] {
                return raster_shelter(alone, little_grid, whole, shelter_ops::on_grid,
                                      {.workspace = workspace});
            };
            RC_ASSERT(draw_alone().ok() && alone == wanted);
            const std::size_t bad = draw<std::size_t>(1, narrow.size());
            narrow[bad] = static_cast<std::uint16_t>(soup.positions.size());
            RC_ASSERT(draw_alone().index == bad - 1);
            RC_ASSERT(check_shelter_crowd({soup.maps, soup.draws, mesh}, 16384).index == bad - 1);
        },
        20);
}

TEST_CASE("a triangle of any size samples only the map", "[shelter][SHELTER-16]") {
    constexpr std::int32_t edge = 1 << 29;
    std::size_t samples = 0;
    detail::raster_triangle_plain(
        256, {-edge, -edge, -edge, 1}, {edge, -edge, edge, 1}, {0, edge, edge, 1},
        [&samples](std::size_t texel, std::uint32_t) { samples += texel < 65536 ? 1 : 1000000; });
    CHECK(samples == 65536);
}

TEST_CASE("batches cover every triangle", "[shelter][SHELTER-16]") {
    std::vector<shelter_draw> draws;
    for (const std::uint32_t count : {5U, 0U, 4096U, 4097U, 12800U})
        draws.push_back({.triangle_count = count});
    CHECK(plan_shelter_draws(draws) == 170);
    CHECK(draws[1].first_batch == 5);
    CHECK(draws[2].first_batch == 5);
    CHECK(draws[3].first_batch == 37);
    CHECK(draws[4].first_batch == 70);
}

TEST_CASE("bad raster input is named, and nothing is written", "[shelter][SHELTER-15]") {
    const std::vector<glm::vec3> positions{{0, 0, 9}, {900, 0, 9}, {0, 900, 9}};
    scratch_words scratch(little_grid.texel_count()), indices;
    for (std::uint32_t i = 0; i < 30; ++i) indices.push_back(i % 3);
    const auto fails = [&](const shelter_raster_options& options = {}, shelter_grid grid = little_grid,
                           const shelter_transform& transform = shelter_ops::on_grid) {
        const status failure = raster_shelter(scratch, grid, {positions, indices}, transform, options);
        CHECK(std::ranges::max(scratch) == 0);
        return failure;
    };
    std::array<shelter_vertex, 2> too_few{};
    CHECK(fails({.workspace = too_few}).code == errc::size_mismatch);
    CHECK(fails({.top_scratch = indices}).code == errc::size_mismatch);
    CHECK(fails({.top_scratch = scratch, .gap = 0}).code == errc::invalid_option);
    CHECK(fails({}, {256, 0}).code == errc::size_mismatch);
    CHECK(fails({}, {100, 0}).code == errc::invalid_option);
    CHECK_THAT(fails({}, little_grid, {}).message, says("make_shelter_transform"));
    CHECK(fails({}, little_grid, {.fraction_bits = 65}).code == errc::invalid_data);
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const std::uint32_t good = std::exchange(indices[i], i % 2 == 0 ? 3U : 0x80000001U);
        CHECK(fails().index == i);
        indices[i] = good;
    }

    const std::array<shelter_map, 1> maps{{{4, little_grid}}};
    CHECK(raster_shelter(scratch, {maps, {}, {positions, indices}}).code == errc::index_out_of_range);
    const std::array<shelter_draw, 2> draws{
        {{}, {.triangle_count = 1, .first_vertex = ~0U, .transform = shelter_ops::on_grid}}};
    CHECK(check_shelter_crowd({maps, draws, {positions, indices}}, 65536).part == 1);
    indices.pop_back();
    CHECK(fails().code == errc::truncated);
}

TEST_CASE("every height and depth exports as the nearest half", "[shelter][SHELTER-19]") {
    std::vector<shelter_texel> state;
    for (std::uint32_t n = 0; n < 65536; ++n)
        state.push_back({static_cast<std::uint16_t>(n), static_cast<std::uint16_t>(n)});
    std::vector<std::uint16_t> red(state.size()), green(state.size());
    std::vector<glm::vec2> pairs(state.size());
    REQUIRE(export_shelter_r16f(red, green, state));
    REQUIRE(export_shelter_rg32f(pairs, state));
    const expectation wanted = find_operation("shelter.export")->oracle({{"state", state}, {"channel", 0U}});
    CHECK((to_bytes(red) == wanted.outputs.at("red").low));
    CHECK((to_bytes(green) == wanted.outputs.at("green").low));
    CHECK((to_bytes(pairs) == wanted.outputs.at("rg32f").low));

    state.pop_back();
    CHECK(export_shelter_r16f(red, green, state).code == errc::size_mismatch);
    CHECK(export_shelter_rg32f(pairs, state).code == errc::size_mismatch);
    CHECK(resolve_shelter(state, scratch_words(3)).code == errc::size_mismatch);
}

TEST_CASE("queries are defined for any floats and any view", "[shelter][SHELTER-20]") {
    generator random(5);
    std::vector<shelter_texel> state(little_grid.texel_count());
    for (shelter_texel& texel : state)
        texel = std::bit_cast<shelter_texel>(std::array{random.next(), random.next()});
    const auto any = [&random] {
        return random.below(8) == 0 ? std::bit_cast<float>(random.next()) : random.real(-2, 2);
    };
    int hits = 0;
    for (int i = 0; i < 40000; ++i) {
        const shelter_view view{state, {128, random.below(4)}, {any(), any()}};
        const glm::vec3 a{any(), any(), any()}, b{any(), any(), any()};
        const glm::vec3 shares(shelter_cover(view, a, b), shelter_exposure(view, a, b),
                               shelter_ground_dryness(view, a));
        REQUIRE((glm::clamp(shares, 0.0F, 1.0F) == shares));
        const shelter_splash splash = trace_shelter_drop({state, view.grid}, a, b);
        REQUIRE(std::abs(glm::length(splash.normal) - (splash.hit ? 1.0F : 0.0F)) < 1e-5F);
        hits += splash.hit ? 1 : 0;
    }
    CHECK(hits > 1000);
}

TEST_CASE("a frame of shelter allocates nothing", "[shelter]") {
    const shelter_ops::raster_request soup = triangle_soup(6);
    scratch_words scratch(little_grid.texel_count());
    std::vector<shelter_vertex> workspace(soup.positions.size());
    std::vector<shelter_texel> state(scratch.size());
    std::array<shelter_slot, 4> slots{};
    const std::array<shelter_candidate, 1> crowd{{{1, 100}}};
    bool worked = false;
    CHECK(count_allocations([&] {
              worked = schedule_shelter(slots, crowd) && make_shelter_transform(little_grid, up_axis::y) &&
                       raster_shelter(scratch, {soup.maps, soup.draws, {soup.positions, soup.indices}},
                                      {.workspace = workspace}) &&
                       resolve_shelter(state, scratch) &&
                       shelter_exposure({state, little_grid}, {0, 0, 8}, {0, 0, 1}) == 1 &&
                       !trace_shelter_drop({state, little_grid}, {0, 0, 9}, {1, 0, 8}).hit;
          }).calls == 0);
    CHECK(worked);
}

}  // namespace
}  // namespace rigcoat::conformance::shelter_tests
