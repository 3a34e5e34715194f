// Skeletons as exporters write them: with joints that nothing weighs, and in several copies.

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "characters/assemble.hpp"
#include "tests/characters/ribbon.hpp"

namespace rigcoat::conformance::testing {
namespace {

std::size_t add_matrices(model_file& file, const std::vector<glm::mat4>& matrices) {
    const float* first = glm::value_ptr(matrices.front());
    return file.add("MAT4", std::vector<float>(first, first + 16 * matrices.size()));
}

glm::mat4 lowered_by(float metres) {
    return glm::translate(glm::mat4(1.0F), {0, -metres, 0});
}

/// The ribbon below a root that its skin lists at this place, with the identity for a matrix. The root scales
/// or turns the skeleton, and the base undoes that.
model_file below_weightless_root(std::size_t place, bool turned) {
    model_file file;
    const double half = std::sqrt(0.5);
    const char* member = turned ? "rotation" : "scale";
    file.json["scenes"][0]["nodes"] = {0};
    const std::size_t root = file.add_node({{"name", "_rootJoint"}, {"children", {1}}});
    file.json["nodes"][root][member] =
        turned ? nlohmann::json{-half, 0, 0, half} : nlohmann::json{0.01, 0.01, 0.01};
    file.json["nodes"][1][member] = turned ? nlohmann::json{half, 0, 0, half} : nlohmann::json{100, 100, 100};

    std::vector<std::size_t> joints{1, 2};
    std::vector<glm::mat4> matrices{lowered_by(0), lowered_by(1)};
    joints.insert(joints.begin() + static_cast<std::ptrdiff_t>(place), root);
    matrices.insert(matrices.begin() + static_cast<std::ptrdiff_t>(place), lowered_by(0));
    file.json["skins"][0] = {{"joints", joints}, {"inverseBindMatrices", add_matrices(file, matrices)}};
    const std::uint8_t base = place == 0 ? 1 : 0, tip = place == 2 ? 1 : 2;
    file.attribute("JOINTS_0") = file.add("VEC4", model_file::repeated<std::uint8_t>({base, tip, 0, 0}));
    return file;
}

TEST_CASE("a weightless joint places neither the avatar, nor a part, nor a prop", "[gltf][assemble]") {
    const character plain = model_file().load();
    const character rooted = below_weightless_root(GENERATE(0U, 1U, 2U), GENERATE(false, true)).load();
    CHECK(furthest_apart(bind_points(rooted), bind_points(plain)) < 1e-6);
    CHECK(furthest_apart(posed_points(rooted, bind_pose(rooted)), bind_points(plain)) < 1e-6);
    CHECK(furthest_apart({posed_points(rooted, bent_pose(rooted, 30))[1]}, {{1, 0, 0}}) < 1e-6);

    const auto dressed = [](character who, const character& extra) {
        add_part(who, extra);
        attach(who, extra, {.joint = "tip"});
        point_list points = posed_points(who, clip_pose(who, who.clips[0], 1));
        for (const glm::dvec3& point : bind_points(who)) points.push_back(point);
        return points;
    };
    CHECK(furthest_apart(dressed(rooted, plain), dressed(plain, plain)) < 1e-6);
    CHECK(furthest_apart(dressed(plain, rooted), dressed(plain, plain)) < 1e-6);
    CHECK(furthest_apart(dressed(rooted, rooted), dressed(plain, plain)) < 1e-6);
}

TEST_CASE("a posed skin that shares no weighted joint with another still joins it", "[gltf]") {
    model_file file;
    file.json["nodes"][2]["rotation"] = {0.8, 0, 0, 0.6};
    file.json["skins"][1] = {{"joints", {2}}, {"inverseBindMatrices", add_matrices(file, {lowered_by(1)})}};
    file.attribute("WEIGHTS_0") = file.add("VEC4", model_file::repeated<float>({1, 0, 0, 0}));
    file.add_node({{"mesh", 0}, {"skin", 1}});
    const point_list points = bind_points(file.load());
    CHECK(furthest_apart({points.begin(), points.begin() + 6}, {points.begin() + 6, points.end()}) < 1e-6);
}

/// The ribbon on its base alone. Its skin lists the tip with this matrix.
model_file with_weightless_tip(const glm::mat4& matrix) {
    model_file file;
    file.attribute("WEIGHTS_0") = file.add("VEC4", model_file::repeated<float>({1, 0, 0, 0}));
    file.json["skins"][0]["inverseBindMatrices"] = add_matrices(file, {lowered_by(0), matrix});
    return file;
}

TEST_CASE("a weightless joint's matrix does not turn what is bound to that joint", "[gltf][assemble]") {
    const glm::mat4 turn =
        glm::rotate(glm::mat4(1.0F), GENERATE(0.0F, 0.4F, 1.5707964F, 3.1415927F), {1, 0, 0});
    model_file file = with_weightless_tip(turn * lowered_by(1));
    const character plain = model_file().load();
    character who;
    SECTION("a further part") {
        who = file.load();
        add_part(who, plain);
    }
    SECTION("another skin") {
        file.json["skins"][1] = {{"joints", {2}},
                                 {"inverseBindMatrices", add_matrices(file, {lowered_by(1)})}};
        file.add_node({{"mesh", 0}, {"skin", 1}});
        who = file.load();
    }
    for (const pose& nodes : {node_pose(who), bind_pose(who)})
        CHECK(furthest_apart(exact_positions(who.meshes.at(1), nodes), bind_points(plain)) < 1e-6);
}

TEST_CASE("a part takes the pose of a joint that the avatar does not weigh", "[gltf][assemble]") {
    model_file file = with_weightless_tip(lowered_by(1)), part;
    file.json["nodes"][2]["rotation"] = {0, 0, std::sqrt(0.5), std::sqrt(0.5)};
    SECTION("it weighs that joint") {}
    SECTION("it weighs one below") {
        for (model_file* one : {&file, &part}) {
            one->json["skins"][0] = {
                {"joints", {1, 2, one->add_node({{"name", "end"}, {"translation", {0, 1, 0}}}, 2)}},
                {"inverseBindMatrices", add_matrices(*one, {lowered_by(0), lowered_by(1), lowered_by(2)})}};
        }
        part.attribute("JOINTS_0") = part.add("VEC4", model_file::repeated<std::uint8_t>({0, 2, 0, 0}));
    }
    character who = file.load();
    add_part(who, part.load());
    CHECK(furthest_apart({exact_positions(who.meshes[1], node_pose(who))[5]}, {{-1, 2, 0}}) < 1e-6);
    CHECK(furthest_apart({exact_positions(who.meshes[1], bind_pose(who))[5]}, {{1, 2, 0}}) < 1e-6);
}

TEST_CASE("a part must weigh a joint of the avatar", "[gltf][assemble]") {
    model_file file = below_weightless_root(0, false);
    file.add_node({{"name", "helper"}});
    character who = file.load();
    file.json["nodes"][1]["name"] = "base_02";
    file.json["nodes"][2]["name"] = GENERATE("tip_02", "ribbon", "helper");
    CHECK_THROWS_WITH(add_part(who, file.load()),
                      says("is in the avatar: \"base_02\", " + file.json["nodes"][2]["name"].dump() + "; "));
}

/// The ribbon twice, each on an armature of its own: nodes 1 and 2, and nodes 4 and 5. Node 6 hangs from 5.
model_file with_two_armatures() {
    model_file file;
    file.add_node({{"name", "copy"}, {"mesh", 0}, {"skin", 1}});
    file.add_node({{"name", "base"}});
    file.add_node({{"name", "tip"}, {"translation", {0, 1, 0}}}, 4);
    file.add_node({{"name", "flag"}, {"mesh", 0}, {"translation", {0, -1, 0}}}, 5);
    file.json["skins"][1] = {{"joints", {4, 5}}, {"inverseBindMatrices", model_file::inverse_binds}};
    return file;
}

TEST_CASE("armatures with the same names and places are one skeleton", "[gltf]") {
    model_file file = with_two_armatures();
    nlohmann::json& channels = file.json["animations"][0]["channels"];
    SECTION("a clip moves the first") {}
    SECTION("a clip moves the second") {
        channels[0]["target"]["node"] = 5;
    }
    SECTION("a clip moves both") {
        channels.push_back({{"sampler", 0}, {"target", {{"node", 5}, {"path", "rotation"}}}});
    }
    SECTION("each has a clip") {
        file.json["animations"].push_back(nlohmann::json(file.json["animations"][0]));
        file.json["animations"][1]["channels"][0]["target"]["node"] = 5;
    }
    SECTION("the second has other units") {
        file.json["nodes"][4]["scale"] = {0.01, 0.01, 0.01};
        file.json["nodes"][5]["translation"] = {0, 100, 0};
        file.json["nodes"][6].update({{"scale", {100, 100, 100}}, {"translation", {0, -100, 0}}});
        const glm::mat4 larger = glm::scale(glm::mat4(1.0F), glm::vec3(100));
        file.json["skins"][1]["inverseBindMatrices"] = add_matrices(file, {larger, larger * lowered_by(1)});
    }
    SECTION("the second hangs from the first") {
        file.json["scenes"][0]["nodes"] = {0, 1, 3};
        file.json["nodes"][1]["children"].push_back(4);
    }
    SECTION("one skin lists both") {
        file.json["skins"][0] = {{"joints", {1, 2, 4, 5}},
                                 {"inverseBindMatrices", add_matrices(file, {lowered_by(0), lowered_by(1),
                                                                             lowered_by(0), lowered_by(1)})}};
        file.json["meshes"].push_back(nlohmann::json(file.json["meshes"][0]));
        file.json["meshes"][1]["primitives"][0]["attributes"]["JOINTS_0"] =
            file.add("VEC4", model_file::repeated<std::uint8_t>({2, 3, 0, 0}));
        file.json["nodes"][3].update({{"mesh", 1}, {"skin", 0}});
    }
    const character who = file.load();
    REQUIRE(who.meshes.size() == 3);
    CHECK(who.meshes[0].skeleton == who.meshes[1].skeleton);
    for (const clip& motion : who.clips) {
        const pose bent = clip_pose(who, motion, 1);
        CHECK(furthest_apart(exact_positions(who.meshes[0], bent), exact_positions(who.meshes[1], bent)) <
              1e-6);
        for (const mesh& part : who.meshes)
            CHECK(furthest_apart({exact_positions(part, bent)[5]}, {{-1, 2, 0}}) < 1e-6);
    }
}

TEST_CASE("a clip on the node above either armature moves both, and only once", "[gltf]") {
    model_file file = with_two_armatures();
    file.json["scenes"][0]["nodes"] = {0, 3};
    const std::size_t second = file.add_node({{"children", {4}}, {"translation", {0, 0, 1}}});
    file.json["nodes"][4]["translation"] = {0, 0, -1};
    const std::size_t first = file.add_node({{"children", {1}}});
    const auto [first_moves, second_moves] = GENERATE(table<float, float>({{3, 0}, {0, 3}, {3, 3}}));
    file.animate(0, first, "translation", {0, 1}, {0, 0, 0, first_moves, 0, 0});
    file.animate(0, second, "translation", {0, 1}, {0, 0, 1, second_moves, 0, 1});
    const character who = file.load();
    CHECK(who.meshes[0].skeleton == who.meshes[1].skeleton);
    for (const mesh& part : who.meshes) {
        CHECK(furthest_apart({exact_positions(part, node_pose(who))[5]}, {{1, 2, 0}}) < 1e-6);
        CHECK(furthest_apart({exact_positions(part, clip_pose(who, find_clip(who, "bend"), 1))[5]},
                             {{2, 2, 0}}) < 1e-6);
    }
}

TEST_CASE("keys carry over between armatures whose parents differ", "[gltf]") {
    model_file file = with_two_armatures();
    file.json["scenes"][0]["nodes"] = {0, 1, 3};
    file.add_node(
        {{"children", {4}}, {"translation", {0, 0, 2}}, {"rotation", {0, 1, 0, 0}}, {"scale", {2, 2, 2}}});
    file.json["nodes"][4].update(
        {{"translation", {0, 0, 1}}, {"rotation", {0, -1, 0, 0}}, {"scale", {0.5, 0.5, 0.5}}});
    // The first stays the more animated one.
    for (const std::size_t joint : {1U, 2U}) file.animate(0, joint, "scale", {0}, {1, 1, 1});
    file.animate(1, 4, "translation", {0}, {1, 0, 1});
    file.animate(1, 4, "rotation", {0}, {0, 0, 0, 1});
    file.animate(1, 4, "scale", {0}, {1, 1, 1});
    const character who = file.load();
    REQUIRE(who.meshes[1].skeleton == std::vector<std::uint16_t>{1, 2});
    const pose moved = clip_pose(who, find_clip(who, "clip1"), 0);
    for (const mesh& part : who.meshes)
        CHECK(furthest_apart({exact_positions(part, moved)[5]}, {{-4, 4, 0}}) < 1e-6);
}

TEST_CASE("twin joints may be a thousandth of the figure's height apart, wherever it stands", "[gltf]") {
    const double from_origin = GENERATE(0.0, 500.0), apart = GENERATE(0.0018, 0.0022, 0.4);
    model_file file = with_two_armatures();
    file.json["nodes"][1]["translation"] = {from_origin, 0, 0};
    file.json["nodes"][4]["translation"] = {from_origin + apart, 0, 0};
    const character who = file.load();
    CHECK((who.meshes[0].skeleton == who.meshes[1].skeleton) == (apart < 0.002));
}

TEST_CASE("armatures with other names or places stay apart", "[gltf]") {
    model_file file = with_two_armatures();
    SECTION("side by side") {
        file.json["nodes"][4]["translation"] = {2, 0, 0};
    }
    SECTION("on one spot, with other proportions") {
        file.json["nodes"][5]["translation"] = {0, 1.2, 0};
    }
    SECTION("with other names") {
        file.json["nodes"][4]["name"] = file.json["nodes"][5]["name"] = "other";
    }
    CHECK(file.load().meshes[1].skeleton == std::vector<std::uint16_t>{4, 5});
}

}  // namespace
}  // namespace rigcoat::conformance::testing
