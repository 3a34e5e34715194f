// Real characters, from the folder that RIGCOAT_CORPUS names.

#include <numeric>

#include "characters/assemble.hpp"
#include "tests/characters/model_file.hpp"
#include "tests/characters/shapes.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance::testing {
namespace {

/// The posed surface's area-weighted centre and its box, which do not depend on the order of the vertices.
point_list outline_of(const character& who, const pose& nodes) {
    glm::dvec4 sum(0.0);
    for (const mesh& part : who.meshes) {
        const point_list points = exact_positions(part, nodes);
        for (std::size_t first = 0; first < part.indices.size(); first += 3) {
            const auto at = [&](std::size_t n) { return points[part.indices[first + n]]; };
            sum +=
                glm::length(glm::cross(at(1) - at(0), at(2) - at(0))) * glm::dvec4(at(0) + at(1) + at(2), 3);
        }
    }
    point_list outline = box_round(posed_points(who, nodes));
    outline.push_back(glm::dvec3(sum) / sum.w);
    return outline;
}

TEST_CASE("real characters have their known counts, and bind shapes that stand on the ground",
          "[gltf][.corpus]") {
    const auto expected = nlohmann::json::parse(std::ifstream(corpus_file("expected.json")));
    REQUIRE_FALSE(expected.empty());
    for (const auto& entry : expected.items()) {
        const std::string& name = entry.key();
        CAPTURE(name);
        const character who = load_character(corpus_file(name));
        std::size_t vertices = 0;
        std::size_t triangles = 0;
        for (const mesh& part : who.meshes) {
            vertices += part.skinned ? part.positions.size() : 0;
            triangles += part.skinned ? part.indices.size() / 3 : 0;
        }
        CHECK(vertices == entry.value()["vertices"]);
        CHECK(triangles == entry.value()["triangles"]);

        const point_list shape = bind_points(who);
        const point_list box = box_round(shape);
        CHECK(furthest_apart(shape, posed_points(who, bind_pose(who))) < 1e-6);
        if (who.name != "Khronos_RiggedSimple") CHECK(std::abs(box[0].y) < 0.01 * box[1].y);
        if (who.name == "GDQuest_Mannequiny") {  // the only one whose nodes hold a pose
            CHECK(box[1].y == Approx(1.79).margin(0.01));
            CHECK(box[0].x == Approx(-box[1].x).margin(0.001));
        } else {
            CHECK(furthest_apart(shape, posed_points(who, node_pose(who))) < 1e-3 * box[1].y);
        }
    }
}

TEST_CASE("a model without a skin loads as a prop", "[gltf][.corpus]") {
    const character prop = load_character(corpus_file("real/Umbrella_al_syd.glb"), {.require_skin = false});
    CHECK((!prop.meshes.empty() && skinned_vertices(prop) == 0));
}

TEST_CASE("the forms of the horse move alike", "[gltf][.corpus]") {
    const character plain = load_character(corpus_file("forms/horse3_f32.glb"));
    const std::vector<std::pair<std::string, double>> forms_and_tolerances_mm{{" with spaces.gltf", 0.01},
                                                                              {"_cm.glb", 0.01},
                                                                              {"_interleaved.glb", 0.01},
                                                                              {"_nonindexed.glb", 0.01},
                                                                              {"_sparse.glb", 0.01},
                                                                              {"_u16.glb", 0.05},
                                                                              {"_u8.glb", 2},
                                                                              {"_draco.glb", 2},
                                                                              {"_quantized.glb", 10},
                                                                              {"_meshopt.glb", 10}};
    for (const auto& [form, tolerance_mm] : forms_and_tolerances_mm) {
        CAPTURE(form);
        const character who = load_character(corpus_file("forms/horse3" + form));
        for (const clip& motion : plain.clips) {
            const double seconds = 0.4 * motion.seconds;
            CHECK(1000 *
                      furthest_apart(outline_of(plain, clip_pose(plain, motion, seconds)),
                                     outline_of(who, clip_pose(who, find_clip(who, motion.name), seconds))) <
                  tolerance_mm);
        }
    }
}

TEST_CASE("eight influences are all read, and the encoder keeps four", "[gltf][.corpus]") {
    const mesh part = load_character(corpus_file("forms/horse3_joints1.glb")).meshes.at(0);
    REQUIRE(part.source.per_vertex == 8);
    const double total = std::accumulate(part.source.values.begin(), part.source.values.end(), 0.0);
    CHECK(total == Approx(static_cast<double>(part.positions.size())).epsilon(1e-6));
    CHECK(part.repairs.excess > 0);
}

TEST_CASE("a horse in centimetres joins one in metres", "[gltf][.corpus][assemble]") {
    const character who =
        assemble({.files = {corpus_file("forms/horse3_f32.glb"), corpus_file("forms/horse3_cm.glb")}});
    const pose nodes = clip_pose(who, who.clips.at(0), 0.3);
    for (std::size_t n = 0; n < 3; ++n) {
        CHECK(furthest_apart(exact_positions(who.meshes.at(n), nodes),
                             exact_positions(who.meshes.at(n + 3), nodes)) < 1e-5);
    }
}

TEST_CASE("a Second Life body's bind shape is as stored, whatever its sliders", "[gltf][.corpus]") {
    for (const auto& entry : std::filesystem::directory_iterator(corpus_file("second_life"))) {
        CAPTURE(entry.path());
        const character who = load_character(entry.path());
        point_list stored;  // Z-up and facing +x, which the root node undoes
        for (const mesh& part : who.meshes) {
            for (const glm::vec3& p : part.positions) stored.emplace_back(p.y, p.z, p.x);
        }
        CHECK(furthest_apart(bind_points(who), stored) < 2e-4);  // the files round their matrices
        CHECK(clip_flaws(who).empty());
    }
}

TEST_CASE("Khronos's valid skins load, and its invalid ones load or are refused by name", "[gltf][.corpus]") {
    std::size_t loaded = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus_file("khronos"))) {
        const std::filesystem::path& file = entry.path();
        if (file.extension() != ".gltf") continue;
        CAPTURE(file);
        try {
            const character who = load_character(file);
            CHECK(furthest_apart(bind_points(who), posed_points(who, bind_pose(who))) < 1e-6);
            ++loaded;
        } catch (const std::runtime_error& failure) {
            CHECK(file.parent_path().filename() != "asset_generator");
            // Some of the validator's valid cases are no character.
            std::ifstream report(file.string() + ".report.json");
            if (report && nlohmann::json::parse(report)["issues"]["numErrors"] == 0)
                CHECK_THAT(failure.what(),
                           says("no mesh with triangles") || says("none of its meshes has a skin"));
            CHECK_THAT(failure.what(), Catch::Matchers::StartsWith(file.string() + ": "));
        }
    }
    CHECK(loaded >= 17);
}

}  // namespace
}  // namespace rigcoat::conformance::testing
