// The mannequin in each kind of weather, with the default options.
#include "characters/mannequin.hpp"
#include "characters/scenes/snow.hpp"
#include "characters/scenes/wetness.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

constexpr std::uint64_t a_tick = 62500;
constexpr shelter_grid fine{256, 0};
using region = std::vector<std::size_t>;

/// The mannequin in a pose, with its map.
struct figure {
    character who;
    posed_surface surface;
    std::vector<shelter_texel> texels;

    explicit figure(const mannequin_options& options) : who(make_mannequin(options)) { take(node_pose(who)); }

    void take(const pose& nodes) {
        surface = pose_surface(who, nodes);
        texels = bare_map(surface, fine, who.up);
    }

    /// Leaves a mesh's vertices where they are, but out of the map.
    void put_away(const std::string& name) {
        std::ranges::find(who.meshes, name, &mesh::name)->indices.clear();
        take(node_pose(who));
    }

    [[nodiscard]] shelter_view map() const { return {texels, fine}; }

    template <class Test>
    [[nodiscard]] region where(const std::string& name, Test test) const {
        region found;
        for (std::size_t v = 0; v < surface.positions.size(); ++v) {
            if (who.meshes[surface.meshes[v]].name == name && test(surface.positions[v], surface.normals[v]))
                found.push_back(v);
        }
        REQUIRE(found.size() >= 5);
        return found;
    }

    [[nodiscard]] region shoulders() const {
        return where("body", [](glm::vec3 p, glm::vec3 n) {
            return p.y > 1.4F && std::abs(p.x) > 0.12F && std::abs(p.x) < 0.2F && n.y > 0.8F;
        });
    }
};

double mean(const wet_avatar& avatar, const region& vertices,
            float (vertex_wetness::*field)() const noexcept = &vertex_wetness::water) {
    double sum = 0;
    for (const std::size_t v : vertices) sum += double{(avatar.state[v].*field)()};
    return sum / static_cast<double>(vertices.size());
}

double mean_dusting(const wet_avatar& avatar, const region& vertices) {
    return mean(avatar, vertices, &vertex_wetness::dusting);
}

TEST_CASE("an umbrella opened in rain leaves the wearer wet, then dry", "[WETNESS-12]") {
    const figure covered({.hat = false, .umbrella = true, .detail = 1});
    figure bare = covered;
    bare.put_away("umbrella");
    const region shoulders = bare.shoulders();
    wet_avatar avatar;
    avatar.stand(10, bare.surface, {.rain = 1}, bare.map());
    CHECK(mean(avatar, shoulders) > 0.95);
    const double soaked = mean(avatar, shoulders);

    avatar.stand(1, covered.surface, {.rain = 1}, covered.map());
    CHECK(mean(avatar, shoulders) == Approx(soaked).margin(0.03));
    avatar.stand(20, covered.surface, {.rain = 1});
    CHECK(mean(avatar, shoulders) == Approx(0.62).margin(0.08));
    avatar.stand(44, covered.surface, {.rain = 1});
    CHECK(mean(avatar, shoulders) == 0);
    CHECK(mean(avatar, covered.where("umbrella", [](glm::vec3 p, glm::vec3 n) {
              return n.y > 0.8F && p.y > 1.9F;
          })) > 0.9);
}

TEST_CASE("the face under a brim stays dry and bare", "[WETNESS-9][WETNESS-11]") {
    const figure hatted({.detail = 2});
    figure bare = hatted;
    bare.put_away("hat");
    const region face = hatted.where(
        "head", [](glm::vec3 p, glm::vec3 n) { return p.z > 0.04F && p.y < 1.72F && n.y > 0.2F; });
    const wetness_weather sleet{.rain = 1, .snowfall = 1};
    wet_avatar with, without;
    with.stand(20, hatted.surface, sleet, hatted.map());
    without.stand(20, bare.surface, sleet, bare.map());
    CHECK(mean(with, face) == 0);
    CHECK(mean_dusting(with, face) == 0);
    CHECK(mean(without, face) > 0.4);
    CHECK(mean_dusting(without, face) > 0.25);

    SECTION("after it has lost its map") {
        with.stand(20, hatted.surface, sleet);
        CHECK(mean(with, face) + mean_dusting(with, face) == 0);
    }
    SECTION("once it gets its first map") {
        wet_avatar distant;
        distant.stand(20, hatted.surface, sleet);
        const region crown =
            hatted.where("hat", [](glm::vec3 p, glm::vec3 n) { return n.y > 0.95F && p.y > 1.8F; });
        CHECK(mean_dusting(distant, crown) == 1);
        CHECK(mean(distant, face) > 0.4);
        distant.wait(0, hatted.surface, sleet, hatted.map());
        CHECK(mean(distant, face) + mean_dusting(distant, face) == 0);
        CHECK(mean_dusting(distant, crown) == 1);
    }
}

TEST_CASE("swinging forearms gather a dusting", "[WETNESS-11]") {
    figure walker({.detail = 1});
    const clip& walk = find_clip(walker.who, "walk");
    const std::vector<std::uint16_t> tags = snow_tags(walker.who);
    constexpr std::size_t count = 16;
    std::vector<std::pair<posed_surface, std::vector<shelter_texel>>> frames;
    for (std::size_t k = 0; k < count; ++k) {
        walker.take(clip_pose(walker.who, walk, walk.seconds * static_cast<double>(k) / count));
        frames.emplace_back(walker.surface, walker.texels);
    }
    region forearms;
    for (std::size_t v = 0; v < tags.size(); ++v) {
        const bool turns_up =
            std::ranges::any_of(frames, [v](const auto& f) { return f.first.normals[v].y > 0.3F; });
        if (turns_up && tags[v] < walker.who.nodes.size() &&
            walker.who.nodes[tags[v]].name.starts_with("forearm"))
            forearms.push_back(v);
    }
    REQUIRE(forearms.size() > 20);
    wet_avatar avatar;
    for (std::size_t tick = 0; tick < 60 * count; ++tick)
        avatar.wait(a_tick, frames[tick % count].first, {.snowfall = 1}, {frames[tick % count].second, fine});
    CHECK(mean_dusting(avatar, forearms) > 0.5);
}

TEST_CASE("melting snow wets what it lay on, for as long as it lasts", "[WETNESS-12][WETNESS-7]") {
    const figure body({.hat = false, .detail = 1});
    const pose still = node_pose(body.who);
    snow_avatar snow(fine);
    snow.rebase(make_snow_scene(body.who, fine, still, still));
    wet_avatar avatar;
    const auto pass = [&](int seconds, bool indoors) {
        for (int second = 0; second < seconds; ++second) {
            snow.wait(1'000'000, {.indoors = indoors});
            avatar.wait(1'000'000, body.surface, {.snowfall = 1, .indoors = indoors},
                        {snow.store.texels, fine});
        }
    };
    const region crown =
        body.where("head", [](glm::vec3 p, glm::vec3 n) { return n.y > 0.9F && p.y > 1.7F; });
    pass(130, false);
    CHECK(mean(avatar, crown) == 0);
    CHECK(mean_dusting(avatar, crown) == 1);
    // The dusting is gone after 8 s. Without the snow's melt, 10 s more would dry half of its water.
    pass(18, true);
    CHECK(snow.volume() > 0);
    CHECK(mean_dusting(avatar, crown) == 0);
    CHECK(mean(avatar, crown) > 0.95);
    pass(45, true);
    CHECK(snow.volume() == 0);
    CHECK(mean(avatar, crown) == 0);
    pass(25, true);
    CHECK(avatar.clock.dry());
}

TEST_CASE("a wader is soaked to the water's level, and dries sooner indoors", "[WETNESS-13][WETNESS-6]") {
    const figure body({.detail = 1});
    const region legs = body.where("body", [](glm::vec3 p, glm::vec3) { return p.y < 0.599F; });
    wet_avatar outside;
    outside.wait(a_tick, body.surface, {.water_level_m = 0.6F});
    CHECK(mean(outside, legs) == 1);
    CHECK(mean(outside, body.where("body", [](glm::vec3 p, glm::vec3) { return p.y > 0.601F; })) == 0);
    wet_avatar inside = outside;
    outside.stand(5, body.surface, {});
    inside.stand(5, body.surface, {.indoors = true});
    CHECK(1 - mean(inside, legs) == Approx(3 * (1 - mean(outside, legs))).epsilon(0.01));
    CHECK(mean(outside, legs) < 0.9);
}

TEST_CASE("30, 60 and 144 Hz give the same bytes", "[WETNESS-5]") {
    const figure body({.detail = 1});
    const std::vector<wetness_weather> spells{
        {.rain = 0.3F}, {.snowfall = 0.7F}, {.thaw = 0.4F}, {.indoors = true}};
    const auto at_rate = [&](std::uint64_t hertz) {
        wet_avatar avatar;
        std::vector<std::vector<vertex_wetness>> after;
        avatar.wait(0, body.surface, spells[0], body.map());
        for (std::uint64_t frame = 1; frame <= 12 * hertz; ++frame) {
            avatar.wait(frame * 1'000'000 / hertz - avatar.clock.microseconds, body.surface,
                        spells[(frame - 1) / (3 * hertz)], frame % 4 == 0 ? body.map() : shelter_view{});
            if (frame % hertz == 0) after.push_back(avatar.state);
        }
        return after;
    };
    const auto slow = at_rate(30);
    CHECK((std::ranges::adjacent_find(slow) == slow.end()));
    CHECK((at_rate(60) == slow));
    CHECK((at_rate(144) == slow));
}

TEST_CASE("another LOD takes about the weather that it would have had", "[WETNESS-14][WETNESS-15]") {
    const std::array lods{figure({.detail = 1}), figure({.detail = 2})};
    const wetness_transform skinned = *make_wetness_transform(up_axis::y);
    std::array<wet_avatar, 2> own;
    for (std::size_t k = 0; k < 2; ++k) {
        own[k].stand(1, lods[k].surface, {.water_level_m = 0.7F}, lods[k].map());
        own[k].stand(6, lods[k].surface, {.rain = 1, .snowfall = 1});
    }
    for (const auto& [to, from] : {std::pair{0U, 1U}, {1U, 0U}, {1U, 1U}}) {
        const posed_surface &a = lods[to].surface, &b = lods[from].surface;
        std::vector<wetness_source> sources(a.positions.size());
        std::vector<vertex_wetness> carried(sources.size());
        REQUIRE(match_wetness(sources, {a.positions, a.normals, skinned}, {b.positions, b.normals, skinned}));
        REQUIRE(carry_wetness(carried, own[from].state, sources));
        double error = 0, total = 0;
        for (std::size_t v = 0; v < carried.size(); ++v) {
            const vertex_wetness right = own[to].state[v];
            error += double{std::abs(carried[v].water() - right.water()) +
                            std::abs(carried[v].dusting() - right.dusting())};
            total += double{right.water() + right.dusting()};
        }
        CHECK(error <= (to == from ? 0 : 0.15) * total);
    }
}

}  // namespace
}  // namespace rigcoat::conformance
