// Shelter and snow wherever the avatar's origin is, and the world's.
#include <numbers>

#include <glm/ext/matrix_transform.hpp>

#include "characters/mannequin.hpp"
#include "tests/shelter/scene.hpp"
#include "tests/snow/shapes.hpp"

namespace rigcoat::conformance {
namespace {

/// A pose of the avatar as an engine with another origin has it, and the level that it gets by default.
struct rehung {
    rehung(const character& who, const pose& nodes, double drop_m, std::uint32_t current = 0)
        : joints(nodes) {
        for (glm::dmat4& joint : joints) joint[3].y -= drop_m;
        body = pose_casters(who, joints);
        const shelter_coverage coverage = *fit_shelter_coverage(body.low, body.high, up_axis::y, current);
        CHECK_FALSE(coverage.clipped);
        grid = {128, coverage.level};
    }

    pose joints;
    posed_casters body;
    shelter_grid grid;
};

}  // namespace

TEST_CASE("an avatar loses nothing below its origin", "[SHELTER-2][SHELTER-7]") {
    character who = make_mannequin({.detail = 1});
    // A giant from its pelvis, a figure hung from its head, and one that lies or swims under the surface.
    const auto [scale, degrees, drop_m] =
        GENERATE(table<double, double, double>({{2, 0, 2}, {1, 0, 1.75}, {1, 80, 1.25}, {1, -90, 6.5}}));
    CAPTURE(scale, degrees, drop_m);
    who.placement = glm::rotate(glm::scale(glm::dmat4(1.0), glm::dvec3(scale)), glm::radians(degrees),
                                glm::dvec3(1, 0, 0));
    const pose stride = clip_pose(who, find_clip(who, "walk"), 0.1);
    const rehung usual(who, stride, 0), low(who, stride, drop_m);
    REQUIRE(low.body.low.y < -1.05F);

    const auto snowed_on = [&](const rehung& avatar) {
        snow_avatar snow(avatar.grid);
        snow.rebase(make_snow_scene(who, avatar.grid, avatar.joints, avatar.joints));
        snow_for(snow);
        return snow;
    };
    const snow_avatar wanted = snowed_on(usual), got = snowed_on(low);
    const auto covered = [](const snow_avatar& snow) {
        return std::ranges::count_if(snow.store.texels,
                                     [](const shelter_texel& texel) { return texel.height != 0; });
    };
    CHECK(covered(got) == covered(wanted));
    CHECK(got.millilitres() == Approx(wanted.millilitres()).epsilon(0.002));

    const glm::vec3 down(0, 0, -drop_m);
    const shelter_view a{wanted.store.texels, usual.grid}, b{got.store.texels, low.grid};
    int differing = 0;
    for (const shelter_tests::surface_point& p : shelter_tests::surface_points(usual.body, 1000, 0)) {
        const glm::vec3 sky(p.position.x, p.position.y, 4), ground(p.position.x, p.position.y, -0.5F);
        const shelter_splash splash = trace_shelter_drop(a, sky, ground),
                             lower = trace_shelter_drop(b, sky + down, ground + down);
        REQUIRE(lower.hit == splash.hit);
        if (splash.hit) REQUIRE(lower.position.z == Approx(splash.position.z + down.z).margin(0.001));
        const float cover =
            shelter_cover(a, p.position, p.normal) - shelter_cover(b, p.position + down, p.normal);
        const float depth =
            snow_depth_at(a, p.position, got.rules) - snow_depth_at(b, p.position + down, got.rules);
        differing += std::abs(cover) > 0.01F || std::abs(depth) > 0.001F ? 1 : 0;
    }
    // A height may round the other way, which can tip a comparison.
    CHECK(differing <= 5);

    const auto top_of = [](const snow_avatar& snow) {
        return std::ranges::max(make_snow_triangles(snow.store, snow.rules, up_axis::y).positions, {},
                                [](const glm::vec3& p) { return p.y; })
            .y;
    };
    CHECK(top_of(got) == Approx(top_of(wanted) + down.z).margin(0.001));
}

TEST_CASE("snow goes down with an avatar that sinks through the floor", "[SHELTER-7][SNOW-23]") {
    const character who = make_mannequin({.detail = 1});
    rehung before(who, node_pose(who), 0);
    snow_avatar snow(before.grid);
    snow.rebase(make_snow_scene(who, before.grid, before.joints, before.joints));
    snow_for(snow);
    const double start = snow.millilitres();
    for (int step = 1; step <= 14; ++step) {
        const rehung now(who, node_pose(who), 0.25 * step, before.grid.level);
        snow_store moved{now.grid};
        REQUIRE(resample_snow(moved.field(), snow.store.field(), snow.rules).ok());
        snow.store = moved;
        snow.rebase(make_snow_scene(who, now.grid, before.joints, now.joints));
        before = now;
    }
    CHECK(snow.store.grid.floor_m() == -4);
    CHECK(snow.millilitres() == start);
}

TEST_CASE("a shift of the world's origin sheds no snow", "[SNOW-41]") {
    const snow_rules rules = *make_snow_rules();
    holds(
        [&] {
            generator random(draw_bits());
            const std::uint64_t frame_us =
                std::array{6944U, 16667U, 33333U, 250'000U, 20'000'000U}.at(random.below(5));
            const float speed = frame_us > 1'000'000 ? 0 : random.real(0, 3.5);
            const float by =
                frame_us > 1'000'000 ? 256 : std::array{8.0F, 256.0F, 4096.0F}.at(random.below(3));
            snow_clock clock;
            glm::vec3 origin(0);
            for (std::uint64_t frame = 0; frame < 400; ++frame) {
                // At a corner, the second shift may come in the very next frame.
                if (frame % 100 == 50) origin.x += frame < 200 ? by : -by;
                if (frame == 151) origin.z -= by;
                const double seconds = static_cast<double>(frame * frame_us) * 1e-6;
                const glm::vec3 chest(double{speed} * seconds,
                                      1.3 + 0.02 * std::sin(4 * std::numbers::pi * seconds), 0);
                RC_ASSERT(
                    advance_snow_clock(clock, frame * frame_us, {.position = chest - origin}, rules).shed ==
                    0U);
            }
        },
        100);
}

TEST_CASE("a runner whose game is paused sheds nothing in the pause", "[SNOW-41]") {
    const snow_rules rules = *make_snow_rules();
    const float speed = GENERATE(4.2F, 5.5F, 30.0F);
    const std::uint64_t pause = GENERATE(1'000'000U, 10'000'000U, 600'000'000U);
    snow_clock clock;
    snow_weather weather;
    std::uint64_t now = 0;
    for (int tick = 0; tick < 4; ++tick) {
        weather.position.x += speed / 16;
        CHECK((advance_snow_clock(clock, now += 62500, weather, rules).shed != 0 || tick < 2));
    }
    CHECK(advance_snow_clock(clock, now + pause, weather, rules).shed == 0);
}

TEST_CASE("flight sheds snow, however fast it starts", "[SNOW-41]") {
    snow_avatar avatar({128});
    avatar.rebase(disc_scene({128}, 0.3));
    snow_for(avatar);
    const float speed = GENERATE(20.0F, 100.0F, 1000.0F);
    for (int frame = 0; frame < 300; ++frame)
        avatar.wait(16667, {.snowfall = 0, .position = {speed * static_cast<float>(frame) / 60, 0, 0}});
    CHECK(avatar.volume() == 0);
}

}  // namespace rigcoat::conformance
