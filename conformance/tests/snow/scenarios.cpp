// What players see on still surfaces.
#include <numbers>

#include <glm/geometric.hpp>

#include <rigcoat/shelter/frame.hpp>

#include "characters/mannequin.hpp"
#include "characters/scenes/shelter.hpp"
#include "tests/snow/shapes.hpp"

namespace rigcoat::conformance {
namespace {

snow_scene standing_scene(const character& who, shelter_grid grid = {}) {
    return make_snow_scene(who, grid, node_pose(who), node_pose(who));
}

snow_avatar snowy(const snow_scene& scene, shelter_grid grid = {}) {
    snow_avatar avatar(grid);
    avatar.rebase(scene);
    snow_for(avatar);
    return avatar;
}

/// The share of the snow that is left after moving along x for a while at 60 frames a second.
template <class Path>
double left_after(snow_avatar avatar, double seconds, Path place_at) {
    const double start = avatar.millilitres();
    for (int frame = 1; frame <= seconds * 60; ++frame)
        avatar.wait(16667, {.snowfall = 0, .position = {static_cast<float>(place_at(frame / 60.0)), 0, 0}});
    return avatar.millilitres() / start;
}

character without(character who, const std::string& name) {
    for (mesh& part : who.meshes)
        if (part.name == name) part.indices.clear();
    return who;
}

/// The sum of the top depths on one of a character's rigid meshes.
std::uint64_t snow_on(const snow_avatar& avatar, const character& who, const std::string& name) {
    std::uint64_t sum = 0;
    for (std::size_t k = 0; k < avatar.store.texels.size(); ++k) {
        const std::size_t tag = avatar.store.support[k].tag;
        if (tag >= who.nodes.size() && who.meshes[tag - who.nodes.size()].name == name)
            sum += avatar.store.texels[k].depth;
    }
    return sum;
}

}  // namespace

TEST_CASE("a 15 cm disc grows a round dome", "[SNOW-6]") {
    snow_avatar avatar;
    avatar.rebase(disc_scene({}, 0.15));
    avatar.stand(130);
    double outer = 0;
    for (const double radius : {0.06, 0.05, 0.04, 0.03, 0.02}) {
        double least = 1, most = 0;
        for (int degrees = 0; degrees < 360; ++degrees) {
            const double angle = degrees * std::numbers::pi / 180;
            const glm::vec3 point(radius * std::cos(angle), radius * std::sin(angle), 1.5);
            const double depth = snow_depth_at({avatar.store.texels}, point, avatar.rules);
            least = std::min(least, depth);
            most = std::max(most, depth);
        }
        CHECK(least > outer);
        outer = least;
        // The last two texels follow the outline, which the map knows only to half a texel.
        CAPTURE(radius);
        CHECK(most - least < (radius <= 0.05 ? 0.002 : 0.0045));
    }
    CHECK(outer > 0.03);
}

TEST_CASE("steeper slopes hold less, and nothing holds at 60 degrees", "[SNOW-7][SNOW-22]") {
    const shelter_grid grid{GENERATE(128U, 256U)};
    const double heading = GENERATE(0.0, 0.4, std::numbers::pi / 4);
    const auto slope = [&](double degrees) {
        const double tangent = std::tan(degrees * std::numbers::pi / 180);
        return scene_of(grid, [&](double u, double v) {
            return std::hypot(u, v) < 0.2 ? 1 + tangent * (u * std::cos(heading) + v * std::sin(heading))
                                          : -1;
        });
    };
    const auto depth_mm = [&](double degrees) {
        return 1000 *
               snow_depth_at({snowy(slope(degrees), grid).store.texels, grid}, {0, 0, 1}, *make_snow_rules());
    };
    CHECK(depth_mm(30) == Approx(31).margin(0.5));
    CHECK(depth_mm(40) == Approx(24).margin(1));
    CHECK(depth_mm(50) == Approx(14.5).margin(1));
    // Heights are rounded, so the odd texel is a little less steep and holds a film, which gets no mesh.
    const snow_avatar steep = snowy(slope(60), grid);
    CHECK(measure_snow_mesh(grid, steep.store.texels, steep.rules)->vertices == 0);
    CHECK(snowy(slope(60.5), grid).volume() == 0);
}

TEST_CASE("snow slides off a surface that tips over", "[SNOW-22]") {
    snow_avatar avatar = snowy(disc_scene({128}, 0.3), {128});
    const double level = avatar.millilitres();
    snow_scene tipped =
        scene_of({128}, [](double u, double v) { return std::hypot(u, v) <= 0.15 ? 1.5 + 2 * u : -1; });
    tipped.motions = {{{65536, 0, 0, 0, 0, 65536, 0, 0, 131072, 0, 65536, 0}}};
    avatar.rebase(tipped);
    CHECK(avatar.millilitres() == level);
    avatar.stand(6);
    CHECK(avatar.millilitres() < level / 2);
    avatar.stand(60);
    CHECK(avatar.volume() == 0);
}

TEST_CASE("snow builds on the hat and shoulders and not on the face", "[SNOW-8][SNOW-27]") {
    const character who = make_mannequin();
    const snow_avatar avatar = snowy(standing_scene(who));
    const posed_casters body = pose_casters(who, node_pose(who));
    const glm::vec3 head(node_pose(who)[find_node(who, "head")][3]);
    float hat = 0, left = 0, right = 0, face = 0;
    std::size_t face_vertices = 0;
    for (std::size_t v = 0; v < body.positions.size(); ++v) {
        const glm::vec3 p = body.positions[v];
        const float depth = snow_depth_at({avatar.store.texels}, to_map_axes(p, up_axis::y), avatar.rules);
        const std::string& name = who.meshes[body.meshes[v]].name;
        if (name == "hat") hat = std::max(hat, depth);
        if (name == "body" && p.y > 1.35F) (p.x > 0 ? left : right) = std::max(p.x > 0 ? left : right, depth);
        if (name == "head" && p.z > head.z + 0.05F && p.y < 1.7F)
            face = std::max(face, depth), ++face_vertices;
    }
    CHECK(hat > 0.025F);
    CHECK(std::min(left, right) > 0.01F);
    CHECK(face_vertices > 100);
    CHECK(face == 0);
}

TEST_CASE("running and shaking shed snow, and walking and turning do not", "[SNOW-17][SNOW-21]") {
    const snow_avatar avatar = snowy(disc_scene({128}, 0.3), {128});
    const auto reaching = [](double speed) {
        return [=](double t) { return speed * (t < 0.5 ? t * t : t - 0.25); };
    };
    CHECK(left_after(avatar, 10, reaching(3.2)) == 1);
    CHECK(left_after(avatar, 1.2, reaching(5.13)) < 0.5);
    CHECK(left_after(avatar, 7, reaching(5.13)) == 0);
    CHECK(left_after(avatar, 3, [](double t) { return 0.06 * std::sin(8 * std::numbers::pi * t); }) < 0.5);
    CHECK(left_after(avatar, 3, [](double t) { return std::lround(60 * t) % 2 == 0 ? 0.001 : 0; }) == 1);
}

TEST_CASE("turning on the spot changes no byte", "[SNOW-14][SNOW-17]") {
    // The map is in avatar space, so a turn reaches the snow only as the chest's small circle in the world.
    const snow_scene scene = standing_scene(make_mannequin(), {128});
    snow_avatar still = snowy(scene, {128}), turning = still;
    for (int frame = 0; frame < 120; ++frame) {
        const shelter_frame place =
            make_shelter_frame({0, 0, 0}, 0.1F * static_cast<float>(frame), up_axis::y);
        turning.rebase(scene);
        turning.wait(16667, {.position = from_map_point(place, {0, -0.05F, 0})});
        still.wait(16667);
    }
    CHECK(still.volume() > 0);
    CHECK((turning.store == still.store));
}

TEST_CASE("snow melts under cover while it is still snowing, and faster indoors", "[SNOW-16][SNOW-20]") {
    snow_avatar covered = snowy(disc_scene({128}, 0.3), {128}), indoors = covered, teleported = covered;
    covered.stand(32, {.snowfall = 1, .open_sky = 0});
    indoors.stand(32, {.snowfall = 1, .indoors = true});
    teleported.wait(1, {.teleported = true});
    CHECK(covered.store.texels[64 * 128 + 64].depth == 8192 * 3 / 4);
    CHECK(indoors.volume() == 0);
    CHECK(teleported.volume() == 0);
}

TEST_CASE("an umbrella opened over snowy shoulders starts bare, and their snow comes back", "[SNOW-13]") {
    const character open = make_mannequin({.hat = false, .umbrella = true}),
                    closed = without(open, "umbrella");
    snow_avatar avatar = snowy(standing_scene(closed));
    const double before = avatar.millilitres();
    const auto shown = [&](snow_layer layer) {
        return measure_snow_mesh({}, avatar.store.texels, avatar.rules, layer)->indices;
    };
    const std::uint32_t shown_before = shown(snow_layer::top);
    CHECK(shown(snow_layer::under) == 0);
    avatar.rebase(standing_scene(open));
    CHECK(shown(snow_layer::under) > shown_before / 2);
    CHECK(shown(snow_layer::under) + shown(snow_layer::top) >= shown_before);
    CHECK(snow_on(avatar, open, "umbrella") == 0);
    CHECK(avatar.millilitres() == before);
    avatar.stand(2);
    CHECK(snow_on(avatar, open, "umbrella") > 0);
    avatar.rebase(standing_scene(closed));
    CAPTURE(avatar.millilitres() / before);
    CHECK(avatar.millilitres() > 0.95 * before);
    CHECK(avatar.millilitres() < before);
}

TEST_CASE("a hat takes its snow with it", "[SNOW-11]") {
    const character who = make_mannequin();
    snow_avatar avatar = snowy(standing_scene(who));
    const std::uint64_t before = avatar.volume(), on_hat = snow_on(avatar, who, "hat");
    avatar.rebase(standing_scene(without(who, "hat")));
    CHECK(on_hat > before / 3);
    CHECK(avatar.volume() == before - on_hat);
}

TEST_CASE("30, 60 and 144 frames a second give the same bytes", "[SNOW-15]") {
    const snow_scene scene = standing_scene(make_mannequin(), {128});
    const auto run = [&](std::uint64_t rate) {
        snow_avatar avatar({128}, {.fall_rate_m_per_s = 0.011F});
        for (std::uint64_t frame = 0; frame < 4 * rate; ++frame) {
            avatar.rebase(scene);
            avatar.wait((frame + 1) * 1'000'000 / rate - frame * 1'000'000 / rate,
                        {.snowfall = 0.9F, .open_sky = 0.8F});
        }
        return avatar;
    };
    const snow_avatar slow = run(30);
    CHECK(slow.millilitres() > 1000);
    CHECK((run(60).store == slow.store));
    CHECK((run(144).store == slow.store));
}

TEST_CASE("a long pause is one step that ends near where the ticks would", "[SNOW-15]") {
    snow_avatar paused({128});
    paused.rebase(standing_scene(make_mannequin(), {128}));
    snow_avatar steady = paused;
    CHECK(paused.wait(100'000'000).ticks == 1600);
    steady.stand(100);
    CHECK(paused.millilitres() == Approx(steady.millilitres()).epsilon(0.01));
}

TEST_CASE("a change of tier or coverage keeps most of the snow", "[SNOW-23]") {
    const auto [from, to] = GENERATE(std::pair(shelter_grid{256}, shelter_grid{128}),
                                     std::pair(shelter_grid{128}, shelter_grid{256}),
                                     std::pair(shelter_grid{256}, shelter_grid{256, 1}));
    const character who = make_mannequin();
    snow_avatar old = snowy(standing_scene(who, from), from), fresh(to);
    REQUIRE(resample_snow(fresh.store.field(), old.store.field(), old.rules).ok());
    fresh.rebase(standing_scene(who, to));
    CAPTURE(fresh.millilitres() / old.millilitres());
    CHECK(fresh.millilitres() > 0.9 * old.millilitres());
    CHECK(fresh.volume() <= old.volume());
}

}  // namespace rigcoat::conformance
