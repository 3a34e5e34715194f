#include <set>

#include <glm/geometric.hpp>

#include "tests/snow/shapes.hpp"

namespace rigcoat::conformance {

TEST_CASE("the mesh is open only where it meets the body, and spans no ledge",
          "[SNOW-24][SNOW-25][SNOW-26]") {
    holds(
        [] {
            const snow_samples::sample s = draw_snow_sample(draw(0, 2) != 0);
            const snow_avatar avatar = avatar_of(s);
            const snow_triangles snow = make_snow_triangles(avatar.store, avatar.rules, up_axis::z);
            const double width = s.grid.texel_width_m();
            // The ground under a vertex: one texel's for a centre, and the two beside it for a rim.
            const auto ground = [&](std::uint32_t vertex, double nudge) {
                const auto along = [&](float x) {
                    return static_cast<int>(std::floor(double{x} / width + s.grid.size / 2.0 + nudge));
                };
                const glm::vec3 p = snow.positions[vertex];
                return detail::texel_at(s.grid, std::span(avatar.store.texels), along(p.x), along(p.y))
                    .height;
            };
            const auto on_the_body = [&](std::uint32_t vertex) {
                const double height = (double{snow.positions[vertex].z} + 1) * 8192;
                const int a = ground(vertex, -0.25), b = ground(vertex, 0.25);
                return height == a || height == b || 2 * height == a + b;
            };

            std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
            std::set<std::uint32_t> used;
            double deepest = 0;
            for (const shelter_texel& texel : s.state) deepest = std::max(deepest, texel.depth * 0x1p-18);
            for (std::size_t k = 0; k < snow.indices.size(); k += 3) {
                const std::array corners{snow.indices[k], snow.indices[k + 1], snow.indices[k + 2]};
                const auto at = [&](std::size_t c) { return glm::dvec3(snow.positions.at(corners[c % 3])); };
                RC_ASSERT(glm::cross(at(1) - at(0), at(2) - at(0)).z >= 0);
                // Round one corner there are at most three steps between texels, and half a step to each rim.
                const double most =
                    4 * (avatar.rules.ledge + s.grid.texel_width() * avatar.rules.slide_end / 256.0) / 8192;
                for (std::size_t c = 0; c < 3; ++c) {
                    RC_ASSERT(edges.emplace(corners[c], corners[(c + 1) % 3]).second);
                    RC_ASSERT(std::abs(at(c).z - at(c + 1).z) <= most + deepest);
                    used.insert(corners[c]);
                }
            }
            RC_ASSERT(used.size() == snow.positions.size());
            for (const auto& [from, to] : edges)
                RC_ASSERT(edges.contains({to, from}) || (on_the_body(from) && on_the_body(to)));
            for (const glm::vec3& normal : snow.normals)
                RC_ASSERT(std::abs(glm::length(normal) - 1) < 1e-6F && normal.z > 0);
        },
        60);
}

TEST_CASE("the mesh takes 16-bit indices until it outgrows them", "[SNOW-25]") {
    const snow_rules rules = *make_snow_rules();
    const bool too_much = GENERATE(false, true);
    const snow_store store = scattered_snow(too_much);
    snow_triangles wide = make_snow_triangles(store, rules, up_axis::z);
    std::vector<std::uint16_t> narrow(wide.indices.size());
    const auto build = [&] {
        return build_snow_mesh({.positions = wide.positions, .normals = wide.normals, .indices16 = narrow},
                               store.grid, store.texels, rules, up_axis::z);
    };
    if (too_much) {
        CHECK(build().error().code == errc::out_of_range);
        CHECK_THAT(build().error().message, says("16-bit"));
        CHECK(std::ranges::max(narrow) == 0);
        return;
    }
    CHECK(build()->vertices == 65535);
    CHECK(std::ranges::equal(narrow, wide.indices));
    narrow.pop_back();
    CHECK(build().error().code == errc::size_mismatch);
}

TEST_CASE("the mesh of a dome encloses its snow", "[SNOW-24]") {
    snow_avatar avatar;
    avatar.rebase(disc_scene({}, 0.3));
    snow_for(avatar);
    const snow_triangles snow = make_snow_triangles(avatar.store, avatar.rules, up_axis::y);
    double cubic_metres = 0;
    for (std::size_t k = 0; k < snow.indices.size(); k += 3) {
        const auto at = [&](std::size_t c) {
            return glm::dvec3(snow.positions[snow.indices[k + c]]) - glm::dvec3(0, 1.5, 0);
        };
        cubic_metres += glm::dot(at(0), glm::cross(at(1), at(2))) / 6;
    }
    CHECK(1e6 * cubic_metres == Approx(avatar.millilitres()).epsilon(0.05));
}

}  // namespace rigcoat::conformance
