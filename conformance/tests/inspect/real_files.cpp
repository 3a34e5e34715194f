// What inspect makes of files as exporters write them.

#include "inspect/framing.hpp"
#include "tests/characters/model_file.hpp"
#include "tests/inspect/reports.hpp"

namespace rigcoat::conformance::testing {
namespace {

/// The ribbon as a level sheet 1 m up, below a node of its own. Its clip sways the tip.
model_file sheet_below_root() {
    model_file file;
    file.attribute("POSITION") = file.add<float>(
        "VEC3", {-0.2F, 1, 0.3F, 0.2F, 1, 0.3F, -0.2F, 1, 0, 0.2F, 1, 0, -0.2F, 1, -0.3F, 0.2F, 1, -0.3F});
    file.json["scenes"][0]["nodes"] = {0};
    file.add_node({{"name", "root"}, {"children", {1}}});
    file.json["animations"][0] = {{"name", "walk"}};
    file.animate(0, 2, "translation", {0, 1, 2}, {0, 1, 0, 0.02F, 1, 0, 0, 1, 0});
    return file;
}

nlohmann::json after_walking(const model_file& file) {
    model_folder folder;
    return inspection().measure({folder.save("walker.glb", file.glb()).string(), "--clip", "walk", "--time",
                                 "1", "--loop", "--snow-seconds", "3"});
}

glm::dvec3 map_centre(const nlohmann::json& figures) {
    const nlohmann::json& map = figures["shelter"];
    const auto at = [&](const char* key) { return glm::dvec3(map[key][0], map[key][1], map[key][2]); };
    return at("corner") + 127.5 * (at("step_u") + at("step_v")) + glm::dvec3(0, 1, 0);
}

}  // namespace

TEST_CASE("the map follows root motion, so the snow is that of a walk on the spot", "[inspect]") {
    static const double on_the_spot = after_walking(sheet_below_root())["snow"]["volume_ml"];
    REQUIRE(on_the_spot > 10);
    model_file file = sheet_below_root();
    glm::dvec3 halfway(0.0);
    SECTION("the hips travel") {
        file.animate(0, 1, "translation", {0, 2}, {0, 0, 0, 0, 0, 2.8F});
        halfway = {0, 0, 1.4};
    }
    SECTION("a node above them climbs and turns") {
        file.animate(0, 3, "translation", {0, 2}, {0, 0, 0, 6, 20, 0});
        file.animate(0, 3, "rotation", {0, 2}, {0, 0, 0, 1, 0, 0.8F, 0, 0.6F});
        halfway = {3, 10, 0};
    }
    SECTION("it starts far away, and jumps back at the end") {
        file.animate(0, 3, "translation", {0, 1.99F, 2}, {50, 0, 0, 69.9F, 0, 0, 50, 0, 0});
        halfway = {60, 0, 0};
    }
    SECTION("it goes round a circle") {
        file.json["nodes"][1]["translation"] = {4, 0, 0};
        file.animate(0, 3, "rotation", {0, 0.5F, 1, 1.5F, 2},
                     {0, 0, 0, 1,          0, 0.7071068F,  0, 0.7071068F, 0, 1,
                      0, 0, 0, 0.7071068F, 0, -0.7071068F, 0, 0,          0, -1});
        halfway = {-4, 0, 0};
    }
    const nlohmann::json figures = after_walking(file);
    CHECK(figures["snow"]["volume_ml"].get<double>() == Approx(on_the_spot).epsilon(0.01));
    CHECK(figures["shelter"]["clipped"] == false);
    CHECK(glm::distance(map_centre(figures), halfway) < 1e-3);
}

TEST_CASE("the map follows most of the skin, whatever stays behind on the root", "[inspect]") {
    model_file file = sheet_below_root();
    file.animate(0, 1, "translation", {0, 2}, {0, 0, 0, 0, 2, 2.8F});
    // One triangle and three unused vertices.
    const float side = GENERATE(0.0F, 0.01F, 0.5F);
    nlohmann::json shadow = file.primitive();
    shadow["attributes"]["POSITION"] =
        file.add("VEC3", model_file::repeated<float>({0, 0, 0, 0, 0, side, side, 0, 0}, 2));
    shadow["attributes"]["JOINTS_0"] = file.add("VEC4", model_file::repeated<std::uint8_t>({2, 2, 0, 0}));
    shadow["indices"] = file.add<std::uint16_t>("SCALAR", {0, 1, 2});
    file.json["meshes"][0]["primitives"].push_back(shadow);
    file.json["skins"][0] = {{"joints", {1, 2, 3}}};
    file.json["nodes"][2].erase("translation");
    file.json["animations"][0]["channels"].erase(0);
    // The skin has climbed 1 m and gone 1.4 m by then. The map holds what stayed behind too, so it is centred
    // between the two.
    const nlohmann::json figures = after_walking(file);
    const glm::dvec3 centre = map_centre(figures);
    CHECK((centre.z > 0.6 && centre.z < 1.41 && std::abs(centre.x) < 0.3));
    CHECK(figures["shelter"]["clipped"] == false);
    static const double on_the_spot = after_walking(sheet_below_root())["snow"]["volume_ml"];
    CHECK(figures["snow"]["volume_ml"].get<double>() > 0.98 * on_the_spot);
}

TEST_CASE("a flawed clip is named in the report, and is an error only if it is played", "[inspect]") {
    model_file file;
    file.animate(1, 1, "translation", {0}, {std::numeric_limits<float>::infinity(), 0, 0});
    model_folder folder;
    const std::string model = folder.save("ribbon.glb", file.glb()).string();
    const inspection report;
    CHECK(report.measure({model, "--clip", "bend", "--snow-seconds", "0"})["flawed_clips"].size() == 1);
    CHECK_THAT(report.page(), says("Left out: clip "));
    const command_result played = report.run({model, "--clip", "clip1"});
    CHECK(played.status == 2);
    CHECK_THAT(played.err, says("clip \"clip1\": the translation of node 1: one of its keys is not finite"));
}

TEST_CASE("the camera stands in front of a VRM avatar of either version", "[inspect]") {
    for (const auto& [extension, front] : {std::pair("VRM", -1.0F), std::pair("VRMC_vrm", 1.0F)}) {
        const character who =
            model_file().with(std::string("/extensions/") + extension + "/specVersion", "").load();
        CHECK(front * three_quarter_direction(map_box(who.meshes[0].positions, who.up), who, 0.3F).z > 0.8F);
        CHECK(front * clearest_direction({}, {}, 0, who, [](const glm::vec3&) { return 0.0F; }).z > 0.8F);
    }
}

TEST_CASE("the troublesome files give the figures of the plain one", "[inspect][.corpus]") {
    const auto path_of = [](const std::string& name) { return corpus_file("trouble/" + name).string(); };
    const inspection report;
    const nlohmann::json control = report.measure({path_of("control.gltf"), "--snow-seconds", "1"});
    const std::vector<std::vector<std::string>> models{
        {"weightless_root.gltf"}, {"weightless_root_body.gltf", "weightless_root_head.gltf"},
        {"hidden_node.gltf"},     {"draco_count.glb"},
        {"empty_mesh.gltf"},      {"unused_sampler.gltf"},
        {"two_armatures.gltf"},   {"nan_in_other_clip.gltf"}};
    for (const std::vector<std::string>& names : models) {
        std::vector<std::string> arguments{"--snow-seconds", "1"};
        for (const std::string& name : names) arguments.push_back(path_of(name));
        const nlohmann::json figures = report.measure(arguments);
        for (const std::string key : {"/vertices", "/cor/mean_offset_mm", "/weld/groups",
                                      "/weld/gap_before_mm", "/shelter/footprint_m2"}) {
            CAPTURE(names, key);
            const nlohmann::json::json_pointer place(key);
            CHECK(figures[place].get<double>() == Approx(control[place].get<double>()).epsilon(0.01));
        }
    }
    const nlohmann::json shared = report.measure({path_of("shared_vertices.glb"), "--snow-seconds", "0"});
    CHECK((shared["vertices"] == 72 && shared["weld"]["groups"] == 8));
    CHECK_THAT(report.run({path_of("unmatched_body.gltf"), path_of("unmatched_head.gltf")}).err,
               says("\"hips_02\", \"neck_02\""));
}

}  // namespace rigcoat::conformance::testing
