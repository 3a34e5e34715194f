// Which meshes are shown, which vertices they have, and which way their triangles face.

#include "characters/assemble.hpp"
#include "characters/scenes/shelter.hpp"
#include "inspect/subject.hpp"
#include "tests/characters/ribbon.hpp"

namespace rigcoat::conformance::testing {
namespace {

/// The ribbon with a primitive for each of its triangles.
model_file ribbon_in_pieces() {
    model_file file;
    const nlohmann::json whole = file.primitive();
    for (std::size_t n = 0; n < 4; ++n) {
        nlohmann::json range = file.accessor(model_file::indices);
        range.update({{"byteOffset", 6 * n}, {"count", 3}});
        nlohmann::json& run = file.json["meshes"][0]["primitives"][n] = whole;
        run.update({{"indices", file.json["accessors"].size()}, {"material", n}});
        file.json["accessors"].push_back(range);
        file.json["materials"][n]["pbrMetallicRoughness"]["baseColorFactor"] = {0.25 * static_cast<double>(n),
                                                                                0, 0, 1};
    }
    return file;
}

TEST_CASE("primitives that share a list of vertices hold it once", "[gltf]") {
    model_file file = ribbon_in_pieces();
    nlohmann::json& runs = file.json["meshes"][0]["primitives"];
    SECTION("through the same accessors") {}
    SECTION("through copies of an accessor and its view") {
        file.json["bufferViews"].push_back(nlohmann::json(file.json["bufferViews"][0]));
        file.json["accessors"].push_back(nlohmann::json(file.accessor(model_file::positions)));
        file.json["accessors"].back()["bufferView"] = file.json["bufferViews"].size() - 1;
        runs[2]["attributes"]["POSITION"] = file.json["accessors"].size() - 1;
    }
    SECTION("with other texture coordinates, and other morph targets that have no weight") {
        runs[1]["attributes"]["TEXCOORD_0"] = 1;
        for (std::size_t n = 0; n < 4; ++n) runs[n]["targets"] = {{{"POSITION", n % 2}}};
        file.json["meshes"][0]["weights"] = {0};
    }
    const character who = file.load({.limits = {.vertices = 6}});
    check_is_ribbon(who);
    for (const primitive& run : who.meshes[0].primitives) {
        CHECK((run.first_vertex == 0 && run.vertex_count == 6 && run.first_index == 3 * run.index));
        CHECK(run.colour.x == 0.25F * static_cast<float>(run.index));
    }
}

TEST_CASE("meshes and morphs that take shares of a list keep their own vertices, and the file's numbers",
          "[gltf]") {
    model_file file = ribbon_in_pieces();
    nlohmann::json& runs = file.json["meshes"][0]["primitives"];
    double shift = 0;
    SECTION("another morph") {
        runs[3]["targets"] = {{{"POSITION", model_file::normals}}};
        file.json["meshes"][0]["weights"] = {shift = 0.5};
    }
    SECTION("another mesh") {
        const nlohmann::json last = runs[3];
        runs.erase(3);
        file.json["meshes"][1]["primitives"].push_back(last);
        file.add_node({{"mesh", 1}, {"skin", 0}});
    }
    const character who = file.load();
    CHECK(posed_points(who, node_pose(who)) == point_list{{0, 0, 0},
                                                          {1, 0, 0},
                                                          {0, 1, 0},
                                                          {1, 1, 0},
                                                          {0, 2, 0},
                                                          {1, 1, shift},
                                                          {0, 2, shift},
                                                          {1, 2, shift}});
    const mesh& part = who.meshes.back();
    const auto records = from_bytes<packed_weights>(primitive_bytes(part.weights, part.primitives.back()));
    const std::vector<packed_weights> whole = model_file().load().meshes[0].weights;
    REQUIRE(records.size() == 6);
    for (std::size_t vertex = 3; vertex < 6; ++vertex) CHECK(records[vertex] == whole[vertex]);
}

TEST_CASE("a node is shown only if it and all above it are visible", "[gltf]") {
    const auto visible = [](bool is) { return nlohmann::json{{"KHR_node_visibility", {{"visible", is}}}}; };
    model_file file;
    file.json["extensionsRequired"] = {"KHR_node_visibility"};
    file.json["nodes"][0]["extensions"]["KHR_node_visibility"] = nlohmann::json::object();
    file.json["nodes"][1]["extensions"] = visible(false);  // a joint still moves the skin
    const auto middle = static_cast<int>(file.add_node({{"extensions", visible(true)}}, 2));
    file.add_node({{"name", "roof"}, {"mesh", 0}, {"skin", 0}, {"extensions", visible(true)}}, middle);
    file.add_node({{"mesh", 99}, {"extensions", visible(false)}});
    character who = file.load();
    hide(who, {"roof"});
    check_is_ribbon(who);
    check_is_ribbon(file.load());
}

TEST_CASE("a primitive without normals has none, and no tangents", "[gltf]") {
    model_file file;
    file.primitive()["attributes"].erase("NORMAL");
    file.attribute("TANGENT") = model_file::weights;
    const mesh ribbon = file.load().meshes.at(0);
    CHECK(ribbon.normals == std::vector(6, glm::vec3(0.0F)));
    CHECK(ribbon.tangents.empty());
}

/// Whether every triangle faces +z, as the ribbon's do however it is mirrored in x or y.
bool faces_front(const character& who, const pose& nodes) {
    const posed_casters all = pose_casters(who, nodes);
    for (std::size_t first = 0; first < all.indices.size(); first += 3) {
        const auto corner = [&](std::size_t n) { return all.positions[all.indices[first + n]]; };
        if (glm::cross(corner(1) - corner(0), corner(2) - corner(0)).z <= 0) return false;
    }
    return true;
}

TEST_CASE("mirrored triangles still face outwards", "[gltf]") {
    const nlohmann::json mirror{-1, 1, 1};
    model_file file;
    const std::size_t flag = file.add_node({{"mesh", 0}}, 2);
    SECTION("a rigid node") {
        file.json["nodes"][flag]["scale"] = mirror;
    }
    SECTION("the skeleton") {
        file.json["nodes"][1]["scale"] = mirror;
    }
    SECTION("both, so that they cancel") {
        file.json["nodes"][1]["scale"] = file.json["nodes"][flag]["scale"] = mirror;
    }
    SECTION("everything, by a matrix") {
        file.json["scenes"][0]["nodes"].clear();
        file.add_node({{"children", {0, 1}}, {"matrix", {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}});
    }
    SECTION("the skinned mesh's node, whose transform glTF ignores") {
        file.json["nodes"][0]["scale"] = mirror;
    }
    SECTION("the inverse bind matrices") {
        file.json["skins"][0]["inverseBindMatrices"] =
            file.add<float>("MAT4", {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                     -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
    }
    file.animate(1, 1, "scale", {0, 1}, {1, 1, 1, -1, 1, 1});
    character who = file.load();
    add_part(who, model_file().with("/nodes/2/translation", {0, 1.1, 0}).load());
    add_part(who, file.load());
    attach(who, file.load(), {.joint = "tip"});
    CHECK(faces_front(who, node_pose(who)));
    CHECK(faces_front(who, clip_pose(who, who.clips[1], 0)));
    CHECK(faces_front(who, clip_pose(who, who.clips[1], 1)));
    for (const mesh& part : who.meshes) CHECK(part.indices == wound_indices(part, node_pose(who)));
}

}  // namespace
}  // namespace rigcoat::conformance::testing
