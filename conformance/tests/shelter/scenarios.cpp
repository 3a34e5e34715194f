#include <numbers>

#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "tests/shelter/scene.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance::shelter_tests {
namespace {

constexpr glm::vec3 upward(0, 0, 1);

struct wearer {
    character who;
    posed_casters casters = pose_casters(who, node_pose(who));

    [[nodiscard]] std::vector<surface_point> points_of(const std::string& mesh, float least_up = -2) const {
        auto points = surface_points(casters, 6000, least_up);
        std::erase_if(points, [&](const surface_point& p) { return who.meshes[p.mesh].name != mesh; });
        REQUIRE(points.size() > 5);
        return points;
    }

    /// The middle of the canopy and its radius, in map space.
    [[nodiscard]] std::pair<glm::vec3, float> canopy() const {
        glm::vec3 low(HUGE_VALF), high(-HUGE_VALF);
        for (const surface_point& p : points_of("umbrella", 0.5F)) {
            low = glm::min(low, p.position);
            high = glm::max(high, p.position);
        }
        return {{(low.x + high.x) / 2, (low.y + high.y) / 2, high.z}, (high.x - low.x) / 2};
    }
};

const wearer& with_umbrella() {
    static const wearer made{make_mannequin({.hat = false, .umbrella = true})};
    return made;
}

double mean_exposure(const drawn_map& map, const std::vector<surface_point>& points) {
    double sum = 0;
    for (const surface_point& p : points) sum += double{shelter_exposure(map.view(), p.position, p.normal)};
    return sum / static_cast<double>(points.size());
}

/// Every splash of a drop that is followed at 30 Hz until it is under the ground.
std::vector<shelter_splash> splashes_of(const drawn_map& map, glm::vec3 drop, const glm::vec3& velocity) {
    std::vector<shelter_splash> out;
    while (drop.z > 0) {
        const glm::vec3 next = drop + velocity / 30.0F;
        if (const shelter_splash splash = trace_shelter_drop(map.view(), drop, next); splash.hit)
            out.push_back(splash);
        drop = next;
    }
    return out;
}

/// The share of up-facing points on which the map and exact rays agree, at 256² and at 128².
glm::dvec2 agreement(const posed_casters& avatar, std::uint32_t level, glm::vec2 slant = {0.0F, 0.0F}) {
    const auto points = surface_points(avatar, 3000, 0.3F);
    const ray_caster rays(avatar, slant);
    const drawn_map large(avatar, {256, level}, slant), little(avatar, {128, level}, slant);
    glm::dvec2 agreed(0);
    for (const surface_point& p : points) {
        const bool covered = rays.covered(p.position);
        agreed.x += (shelter_cover(large.view(), p.position, p.normal) > 0.5F) == covered ? 1 : 0;
        agreed.y += (shelter_cover(little.view(), p.position, p.normal) > 0.5F) == covered ? 1 : 0;
    }
    return agreed / static_cast<double>(points.size());
}

TEST_CASE("an umbrella keeps the wearer and the ground dry, and gets wet",
          "[shelter][SHELTER-23][SHELTER-24]") {
    const wearer& avatar = with_umbrella();
    const drawn_map map(avatar.casters, {GENERATE(128U, 256U), 0});
    for (const char* part : {"hand_left", "hand_right", "head", "body"}) {
        INFO(part);
        CHECK(mean_exposure(map, avatar.points_of(part)) == 0);
    }
    const ray_caster rays(avatar.casters);
    auto top = avatar.points_of("umbrella", 0.5F);
    std::erase_if(top, [&](const surface_point& p) { return rays.covered(p.position); });
    CHECK(mean_exposure(map, top) > 0.75);

    const auto [centre, radius] = avatar.canopy();
    for (int step = 0; step < 16; ++step) {
        const glm::vec3 out(std::cos(0.4 * step), std::sin(0.4 * step), 0), ground(centre.x, centre.y, 0);
        CHECK(shelter_ground_dryness(map.view(), ground + 0.8F * radius * out) == 1);
        CHECK(shelter_ground_dryness(map.view(), ground + 1.2F * radius * out) == 0);
    }
}

TEST_CASE("a brim keeps the face dry", "[shelter][SHELTER-23]") {
    const wearer hatted{make_mannequin()}, bare{make_mannequin({.hat = false})};
    const drawn_map map(hatted.casters, {});
    const float brim = std::ranges::min(hatted.points_of("hat"), {}, [](const surface_point& p) {
                           return p.position.z;
                       }).position.z;
    auto face = hatted.points_of("head", 0.1F);
    std::erase_if(face, [brim](const surface_point& p) { return p.position.z > brim; });
    REQUIRE(face.size() > 20);
    CHECK(mean_exposure(map, face) == 0);
    CHECK(mean_exposure(map, hatted.points_of("hat", 0.5F)) > 0.6);
    const drawn_map hatless(bare.casters, {});
    CHECK(std::ranges::count_if(face, [&](const surface_point& p) {
              return shelter_exposure(hatless.view(), p.position, p.normal) > 0.25F;
          }) > 5);
}

TEST_CASE("no drop tunnels through a canopy at 9 m/s and 30 Hz", "[shelter][SHELTER-26][SHELTER-27]") {
    const wearer& avatar = with_umbrella();
    const drawn_map map(avatar.casters, {GENERATE(128U, 256U), 0});
    const ray_caster rays(avatar.casters);
    const auto [centre, radius] = avatar.canopy();
    generator random(1);
    for (int i = 0; i < 2000; ++i) {
        const float angle = random.real(0, 2 * std::numbers::pi);
        const float share = random.real(0.1, 0.85);
        glm::vec3 target = centre + share * radius * glm::vec3(std::cos(angle), std::sin(angle), 0);
        target.z = static_cast<float>(rays.top(target));
        const glm::vec3 wind{random.real(-4, 4), random.real(-4, 4), 0};
        const glm::vec3 velocity = (i % 2 == 0 ? glm::vec3(0) : wind) - 9.0F * upward;

        const auto splashes = splashes_of(map, target - velocity * random.real(0.1, 0.2), velocity);
        REQUIRE(!splashes.empty());
        // Sideways, a step may overshoot by a texel's diagonal, and the texel's own height is half of one
        // out.
        const glm::vec3 landed = splashes[0].position;
        REQUIRE(glm::length(glm::vec2(landed - target)) < 3 * map.grid.texel_width_m());
        REQUIRE(std::abs(double{landed.z} - rays.top(landed)) < double{map.grid.texel_width_m()});
        if (share < 0.4F) continue;  // the tip stands up from the middle
        REQUIRE(splashes[0].normal.z > 0.5F);
        REQUIRE(glm::dot(glm::vec2(splashes[0].normal), glm::vec2(target - centre)) > 0);
    }
}

TEST_CASE("a drop blown in under the rim does not splash on top", "[shelter][SHELTER-26]") {
    const wearer& avatar = with_umbrella();
    const drawn_map map(avatar.casters, {GENERATE(128U, 256U), 0});
    const ray_caster rays(avatar.casters);
    const auto [centre, radius] = avatar.canopy();
    generator random(2);
    for (int i = 0; i < 2000; ++i) {
        const float angle = random.real(0, 2 * std::numbers::pi);
        const glm::vec3 out(std::cos(angle), std::sin(angle), 0);
        const float rim = static_cast<float>(rays.top(centre + 0.85F * radius * out));
        const glm::vec3 under = glm::vec3(centre.x, centre.y, rim - random.real(0.25, 0.6)) + radius * out;
        const glm::vec3 velocity = -random.real(3, 9) * out - 9.0F * upward;
        for (const shelter_splash& splash :
             splashes_of(map, under - velocity * random.real(0.05, 0.1), velocity))
            REQUIRE(splash.position.z < under.z);
    }
}

TEST_CASE("the map moves and turns with the avatar, even 4 km out", "[shelter][SHELTER-5]") {
    const wearer& avatar = with_umbrella();
    const drawn_map map(avatar.casters, {});
    const up_axis up = GENERATE(up_axis::y, up_axis::z);
    generator random(3);
    for (int i = 0; i < 3000; ++i) {
        const glm::vec3 position{random.real(3900, 4000), random.real(-4000, -3900), random.real(3900, 4000)};
        const float yaw = random.real(-4, 4);
        const shelter_frame frame = make_shelter_frame(position, yaw, up);
        const glm::vec3 local{random.real(-1, 1), random.real(-1, 1), random.real(0, 1)};

        // The engine's own placement: a turn about the up axis, then the move.
        const glm::dquat turn = glm::angleAxis(double{yaw}, glm::dvec3(from_map_axes(upward, up)));
        const glm::vec3 world(glm::dvec3(position) + turn * glm::dvec3(from_map_axes(local, up)));
        const glm::vec3 found = to_map_point(frame, world);
        REQUIRE(glm::distance(found, local) < 0.00025F);
        REQUIRE(glm::distance(from_map_point(frame, local), world) < 0.0005F);
        // A quarter of a millimetre is a fortieth of a texel.
        REQUIRE(std::abs(shelter_cover(map.view(), found, upward) -
                         shelter_cover(map.view(), local, upward)) < 0.06F);
    }
}

TEST_CASE("Y-up and Z-up avatars have the same map", "[shelter][SHELTER-5][SHELTER-8]") {
    const posed_casters& avatar = with_umbrella().casters;
    std::vector<glm::vec3> turned;
    for (const glm::vec3& p : avatar.positions) turned.emplace_back(p.x, -p.z, p.y);
    std::vector<std::uint32_t> scratch(65536);
    std::vector<shelter_texel> state(65536);
    REQUIRE(raster_shelter(scratch, {}, {turned, avatar.indices}, *make_shelter_transform({}, up_axis::z)));
    REQUIRE(resolve_shelter(state, scratch));
    CHECK((state == drawn_map(avatar, {}).state));
}

TEST_CASE("a rigid attachment is drawn from its own positions", "[shelter][SHELTER-8]") {
    const wearer& avatar = with_umbrella();
    const mesh& umbrella = *std::ranges::find(avatar.who.meshes, "umbrella", &mesh::name);
    const glm::mat4 placement = palette(umbrella, node_pose(avatar.who))[0];
    const auto transform = make_shelter_transform({}, up_axis::y, {.placement = placement});
    const auto exact = exact_positions(umbrella, node_pose(avatar.who));
    for (std::size_t i = 0; i < exact.size(); ++i) {
        const shelter_vertex v = detail::snap_shelter_vertex(*transform, umbrella.positions[i]);
        const glm::dvec3 real(exact[i].x * 6553.6 + 8192, -exact[i].z * 6553.6 + 8192,
                              exact[i].y * 8192 + 8192);
        REQUIRE(glm::distance(glm::dvec3(v.x, v.y, v.z), real) < 2.5);
    }
}

TEST_CASE("a wind map agrees with slanted rays, where an upright one does not", "[shelter][SHELTER-6]") {
    const posed_casters avatar = wearer{make_mannequin({.umbrella = GENERATE(false, true)})}.casters;
    const glm::vec2 slant = shelter_slant({3.276F, 0, -9});  // 20°
    const glm::dvec2 agreed = agreement(avatar, 0, slant);
    const ray_caster rays(avatar, slant);
    const drawn_map upright(avatar, {});
    int wrong = 0;
    for (const surface_point& p : surface_points(avatar, 3000, 0.3F))
        wrong +=
            (shelter_cover(upright.view(), p.position, p.normal) > 0.5F) != rays.covered(p.position) ? 1 : 0;
    CAPTURE(agreed.x, agreed.y, wrong);
    CHECK(agreed.x >= 0.98);
    CHECK(agreed.y >= 0.96);
    CHECK(wrong > 3 * 3000 * (1 - agreed.x));
}

TEST_CASE("a wind map's own coverage keeps a held-out hand dry in a gale",
          "[shelter][SHELTER-6][SHELTER-7]") {
    const posed_casters canopy{.positions = {{0.3F, 2.1F, -0.4F}, {0.9F, 2.1F, 0}, {0.3F, 2.1F, 0.4F}},
                               .indices = {0, 1, 2},
                               .meshes = {}};
    const glm::vec2 slant = shelter_slant({9, 0, -9});
    const auto cover_of_hand = [&](glm::vec2 fitted_to) {
        const auto fit = fit_shelter_coverage({-1, 0, -1}, {1, 2.1F, 1}, up_axis::y, 0, {.slant = fitted_to});
        return shelter_cover(drawn_map(canopy, {256, fit->level}, slant).view(), {1, 0, 1.6F}, upward);
    };
    CHECK(cover_of_hand(slant) == 1);
    CHECK(cover_of_hand({0, 0}) == 0);  // the upright map's level leaves the canopy off a wind map
}

void check_agreement(const std::vector<character>& cast) {
    glm::dvec2 mean(0), worst(1);
    for (const character& who : cast) {
        const posed_casters avatar = pose_casters(who, node_pose(who));
        const glm::dvec2 agreed =
            agreement(avatar, fit_shelter_coverage(avatar.low, avatar.high, who.up)->level);
        mean += agreed / static_cast<double>(cast.size());
        worst = glm::min(worst, agreed);
    }
    CAPTURE(cast.size(), worst.x, worst.y);
    CHECK(mean.x >= 0.98);
    CHECK(mean.y >= 0.96);
}

std::vector<character> mannequins() {
    return {make_mannequin(), make_mannequin({.hat = false}), with_umbrella().who};
}

TEST_CASE("cover agrees with exact rays", "[shelter][SHELTER-21][SHELTER-22]") {
    check_agreement(mannequins());
}

TEST_CASE("cover agrees with exact rays on real characters", "[.corpus][SHELTER-21][SHELTER-22]") {
    std::vector<character> cast = mannequins();
    for (const char* name : {"M2M_Sintel", "M2M_Mannequin_Clips", "M2M_Horse", "KayKit_Mage",
                             "Quaternius_Witch", "Quaternius_Beach", "VALID_Black_M_1_Util",
                             "GDQuest_Mannequiny", "Kenney_Soldier", "Khronos_CesiumMan"})
        cast.push_back(load_character(corpus_file(std::string("real/") + name + ".glb")));
    check_agreement(cast);
}

void check_too_large(const glm::vec3& low, const glm::vec3& high) {
    const auto fit = fit_shelter_coverage(low, high, up_axis::y);
    REQUIRE(fit->clipped);
    CHECK(fit->level == 2);
    const float scale = fit->fitting_scale;
    CHECK_FALSE(fit_shelter_coverage(low * scale, high * scale, up_axis::y)->clipped);
    CHECK(fit_shelter_coverage(low * scale * 1.01F, high * scale * 1.01F, up_axis::y)->clipped);
}

TEST_CASE("an avatar past the cap is reported with a scale that fits", "[shelter][SHELTER-7]") {
    check_too_large({-13, 0, -88}, {13, 79, 67});
}

TEST_CASE("a model in centimetres is reported with a scale that fits", "[.corpus][SHELTER-7]") {
    const character fox = load_character(corpus_file("real/Khronos_Fox.glb"));
    const posed_casters posed = pose_casters(fox, node_pose(fox));
    check_too_large(posed.low, posed.high);
}

}  // namespace
}  // namespace rigcoat::conformance::shelter_tests
