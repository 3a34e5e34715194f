// The snow at a point of the body: none under cover, and all of it in the open.
#include <numbers>

#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "characters/scenes/stale_map.hpp"
#include "tests/shelter/scene.hpp"
#include "tests/snow/shapes.hpp"

namespace rigcoat::conformance {
namespace {

/// A unit normal that does not point down, and is often level or upright.
glm::vec3 any_upward(generator& random) {
    const float turn = random.real(0, 2 * std::numbers::pi);
    const float up = std::clamp(random.real(-0.5, 1.2), 0.0F, 1.0F), out = std::sqrt(1 - up * up);
    return {out * std::cos(turn), out * std::sin(turn), up};
}

/// On a still character, covered points have no snow, and the open ones that can hold some have it.
void check_depths_on(const character& who) {
    const posed_casters body = pose_casters(who, node_pose(who));
    const auto points = shelter_tests::surface_points(body, 5000, 0);
    for (const std::uint32_t size : {128U, 256U}) {
        CAPTURE(who.name, size);
        snow_avatar avatar({size});
        avatar.rebase(make_snow_scene(who, {size}, node_pose(who), node_pose(who)));
        snow_for(avatar);
        const shelter_view view{avatar.store.texels, {size}};
        int covered = 0, covered_snowy = 0, open = 0, open_snowy = 0;
        for (const shelter_tests::surface_point& p : points) {
            const float cover = shelter_cover(view, p.position, p.normal);
            const int snowy = snow_depth_at(view, p.position, avatar.rules) > 0 ? 1 : 0;
            if (cover == 1) ++covered, covered_snowy += snowy;
            if (cover == 0 && p.normal.z > 0.8F) ++open, open_snowy += snowy;
        }
        CHECK(covered > 500);
        CHECK(covered_snowy == 0);
        CHECK(open_snowy > 0.9 * open);
    }
}

/// Each vertex has the snow that it had when the map was drawn, three frames before.
void check_depths_follow(const character& who, const std::string& name) {
    const clip& motion = find_clip(who, name);
    double all = 0, moved_error = 0, stale_error = 0;
    for (int frame = 0; frame < 8; ++frame) {
        const double seconds = 0.1 + (motion.seconds - 0.1) * frame / 8;
        const stale_map map(who, motion, seconds, 0.1, {});
        const posed_casters drawn = pose_casters(who, clip_pose(who, motion, seconds - 0.1));
        for (std::size_t v = 0; v < drawn.positions.size(); ++v) {
            const glm::vec3 now = to_map_axes(map.body.positions[v], who.up);
            const float wanted =
                snow_depth_at(map.as_drawn(), to_map_axes(drawn.positions[v], who.up), map.snow.rules);
            all += double{wanted};
            moved_error +=
                double{std::abs(snow_depth_at(map.view(), now, map.snow.rules, map.tags[v]) - wanted)};
            stale_error += double{std::abs(snow_depth_at(map.as_drawn(), now, map.snow.rules) - wanted)};
        }
    }
    CAPTURE(name);
    CHECK(moved_error / all < 0.07);
    CHECK(stale_error / all > 0.4);
}

}  // namespace

TEST_CASE("the snow's depth follows the mannequin between rasters", "[SNOW-40]") {
    check_depths_follow(make_mannequin(), GENERATE("walk", "run"));
}

TEST_CASE("the snow's depth follows a real character between rasters", "[.corpus][SNOW-40]") {
    check_depths_follow(load_character(corpus_file("real/M2M_Mannequin_Clips.glb")),
                        GENERATE("Walk_Loop", "Jog_Fwd_Loop"));
}

TEST_CASE("a face under a level brim is bare on every grid", "[SNOW-27]") {
    const shelter_grid grid{GENERATE(128U, 256U), GENERATE(0U, 1U, 2U, 3U)};
    const float width = grid.texel_width_m();
    snow_avatar avatar(grid);
    avatar.rebase(disc_scene(grid, 20 * double{width}));
    snow_for(avatar);
    const shelter_view view{avatar.store.texels, grid};
    CHECK(snow_depth_at(view, {0, 0, 1.5F}, avatar.rules) == 0.03125F);

    generator random(grid.size + grid.level);
    int covered = 0;
    for (int k = 0; k < 4000; ++k) {
        const glm::vec3 point{width * random.real(-11, 11), width * random.real(-11, 11),
                              1.5F - width * random.real(0, 4)};
        if (shelter_cover(view, point, any_upward(random)) < 1 &&
            shelter_cover(view, point, {0, 0, 1}) < 0.55F)
            continue;
        ++covered;
        REQUIRE(snow_depth_at(view, point, avatar.rules) == 0);
    }
    CHECK(covered > 1500);
}

TEST_CASE("in any field, a covered point has no snow but what is buried", "[SNOW-27][SHELTER-22]") {
    holds(
        [] {
            generator random(draw_bits());
            const shelter_grid grid{draw(0, 2) == 0 ? 128U : 256U, draw(0U, 4U)};
            const snow_rules rules = *make_snow_rules(snow_samples::any_options(random));
            const int width = static_cast<int>(grid.texel_width()), rough = draw(1, 4 * width);
            std::vector<shelter_texel> state(grid.texel_count());
            for (std::uint32_t k = 0; k < 36; ++k) {
                const int height = random.below(8) == 0 ? 0 : 16384 + random.between(-rough, rough);
                state[(grid.size / 2 + k / 6) * grid.size + grid.size / 2 + k % 6] = {
                    static_cast<std::uint16_t>(height), 8192, 16384, 0};
            }
            int covered = 0;
            for (int k = 0; k < 2000; ++k) {
                const glm::vec3 offset{random.real(0, 6), random.real(0, 6), random.real(-5, 2)};
                const glm::vec3 point = glm::vec3(0, 0, 1) + grid.texel_width_m() * offset;
                if (shelter_cover({state, grid}, point, any_upward(random)) < 1) continue;
                ++covered;
                RC_ASSERT(snow_depth_at({state, grid}, point, rules) == 0);
            }
            RC_ASSERT(covered > 0);
        },
        100);
}

TEST_CASE("an open slope keeps its depth, and so does one that is then covered", "[SNOW-27]") {
    const snow_rules rules = *make_snow_rules();
    holds(
        [&] {
            generator random(draw_bits());
            const shelter_grid grid{draw(0, 2) == 0 ? 128U : 256U, draw(0U, 4U)};
            const float turn = random.real(0, 2 * std::numbers::pi), width = grid.texel_width_m();
            const glm::vec2 slope = std::tan(glm::radians(std::min(random.real(0, 70), 59.0F))) *
                                    glm::vec2(std::cos(turn), std::sin(turn));
            const auto on_slope = [&](glm::vec2 at) { return glm::vec3(at, 2 + glm::dot(slope, at)); };
            std::vector<shelter_texel> open(grid.texel_count()), buried(open.size());
            for (std::uint32_t k = 0; k < 16; ++k) {
                const float metres = on_slope((glm::vec2(k % 4, k / 4) + 0.5F) * width).z;
                const auto height = static_cast<std::uint16_t>(std::lround((metres + 1) * 8192));
                const std::size_t at = (grid.size / 2 + k / 4) * grid.size + grid.size / 2 + k % 4;
                open[at] = {height, 4096};
                buried[at] = {60000, 100, height, 4096};
            }
            for (int k = 0; k < 500; ++k) {
                const glm::vec3 point = on_slope(width * glm::vec2{random.real(1, 3), random.real(1, 3)});
                // A corner across the diagonal of a steep slope may be out of reach, with up to a tenth of
                // the area.
                const float depth = snow_depth_at({open, grid}, point, rules);
                RC_ASSERT(depth >= (glm::length(slope) < 1.2F ? 1.0F : 0.9F) * 0x1p-6F);
                RC_ASSERT(snow_depth_at({buried, grid}, point, rules) == depth);
            }
        },
        100);
}

TEST_CASE("the mannequin has no snow under cover", "[SNOW-27]") {
    check_depths_on(make_mannequin());
}

TEST_CASE("real characters have no snow under cover", "[.corpus][SNOW-27]") {
    for (const char* file :
         {"real/Quaternius_Witch.glb", "real/M2M_Sintel.glb", "second_life/ruth2_clothed.glb"})
        check_depths_on(load_character(corpus_file(file)));
}

}  // namespace rigcoat::conformance
