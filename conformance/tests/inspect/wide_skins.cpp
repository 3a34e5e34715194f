// What inspect makes of skins that the 10-byte record cannot hold.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "inspect/shapes.hpp"
#include "tests/characters/model_file.hpp"
#include "tests/inspect/reports.hpp"

namespace rigcoat::conformance::testing {
namespace {

constexpr int head_sides = 32, head_rings = 9;

glm::vec3 on_head(double down, double around) {
    const double polar = std::numbers::pi * (0.05 + 0.9 * down), azimuth = 2 * std::numbers::pi * around;
    return 0.1 * glm::dvec3(std::sin(polar) * std::sin(azimuth), std::cos(polar),
                            std::sin(polar) * std::cos(azimuth));
}

/// The upper or lower half of a ball. Each vertex follows its twelve nearest joints.
nlohmann::json half_head(model_file& file, const std::vector<glm::vec3>& joints, int half) {
    std::vector<float> positions;
    std::array<std::vector<std::uint16_t>, 3> nearest;
    std::array<std::vector<float>, 3> weights;
    std::vector<std::uint16_t> indices;
    for (int vertex = 0; vertex < head_rings * head_sides; ++vertex) {
        const int ring = vertex / head_sides, next = ring * head_sides + (vertex + 1) % head_sides;
        const glm::vec3 at =
            on_head((half + ring / (head_rings - 1.0)) / 2, vertex % head_sides / double{head_sides});
        positions.insert(positions.end(), {at.x, at.y, at.z});
        std::vector<std::pair<float, std::uint16_t>> by_distance;
        by_distance.reserve(joints.size());
        for (const glm::vec3& joint : joints)
            by_distance.emplace_back(glm::distance(joint, at), by_distance.size());
        std::ranges::sort(by_distance);
        for (std::size_t k = 0; k < 12; ++k) {
            nearest[k / 4].push_back(by_distance[k].second);
            weights[k / 4].push_back(1 / (0.01F + by_distance[k].first));
        }
        if (ring == 0) continue;
        for (const int corner :
             {vertex, next, vertex - head_sides, next, next - head_sides, vertex - head_sides})
            indices.push_back(static_cast<std::uint16_t>(corner));
    }
    nlohmann::json attributes{{"POSITION", file.add("VEC3", positions)}};
    for (std::size_t set = 0; set < 3; ++set) {
        attributes["JOINTS_" + std::to_string(set)] = file.add("VEC4", nearest[set]);
        attributes["WEIGHTS_" + std::to_string(set)] = file.add("VEC4", weights[set]);
    }
    return {{"primitives", {{{"attributes", attributes}, {"indices", file.add("SCALAR", indices)}}}}};
}

/// Two halves with a seam between them, on joints that lie over the ball in rows. Its clip moves each joint
/// by up to 5 mm, and turns it.
model_file head_with_joints(int rows, int columns) {
    model_file file;
    file.json["nodes"] = {{{"mesh", 0}, {"skin", 0}}, {{"mesh", 1}, {"skin", 0}}, {{"name", "neck"}}};
    file.json["scenes"][0]["nodes"] = {0, 1, 2};
    file.json["skins"][0] = nlohmann::json::object();
    file.json["animations"][0] = {{"name", "grimace"}};
    std::vector<glm::vec3> joints;
    std::vector<float> inverse_binds;
    for (int joint = 0; joint < rows * columns; ++joint) {
        const int row = joint / columns;
        const glm::vec3 at =
            joints.emplace_back(on_head(row / (rows - 1.0), joint % columns / (1.0 * columns)));
        const std::size_t node = file.add_node({{"translation", {at.x, at.y, at.z}}}, 2);
        file.json["skins"][0]["joints"].push_back(node);
        inverse_binds.insert(inverse_binds.end(),
                             {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -at.x, -at.y, -at.z, 1});
        const float wave = std::sin(static_cast<float>(joint));
        file.animate(0, node, "translation", {0, 1}, {at.x, at.y, at.z, at.x + 0.005F * wave, at.y, at.z});
        file.animate(0, node, "rotation", {0, 1},
                     {0, 0, 0, 1, 0, std::sin(0.3F * wave), 0, std::cos(0.3F * wave)});
    }
    file.json["skins"][0]["inverseBindMatrices"] = file.add("MAT4", inverse_binds);
    const nlohmann::json upper = half_head(file, joints, 0), lower = half_head(file, joints, 1);
    file.json["meshes"] = {upper, lower};
    return file;
}

}  // namespace

TEST_CASE("a head of twelve influences is measured with all of them", "[inspect]") {
    const bool too_many_joints = GENERATE(false, true);
    const model_file file = too_many_joints ? head_with_joints(23, 31) : head_with_joints(10, 20);
    model_folder folder;
    const inspection report;
    const nlohmann::json figures =
        report.measure({folder.save("head.glb", file.glb()).string(), "--snow-seconds", "1"});
    const nlohmann::json& weights = figures["weights"];
    CHECK(weights["runs"]["max_error_mm"] < 0.05);
    CHECK(weights["runs"]["count"] > 0);
    CHECK(weights["runs"]["bytes"] > 2 * head_rings * head_sides * 11 * 2);
    if (too_many_joints) {
        CHECK(weights["max_error_mm"].is_null());
        CHECK(weights["without_records"] == nlohmann::json{"n0p0", "n1p0"});
    } else {
        CHECK(weights["max_error_mm"] > 1);
        CHECK(weights["without_records"].empty());
    }
    CHECK(exists(report.out() / "n0p0.weights") == !too_many_joints);
    CHECK(figures["cor"]["reduced"] == 0);
    CHECK(figures["cor"]["nonzero"] == 2 * head_rings * head_sides);
    CHECK(figures["weld"]["groups"] == head_sides);
    CHECK(figures["snow"]["volume_ml"] > 0);

    const character who = file.load();
    const pose nodes = clip_pose(who, who.clips[0], 1);
    const render::shape shown = skinned_on_host(character_shape(who, nodes, meshes_shown::all));
    const std::vector<glm::dvec3> exact = exact_positions(who.meshes[0], nodes);
    double worst = 0;
    for (std::size_t i = 0; i < exact.size(); ++i)
        worst = std::max(worst, glm::distance(exact[i], glm::dvec3(shown.positions[i])));
    CHECK(worst < 0.05e-3);

    const command_result judged =
        run_rigcoat({"conform", "--model", folder.path("head.glb").string(), "--profile", "weights"});
    INFO(judged.out << judged.err);
    CHECK(judged.status == 0);
}

TEST_CASE("runs keep the influences that a real horse loses in records", "[inspect][.corpus]") {
    const nlohmann::json weights = inspection().measure(
        {corpus_file("forms/horse3_joints1.glb").string(), "--snow-seconds", "0"})["weights"];
    CHECK(weights["max_error_mm"] > 10);
    CHECK(weights["runs"]["max_error_mm"] < 0.05);
}

}  // namespace rigcoat::conformance::testing
