#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "protocol/buffers.hpp"
#include "tests/characters/model_file.hpp"
#include "tests/inspect/reports.hpp"

namespace rigcoat::conformance::testing {
namespace {

/// The highest point of shelter.rg32f in the model's space, found as the manual says.
glm::dvec3 highest_texel(const inspection& report) {
    const nlohmann::json map = report.figures()["shelter"];
    const auto vector_at = [&](const char* key) { return glm::dvec3(map[key][0], map[key][1], map[key][2]); };
    const std::string file = read_file(report.out() / "shelter.rg32f");
    const auto texels = from_bytes<glm::vec2>(bytes(file.begin(), file.end()));
    const auto top = std::ranges::max_element(texels, {}, [](const glm::vec2& texel) { return texel.x; });
    const auto place = std::div(static_cast<int>(top - texels.begin()), map["size"].get<int>());
    const glm::dvec3 u = vector_at("step_u"), v = vector_at("step_v");
    return vector_at("corner") + 1.0 * place.rem * u + 1.0 * place.quot * v +
           double{top->x} * glm::normalize(glm::cross(u, v));
}

/// The ribbon, leaning so that it covers some ground, with its top at y = 2 and z = 0.5.
model_file leaning_ribbon() {
    model_file file;
    file.attribute("POSITION") =
        file.add<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0.25F, 1, 1, 0.25F, 0, 2, 0.5F, 1, 2, 0.5F});
    return file;
}

}  // namespace

TEST_CASE("the mannequin's report has every file and key", "[inspect]") {
    const inspection report;
    const nlohmann::json figures = report.measure({"--snow-seconds", "20"});
    check_documented_keys(figures, true);
    std::size_t weight_bytes = 0, centre_bytes = 0;
    const auto files = contents_of(report.out());
    for (const auto& [name, data] : files) {
        weight_bytes += name.ends_with(".weights") ? data.size() : 0;
        centre_bytes += name.ends_with(".cor") ? data.size() : 0;
    }
    CHECK(weight_bytes == 10 * figures["vertices"].get<std::size_t>());
    CHECK(centre_bytes == 4 * figures["vertices"].get<std::size_t>());
    CHECK(files.at("shelter.rg32f").size() == 256 * 256 * 8);
    CHECK(files.size() == figures["files"].size() + 2);
    CHECK(figures["weld"]["gap_before_mm"] > 0.1);
    CHECK(figures["weld"]["gap_after_mm"] == 0);
    CHECK(figures["snow"]["volume_ml"] > 100);
    CHECK(figures["snow"]["ledger_error"] == 0);

    const nlohmann::json strict =
        report.measure({"--snow-seconds", "0", "--weld-weight-distance", "0", "--hide", "hand_*"});
    CHECK(strict["vertices"] < figures["vertices"]);
    CHECK(strict["weld"]["rejected"]["weights_differ"] > 0);
    CHECK(strict["snow"]["volume_ml"] == 0);
    CHECK_THAT(report.page(), says("raise --weld-weight-distance"));
    CHECK(contents_of(report.out()).size() == files.size() - 6);
}

TEST_CASE("the options place the avatar in the weather", "[inspect]") {
    model_folder folder;
    model_file file = leaning_ribbon();
    const std::string model = folder.save("ribbon.glb", file.glb()).string();
    file.json["nodes"][2]["translation"] = {0, 1.5, 0};
    file.json["nodes"][2]["rotation"] = {0, 0.6, 0, 0.8};
    const std::string posed = folder.save("posed.glb", file.glb()).string();
    const inspection report;
    const auto top_with = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--snow-seconds", "0"});
        report.measure(arguments);
        return highest_texel(report);
    };
    const auto about = [](double metres) { return Approx(metres).margin(0.09); };

    CHECK(top_with({model}).y == about(2));
    CHECK(top_with({model, "--scale", "0.5"}).y == about(1));
    CHECK(top_with({model, "--up", "Z"}).z == about(0.5));
    CHECK(top_with({posed}).y == about(2.5));
    CHECK(top_with({posed, "--rest", "bind"}).y == about(2));
    CHECK(top_with({model, "--clip", "bend", "--time", "0.5"}).y == about(1 + std::sqrt(2.0)));

    const glm::dvec3 prop =
        top_with({"--attach", model + ":base", "--attach-scale", "0.1", "--attach", model + ":tip",
                  "--attach-offset", "-0.5,1,-1", "--attach-rotation", "0,180,0", model});
    CHECK(prop.y == about(4));
    CHECK(prop.z == about(-1.5));
    CHECK(report.figures()["vertices"] == 6);
    CHECK(report.measure({model, model, "--snow-seconds", "0"})["vertices"] == 12);
}

TEST_CASE("a bad option is named, and the earlier report stays", "[inspect]") {
    model_folder folder;
    const std::string model = folder.save("ribbon.glb", model_file().glb()).string(), prop = model + ":tip";
    const inspection report;
    report.measure({model, "--snow-seconds", "0"});
    const auto before = contents_of(report.out());
    const std::vector<std::pair<std::vector<std::string>, std::string>> arguments_and_messages{
        {{"--scale", "nan"}, "--scale"},
        {{"--scale", "0"}, "--scale"},
        {{"--scale", "-1"}, "--scale"},
        {{"--scale", "inf"}, "--scale"},
        {{"--scale", "1m"}, "--scale"},
        {{"--up", "x"}, "--up"},
        {{"--rest", "t"}, "--rest"},
        {{"--time", "1"}, "--time requires --clip"},
        {{"--clip", "bend", "--time", "nan"}, "--time"},
        {{"--snow-seconds", "-1"}, "--snow-seconds"},
        {{"--snow-seconds", "1e30"}, "--snow-seconds"},
        {{"--weld-distance", "1"}, "--weld-distance"},
        {{"--weld-weight-distance", "nan"}, "--weld-weight-distance"},
        {{"--weld-dominant-margin", "2"}, "--weld-dominant-margin"},
        {{"--weld-layer-cosine", "-2"}, "--weld-layer-cosine"},
        {{"--weld-smooth-cosine", "0"}, "--weld-smooth-cosine"},
        {{"--attach", "hat.glb"}, "--attach"},
        {{"--attach-offset", "0,0,0"}, "--attach-offset: must follow an --attach"},
        {{"--attach", prop, "--attach-offset", "1,2"}, "--attach-offset"},
        {{"--attach", prop, "--attach-rotation", "0,nan,0"}, "--attach-rotation"},
        {{"--attach", prop, "--attach-scale", "0"}, "--attach-scale"},
        {{"--attach", model + ":top"}, "base"},
        {{"--clip", "bent"}, "bend"},
        {{"--clip", ""}, "bend"},
        {{"--hide", "sword"}, "ribbon"},
        {{"absent.glb"}, "absent.glb"}};
    for (auto [arguments, message] : arguments_and_messages) {
        CAPTURE(arguments);
        arguments.insert(arguments.begin(), model);
        const command_result run = report.run(arguments);
        CHECK(run.status == 2);
        CHECK_THAT(run.err, says(message));
    }
    CHECK(contents_of(report.out()) == before);
}

TEST_CASE("names from the model stay text", "[inspect]") {
    const std::string name = "<b id=\"x\">'&amp;\x1b";
    model_file file;
    file.json["nodes"][0]["name"] = "mesh" + name;
    file.json["nodes"][2]["name"] = "joint" + name;
    file.json["animations"][0]["name"] = "clip" + name;
    model_folder folder;
    const inspection report;
    const command_result run = report.run({folder.save("file" + name + ".glb", file.glb()).string(), "--clip",
                                           "clip" + name, "--no-pictures", "--snow-seconds", "0"});
    REQUIRE(run.status == 0);
    for (const std::string kind : {"file", "mesh", "joint", "clip"})
        CHECK_THAT(report.page(), says(kind + "&#60;b id=&#34;x&#34;&#62;&#39;&#38;amp; "));
    CHECK(occurrences(report.page(), "<b id") == 0);
    CHECK(occurrences(run.out, "\x1b") == 0);
}

TEST_CASE("a feature that cannot take the model says so, and the others still report", "[inspect]") {
    model_folder folder;
    const std::string model = folder.save("ribbon.glb", leaning_ribbon().glb()).string();
    const inspection report;

    const nlohmann::json tall = report.measure({model, "--scale", "40", "--snow-seconds", "1"});
    check_documented_keys(tall, true);
    CHECK(tall["shelter"]["clipped"] == true);
    CHECK_THAT(report.page(), says("multiply --scale by"));

    const nlohmann::json vast = report.measure({model, "--scale", "1e6", "--snow-seconds", "1"});
    check_documented_keys(vast, false);
    CHECK(vast["weld"]["groups"].is_null());
    CHECK_THAT(vast["weld"]["error"].get<std::string>(), says("--scale"));
    CHECK_THAT(report.page(), says("Not measured: "));
    CHECK(vast["weights"]["bytes"] == 60);
}

TEST_CASE("without a Vulkan device the report keeps its figures and says why", "[inspect]") {
    model_folder folder;
    const std::string no_driver = folder.path("absent.json").string();
    const inspection report;
    const command_result run =
        run_command({"env", "VK_DRIVER_FILES=" + no_driver, "VK_ICD_FILENAMES=" + no_driver,
                     rigcoat_program(), "inspect", folder.save("ribbon.glb", model_file().glb()).string(),
                     "--snow-seconds", "1", "--out", report.out().string()});
    REQUIRE(run.status == 0);
    check_documented_keys(report.figures(), true);
    CHECK_THAT(run.out, says("no pictures: ") && says("Vulkan"));
    CHECK_THAT(report.page(), says("This report has no pictures: ") && says("bytes of records"));
    CHECK(occurrences(report.page(), "<img") == 0);
}

}  // namespace rigcoat::conformance::testing
