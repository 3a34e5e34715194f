// What the functions promise for any input, and what they refuse.
#include <glm/ext/matrix_transform.hpp>

#include "characters/mannequin.hpp"
#include "characters/scenes/wetness.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// Loose vertices round the origin that face every way.
posed_surface loose_vertices(std::size_t count) {
    posed_surface made;
    for (std::size_t v = 0; v < count; ++v) {
        const float height = 2 * (static_cast<float>(v) + 0.5F) / static_cast<float>(count) - 1;
        const float turn = 2.4F * static_cast<float>(v), radius = std::sqrt(1 - height * height);
        made.normals.emplace_back(radius * std::cos(turn), height, radius * std::sin(turn));
        made.positions.push_back(0.5F * made.normals.back());
    }
    return made;
}

float draw_share() {
    return static_cast<float>(std::max(draw(-128, 257), 0)) / 256;
}

TEST_CASE("the clock goes dry only once the vertices have, and then nothing is due", "[WETNESS-7]") {
    const posed_surface surface = loose_vertices(20);
    holds(
        [&] {
            wet_avatar avatar;
            for (int spell = 0; spell < 4; ++spell) {
                const wetness_weather weather{.rain = draw_share(),
                                              .snowfall = draw_share(),
                                              .thaw = draw_share() / 8,
                                              .water_level_m = draw_share() - 0.6F};
                avatar.wait(draw(62500U, 30'000'000U), surface, weather);
            }
            const wetness_weather after{.indoors = draw(0, 2) == 1, .thaw = 0.25F + draw_share()};
            const std::uint64_t frame = draw(500'000U, 9'000'000U),
                                end = avatar.clock.microseconds + 350'000'000;
            while (!avatar.clock.dry()) {
                RC_ASSERT(avatar.clock.microseconds < end);
                // The last step clears everything. It must find no more than the step would have dried.
                const std::vector<vertex_wetness> before = avatar.state;
                if (avatar.wait(frame, surface, after).clear != 2) continue;
                const float dried =
                    static_cast<float>(frame + 125'000) * 1e-6F * (after.indoors ? 3.0F : 1.0F) / 64;
                for (const vertex_wetness vertex : before)
                    RC_ASSERT(vertex.water() <= dried && vertex.dusting() == 0);
            }
            RC_ASSERT(avatar.state == std::vector<vertex_wetness>(20));
            RC_ASSERT(
                !advance_wetness_clock(avatar.clock, end + frame, after, true, *make_wetness_rules()).due());
        },
        40);
}

TEST_CASE("rain, snowfall and drying do not depend on how ticks are grouped", "[WETNESS-8]") {
    const posed_surface surface = loose_vertices(30);
    holds(
        [&] {
            wet_avatar at_once, in_ticks;
            for (int spell = 0; spell < 3; ++spell) {
                const wetness_weather weather{.rain = draw_share(), .snowfall = draw_share()};
                const std::uint32_t ticks = draw(1U, 300U);
                at_once.wait(std::uint64_t{62500} * ticks, surface, weather);
                in_ticks.stand(ticks / 16.0, surface, weather);
                RC_ASSERT(at_once.state == in_ticks.state);
            }
        },
        30);
}

TEST_CASE("a rigid attachment gets the weather of its skinned copy", "[WETNESS-3][WETNESS-4]") {
    const character who = make_mannequin({.detail = 1});
    const posed_surface body = pose_surface(who, node_pose(who));
    const std::vector<shelter_texel> map = bare_map(body, {}, who.up);
    const glm::mat4 placement = glm::scale(
        glm::rotate(glm::translate(glm::mat4(1), {0.1F, 1.5F, 0}), 2.0F, {1, 2, 3}), {0.01F, -0.01F, 0.01F});
    posed_surface own = body;
    for (glm::vec3& position : own.positions) position = glm::inverse(placement) * glm::vec4(position, 1);
    for (glm::vec3& normal : own.normals)
        normal = glm::normalize(glm::transpose(glm::mat3(placement)) * normal);

    const wetness_step step{.ticks = 60, .sample = 1, .rain = 256, .wetting = 16384};
    std::vector<vertex_wetness> skinned(body.positions.size()), rigid = skinned;
    REQUIRE(tick_wetness(skinned, {body.positions, body.normals, *make_wetness_transform(who.up)}, step,
                         {map, {}}));
    REQUIRE(tick_wetness(rigid, {own.positions, own.normals, *make_wetness_transform(who.up, placement)},
                         step, {map, {}}));
    double error = 0, total = 0;
    for (std::size_t v = 0; v < rigid.size(); ++v) {
        error += double{std::abs(rigid[v].water() - skinned[v].water())};
        total += double{skinned[v].water()};
        // What is stored is the map's own query, rounded.
        const float cover = shelter_cover({map, {}}, to_map_axes(body.positions[v], who.up),
                                          to_map_axes(body.normals[v], who.up));
        REQUIRE(skinned[v].bits >> 24 == static_cast<std::uint32_t>(std::lround(32 * cover)));
    }
    CHECK(total > 100);
    CHECK(error < 0.02 * total);
}

TEST_CASE("mistakes are refused by name, with nothing written", "[WETNESS-8][WETNESS-15]") {
    const posed_surface surface = loose_vertices(4);
    const wetness_mesh mesh{surface.positions, surface.normals, *make_wetness_transform(up_axis::y)};
    const std::vector<vertex_wetness> before(4, {77});
    std::vector<vertex_wetness> state = before;
    const std::vector<shelter_texel> few(128 * 128);
    const wetness_step step{.ticks = 9, .sample = 1, .steep_drying = 999};
    CHECK_THAT(tick_wetness(state, mesh, step).message, says("give the map"));
    CHECK_THAT(tick_wetness(state, mesh, step, {few, {256, 0}}).message, says("one element a texel"));
    CHECK_THAT(tick_wetness(state, {mesh.positions, mesh.normals}, step).message,
               says("make_wetness_transform"));
    CHECK_THAT(tick_wetness(state, {mesh.positions, {}, mesh.transform}, step).message,
               says("a normal for each"));
    CHECK_THAT(make_wetness_rules({.indoor_drying = 0}).error().message, says("indoor_drying"));
    CHECK_THAT(make_wetness_rules({}, {.max_depth_m = 1}).error().message, says("max_depth_m"));

    std::vector<wetness_source> sources(4);
    CHECK(match_wetness(std::span(sources).first(3), mesh, mesh).part == 0);
    CHECK(match_wetness(sources, mesh, {mesh.positions, mesh.normals}).part == 1);
    CHECK_THAT(carry_wetness(state, state, sources).message, says("overlap"));
    CHECK(carry_wetness(state, before, std::span(sources).first(3)).code == errc::size_mismatch);
    sources[3].words[2] = 4;
    CHECK(carry_wetness(state, std::vector<vertex_wetness>(4), sources).index == 3);
    CHECK((state == before));

    sources[3] = {};
    CHECK(count_allocations([&] {
              if (tick_wetness(state, mesh, step, {few, {128, 0}}))
                  static_cast<void>(carry_wetness(state, before, sources));
          }).calls == 0);
}

TEST_CASE("a pass's workgroups reach every job, within every API's limits", "[WETNESS-16][WETNESS-17]") {
    CHECK(wetness_pass(wetness_buffers<int>{}, {}).workgroups()[0] == 0);
    for (const std::size_t count : {1U, 100U, 65535U, 65536U, 200'000U}) {
        std::vector<wetness_carry_job> jobs(count);
        jobs.back().vertex_count = 1;
        const auto [x, y, z] = wetness_carry_pass(wetness_buffers<int>{}, jobs).workgroups();
        CHECK((x >= 1 && y <= 65535 && std::size_t{y} * z >= count));
    }
}

}  // namespace
}  // namespace rigcoat::conformance
