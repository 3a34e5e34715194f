// The mesh between rasters.
#include <glm/geometric.hpp>

#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "characters/scenes/shelter.hpp"
#include "tests/snow/shapes.hpp"

namespace rigcoat::conformance {
namespace {

float distance_to_triangle(const glm::vec3& p, const std::array<glm::vec3, 3>& corners) {
    const glm::vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    float least = 1e9F;
    bool inside = true;
    for (std::size_t k = 0; k < 3; ++k) {
        const glm::vec3 edge = corners[(k + 1) % 3] - corners[k], to = p - corners[k];
        const float share =
            std::clamp(glm::dot(to, edge) / std::max(glm::dot(edge, edge), 1e-20F), 0.0F, 1.0F);
        least = std::min(least, glm::distance(to, share * edge));
        inside = inside && glm::dot(glm::cross(edge, to), normal) > 0;
    }
    return inside ? std::abs(glm::dot(p - corners[0], normal)) / glm::length(normal) : least;
}

/// Adds each point's distance from the body in millimetres, up to 30.
void add_distances(std::vector<float>& all, const std::vector<glm::vec3>& points, const posed_casters& body) {
    constexpr float most = 0.03F;
    std::vector<glm::vec3> sorted = points;
    std::ranges::sort(sorted, {}, &glm::vec3::y);
    std::vector<float> least(points.size(), most);
    for (std::size_t k = 0; k < body.indices.size(); k += 3) {
        const std::array corners{body.positions[body.indices[k]], body.positions[body.indices[k + 1]],
                                 body.positions[body.indices[k + 2]]};
        const glm::vec3 low = glm::min(corners[0], glm::min(corners[1], corners[2])),
                        high = glm::max(corners[0], glm::max(corners[1], corners[2]));
        for (auto p = std::ranges::lower_bound(sorted, low.y - most, {}, &glm::vec3::y);
             p != sorted.end() && p->y < high.y + most; ++p) {
            float& own = least[static_cast<std::size_t>(p - sorted.begin())];
            if (p->x > low.x - own && p->x < high.x + own && p->z > low.z - own && p->z < high.z + own)
                own = std::min(own, distance_to_triangle(*p, corners));
        }
    }
    for (const float metres : least) all.push_back(1000 * metres);
}

/// The mesh's centre vertices, with y up, let down to the surface that their snow lies on.
std::vector<glm::vec3> snow_base(const snow_avatar& avatar, snow_layer layer) {
    const shelter_grid grid = avatar.store.grid;
    std::vector<glm::vec3> base;
    for (const glm::vec3& p : make_snow_triangles(avatar.store, avatar.rules, up_axis::y, layer).positions) {
        const float middle = static_cast<float>(grid.size - 1) / 2;
        const float i = p.x / grid.texel_width_m() + middle, j = middle - p.z / grid.texel_width_m();
        if (i != std::floor(i) || j != std::floor(j)) continue;
        const shelter_texel texel =
            avatar.store.texels.at(detail::texel_index(grid, static_cast<int>(i), static_cast<int>(j)));
        base.emplace_back(
            p.x, detail::shelter_height_m(grid, layer == snow_layer::top ? texel.height : texel.under_height),
            p.z);
    }
    return base;
}

/// Millimetres from the snow's base to the body, at the 95th percentile.
struct gaps {
    float ridden = 0, left_behind = 0;
};

/// After a minute of a clip at 30 Hz with a raster every fourth frame, looks at each map when it is three
/// frames old.
gaps gaps_through(const character& who, const std::string& name) {
    const clip& motion = find_clip(who, name);
    const auto count = static_cast<std::size_t>(std::lround(7.5 * motion.seconds));
    std::vector<snow_scene> scenes;
    for (std::size_t k = 0; k < count; ++k) scenes.push_back(make_snow_scene(who, {}, motion, k, count));
    snow_avatar avatar;
    std::vector<float> ridden, left_behind;
    for (std::size_t raster = 0; raster < 450 + count; ++raster) {
        avatar.rebase(scenes[raster % count]);
        avatar.wait(133'333);
        if (raster < 450) continue;
        const double then = motion.seconds * static_cast<double>(raster % count) / static_cast<double>(count);
        const pose before = clip_pose(who, motion, then),
                   now = clip_pose(who, motion, std::fmod(then + 0.1, motion.seconds));
        const std::vector<shelter_motion> since = motions_since(who, before, now);
        const posed_casters body = pose_casters(who, now);
        for (const snow_layer layer : {snow_layer::top, snow_layer::under}) {
            std::vector<glm::vec3> base = snow_base(avatar, layer), normals(base.size(), {0, 1, 0});
            if (raster == 450) add_distances(left_behind, base, body);
            REQUIRE(ride_snow_mesh({base, normals}, {base, normals}, {}, avatar.store.support, since,
                                   up_axis::y, layer)
                        .ok());
            add_distances(ridden, base, body);
        }
    }
    const auto p95 = [](std::vector<float>& all) {
        REQUIRE(all.size() > 500);
        std::ranges::sort(all);
        return all[all.size() * 95 / 100];
    };
    return {p95(ridden), p95(left_behind)};
}

void check_gaps(const character& who, const std::string& name, float most_mm) {
    CAPTURE(name);
    const gaps found = gaps_through(who, name);
    CHECK(found.ridden <= most_mm);
    CHECK(found.left_behind > 2 * most_mm);
}

}  // namespace

TEST_CASE("the snow's base stays on the mannequin between rasters", "[SNOW-33]") {
    // A rigid hat would hold most of the snow, and hide how the rest fares.
    const character who = make_mannequin({.hat = false, .detail = 1});
    check_gaps(who, "walk", 2);
    check_gaps(who, "run", 6);
}

TEST_CASE("the snow's base stays on a real body between rasters", "[.corpus][SNOW-33]") {
    const character who = load_character(corpus_file("real/M2M_Mannequin_Clips.glb"));
    check_gaps(who, "Walk_Loop", 2);
    check_gaps(who, "Jog_Fwd_Loop", 6);
}

TEST_CASE("a texel's centre and rims all follow its tag, in either layer", "[SNOW-32][SNOW-33]") {
    holds(
        [] {
            const snow_samples::sample s = draw_snow_sample(draw(0, 2) != 0);
            const snow_layer layer = draw(0, 2) == 0 ? snow_layer::top : snow_layer::under;
            snow_avatar avatar = avatar_of(s);
            // Tag k belongs to the window's texel k, and takes everything to a height of k metres.
            std::vector<shelter_motion> since;
            for (std::size_t k = 0; k < s.window.count(); ++k) {
                snow_support& held = avatar.store.support[s.window.in_map(k, s.grid)];
                (layer == snow_layer::top ? held.tag : held.under_tag) = static_cast<std::uint16_t>(k);
                since.push_back(
                    {.forward = {65536, 0, 0, 0, 0, 65536, 0, 0, 0, 0, 0, static_cast<int>(65536 * k)}});
            }
            const snow_triangles snow =
                make_snow_triangles(avatar.store, avatar.rules, up_axis::z, layer, since);
            float tag = -1;
            for (const glm::vec3& p : snow.positions) {
                const float middle = static_cast<float>(s.grid.size - 1) / 2;
                const float i = p.x / s.grid.texel_width_m() + middle,
                            j = p.y / s.grid.texel_width_m() + middle;
                if (i == std::floor(i) && j == std::floor(j))
                    tag = (j - static_cast<float>(s.window.j)) * static_cast<float>(s.window.width) + i -
                          static_cast<float>(s.window.i);
                RC_ASSERT(p.z == tag);
            }
        },
        60);
}

}  // namespace rigcoat::conformance
