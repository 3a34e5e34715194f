// What the headers say of the passes, and the mistakes that they and the queries refuse.
#include <rigcoat/shelter.hpp>

#include "protocol/shelter.hpp"
#include "tests/shelter/assertion.hpp"

namespace rigcoat::conformance::shelter_tests {
namespace {

using counts = std::array<std::uint32_t, 3>;
const shelter_buffers<char> lettered{
    .maps = 'm', .draws = 'd', .positions = 'p', .indices = 'i', .scratch = 's', .state = 'z'};

/// The buffers' letters, with a ! after those that are written and a ? after stand-ins.
std::string bound_by(const pass_dispatch<char>& pass) {
    std::string letters;
    for (const auto& [letter, written, used] : pass.bindings())
        letters += std::string{letter} + (written ? "!" : "") + (used ? "" : "?");
    return letters;
}

TEST_CASE("each pass binds what the specification lists, and covers its largest map",
          "[shelter][SHELTER-16]") {
    shelter_buffers<char> crowd = lettered;
    const std::vector<shelter_map> maps{{0, {128}}, {16384, {256}}};
    std::vector<shelter_draw> draws(2, {.triangle_count = 5'000'000, .transform = shelter_ops::on_grid});
    CHECK(plan_shelter_draws(draws) == 78126);
    CHECK(bound_by(shelter_raster_pass(crowd, draws)) == "mdpim?m?s!");
    CHECK(shelter_raster_pass(crowd, draws).workgroups() == counts{39063, 2, 1});
    CHECK(shelter_raster_pass(crowd, {}).workgroups()[0] == 0);
    CHECK(bound_by(shelter_resolve_pass(crowd, maps)) == "mss?z!");
    CHECK(shelter_resolve_pass(crowd, maps).workgroups() == counts{512, 2, 1});
    CHECK(bound_by(shelter_export_pass(crowd, maps, 'x')) == "mzx!x?x?");
    CHECK(bound_by(shelter_export_pass(crowd, maps, 'r', 'g')) == "mzr?r!g!");
    CHECK(shelter_export_pass(crowd, {maps.data(), 1}, 'x').workgroups() == counts{64, 1, 1});

    crowd.indices16 = 'j';
    crowd.tags = 't';
    crowd.second = '2';
    CHECK(bound_by(shelter_raster_pass(crowd, draws, ~0U, 640)) == "mdpjts2!");
    CHECK(bound_by(shelter_resolve_pass(crowd, maps)) == "ms2z!");

    const shelter_layers_pass<char> layers(crowd, {maps.data(), 1});
    CHECK(layers.bindings() == std::array{'d', 'p', 'j'});
    CHECK(layers.target() == counts{256, 256, 2});
    CHECK(layers.command(draws, 1, 2) == std::array{15'000'000U, 0U, 0U, 1U});
    CHECK(bound_by(layers.resolve('h')) == "mhs!");
    CHECK(layers.resolve('h').workgroups() == counts{128, 1, 1});
}

TEST_CASE("a pass refuses draws and maps that were left unfinished", "[shelter][SHELTER-15]") {
    std::vector<shelter_draw> draws(2, {.triangle_count = 1, .transform = shelter_ops::on_grid});
    const auto raster = [&] { (void)shelter_raster_pass(lettered, draws); };
    CHECK_THAT(assertion_from(raster), says("plan_shelter_draws"));
    plan_shelter_draws(draws);
    CHECK(assertion_from(raster).empty());
    CHECK_THAT(assertion_from([&] { (void)shelter_raster_pass(lettered, draws, ~0U, 640); }),
               says("second surface"));
    draws[1].transform = {};
    CHECK_THAT(assertion_from(raster), says("make_shelter_transform"));
    CHECK_THAT(assertion_from([&] { (void)shelter_layers_pass<char>::command(draws, 1); }),
               says("make_shelter_transform"));

    for (const shelter_map other : {shelter_map{}, shelter_slot{}.map}) {
        const std::array<shelter_map, 2> maps{{{}, other}};
        CHECK_THAT(assertion_from([&] { (void)shelter_resolve_pass(lettered, maps); }),
                   says("a pass's maps"));
    }
}

TEST_CASE("a query refuses a frame with no axis and a view on the wrong grid",
          "[shelter][SHELTER-5][SHELTER-20]") {
    const glm::vec3 up(0, 0, 1);
    CHECK_THAT(assertion_from([&] { (void)to_map_point({.position = up}, up); }), says("which axis is up"));
    CHECK_THAT(assertion_from([&] { (void)from_map_direction({}, up); }), says("which axis is up"));

    std::vector<shelter_texel> state(16384, {30000});
    CHECK(shelter_cover({state, {128}}, up, up) == 1);
    CHECK_THAT(assertion_from([&] { (void)shelter_cover({state}, up, up); }), says("the grid"));
    CHECK_THAT(assertion_from([&] { (void)trace_shelter_drop({state, {128}, {0.5F, 0}}, up, -up); }),
               says("upright"));
    CHECK_THAT(assertion_from([&] { (void)shelter_map{}.in(std::span(state)); }),
               says("ends before the map"));

    // An avatar without a map is no mistake.
    const shelter_map none = shelter_slot{}.map;
    CHECK(shelter_exposure({none.in(std::span(state)), none.grid}, up, up) == 1);
    CHECK_FALSE(trace_shelter_drop({}, up, -up).hit);
}

}  // namespace
}  // namespace rigcoat::conformance::shelter_tests
