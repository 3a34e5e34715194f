// What inspect writes of the weather: snow.obj, older maps and wetness.
#include <fstream>
#include <sstream>

#include "characters/mannequin.hpp"
#include "characters/pose.hpp"
#include "tests/inspect/reports.hpp"

namespace rigcoat::conformance::testing {
namespace {

/// The vertices of a report's snow.obj, whose faces are checked on the way.
std::vector<glm::dvec3> snow_vertices_of(const inspection& report) {
    std::istringstream text(read_file(report.out() / "snow.obj"));
    std::vector<glm::dvec3> vertices;
    std::size_t normals = 0, faces = 0, lowest = 1, highest = 0;
    for (std::string keyword, rest; text >> keyword; std::getline(text, rest)) {
        if (keyword == "v") {
            glm::dvec3& vertex = vertices.emplace_back();
            text >> vertex.x >> vertex.y >> vertex.z;
        }
        normals += keyword == "vn" ? 1U : 0U;
        faces += keyword == "f" ? 1U : 0U;
        for (int corner = 0; keyword == "f" && corner < 3 && text >> rest; ++corner) {
            lowest = std::min<std::size_t>(lowest, std::stoul(rest));
            highest = std::max<std::size_t>(highest, std::stoul(rest));
        }
    }
    CHECK((lowest == 1 && highest == vertices.size() && normals == vertices.size()));
    CHECK(report.figures()["snow"]["triangles"] == faces);
    return vertices;
}

}  // namespace

TEST_CASE("an older map's snow is drawn where the body is now, in the scaled model's space", "[inspect]") {
    const inspection then, now;
    const bool loops = GENERATE(false, true);
    const auto measure = [&](const inspection& report, std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--clip", "run", "--snow-seconds", "8", "--scale", "0.5"});
        if (loops) arguments.emplace_back("--loop");
        return report.measure(arguments);
    };
    measure(then, {"--time", "0.25"});
    const nlohmann::json figures = measure(now, {"--time", "0.375", "--map-age", "0.125"});
    CHECK(figures["shelter"]["map_age_s"] == 0.125);
    CHECK((read_file(now.out() / "shelter.rg32f") == read_file(then.out() / "shelter.rg32f")));
    CHECK(figures["shelter"]["sheltered_share"].get<double>() ==
          Approx(then.figures()["shelter"]["sheltered_share"].get<double>()).margin(0.06));

    character who = make_mannequin({.umbrella = true, .detail = 1});
    who.placement = glm::dmat4(glm::dmat3(0.5));
    const auto umbrella_at = [&](double seconds) {
        return clip_pose(who, find_clip(who, "run"), seconds)[who.meshes.back().node];
    };
    const glm::dmat4 motion = umbrella_at(0.375) * glm::inverse(umbrella_at(0.25));
    const std::vector<glm::dvec3> before = snow_vertices_of(then), after = snow_vertices_of(now);
    REQUIRE(before.size() == after.size());
    std::size_t on_umbrella = 0;
    double error = 0, moved = 0;
    for (std::size_t v = 0; v < before.size(); ++v) {
        if (before[v].y < 0.97 || before[v].y > 1.2) continue;
        ++on_umbrella;
        error = std::max(error, glm::distance(after[v], glm::dvec3(motion * glm::dvec4(before[v], 1))));
        moved = std::max(moved, glm::distance(after[v], before[v]));
    }
    CHECK(on_umbrella > 500);
    CHECK(error < 1e-4);
    CHECK(moved > 0.01);
}

TEST_CASE("a map from before a clip's start is from the lap before, if it loops", "[inspect]") {
    const inspection report;
    const auto map_with = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--clip", "walk", "--snow-seconds", "0"});
        report.measure(arguments);
        CHECK(snow_vertices_of(report).empty());
        return read_file(report.out() / "shelter.rg32f");
    };
    const double lap = find_clip(make_mannequin({.detail = 1}), "walk").seconds;
    const std::string first = map_with({}),
                      wrapped = map_with({"--map-age", std::to_string(lap / 4), "--loop"});
    CHECK((map_with({"--map-age", "0.25"}) == first));
    CHECK((wrapped != first));
    CHECK((wrapped == map_with({"--time", std::to_string(3 * lap / 4)})));
    CHECK_THAT(report.run({"--map-age", "-1"}).err, says("--map-age"));
}

TEST_CASE("the report has wetness in upright rain, in a wind and in snow", "[inspect]") {
    const inspection report;
    const nlohmann::json bare =
        report.measure({"--snow-seconds", "0", "--hide", "umbrella", "--hide", "hat"});
    CHECK(bare["wetness"]["bytes"] == 4 * bare["vertices"].get<std::size_t>());
    CHECK(bare["wetness"]["wet_share"] > 0.05);
    CHECK(bare["wetness"]["driven_share"] > 2 * bare["wetness"]["wet_share"].get<double>());
    CHECK(bare["wetness"]["dusted_share"] > 0.03);
}

TEST_CASE("a snow.obj that the user has changed is not replaced", "[inspect]") {
    const inspection report;
    report.measure({"--snow-seconds", "0"});
    std::ofstream(report.out() / "snow.obj", std::ios::app) << "v 0 0 0\n";
    const auto before = contents_of(report.out());
    const command_result run = report.run({"--no-pictures"});
    CHECK(run.status == 2);
    CHECK_THAT(run.err, says("snow.obj"));
    CHECK((contents_of(report.out()) == before));
}

}  // namespace rigcoat::conformance::testing
