// A flaw in data that is never used does no harm, and the same flaw is an error where the data is used.

#include "characters/assemble.hpp"
#include "tests/characters/ribbon.hpp"

namespace rigcoat::conformance::testing {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

nlohmann::json from_text(const char* text) {
    return nlohmann::json::parse(text);
}

TEST_CASE("entries and members that nothing uses may hold anything", "[gltf]") {
    const nlohmann::json junk =
        from_text(GENERATE("null", "-1", "\"x\"", "[7]", "{}", R"({"bufferView": 99, "buffer": 9,
        "count": -1, "byteLength": 1e12, "uri": 5, "joints": [99], "primitives": 3, "nodes": [99], "mesh": 99,
        "input": -1, "output": 99, "channels": [{}], "children": 4, "scale": "big", "name": 7})"));
    for (const char* pointer : {"/accessors/-",
                                "/bufferViews/-",
                                "/buffers/-",
                                "/skins/-",
                                "/meshes/-",
                                "/nodes/-",
                                "/scenes/-",
                                "/images",
                                "/textures",
                                "/samplers",
                                "/cameras",
                                "/materials",
                                "/animations/-",
                                "/animations/0/samplers/-",
                                "/extensions",
                                "/extensionsUsed",
                                "/asset/generator",
                                "/accessors/0/min",
                                "/nodes/1/name",
                                "/nodes/1/camera",
                                "/nodes/1/skin",
                                "/nodes/0/scale",
                                "/skins/0/skeleton",
                                "/meshes/0/weights",
                                "/meshes/0/primitives/0/targets",
                                "/meshes/0/primitives/0/material",
                                "/meshes/0/primitives/0/attributes/TEXCOORD_0",
                                "/meshes/0/primitives/0/attributes/TANGENT"}) {
        CAPTURE(pointer, junk);
        check_is_ribbon(model_file().with(pointer, junk).load());
    }
}

TEST_CASE("empty meshes, helper nodes and spare data do no harm", "[gltf]") {
    model_file file;
    SECTION("empty meshes") {
        file.json["accessors"].push_back({{"count", 0}, {"bufferView", -1}});
        file.json["accessors"].push_back({{"count", 2}, {"bufferView", -1}});
        for (
            const char* shape :
            {"{}", R"({"primitives": []})", R"({"primitives": [{}, {"attributes": {"POSITION": -1}}]})",
             R"({"primitives": [{"attributes": {"POSITION": 8}}]})",
             R"({"primitives": [{"attributes": {"POSITION": 9}}, {"attributes": {"POSITION": 0}, "indices": 9}]})",
             R"({"primitives": [{"attributes": {"POSITION": 0}, "indices": 8}]})",
             R"({"primitives": [{"attributes": {"POSITION": 99}, "mode": 1}]})"}) {
            file.add_node({{"mesh", file.json["meshes"].size()}, {"skin", 99}});
            file.json["meshes"].push_back(from_text(shape));
        }
    }
    SECTION("helper nodes") {
        for (const char* helper :
             {R"({"rotation": [0, 0, 1]})", R"({"scale": [1e200, 1, 1]})", R"({"children": [99]})",
              R"({"translation": [null, 0, 0]})", R"({"mesh": -1, "skin": -1})"}) {
            file.add_node(from_text(helper), 2);
        }
        const std::size_t loop = file.add_node({{"children", {file.json["nodes"].size() + 1}}}, 1);
        file.json["nodes"].push_back({{"children", {loop}}});
    }
    SECTION("a child that does not exist, when every node has its place") {
        file.json["nodes"][1]["children"].push_back(99);
    }
    SECTION("second parents outside the scene") {
        file.json["nodes"].push_back({{"children", {1, 2}}, {"scale", {2, 2, 2}}});
        file.json["scenes"][0]["nodes"] = nlohmann::json::array();
        file.add_node({{"children", {0, 1}}});
    }
    SECTION("channels that move nothing that is used") {
        file.animate(0, 99, "translation", {0}, {0, 0, 0});
        file.animate(0, file.add_node({{"name", "helper"}}, 2), "visibility", {0}, {0, 0, 0});
    }
    SECTION("weightless joints") {
        file.json["skins"][0]["joints"] = {1, 2, -1, file.add_node({{"scale", {1e200, 1, 1}}}), 0};
        std::vector<float> matrices(64, not_a_number);
        std::memcpy(matrices.data(),
                    &file.binary[file.json["bufferViews"][5]["byteOffset"].get<std::size_t>()], 128);
        file.json["skins"][0]["inverseBindMatrices"] = file.add("MAT4", matrices);
    }
    SECTION("a large file and a missing one that only spare accessors read") {
        file.json["buffers"].push_back({{"uri", "absent.bin"}, {"byteLength", 2'000'000'000}});
        const std::size_t spare = file.add<float>("SCALAR", {0});
        file.json["bufferViews"][spare]["buffer"] = 1;
    }
    SECTION("a required extension that only unused entries have") {
        file.json["extensionsRequired"] = {"ACME_nurbs", "KHR_audio_emitter"};
        file.json["meshes"].push_back({{"extensions", {{"ACME_nurbs", {{"degree", 3}}}}}});
        model_file used = file;
        used.primitive()["extensions"] = file.json["meshes"][1]["extensions"];
        CHECK_THROWS_WITH(used.load(), says("requires the extension \"ACME_nurbs\""));
    }
    check_is_ribbon(file.load());
}

TEST_CASE("NaN in the JSON and text in another encoding do no harm where they are not read", "[gltf]") {
    std::string glb = model_file().with("/accessors/0/min", "123456789").with("/nodes/1/name", "pied").glb();
    glb.replace(glb.find("\"123456789\""), 11, "[NaN,-Inf ]");
    glb.replace(glb.find("pied"), 4, "pi\xE9 ");
    const character who = parse_character(glb);
    check_is_ribbon(who);
    CHECK(who.nodes[1].name == "node1");
}

TEST_CASE("a vertex that no triangle uses may hold anything", "[gltf]") {
    model_file file;
    file.attribute("POSITION") =
        file.add<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0, not_a_number, 2, 0});
    std::vector<std::uint8_t> joints = model_file::repeated<std::uint8_t>({0, 1, 0, 0});
    joints[21] = 77;
    file.attribute("JOINTS_0") = file.add("VEC4", joints);
    CHECK_THROWS_WITH(file.load(), says("vertex 5"));
    file.accessor(model_file::indices)["count"] = 9;
    CHECK(file.load().meshes.at(0).positions.size() == 6);
}

TEST_CASE("a flawed clip is left out of the poses, and is an error when it is asked for", "[gltf]") {
    model_file file;
    file.animate(1, 1, "translation", {0, 1}, {0, 0, 0, 1, 0, 0});
    file.json["animations"][1]["name"] = "other";
    file.json["buffers"].push_back({{"uri", "absent.bin"}, {"byteLength", 600'000'000}});
    const std::vector<std::tuple<std::string, nlohmann::json, std::string>> faults{
        {"/animations/1/samplers/0/output", file.add<float>("VEC3", {0, 0, 0, not_a_number, 0, 0}),
         "not finite"},
        {"/animations/1/samplers/0/input", file.add<float>("SCALAR", {1, 0}), "key times"},
        {"/animations/1/samplers/0/input", -1, "samplers[0].input is -1"},
        {"/animations/1/samplers/0/interpolation", "BE\nZIER", "no interpolation \"BE?ZIER\""},
        {"/animations/1/channels/0/sampler", 1, "uses sampler 1"},
        {"/animations/1/channels/0/target/path", "Rotation", "no animation path \"Rotation\""},
        {"/animations/1/channels/0/target/node", 99, "is 99, but the file has 3 nodes"},
        {"/accessors/9/count", 1, "1 values for 2 LINEAR keys"},
        {"/accessors/9/count", 20'000'000, "20000000 values run past"},
        {"/bufferViews/8/buffer", 1, "absent.bin"}};
    for (const auto& [pointer, value, cause] : faults) {
        CAPTURE(pointer);
        model_folder folder;
        const character who =
            load_character(folder.save("model.glb", model_file(file).with(pointer, value).glb()));
        check_is_ribbon(who);
        for (const named_pose& sample : sample_poses(who, 4)) CHECK(sample.label.starts_with("bend"));
        CHECK(clip_flaws(who).size() == 1);
        CHECK_THROWS_WITH(find_clip(who, "other"), says("clip \"other\": ") && says(cause));
    }
}

TEST_CASE("a helper node's flaws count once something hangs from it", "[gltf][assemble]") {
    model_file file;
    file.add_node({{"name", "socket"}, {"rotation", "none"}}, 2);
    file.animate(0, file.add_node({{"name", "target"}}), "translation", {0}, {not_a_number, 0, 0});
    character who = file.load();
    check_is_ribbon(who);
    CHECK_THROWS_WITH(attach(who, model_file().load(), {.joint = "socket"}),
                      says("nodes[3].rotation must be a list"));
    attach(who, model_file().load(), {.joint = "target"});
    CHECK_THROWS_WITH(find_clip(who, "bend"), says("the translation of node 4"));
}

TEST_CASE("flaws in a hidden mesh, and in the clips of parts and props, do no harm", "[gltf][assemble]") {
    model_folder folder;
    model_file file;
    file.add_node({{"name", "cape"}, {"mesh", 1}});
    file.json["meshes"].push_back(from_text(R"({"primitives": [{"attributes": {"POSITION": 2}}]})"));
    const auto extra = folder.save("extra.glb", model_file().with("/accessors/7/count", 2'000'000'000).glb());
    assembly plan{.files = {folder.save("avatar.glb", file.glb()), extra},
                  .props = {{extra, {.joint = "tip"}}}};
    CHECK_THROWS_WITH(assemble(plan), says("mesh \"cape\": ") && says("must be VEC3"));
    plan.hidden = {"ca*"};
    CHECK(assemble(plan).meshes.size() == 3);
}

}  // namespace
}  // namespace rigcoat::conformance::testing
