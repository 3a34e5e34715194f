// Files that say the same thing in different ways must give the same character.

#include <draco/compression/encode.h>

#include "characters/assemble.hpp"
#include "tests/characters/ribbon.hpp"

namespace rigcoat::conformance::testing {
namespace {

std::string as_base64(const std::string& bytes) {
    const std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const auto byte = [&](std::size_t at) {
        return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0U;
    };
    std::string text;
    for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6)
        text += digits[(byte(bit / 8) << 8 | byte(bit / 8 + 1)) >> (10 - bit % 8) & 63];
    text.resize((text.size() + 3) / 4 * 4, '=');
    return text;
}

/// Moves the positions and triangles into Draco data, and returns where that starts in the buffer.
std::size_t compress_with_draco(model_file& file, draco::MeshEncoderMethod method) {
    const mesh plain = file.load().meshes[0];
    draco::Mesh shape;
    shape.set_num_points(6);
    draco::GeometryAttribute format;
    format.Init(draco::GeometryAttribute::POSITION, nullptr, 3, draco::DT_FLOAT32, false, 12, 0);
    draco::PointAttribute* positions = shape.attribute(shape.AddAttribute(format, true, 6));
    for (std::uint32_t n = 0; n < 6; ++n)
        positions->SetAttributeValue(draco::AttributeValueIndex(n), &plain.positions[n]);
    for (std::size_t first = 0; first < 12; first += 3) {
        const auto corner = [&](std::size_t n) { return draco::PointIndex(plain.indices[first + n]); };
        shape.AddFace({corner(0), corner(1), corner(2)});
    }
    draco::Encoder encoder;
    encoder.SetEncodingMethod(method);
    draco::EncoderBuffer packed;
    REQUIRE(encoder.EncodeMeshToBuffer(shape, &packed).ok());
    const std::size_t start = file.binary.size();
    const std::size_t view = file.add_view(*packed.buffer());
    file.primitive()["extensions"]["KHR_draco_mesh_compression"] = {
        {"bufferView", view}, {"attributes", {{"POSITION", positions->unique_id()}}}};
    file.accessor(model_file::positions).erase("bufferView");
    file.accessor(model_file::indices).erase("bufferView");
    return start;
}

TEST_CASE("every container and file name gives the same character", "[gltf]") {
    model_file file;
    model_folder folder;
    folder.save("data.bin", file.binary);
    check_is_ribbon(load_character(folder.save("RIBBON.GLB", file.glb())));
    check_is_ribbon(load_character(folder.save("misnamed.gltf", file.glb())));
    check_is_ribbon(load_character(folder.save("marked.gltf", "\xEF\xBB\xBF" + file.gltf("data.bin"))));
    for (const std::string type : {"application/octet-stream", "application/gltf-buffer", ""}) {
        check_is_ribbon(parse_character(file.gltf("data:" + type + ";base64," + as_base64(file.binary))));
    }
    check_is_ribbon(load_character(folder.save("avatar.vrm", file.glb())));
    std::string windows;
    for (const char letter : file.gltf("./data.bin"))
        windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    check_is_ribbon(load_character(folder.save("crlf.gltf", windows)));
    std::string wide = "\xFF\xFE";
    for (const char letter : windows) wide += {letter, '\0'};
    check_is_ribbon(load_character(folder.save("powershell.gltf", wide)));

    const std::vector<std::pair<std::string, std::string>> names_and_uris{
        {"a b.bin", "a%20b.bin"},         {"c d.bin", "c d.bin"},    {"100%.bin", "100%25.bin"},
        {"50%.bin", "50%.bin"},           {"5%20.bin", "5%20.bin"},  {"é雪.bin", "%C3%A9雪.bin"},
        {"a+b.bin", "a+b.bin"},           {"in/x.bin", "in\\x.bin"}, {"rig:0.bin", "rig%3A0.bin"},
        {"padded.bin", " padded.bin\r\n"}};
    for (const auto& [name, uri] : names_and_uris) {
        CAPTURE(uri);
        folder.save("50% é 雪/" + name, file.binary);
        const character who = load_character(folder.save("50% é 雪/é %41.gltf", file.gltf(uri)));
        CHECK(who.name == "é %41");
        check_is_ribbon(who);
    }
}

TEST_CASE("every spelling of a data URI gives the same character", "[gltf]") {
    model_file file;
    file.binary += "\xFF\xFF\xFF\xFF\xFF\xFF";  // which is slashes in base64
    file.json["images"] = {{{"uri", "data:image/png;base64,AAAA"}}};
    file.json["animations"][0]["extras"] = {{"uri", "data:,"}};
    file.json["nodes"][0]["name"] = "data:0";
    const std::string base64 = as_base64(file.binary);
    std::string percent;
    for (const char letter : file.binary) {
        const auto byte = static_cast<unsigned char>(letter);
        percent += {'%', "0123456789ABCDEF"[byte / 16], "0123456789abcdef"[byte % 16]};
    }
    for (const std::string& uri : {"data:application/gltf-buffer," + percent, " DATA:;BASE64," + base64,
                                   "data:;base64," + base64.substr(0, 76) + "\r\n" + base64.substr(76)}) {
        const character who = parse_character(file.gltf(uri));
        CHECK(who.meshes.at(0).name == "data:0");
        check_is_ribbon(who);
    }
    std::string escaped;
    for (const char letter : file.gltf("data:application/octet-stream;base64," + base64))
        escaped += letter == '/' ? "\\/" : std::string(1, letter);
    check_is_ribbon(parse_character(escaped));
    CHECK_THROWS_WITH(parse_character(file.gltf("data:0")), says("no comma"));
    CHECK_THROWS_WITH(parse_character(file.gltf("data:;base64,?")), says("not base64"));
}

TEST_CASE("every layout of the data gives the same character", "[gltf]") {
    model_file file;
    SECTION("missing textures, and texture extensions that nobody knows") {
        file.json["images"] = {{{"uri", "absent.png"}}, {{"bufferView", 99}}};
        file.json["textures"] = {{{"extensions", {{"ACME_texture_fancy", {{"source", 0}}}}}}};
        file.json["extensionsRequired"] = {"ACME_texture_fancy", "KHR_materials_unlit"};
        file.json["buffers"].push_back({{"uri", "absent_images.bin"}, {"byteLength", 9}});
    }
    SECTION("VRM") {
        file.json["extensionsRequired"] = file.json["extensionsUsed"] = {"VRMC_vrm"};
        file.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]["hips"]["node"] = 1;
    }
    SECTION("morph targets with -1 for none, and members that are not read") {
        file.attribute("POSITION") = file.add("VEC3", std::vector<float>(18));
        file.primitive()["targets"] = nlohmann::json::parse(
            R"([{"POSITION": -1}, {"POSITION": 0, "TANGENT": -1, "extra": {"name": "smile"}}])");
        file.json["meshes"][0]["weights"] = {0.5, 1};
    }
    SECTION("a later version that a reader of 2.0 may load") {
        file.json["asset"] = {{"version", "2.1"}, {"minVersion", "2.0"}};
    }
    SECTION("channels that move no node") {
        nlohmann::json& channels = file.json["animations"][0]["channels"];
        channels.push_back({{"sampler", 0}, {"target", {{"path", "pointer"}}}});
        channels.push_back({{"sampler", 0}, {"target", {{"node", 0}, {"path", "weights"}}}});
    }
    SECTION("an animation path that an extension adds") {
        file.json["extensionsUsed"] = {"ACME_glow"};
        file.json["animations"][0]["channels"].push_back(
            {{"sampler", 0}, {"target", {{"node", 2}, {"path", "glow"}}}});
    }
    SECTION("brackets, quotes and backslashes in strings") {
        file.json["extras"] = {"\\", std::string(99, '['), "\"" + std::string(99, '{')};
    }
    SECTION("no default scene") {
        file.json.erase("scene");
    }
    SECTION("no scene") {
        file.json.erase("scene");
        file.json.erase("scenes");
    }
    SECTION("a mesh in another scene") {
        file.json["nodes"].push_back({{"mesh", 0}});
        file.json["scenes"].push_back({{"nodes", {3}}});
    }
    SECTION("a transform on the skinned node, which counts for nothing") {
        file.json["nodes"][0]["scale"] = {3, 3, 3};
    }
    SECTION("a matrix on an animated node") {
        file.json["nodes"][2] = {{"matrix", {0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 1, 0, 1}}};
    }
    SECTION("normals of no length") {
        file.attribute("NORMAL") = file.add("VEC3", std::vector<float>(18));
    }
    SECTION("whole numbers with a point") {
        file.accessor(model_file::positions)["count"] = 6.0;
    }
    SECTION("inverse bind matrices at an offset") {
        nlohmann::json& view = file.json["bufferViews"][std::size_t{model_file::inverse_binds}];
        view.update({{"byteOffset", view["byteOffset"].get<int>() - 64}, {"byteLength", 192}});
        file.accessor(model_file::inverse_binds)["byteOffset"] = 64;
    }
    SECTION("a strip") {
        file.primitive()["mode"] = 5;
        file.primitive().erase("indices");
    }
    SECTION("a fan") {
        file.primitive()["mode"] = 6;
        file.primitive()["indices"] = file.add<std::uint8_t>("SCALAR", {2, 0, 1, 3, 5, 4});
    }
    SECTION("lines beside the triangles") {
        file.json["meshes"][0]["primitives"].push_back({{"mode", 1}, {"attributes", {{"POSITION", 0}}}});
    }
    SECTION("quantised, interleaved positions and normals") {
        const std::size_t both = file.add<std::int8_t>(
            "VEC3", {0, 0, 0, 9, 0, 0, 127, 9, 1, 0, 0, 9, 0, 0, 127, 9, 0, 1, 0, 9, 0, 0, 127, 9,
                     1, 1, 0, 9, 0, 0, 127, 9, 0, 2, 0, 9, 0, 0, 127, 9, 1, 2, 0, 9, 0, 0, 127, 9});
        file.json["bufferViews"][both]["byteStride"] = 8;
        file.accessor(both)["count"] = 6;
        file.accessor(model_file::positions) = file.accessor(model_file::normals) = file.accessor(both);
        file.accessor(model_file::normals).update({{"byteOffset", 4}, {"normalized", true}});
    }
    SECTION("weights in two sets of different formats") {
        file.attribute("WEIGHTS_0") = file.add<float>(
            "VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0.6F, 0, 0, 0, 0.6F, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0});
        std::vector<std::uint8_t> more(24);
        more[11] = more[15] = 102;
        file.attribute("WEIGHTS_1") = file.add("VEC4", more, true);
        file.attribute("JOINTS_1") = file.add("VEC4", model_file::repeated<std::uint16_t>({999, 0, 0, 1}));
    }
    SECTION("sparse positions over nothing") {
        const std::size_t places = file.add_view<std::uint8_t>({1, 2, 3, 4, 5});
        file.accessor(model_file::positions).erase("bufferView");
        file.accessor(model_file::positions)["sparse"] = {
            {"count", 5},
            {"indices", {{"bufferView", places}, {"componentType", 5121}}},
            {"values", {{"bufferView", 0}, {"byteOffset", 12}}}};
    }
    SECTION("a morph target, whose weight the node overrides") {
        const std::size_t zeros = file.add("VEC3", std::vector<float>(18));
        file.attribute("POSITION") = zeros;
        file.primitive()["targets"] = {{{"POSITION", 0}}, {{"POSITION", 1}}, {{"POSITION", 0}}};
        file.json["meshes"][0]["weights"] = {1, 1, 1};
        file.json["nodes"][0]["weights"] = {0.25, 0, 0.75};
    }
    SECTION("Draco") {
        compress_with_draco(file, draco::MESH_SEQUENTIAL_ENCODING);
    }
    SECTION("Draco data with other counts than its accessors") {
        compress_with_draco(file, draco::MESH_SEQUENTIAL_ENCODING);
        file.accessor(model_file::positions)["count"] = GENERATE(0, 4, 9);
        file.accessor(model_file::indices)["count"] = GENERATE(3, 30);
    }
    SECTION("a channel aimed by KHR_animation_pointer") {
        file.json["extensionsRequired"] = file.json["extensionsUsed"] = {"KHR_animation_pointer"};
        file.json["animations"][0]["channels"][0]["target"] = {
            {"path", "pointer"},
            {"extensions", {{"KHR_animation_pointer", {{"pointer", "/nodes/2/rotation"}}}}}};
    }
    SECTION("sparse positions over Draco") {
        const std::size_t zeros = file.add("VEC3", std::vector<float>(18));
        file.accessor(model_file::positions) = file.accessor(zeros);
        compress_with_draco(file, draco::MESH_SEQUENTIAL_ENCODING);
        const std::size_t places = file.add_view<std::uint8_t>({0, 1, 2, 3, 4, 5});
        file.accessor(model_file::positions)["sparse"] = {
            {"count", 6},
            {"indices", {{"bufferView", places}, {"componentType", 5121}}},
            {"values", {{"bufferView", 0}}}};
    }
    check_is_ribbon(file.load());
}

TEST_CASE("broken Draco data is refused, and its own counts are held to the limits", "[gltf]") {
    model_file file;
    const std::size_t start = compress_with_draco(
        file, GENERATE(draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING));
    CHECK(file.load().meshes[0].indices.size() == 12);
    file.accessor(model_file::positions)["count"] = file.accessor(model_file::indices)["count"] = 3;
    CHECK_THROWS_WITH(file.load({.limits = {.vertices = 5}}), says("limit of 5 vertices"));
    CHECK_THROWS_WITH(file.load({.limits = {.triangles = 3}}), says("limit of 3 triangles"));
    file.accessor(model_file::normals)["count"] = 3;
    CHECK_THROWS_WITH(file.load(), says("NORMAL has 3 elements, but POSITION has 6"));
    file.binary.replace(start + 12, 4, "\xFF\xFF\xFF\x7F");
    CHECK_THROWS_WITH(file.load(), says("limit of 4000000 vertices"));
    file.binary[start] = 'X';
    CHECK_THROWS_WITH(file.load(), says("Draco data is corrupt"));
}

TEST_CASE("a skin without inverse bind matrices takes the identity", "[gltf]") {
    model_file file;
    file.json["skins"][0].erase("inverseBindMatrices");
    const character who = file.load();
    CHECK(exact_positions(who.meshes[0], node_pose(who))[5] == glm::dvec3(1, 3, 0));
}

TEST_CASE("STEP, LINEAR and CUBICSPLINE clips are sampled as glTF defines them", "[gltf]") {
    model_file file;
    const auto tip_x = [&](const char* interpolation, const std::vector<float>& keys, double seconds) {
        const std::size_t input = file.add<float>("SCALAR", {1, 3});
        const std::size_t output = file.add("VEC3", keys);
        file.json["animations"][0]["samplers"][0] = {
            {"input", input}, {"output", output}, {"interpolation", interpolation}};
        file.json["animations"][0]["channels"][0]["target"]["path"] = "translation";
        const character who = file.load();
        CHECK(who.clips[0].seconds == 3);
        return clip_pose(who, who.clips[0], seconds)[2][3].x;
    };
    CHECK(tip_x("STEP", {2, 0, 0, 6, 0, 0}, 2.9) == 2);
    CHECK(tip_x("STEP", {2, 0, 0, 6, 0, 0}, 3) == 6);
    CHECK(tip_x("LINEAR", {2, 0, 0, 6, 0, 0}, 1.5) == 3);
    CHECK(tip_x("LINEAR", {2, 0, 0, 6, 0, 0}, 0) == 2);
    // x = t³ has the slopes 3 and 27 at t = 1 and 3. The outer tangents play no part.
    CHECK(tip_x("CUBICSPLINE", {99, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 99, 0, 0}, 1.5) ==
          Approx(3.375));
}

TEST_CASE("a rigid mesh follows the joint that it hangs from", "[gltf]") {
    model_file file;
    file.json["materials"] = {{{"pbrMetallicRoughness", {{"baseColorFactor", {1, 0.5, 0, 1}}}}}};
    file.primitive()["material"] = 0;
    file.json["nodes"].push_back({{"name", "flag"}, {"mesh", 0}, {"translation", {0, 1, 0}}});
    file.json["nodes"][2]["children"] = {3};
    const character who = file.load();
    const mesh& flag = who.meshes.at(1);
    CHECK((flag.name == "flag" && !flag.skinned && flag.primitives[0].colour == glm::vec3(1, 0.5, 0)));
    CHECK(glm::distance(exact_positions(flag, clip_pose(who, who.clips[0], 1))[5], glm::dvec3(-3, 2, 0)) <
          1e-6);
}

TEST_CASE("a primitive without weights is rigid, though its node has a skin", "[gltf]") {
    model_file file;
    file.json["nodes"][0]["translation"] = {5, 0, 0};
    file.json["meshes"][0]["primitives"].push_back({{"attributes", {{"POSITION", 0}}}, {"indices", 4}});
    character who = file.load();
    add_part(who, file.load());
    REQUIRE(who.meshes.size() == 4);
    for (const std::size_t first : {0U, 2U}) {
        const mesh& ribbon = who.meshes[first];
        const mesh& badge = who.meshes[first + 1];
        CHECK((ribbon.skinned && !badge.skinned && badge.primitives.at(0).index == 1));
        CHECK(badge.node == badge.skeleton.at(0));
        CHECK(glm::distance(exact_positions(ribbon, node_pose(who))[5], glm::dvec3(1, 2, 0)) < 1e-6);
        CHECK(glm::distance(exact_positions(badge, node_pose(who))[5], glm::dvec3(6, 2, 0)) < 1e-6);
    }
}

TEST_CASE("a skin of 1,500 joints has records wherever a primitive weighs at most 256", "[gltf]") {
    model_file file;
    file.json["skins"][0] = {{"joints", nlohmann::json::array()}};
    for (int joint = 0; joint < 1500; ++joint) {
        file.json["skins"][0]["joints"].push_back(file.json["nodes"].size());
        file.json["nodes"].push_back({{"translation", {joint, 0, 0}}});
    }
    file.json["meshes"][0]["primitives"].clear();
    const auto add_primitive = [&](std::size_t first, std::size_t joints) {
        std::vector<std::uint16_t> list;
        for (std::size_t n = 0; n < 4 * joints; ++n)
            list.push_back(static_cast<std::uint16_t>(n % 4 == 0 ? first + n / 4 : 7));
        const nlohmann::json attributes{
            {"POSITION", file.add("VEC3", std::vector<float>(3 * joints))},
            {"JOINTS_0", file.add("VEC4", list)},
            {"WEIGHTS_0", file.add("VEC4", model_file::repeated<float>({1, 0, 0, 0}, joints))}};
        file.json["meshes"][0]["primitives"].push_back({{"mode", 5}, {"attributes", attributes}});
    };
    add_primitive(1244, 256);
    add_primitive(1300, 10);
    CHECK(file.load().meshes.size() == 1);

    add_primitive(300, 200);
    const character who = file.load();
    REQUIRE(who.meshes.size() == 3);
    const mesh& last = who.meshes[2];
    CHECK((last.compacted && last.skeleton.size() == 200 && last.primitives[0].index == 2));
    CHECK(exact_positions(who.meshes[0], node_pose(who))[255].x == 1499);
    CHECK(last.skeleton[last.weights[199].joints[0]] == 3 + 499);

    add_primitive(0, 257);
    const mesh wide = file.load().meshes.at(3);
    CHECK((wide.weights.empty() && wide.skeleton.size() == 257));
    CHECK(wide.skeleton[wide.input().runs[256].joints[0]] == 3 + 256);

    // Primitives that share their vertices weigh only the joints of those that they index.
    nlohmann::json& runs = file.json["meshes"][0]["primitives"];
    runs.clear();
    add_primitive(0, 1500);
    runs.push_back(nlohmann::json(runs[0]));
    runs[0]["indices"] = file.add<std::uint16_t>("SCALAR", {1499, 2, 700});
    runs[1]["indices"] = file.add<std::uint16_t>("SCALAR", {8, 9, 10, 11});
    const character sharing = file.load();
    REQUIRE(sharing.meshes.size() == 1);
    CHECK(exact_positions(sharing.meshes[0], node_pose(sharing)) ==
          point_list{{2, 0, 0}, {700, 0, 0}, {1499, 0, 0}, {8, 0, 0}, {9, 0, 0}, {10, 0, 0}, {11, 0, 0}});
    CHECK(sharing.meshes[0].indices == std::vector<std::uint32_t>{2, 0, 1, 3, 4, 5, 4, 6, 5});
}

}  // namespace
}  // namespace rigcoat::conformance::testing
