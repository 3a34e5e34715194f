#include "inspect/shelter.hpp"

#include "characters/mannequin.hpp"
#include "inspect/report.hpp"
#include "tests/shelter/scene.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance::shelter_tests {
namespace {

report shelter_report(const subject& what) {
    report out;
    add_to_report(out, what, inspect_shelter(what));
    return out;
}

TEST_CASE("the report's corner and steps put each exported height on the model", "[shelter][SHELTER-19]") {
    const subject what = make_subject(make_mannequin({.umbrella = true}), 1);
    const report out = shelter_report(what);
    const auto vector_of = [&out](const char* key) {
        const auto v = out.figures["shelter"][key].get<std::array<float, 3>>();
        return glm::vec3(v[0], v[1], v[2]);
    };
    const glm::vec3 corner = vector_of("corner"), step_u = vector_of("step_u"), step_v = vector_of("step_v");
    const auto pairs = from_bytes<glm::vec2>(out.files.at("shelter.rg32f"));
    REQUIRE(pairs.size() == 65536);

    const ray_caster rays(pose_casters(what.who, what.standing));
    int filled = 0, wrong = 0;
    for (std::size_t k = 0; k < pairs.size(); k += 3) {
        const std::size_t row = k / 256;
        const glm::vec3 p = corner + static_cast<float>(k % 256) * step_u + static_cast<float>(row) * step_v;
        const double top = std::max(rays.top(to_map_axes(p, up_axis::y)), double{corner.y});
        filled += pairs[k].x > 0 ? 1 : 0;
        wrong += std::abs(top - double{corner.y + pairs[k].x}) > 0.001 ? 1 : 0;
    }
    CHECK(filled > 3000);
    CHECK(wrong < filled / 100);  // centres within a snap of a rim
    CHECK(out.figures["shelter"]["clipped"] == false);
    CHECK(out.figures["shelter"]["sheltered_share"] > 0.2);
}

TEST_CASE("the map holds every pose of a clip that loops", "[shelter][SHELTER-7]") {
    character tall = make_mannequin({.detail = 1});
    tall.placement = glm::dmat4(glm::dmat3(2.4));
    subject what = make_subject(tall, 1);
    const clip& run = find_clip(what.who, "run");
    std::vector<float> alone;
    for (const double share : {0.0, 0.125, 0.25, 0.375}) {
        what.stand(run, share * run.seconds, 0, true);
        alone.push_back(inspect_shelter(what).map.grid.side_m());
        CHECK(inspect_shelter(what, "run").map.grid.side_m() == 5);
    }
    CHECK(std::ranges::min(alone) == 2.5F);
}

TEST_CASE("the report says what to do about an avatar that is too large", "[shelter][SHELTER-7]") {
    character giant = make_mannequin({.detail = 1});
    giant.placement = glm::dmat4(glm::dmat3(100.0));
    const report out = shelter_report(make_subject(giant, 1));
    CHECK(out.figures["shelter"]["clipped"] == true);
    CHECK_THAT(out.summary.back(), says("--scale by 0.036"));
}

}  // namespace
}  // namespace rigcoat::conformance::shelter_tests
