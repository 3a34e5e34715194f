#include <map>
#include <numbers>
#include <set>

#include <glm/geometric.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include <rigcoat/shelter/raster.hpp>

#include "tests/snow/shapes.hpp"

namespace rigcoat::conformance {
namespace {

/// The edges that only one triangle has, each from a vertex to the next along the rim.
std::map<std::uint32_t, std::uint32_t> rim_of(const snow_triangles& snow) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
    for (std::size_t k = 0; k < snow.indices.size(); ++k)
        edges.emplace(snow.indices[k], snow.indices[k - k % 3 + (k + 1) % 3]);
    std::map<std::uint32_t, std::uint32_t> rim;
    for (const auto& [from, to] : edges)
        if (!edges.contains({to, from})) rim.emplace(from, to);
    return rim;
}

double degrees_between(const glm::dvec3& a, const glm::dvec3& b) {
    return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

/// Deep snow, with z up, on a level disc that the rasteriser has drawn.
snow_triangles snowy_disc(float radius, const glm::mat4& placement) {
    std::vector<glm::vec3> positions{{0, 0, 1.5F}};
    std::vector<std::uint32_t> indices;
    for (std::uint32_t k = 0; k < 96; ++k) {
        const float angle = std::numbers::pi_v<float> * static_cast<float>(k) / 48;
        positions.emplace_back(radius * std::cos(angle), radius * std::sin(angle), 1.5F);
        indices.insert(indices.end(), {0, k + 1, (k + 1) % 96 + 1});
    }
    snow_scene scene{std::vector<std::uint32_t>(65536), {}};
    REQUIRE(raster_shelter(scene.raster, {}, {positions, indices},
                           *make_shelter_transform({}, up_axis::z, {.placement = placement}))
                .ok());
    snow_avatar avatar;
    avatar.rebase(scene);
    snow_for(avatar);
    return make_snow_triangles(avatar.store, avatar.rules, up_axis::z);
}

/// The RMS angle between the normals and those of the best dome about an axis. That dome's tilt at a radius
/// comes from a line fitted to the vertices within half a texel of it.
double normal_noise(const snow_triangles& snow, const glm::dvec3& axis) {
    std::vector<glm::dvec3> outward;
    std::vector<double> radii, tilts;
    for (std::size_t v = 0; v < snow.positions.size(); ++v) {
        const glm::dvec3 away = (glm::dvec3(snow.positions[v]) - axis) * glm::dvec3(1, 1, 0);
        radii.push_back(glm::length(away));
        outward.push_back(away / std::max(radii.back(), 1e-9));
        tilts.push_back(
            std::atan2(glm::dot(glm::dvec3(snow.normals[v]), outward.back()), double{snow.normals[v].z}));
    }
    double squares = 0;
    for (std::size_t v = 0; v < radii.size(); ++v) {
        double count = 0, x = 0, xx = 0, y = 0, xy = 0;
        for (std::size_t other = 0; other < radii.size(); ++other) {
            const double apart = radii[other] - radii[v];
            if (std::abs(apart) > 2.5 / 512) continue;
            count += 1, x += apart, xx += apart * apart, y += tilts[other], xy += apart * tilts[other];
        }
        const double spread = count * xx - x * x,
                     tilt = spread > 1e-12 ? (y * xx - x * xy) / spread : y / count;
        squares += std::pow(
            degrees_between(snow.normals[v], outward[v] * std::sin(tilt) + glm::dvec3(0, 0, std::cos(tilt))),
            2);
    }
    return std::sqrt(squares / static_cast<double>(radii.size()));
}

}  // namespace

TEST_CASE("the mesh is open only at its rims, never folds, and spans no ledge",
          "[SNOW-24][SNOW-25][SNOW-26][SNOW-32]") {
    holds(
        [] {
            const snow_samples::sample s = draw_snow_sample(draw(0, 2) != 0);
            const snow_avatar avatar = avatar_of(s);
            const snow_triangles snow = make_snow_triangles(avatar.store, avatar.rules, up_axis::z);
            const auto texel_of = [&](std::uint32_t v) {
                return glm::ivec2(detail::snow_vertex_texel(s.grid, snow.positions.at(v).x),
                                  detail::snow_vertex_texel(s.grid, snow.positions[v].y));
            };
            const auto is_centre = [&](std::uint32_t v) { return v == 0 || texel_of(v - 1) != texel_of(v); };
            const auto height_of = [&](std::uint32_t v) {
                return int{
                    avatar.store.texels[detail::texel_index(s.grid, texel_of(v).x, texel_of(v).y)].height};
            };
            const auto reach = static_cast<int>(detail::snow_reach(avatar.rules, s.grid.texel_width()));

            std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
            std::set<std::uint32_t> used;
            for (std::size_t k = 0; k < snow.indices.size(); k += 3) {
                const std::array corners{snow.indices[k], snow.indices[k + 1], snow.indices[k + 2]};
                const auto at = [&](std::size_t c) { return glm::dvec3(snow.positions.at(corners[c])); };
                // Where a surface spirals, the riser between its two ends stands on edge.
                const glm::ivec2 ends = texel_of(corners[0]) - texel_of(corners[2]);
                const bool riser = !is_centre(corners[0]) && !is_centre(corners[2]) &&
                                   std::abs(ends.x) + std::abs(ends.y) == 1 &&
                                   std::abs(height_of(corners[0]) - height_of(corners[2])) > reach;
                RC_ASSERT(riser || glm::cross(at(1) - at(0), at(2) - at(0)).z > 0);
                for (std::size_t c = 0; c < 3; ++c) {
                    RC_ASSERT(edges.emplace(corners[c], corners[(c + 1) % 3]).second);
                    // Round one corner there are at most three steps between texels.
                    RC_ASSERT(std::abs(height_of(corners[c]) - height_of(corners[(c + 1) % 3])) <= 3 * reach);
                    used.insert(corners[c]);
                }
            }
            RC_ASSERT(used.size() == snow.positions.size());
            for (const auto& [from, to] : rim_of(snow)) RC_ASSERT(!is_centre(from) && !is_centre(to));
            for (const glm::vec3& normal : snow.normals)
                RC_ASSERT(std::abs(glm::length(normal) - 1) < 1e-6F && normal.z > 0);
        },
        60);
}

TEST_CASE("snow on a disc has a round rim and even normals at any yaw", "[SNOW-26][SNOW-29][SNOW-32]") {
    const float radius = GENERATE(0.075F, 0.15F);
    double worst_turn = 0, worst_noise = 0, worst_radius = 0;
    for (int k = 0; k < 24; ++k) {
        // Off the avatar's axis, each yaw puts the disc at another place among the texels.
        const glm::mat4 yaw = glm::rotate(glm::mat4(1), 0.27F * static_cast<float>(k), {0, 0, 1});
        const glm::mat4 placement = glm::translate(yaw, {k == 0 ? 0 : 0.11F, 0, 0});
        const snow_triangles snow = snowy_disc(radius, placement);
        const glm::dvec3 middle(placement * glm::vec4(0, 0, 1.5F, 1));
        const auto rim = rim_of(snow);
        double turns = 0, radii = 0;
        for (const auto& [from, to] : rim) {
            const glm::dvec3 a = snow.positions[from], b = snow.positions[to], c = snow.positions[rim.at(to)];
            turns += std::pow(degrees_between(b - a, c - b), 2) / static_cast<double>(rim.size());
            radii += std::pow(glm::distance(a, middle) - double{radius}, 2) / static_cast<double>(rim.size());
            REQUIRE(a.z == 1.5);
        }
        worst_turn = std::max(worst_turn, std::sqrt(turns));
        worst_radius = std::max(worst_radius, std::sqrt(radii));
        worst_noise = std::max(worst_noise, normal_noise(snow, middle));
    }
    CAPTURE(radius);
    CHECK(worst_turn <= 8);
    CHECK(worst_noise <= 4);
    CHECK(worst_radius < 0.002);
}

TEST_CASE("a rim lies on the slope that holds its snow", "[SNOW-31]") {
    snow_avatar avatar;
    avatar.rebase(scene_of(
        {}, [](double u, double v) { return std::hypot(u, v) < 0.15 ? 1.5 + 0.5 * u - 0.25 * v : -1; }));
    snow_for(avatar);
    const snow_triangles snow = make_snow_triangles(avatar.store, avatar.rules, up_axis::z);
    const auto rim = rim_of(snow);
    CHECK(rim.size() > 100);
    for (const auto& edge : rim) {
        const glm::vec3 p = snow.positions[edge.first];
        CHECK(p.z == Approx(1.5F + 0.5F * p.x - 0.25F * p.y).margin(0.001));
    }
}

TEST_CASE("snow does not climb the wall of a hat's crown", "[SNOW-24]") {
    const shelter_grid grid{GENERATE(128U, 256U)};
    snow_avatar avatar(grid);
    // The wall rises 8 cm in 1.6 cm, so some texels' centres fall on it.
    avatar.rebase(scene_of(grid, [](double u, double v) {
        const double radius = std::hypot(u, v);
        return radius > 0.2 ? -1 : 1.5 + std::clamp(5 * (0.1 - radius), 0.0, 0.08);
    }));
    snow_for(avatar);
    const snow_triangles snow = make_snow_triangles(avatar.store, avatar.rules, up_axis::z);
    // The brim has two rims and the crown one, and none goes far up or down the wall.
    std::size_t loops = 0;
    for (auto rim = rim_of(snow); !rim.empty(); ++loops) {
        float low = 2, high = 0;
        for (auto edge = rim.extract(rim.begin()); edge; edge = rim.extract(edge.mapped())) {
            low = std::min(low, snow.positions[edge.key()].z);
            high = std::max(high, snow.positions[edge.key()].z);
        }
        CHECK(high - low < 0.015F);
    }
    CHECK(loops == 3);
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

TEST_CASE("the mesh of a dome encloses nearly all its snow", "[SNOW-29]") {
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
    // Smoothing rounds off the edge, and adds nothing.
    CHECK(1e6 * cubic_metres / avatar.millilitres() == Approx(0.94).margin(0.02));
}

}  // namespace rigcoat::conformance
