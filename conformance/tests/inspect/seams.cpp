#include <cstring>

#include "tests/characters/model_file.hpp"
#include "tests/inspect/reports.hpp"

namespace rigcoat::conformance::testing {
namespace {

using posed_row = std::array<float, 6>;

std::vector<posed_row> posed_rows(const inspection& report, const std::string& stem) {
    const std::string data = read_file(report.out() / (stem + ".posed"));
    REQUIRE(data.size() % sizeof(posed_row) == 0);
    std::vector<posed_row> rows(data.size() / sizeof(posed_row));
    std::memcpy(rows.data(), data.data(), data.size());
    return rows;
}

void check_row(const posed_row& row, const posed_row& wanted) {
    for (std::size_t n = 0; n < row.size(); ++n) CHECK(row[n] == Approx(wanted[n]).margin(1e-4));
}

/// The ribbon as two primitives of one list without normals, cut where its tip starts. The list runs from the
/// top down, and its last vertex is unused. The lower side of the cut has 0.4 of its weight on the tip.
model_file cut_ribbon(float upper_on_tip) {
    model_file file;
    const float rest = 1 - upper_on_tip;
    file.attribute("POSITION") = file.add<float>(
        "VEC3", {0, 2, 0, 1, 2, 0, 0, 1, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 3, 0, 0});
    file.attribute("JOINTS_0") = file.add("VEC4", model_file::repeated<std::uint8_t>({0, 1, 0, 0}, 9));
    std::vector<float> weights;
    for (const float base : {0.0F, 0.0F, rest, rest, 0.6F, 0.6F, 1.0F, 1.0F, 1.0F})
        weights.insert(weights.end(), {base, 1 - base, 0, 0});
    file.attribute("WEIGHTS_0") = file.add("VEC4", weights);
    file.primitive()["attributes"].erase("NORMAL");
    nlohmann::json lower = file.primitive();
    file.primitive()["indices"] = file.add<std::uint16_t>("SCALAR", {2, 3, 0, 3, 1, 0});
    lower["indices"] = file.add<std::uint16_t>("SCALAR", {6, 7, 4, 7, 5, 4});
    file.json["meshes"][0]["primitives"].push_back(lower);
    return file;
}

/// Two square tubes, "lower" and "upper", of which the second starts this far above the first.
model_file stacked_tubes(float gap, float upper_on_tip) {
    model_file file;
    file.json["nodes"][0]["name"] = "lower";
    file.add_node({{"name", "<upper>"}, {"mesh", 1}, {"skin", 0}});
    for (std::size_t m = 0; m < 2; ++m) {
        std::vector<float> positions;
        std::vector<std::uint16_t> indices;
        for (int n = 0; n < 4; ++n) {
            const float x = n == 1 || n == 2 ? 0.1F : 0, z = n < 2 ? 0.1F : 0, low = m == 0 ? 0 : 1 + gap;
            positions.insert(positions.end(), {x, low, z, x, low + 1, z});
            for (const int corner : {0, 2, 3, 0, 3, 1})
                indices.push_back(static_cast<std::uint16_t>((2 * n + corner) % 8));
        }
        const float tip = m == 0 ? 0 : upper_on_tip;
        const nlohmann::json attributes{
            {"POSITION", file.add("VEC3", positions)},
            {"JOINTS_0", file.add("VEC4", model_file::repeated<std::uint8_t>({0, 1, 0, 0}, 8))},
            {"WEIGHTS_0", file.add("VEC4", model_file::repeated<float>({1 - tip, tip, 0, 0}, 8))}};
        file.json["meshes"][m]["primitives"][0] = {{"attributes", attributes},
                                                   {"indices", file.add("SCALAR", indices)}};
    }
    return file;
}

}  // namespace

TEST_CASE("the posed files hold the welded vertices in the file's order", "[inspect][weld]") {
    model_folder folder;
    const std::string model = folder.save("cut.glb", cut_ribbon(0.44F).glb()).string();
    const inspection report;
    const nlohmann::json figures =
        report.measure({model, "--snow-seconds", "0", "--scale", "0.5", "--clip", "bend", "--time", "1"});
    CHECK(figures["weld"]["parts"] == 2);
    CHECK(figures["weld"]["groups"] == 2);
    CHECK(figures["weld"]["open_borders"].empty());
    const std::vector<posed_row> rows = posed_rows(report, "n0p0");
    REQUIRE(rows.size() == 9);
    CHECK(rows == posed_rows(report, "n0p1"));
    // The tip has turned x into y about (0, 1). The cut's two sides follow it by 0.42 on average.
    check_row(rows[0], {-0.5F, 0.5F, 0, 0, 0, 1});
    check_row(rows[3], {0.29F, 0.71F, 0, 0, 0, 1});
    CHECK(rows[3] == rows[5]);
    check_row(rows[7], {0.5F, 0, 0, 0, 0, 1});
    check_row(rows[8], {1.5F, 0, 0, 0, 1, 0});

    report.measure({model, "--snow-seconds", "0"});
    check_row(posed_rows(report, "n0p0")[0], {0, 2, 0, 0, 0, 1});
}

TEST_CASE("the posed files keep a clip's travel", "[inspect][weld]") {
    model_file file;
    file.animate(0, 1, "translation", {0, 1}, {0, 0, 0, 0, 0, 8});
    model_folder folder;
    const inspection report;
    report.measure({folder.save("walk.glb", file.glb()).string(), "--snow-seconds", "0", "--clip", "bend",
                    "--time", "0.5"});
    check_row(posed_rows(report, "n0p0")[1], {1, 0, 4, 0, 0, 1});
}

TEST_CASE("an open border has its gap, its reason and advice that closes it", "[inspect][weld]") {
    const auto [gap, on_tip, reason] =
        GENERATE(std::tuple(0.003F, 0.0F, "too_far"), std::tuple(0.0F, 0.4F, "weights_differ"));
    model_folder folder;
    const std::string model = folder.save("tubes.glb", stacked_tubes(gap, on_tip).glb()).string();
    const inspection report;
    const nlohmann::json borders = report.measure({model, "--snow-seconds", "0"})["weld"]["open_borders"];
    REQUIRE(borders.size() == 2);
    for (const nlohmann::json& border : borders) {
        CHECK(border["reason"] == reason);
        CHECK(border["edges"] == 4);
        CHECK(border["gap_mm"].get<double>() == Approx(1000 * gap).margin(0.01));
        CHECK(border["vertex"].get<int>() % 2 == (border["mesh"] == "lower" ? 1 : 0));
        CHECK(border["mesh"] != border["other_mesh"]);
    }
    CHECK_THAT(report.page(), says("2 borders near other parts stay open"));
    CHECK_THAT(report.page(), says(reason) && says("&#60;upper&#62;") && !says("<upper>"));

    const std::string option = borders[0]["option"];
    CHECK_THAT(report.page(), says(option));
    const nlohmann::json advised =
        report.measure({model, "--snow-seconds", "0", option.substr(0, option.find(' ')),
                        option.substr(option.find(' ') + 1)})["weld"];
    CHECK(advised["groups"] == 4);
    CHECK(advised["open_borders"].empty());
}

TEST_CASE("caps, merged primitives and a saved pose hide no seam", "[inspect][.corpus]") {
    const inspection report;
    for (const std::string name : {"capped_parts", "two_primitives", "saved_posed"}) {
        CAPTURE(name);
        const nlohmann::json weld = report.measure(
            {corpus_file("trouble/" + name + ".gltf").string(), "--snow-seconds", "0"})["weld"];
        CHECK(weld["groups"] == 8);
        CHECK(weld["gap_after_mm"] == 0);
        CHECK(weld["open_borders"].empty());
    }
}

}  // namespace rigcoat::conformance::testing
