#include <rigcoat/cor.hpp>

#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "characters/scenes/cor.hpp"
#include "inspect/cor.hpp"
#include "inspect/report.hpp"
#include "operations/cor/bake_oracle.hpp"
#include "operations/cor/surface.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

void check_centres_of(const character& who) {
    // The oracle takes minutes over every vertex, which $RIGCOAT_EXHAUSTIVE asks for.
    const std::size_t samples = std::getenv("RIGCOAT_EXHAUSTIVE") != nullptr ? no_index : 100;
    const auto surface = cor::surface_parts(who);
    const cor::exact_surface exact(surface);
    const auto field = bake_cor_field(cor::bake_parts(surface));
    std::map<cor::joint_weights, skeleton_weights> distinct;
    for (const cor::surface_part& part : surface) {
        const std::vector<cor::joint_weights> by_joint = cor::weights_of(part);
        for (std::size_t i = 0; i < part.weights.size(); ++i)
            distinct[by_joint[i]] = *to_skeleton_weights(part.weights[i], part.skeleton);
    }
    double worst_mm = 0;
    std::size_t seen = 0;
    for (const auto& [by_joint, weights] : distinct) {
        if (seen++ % (distinct.size() / samples + 1) != 0 || by_joint.size() < 2) continue;
        worst_mm = std::max(
            worst_mm, 1000 * glm::distance(field->centre(weights).value(), exact.integrate(by_joint).centre));
    }
    INFO(who.name);
    CHECK(worst_mm <= 0.05);
    CHECK(worst_mm > 0);
}

TEST_CASE("the mannequin's centres are within 0.05 mm of the surface integral", "[COR-10]") {
    check_centres_of(make_mannequin({.detail = 1}));
}

TEST_CASE("a human's centres are within 0.05 mm of the surface integral", "[COR-10][.corpus]") {
    for (const char* name :
         {"real/M2M_Sintel.glb", "real/M2M_Mannequin_Clips.glb", "real/GDQuest_Mannequiny.glb",
          "real/Khronos_CesiumMan.glb", "real/Quaternius_Witch.glb", "real/Quaternius_Beach.glb",
          "real/VALID_Black_M_1_Util.glb", "real/KayKit_Mage.glb", "second_life/ruth2_heavy.glb"}) {
        check_centres_of(load_character(corpus_file(name)));
    }
}

/// At least `least_across` of the repeated vertices must lie in different meshes and have an offset.
void check_seams_of(const character& who, std::ptrdiff_t least_across) {
    subject what = make_subject(who, 3);
    what.poses.push_back({"bent", bent_pose(who, 60)});
    const auto surface = cor::surface_parts(who);
    const auto baked = bake_cor_offsets(cor::bake_parts(surface));

    // Each vertex that repeats an earlier one, in its own mesh or another.
    using place = std::pair<std::size_t, std::size_t>;
    std::map<std::pair<std::array<float, 3>, cor::joint_weights>, place> first_at;
    std::vector<std::pair<place, place>> seams;
    for (std::size_t p = 0; p < surface.size(); ++p) {
        const std::vector<cor::joint_weights> by_joint = cor::weights_of(surface[p]);
        for (std::size_t i = 0; i < surface[p].positions.size(); ++i) {
            const glm::vec3 v = surface[p].positions[i];
            const auto [entry, added] = first_at.try_emplace({{v.x, v.y, v.z}, by_joint[i]}, p, i);
            if (!added) seams.emplace_back(entry->second, place(p, i));
        }
    }
    float widest = 0;
    for (const named_pose& posed : what.poses) {
        std::vector<std::vector<glm::vec3>> skinned;
        for (const mesh& part : who.meshes) {
            if (!part.skinned) continue;
            std::vector<cor_bone> bones(part.skeleton.size());
            REQUIRE(write_cor_bones(bones, palette(part, posed.nodes)).ok());
            const auto& offsets = baked->offsets[skinned.size()];
            REQUIRE(
                skin_cor({.positions = skinned.emplace_back(offsets.size())}, part.input(), offsets, bones)
                    .ok());
        }
        for (const auto& [a, b] : seams)
            widest = std::max(widest, glm::distance(skinned[a.first][a.second], skinned[b.first][b.second]));
    }
    const auto across = std::count_if(seams.begin(), seams.end(), [&](const auto& seam) {
        return seam.first.first != seam.second.first &&
               baked->offsets[seam.first.first][seam.first.second] != cor_offset{};
    });
    CAPTURE(who.name, across);
    CHECK(!seams.empty());
    CHECK(across >= least_across);
    CHECK(widest == 0);
}

TEST_CASE("the mannequin's repeated vertices stay together in every pose", "[COR-12]") {
    // Its meshes differ at their seams on purpose, so it only repeats vertices within a mesh.
    check_seams_of(make_mannequin({.detail = 1}), 0);
}

TEST_CASE("seams with equal weights stay closed in every pose", "[COR-12][.corpus]") {
    for (const char* name : {"forms/valid4_cut.glb", "forms/horse3_f32.glb"})
        check_seams_of(load_character(corpus_file(name)), 21);
}

TEST_CASE("a character's parts are refused without their maps or their placements", "[COR-13][.corpus]") {
    const character horse = load_character(corpus_file("forms/horse3_mismatch.glb"));
    auto parts = cor::bake_parts(horse);
    for (cor_part& part : parts) part.skeleton = {};
    CHECK_THAT(bake_cor_offsets(parts).error().message, says("skeleton"));

    const character human = load_character(corpus_file("real/VALID_Black_M_1_Util.glb"));
    parts = cor::bake_parts(human);
    for (cor_part& part : parts) part.placement = glm::mat4(1.0F);
    CHECK_THAT(bake_cor_offsets(parts).error().message, says("placement"));
}

void check_memory_of(const character& who) {
    const auto parts = cor::bake_parts(who);
    std::vector<cor_part> tenfold;
    for (int i = 0; i < 10; ++i) tenfold.insert(tenfold.end(), parts.begin(), parts.end());
    // This adds up every allocation, so it is well above the peak.
    const std::size_t once = count_allocations([&] { (void)bake_cor_offsets(parts); }).bytes;
    CHECK(once < 100'000'000);
    CHECK(count_allocations([&] { (void)bake_cor_offsets(tenfold); }).bytes < 10 * once);
}

TEST_CASE("the mannequin's bake stays under 100 MB, and grows no faster than the mesh") {
    check_memory_of(make_mannequin({.detail = 1}));
}

TEST_CASE("a human's bake stays under 100 MB, and grows no faster than the mesh", "[.corpus]") {
    check_memory_of(load_character(corpus_file("real/M2M_Sintel.glb")));
}

TEST_CASE("inspect reports the centres, and writes 4 bytes a vertex") {
    subject what = make_subject(make_mannequin({.detail = 1}), 4);
    const cor_findings found = inspect_cor(what);
    report out;
    add_to_report(out, what, found);
    std::size_t written = 0;
    for (const auto& [name, data] : out.files) written += name.ends_with(".cor") ? data.size() : 0;
    CHECK(written == 4 * skinned_vertices(what.who));
    CHECK(out.figures["cor"]["mean_offset_mm"].get<double>() > 10);
    CHECK(out.figures["cor"]["max_offset_mm"].get<double>() < 300);
    CHECK(found.sheared_poses == 0);
    const cor_mesh_findings& widest = found.meshes[found.widest_mesh];
    CHECK(found.max_difference_mm > 1);
    CHECK(1000 * glm::distance(widest.positions[found.widest_vertex],
                               widest.linear_positions[found.widest_vertex]) ==
          Approx(found.max_difference_mm));

    what.who.meshes[1].positions[3].x = std::numeric_limits<float>::quiet_NaN();
    CHECK_THROWS_WITH(inspect_cor(what), says(what.who.meshes[1].name + ", vertex 3"));
}

}  // namespace
}  // namespace rigcoat::conformance
