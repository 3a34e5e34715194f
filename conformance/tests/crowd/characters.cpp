// A character as the planner takes it.
#include "characters/mannequin.hpp"
#include "characters/scenes/crowd.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

TEST_CASE("a character's meshes and attachments are all drawn, in its own order") {
    const character who = make_mannequin({.detail = 1});
    auto crowd = make_crowd_planner({.up = who.up});
    REQUIRE(crowd);
    const std::vector<crowd_mesh> outfit = add_outfit(*crowd, who);
    const crowd_avatar wearer = add_wearer(*crowd, who, outfit);
    REQUIRE(crowd->pose(wearer, crowd_joints(bent_pose(who, 10))));
    crowd_plan plan;
    REQUIRE(crowd->plan(plan, 0));
    const std::span<const crowd_draw> draws = plan.find(wearer)->draws;
    REQUIRE(draws.size() == who.meshes.size());
    for (std::size_t m = 0; m < draws.size(); ++m) {
        CHECK(draws[m].mesh == outfit[m]);
        CHECK(draws[m].vertex_count == who.meshes[m].positions.size());
        CHECK(draws[m].index_count == who.meshes[m].indices.size());
    }
}

}  // namespace
}  // namespace rigcoat::conformance
