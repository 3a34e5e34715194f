// Snow on avatars whose maps come and go, under the default scheduler.
#include <glm/ext/matrix_transform.hpp>

#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "characters/scenes/snow_crowd.hpp"
#include "tests/snow/shapes.hpp"

namespace rigcoat::conformance {
namespace {

const character& plain_walker() {
    static const character who = make_mannequin({.detail = 1});
    return who;
}

/// Lets frames pass while everyone moves along x at 1.4 m/s.
void walk_on(snow_crowd& crowd, std::size_t frames) {
    for (std::size_t frame = 0; frame < frames; ++frame) {
        for (crowd_member& member : crowd.members) member.weather.position.x += 1.4F / 30;
        crowd.advance();
    }
}

struct spell {
    std::size_t seconds;
    snow_weather weather;
    float speed = 0;
};

/// Gives everyone the same weather, and the same speed along x.
void live_through(snow_crowd& crowd, const std::vector<spell>& history) {
    float x = crowd.members[0].weather.position.x;
    for (const spell& each : history) {
        for (std::size_t frame = 0; frame < 30 * each.seconds; ++frame) {
            for (crowd_member& member : crowd.members) (member.weather = each.weather).position.x = x;
            x += each.speed / 30;
            crowd.advance();
        }
    }
}

/// The least and the greatest of some ratios.
struct ratio_range {
    double least = HUGE_VAL, most = 0;

    void add(double ratio) { *this = {std::min(least, ratio), std::max(most, ratio)}; }
};

/// 500 walkers pass a camera in lanes from 2 m to 40 m away, and loop round behind it. After two minutes of
/// snowfall, everyone who has a map is compared with a walker that had one all along and is in step with it.
void check_passers_by(const character& who, const clip& walk, std::uint32_t budget_bytes,
                      double most_at_first) {
    const auto poses = static_cast<std::size_t>(std::lround(30 * walk.seconds));
    snow_crowd crowd(who, &walk, 500), always(who, &walk, 1);
    crowd.options.budget_bytes = budget_bytes;
    generator random(5);
    for (crowd_member& member : crowd.members)
        member.weather.position = {random.real(-60, 60), 1.3F, random.real(2, 40)};

    // What the walker with a map all along had when each pose was last drawn.
    std::vector<double> wanted(poses);
    std::vector<std::size_t> frames_held(500);
    ratio_range at_first, settled;
    int arrivals = 0;
    for (std::size_t frame = 0; frame < 30 * 140; ++frame) {
        for (crowd_member& member : crowd.members) {
            glm::vec3& place = member.weather.position;
            if (place.x > 60) place.x -= 120;
            member.pixels = static_cast<std::uint32_t>(1700 / glm::length(place));
            member.listed = std::abs(place.x) < 2 * place.z;
        }
        walk_on(crowd, 1);
        walk_on(always, 1);
        wanted[frame % poses] = always.millilitres(0);
        REQUIRE(std::uint64_t{crowd.plan.texels} * crowd.options.bytes_per_texel <= budget_bytes);
        for (const shelter_slot& slot : crowd.slots) {
            if (!slot.in_use()) continue;
            const std::size_t held = frames_held[slot.avatar] =
                slot.fresh() ? 0 : frames_held[slot.avatar] + 1;
            if (frame < 30 * 120 || !slot.due()) continue;
            arrivals += slot.fresh() ? 1 : 0;
            (held < 30 ? at_first : settled)
                .add(crowd.millilitres(slot.avatar) / wanted[crowd.pose_of(slot.avatar)]);
        }
    }
    CAPTURE(who.name, budget_bytes, arrivals, at_first.least, at_first.most, settled.least, settled.most);
    CHECK(arrivals > 20);
    CHECK(always.millilitres(0) > 1000);
    CHECK(at_first.least > 0.75);
    CHECK(at_first.most < most_at_first);
    CHECK(settled.least > 0.75);
    CHECK(settled.most < 1.25);
}

void check_lost_for_a_second(const character& who, const clip* motion, std::uint32_t pixels) {
    snow_crowd kept(who, motion, 5);
    kept.options.maps_per_frame = 1;
    for (crowd_member& member : kept.members) member.pixels = pixels;
    walk_on(kept, 30 * 20);
    snow_crowd lost = kept;
    for (crowd_member& member : lost.members) member.listed = false;
    walk_on(lost, 30);
    REQUIRE(lost.plan.maps == 0);
    for (crowd_member& member : lost.members) member.listed = true;
    walk_on(lost, 1);
    walk_on(kept, 31);
    for (std::uint32_t id = 0; id < 5; ++id) {
        CAPTURE(who.name, pixels, id);
        CHECK(kept.millilitres(id) > 100);
        CHECK(lost.millilitres(id) / kept.millilitres(id) == Approx(1).margin(0.05));
    }
}

}  // namespace

TEST_CASE("one frame at 30 pixels erases nothing", "[SHELTER-30][SHELTER-31]") {
    // Without parking, and with others waiting for a map.
    snow_crowd steady(plain_walker(), &find_clip(plain_walker(), "walk"), 40, 0);
    steady.members[0].pixels = GENERATE(101U, 500U);
    steady.advance(60);
    snow_crowd dipped = steady;
    dipped.members[0].pixels = 30;
    dipped.advance();
    dipped.members = steady.members;
    dipped.advance();
    steady.advance(2);
    CHECK(steady.millilitres(0) > 0);
    CHECK((dipped.slots == steady.slots));
    CHECK(std::ranges::equal(dipped.texels(dipped.slots[0].map), steady.texels(steady.slots[0].map)));
}

TEST_CASE("a second at 30 pixels keeps the map if nobody else wants it", "[SHELTER-30]") {
    snow_crowd crowd(plain_walker(), nullptr, 1, 0);
    crowd.members[0].pixels = 500;
    crowd.advance(600);
    const double before = crowd.millilitres(0);
    for (int frame = 0; frame <= 144; ++frame) {
        crowd.members[0] = {.pixels = frame < 144 ? 30U : 500U, .weather = {.snowfall = 0}};
        crowd.advance();
        REQUIRE((crowd.slots[0].in_use() && !crowd.slots[0].fresh()));
    }
    CHECK(crowd.millilitres(0) > 0.95 * before);
}

TEST_CASE("a map lost for a second comes back with its snow", "[SHELTER-39][SNOW-44]") {
    check_lost_for_a_second(plain_walker(), &find_clip(plain_walker(), "walk"), GENERATE(100U, 500U));
}

TEST_CASE("a real walker's map comes back with its snow", "[.corpus][SHELTER-39][SNOW-44]") {
    const character who = load_character(corpus_file("real/M2M_Mannequin_Clips.glb"));
    check_lost_for_a_second(who, &find_clip(who, GENERATE("Walk_Loop", "Jog_Fwd_Loop")),
                            GENERATE(100U, 500U));
}

TEST_CASE("a parked map keeps buried snow, and a new umbrella bare", "[SHELTER-39][SNOW-13]") {
    const character open = make_mannequin({.hat = false, .umbrella = true, .detail = 1});
    character closed = open;
    std::ranges::find(closed.meshes, "umbrella", &mesh::name)->indices.clear();
    snow_crowd kept(closed, nullptr, 1);
    kept.advance(900);
    kept.members[0].wears = &open;
    kept.advance();
    snow_crowd lost = kept;
    lost.members[0].listed = false;
    lost.advance(30);
    lost.members[0].listed = true;
    lost.advance();
    kept.advance(31);
    const auto texels = lost.texels(lost.slots[0].map);
    CHECK(std::ranges::max(texels, {}, &shelter_texel::under_depth).under_depth > 1500);
    CHECK(std::ranges::equal(texels, kept.texels(kept.slots[0].map)));
}

TEST_CASE("a hat that is scaled to 0 between rasters takes its snow and its cover", "[SNOW-33][SHELTER-38]") {
    const shelter_grid grid{GENERATE(128U, 256U)};
    const snow_scene scene = disc_scene(grid, 0.4);
    snow_avatar avatar(grid);
    avatar.rebase(scene);
    snow_for(avatar);

    const glm::mat4 worn = glm::translate(glm::mat4(1.0F), {0, 1.5F, 0});
    const bool taken_off = GENERATE(false, true);
    const std::array since{
        make_shelter_motion(worn, glm::scale(worn, glm::vec3(taken_off ? 0 : 1)), up_axis::y)};
    const snow_triangles snow =
        make_snow_triangles(avatar.store, avatar.rules, up_axis::y, snow_layer::top, since);
    CHECK((std::ranges::count(snow.positions, glm::vec3(worn[3])) == std::ssize(snow.positions)) ==
          taken_off);
    const shelter_view view{
        .texels = avatar.store.texels, .grid = grid, .scratch = scene.raster, .motions = since};
    CHECK(shelter_cover(view, {0.1F, 0, 1.3F}, {0, 0, 1}) == (taken_off ? 0 : 1));
}

TEST_CASE("a map that was parked through a teleport comes back bare", "[SNOW-44]") {
    snow_crowd crowd(plain_walker(), nullptr, 1);
    crowd.advance(300);
    crowd.members[0] = {.listed = false, .weather = {.teleported = true}};
    crowd.advance();
    crowd.members[0] = {.weather = {.snowfall = 0}};
    crowd.advance();
    CHECK((crowd.slots[0].in_use() && !crowd.slots[0].fresh()));
    CHECK(crowd.millilitres(0) == 0);
}

TEST_CASE("a parked map gets the weather that it missed in the right order", "[SNOW-44]") {
    const snow_weather falling{}, indoors{.indoors = true};
    const std::vector<std::vector<spell>> absences{
        {{3, falling, 6}, {13, falling}},
        {{13, falling}, {1, falling, 4.5F}},
        {{8, indoors}, {8, falling}},
        {{1, indoors}, {10, falling}, {1, indoors}, {4, falling}},
        {{2, falling, 5}, {10, falling}, {1, falling, 4.3F}, {3, falling}}};
    const std::size_t which = GENERATE(range(0U, 5U)), seconds_before = GENERATE(8U, 60U);
    snow_crowd crowd(plain_walker(), nullptr, 2);
    live_through(crowd, {{seconds_before, falling}});
    crowd.members[1].listed = false;
    live_through(crowd, absences[which]);
    crowd.members[1].listed = true;
    crowd.advance();
    REQUIRE_FALSE(find_shelter_slot(crowd.slots, 1).fresh());
    crowd.advance();
    CAPTURE(which, seconds_before);
    CHECK(crowd.millilitres(0) > 100);
    CHECK(crowd.millilitres(1) == Approx(crowd.millilitres(0)).epsilon(0.1));
}

TEST_CASE("a newcomer with a copy of its neighbour's clock has as much snow", "[SNOW-15][SNOW-43]") {
    const snow_rules rules = *make_snow_rules();
    snow_clock neighbour;
    for (const std::uint64_t now : {0U, 100'000'000U})
        CHECK_FALSE(advance_snow_clock(neighbour, now, {}, rules, {}).due());
    snow_clock clock = neighbour;
    clock.has_position = false;
    const snow_weather beside{.position = {GENERATE(0.5F, 50.0F), 0, 0}};
    CHECK_FALSE(advance_snow_clock(clock, 100'062'500, beside, rules, {}).due());
    const shelter_slot first_map{.map = {}};
    CHECK(advance_snow_clock(clock, 100'125'000, beside, rules, first_map) ==
          snow_step{.ticks = 1, .deposit = 6404});
}

TEST_CASE("a first map shows the weather that the avatar has been through", "[SNOW-42][SNOW-43]") {
    const snow_weather falling{}, thawing{.snowfall = 0, .thaw = 1}, calm{.snowfall = 0};
    const std::vector<std::vector<spell>> histories{{{10, falling}},
                                                    {{120, falling}},
                                                    {{120, falling}, {15, thawing}},
                                                    {{40, falling}, {5, thawing}},
                                                    {{120, falling}, {25, thawing}, {20, falling}},
                                                    {{120, falling}, {2, calm, 4.6F}, {1, calm}},
                                                    {{120, falling}, {3, falling, 5}, {30, falling}},
                                                    {{60, falling}, {20, {.indoors = true}}}};
    const std::size_t which = GENERATE(range(0U, 8U));
    snow_crowd crowd(plain_walker(), nullptr, 2);
    crowd.members[1].listed = false;
    live_through(crowd, histories[which]);
    crowd.members[1].listed = true;
    crowd.advance();
    CAPTURE(which);
    CHECK(crowd.millilitres(1) == Approx(crowd.millilitres(0)).epsilon(0.1));
    CHECK((crowd.millilitres(0) > 0) == (which != 7));
}

TEST_CASE("among 500 walkers, each gets about the snow that it would have had", "[SNOW-43][SHELTER-39]") {
    check_passers_by(plain_walker(), find_clip(plain_walker(), "walk"), GENERATE(~0U, 16U * 16384 * 32),
                     1.25);
}

TEST_CASE("among 500 real walkers, each gets about the snow that it would have had", "[.corpus][SNOW-43]") {
    const character who = load_character(corpus_file("real/M2M_Mannequin_Clips.glb"));
    // At full stride its thighs and shins face up, and start with snow that they then drop.
    check_passers_by(who, find_clip(who, "Walk_Loop"), ~0U, 1.3);
}

}  // namespace rigcoat::conformance
