
#include "characters/assemble.hpp"
#include "tests/characters/model_file.hpp"
#include "tests/characters/shapes.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance::testing {
namespace {

TEST_CASE("an avatar is assembled from files", "[gltf][assemble]") {
    model_folder folder;
    model_file avatar;
    avatar.json["nodes"][2]["name"] = "rig:tip";
    model_file part = avatar;
    part.json["nodes"][0]["name"] = "sleeve";
    model_file prop;
    prop.json["nodes"][0] = {{"name", "flag"}, {"mesh", 0}};

    const attachment flag = parse_attachment(folder.save("flag.glb", prop.glb()).string() + ":rig:tip");
    CHECK(flag.at.joint == "rig:tip");
    CHECK_THROWS_WITH(parse_attachment("flag.glb"), says("FILE:JOINT"));

    assembly plan{.files = {folder.save("avatar.glb", avatar.glb()), folder.save("part.glb", part.glb())},
                  .props = {flag},
                  .hidden = {"rib*"},
                  .scale = 10};
    const character who = assemble(plan);
    REQUIRE(who.meshes.size() == 2);
    const pose bent = clip_pose(who, who.clips[0], 1);
    CHECK(furthest_apart({exact_positions(who.meshes[0], bent)[5], exact_positions(who.meshes[1], bent)[5]},
                         {{-10, 20, 0}, {-2, 11, 0}}) < 1e-5);

    part.json["nodes"][1]["name"] = part.json["nodes"][2]["name"] = "other";
    plan.files[1] = folder.save("stranger.glb", part.glb());
    CHECK_THROWS_WITH(assemble(plan),
                      says("stranger.glb: none of the joints that it weighs is in the avatar: \"other\""));
    CHECK(assemble({}).name == "mannequin");
}

}  // namespace
}  // namespace rigcoat::conformance::testing
