#include <rigcoat/cor.hpp>
#include <rigcoat/skin/linear.hpp>

#include "characters/gltf.hpp"
#include "characters/mannequin.hpp"
#include "characters/scenes/cor.hpp"
#include "inspect/cor.hpp"
#include "operations/cor/oracle.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/support.hpp"

// Skinning about centres with the default options, on bodies whose sliders shear their bones.
namespace rigcoat::conformance {
namespace {

struct shape_misses {
    double mm = 0, degrees = 0;
};

/// Against float64: COR-22 for every vertex, and the surface's normal for those with one joint.
template <class History>
shape_misses misses_of(const character& who) {
    const auto baked = bake_cor_offsets(cor::bake_parts(who));
    REQUIRE(baked);
    std::vector<named_pose> poses = sample_poses(who, 3);
    poses.push_back({"rest", node_pose(who)});
    shape_misses worst;
    auto offsets = baked->offsets.begin();
    for (const mesh& part : who.meshes) {
        if (!part.skinned) continue;
        History bones(part.skeleton.size());
        std::vector<glm::vec3> positions(part.positions.size()), normals = positions;
        for (const named_pose& posed : poses) {
            REQUIRE(bones.advance(palette(part, posed.nodes)));
            REQUIRE(
                skin_cor({positions, normals}, part.input(), *offsets, bones.current(), bones.previous()));
            const auto matrices = exact_palette(part, posed.nodes);
            std::vector<cor::exact_bone> exact;
            for (const glm::dmat4& m : matrices) exact.push_back(cor::exact_decomposition(m));
            for (std::size_t i = 0; i < positions.size(); ++i) {
                const packed_weights& record = part.weights[i];
                const glm::dvec3 wanted =
                    cor::exact_position(record, exact, part.positions[i], (*offsets)[i]);
                worst.mm = std::max(worst.mm, 1000 * glm::distance(glm::dvec3(positions[i]), wanted));
                if (integer_weights(record)[0] != weight_total) continue;
                const glm::dvec3 normal =
                    glm::dvec3(part.normals[i]) * glm::inverse(glm::dmat3(matrices[record.joints[0]]));
                worst.degrees = std::max(worst.degrees, angle_between(normals[i], normal));
            }
        }
        ++offsets;
    }
    return worst;
}

void check_default_bones(const character& who) {
    INFO(who.name);
    const shape_misses by_default = misses_of<cor_bone_history<>>(who);
    CHECK(by_default.mm < 0.05);
    CHECK(by_default.degrees < 0.1);
    CHECK(misses_of<cor_bone_history<cor_bone>>(who).mm > 5);
}

TEST_CASE("the default bones hold a shaped mannequin", "[COR-16][COR-22][COR-25]") {
    check_default_bones(with_sliders(make_mannequin({.detail = 1}), 0.4));
}

TEST_CASE("the default bones hold real shaped bodies", "[.corpus][COR-16][COR-22][COR-25]") {
    for (const char* name :
         {"second_life/ruth2_heavy.glb", "second_life/roth_cut_heavy.glb", "real/GDQuest_Mannequiny.glb"})
        check_default_bones(load_character(corpus_file(name)));
    CHECK(inspect_cor(make_subject(load_character(corpus_file("trouble/scale_noise.gltf")))).sheared_poses ==
          0);
}

}  // namespace
}  // namespace rigcoat::conformance
