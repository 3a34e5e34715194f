// Cover and exposure on a map that is some frames old.
#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "characters/scenes/stale_map.hpp"
#include "tests/shelter/assertion.hpp"
#include "tests/shelter/scene.hpp"

namespace rigcoat::conformance::shelter_tests {
namespace {

/// Three frames at 30 Hz.
constexpr double map_age_s = 0.1;

/// Shares of what faces up, against exact rays in the present pose.
struct misreadings {
    double open_as_sheltered = 0, sheltered_as_open = 0;
};

/// With the motions, and then without.
std::array<misreadings, 2> misread(const character& who, const clip& motion, shelter_grid grid) {
    std::array<misreadings, 2> wrong{};
    double open = 0, sheltered = 0;
    for (int frame = 0; frame < 12; ++frame) {
        const stale_map map(who, motion, motion.seconds * frame / 12, map_age_s, grid);
        const ray_caster rays(map.body);
        for (const surface_point& p : surface_points(map.body, 1500, 0.3F)) {
            const bool covered = rays.covered(p.position);
            (covered ? sheltered : open) += 1;
            for (const std::size_t k : {0U, 1U}) {
                const float cover = shelter_cover(k == 0 ? map.view() : map.as_drawn(), p.position, p.normal,
                                                  map.tags[p.vertex]);
                if ((cover > 0.5F) != covered)
                    (covered ? wrong[k].sheltered_as_open : wrong[k].open_as_sheltered) += 1;
            }
        }
    }
    for (misreadings& each : wrong)
        each = {each.open_as_sheltered / open, each.sheltered_as_open / sheltered};
    return wrong;
}

void check_follows(const character& who, const std::string& name, double most_as_open) {
    for (const std::uint32_t size : {256U, 128U}) {
        const auto [moved, stale] = misread(who, find_clip(who, name), {size});
        CAPTURE(name, size, moved.open_as_sheltered, moved.sheltered_as_open, stale.open_as_sheltered,
                stale.sheltered_as_open);
        CHECK(moved.open_as_sheltered < 0.03);
        // A rule that sheltered nothing would pass that alone.
        CHECK(moved.sheltered_as_open < most_as_open);
        CHECK(stale.open_as_sheltered > 0.15);
    }
}

TEST_CASE("cover follows the mannequin between rasters", "[shelter][SHELTER-37][SHELTER-38]") {
    const character who = make_mannequin();
    check_follows(who, "walk", 0.1);
    check_follows(who, "run", 0.1);
}

TEST_CASE("cover follows a real character between rasters", "[.corpus][SHELTER-37][SHELTER-38]") {
    const character who = load_character(corpus_file("real/M2M_Mannequin_Clips.glb"));
    check_follows(who, "Walk_Loop", 0.1);
    check_follows(who, "Jog_Fwd_Loop", 0.2);
}

TEST_CASE("a runner's face stays dry and bare between rasters", "[shelter][SHELTER-38][SNOW-40]") {
    const bool umbrella = GENERATE(false, true);
    const character who = make_mannequin({.hat = !umbrella, .umbrella = umbrella});
    const clip& run = find_clip(who, "run");
    const shelter_grid grid{GENERATE(128U, 256U)};
    double asked = 0, snowy = 0, rain = 0, rain_if_redrawn = 0;
    for (int frame = 0; frame < 8; ++frame) {
        const stale_map map(who, run, run.seconds * frame / 8, map_age_s, grid);
        const drawn_map redrawn(map.body, grid);
        const ray_caster rays(map.body);
        for (const surface_point& p : surface_points(map.body, 4000, 0.1F)) {
            // The top of the head is inside the hat.
            if (who.meshes[p.mesh].name != "head" || rays.top(p.position) < double{p.position.z} + 0.04)
                continue;
            asked += 1;
            rain += double{shelter_exposure(map.view(), p.position, p.normal, map.tags[p.vertex])};
            rain_if_redrawn += double{shelter_exposure(redrawn.view(), p.position, p.normal)};
            snowy += snow_depth_at(map.view(), p.position, map.snow.rules, map.tags[p.vertex]) > 0 ? 1 : 0;
        }
    }
    CAPTURE(umbrella, grid.size, asked);
    CHECK(asked > 500);
    CHECK(snowy == 0);
    // A runner's nose comes within a texel of the brim's edge, where even a new map lets some rain by.
    CHECK((rain - rain_if_redrawn) / asked < 0.005);
    CHECK(rain / asked < 0.02);
}

TEST_CASE("motions that stand still change no answer", "[shelter][SHELTER-36][SHELTER-38]") {
    holds(
        [] {
            generator random(draw_bits());
            const shelter_grid grid{128, draw(0U, 28U)};
            const float width = grid.texel_width_m();
            std::vector<std::uint32_t> scratch(grid.texel_count());
            std::vector<shelter_texel> state(scratch.size());
            for (std::uint32_t& word : scratch)
                word = random.below(4) == 0 ? 0 : random.below(65536) << 16 | random.below(4);
            RC_ASSERT(resolve_shelter(state, scratch).ok());
            const std::vector<shelter_motion> still(3);
            const glm::vec2 slant{random.real(-1, 1), random.real(-1, 1)};
            for (int k = 0; k < 500; ++k) {
                const glm::vec3 point{width * random.real(-70, 70), width * random.real(-70, 70),
                                      grid.floor_m() + random.real(-1, 9)};
                const glm::vec3 normal{random.real(-1, 1), random.real(-1, 1), random.real(0, 1)};
                RC_ASSERT(
                    shelter_cover({state, grid, slant, scratch, still}, point, normal, random.below(4)) ==
                    shelter_cover({state, grid, slant}, point, normal));
            }
        },
        50);
}

TEST_CASE("a view with motions asserts if it lacks the scratch, or snow's depth its tag", "[shelter]") {
    const std::vector<shelter_texel> state(65536);
    const std::vector<shelter_motion> motions(1);
    const shelter_view view{.texels = state, .motions = motions};
    CHECK_THAT(assertion_from([&] { (void)shelter_cover(view, {}, {}, 0); }),
               says("needs its map's scratch"));
    CHECK_THAT(assertion_from([&] { (void)snow_depth_at(view, {}, *make_snow_rules()); }),
               says("give the point's tag"));
}

}  // namespace
}  // namespace rigcoat::conformance::shelter_tests
